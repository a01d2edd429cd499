"""The original bots' breadth-first search, whose order settles their ties."""

import numpy as np
from numpy.typing import NDArray

from bottune.games.hackman.maze import CELLS, DOWN, FLOOR, LEFT, NOWHERE, PASS, RIGHT, STEP, UP

ORDER = (UP, DOWN, RIGHT, LEFT)


def _search_from_everywhere() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    rank = np.full((CELLS, CELLS), NOWHERE, np.uint8)
    first_move = np.full((CELLS, CELLS), PASS, np.uint8)
    steps = [[(move, row[move]) for move in ORDER if row[move] != NOWHERE] for row in STEP.tolist()]
    for start in FLOOR.tolist():
        moves, queue = {start: PASS}, [start]
        for cell in queue:
            for move, to in steps[cell]:
                if to not in moves:
                    moves[to] = move if cell == start else moves[cell]
                    queue.append(to)
        rank[start, queue] = range(len(queue))
        first_move[start, queue] = list(moves.values())
    return rank, first_move


# [start, cell], with nothing in the way: how soon the search meets the cell, and by which move.
RANK, FIRST_MOVE = _search_from_everywhere()
