"""Reading the board: who is where, who dominates each cell, and who inspires whom."""

import numpy as np
from numpy.typing import NDArray

from bottune.agents.halite.planner.mind import DIAMOND, MINING, NOWHERE, f32, index
from bottune.core.arrays import Record
from bottune.games.halite.view import (
    EXTRACT_RATIO,
    HOLD,
    INSPIRATION_RADIUS,
    INSPIRATION_SHIPS,
    INSPIRED_YIELD,
    NOBODY,
    lean,
    wrap,
)

Map = NDArray[np.float32]

BONUS = (INSPIRED_YIELD - 1) / EXTRACT_RATIO  # of a cell's halite, per inspired turn
RUN_UP = 12  # rows of a blur that wrap round the edge; further ones weigh next to nothing


@lean
def chart(mind: Record, view: Record) -> None:
    """Note what stays the same for the whole game."""
    mind.site = mind.homes = NOWHERE
    for cell in range(view.cells):
        mind.x[cell], mind.y[cell] = view.x[cell], view.y[cell]
        count = 0
        for dy in range(-INSPIRATION_RADIUS, INSPIRATION_RADIUS + 1):
            row = wrap(view.y[cell] + dy, view.size) * view.size
            for dx in range(abs(dy) - INSPIRATION_RADIUS, INSPIRATION_RADIUS - abs(dy) + 1):
                mind.diamond[cell, count] = row + wrap(view.x[cell] + dx, view.size)
                count += 1


@lean
def blur_columns(mind: Record, size: int, reach: float) -> None:
    """Set `blurred` to the sum of `turned` over each column, weighted by reach ** distance."""
    keep, width = f32(reach), index(size)
    for x in range(width):
        mind.carry[x] = 0
    for y in range(-RUN_UP, size):
        row = index(wrap(y, size) * size)
        for x in range(width):
            mind.carry[x] = mind.blurred[row + x] = mind.carry[x] * keep + mind.turned[row + x]
    for x in range(width):
        mind.carry[x] = 0
    for y in range(size + RUN_UP - 1, -1, -1):
        row = index(wrap(y, size) * size)
        share = f32(y < size)
        for x in range(width):
            below = mind.carry[x] * keep
            mind.blurred[row + x] += below * share
            mind.carry[x] = below + mind.turned[row + x]


@lean
def transpose(source: Map, target: Map, size: int) -> None:
    for y in range(size):
        for x in range(size):
            target[index(y * size + x)] = source[index(x * size + y)]


@lean
def blur(mind: Record, size: int, reach: float, result: Map) -> None:
    """Spread `turned`, a map with x and y exchanged, by reach ** distance. Leaves it at 0."""
    blur_columns(mind, size, reach)
    transpose(mind.blurred, mind.turned, size)
    blur_columns(mind, size, reach)
    for cell in range(size * size):
        result[cell], mind.turned[cell] = mind.blurred[cell], 0


@lean
def turned(view: Record, cell: int) -> int:
    return view.x[index(cell)] * view.size + view.y[index(cell)]


@lean
def mean_halite(mind: Record, view: Record, reach: float, result: Map) -> None:
    transpose(mind.halite, mind.turned, view.size)
    blur(mind, view.size, reach, result)
    side = (1 - reach) / (1 + reach)
    for cell in range(view.cells):
        result[cell] *= f32(side * side)


@lean
def help_of(cargo: int, params: Record) -> float:
    """How much a ship counts in the race for a wreck."""
    return 1 - (1 - params.help_when_full) * cargo / HOLD


@lean
def list_ships(mind: Record, view: Record, seat: int) -> None:
    ships = foes = 0
    for cell in range(view.cells):
        owner = view.ship_owner[cell]
        if owner == NOBODY:
            continue
        fleet, ship = view.fleets[owner], view.ship_at[cell]
        if owner == seat:
            plan = mind.plans[ships]
            plan.ship, plan.id, plan.cargo = ship, fleet.id[ship], fleet.cargo[ship]
            plan.cell = plan.target = cell
            plan.role, plan.settled = MINING, False
            ships += 1
        else:
            foe = mind.foes[foes]
            foe.cell, foe.cargo, foe.owner = cell, fleet.cargo[ship], owner
            foes += 1
    mind.ships, mind.foe_count = ships, foes


@lean
def map_inspiration(mind: Record, view: Record) -> None:
    """Where enemies inspire us, and where one ship of ours decides whether we inspire them."""
    for cell in range(view.cells):
        mind.watchers[cell] = mind.gift[cell] = mind.favour[cell] = 0
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        centre, seen = index(foe.cell), 0
        for step in range(DIAMOND):
            near = mind.diamond[centre, step]
            mind.watchers[near] += f32(1)
            seen += (view.ship_owner[near] != NOBODY) & (view.ship_owner[near] != foe.owner)
        if INSPIRATION_SHIPS - 1 <= seen <= INSPIRATION_SHIPS:
            stake = mind.gift if seen < INSPIRATION_SHIPS else mind.favour
            bonus = f32(min(view.halite[centre] * BONUS, (HOLD - foe.cargo) * BONUS))
            for step in range(DIAMOND):
                stake[mind.diamond[centre, step]] += bonus


@lean
def map_influence(mind: Record, view: Record, params: Record) -> None:
    for number in range(mind.ships):
        plan = mind.plans[number]
        mind.turned[turned(view, plan.cell)] = help_of(plan.cargo, params)
    blur(mind, view.size, params.help_reach, mind.friends)
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        mind.turned[turned(view, foe.cell)] = help_of(foe.cargo, params)
    blur(mind, view.size, params.help_reach, mind.enemies)


@lean
def map_outlook(mind: Record, view: Record, params: Record) -> None:
    """The maps that change slowly."""
    mean_halite(mind, view, params.surroundings_reach, mind.surroundings)
    for number in range(mind.foe_count):
        mind.turned[turned(view, mind.foes[number].cell)] = 1
    blur(mind, view.size, params.pressure_reach, mind.pressure)
    half = f32(params.pressure_half)
    for cell in range(view.cells):
        mind.pressure[cell] /= mind.pressure[cell] + half


@lean
def survey(mind: Record, view: Record, seat: int, params: Record) -> None:
    if view.turn == 1:
        chart(mind, view)
    for cell in range(view.cells):
        mind.halite[cell] = view.halite[cell]
    list_ships(mind, view, seat)
    map_inspiration(mind, view)
    map_influence(mind, view, params)
    if view.turn % 2:
        map_outlook(mind, view, params)
