"""Where each bug came from. The protocol never says, so it is read off two rounds in a row."""

import numpy as np
from numpy.typing import NDArray

from bottune.core.arrays import Record
from bottune.core.kernel import kernel
from bottune.games.hackman.maze import CELLS, DISTANCE, NOWHERE, ONWARD, PASS, STEP
from bottune.games.hackman.state import BUG

SEEN, SEEN_HEADING, HEADING = range(3)  # rows of `memory.cells`
SEEN_COUNT = 1  # place in `memory.counts`
UNKNOWN = PASS  # in place of a heading


def _tables() -> tuple[NDArray[np.uint8], NDArray[np.int8]]:
    move_between = np.full((CELLS, CELLS), UNKNOWN, np.uint8)
    arrival = np.repeat(DISTANCE[:, np.newaxis], UNKNOWN + 1, axis=1)
    for left, move in np.argwhere(STEP[:, :PASS] != NOWHERE):
        move_between[left, STEP[left, move]] = move
        arrival[STEP[left, move], move] = ONWARD[left, move]
    return move_between, arrival


# [from, to]: the step that joins two cells, or UNKNOWN.
# [cell, heading, target]: the fewest rounds in which a bug gets there, never turning back.
MOVE_BETWEEN, ARRIVAL = _tables()


@kernel
def track_bugs(view: Record, memory: Record) -> None:
    """Fill `memory.cells[HEADING]`, in the order of the view's bugs. Call it every round."""
    claimed = 0
    for bug in range(view.counts[BUG]):
        cell = view.things[BUG, bug]
        heading, source = UNKNOWN, 0
        for old in range(memory.counts[SEEN_COUNT]):
            move = int(MOVE_BETWEEN[memory.cells[SEEN, old], cell])
            turns_back = (move + 2) % 4 == memory.cells[SEEN_HEADING, old]
            if move != UNKNOWN and not turns_back and not claimed & (1 << old):
                heading, source = move, 1 << old
        memory.cells[HEADING, bug] = heading
        claimed |= source
    for bug in range(view.counts[BUG]):
        memory.cells[SEEN, bug] = view.things[BUG, bug]
        memory.cells[SEEN_HEADING, bug] = memory.cells[HEADING, bug]
    memory.counts[SEEN_COUNT] = view.counts[BUG]
