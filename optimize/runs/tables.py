"""A run's log as tidy tables with named parameters. With no timings, they repeat exactly."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bottune.core.arrays import Floats
from bottune.core.parameters import Value
from bottune.core.space import Space
from bottune.optimize.runs.records import Candidates, Generation

if TYPE_CHECKING:
    import pandas

TOTALS = (
    *("generation", "leg", "games", "fitness", "score", "win_rate"),
    *("strength", "strength_error", "strength_games", "failures"),
)
MEASURES = ("fitness", "score", "win_rate", "strength", "strength_error")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: Iterator[list[Any]]  # None stands for a missing value


def generations(space: Space, stored: Iterable[Generation]) -> Table:
    named = [f"{part}.{name}" for part in ("params", "centre", "spread") for name in space.labels]
    rows = (
        [
            *(getattr(each, column) for column in TOTALS),
            bool(each.tied),
            *_cells(space, each.answer),
            *_cells(space, each.centre),
            *each.spread.tolist(),
        ]
        for each in stored
    )
    return Table([*TOTALS, "tied", *named], rows)


def candidates(space: Space, stored: Iterable[Candidates]) -> Table:
    def rows() -> Iterator[list[Any]]:
        for each in stored:
            for index, weights in enumerate(each.weights.reshape(-1, space.size)):
                means = [float(each.fitness[index]), float(each.scores[index])]
                failed = math.isnan(means[0])
                known = [None, None] if failed else means
                values = _cells(space, weights)
                yield [each.generation, index, each.games, *known, failed, *values]

    columns = ["generation", "candidate", "games", "fitness", "score", "failed"]
    return Table([*columns, *(f"params.{name}" for name in space.labels)], rows())


def _cells(space: Space, weights: Floats) -> Iterable[Value]:
    return space.flatten(space.unpack(weights)).values()


def frame(table: Table) -> "pandas.DataFrame":
    import pandas

    floats = {name: "float64" for name in MEASURES if name in table.columns}
    return pandas.DataFrame(list(table.rows), columns=table.columns).astype(floats)
