"""Giving each miner a cell of its own, by halite per turn."""

from bottune.agents.halite.planner.combat import collision_gain, edge
from bottune.agents.halite.planner.homeward import should_unload, steps_between
from bottune.agents.halite.planner.mind import MINING, NOWHERE, RETURNING, f32, i32, i64
from bottune.agents.halite.planner.survey import help_of
from bottune.core.arrays import Record
from bottune.core.jit.kernel import no_alloc
from bottune.games.halite.view import (
    HOLD,
    INSPIRATION_SHIPS,
    MAX_CELLS,
    NOBODY,
    distance,
)

NEAR_SIGHT, FAR_SIGHT = 3, 15  # rows searched to the north and to the south
LOOK_TURNS = 5  # between a ship's far searches
CONTENT = 1.5  # a ship that mines at this many times the fleet's pace makes none
PULL_STEPS = f32(8)  # how far round a planned site `site_pull` reaches
PACE_MEMORY = 0.9
LEAST_RATE = 1.0


@no_alloc
def value_cells(mind: Record, view: Record, params: Record) -> None:
    one, two = f32(params.inspired_by_one), f32(params.inspired_by_two)
    more, forecast = f32(params.inspired_by_more), f32(params.inspiration_forecast)
    around, aversion = f32(params.surroundings_weight), f32(params.gift_aversion)
    visit, crowding = f32(params.visit_turns), f32(params.crowding)
    hauling = f32(params.haul_empty + params.haul_growing * mind.growing)
    pull = f32(params.site_pull * (mind.site != NOWHERE)) / PULL_STEPS
    for cell in range(view.cells):
        watchers, halite, haul = mind.watchers[cell], mind.halite[cell], mind.haul[cell]
        now = more if watchers > f32(2) else two if watchers > f32(1) else one * watchers
        later = forecast * mind.pressure[cell]
        near_site = (haul < mind.distance_built[cell]) & (haul < PULL_STEPS)
        worth = (halite + around * mind.surroundings[cell]) * (f32(1) + later)
        mind.worth[cell] = worth * (f32(1) + (pull * (PULL_STEPS - haul) if near_site else f32(0)))
        mind.worth_now[cell] = halite * (now - later) - aversion * mind.gift[cell]
        mind.effort[cell] = visit + haul * hauling
        crowd = mind.friends[cell]
        share = f32(1) - crowding * crowd / (f32(1) + f32(0.5) * crowd)
        mind.worth[cell] *= share
        mind.worth_now[cell] *= share
        mind.top_bid[cell] = 0


@no_alloc
def value_prey(mind: Record, view: Record, params: Record) -> None:
    """A cell with an enemy on it is worth less to mine, and more if ramming would pay."""
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        cell = foe.cell
        others = mind.enemies[cell] - help_of(foe.cargo, params)
        lead = edge(mind.friends[cell] * params.help_reach, others, params)
        gain = max(0.0, collision_gain(mind, view, cell, i64(0), foe.cargo, lead, params))
        mind.worth[cell] *= params.occupied_share
        mind.worth_now[cell] *= params.occupied_share
        mind.worth_now[cell] += params.prey_weight * gain


@no_alloc
def bid_for(rate: float, cell: int) -> int:
    """A rate with a cell in its last bits. An integer maximum vectorises; a real one does not."""
    return i32(f32(rate).view(i32) & -MAX_CELLS | cell)


@no_alloc
def scan(mind: Record, view: Record, plan: Record, first: int, end: int, params: Record) -> int:
    """The ship's best bid that would win one of the cells from `first` to `end`, or 0."""
    here, size = plan.cell, f32(view.size)
    x, y, haul_here = mind.x[here], mind.y[here], mind.haul[here]
    fade, most = f32(params.inspiration_fade), f32(params.room_weight * (HOLD - plan.cargo))
    load, time = f32(params.haul_loaded * plan.cargo / HOLD), f32(view.turns - view.turn)
    best, start = i32(0), max(first, 0)
    for offset in range(min(end, view.cells) - start):
        cell = start + offset
        away = steps_between(mind.x[cell], x, size) + steps_between(mind.y[cell], y, size)
        trust = f32(1) - fade * away
        worth = mind.worth[cell] + mind.worth_now[cell] * (trust if trust > 0 else f32(0))
        turns = away + mind.effort[cell] + load * (mind.haul[cell] - haul_here)
        bid = bid_for((worth if worth < most else most) / turns, mind.number[cell])
        allowed = (away > 0) & (away + mind.haul[cell] < time) & (bid > mind.top_bid[cell])
        best = max(best, i32(bid * allowed))
    return best


