"""What `show` says of a run, as JSON and as one screen of text."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from bottune.core.parameters import Choice, Parameter, Real
from bottune.core.wording import (
    assigned,
    columns,
    counted,
    duration,
    number,
    percent,
    plain,
    quoted,
    with_interval,
)
from bottune.optimize.measure import strength
from bottune.optimize.measure.statistics import judge
from bottune.optimize.runs.records import FailedMatch, Generation
from bottune.optimize.runs.run import WEIGHTS, Run
from bottune.optimize.search.box import share_of_range

NEAR_A_BOUND = 0.03  # of the range
SHOWN_PARAMETERS = 10
MEANINGS = {
    "better": "The tuned values beat the start values on fresh games.",
    "worse": "The tuned values lost to the start values on fresh games.",
    "unproven": "On fresh games, the difference from the start values could be luck.",
}
TRENDS = {"better": "still improving", "worse": "falling", "unproven": "no clear change lately"}


def summarise(state: Run, generations: list[Generation] | None = None) -> dict[str, Any]:
    """`generations` saves reading them again."""
    assert state.folder is not None
    generations = list(state.rows(Generation)) if generations is None else generations
    verdict, who = _verdict(state), state.identity
    tuned, trend = verdict.get("tuned", {}), strength.trend(strength.measured(generations))
    failure = next(iter(deque(state.rows(FailedMatch), maxlen=1)), None)
    return {
        "run": str(state.folder),
        "task": who.task,
        "agent": who.agent,
        "options": who.options,
        "optimizer": state.settings.optimizer,
        "status": state.status,
        "games": state.games,
        "budget": state.settings.games,
        "generations": len(generations),
        "seconds": sum(each.seconds for each in generations),
        "params": state.params,
        "at_bound": at_bound(state),
        "verdict": verdict.get("verdict"),
        "recommended": state.recommended,
        "gain": verdict.get("gain"),
        "gain_ci": verdict.get("gain_ci"),
        "gain_unit": state.facts.gain_unit,
        "verdict_games": verdict.get("games", 0),
        **{key: tuned.get(key) for key in ("score", "score_ci", "win_rate", "win_rate_ci")},
        "opponents": verdict.get("opponents", []),
        "by_options": verdict.get("by_options", []),
        "trend": trend and trend[0],
        "trend_ci": trend and trend[1],
        "failures": sum(each.failures for each in generations),
        "last_failure": failure
        and {k: getattr(failure, k) for k in ("message", "command", "output")},
        "notes": _notes(state, generations),
        "weights": str(state.folder / WEIGHTS),
    }


def _verdict(state: Run) -> dict[str, Any]:
    return asdict(state.verdict_details) if state.verdict_details else {}


def at_bound(state: Run) -> dict[str, str]:
    """The tuned parameters that press against "low" or "high"."""
    pressing = {}
    for name, parameter in state.space.items():
        if parameter.tunable and not isinstance(parameter, Choice) and state.latest:
            share = share_of_range(parameter, state.params[name])
            if min(share, 1 - share) <= NEAR_A_BOUND:
                pressing[name] = "low" if share < 0.5 else "high"
    return pressing


def _notes(state: Run, generations: list[Generation]) -> list[str]:
    notes = [
        f"Not an exact continuation from {leg.first_games:,} games on: {leg.note}."
        for leg in state.legs
        if leg.note
    ]
    if advice := strength.stall_advice(generations):
        notes.append(advice)
    sides = [_verdict(state)[side] for side in ("tuned", "start")] if _verdict(state) else []
    if any(spoilt := [side["failures"] + side.get("forfeits", 0) for side in sides]):
        notes.append(
            "In the verdict, {:,} games failed or crashed with the tuned values and {:,} with the"
            " start values. The gain leaves them out.".format(*spoilt)
        )
    if error := state.facts.error:
        notes.append(f"It stopped because {error}")
    return notes


def title(state: Run) -> str:
    who = state.identity
    parts = [who.task, "" if who.agent == "custom" else who.agent, assigned(who.options)]
    return ", ".join(filter(None, parts))


def gain_text(result: Mapping[str, Any], reach: float | None = None) -> str:
    """A gain with its interval, short enough for a table."""
    if result["gain"] is None:
        return "-"
    return "{} ({})".format(*with_interval(result["gain"], result["gain_ci"], reach))


def headlines(summary: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Labelled answers to: did it get better, and is it still improving?"""
    yield (
        "Status",
        f"{summary['status']}; {summary['games']:,} of {summary['budget']:,} games,"
        f" {counted(summary['generations'], 'generation')} of {summary['optimizer']}"
        f" in {duration(summary['seconds'])}",
    )
    if verdict := summary["verdict"]:
        yield "Verdict", f"{verdict}. {MEANINGS[verdict]}"
        if summary["gain"] is not None:
            gain, span = with_interval(summary["gain"], summary["gain_ci"])
            games = summary["verdict_games"]
            yield "Gain", f"{gain} {summary['gain_unit']} (95%: {span}; {games:,} games)"
    else:
        yield "Verdict", "skipped" if summary["status"] == "finished" else "not played yet"
    if summary["trend"] is not None:
        change, span = with_interval(summary["trend"], summary["trend_ci"])
        trend = TRENDS[judge(summary["trend_ci"])]
        yield "Trend", f"{trend}: {change} in the last quarter (95%: {span})"
    if last := summary["last_failure"]:
        yield "Failures", f"{counted(summary['failures'], 'game')}; a recent one: {last['message']}"
        if last["command"]:
            yield "", f"repeat it with: {last['command']}"
    yield from (("Note", note) for note in summary["notes"])


