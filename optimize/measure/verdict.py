"""The verdict: tuned against start values, in the same matches, on seeds never tuned on."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from bottune.core.arrays import Floats, Ints
from bottune.core.errors import RunError
from bottune.core.task import Task
from bottune.optimize.measure.statistics import estimate, estimate_gain, judge
from bottune.optimize.search.schedule import START, Fixtures, fixtures, record
from bottune.optimize.search.seeds import LEG_SEEDS, Purpose
from bottune.optimize.workers.evaluator import Evaluator, Outcomes


def verdict_fixtures(
    task: Task, rivals: Sequence[int], games: int, seed: int, leg: int
) -> Fixtures:
    """The matches that each side plays, for `games` in all: two seeds at least."""
    groups = max(2, games // (2 * task.seats))
    if groups > len(rivals):
        groups -= groups % len(rivals)
    return fixtures(task, rivals, groups * task.seats, Purpose.VERDICT, seed, leg * LEG_SEEDS)


def gains(ours: Outcomes, theirs: Outcomes) -> Floats:
    """Our lead in each match; NaN where either side failed or forfeited."""
    return np.where(ours.spoilt | theirs.spoilt, np.nan, ours.fitness - theirs.fitness)


def weigh(ours: Outcomes, theirs: Outcomes, groups: Ints) -> str:
    """The verdict on our side. Spoiling clearly more games is worse, whatever the others show."""
    by_finishing = judge(estimate_gain(theirs.spoilt * 1.0 - ours.spoilt, groups).interval)
    if by_finishing == "worse" or theirs.spoilt.all():
        return by_finishing
    return judge(estimate_gain(gains(ours, theirs), groups).interval)


def play_verdict(
    evaluator: Evaluator, matches: Fixtures, start: Floats, tuned: Floats
) -> dict[str, Any]:
    """The verdict as JSON, overall and for each rival."""
    task = evaluator.task
    before, after = (matches.play(evaluator, start, weights) for weights in (start, tuned))
    if len(before.failed) == len(after.failed) == len(matches):
        raise RunError(
            f"every game of the verdict fails: {before.failure(0).message}; mend that, then resume"
        )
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
    verdict = weigh(after, before, matches.groups)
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
