"""Each of the planner's optional techniques, in a position where it changes the decision."""

import numpy as np
import pytest

from bottune.agents.halite.planner.habits import RAMMING
from bottune.agents.halite.planner.mind import BUILDING, MIND, MINING, ODDS
from bottune.agents.halite.planner.policy import PLANNER
from bottune.agents.halite.planner.space import SPACE
from bottune.agents.halite.planner.sparring import MATCHER, RAIDER, SEEKER
from bottune.games.halite.match import Match
from bottune.games.halite.view import EAST, NORTH, SIZES, STAY, WEST, new_memory, survey
from tests.agents.halite.test_planner import board_in, decide
from tests.games.halite.scenes import at, scene, ships_of


class Seat:
    """The planner in seat 0, with its memory open to view."""

    def __init__(self, match, **params):
        self.match, self.weights, (self.memory,) = match, SPACE.pack(params), new_memory(1)
        self.mind = self.memory[: MIND.itemsize].view(MIND)[0]

    def think(self):
        PLANNER.policy(self.match.view, 0, self.weights, self.memory, self.match.orders[0])
        return self.match.orders[0]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("margin", [0, 0.5])
def test_the_search_by_blocks_finds_the_best_cell_of_the_whole_map_but_for_its_margin(size, margin):
    params = PLANNER.tuned({"players": 2, "size": size})
    params |= {"far_sight": 32, "far_content": 0, "block_margin": margin}
    for seed in range(1, 9):
        match, cells = Match(size, 2, seed), size * size
        view, rng = match.view, np.random.default_rng(seed)
        for fleet, ships in zip(
            match.fleets, np.split(rng.permutation(cells)[:30], [1]), strict=True
        ):
            fleet["ships"], fleet["cell"][: len(ships)] = len(ships), ships
            fleet["cargo"][: len(ships)] = rng.integers(600, size=len(ships))
        here = int(match.fleets[0]["cell"][0])
        view["halite"][:cells] *= rng.random(cells) < 0.03  # so that the best cell is often far
        view["halite"][here] = 0
        survey(view)
        seat = Seat(match, **params)
        seat.think()
        seat.mind["logs"]["looked"], seat.mind["pace"], view["turn"] = 0, 1000, 20
        seat.think()

        mind, plan = seat.mind, seat.mind["plans"][0]
        worth, now, danger = (board_in(match)[k][:cells] for k in ("worth", "worth_now", "danger"))
        haul = mind["haul"][:cells]
        gaps = np.abs(np.array(np.divmod(np.arange(cells), size)).T - divmod(here, size))
        away = np.minimum(gaps, size - gaps).sum(axis=1)
        trust = np.maximum(0, 1 - params["inspiration_fade"] * away)
        gain = np.minimum(worth + now * trust, plan["most"]) * (1 - plan["exposure"] * danger)
        turns = away + params["visit_turns"] + haul * mind["hauling"]
        rates = gain / (turns + plan["load"] * (haul - haul[here])) * (away > 0)
        assert rates[plan["target"]] * (1.001 + margin) >= rates.max()


@pytest.mark.parametrize(("pull", "beside"), [(0, 0), (2, 2)])
def test_a_wreck_among_enemies_draws_further_ships_beside_it(pull, beside):
    cells = {(10, 5): 1800, (2, 3): 300, (2, 7): 300}
    match = scene([(6, 4, 0), (6, 5, 0), (6, 6, 0)], [(14, 5, 0)], halite=0, cells=cells)
    targets = decide(match, wreck_pull=pull, surroundings_weight=0)[1]["plans"]["target"][:3]
    assert at(10, 5) in targets
    assert np.isin(targets, [at(9, 5), at(11, 5), at(10, 4), at(10, 6)]).sum() == beside


@pytest.mark.parametrize(("axis", "move"), [(0, NORTH), (0.1, EAST)])
def test_a_ship_keeps_its_ways_open_by_taking_the_longer_axis(axis, move):
    match = scene([(4, 9, 0)], halite=0, cells={(9, 8): 900})
    assert decide(match, path_axis=axis, surroundings_weight=0)[0][0] == move


@pytest.mark.parametrize(("sidestep", "move"), [(0, STAY), (0.8, WEST)])
def test_a_ship_kept_from_its_target_takes_the_next_best_cell(sidestep, move):
    enemies = [(6, 4, 0), (7, 3, 0), (7, 5, 0)]
    match = scene([(4, 4, 300)], enemies, halite=0, cells={(5, 4): 500, (3, 4): 300})
    quiet = {"path_mining": 0, "favour_gain": 0, "prey_weight": 0, "fear_moving": 2}
    assert decide(match, sidestep=sidestep, **quiet)[0][0] == move


