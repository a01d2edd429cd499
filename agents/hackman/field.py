"""`field`: the author's final design, mended and with every number tunable.

It takes the move with the highest sum of F(a, b, c, d) = a·exp(-(d - 1) / b) for d <= c, over
snippets, weapons, bugs, a rival who hunts us and a rival who is our prey. Here d is 1 on the
move's destination, and any item that the rival would reach first is discounted.
The start values are the author's, with the added terms switched off.
"""

from pathlib import Path

import numpy as np

from bottune.agents.hackman.nearest import nearest_item
from bottune.agents.hackman.tracking import ARRIVAL, HEADING, track_bugs
from bottune.core.agent import Agent
from bottune.core.arrays import Floats, Record
from bottune.core.kernel import kernel
from bottune.core.maths import exp
from bottune.core.parameters import Integer, Parameter, Real
from bottune.core.space import Space
from bottune.games.hackman.maze import (
    DISTANCE,
    EXIT_COUNT,
    EXITS,
    FAR,
    FLOOR,
    ONWARD,
    PASS,
    STEP,
)
from bottune.games.hackman.state import BUG, SNIPPET, WEAPON

HIT = 4
HUNTER, PREY, RACE = 3, 4, 5  # further rows of `memory.tables`
EVERYWHERE = 41  # the largest d in the maze
LEVEL = FAR // 2  # where a dead heat lies in the RACE table


def _points(name: str, a: Real, b: float, c: int) -> dict[str, Parameter]:
    return {
        f"{name}_a": a,
        f"{name}_b": Real(b, 0.3, 30, log=True),
        f"{name}_c": Integer(c, 1, EVERYWHERE if c == EVERYWHERE else 12),
    }


SPACE = Space(
    _points("snippet", Real(15, 0, 40), 5, EVERYWHERE)
    | _points("weapon", Real(10, 0, 60), 4, EVERYWHERE)
    | _points("bug", Real(-45, -200, 0), 1, 4)
    | _points("hunter", Real(-45, -200, 0), 1, 4)
    | _points("prey", Real(8, 0, 60), 3, EVERYWHERE),
    lost_race=Real(0, 0, 1),
    race_blur=Real(0.2, 0.1, 8, log=True),
    race_start=Real(0, -4, 4),
    rival_detour=Real(0, 0, 1),
    territory=Real(0, 0, 60),
    centre=Real(0, -0.5, 2),
    best_item=Real(0, 0, 4),
    barred=Real(1, 0, 1),
    spare_weapon=Real(1, 0, 2),
    bug_armed=Real(1, 0, 1.5),
    fatal=Real(1, 0, 5),
    kill=Real(1, 0, 5),
    duel=Real(0, -2, 2),
    wait=Real(-2, -5, 2),
    pincer=Real(0, 0, 60),
    chain=Real(0, 0, 2),
)
PARAMS = SPACE.dtype

_TO_FLOOR = DISTANCE[:, FLOOR]
# [cell, rival's cell]: the share of the floor that is nearer to us, ties counting half.
TERRITORY = np.array([(1 + np.sign(_TO_FLOOR - ours).mean(axis=1)) / 2 for ours in _TO_FLOOR])
REMOTENESS = _TO_FLOOR.mean(axis=1)


@kernel
def fill_curve(table: Floats, a: float, b: float, c: float) -> None:
    """F by steps still to go, which is d - 1."""
    ratio = exp(-1 / b)
    for steps in range(int(c)):
        table[steps] = a
        a *= ratio


@kernel
def fill_race(table: Floats, p: Record) -> None:
    """The share of an item's worth that counts, by how many steps we trail the rival."""
    ratio = exp(1 / p.race_blur)
    odds = exp(-(LEVEL + p.race_start) / p.race_blur)
    for place in range(len(table)):
        table[place] = p.lost_race + (1 - p.lost_race) / (1 + odds)
        odds *= ratio


@kernel
def prepare(p: Record, memory: Record) -> None:
    fill_curve(memory.tables[SNIPPET], p.snippet_a, p.snippet_b, p.snippet_c)
    fill_curve(memory.tables[WEAPON], p.weapon_a, p.weapon_b, p.weapon_c)
    fill_curve(memory.tables[BUG], p.bug_a, p.bug_b, p.bug_c)
    fill_curve(memory.tables[HUNTER], p.hunter_a, p.hunter_b, p.hunter_c)
    fill_curve(memory.tables[PREY], p.prey_a, p.prey_b, p.prey_c)
    fill_race(memory.tables[RACE], p)


