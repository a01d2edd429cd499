"""A run as the report needs it, read once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.wording import plain
from bottune.experiments.present.summary import summarise
from bottune.optimize.measure import strength
from bottune.optimize.measure.statistics import student
from bottune.optimize.optimizers import optimizer_class
from bottune.optimize.runs.records import Generation
from bottune.optimize.runs.run import Run

# Told apart with the common kinds of colour blindness too; the first six are Okabe and Ito's.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"),
    *("#56b4e9", "#332288", "#882255", "#999933", "#444444"),
)
CURVE_POINTS = 25
FEWEST_SEEDS = 16  # behind a point of the curve
MOST_PROBES = 400
PATH_POINTS = 240  # shared between the runs, to keep the page small
FEWEST_PATH_POINTS = 40


class History:
    def __init__(self, state: Run, label: str, colour: str, path_points: int) -> None:
        self.state, self.label, self.colour = state, plain(label), colour
        generations = list(state.rows(Generation))
        self.summary = summarise(state, generations)
        self.sign = strength.sign(state)
        self.points = strength.measured(generations)
        self.is_probed = strength.is_probed(generations)
        places = np.linspace(0, len(generations) - 1, min(path_points, len(generations)))
        self._sample = [generations[place] for place in places.round().astype(int)]

    @property
    def unit(self) -> str:
        return self.state.facts.gain_unit

    @property
    def rivals(self) -> list[str]:
        """Whom strength is measured against."""
        settings = self.state.settings
        start = ["the start values"] if settings.self_play or settings.duels else []
        return [*start, *self.state.facts.opponents]

    @property
    def yardstick(self) -> list[object]:
        """What two runs must share for their strengths to be comparable."""
        who, settings = self.state.identity, self.state.settings
        start = self.state.space.start if settings.self_play or settings.duels else None
        fixed = (who.source or {}).get("rivals")
        return [who.task, who.options, self.rivals, fixed, start]

    def curve(self) -> tuple[list[int], Floats, Floats]:
        """Games, strength, and the reach of its 95% interval, which is NaN where none is known."""
        if self.is_probed:  # probes share their seeds, so pooling them would not average luck out
            points = strength.curve(self.points, MOST_PROBES)
            degrees = [point.measured // self.state.facts.seats - 1 for point in points]
        else:
            state = self.state
            mirrored = optimizer_class(state.settings.optimizer).mirrored
            sharing = 2 if mirrored else max(leg.settings["population"] for leg in state.legs)
            seeds = sum(point.measured for point in self.points) // sharing
            points = strength.curve(self.points, min(CURVE_POINTS, max(1, seeds // FEWEST_SEEDS)))
            # Each generation's own mean may have used up as many as half.
            degrees = [point.measured // sharing // 2 for point in points]
        reach = [
            student(n) * p.error if n else np.nan for p, n in zip(points, degrees, strict=True)
        ]
        values = self.sign * np.array([point.strength for point in points])
        return [point.games for point in points], values, np.array(reach)

    @cached_property
    def paths(self) -> dict[str, Floats]:
        """Games, and a column for each parameter's centre, spread and answer, from the start on."""
        start = self.state.space.pack({})
        spreads = [each.spread for each in self._sample]
        return {
            "games": np.array([0, *(each.games for each in self._sample)], float),
            "centre": np.array([start, *(each.centre for each in self._sample)]),
            "answer": np.array([start, *(each.answer for each in self._sample)]),
            "spread": np.array([spreads[0] if spreads else start * 0, *spreads]),
        }


def read_histories(states: Sequence[Run]) -> list[History]:
    names = [state.folder.resolve().name for state in states if state.folder]
    labels = names if len(set(names)) == len(names) else [str(state.folder) for state in states]
    points = max(FEWEST_PATH_POINTS, PATH_POINTS // max(2, len(states)))
    return [History(*each, points) for each in zip(states, labels, COLOURS, strict=False)]
