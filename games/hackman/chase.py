"""Which way a chasing bug turns: a table that equals the engine's A*, ties included."""

import numpy as np
from numpy.typing import NDArray

from bottune.games.hackman.maze import (
    CELLS,
    DOWN,
    LEFT,
    NEIGHBOURS,
    NOWHERE,
    ONWARD,
    PASS,
    RIGHT,
    STEP,
    UP,
    XY,
)

PREFERENCE = (LEFT, UP, RIGHT, DOWN)


def _turns() -> NDArray[np.uint8]:
    turns = np.full((CELLS, PASS, 2), PASS, np.uint8)
    for cell, heading in np.ndindex(CELLS, PASS):
        back = (heading + 2) % 4
        ahead = [move for move in PREFERENCE if move != back and STEP[cell, move] != NOWHERE]
        if len(NEIGHBOURS[cell]) == 1:  # the pen's way out, wherever the bug faces
            ahead = [int(STEP[cell].argmin())]
        turns[cell, heading] = ahead[0], ahead[-1]
    return turns


# [cell, heading]: a bug's two options, which are the same where it has no choice.
TURNS = _turns()


def _routes(distances: list[int], cell: int) -> list[list[int]]:
    """Every shortest path to `cell`, backwards, down to the first step."""
    if distances[cell] == 1:
        return [[cell]]
    nearer = [each for each in NEIGHBOURS[cell] if distances[each] == distances[cell] - 1]
    return [[cell, *rest] for each in nearer for rest in _routes(distances, each)]


def _first_step(distances: list[int], target: int, steps: list[int]) -> int:
    """Seen from the target, the path that keeps closer to it wins; then the earlier of `steps`."""
    x, y = XY[target]

    def rank(route: list[int]) -> tuple[list[int], int]:
        gaps = [(XY[cell][0] - x) ** 2 + (XY[cell][1] - y) ** 2 for cell in route]
        return gaps, steps.index(route[-1])

    return min(_routes(distances, target), key=rank)[-1]


def _chase() -> NDArray[np.uint8]:
    chase = np.zeros((CELLS, PASS, CELLS), np.uint8)
    for left, heading in np.argwhere(STEP[:, :PASS] != NOWHERE).tolist():
        cell = STEP[left, heading]
        turns = TURNS[cell, heading]
        if turns[0] == turns[1]:
            continue
        distances, steps = ONWARD[left, heading], STEP[cell, turns].tolist()
        first, second = (_beyond(distances.tolist(), step) for step in steps)
        for target in second:
            tied = target in first
            if not tied or _first_step(distances.tolist(), target, steps) == steps[1]:
                chase[cell, heading, target] = 1
    return chase


def _beyond(distances: list[int], step: int) -> set[int]:
    """The cells to which some shortest path begins with `step`."""
    cells = [step]
    for cell in cells:
        cells += [to for to in NEIGHBOURS[cell] if distances[to] == distances[cell] + 1]
    return set(cells)


# [cell, heading, target]: which of its two TURNS takes a bug towards the target.
CHASE = _chase()
