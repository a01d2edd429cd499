"""What a visit to each cell is worth, and what it takes."""

from bottune.agents.halite.planner.combat import collision_gain, edge
from bottune.agents.halite.planner.mind import BAND, NOWHERE, STRIP, f32, i32, i64
from bottune.agents.halite.planner.survey import help_of
from bottune.core.arrays import Record
from bottune.core.jit.intrinsics import lowest
from bottune.games.halite.lanes import greater, highest, load, passing, raw
from bottune.games.halite.view import HOLD, INSPIRATION_SHIPS, inner, neighbours

PULL_STEPS = f32(8)  # how far round a planned site `site_pull` reaches
RUN = 64  # cells looked over at once for wrecks; every map is a multiple


@inner
def value_cells(mind: Record, view: Record, params: Record) -> None:
    one, two = f32(params.inspired_by_one), f32(params.inspired_by_two)
    more, forecast = f32(params.inspired_by_more), f32(params.inspiration_forecast)
    around, aversion = f32(params.surroundings_weight), f32(params.gift_aversion)
    crowding = f32(params.crowding)
    mind.hauling = params.haul_empty + params.haul_growing * mind.growing
    pull = f32(params.site_pull * (mind.site != NOWHERE)) / PULL_STEPS
    for cell in range(view.cells):
        watchers, halite, haul = mind.watchers[cell], mind.halite[cell], mind.haul[cell]
        now = more if watchers > f32(2) else two if watchers > f32(1) else one * watchers
        later = forecast * mind.pressure[cell]
        near_site = (haul < mind.distance_built[cell]) & (haul < PULL_STEPS)
        worth = (halite + around * mind.surroundings[cell]) * (f32(1) + later)
        worth *= f32(1) + (pull * (PULL_STEPS - haul) if near_site else f32(0))
        worth_now = halite * (now - later) - aversion * mind.gift[cell]
        crowd, enemies = mind.friends[cell], mind.enemies[cell]
        mind.danger[cell] = enemies / (enemies + crowd + f32(1))
        share = f32(1) - crowding * crowd / (f32(1) + f32(0.5) * crowd)
        mind.worth[cell], mind.worth_now[cell] = worth * share, worth_now * share
        mind.top_bid[cell] = 0


@inner
def value_prey(mind: Record, view: Record, params: Record) -> None:
    """A cell with an enemy on it is worth less to mine, and more if ramming would pay.

    Those beside it are worth less if we would lose a fight there.
    """
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        cell = foe.cell
        others = mind.enemies[cell] - help_of(foe.cargo, params)
        lead = edge(mind.friends[cell] * params.help_reach, others, params)
        gain = max(0.0, collision_gain(mind, view, cell, i64(0), foe.cargo, lead, params))
        mind.worth[cell] *= params.occupied_share
        mind.worth_now[cell] *= params.occupied_share
        mind.worth_now[cell] += params.prey_weight * gain
        menace = params.flanked * max(-lead, 0.0) * (1 - foe.cargo / HOLD)
        for near in neighbours(view, cell):
            mind.worth_now[near] -= menace * mind.halite[near]


@inner
def value_wrecks(mind: Record, view: Record, params: Record) -> None:
    """One ship cannot lift a pile, nor hold it. Draw more to the cells beside it."""
    for first in range(0, view.cells if params.wreck_pull else 0, RUN):
        piles = passing(load(mind.halite, first, RUN) > params.wreck_halite)
        while piles:
            cell, piles = first + lowest(piles), piles & (piles - 1)
            pile = (mind.halite[cell] - params.wreck_halite) * mind.pressure[cell]
            for near in neighbours(view, cell):
                mind.worth_now[near] += params.wreck_pull * pile


@inner
def bound_worths(mind: Record, view: Record) -> None:
    """The most that any cell of each block is worth, so that a search can pass most blocks by."""
    for band in range(view.size // BAND):
        for strip in range(view.size // STRIP):
            first = band * BAND * view.size + strip * STRIP
            later = now = raw(load(mind.worth, first, STRIP)) & 0
            for row in range(BAND):
                worth = load(mind.worth, first + row * view.size, STRIP)
                later = greater(later, raw(worth))
                now = greater(
                    now, raw(worth + load(mind.worth_now, first + row * view.size, STRIP))
                )
            top = mind.top_worth[band, strip] = i32(highest(later)).view(f32)
            mind.top_worth_now[band, strip] = i32(highest(greater(now, later))).view(f32) - top


@inner
def value_map(mind: Record, view: Record, params: Record) -> None:
    value_cells(mind, view, params)
    value_prey(mind, view, params)
    value_wrecks(mind, view, params)
    bound_worths(mind, view)


@inner
def rate_here(mind: Record, view: Record, plan: Record, params: Record) -> float:
    """Halite per turn from staying, on the scale of the rates of targets."""
    cell = plan.cell
    halite = mind.halite[cell]
    bonus = params.stay_inspired * (mind.watchers[cell] >= INSPIRATION_SHIPS)
    floor = params.stay_floor + params.stay_surroundings * mind.surroundings[cell]
    worth = max(0.0, halite + floor) * (1 + bonus) * (halite > 0)
    worth = min(worth, params.room_weight * (HOLD - plan.cargo))
    worth *= (1 + params.stay_pressure * mind.pressure[cell]) * (1 + params.stay_early * mind.early)
    worth *= 1 + params.stay_by_one * (mind.watchers[cell] == 1)
    worth *= 1 + params.stay_late * view.turn / view.turns
    worth *= 1 - plan.exposure * mind.danger[cell]
    return (
        params.stay_bonus * worth / (f32(params.visit_turns) + mind.haul[cell] * f32(mind.hauling))
    )
