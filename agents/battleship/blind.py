"""The baseline: every cell once, in random order."""

import numpy as np

from bottune.core.arrays import Floats, Record
from bottune.core.jit.chance import below
from bottune.core.jit.intrinsics import overlay
from bottune.core.jit.kernel import kernel
from bottune.games.battleship.rules import CELLS

NOTES = np.dtype([("unshot", "u1", CELLS)])


@kernel
def blind(view: Record, weights: Floats) -> int:
    unshot = overlay(view.notes, NOTES).unshot
    if view.shots == 0:
        for cell in range(CELLS):
            unshot[cell] = cell
    left = CELLS - view.shots
    place = below(view.rng, left)
    cell, unshot[place] = unshot[place], unshot[left - 1]
    return int(cell)
