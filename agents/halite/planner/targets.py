"""Giving each miner a cell of its own, by halite per turn."""

import numpy as np

from bottune.agents.halite.planner.combat import collision_gain, edge
from bottune.agents.halite.planner.homeward import should_unload, steps_between
from bottune.agents.halite.planner.mind import MINING, NOWHERE, RETURNING, f32
from bottune.agents.halite.planner.survey import help_of
from bottune.core.arrays import Record
from bottune.games.halite.view import (
    HOLD,
    INSPIRATION_SHIPS,
    MAX_CELLS,
    MOVES,
    distance,
    lean,
)

SIGHT = 12  # rows searched to the north and to the south
PULL_STEPS = f32(8)  # how far round a planned site `site_pull` reaches
RATE_UNITS = 256  # per halite, when a rate and its cell are packed into one integer
TOP_RATE = f32(2000)  # so that they fit in 31 bits
PACE_MEMORY = 0.9
LEAST_RATE = 1.0
DONE = -1.0


@lean
def value_cells(mind: Record, view: Record, params: Record) -> None:
    one, two = f32(params.inspired_by_one), f32(params.inspired_by_two)
    more, forecast = f32(params.inspired_by_more), f32(params.inspiration_forecast)
    around, aversion = f32(params.surroundings_weight), f32(params.gift_aversion)
    visit, crowding = f32(params.visit_turns), f32(params.crowding)
    empty, rich = f32(params.haul_empty), f32(params.haul_rich / HOLD)
    pull = f32(params.site_pull * (mind.site != NOWHERE)) / PULL_STEPS
    for cell in range(view.cells):
        watchers, halite, haul = mind.watchers[cell], mind.halite[cell], mind.haul[cell]
        now = more if watchers > f32(2) else two if watchers > f32(1) else one * watchers
        later = forecast * mind.pressure[cell]
        near_site = (haul < mind.distance_built[cell]) & (haul < PULL_STEPS)
        worth = halite * (f32(1) + later) + around * mind.surroundings[cell] * (f32(1) + later)
        mind.worth[cell] = worth * (f32(1) + (pull * (PULL_STEPS - haul) if near_site else f32(0)))
        mind.worth_now[cell] = halite * (now - later) - aversion * mind.gift[cell]
        mind.effort[cell] = visit + haul * (empty + rich * halite)
        crowd = mind.friends[cell]
        mind.unclaimed[cell] = f32(1) - crowding * crowd / (f32(1) + f32(0.5) * crowd)


@lean
def value_prey(mind: Record, view: Record, params: Record) -> None:
    """A cell with an enemy on it is worth less to mine, and more if ramming would pay."""
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        cell = foe.cell
        others = mind.enemies[cell] - help_of(foe.cargo, params)
        lead = edge(mind.friends[cell] * params.help_reach, others, params)
        gain = max(0.0, collision_gain(mind, view, cell, cell * 0, foe.cargo, lead, params))
        mind.worth[cell] *= params.occupied_share
        mind.worth_now[cell] *= params.occupied_share
        mind.worth_now[cell] += params.prey_weight * gain


@lean
def search(mind: Record, view: Record, plan: Record, params: Record) -> None:
    """Aim the plan at the unclaimed cell, other than its own, with the best rate."""
    here, size = plan.cell, f32(view.size)
    x, y, haul_here = mind.x[here], mind.y[here], mind.haul[here]
    fade, most = f32(params.inspiration_fade), f32(params.room_weight * (HOLD - plan.cargo))
    load, time = f32(params.haul_loaded * plan.cargo / HOLD), f32(view.turns - view.turn)
    own, mind.unclaimed[here] = mind.unclaimed[here], 0
    first, last = (view.y[here] - SIGHT) * view.size, (view.y[here] + SIGHT + 1) * view.size
    best = np.int32(0)
    for lap in range(-view.cells, view.cells + 1, view.cells):
        start = max(first + lap, 0)
        for offset in range(min(last + lap, view.cells) - start):
            cell = start + offset
            away = steps_between(mind.x[cell], x, size) + steps_between(mind.y[cell], y, size)
            trust = f32(1) - fade * away
            worth = mind.worth[cell] + mind.worth_now[cell] * (trust if trust > 0 else f32(0))
            turns = away + mind.effort[cell] + load * (mind.haul[cell] - haul_here)
            rate = (worth if worth < most else most) * mind.unclaimed[cell] / turns
            rate = rate if away + mind.haul[cell] < time else f32(0)
            # An integer maximum vectorises, and a floating one does not.
            units = np.int32((rate if rate < TOP_RATE else TOP_RATE) * f32(RATE_UNITS))
            best = max(best, np.int32(units * MAX_CELLS + cell))
    mind.unclaimed[here] = own
    plan.rate = best // MAX_CELLS / RATE_UNITS
    plan.target = best % MAX_CELLS if plan.rate > 0 else here


@lean
def rate_here(mind: Record, plan: Record, params: Record) -> float:
    cell = plan.cell
    halite = mind.halite[cell]
    bonus = params.stay_inspired * (mind.watchers[cell] >= INSPIRATION_SHIPS)
    worth = max(0.0, halite + params.stay_floor) * (1 + bonus) * (halite > 0)
    worth = min(worth, params.room_weight * (HOLD - plan.cargo))
    return params.stay_bonus * worth / mind.effort[cell]


@lean
def claim_cell(mind: Record, view: Record, cell: int, params: Record) -> None:
    mind.unclaimed[cell] = 0
    for move in range(1, MOVES):
        mind.unclaimed[view.step[cell, move]] *= params.claim_spill


@lean
def most_urgent(mind: Record) -> int:
    best, priority = NOWHERE, DONE
    for number in range(mind.ships):
        if mind.priority[number] > priority:
            best, priority = number, mind.priority[number]
    return best


@lean
def assign_targets(mind: Record, view: Record, params: Record) -> None:
    """The miner with the best rate claims its cell first. One that lost its cell looks again."""
    value_cells(mind, view, params)
    value_prey(mind, view, params)
    for number in range(mind.ships):
        plan = mind.plans[number]
        mind.priority[number] = DONE
        if plan.role == MINING:
            plan.rate_here = rate_here(mind, plan, params)
            search(mind, view, plan, params)
            if plan.rate > plan.rate_here and should_unload(mind, view, plan, params):
                plan.role, mind.returning[plan.id] = RETURNING, True
            else:
                mind.priority[number] = max(plan.rate, plan.rate_here)
    total = miners = 0.0
    while True:
        number = most_urgent(mind)
        if number == NOWHERE:
            break
        plan = mind.plans[number]
        staying = plan.rate_here >= plan.rate
        if not staying and mind.unclaimed[plan.target] == 0:
            search(mind, view, plan, params)
            mind.priority[number] = max(plan.rate, plan.rate_here)
            continue
        claim_cell(mind, view, plan.cell if staying else plan.target, params)
        mind.priority[number] = DONE
        total, miners = total + plan.rate, miners + 1
    if miners:
        mind.pace += (1 - PACE_MEMORY) * (total / miners - mind.pace)
    mind.pace = max(mind.pace, LEAST_RATE)


@lean
def choose_prey(mind: Record, view: Record, plan: Record) -> None:
    """Aim a ship with nothing left to bring home at the richest enemy nearby."""
    plan.rate = 0.0
    for number in range(mind.foe_count):
        foe = mind.foes[number]
        rate = foe.cargo / (distance(view, plan.cell, foe.cell) + 2.0) / 10
        if rate > plan.rate:
            plan.rate, plan.target = rate, foe.cell
