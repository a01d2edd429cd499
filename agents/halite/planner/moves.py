"""What each of a ship's five moves is worth, in halite."""

from bottune.agents.halite.planner.combat import collision_utility, within_reach
from bottune.agents.halite.planner.homeward import recall_margin
from bottune.agents.halite.planner.mind import BUILDING, HUNTING, MINING, RETURNING, index
from bottune.agents.halite.planner.survey import help_of
from bottune.agents.halite.planner.targets import choose_prey
from bottune.core.arrays import Record
from bottune.games.halite.view import (
    EAST,
    EXTRACT_RATIO,
    HOLD,
    INSPIRATION_SHIPS,
    INSPIRED_YIELD,
    MOVE_COST_RATIO,
    MOVES,
    SOUTH,
    STAY,
    WEST,
    inner,
    move_cost,
)

IMPOSSIBLE = -1e9
BESIDE = 0.75  # the weight in `close` of a ship one step away
BUILDER_PACE = 3.0  # a builder's turn is worth this many typical ones


@inner
def mining_yield(mind: Record, cell: int, cargo: int) -> float:
    inspired = mind.watchers[cell] >= INSPIRATION_SHIPS
    dug = mind.halite[cell] / EXTRACT_RATIO * (INSPIRED_YIELD if inspired else 1)
    return min(dug, 1.0 * HOLD - cargo)


@inner
def rate_beside(mind: Record, plan: Record, cell: int, params: Record) -> float:
    """Halite per turn from a cell next to the ship, unless another has claimed it."""
    worth = min(mind.worth[cell] + mind.worth_now[cell], plan.most) * (mind.top_bid[cell] == 0)
    return worth / (1 + params.visit_turns + mind.haul[cell] * mind.hauling)


@inner
def weigh_approach(mind: Record, view: Record, plan: Record, params: Record) -> None:
    here, target, size = index(plan.cell), index(plan.target), view.size
    x, y = index(size + view.x[here] - view.x[target]), index(size + view.y[here] - view.y[target])
    across, down = mind.gaps[x], mind.gaps[y]
    ceiling = plan.rate_here - 0.1 if plan.rate_here >= plan.rate else -IMPOSSIBLE
    plan.utility[STAY] = plan.rate_here
    for move in range(1, MOVES):
        cell, sideways = view.step[here, move], move in (EAST, WEST)
        ahead, aside = (across, down) if sideways else (down, across)
        onward = (x if sideways else y) + (1 if move in (EAST, SOUTH) else -1)
        closer = mind.gaps[index(onward)] < ahead
        share = 1 - params.path_axis * (ahead < aside) if closer else -params.detour_cost
        share += params.path_pressure * (mind.pressure[cell] - mind.pressure[here])
        share += params.path_friends * (mind.friends[cell] - mind.friends[here])
        surplus = mining_yield(mind, cell, plan.cargo) - plan.rate
        passing = params.path_mining * max(0.0, surplus)
        passing -= params.path_burn * (mind.halite[cell] / MOVE_COST_RATIO)
        utility = share * plan.rate + passing * (cell != target)
        if params.sidestep and plan.role == MINING:
            second_choice = min(plan.rate, rate_beside(mind, plan, cell, params))
            utility = max(utility, params.sidestep * second_choice)
        plan.utility[move] = min(utility, ceiling)


@inner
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
        again = mind.distance_home[view.step[cell, move]] < mind.distance_home[cell]
        plan.utility[move] += params.return_axis * mind.pace * ((closer > 0) & again)
        if mind.distance_home[cell] == 0 and spare <= margin:
            plan.move, plan.settled = move, True  # pile up: a wreck at home banks its cargo


@inner
def weigh_moves(mind: Record, view: Record, seat: int, plan: Record, params: Record) -> None:
    if plan.role == RETURNING:
        weigh_return(mind, view, plan, recall_margin(mind, view.fleets[seat], params), params)
    else:
        if plan.role == HUNTING:
            plan.rate_here = 0
            choose_prey(mind, view, plan, params)
        elif plan.role == BUILDING:
            plan.rate_here, plan.rate = 0, BUILDER_PACE * mind.pace
        weigh_approach(mind, view, plan, params)
    here = index(plan.cell)
    stranded = plan.cargo < move_cost(view.halite[here])
    plan.settled &= plan.role == BUILDING or not stranded
    for move in range(MOVES):
        cell = view.step[here, move]
        utility = params.favour_gain * max(0.0, mind.favour[here] - mind.favour[cell])
        utility -= params.gift_cost * max(0.0, mind.gift[cell] - mind.gift[here])
        if params.cover and mind.watchers[here] > 0:
            own = help_of(plan.cargo, params) * (1.0 if move == STAY else BESIDE)
            utility -= params.cover * plan.cargo * max(0.0, own - mind.close[cell])
        if within_reach(view, seat, cell):
            utility += collision_utility(mind, view, seat, plan, move, params)
        plan.utility[move] += IMPOSSIBLE if stranded and move != STAY else utility
