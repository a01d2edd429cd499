"""The report's picture: the weight of each feature."""

from typing import TYPE_CHECKING

import numpy as np

from bottune.core.game import Player

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_weights(figure: "Figure", start: Player, tuned: Player) -> str | None:
    names = list(tuned.params)
    if not names:
        return None
    axes = figure.subplots()
    rows = np.arange(len(names))
    for offset, label, player, colour in (
        (-0.2, "start", start, "0.7"),
        (0.2, "tuned", tuned, "C0"),
    ):
        values = [player.params[name] for name in names]
        axes.barh(rows + offset, values, height=0.4, label=label, color=colour)
    axes.axvline(0, color="0.3", linewidth=0.8)
    axes.set_yticks(rows, names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlabel("weight")
    axes.legend()
    return (
        "Feature weights. A positive one is a reason to shoot a player. The highest sum is"
        " shot if it beats threshold, plus patience until the first provocation."
    )
