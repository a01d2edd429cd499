"""The verdict: tuned against start values, in the same matches, on seeds never tuned on."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.optimize._evaluator import Evaluator, Outcomes
from bottune.optimize._fixtures import START, Fixtures, fixtures, record
from bottune.optimize._seeds import LEG_SEEDS, Purpose
from bottune.optimize._statistics import estimate, estimate_gain, judge
from bottune.optimize._task import Task


def verdict_fixtures(
    task: Task, rivals: Sequence[int], games: int, seed: int, leg: int
) -> Fixtures:
    """The matches that each side plays, for `games` in all: two seeds at least."""
    groups = max(2, games // (2 * task.seats))
    if groups > len(rivals):
        groups -= groups % len(rivals)
    return fixtures(task, rivals, groups * task.seats, Purpose.VERDICT, seed, leg * LEG_SEEDS)


def gains(ours: Outcomes, theirs: Outcomes) -> Floats:
    """Our lead in each match. A failed game counts as worse than any that finished."""
    both = np.concatenate([ours.fitness, theirs.fitness])
    known = both[~np.isnan(both)]
    worst = known.min() - (np.ptp(known) or 1.0) if len(known) else 0.0
    return np.nan_to_num(ours.fitness, nan=worst) - np.nan_to_num(theirs.fitness, nan=worst)


def play_verdict(
    evaluator: Evaluator, matches: Fixtures, start: Floats, tuned: Floats
) -> dict[str, Any]:
    """The verdict as JSON, overall and for each rival."""
    task = evaluator.task
    before, after = (matches.play(evaluator, start, weights) for weights in (start, tuned))
    leads = gains(after, before)

    def summary(chosen: Ints) -> dict[str, Any]:
        gain = estimate_gain(leads[chosen], matches.groups[chosen])
        return {
            "games": 2 * len(chosen),
            "gain": gain.mean,
            "gain_ci": gain.interval,
            "start": record(before, matches.groups, chosen),
            "tuned": record(after, matches.groups, chosen),
        }

    overall = summary(np.arange(len(matches)))
    verdict = judge(overall["gain_ci"])
    if verdict == "better" and len(after.failed) > len(before.failed):
        verdict = "unproven"  # weights that crash more often are no improvement
    faced = dict.fromkeys(matches.rivals.tolist()) if task.duels or task.opponents else {}
    opponents = [
        {"name": "start" if rival == START else task.opponents[~rival]}
        | summary(np.flatnonzero(matches.rivals == rival))
        for rival in faced
    ]
    strength = {
        side: asdict(estimate(outcomes.fitness, matches.groups))
        for side, outcomes in {"start": before, "tuned": after}.items()
    }
    return {"verdict": verdict, **overall, "opponents": opponents, "strength": strength}
