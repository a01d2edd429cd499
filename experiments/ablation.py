"""Which tuned values mattered: each goes back to its start in turn, in the same fresh games."""

from collections.abc import Iterator
from statistics import median
from typing import Any

import numpy as np

from bottune.core.errors import InputError
from bottune.core.space import Params
from bottune.experiments.present.summary import gain_text
from bottune.experiments.present.wording import columns, counted, number, plain
from bottune.optimize import Task
from bottune.optimize.measure.statistics import estimate_gain
from bottune.optimize.measure.verdict import gains, weigh
from bottune.optimize.runs.records import Generation
from bottune.optimize.runs.run import State
from bottune.optimize.search.schedule import Fixtures, fixed_rivals, fixtures
from bottune.optimize.search.seeds import Purpose
from bottune.optimize.settings import MOST_MEASURED_GAMES
from bottune.optimize.workers.evaluator import Evaluator

USUAL_SECONDS = 300
FEWEST_SEEDS = 2  # for an interval
FEWEST_USUAL_SEEDS = 10
EFFECTS = {"better": "helps", "worse": "hurts", "unproven": "unproven"}


def changed(state: State) -> list[str]:
    return [name for name, each in state.space.items() if state.params[name] != each.start]


def lineups(state: State) -> int:
    """How many sets of values play: tuned, start, and one for each changed parameter."""
    return len(changed(state)) + 2


def check_ablatable(state: State) -> None:
    if state.identity.source is None:
        raise InputError(
            f"{state.folder} was begun from Python, so its games cannot be played from here;"
            " ablate a run begun with `bottune tune`"
        )
    if not changed(state):
        raise InputError(f"every value in {state.folder} is still at its start; tune it further")


def plan(state: State, task: Task, games: int | None, seed: int) -> Fixtures:
    """The matches that every line-up plays, against the verdict's rivals, for `games` in all."""
    rivals = fixed_rivals(task, bool(state.settings.self_play) or state.settings.duels)
    each_seed = lineups(state) * task.seats
    if games is None:
        games = max(_usual_games(state), FEWEST_USUAL_SEEDS * each_seed)
    seeds = games // each_seed
    if seeds < FEWEST_SEEDS:
        raise InputError(
            f"--games {games} is the total, too few to go round;"
            f" give {FEWEST_SEEDS * each_seed} or more"
        )
    if seeds > len(rivals):
        seeds -= seeds % len(rivals)
    return fixtures(task, rivals, seeds * task.seats, Purpose.EVALUATION, seed)


def _usual_games(state: State) -> int:
    """As many as the run played, unless they took it long."""
    seconds = sum(each.seconds for each in state.rows(Generation))
    affordable = int(USUAL_SECONDS * state.games / seconds)
    return min(state.games + state.settings.games_of_verdict, affordable, MOST_MEASURED_GAMES)


def ablate(state: State, evaluator: Evaluator, matches: Fixtures) -> dict[str, Any]:
    """As JSON. A `gain` is what the tuned values lose when that parameter goes back."""
    space, start = state.space, state.space.pack({})
    tuned = matches.play(evaluator, start, space.pack(state.params))
    if len(tuned.failed) == len(matches):
        raise InputError(f"every game fails: {tuned.failure(0).message}; mend the task")

    def put_back(values: Params) -> dict[str, Any]:
        other = matches.play(evaluator, start, space.pack(state.params | values))
        leads = gains(tuned, other)
        gain = estimate_gain(leads, matches.groups)
        return {
            "verdict": weigh(tuned, other, matches.groups),
            "gain": gain.mean,
            "gain_ci": gain.interval,
            "games_changed": int(np.count_nonzero(leads)),
            "failures": len(other.failed),
        }

    rows = [
        {"name": name, "start": space[name].start, "tuned": state.params[name]}
        | put_back({name: space[name].start})
        for name in changed(state)
    ]
    return {
        "run": str(state.folder),
        "games": lineups(state) * len(matches),
        "games_each": len(matches),
        "gain_unit": state.facts["gain_unit"],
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
