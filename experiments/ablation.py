"""Which tuned values mattered: each goes back to its start in turn, in the same fresh games."""

from collections.abc import Iterator
from statistics import median
from typing import Any

import numpy as np

from bottune.core.errors import InputError
from bottune.core.space import Params
from bottune.core.wording import columns, counted, number, plain
from bottune.experiments.present.summary import gain_text
from bottune.optimize import Task
from bottune.optimize.measure.scores import gains, judge_sides
from bottune.optimize.measure.statistics import estimate_gain
from bottune.optimize.runs.records import Generation
from bottune.optimize.runs.run import Run
from bottune.optimize.search.schedule import Schedule, draw_schedule, fixed_rivals
from bottune.optimize.search.seeds import Purpose
from bottune.optimize.settings import MOST_MEASURED_GAMES
from bottune.optimize.workers.evaluator import Evaluator

USUAL_SECONDS = 300
FEWEST_SEEDS = 2  # for an interval
FEWEST_USUAL_SEEDS = 10
EFFECTS = {"better": "helps", "worse": "hurts", "unproven": "unproven"}


def changed(run: Run) -> list[str]:
    return [name for name, each in run.space.items() if run.params[name] != each.start]


def lineups(run: Run) -> int:
    """How many sets of values play: tuned, start, and one for each changed parameter."""
    return len(changed(run)) + 2


def check_ablatable(run: Run) -> None:
    if run.identity.source is None:
        raise InputError(
            f"{run.folder} was begun from Python, so its games cannot be played from here;"
            " ablate a run begun with `bottune tune`"
        )
    if not changed(run):
        raise InputError(f"every value in {run.folder} is still at its start; tune it further")


def plan(run: Run, task: Task, games: int | None, seed: int) -> Schedule:
    """The matches that every line-up plays, against the verdict's rivals, for `games` in all."""
    rivals = fixed_rivals(task, bool(run.settings.self_play) or run.settings.duels)
    each_seed = lineups(run) * task.seats
    if games is None:
        games = max(_usual_games(run), FEWEST_USUAL_SEEDS * each_seed)
    seeds = games // each_seed
    if seeds < FEWEST_SEEDS:
        raise InputError(
            f"--games {games} is the total, too few to go round;"
            f" give {FEWEST_SEEDS * each_seed} or more"
        )
    if seeds > len(rivals):
        seeds -= seeds % len(rivals)
    return draw_schedule(task, rivals, seeds * task.seats, Purpose.EVALUATION, seed)


def _usual_games(run: Run) -> int:
    """As many as the run played, unless they took it long."""
    seconds = sum(each.seconds for each in run.rows(Generation, arrays=False))
    affordable = int(USUAL_SECONDS * run.games / seconds)
    return min(run.games + run.settings.games_of_verdict, affordable, MOST_MEASURED_GAMES)


def ablate(run: Run, evaluator: Evaluator, schedule: Schedule) -> dict[str, Any]:
    """As JSON. A `gain` is what the tuned values lose when that parameter goes back."""
    space, start = run.space, run.space.pack({})
    tuned = evaluator.play(schedule.matches(start, space.pack(run.params)))
    if len(tuned.failed) == len(schedule):
        raise InputError(f"every game fails: {tuned.failure(0).message}; mend the task")

    def put_back(values: Params) -> dict[str, Any]:
        other = evaluator.play(schedule.matches(start, space.pack(run.params | values)))
        leads = gains(tuned, other)
        gain = estimate_gain(leads, schedule.groups)
        return {
            "verdict": judge_sides(tuned, other, schedule.groups),
            "gain": gain.mean,
            "gain_ci": gain.interval(),
            "games_changed": int(np.count_nonzero(leads)),
            "failures": len(other.failed),
        }

    rows = [
        {"name": name, "start": space[name].start, "tuned": run.params[name]}
        | put_back({name: space[name].start})
        for name in changed(run)
    ]
    return {
        "run": str(run.folder),
        "games": lineups(run) * len(schedule),
        "games_each": len(schedule),
        "gain_unit": run.facts.gain_unit,
        "failures": len(tuned.failed),
        "all": put_back(space.start),
        "parameters": sorted(
            rows, key=lambda row: -np.inf if row["gain"] is None else -row["gain"]
        ),
    }


def describe(found: dict[str, Any]) -> str:
    rows = [["Parameter", "effect", "start", "tuned", "gain (95%)"]]
    results = [*found["parameters"], {"name": "all together"} | found["all"]]
    reaches = [
        each["gain_ci"][1] - each["gain"]
        for each in results
        if each["games_changed"] and each["gain_ci"]
    ]
    for each in results:
        effect = EFFECTS[each["verdict"]] if each["games_changed"] else "none seen"
        values = [number(each[key]) if key in each else "" for key in ("start", "tuned")]
        rows.append([plain(each["name"]), effect, *values, gain_text(each, median(reaches or [0]))])
    head = [
        f"{found['run']}: each parameter put back to its start,"
        f" in {found['games_each']:,} fresh games.",
        f"Gain is what its tuned value earns, in {found['gain_unit']}.",
    ]
    return "\n".join(map(plain, [*head, "", *columns(rows, left=2), "", *_remarks(found)]))


def _remarks(found: dict[str, Any]) -> Iterator[str]:
    rows = found["parameters"]
    yield "Parameters interact, so their gains need not add up."
    if any(each["verdict"] == "unproven" and each["games_changed"] for each in rows):
        yield f"--games {4 * found['games']} would halve the intervals."
    if len(rows) >= 10:
        yield "Of parameters that do nothing, one in twenty will seem to help or hurt."
    if failures := found["failures"] + sum(each["failures"] for each in [*rows, found["all"]]):
        yield f"{counted(failures, 'game')} failed; the gains leave them out."
