"""Reading the board: who is where, who dominates each cell, and who inspires whom."""

from bottune.agents.halite.planner.mind import (
    BAND,
    BANDS,
    DIAMOND,
    FAR,
    MINING,
    NOWHERE,
    STRIP,
    f32,
    i64,
    index,
)
from bottune.agents.halite.planner.spread import (
    MIDDLE,
    add_cone,
    add_diamond,
    blur_columns,
    mean_halite,
    set_falloff,
    stamp,
    stamp_structures,
)
from bottune.core.arrays import Record
from bottune.core.jit.intrinsics import lowest
from bottune.games.halite.view import (
    EXTRACT_RATIO,
    HOLD,
    INSPIRATION_RADIUS,
    INSPIRATION_SHIPS,
    INSPIRED_YIELD,
    inner,
)

BONUS = (INSPIRED_YIELD - 1) / EXTRACT_RATIO  # of a cell's halite, per inspired turn
OPENING_TURNS = 100
FAINT = 0.1  # with less of our help about, no ship of ours is near


@inner
def chart(mind: Record, view: Record) -> None:
    """Note what stays the same for the whole game."""
    size = view.size
    mind.site = mind.homes = NOWHERE
    for lane in range(STRIP):
        mind.lane_numbers[lane] = lane
    for gap in range(2 * size + 1):
        mind.gaps[gap] = min(gap % size, -gap % size)
    for a in range(size):
        for part in range(BANDS):
            mind.strip_gaps[a, part * BAND // STRIP] = mind.band_gaps[a, part] = FAR
        for b in range(size):
            gap = mind.gaps[size + a - b]
            mind.strip_gaps[a, b // STRIP] = min(mind.strip_gaps[a, b // STRIP], gap)
            mind.band_gaps[a, b // BAND] = min(mind.band_gaps[a, b // BAND], gap)
    for y in range(DIAMOND):
        for x in range(3 * STRIP):
            away = abs(y - INSPIRATION_RADIUS) + abs(x - MIDDLE)
            mind.diamond[y, x] = away <= INSPIRATION_RADIUS
            mind.cone[y, x] = max(0.0, 1 - away / INSPIRATION_RADIUS)


@inner
def help_of(cargo: int, params: Record) -> float:
    """How much a ship counts in the race for a wreck."""
    return 1 - (1 - params.help_when_full) * cargo / HOLD


@inner
def list_ships(mind: Record, view: Record, seat: int) -> None:
    ships = foes = 0
    own = view.fleets[seat]
    for y in range(view.size):
        ours, theirs = own.rows[y], own.enemy_rows[INSPIRATION_RADIUS + y]
        while ours:
            cell, ours = index(y * view.size + lowest(ours)), ours & (ours - 1)
            plan, ship = mind.plans[ships], view.ship_at[cell]
            plan.ship, plan.id, plan.cargo = ship, own.id[ship], own.cargo[ship]
            plan.cell = plan.target = cell
            plan.role, plan.settled = MINING, False
            ships += 1
        while theirs:
            cell, theirs = index(y * view.size + lowest(theirs)), theirs & (theirs - 1)
            foe, owner, ship = mind.foes[foes], view.ship_owner[cell], view.ship_at[cell]
            fleet = view.fleets[index(owner)]
            foe.cell, foe.cargo, foe.owner = cell, fleet.cargo[ship], owner
            foe.watchers = fleet.watchers[ship]
            mind.logs[fleet.id[ship]].seen = view.turn
            foes += 1
    mind.ships, mind.foe_count = ships, foes
    mind.largest_fleet = max(mind.largest_fleet, ships)


@inner
def map_inspiration(mind: Record, view: Record) -> None:
    """Where enemies inspire us, and where one ship of ours decides whether we inspire them."""
    for cell in range(view.cells):
        mind.watchers[cell] = mind.gift[cell] = mind.favour[cell] = 0
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        add_diamond(mind, view, mind.watchers, foe.cell, 1.0)
        seen = foe.watchers
        if INSPIRATION_SHIPS - 1 <= seen <= INSPIRATION_SHIPS:
            stake = mind.gift if seen < INSPIRATION_SHIPS else mind.favour
            bonus = min(view.halite[foe.cell], HOLD - foe.cargo) * BONUS
            add_diamond(mind, view, stake, foe.cell, bonus)


@inner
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


@inner
def map_skirmishes(mind: Record, view: Record, params: Record) -> None:
    """Which side has more ships with room within a few steps, where the two are in touch."""
    for cell in range(view.cells):
        mind.close[cell] = 0
    for number in range(mind.ships):
        plan = mind.plans[number]
        if mind.watchers[plan.cell] > 0:
            add_cone(mind, view, mind.close, plan.cell, help_of(plan.cargo, params))
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        if (mind.friends[foe.cell] > FAINT) & (foe.watchers > 0):
            add_cone(mind, view, mind.close, foe.cell, -help_of(foe.cargo, params))


@inner
def map_outlook(mind: Record, view: Record, seat: int, params: Record) -> None:
    """The maps that change slowly."""
    mean_halite(mind, view, params.surroundings_reach, mind.surroundings)
    set_falloff(mind, view.size, params.pressure_reach)
    for number in range(mind.foe_count):
        stamp(mind, view, mind.foes[number].cell, 1.0)
    for player in range(view.players):
        if player != seat:
            stamp_structures(mind, view, view.fleets[player], params.pressure_home)
    blur_columns(mind, view.size, params.pressure_reach, mind.pressure)
    half = f32(params.pressure_half)
    for cell in range(view.cells):
        mind.pressure[cell] /= mind.pressure[cell] + half


@inner
def survey(mind: Record, view: Record, seat: int, params: Record) -> None:
    if view.turn == 1:
        chart(mind, view)
    for cell in range(view.cells):
        mind.halite[cell] = view.halite[cell]
    mind.early = max(0.0, 1 - view.turn / OPENING_TURNS)
    list_ships(mind, view, seat)
    map_inspiration(mind, view)
    map_influence(mind, view, seat, params)
    if params.cover:
        map_skirmishes(mind, view, params)
    if view.turn % i64(params.outlook_turns) == 1:
        map_outlook(mind, view, seat, params)