def opponent_rows(state: Run) -> list[list[str]]:
    """The verdict against each opponent, under a row of headings; empty without a verdict."""
    if not _verdict(state):
        return []
    rows = [
        ["Against", f"{state.facts.unit}: start", "tuned", "wins: start", "tuned", "gain (95%)"]
    ]
    faced = _verdict(state)["opponents"] or [_verdict(state) | {"name": "fresh seeds"}]
    for each in faced + _verdict(state)["by_options"]:
        sides = [each["start"], each["tuned"]]
        scores = [number(side["score"]) for side in sides]
        rates = [percent(side["win_rate"]) for side in sides]
        rows.append([plain(each["name"]), *scores, *rates, gain_text(each)])
    has_winners = _verdict(state)["tuned"]["win_rate"] is not None
    return rows if has_winners else [row[:3] + row[5:] for row in rows]


def value_text(parameter: Parameter, value: Any) -> str:
    """With digits enough to tell it from others in the parameter's range."""
    if (
        isinstance(parameter, Real)
        and 0 < (span := parameter.high - parameter.low) < abs(value) / 10
    ):
        return f"{value:,.{min(17, 3 + math.ceil(math.log10(abs(value) / span)))}g}"
    return number(value)


def by_movement(state: Run) -> list[str]:
    """The tuned parameters, those that crossed most of their range first."""

    def moved(name: str) -> float:
        each, value = state.space[name], state.params[name]
        if isinstance(each, Choice):
            return float(value != each.start)
        return abs(share_of_range(each, value) - share_of_range(each, each.start))

    return sorted((n for n, each in state.space.items() if each.tunable), key=lambda n: -moved(n))


def describe(state: Run, summary: dict[str, Any], every_parameter: bool = False) -> str:
    facts = [f"{label:9}{text}" for label, text in headlines(summary)]
    blocks = [
        [f"{state.folder}: {title(state)}", *facts],
        columns(opponent_rows(state)),
        _parameter_lines(state, summary["at_bound"], every_parameter),
        [f"Weights  {summary['weights']}", *_next_lines(state)],
    ]
    return "\n\n".join("\n".join(map(plain, block)) for block in blocks if block)


def _parameter_lines(state: Run, pressing: dict[str, str], every: bool) -> list[str]:
    space, params = state.space, state.params
    names = list(space)
    if len(names) > SHOWN_PARAMETERS and not every:
        names = by_movement(state)[:SHOWN_PARAMETERS]
    rows = [["Parameter", "start", "tuned", "range"]]
    for name in names:
        each = space[name]
        bounds = () if isinstance(each, Choice) else (each.low, each.high)
        reach = " to ".join(value_text(each, bound) for bound in bounds)
        values = [value_text(each, value) for value in (each.start, params[name])]
        rows.append([plain(name), *values, reach if each.tunable else "frozen"])
    lines = columns(rows)
    if len(names) < len(space):
        lines.append(f"These moved most. `bottune show --all` lists all {len(space)}.")
    if pressing:
        lines.append("At a bound: " + ", ".join(f"{n} ({end})" for n, end in pressing.items()))
    return lines


def _next_lines(state: Run) -> list[str]:
    run = quoted(state.folder)
    steps = [f"bottune export {run} -o weights.json", f"bottune report {run} -o report.html"]
    if state.status == "running":
        steps = steps[1:]
    elif state.identity.source is not None:
        more = f" --games {2 * state.settings.games}" if state.status == "finished" else ""
        steps = [*steps, f"bottune resume {run}{more}"] if more else [f"bottune resume {run}"]
    return [f"{'' if index else 'Next':9}{step}" for index, step in enumerate(steps)]
