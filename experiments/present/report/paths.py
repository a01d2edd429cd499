"""A small figure for each parameter: where the search went, and how wide it was."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bottune.core.arrays import Floats
from bottune.core.parameters import Choice, Integer, Real
from bottune.core.wording import plain
from bottune.experiments.present.report.figures import short_numbers, shortened
from bottune.experiments.present.report.history import History

MOST_NAMED_CHOICES = 8
MARGIN = 0.04
LETTER = 0.025  # of the figure's width


class PathFigure:
    """One figure, redrawn for each parameter, as making axes costs more than drawing them.

    Every scale is laid on one linear axis here: logarithms, or a choice's place in its list.
    """

    def __init__(self) -> None:
        self._figure = Figure((2.9, 1.5))
        self._axes = axes = self._figure.subplots()
        axes.xaxis.set_major_locator(MaxNLocator(3, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(short_numbers())
        axes.tick_params(labelsize=8, length=2, color="0.6")

    def draw(self, name: str, runs: Sequence[History]) -> Figure:
        """`runs` all tune `name`, and either all or none as a choice."""
        for artist in [*self._axes.lines, *self._axes.collections]:
            artist.remove()
        parameters: list[Any] = [run.state.space[name] for run in runs]
        if isinstance(parameters[0], Choice):
            self._draw_choices(name, runs, parameters)
        else:
            self._draw_numbers(name, runs, parameters)
        self._axes.set_xlim(0, max(run.state.games for run in runs))
        longest = max(len(label.get_text()) for label in self._axes.get_yticklabels())
        left = min(0.5, 0.04 + LETTER * max(4, longest))
        self._figure.subplots_adjust(left=left, bottom=0.16, right=0.94, top=0.96)
        return self._figure

    def _draw_choices(self, name: str, runs: Sequence[History], parameters: list[Choice]) -> None:
        options = list({option: None for each in parameters for option in each.choices})
        for run, each in zip(runs, parameters, strict=True):
            places = np.array([options.index(option) for option in each.choices])
            answer = places[_column(run, "answer", name).astype(int)]
            self._axes.step(run.paths["games"], answer, where="post", color=run.colour)
        ticks = range(0, len(options), -(-len(options) // MOST_NAMED_CHOICES))
        self._axes.set_yticks(ticks, [shortened(plain(str(options[t])), 12) for t in ticks])
        self._axes.set_ylim(-0.5, len(options) - 0.5)

    def _draw_numbers(
        self, name: str, runs: Sequence[History], parameters: list[Real | Integer]
    ) -> None:
        log = all(each.log for each in parameters)
        scale: Any = np.log10 if log else np.asarray
        for run, each in zip(runs, parameters, strict=True):
            games, centre = run.paths["games"], _column(run, "centre", name)
            edges = scale(band(each, centre, _column(run, "spread", name)))
            self._axes.fill_between(games, *edges, color=run.colour, alpha=0.15, linewidth=0)
            if len(runs) == 1:
                self._axes.plot(games, scale(centre), color=run.colour, alpha=0.5, linewidth=0.7)
            self._axes.plot(games, scale(_column(run, "answer", name)), color=run.colour)
        low, high = min(each.low for each in parameters), max(each.high for each in parameters)
        whole = all(isinstance(each, Integer) for each in parameters)
        ticks, label = _ticks(low, high, log, whole), short_numbers()
        self._axes.set_yticks(scale(ticks), [label(tick) for tick in ticks])
        low, high = scale([float(low), float(high)])
        self._axes.set_ylim(low - MARGIN * (high - low), high + MARGIN * (high - low))


def _column(run: History, part: str, name: str) -> Floats:
    return run.paths[part][:, list(run.state.space).index(name)]


def band(parameter: Real | Integer, centre: Floats, spread: Floats) -> Floats:
    """The values one search width below and above the centre, within the bounds."""
    low, high = parameter.low, parameter.high
    widths = np.stack([-spread, spread]).clip(-1, 1)
    if parameter.log:
        logs = np.log(centre) + widths * (np.log(high) - np.log(low))
        return np.exp(logs.clip(np.log(low), np.log(high)))
    return (centre + widths * (high - low)).clip(low, high)


def _ticks(low: float, high: float, log: bool, whole: bool) -> list[float]:
    """The bounds, and a round value that is well clear of both."""
    if log:
        middle = float(f"{low**0.5 * high**0.5:.1g}")
        inner = [middle] if 1.5 * low < middle < high / 1.5 and not (whole and middle % 1) else []
    else:
        clear = (high - low) / 4
        round_values = MaxNLocator(4, integer=whole).tick_values(low, high)
        clear_values = [v for v in round_values if low + clear <= v <= high - clear]
        inner = sorted(clear_values, key=lambda v: v and abs(v - (low + high) / 2))[:1]
    return [float(low), *inner, float(high)]
