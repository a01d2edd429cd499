"""What a collision would gain or lose, and so what each move risks."""

from bottune.agents.halite.planner.mind import i64
from bottune.agents.halite.planner.survey import help_of
from bottune.core.arrays import Record
from bottune.core.jit.kernel import no_alloc
from bottune.games.halite.view import MOVES, NOBODY, STAY, move_cost

LOADED = 900  # an enemy with this much is taken to be heading home
WORTH_MINING = 0.7  # of the halite nearby; an enemy on less is taken to be passing
SALVAGE_TURNS = 4  # to gather a wreck


@no_alloc
def collision_gain(
    mind: Record, view: Record, cell: int, ours: int, theirs: int, lead: float, params: Record
) -> float:
    """The change in our lead if cargoes `ours` and `theirs` sink. `lead` is `edge` at the cell."""
    in_time = view.turns - view.turn > mind.distance_home[cell] + SALVAGE_TURNS
    ahead = (mind.ships * (view.players - 1) - mind.foe_count) / (mind.ships + mind.foe_count)
    hull = (params.ship_loss - params.attrition * ahead) * mind.ship_worth
    gain = params.their_cargo * theirs - ours - hull
    return gain + (params.loot * lead * (ours + theirs) - params.collision_cost) * in_time


@no_alloc
def edge(friends: float, enemies: float, params: Record) -> float:
    """Who would gather a wreck: from 1, surely we, to -1, surely they."""
    return (friends - enemies) / (friends + enemies + params.help_doubt)


@no_alloc
def collision_utility(
    mind: Record, view: Record, seat: int, plan: Record, move: int, params: Record
) -> float:
    """The expected gain from the enemies that can end on the cell that `move` leads to."""
    cell = i64(view.step[plan.cell, move])
    landlord = view.structure_owner[cell]
    if landlord == seat:  # a wreck here pays us, and a squatter must not shut the door
        return 0.0
    ours = help_of(plan.cargo, params) * (1.0 if move == STAY else params.help_reach)
    best = worst = 0.0
    for side in range(MOVES):
        origin = view.step[cell, side]
        owner = view.ship_owner[origin]
        if owner < 0 or owner == seat:
            continue
        cargo = i64(view.fleets[owner].cargo[view.ship_at[origin]])
        stranded = cargo < move_cost(view.halite[origin])
        if stranded and side != STAY:
            continue
        theirs = help_of(cargo, params) * (1.0 if side == STAY else params.help_reach)
        lead = edge(mind.friends[cell] - ours, mind.enemies[cell] - theirs, params)
        gain = collision_gain(mind, view, cell, plan.cargo, cargo, lead, params)
        if landlord != NOBODY:
            gain = min(gain, -1.0 * plan.cargo - abs(params.collision_cost))
        if side == STAY:
            rich = view.halite[origin] > WORTH_MINING * mind.surroundings[origin]
            mining = stranded or (rich and cargo < LOADED)
            hope, fear = params.ram_miner if mining else params.ram_passer, params.fear_occupied
        else:
            hope, fear = 0.0, params.fear_staying if move == STAY else params.fear_moving
        best, worst = max(best, hope * gain), min(worst, fear * gain)
    return best + worst
