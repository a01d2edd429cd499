"""The one maze, and tables of the ways through it.

A cell is a number: the open squares, bug pen included, counted row by row.
"""

import numpy as np
from numpy.typing import NDArray

PLAN = (
    "....................",
    ".#####.######.#####.",
    ".#.....######.....#.",
    ".#.###...##...###.#.",
    ".....###.##.###.....",
    ".###.#........#.###.",
    "...#.#.##GG##.#.#...",
    "##.#...#SSSS#...#.##",
    "...###.######.###...",
    ".#................#.",
    ".###.##########.###.",
    ".###............###.",
    ".###.###.##.###.###.",
    ".........##.........",
)
WIDTH, HEIGHT = len(PLAN[0]), len(PLAN)

UP, RIGHT, DOWN, LEFT, PASS = range(5)
MOVES = ("up", "right", "down", "left", "pass")
OFFSETS = ((0, -1), (1, 0), (0, 1), (-1, 0), (0, 0))

NOWHERE = 255  # in place of a cell
FAR = 63  # in place of a distance; every real one is shorter

XY = [(x, y) for y in range(HEIGHT) for x in range(WIDTH) if PLAN[y][x] != "#"]
CELL_AT = {xy: cell for cell, xy in enumerate(XY)}
CELLS = len(XY)
IS_FLOOR = np.array([PLAN[y][x] == "." for x, y in XY])
FLOOR = np.flatnonzero(IS_FLOOR).astype(np.uint8)
SPAWNS = np.array([cell for (x, y), cell in CELL_AT.items() if PLAN[y][x] == "S"], np.uint8)
STARTS = np.array([CELL_AT[2, 7], CELL_AT[17, 7]], np.uint8)


def _steps() -> NDArray[np.uint8]:
    steps = np.full((CELLS, len(MOVES)), NOWHERE, np.uint8)
    for cell, (x, y) in enumerate(XY):
        way_out = {(8, 7): RIGHT, (11, 7): LEFT}.get((x, y), UP)
        for move, (dx, dy) in enumerate(OFFSETS):
            to = CELL_AT.get((x + dx, y + dy))
            if to is not None and (IS_FLOOR[to] if IS_FLOOR[cell] else move == way_out):
                steps[cell, move] = to
    return steps


# [cell, move]: where the move leads. Nothing enters the pen, and one way leads out of it.
STEP = _steps()
NEIGHBOURS = [[to for to in row[:PASS] if to != NOWHERE] for row in STEP.tolist()]

# [cell, i]: the legal steps in the order of MOVES, followed by PASS.
EXIT_COUNT = np.array([len(each) for each in NEIGHBOURS])
EXITS = np.argsort(STEP == NOWHERE, axis=1, kind="stable").astype(np.uint8)


def distances_from(start: int, closed: int = NOWHERE) -> list[int]:
    """Steps to every cell, never entering `closed`."""
    distances = [FAR] * CELLS
    distances[start] = 0
    queue = [start]
    for cell in queue:
        for to in NEIGHBOURS[cell]:
            if distances[to] == FAR and to != closed:
                distances[to] = distances[cell] + 1
                queue.append(to)
    return distances


def _onward() -> NDArray[np.int8]:
    onward = np.full((CELLS, len(MOVES), CELLS), FAR, np.int8)
    for cell, move in np.argwhere(STEP != NOWHERE).tolist():
        onward[cell, move] = distances_from(int(STEP[cell, move]), closed=cell)
    return onward


# [cell, move, target]: the steps still to go after the move, without coming back through `cell`.
ONWARD = _onward()

# [cell, target]: the fewest steps.
DISTANCE = np.array([distances_from(cell) for cell in range(CELLS)], np.int8)
