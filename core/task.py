"""What can be tuned: a space, and a way to play a batch of matches."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.core.space import Space


@dataclass(frozen=True)
class Matches:
    """A batch of matches. Entry i of `seeds`, `seats`, `candidates` and `rivals` is one match.

    `weights` holds one row for each set of values; `space.unpack(row)` gives them by name.
    `candidates` are rows of it. A rival fills all other seats: r >= 0 is a row of `weights`,
    and r < 0 is `task.opponents[~r]`. Tasks without rivals ignore it.
    """

    weights: Floats
    seeds: Ints
    seats: Ints
    candidates: Ints
    rivals: Ints

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, part: slice | Ints) -> "Matches":
        columns = (self.seeds, self.seats, self.candidates, self.rivals)
        return Matches(self.weights, *(column[part] for column in columns))


@dataclass(frozen=True)
class Failure:
    """Why a match gave no result, and a shell command that shows it again, if there is one."""

    message: str
    command: str = ""
    output: str = ""


@dataclass(frozen=True)
class Results:
    """The candidate's result in each match. A score that is not finite marks a failed one.

    `scores` are in the game's own unit. `wins` are 1, 0.5 or 0, where games have winners.
    `margins` are what tuning maximises, if that is not the score: a lead over the rival, say.
    `failures` explains failed matches, by their place in the batch.
    `forfeits` are 1 where the bot crashed: a loss whose margin, however small, is not believed.
    `rival_forfeits` are 1 where a rival crashed, so that a hollow win can be told from a real one.
    """

    scores: Floats
    wins: Floats | None = None
    margins: Floats | None = None
    failures: Mapping[int, Failure] = field(default_factory=dict)
    forfeits: Floats | None = None
    rival_forfeits: Floats | None = None


def by_candidate(matches: Matches) -> Iterator[Matches]:
    """Each run of consecutive matches that have one candidate."""
    changes = np.flatnonzero(np.diff(matches.candidates)) + 1
    return (matches[first:end] for first, end in pairwise([0, *changes.tolist(), len(matches)]))


def join(parts: Sequence[Results]) -> Results:
    """The results of consecutive batches as one."""

    def column(name: str) -> Floats | None:
        pieces = [getattr(part, name) for part in parts]
        if all(piece is None for piece in pieces):
            return None
        filled = [  # a failed batch has scores only
            np.full(len(part.scores), np.nan) if piece is None else piece
            for part, piece in zip(parts, pieces, strict=True)
        ]
        return np.concatenate(filled, dtype=np.float64)

    failures: dict[int, Failure] = {}
    offset = 0
    for part in parts:
        failures |= {offset + index: failure for index, failure in part.failures.items()}
        offset += len(part.scores)
    scores = np.concatenate([part.scores for part in parts], dtype=np.float64)
    crashes = column("forfeits"), column("rival_forfeits")
    return Results(scores, column("wins"), column("margins"), failures, *crashes)


@dataclass(frozen=True)
class Identity:
    """What a weight file says about its task, and how the command line rebuilds that."""

    task: str
    agent: str = "custom"
    agent_version: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    command: str = ""
    source: dict[str, Any] | None = None  # None for a run begun from Python


class Task(ABC):
    """Subclass it, set `space` and write `play`. The other attributes have defaults."""

    space: Space
    name: str = "task"
    seats: int = 1
    opponents: Sequence[str] = ()  # fixed rivals, by name
    duels: bool = False  # whether a rival may be a row of weights
    lower_is_better: bool = False
    unit: str = "score"
    margin_unit: str = ""  # set it if results have margins
    batch_size: int = 64  # most matches in one call; keep a call well under a second
    _forfeits_are_losses: bool = False  # whether fitness already counts a crash as it should
    _every_seat: bool = False  # whether tuning, too, plays each seed from every seat
    _is_function: bool = False  # a bare one, which nobody has promised to be thread-safe
    _identity: Identity | None = None  # the command line sets it

    @abstractmethod
    def play(self, matches: Matches) -> Results:
        """Play the batch. A result may depend on its own match only. Called from many threads."""

    def prepare(self) -> None:  # noqa: B027
        """Compile or check what `play` needs. Called once, before the first game."""

    def cancel(self) -> None:  # noqa: B027
        """Make the calls to `play` that are under way return soon. Called on an interrupt."""

    def versions(self) -> Mapping[str, str]:
        """What results depend on, such as rules or a bot's file. Resuming names what changed."""
        return {}

    def _by_options(self, seeds: Ints) -> list[tuple[dict[str, Any], Ints]]:
        """For a task that mixes game options: each set of them, and which of `seeds` it gets."""
        return []

    def _batches(self, matches: Matches, workers: int) -> Iterator[Matches]:
        # Batches shrink towards the end, so that workers finish together.
        first, smallest = 0, min(self.batch_size // 16, len(matches) // (4 * workers))
        while first < len(matches):
            fair = (len(matches) - first) // (2 * workers - 1)
            size = min(self.batch_size, max(fair, smallest, 1))
            yield matches[first : first + size]
            first += size
