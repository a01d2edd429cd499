"""Figures of how well runs played: over time, against each opponent, and in the game's terms."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bottune.core.errors import InputError
from bottune.core.wording import plain
from bottune.experiments.present.report.figures import short_numbers, shortened, wide_figure
from bottune.experiments.present.report.history import History


def strength_figure(runs: Sequence[History]) -> Figure:
    """Strength against games, for runs that share a unit."""
    figure = wide_figure(3.8)
    axes, alone = figure.subplots(), len(runs) == 1
    handles, labels = [], []
    for run in runs:
        handles.append(_draw_curve(axes, run))
        measured = "answer so far" if run.is_probed else "candidates' mean"
        labels.append(f"{measured}, with 95% band" if alone else shortened(run.label))
        for handle, label in _draw_verdict(axes, run):
            if alone:
                handles.append(handle)
                labels.append(label)
        for leg in run.state.legs[1:]:
            axes.axvline(leg.first_games, color=run.colour, linestyle=":", linewidth=0.8)
    better = "higher" if runs[0].sign > 0 else "lower"
    axes.set_xlabel("games played")
    whom = ", against fixed rivals" if all(run.rivals for run in runs) else ""
    axes.set_title(
        f"{plain(runs[0].unit)}{whom} ({better} is better)", loc="left", fontsize="medium"
    )
    axes.set_xlim(0, 1.03 * max(run.state.games for run in runs))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(short_numbers())
    axes.grid()
    figure.legend(handles, labels, loc="outside lower center", ncols=3, fontsize="small")
    return figure


def _draw_curve(axes: Axes, run: History) -> Any:
    games, values, reach = run.curve()
    if len(games) == 1:
        axes.errorbar(games, values, reach, color=run.colour, alpha=0.4)
    axes.fill_between(games, values - reach, values + reach, color=run.colour, alpha=0.2, lw=0)
    return axes.plot(games, values, color=run.colour, marker=".")[0]


def has_verdict_marks(run: History) -> bool:
    """Whether the verdict met the same rivals as the curve, in the same shares."""
    state = run.state
    same = run.is_probed or not (state.settings.self_play and state.facts.opponents)
    sides = state.verdict_details.strength.values() if state.verdict_details else []
    return same and bool(sides) and all(side.mean is not None for side in sides)


def _draw_verdict(axes: Axes, run: History) -> list[tuple[Any, str]]:
    if not run.state.verdict_details or not has_verdict_marks(run):
        return []
    start, tuned = (run.state.verdict_details.strength[key] for key in ("start", "tuned"))
    assert start.mean is not None and tuned.mean is not None
    line = axes.axhline(run.sign * start.mean, color=run.colour, linestyle="--", linewidth=1)
    reach = interval[1] - tuned.mean if (interval := tuned.interval()) else None
    mark = axes.errorbar(
        run.state.games, run.sign * tuned.mean, reach, fmt="D", color=run.colour, mec="black"
    )
    return [(line, "start values, on fresh games"), (mark, "tuned values, on fresh games")]


def opponents_figure(runs: Sequence[History]) -> Figure | None:
    """The gain against each opponent, if there is more than one gain to compare."""
    results = [
        {plain(each["name"]): each for each in run.summary["opponents"] if each["gain_ci"]}
        for run in runs
    ]
    if sum(map(len, results)) < 2:
        return None
    names = list({name: None for each in results for name in each})
    figure = wide_figure(0.8 + len(names) * (0.2 + 0.12 * len(runs)))
    axes = figure.subplots()
    for place, (run, found) in enumerate(zip(runs, results, strict=True)):
        shift = 0.7 * (place - (len(runs) - 1) / 2) / len(runs)
        for name, each in found.items():
            row = names.index(name) + shift
            axes.plot(each["gain_ci"], [row, row], color=run.colour)
            axes.plot(each["gain"], row, "o", color=run.colour, markersize=5)
    axes.axvline(0, color="0.3", linewidth=0.8)
    axes.set_yticks(range(len(names)), [shortened(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel(f"gain over the start values: {plain(runs[0].unit)}")
    axes.grid(axis="x")
    return figure


def game_figure(run: History) -> tuple[Figure, str] | None:
    """A built-in game's own picture of what tuning changed, and its caption."""
    state, source = run.state, run.state.identity.source or {}
    if "game" not in source or not state.latest:
        return None
    from bottune.core.game import Player
    from bottune.core.registry import load_game

    try:
        game, options = load_game(source["game"]).configured(source["options"])
        agent = game.find_agent(source["agent"])
        sides = [Player(agent, agent.space.check(p)) for p in (state.space.start, state.params)]
    except InputError:  # the agent has changed since; the rest of the report still holds
        return None
    figure = wide_figure(5.0)
    caption = game.draw(figure, options, *sides)
    return (figure, caption) if caption else None
