"""Giving each miner a cell of its own, by halite per turn.

The map is searched in blocks of BAND by STRIP cells. A bound on the rates in each block rules out
most of them, and never the best cell.
"""

from bottune.agents.halite.grid import distance_home
from bottune.agents.halite.planner.homeward import should_unload
from bottune.agents.halite.planner.mind import (
    BAND,
    BANDS,
    FAR,
    MINING,
    RETURNING,
    STRIP,
    STRIPS,
    f32,
    i32,
    i64,
    index,
)
from bottune.agents.halite.planner.worth import rate_here, value_map
from bottune.core.arrays import Record
from bottune.core.jit.intrinsics import lowest
from bottune.games.halite.lanes import Lanes, greater, highest, lesser, load, passing, raw, where
from bottune.games.halite.view import HOLD, MAX_CELLS, NOBODY, distance, inlined, inner, wrap

NEAR_SIGHT = 3  # rows searched to the north and to the south
LOOK_TURNS = 5  # between a ship's far searches
CONTENT = 1.5  # a ship that mines at this many times the fleet's pace makes none
STAGES = (0, 3, 11, BANDS)  # of bands, outwards, that are bounded together; 8 fill a word
ROUNDING = 0.01  # taken off the turns in a bound, so that it holds in 32-bit arithmetic
PACE_MEMORY = 0.9
LEAST_RATE = 1.0


@inner
def bid_for(rate: float, cell: int) -> int:
    """A rate with a cell in its last bits, so that one integer maximum finds both."""
    return i32(f32(rate).view(i32) & -MAX_CELLS | cell)


@inlined
def rate_of(bid: int) -> float:
    return i32(bid & -MAX_CELLS).view(f32)


@inlined
def bid_on_strip(
    mind: Record, view: Record, plan: Record, first: int, away: Lanes, params: Record
) -> Lanes:
    """The ship's bids for the cells from `first` on, which are `away`; 0 where it would not win."""
    haul = load(mind.haul, first, STRIP)
    trust = greater(1 - params.inspiration_fade * away, 0)
    worth = load(mind.worth, first, STRIP) + load(mind.worth_now, first, STRIP) * trust
    worth = lesser(worth, plan.most) * (1 - plan.exposure * load(mind.danger, first, STRIP))
    turns = away + (params.visit_turns + haul * mind.hauling) + plan.load * (haul - plan.haul)
    bids = raw(worth / turns) & -MAX_CELLS | load(mind.lane_numbers, 0, STRIP) + first
    in_time = away + haul < view.turns - view.turn
    return where((away > 0) & in_time & (bids > load(mind.top_bid, first, STRIP)), bids, 0)


@inlined
def bid_on_last_target(mind: Record, view: Record, plan: Record, params: Record) -> int:
    here, target = index(plan.cell), index(mind.logs[index(plan.id)].target)
    first = target & -STRIP
    across = load(mind.gaps, view.size + (view.x[target] & -STRIP) - view.x[here], STRIP)
    away = across + mind.gaps[index(view.size + view.y[target] - view.y[here])]
    bids = bid_on_strip(mind, view, plan, first, away, params)
    return highest(where(load(mind.lane_numbers, 0, STRIP) == target - first, bids, 0))


@inlined
def bid_on_block(
    mind: Record, view: Record, plan: Record, band: int, strip: int, sight: int, params: Record
) -> Lanes:
    here, size = index(plan.cell), view.size
    across = load(mind.gaps, size + strip * STRIP - view.x[here], STRIP)
    best = raw(across) & 0
    for row in range(BAND):
        y = band * BAND + row
        down = mind.gaps[index(size + y - view.y[here])]
        away = across + (down if down <= f32(sight) else FAR)
        best = greater(best, bid_on_strip(mind, view, plan, y * size + strip * STRIP, away, params))
    return best


@inlined
def promising(mind: Record, view: Record, plan: Record, band: int, bid: int, params: Record) -> int:
    """The set of the band's blocks that may hold a better cell than that of `bid`."""
    here, blocks = index(plan.cell), band * STRIPS
    away = load(mind.strip_gaps, view.x[here] * STRIPS, STRIPS) + mind.band_gaps[view.y[here], band]
    trust = greater(1 - params.inspiration_fade * away, 0)
    now = load(mind.top_worth_now, blocks, STRIPS)
    worth = lesser(load(mind.top_worth, blocks, STRIPS) + now * trust, plan.most)
    haul = load(mind.least_haul, blocks, STRIPS)
    turns = greater(away, 1) + haul * mind.hauling + plan.load * (haul - plan.haul)
    turns = turns + (params.visit_turns - ROUNDING)
    return passing((worth >= turns * rate_of(bid)) & (away < FAR))


