import pytest

from bottune.agents.halite.sparring import GREEDY, IDLE, RAMMER
from bottune.games.halite.match import Match
from bottune.games.halite.view import EAST, STAY
from tests.games.halite.scenes import scene


def seated(*agents):
    return [(agent.policy, agent.space.pack({})) for agent in agents]


@pytest.mark.parametrize(
    ("agent", "prey", "move"), [(GREEDY, 900, STAY), (RAMMER, 900, EAST), (RAMMER, 300, STAY)]
)
def test_only_the_rammer_leaves_its_cell_and_only_for_a_richer_ship(agent, prey, move):
    match = scene([(0, 0, 50)], [(2, 0, prey)])
    match.decide(seated(agent))
    assert match.orders[0]["move"][0] == move


def test_greedy_prospers_without_wrecks_while_idle_keeps_its_bank():
    match = Match(32, 2, seed=3)
    while not match.over:
        match.decide(seated(GREEDY, IDLE))
        match.advance()
        assert match.state["wrecks"] == 0 or match.view["turn"] > 390
    greedy, idle = match.standings["score"]
    assert greedy > 50_000 and idle == 5000
