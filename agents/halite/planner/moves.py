"""What each of a ship's five moves is worth, in halite."""

from bottune.agents.halite.planner.combat import collision_utility
from bottune.agents.halite.planner.homeward import recall_margin
from bottune.agents.halite.planner.mind import BUILDING, HUNTING, RETURNING, i64
from bottune.agents.halite.planner.targets import choose_prey
from bottune.core.arrays import Record
from bottune.core.jit.kernel import no_alloc
from bottune.games.halite.view import (
    EXTRACT_RATIO,
    HOLD,
    INSPIRATION_SHIPS,
    INSPIRED_YIELD,
    MOVE_COST_RATIO,
    MOVES,
    STAY,
    distance,
    move_cost,
)

IMPOSSIBLE = -1e9
BUILDER_PACE = 3.0  # a builder's turn is worth this many typical ones


@no_alloc
def mining_yield(mind: Record, cell: int, cargo: int) -> float:
    inspired = mind.watchers[cell] >= INSPIRATION_SHIPS
    dug = mind.halite[cell] / EXTRACT_RATIO * (INSPIRED_YIELD if inspired else 1)
    return min(dug, 1.0 * HOLD - cargo)


@no_alloc
def weigh_approach(mind: Record, view: Record, plan: Record, params: Record) -> None:
    away = distance(view, plan.cell, plan.target)
    plan.utility[STAY] = plan.rate_here
    for move in range(1, MOVES):
        cell = i64(view.step[plan.cell, move])
        closer = distance(view, cell, plan.target) < away
        utility = plan.rate if closer else -params.detour_cost * plan.rate
        if cell != plan.target:
            surplus = mining_yield(mind, cell, plan.cargo) - plan.rate
            burn = mind.halite[cell] / MOVE_COST_RATIO
            utility += params.path_mining * max(0.0, surplus) - params.path_burn * burn
        plan.utility[move] = (
            min(utility, plan.rate_here - 0.1) if plan.rate_here >= plan.rate else utility
        )


@no_alloc
def weigh_return(mind: Record, view: Record, plan: Record, margin: float, params: Record) -> None:
    spare = view.turns - view.turn + 1 - mind.distance_home[plan.cell]
    turn = mind.pace * params.return_pace
    haste = turn * params.impatience * mind.logs[plan.id].delay
    if spare <= margin + 1:
        haste += plan.cargo / (1 + max(0.0, spare))
    onward = mind.cost_home[plan.cell] - mind.toll[plan.cell]
    plan.utility[STAY] = params.top_up * mining_yield(mind, plan.cell, plan.cargo)
    for move in range(1, MOVES):
        cell = view.step[plan.cell, move]
        closer = mind.distance_home[plan.cell] - mind.distance_home[cell]
        plan.utility[move] = turn + onward - mind.cost_home[cell] + haste * closer
        if mind.distance_home[cell] == 0 and spare <= margin:
            plan.move, plan.settled = move, True  # pile up: a wreck at home banks its cargo


@no_alloc
def weigh_moves(mind: Record, view: Record, seat: int, plan: Record, params: Record) -> None:
    if plan.role == RETURNING:
        weigh_return(mind, view, plan, recall_margin(mind, view.fleets[seat], params), params)
    else:
        if plan.role == HUNTING:
            plan.rate_here = 0
            choose_prey(mind, view, plan)
        elif plan.role == BUILDING:
            plan.rate_here, plan.rate = 0, BUILDER_PACE * mind.pace
        weigh_approach(mind, view, plan, params)
    here = plan.cell
    stranded = plan.cargo < move_cost(view.halite[here])
    plan.settled &= plan.role == BUILDING or not stranded
    for move in range(MOVES):
        cell = view.step[here, move]
        utility = params.favour_gain * max(0.0, mind.favour[here] - mind.favour[cell])
        utility -= params.gift_cost * max(0.0, mind.gift[cell] - mind.gift[here])
        if mind.watchers[cell] > 0:
            utility += collision_utility(mind, view, seat, plan, move, params)
        plan.utility[move] += IMPOSSIBLE if stranded and move != STAY else utility