@kernel
def is_barred(view: Record, memory: Record, here: int, move: int, item: int) -> bool:
    """Whether a bug on the way to the item is coming towards us."""
    barred = False
    for index in range(view.counts[BUG]):
        bug = view.things[BUG, index]
        steps = ONWARD[here, move, bug]
        on_the_way = steps + DISTANCE[bug, item] == ONWARD[here, move, item]
        barred |= on_the_way & (ARRIVAL[bug, memory.cells[HEADING, index], here] <= steps + 1)
    return barred


@kernel
def pull(view: Record, seat: int, p: Record, memory: Record, move: int, goal: int) -> float:
    """Of all items. The rival is taken to be walking to `goal`."""
    here, rival = view.cell[seat], view.cell[1 - seat]
    total = best = 0.0
    for kind in range(BUG):
        scale = p.spare_weapon if kind == WEAPON and view.armed[seat] else 1.0
        for index in range(view.counts[kind]):
            item = view.things[kind, index]
            steps = ONWARD[here, move, item]
            detour = DISTANCE[rival, goal] + DISTANCE[goal, item] - DISTANCE[rival, item]
            trail = steps + 1 - DISTANCE[rival, item] - int(p.rival_detour * detour)
            share = memory.tables[RACE, min(max(LEVEL + trail, 0), FAR)]
            worth = scale * share * memory.tables[kind, steps]
            if is_barred(view, memory, here, move, item):
                worth *= p.barred
            if item == goal and trail < 0:
                worth *= 1 + p.chain
            total += worth
            best = max(best, worth)
    return total + p.best_item * best


@kernel
def bug_dread(view: Record, seat: int, p: Record, memory: Record, move: int) -> float:
    here = view.cell[seat]
    to = STEP[here, move]
    total = 0.0
    ahead = behind = FAR
    for index in range(view.counts[BUG]):
        bug, heading = view.things[BUG, index], memory.cells[HEADING, index]
        d = ARRIVAL[bug, heading, to]
        if d == 0:  # it must leave that cell, and hits us only by taking ours
            d = ARRIVAL[bug, heading, here]
        total += memory.tables[BUG, d - 1]
        if d < ARRIVAL[bug, heading, here] or bug == to:
            ahead = min(ahead, d)
        else:
            behind = min(behind, d)
    if ahead + behind < 16:
        total -= p.pincer * (16 - ahead - behind) / 16
    if view.armed[seat]:
        return total * p.bug_armed
    return total * p.fatal if view.snippets[seat] < HIT else total


@kernel
def rivalry(view: Record, seat: int, p: Record, memory: Record, move: int) -> float:
    steps = DISTANCE[STEP[view.cell[seat], move], view.cell[1 - seat]]
    we_die, they_die = view.snippets[seat] < HIT, view.snippets[1 - seat] < HIT
    if view.armed[seat] and view.armed[1 - seat]:
        return p.duel * memory.tables[PREY, steps] * (int(they_die) - int(we_die))
    if view.armed[seat]:
        return memory.tables[PREY, steps] * (p.kill if they_die else 1.0)
    if view.armed[1 - seat]:
        return memory.tables[HUNTER, max(steps - 1, 0)] * (p.fatal if we_die else 1.0)
    return 0.0


@kernel
def field(view: Record, seat: int, weights: Floats, memory: Record) -> int:
    p = weights.view(PARAMS)[0]
    if memory.counts[0] == 0:
        prepare(p, memory)
        memory.counts[0] = 1
    track_bugs(view, memory)
    here, rival = view.cell[seat], view.cell[1 - seat]
    goal = nearest_item(view, rival)
    best, best_value = PASS, -np.inf
    for index in range(EXIT_COUNT[here] + 1):
        move = int(EXITS[here, index])
        to = STEP[here, move]
        value = p.wait if move == PASS else pull(view, seat, p, memory, move, goal)
        value += bug_dread(view, seat, p, memory, move) + rivalry(view, seat, p, memory, move)
        value += p.territory * TERRITORY[to, rival] - p.centre * REMOTENESS[to]
        if value > best_value:
            best, best_value = move, value
    return best


FIELD = Agent("field", field, SPACE, shipped=Path(__file__).parent / "weights/field.json")
