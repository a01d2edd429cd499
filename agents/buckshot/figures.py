"""The report's picture: what each item is worth."""

from typing import TYPE_CHECKING

import numpy as np

from bottune.agents.buckshot import policies
from bottune.core.game import Player
from bottune.games.buckshot.terms import ITEMS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_items(figure: "Figure", start: Player, tuned: Player) -> str | None:
    if tuned.agent is not policies.SEARCH:
        return None
    names = sorted((*ITEMS, "free_slot"), key=lambda name: tuned.params[name])
    rows = np.arange(len(names))
    axes = figure.subplots()
    for player, label, shift, colour in (
        (tuned, "tuned", 0.2, "C0"),
        (start, "start", -0.2, "0.7"),
    ):
        values = [player.params[name] for name in names]
        bars = axes.barh(rows + shift, values, height=0.4, label=label, color=colour)
        axes.bar_label(bars, fmt="%.2f", padding=3, fontsize="x-small")
    axes.set_yticks(rows, [name.replace("_", " ") for name in names])
    axes.axvline(0, color="0.3", linewidth=0.8)
    axes.set_xlabel("utility, in lives")
    axes.margins(x=0.1)
    axes.legend(loc="lower right")
    return (
        "What the search gives for holding each item. A won stage scores"
        f" {tuned.params['win']:.1f} (at the start, {start.params['win']:.1f}) and a lost one"
        f" {-tuned.params['loss']:.1f} ({-start.params['loss']:.1f})."
    )