@no_alloc
def search(mind: Record, view: Record, plan: Record, params: Record) -> int:
    """The best bid for the last target or a cell nearby and, now and then, for one far off."""
    log, sight = mind.logs[plan.id], NEAR_SIGHT
    best = scan(mind, view, plan, log.target, log.target + 1, params)
    due = best == 0 or view.turn >= log.looked + LOOK_TURNS
    if due and plan.rate_here < CONTENT * mind.pace:
        sight, log.looked = FAR_SIGHT, view.turn
    first = (view.y[plan.cell] - sight) * view.size
    end = first + (2 * sight + 1) * view.size
    lap = view.cells if first < 0 else -view.cells
    best = max(best, scan(mind, view, plan, first, end, params))
    return max(best, scan(mind, view, plan, first + lap, end + lap, params))


@no_alloc
def rate_here(mind: Record, plan: Record, params: Record) -> float:
    cell = plan.cell
    halite = mind.halite[cell]
    bonus = params.stay_inspired * (mind.watchers[cell] >= INSPIRATION_SHIPS)
    worth = max(0.0, halite + params.stay_floor) * (1 + bonus) * (halite > 0)
    worth = min(worth, params.room_weight * (HOLD - plan.cargo))
    return params.stay_bonus * worth / mind.effort[cell]


@no_alloc
def place_bid(mind: Record, number: int, bid: int, params: Record) -> int:
    """Claim the cell of `bid` or, if staying pays more, the ship's own. Return who is outbid."""
    plan = mind.plans[number]
    plan.rate = i32(bid & -MAX_CELLS).view(f32)
    plan.target = plan.claim = bid % MAX_CELLS if plan.rate > 0 else plan.cell
    if plan.rate_here >= plan.rate:
        bid, plan.claim = bid_for(params.stay_claim * plan.rate_here, plan.cell), plan.cell
    if bid <= mind.top_bid[plan.claim]:
        return NOBODY
    outbid = mind.top_bidder[plan.claim] if mind.top_bid[plan.claim] else NOBODY
    mind.top_bid[plan.claim], mind.top_bidder[plan.claim] = bid, number
    return outbid


@no_alloc
def withdraw_bid(mind: Record, number: int) -> None:
    claim = mind.plans[number].claim
    mind.top_bid[claim] *= mind.top_bidder[claim] != number


@no_alloc
def assign_targets(mind: Record, view: Record, params: Record) -> None:
    """Match miners to cells by deferred acceptance, starting from last turn's matching."""
    value_cells(mind, view, params)
    value_prey(mind, view, params)
    for number in range(mind.ships):
        plan = mind.plans[number]
        if plan.role == MINING:
            last = mind.logs[plan.id].target
            plan.rate_here = rate_here(mind, plan, params)
            place_bid(mind, number, scan(mind, view, plan, last, last + 1, params), params)
    for first in range(mind.ships):
        number = first if mind.plans[first].role == MINING else NOBODY
        while number != NOBODY:
            withdraw_bid(mind, number)
            bid = search(mind, view, mind.plans[number], params)
            number = place_bid(mind, number, bid, params)
            number = number if number <= first else NOBODY  # a later ship has its turn anyway


@no_alloc
def confirm_targets(mind: Record, view: Record, params: Record) -> None:
    """Remember the targets and their mean rate, and let ships unload on the way."""
    total = miners = 0.0
    for number in range(mind.ships):
        plan = mind.plans[number]
        if plan.role == MINING:
            total, miners = total + plan.rate, miners + 1
            mind.logs[plan.id].target = plan.target
            if plan.rate > plan.rate_here and should_unload(mind, view, plan, params):
                plan.role, mind.logs[plan.id].returning = RETURNING, True
    if miners:
        mind.pace += (1 - PACE_MEMORY) * (total / miners - mind.pace)
    mind.pace = max(mind.pace, LEAST_RATE)


@no_alloc
def choose_prey(mind: Record, view: Record, plan: Record) -> None:
    """Aim a ship with nothing left to bring home at the richest enemy nearby."""
    plan.rate = 0.0
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        rate = foe.cargo / (distance(view, plan.cell, foe.cell) + 2.0) / 10
        if rate > plan.rate:
            plan.rate, plan.target = rate, foe.cell