@pytest.mark.parametrize(("income", "role"), [(0, MINING), (1, BUILDING)])
def test_a_builder_sets_out_on_cargo_that_is_about_to_be_banked(income, role):
    rich = {(x, y): 900 for x in range(17, 22) for y in range(2, 7)}
    ships = [(15, 4, 0), (3, 16, 1000), (2, 16, 1000)]
    match = scene(ships, [(23, 20, 0)], halite=0, cells=rich, bank=1500)
    seat = Seat(match, first_site_ships=2, site_income=income)
    seat.think()
    match.view["turn"] = 6
    seat.think()
    assert seat.mind["plans"][0]["role"] == role


@pytest.mark.parametrize(("bank", "ships", "spawns"), [(1900, 4, 1), (1900, 1, 0), (2000, 1, 1)])
def test_a_dwindling_fleet_keeps_enough_in_the_bank_not_to_go_bankrupt(bank, ships, spawns):
    match = scene([(x, 0, 0) for x in range(4)], [(20, 9, 0)], bank=bank)
    seat = Seat(match, spawn_reserve=0.3)
    seat.think()
    match.fleets[0]["ships"], match.view["turn"] = ships, 2
    survey(match.view)
    assert seat.think()["spawn"] == spawns


@pytest.mark.parametrize(("guard", "move"), [(0, WEST), (600, EAST)])
def test_at_the_recall_an_empty_ship_sinks_an_enemy_that_waits_by_the_shipyard(guard, move):
    match = scene([(6, 15, 0)], [(7, 15, 0), (1, 15, 400)], halite=0)
    match.view["turns"] = 5
    assert decide(match, guard=guard)[0][0] == move


@pytest.mark.parametrize("rams", [False, True])
def test_a_rivals_habit_is_learnt_even_when_its_ship_sinks(rams):
    match = scene([(4, 4, 500)], [(5, 4, 50)])
    seat = Seat(match, fear_habits=1)
    seat.think()["move"][0] = STAY
    seat.mind["headed"][at(4, 4)] = 1
    match.orders[1]["move"][0] = WEST if rams else EAST
    match.advance()
    assert (ships_of(match, 1) == []) == rams
    seat.think()
    ramming = seat.mind["habits"][1].reshape(4, -1, ODDS + 1)[RAMMING, :, ODDS]
    assert (ramming["chances"].sum(), ramming["taken"].sum()) == (1, rams)


def test_a_ship_mines_on_beside_a_rival_that_never_rams():
    moves = []
    for chances in (0, 150):
        match = scene([(4, 4, 300)], [(5, 4, 50)], halite=50, cells={(4, 4): 400})
        seat = Seat(match, fear_habits=1, fear_staying=3)
        seat.think()
        seat.mind["habits"]["chances"], match.view["turn"] = chances, 2
        moves.append(seat.think()["move"][0])
    assert moves[0] != STAY == moves[1]


@pytest.mark.parametrize(("ours", "theirs", "spawns"), [(8, 12, 1), (12, 5, 0)])
def test_the_matcher_builds_only_when_it_is_not_well_ahead(ours, theirs, spawns):
    fleets = [(x, 2, 0) for x in range(ours)], [(x, 26, 0) for x in range(theirs)]
    match = scene(*fleets, halite=22)
    decide(match, **MATCHER.space.start)
    assert match.orders[0]["spawn"] == spawns


@pytest.mark.parametrize(("ours", "theirs", "rams"), [(100, 700, True), (500, 400, False)])
def test_the_raider_rams_only_as_the_lighter_ship(ours, theirs, rams):
    match = scene([(4, 4, ours), (5, 7, 0)], [(5, 4, theirs), (8, 4, 0)])
    assert (decide(match, **RAIDER.space.start)[0][0] == EAST) == rams


@pytest.mark.parametrize(("agent", "target"), [(PLANNER, (2, 4)), (SEEKER, (12, 4))])
def test_the_seeker_passes_up_a_near_cell_for_an_inspired_one(agent, target):
    match = scene(
        [(4, 4, 0)], [(14, 3, 0), (14, 5, 0)], halite=0, cells={(2, 4): 480, (12, 4): 300}
    )
    assert decide(match, **agent.space.start)[1]["plans"]["target"][0] == at(*target)
