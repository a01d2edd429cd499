"""Which action to try first. The sooner the best one comes, the more can be pruned."""

import numpy as np

from bottune.core.arrays import Record
from bottune.core.kernel import kernel
from bottune.games.buckshot.position import INVERTED, SAWED, known_chamber, lowest, turn
from bottune.games.buckshot.terms import ACTIONS

SITUATIONS = 2 * 3 * 2 * 2
MEMORY = 1 / 16  # the weight of the latest result

# By situation and action: how often it was the best of late, when it was tried.
HISTORY = np.dtype([("merit", "f4", (SITUATIONS, ACTIONS))], align=True)


@kernel
def forget(history: Record) -> None:
    history.merit[:] = 0.5


@kernel
def situation_of(position: int) -> int:
    side = turn(position)
    gun = 2 * ((position & SAWED) != 0) + ((position & INVERTED) != 0)
    return (3 * side + known_chamber(position, side)) * 4 + gun


@kernel
def most_promising(history: Record, situation: int, options: int, hint: int) -> int:
    """The hint from an earlier search of the position, or else the option with most merit."""
    if options >> hint & 1:
        return hint
    best = lowest(options)
    options &= options - 1
    while options:
        action = lowest(options)
        if history.merit[situation, action] > history.merit[situation, best]:
            best = action
        options &= options - 1
    return best


@kernel
def learn(history: Record, situation: int, tried: int, best: int) -> None:
    while tried:
        action = lowest(tried)
        merit = history.merit[situation, action]
        history.merit[situation, action] = merit + MEMORY * ((action == best) - merit)
        tried &= tried - 1
