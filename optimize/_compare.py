"""A paired sequential test of whether weights A are better than weights B."""

from dataclasses import dataclass

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.errors import InputError
from bottune.optimize._evaluator import Evaluator, Outcomes
from bottune.optimize._fixtures import fixed_rivals, fixtures
from bottune.optimize._seeds import Purpose
from bottune.optimize._sprt import BOUND, elo_estimate, log_likelihood_ratio
from bottune.optimize._statistics import judge

FIRST_LOOK = 16  # pairs; later looks come after each further tenth


@dataclass(frozen=True)
class Comparison:
    games: int
    verdict: str  # of A against B
    elo: float
    elo_ci: list[float]
    llr: float  # for "A is `margin` Elo better" over "they are equal"
    counts: list[int]  # of pairs, from A's worst result to its best
    capped: bool
    failures: int


def compare(
    evaluator: Evaluator, a: Floats, b: Floats, games: int, seed: int, margin: float, model: str
) -> Comparison:
    """Play pairs until A is better, is worse, or is within `margin` Elo of B; or up to `games`."""
    counts = np.zeros(5 if _head_to_head(evaluator) else 3, np.int64)
    pairs = failures = 0
    verdict = None
    while verdict is None and pairs < games // 2:
        more = min(max(FIRST_LOOK, pairs // 10), games // 2 - pairs)
        points, failed = _play_pairs(evaluator, a, b, seed, pairs, more)
        counts += np.bincount(points, minlength=len(counts))
        pairs, failures = pairs + more, failures + failed
        up, down = (log_likelihood_ratio(counts.tolist(), 0, e, model) for e in (margin, -margin))
        if max(up, down) >= BOUND:
            verdict = "better" if up > down else "worse"
        elif max(up, down) <= -BOUND:
            verdict = "unproven"
    elo, interval = elo_estimate(counts.tolist())
    capped = verdict is None
    verdict = verdict or judge(interval)
    return Comparison(2 * pairs, verdict, elo, interval, up, counts.tolist(), capped, failures)


def _head_to_head(evaluator: Evaluator) -> bool:
    task = evaluator.task
    return task.duels and not task.opponents and task.seats <= 2


def _play_pairs(
    evaluator: Evaluator, a: Floats, b: Floats, seed: int, first: int, count: int
) -> tuple[list[int], int]:
    """A's result in each pair that has one, as a place in the counts; and the failed games."""
    task = evaluator.task
    # A pair is one seed and seat, taken by each side in turn. Pairs must not share seeds.
    drawn = fixtures(
        task, fixed_rivals(task, False), count * task.seats, Purpose.EVALUATION, seed, first
    )
    matches = drawn.one_seat_each(task.seats, first)
    ours, theirs = matches.play(evaluator, b, a), matches.play(evaluator, a, b)
    failed = len(ours.failed) + len(theirs.failed)
    if failed == 2 * count:
        raise InputError(f"every game fails: {ours.failure(0).message}; mend the task")
    if _head_to_head(evaluator):
        points = 2 + _won_by(ours, theirs)
        return np.rint(points[~np.isnan(points)]).astype(int).tolist(), failed
    mine, other = (np.nan_to_num(side.fitness, nan=-np.inf) for side in (ours, theirs))
    return (1 + (mine > other).astype(int) - (mine < other)).tolist(), failed


def _won_by(ours: Outcomes, theirs: Outcomes) -> Floats:
    """Wins minus losses over the two games of each pair."""
    if ours.wins is None or theirs.wins is None:
        return 2 * np.sign(ours.fitness - theirs.fitness)
    return 2 * (ours.wins - theirs.wins)