@inlined
def band_outwards(own: int, place: int, bands: int) -> int:
    """The ship's own band, then those to its north and south in turn."""
    return wrap(own + (place >> 1 ^ -(place & 1)), bands)


@inner
def search(mind: Record, view: Record, plan: Record, params: Record) -> int:
    """The best bid for the last target or a cell nearby and, now and then, for one far off."""
    log, sight = mind.logs[index(plan.id)], i64(NEAR_SIGHT)
    best = bid_on_last_target(mind, view, plan, params)
    y, bands = view.y[index(plan.cell)], view.size // BAND
    own_band, own_strip = y // BAND, view.x[index(plan.cell)] // STRIP
    due = (best == 0) | (view.turn >= log.looked + LOOK_TURNS)
    bids = greater(bid_on_block(mind, view, plan, own_band, own_strip, sight, params), best)
    best = highest(bids)
    if due & (max(plan.rate_here, params.far_content * rate_of(best)) < CONTENT * mind.pace):
        sight, log.looked = i64(params.far_sight), view.turn
    seen = min(bands, 2 * ((sight + BAND - 1) // BAND) + 1)
    for stage in range(1 + (seen > STAGES[1]) + (seen > STAGES[2])):
        first, blocks = STAGES[stage], 0
        for place in range(first, min(STAGES[stage + 1], seen)):
            band = band_outwards(own_band, place, bands)
            strips = promising(mind, view, plan, band, best, params)
            blocks |= strips * (mind.band_gaps[y, index(band)] <= sight) << STRIPS * (place - first)
        blocks &= ~((stage == 0) << own_strip)
        while blocks:
            block, blocks = index(lowest(blocks)), blocks & (blocks - 1)
            band, strip = band_outwards(own_band, first + block // STRIPS, bands), block % STRIPS
            bids = greater(bids, bid_on_block(mind, view, plan, band, strip, sight, params))
        best = highest(bids)
    return best


@inner
def place_bid(mind: Record, number: int, bid: int, params: Record) -> int:
    """Claim the cell of `bid` or, if staying pays more, the ship's own. Return who is outbid."""
    plan = mind.plans[number]
    plan.rate = rate_of(bid)
    plan.target = plan.claim = bid % MAX_CELLS if plan.rate > 0 else plan.cell
    if plan.rate_here >= plan.rate:
        bid, plan.claim = bid_for(params.stay_claim * plan.rate_here, plan.cell), plan.cell
    if bid <= mind.top_bid[plan.claim]:
        return NOBODY
    outbid = mind.top_bidder[plan.claim] if mind.top_bid[plan.claim] else NOBODY
    mind.top_bid[plan.claim], mind.top_bidder[plan.claim] = bid, number
    return outbid


@inner
def withdraw_bid(mind: Record, number: int) -> None:
    claim = mind.plans[number].claim
    mind.top_bid[claim] *= mind.top_bidder[claim] != number


@inner
def assign_targets(mind: Record, view: Record, params: Record) -> None:
    """Match miners to cells by deferred acceptance, starting from last turn's matching."""
    value_map(mind, view, params)
    for number in range(mind.ships):
        plan = mind.plans[number]
        if plan.role == MINING:
            plan.most = params.room_weight * (HOLD - plan.cargo)
            plan.load, plan.haul = params.haul_loaded * plan.cargo / HOLD, mind.haul[plan.cell]
            plan.exposure = min(1.0, params.target_danger * plan.cargo / HOLD)
            plan.rate_here = rate_here(mind, view, plan, params)
            place_bid(mind, number, bid_on_last_target(mind, view, plan, params), params)
    for first in range(mind.ships):
        number = first if mind.plans[first].role == MINING else NOBODY
        while number != NOBODY:
            withdraw_bid(mind, number)
            bid = search(mind, view, mind.plans[number], params)
            number = place_bid(mind, number, bid, params)
            number = number if number <= first else NOBODY  # a later ship has its turn anyway


@inner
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


@inner
def choose_prey(mind: Record, view: Record, plan: Record, params: Record) -> None:
    """Aim a ship with nothing left to bring home at the richest enemy nearby."""
    plan.rate = 0.0
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        rate = foe.cargo / (distance(view, plan.cell, foe.cell) + 2.0) / 10
        if params.ambush and rate * (1 + params.ambush) > plan.rate:
            fleet = view.fleets[foe.owner]
            sooner = distance_home(view, fleet, plan.cell) < distance_home(view, fleet, foe.cell)
            rate *= 1 + params.ambush * sooner
        if rate > plan.rate:
            plan.rate, plan.target = rate, foe.cell
