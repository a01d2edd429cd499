"""`nearest`: the author's first bot, without its crash on meeting the rival.

It walks to the nearest item, round an armed rival and, while unarmed, round bugs.
"""

from bottune.agents.hackman.search_order import FIRST_MOVE, ORDER, RANK
from bottune.core.agent import Agent
from bottune.core.arrays import Floats, Record
from bottune.core.kernel import kernel
from bottune.games.hackman.maze import CELLS, DISTANCE, NOWHERE, PASS, STEP
from bottune.games.hackman.state import BUG

MARKS, QUEUE, OPENING = range(3)  # rows of `memory.cells`
OPEN, GOAL, CLOSED = range(3)


@kernel
def nearest_item(view: Record, cell: int) -> int:
    """The item that a search from `cell` meets first if nothing blocks it, or NOWHERE."""
    best, best_rank = NOWHERE, NOWHERE
    for kind in range(BUG):
        for index in range(view.counts[kind]):
            item = view.things[kind, index]
            if RANK[cell, item] < best_rank:
                best, best_rank = int(item), int(RANK[cell, item])
    return best


@kernel
def lies_between(cell: int, start: int, end: int) -> bool:
    return DISTANCE[start, cell] + DISTANCE[cell, end] == DISTANCE[start, end]


@kernel
def may_be_barred(view: Record, seat: int, item: int) -> bool:
    here = int(view.cell[seat])
    barred = view.armed[1 - seat] != 0 and lies_between(int(view.cell[1 - seat]), here, item)
    for index in range(view.counts[BUG]):
        bug = int(view.things[BUG, index])
        barred |= bug == item if view.armed[seat] else lies_between(bug, here, item)
    return barred


@kernel
def mark(view: Record, seat: int, memory: Record) -> None:
    """A bug hides the item beneath it from an armed bot, but not from an unarmed one."""
    for cell in range(CELLS):
        memory.cells[MARKS, cell] = OPEN
    for index in range(view.counts[BUG]):
        memory.cells[MARKS, view.things[BUG, index]] = CLOSED
    for kind in range(BUG):
        for index in range(view.counts[kind]):
            memory.cells[MARKS, view.things[kind, index]] = GOAL
    if view.armed[seat]:
        for index in range(view.counts[BUG]):
            memory.cells[MARKS, view.things[BUG, index]] = OPEN
    if view.armed[1 - seat]:
        memory.cells[MARKS, view.cell[1 - seat]] = CLOSED


@kernel
def search(view: Record, seat: int, memory: Record) -> int:
    mark(view, seat, memory)
    memory.cells[QUEUE, 0] = view.cell[seat]
    memory.cells[MARKS, view.cell[seat]] = CLOSED
    head, tail = 0, 1
    while head < tail:
        for move in ORDER:
            to = STEP[memory.cells[QUEUE, head], move]
            if to == NOWHERE or memory.cells[MARKS, to] == CLOSED:
                continue
            opening = move if head == 0 else int(memory.cells[OPENING, head])
            if memory.cells[MARKS, to] == GOAL:
                return opening
            memory.cells[MARKS, to] = CLOSED
            memory.cells[QUEUE, tail], memory.cells[OPENING, tail] = to, opening
            tail += 1
        head += 1
    return PASS


@kernel
def nearest(view: Record, seat: int, weights: Floats, memory: Record) -> int:
    item = nearest_item(view, view.cell[seat])
    if item == NOWHERE:
        return PASS
    if may_be_barred(view, seat, item):
        return search(view, seat, memory)
    return int(FIRST_MOVE[view.cell[seat], item])


NEAREST = Agent("nearest", nearest)
