"""Fixed lists of matches for measuring: each seed is played from every seat against one rival."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.core.task import Matches, Task
from bottune.optimize.measure.statistics import estimate, rate_interval
from bottune.optimize.search import seeds as _seeds
from bottune.optimize.workers.evaluator import Evaluator, Outcomes

START = 0  # as a rival: row 0 of the weights, which holds the start values


def fixed_rivals(task: Task, with_start: bool) -> list[int]:
    """The task's opponents, and the start values if wanted or if there is nobody else."""
    opponents = [~index for index in range(len(task.opponents))]
    return [START, *opponents] if (with_start and task.duels) or not opponents else opponents


@dataclass(frozen=True)
class Fixtures:
    seeds: Ints
    seats: Ints
    rivals: Ints
    groups: Ints  # which seed, counted from 0

    def __len__(self) -> int:
        return len(self.seeds)

    def one_seat_each(self, seats: int, first: int) -> "Fixtures":
        """One match on each seed. Seats take turns, a lap of the rivals at a time."""
        laps = (first + self.groups) // len(np.unique(self.rivals))
        kept = self.seats == laps % seats
        return Fixtures(*(column[kept] for column in vars(self).values()))

    def play(self, evaluator: Evaluator, start: Floats, weights: Floats) -> Outcomes:
        """How `weights` do in these matches."""
        candidates = np.ones(len(self), np.int64)
        rows = np.stack([start, weights])
        return evaluator.play(Matches(rows, self.seeds, self.seats, candidates, self.rivals))


def fixtures(
    task: Task,
    rivals: Sequence[int],
    games: int,
    purpose: _seeds.Purpose,
    seed: int,
    first: int = 0,
) -> Fixtures:
    """`games` matches, on entries `first` onwards of a stream of seeds."""
    groups, seats = np.divmod(np.arange(games), task.seats)
    seeds = _seeds.seeds(purpose, seed, first, -(-games // task.seats))
    faced = np.array(rivals, np.int64)[(first + groups) % len(rivals)]
    return Fixtures(seeds[groups], seats, faced, groups)


def record(outcomes: Outcomes, groups: Ints, chosen: Ints | slice = slice(None)) -> dict[str, Any]:
    """The score and win rate over the chosen matches, with intervals, as JSON."""
    score = estimate(outcomes.scores[chosen], groups[chosen])
    rate = None if outcomes.wins is None else estimate(outcomes.wins[chosen], groups[chosen])
    return {
        "score": score.mean,
        "score_ci": score.interval,
        "win_rate": rate and rate.mean,
        "win_rate_ci": rate and rate_interval(rate),
        "failures": int(np.isnan(outcomes.fitness[chosen]).sum()),
        "forfeits": int((outcomes.spoilt & ~np.isnan(outcomes.fitness))[chosen].sum()),
    }
