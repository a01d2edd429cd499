"""Plays matches on workers and turns their results into fitness."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bottune.core.arrays import Floats
from bottune.core.task import Failure, Matches, Task, join
from bottune.optimize.workers.threads import Workers

LARGEST_SCORE = 1e150  # its square is still finite
NOT_FINITE = Failure(f"the score was NaN, infinite or beyond ±{LARGEST_SCORE:g}")


@dataclass(frozen=True)
class Outcomes:
    """One entry for each match, NaN where it failed. Higher `fitness` is always better."""

    fitness: Floats
    scores: Floats
    wins: Floats | None
    reasons: Mapping[int, Failure]
    spoilt: NDArray[np.bool_]  # failed or forfeited, so that fitness there is no measurement

    @property
    def failed(self) -> list[int]:
        return np.flatnonzero(np.isnan(self.fitness)).tolist()

    def failure(self, index: int) -> Failure:
        return self.reasons.get(index, NOT_FINITE)


class Evaluator:
    def __init__(
        self, task: Task, workers: Workers, on_games: Callable[[int], None] = lambda games: None
    ) -> None:
        self.task, self._workers, self.on_games = task, workers, on_games
        self.seconds = 0.0  # spent waiting for games

    def play(self, matches: Matches) -> Outcomes:
        batches = list(self.task._batches(matches, self._workers.count))
        parts = []
        began = time.perf_counter()
        try:
            for part in self._workers.play(self.task, batches):
                parts.append(part)
                self.on_games(len(part.scores))
        except BaseException:
            self.task.cancel()
            raise
        self.seconds += time.perf_counter() - began
        results = join(parts)
        fitness = results.margins
        if fitness is None:
            fitness = -results.scores if self.task.lower_is_better else results.scores
        sound = (np.abs(fitness) < LARGEST_SCORE) & (np.abs(results.scores) < LARGEST_SCORE)
        sound[list(results.failures)] = False
        spoilt = ~sound if results.forfeits is None else ~sound | (results.forfeits > 0)
        if (spoilt & sound).any():  # or crashing would be the way to lose by less
            worst = fitness[sound].min() - (np.ptp(fitness[sound]) or 1.0)
            fitness = np.where(spoilt, worst, fitness)
        return Outcomes(
            np.where(sound, fitness, np.nan),
            np.where(sound, results.scores, np.nan),
            None if results.wins is None else np.where(sound, results.wins, np.nan),
            results.failures,
            spoilt,
        )
