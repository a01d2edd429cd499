"""Reading the board: who is where, who dominates each cell, and who inspires whom."""

import numpy as np
from numpy.typing import NDArray

from bottune.agents.halite.planner.mind import DIAMOND, MINING, NOWHERE, f32, i64, index
from bottune.core.arrays import Record
from bottune.core.jit.kernel import no_alloc
from bottune.games.halite.view import (
    EXTRACT_RATIO,
    HOLD,
    INSPIRATION_RADIUS,
    INSPIRATION_SHIPS,
    INSPIRED_YIELD,
    NOBODY,
    wrap,
)

Map = NDArray[np.float32]

BONUS = (INSPIRED_YIELD - 1) / EXTRACT_RATIO  # of a cell's halite, per inspired turn
OUTLOOK_TURNS = 3  # between updates of the maps that change slowly
RUN_UP = 12  # rows of a blur that wrap round the edge; further ones weigh next to nothing


@no_alloc
def chart(mind: Record, view: Record) -> None:
    """Note what stays the same for the whole game."""
    mind.site = mind.homes = NOWHERE
    for cell in range(view.cells):
        mind.x[cell], mind.y[cell], mind.number[cell] = view.x[cell], view.y[cell], cell
        count = 0
        for dy in range(-INSPIRATION_RADIUS, INSPIRATION_RADIUS + 1):
            row = wrap(view.y[cell] + dy, view.size) * view.size
            for dx in range(abs(dy) - INSPIRATION_RADIUS, INSPIRATION_RADIUS - abs(dy) + 1):
                mind.diamond[cell, count] = row + wrap(view.x[cell] + dx, view.size)
                count += 1


@no_alloc
def blur_columns(mind: Record, size: int, reach: float, result: Map) -> None:
    """Sum `draft` over each column, weighted by reach ** distance. Leaves `draft` at 0."""
    keep, width = f32(reach), index(size)
    for x in range(width):
        mind.southward[x] = mind.northward[x] = 0
    for y in range(-RUN_UP, size):
        down, up = index(wrap(y, size) * size), index(wrap(size - 1 - y, size) * size)
        for x in range(width):
            mind.southward[x] = mind.southward[x] * keep + mind.draft[down + x]
            mind.northward[x] = mind.northward[x] * keep + mind.draft[up + x]
        for x in range(width if y >= 0 else index(0)):
            mind.from_north[down + x] = mind.southward[x]
            mind.from_south[up + x] = mind.northward[x]
    for cell in range(size * size):
        result[cell] = mind.from_north[cell] + mind.from_south[cell] - mind.draft[cell]
        mind.draft[cell] = 0


@no_alloc
def transpose(source: Map, target: Map, size: int) -> None:
    for y in range(size):
        for x in range(size):
            target[index(y * size + x)] = source[index(x * size + y)]


@no_alloc
def set_falloff(mind: Record, size: int, reach: float) -> None:
    """Tabulate reach ** distance along two laps of a row."""
    weight = 1.0
    for away in range(size // 2 + 1):
        mind.falloff[away] = mind.falloff[size - away] = weight
        mind.falloff[size + away] = mind.falloff[2 * size - away] = weight
        weight *= reach


@no_alloc
def stamp(mind: Record, view: Record, cell: int, weight: float) -> None:
    """Spread a ship along its row of `draft`, for `blur_columns` to finish."""
    column = view.x[cell]
    row, shift = index(cell - column), index(view.size - column)
    for x in range(index(view.size)):
        mind.draft[row + x] += f32(weight) * mind.falloff[shift + x]


@no_alloc
def mean_halite(mind: Record, view: Record, reach: float, result: Map) -> None:
    transpose(mind.halite, mind.draft, view.size)
    blur_columns(mind, view.size, reach, result)
    transpose(result, mind.draft, view.size)
    blur_columns(mind, view.size, reach, result)
    side = (1 - reach) / (1 + reach)
    for cell in range(view.cells):
        result[cell] *= f32(side * side)


@no_alloc
def help_of(cargo: int, params: Record) -> float:
    """How much a ship counts in the race for a wreck."""
    return 1 - (1 - params.help_when_full) * cargo / HOLD


@no_alloc
def list_ships(mind: Record, view: Record, seat: int) -> None:
    ships = foes = occupied = 0
    for cell in range(view.cells):
        mind.occupied[index(occupied)] = cell
        occupied += view.ship_owner[cell] != NOBODY
    for place in range(occupied):
        cell = mind.occupied[place]
        owner = view.ship_owner[cell]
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


@no_alloc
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


@no_alloc
def stamp_structures(mind: Record, view: Record, fleet: Record, weight: float) -> None:
    for structure in range(fleet.structures):
        stamp(mind, view, i64(fleet.structure_cell[structure]), weight)


@no_alloc
def map_influence(mind: Record, view: Record, seat: int, params: Record) -> None:
    set_falloff(mind, view.size, params.help_reach)
    for number in range(mind.ships):
        plan = mind.plans[number]
        stamp(mind, view, plan.cell, help_of(plan.cargo, params))
    stamp_structures(mind, view, view.fleets[seat], params.help_home)
    blur_columns(mind, view.size, params.help_reach, mind.friends)
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        stamp(mind, view, foe.cell, help_of(foe.cargo, params))
    for player in range(view.players):
        if player != seat:
            stamp_structures(mind, view, view.fleets[player], params.help_home)
    blur_columns(mind, view.size, params.help_reach, mind.enemies)


@no_alloc
def map_outlook(mind: Record, view: Record, params: Record) -> None:
    """The maps that change slowly."""
    mean_halite(mind, view, params.surroundings_reach, mind.surroundings)
    set_falloff(mind, view.size, params.pressure_reach)
    for number in range(mind.foe_count):
        stamp(mind, view, mind.foes[number].cell, 1.0)
    blur_columns(mind, view.size, params.pressure_reach, mind.pressure)
    half = f32(params.pressure_half)
    for cell in range(view.cells):
        mind.pressure[cell] /= mind.pressure[cell] + half


@no_alloc
def survey(mind: Record, view: Record, seat: int, params: Record) -> None:
    if view.turn == 1:
        chart(mind, view)
    for cell in range(view.cells):
        mind.halite[cell] = view.halite[cell]
    list_ships(mind, view, seat)
    map_inspiration(mind, view)
    map_influence(mind, view, seat, params)
    if view.turn % OUTLOOK_TURNS == 1:
        map_outlook(mind, view, params)
