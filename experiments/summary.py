"""What `show` says of a run, as JSON and as one screen of text."""

from typing import Any

from bottune.core.parameters import Choice, Parameter
from bottune.experiments import strength
from bottune.experiments.wording import columns, duration, interval, number, percent, plain, quoted
from bottune.optimize._box import share_of_range
from bottune.optimize._records import FailedMatch, Generation
from bottune.optimize._run import WEIGHTS, State
from bottune.optimize._session import MANY_TIES, TIE_ADVICE
from bottune.optimize._statistics import judge

NEAR_A_BOUND = 0.03  # of the range
SHOWN_PARAMETERS = 10
MEANINGS = {
    "better": "The tuned values beat the start values on fresh games.",
    "worse": "The tuned values lost to the start values on fresh games.",
    "unproven": "On fresh games, the difference from the start values could be luck.",
}
TRENDS = {"better": "still improving", "worse": "falling", "unproven": "no clear change lately"}


def summarise(state: State) -> dict[str, Any]:
    assert state.folder is not None
    generations = list(state.rows(Generation))
    verdict, who = state.verdict or {}, state.identity
    tuned, trend = verdict.get("tuned", {}), strength.trend(strength.measured(generations))
    failure = next(reversed(list(state.rows(FailedMatch))), None)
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
        "gain": verdict.get("gain"),
        "gain_ci": verdict.get("gain_ci"),
        "gain_unit": state.facts["gain_unit"],
        "verdict_games": verdict.get("games", 0),
        **{key: tuned.get(key) for key in ("score", "score_ci", "win_rate", "win_rate_ci")},
        "opponents": verdict.get("opponents", []),
        "trend": trend and trend[0],
        "trend_ci": trend and trend[1],
        "failures": sum(each.failures for each in generations),
        "last_failure": failure
        and {k: getattr(failure, k) for k in ("message", "command", "output")},
        "notes": _notes(state, generations),
        "weights": str(state.folder / WEIGHTS),
    }


def at_bound(state: State) -> dict[str, str]:
    """The tuned parameters that press against "low" or "high"."""
    pressing = {}
    for name, parameter in state.space.items():
        if parameter.tunable and not isinstance(parameter, Choice) and state.latest:
            share = share_of_range(parameter, state.params[name])
            if min(share, 1 - share) <= NEAR_A_BOUND:
                pressing[name] = "low" if share < 0.5 else "high"
    return pressing


def _notes(state: State, generations: list[Generation]) -> list[str]:
    notes = [
        f"Not an exact continuation from {leg.first_games:,} games on: {leg.note}."
        for leg in state.legs
        if leg.note
    ]
    if len(generations) >= MANY_TIES and all(each.tied for each in generations[-MANY_TIES:]):
        notes.append(TIE_ADVICE)
    if error := state.facts.get("error"):
        notes.append(f"It stopped because {error}")
    return notes


def describe(state: State, summary: dict[str, Any], every_parameter: bool = False) -> str:
    who = state.identity
    setting = " ".join(f"{key}={value}" for key, value in who.options.items())
    title = ", ".join(filter(None, [who.task, who.agent != "custom" and who.agent, setting]))
    head = [
        f"{state.folder}: {title}",
        f"Status   {state.status}; {state.games:,} of {summary['budget']:,} games,"
        f" {summary['generations']:,} generations of {summary['optimizer']}"
        f" in {duration(summary['seconds'])}",
        *_verdict_lines(summary),
        *_trend_lines(summary),
        *_failure_lines(summary),
        *(f"Note     {note}" for note in summary["notes"]),
    ]
    blocks = [
        head,
        _opponent_lines(state),
        _parameter_lines(state, summary["at_bound"], every_parameter),
        [f"Weights  {summary['weights']}", *_next_lines(state)],
    ]
    return "\n\n".join("\n".join(map(plain, block)) for block in blocks if block)


def _verdict_lines(summary: dict[str, Any]) -> list[str]:
    if summary["verdict"] is None:
        return [f"Verdict  {'skipped' if summary['status'] == 'finished' else 'not played yet'}"]
    return [
        f"Verdict  {summary['verdict']}. {MEANINGS[summary['verdict']]}",
        f"Gain     {number(summary['gain'], '+')} {summary['gain_unit']}"
        f" (95%: {interval(summary['gain_ci'], '+')}; {summary['verdict_games']:,} games)",
    ]


def _trend_lines(summary: dict[str, Any]) -> list[str]:
    if summary["trend"] is None:
        return []
    return [
        f"Trend    {TRENDS[judge(summary['trend_ci'])]}: {number(summary['trend'], '+')} in the"
        f" last quarter (95%: {interval(summary['trend_ci'], '+')})"
    ]


def _failure_lines(summary: dict[str, Any]) -> list[str]:
    if not (last := summary["last_failure"]):
        return []
    lines = [f"Failures {summary['failures']:,} games; a recent one: {last['message']}"]
    return lines + [f"         repeat it with: {last['command']}"] * bool(last["command"])


def _opponent_lines(state: State) -> list[str]:
    if not state.verdict:
        return []
    rows = [
        ["Against", f"{state.facts['unit']}: start", "tuned", "wins: start", "tuned", "gain (95%)"]
    ]
    for each in state.verdict["opponents"] or [state.verdict | {"name": "fresh seeds"}]:
        sides = [each["start"], each["tuned"]]
        gain = f"{number(each['gain'], '+')} ({interval(each['gain_ci'], '+')})"
        scores = [number(side["score"]) for side in sides]
        rows.append([each["name"], *scores, *(percent(side["win_rate"]) for side in sides), gain])
    has_winners = state.verdict["tuned"]["win_rate"] is not None
    return columns(rows if has_winners else [row[:3] + row[5:] for row in rows])


def _moved(parameter: Parameter, value: Any) -> float:
    if isinstance(parameter, Choice):
        return float(value != parameter.start)
    return abs(share_of_range(parameter, value) - share_of_range(parameter, parameter.start))


def _parameter_lines(state: State, pressing: dict[str, str], every: bool) -> list[str]:
    space, params = state.space, state.params
    names = list(space)
    if len(names) > SHOWN_PARAMETERS and not every:
        tunable = [name for name in names if space[name].tunable]
        names = sorted(tunable, key=lambda n: -_moved(space[n], params[n]))[:SHOWN_PARAMETERS]
    rows = [["Parameter", "start", "tuned", "range"]]
    for name in names:
        each = space[name]
        reach = "" if isinstance(each, Choice) else interval([each.low, each.high])
        values = [number(each.start), number(params[name])]
        rows.append([plain(name), *values, reach if each.tunable else "frozen"])
    lines = columns(rows)
    if len(names) < len(space):
        lines.append(f"These moved most. `bottune show --all` lists all {len(space)}.")
    if pressing:
        lines.append("At a bound: " + ", ".join(f"{n} ({end})" for n, end in pressing.items()))
    return lines


def _next_lines(state: State) -> list[str]:
    run = quoted(state.folder)
    steps = [f"bottune export {run} -o weights.json", f"bottune report {run} -o report.html"]
    if state.status == "running":
        steps = steps[1:]
    elif state.identity.source is not None:
        more = f" --games {2 * state.settings.games}" if state.status == "finished" else ""
        steps = [*steps, f"bottune resume {run}{more}"] if more else [f"bottune resume {run}"]
    return [f"{'' if index else 'Next':9}{step}" for index, step in enumerate(steps)]
