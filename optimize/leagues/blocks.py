"""A league's games. They come in blocks: the same players on one seed, with their seats rotated."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from bottune.core.arrays import Ints

FAILED = -1  # as a rank, in every place of a table that gave no result
NO_SEAT = -1


@dataclass(frozen=True)
class Blocks:
    """The last four arrays are (block, table, place at the table)."""

    seeds: Ints
    conditions: Ints  # which of a mix of game options the seed picks
    counts: Ints  # how many blocks each one stands for
    players: Ints
    seats: Ints  # whose advantage a place has, or NO_SEAT
    ranks: Ints  # 0 is best, and ties are equal
    crashes: Ints

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, part: slice | Ints | NDArray[np.bool_]) -> "Blocks":
        return Blocks(*(column[part] for column in vars(self).values()))

    def tallied(self) -> "Blocks":
        """Each different block once, with its count and one of its seeds."""
        if not len(self):
            return self
        columns = (self.conditions, self.players, self.seats, self.ranks, self.crashes)
        rows = np.column_stack([each.reshape(len(self), -1) for each in columns]).astype("<i2")
        keys = np.ascontiguousarray(rows).view(f"V{2 * rows.shape[1]}").ravel()
        _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
        kept = vars(self[firsts]) | {"counts": np.bincount(kinds, self.counts).astype(np.int64)}
        return Blocks(**kept)


def joined(parts: Sequence[Blocks]) -> Blocks:
    names = (column.name for column in fields(Blocks))
    return Blocks(*(np.concatenate([getattr(each, name) for each in parts]) for name in names))
