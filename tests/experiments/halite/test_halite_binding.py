import numpy as np
import pytest
from matplotlib.figure import Figure

from bottune.agents.halite.figures import kernel_of
from bottune.agents.halite.game import GAME
from bottune.core.agent import Agent
from bottune.core.errors import InputError
from bottune.core.game import GameSetup, Player, Side
from bottune.games.halite.view import policy
from bottune.games.recordings import read_json
from tests.games.halite.test_recordings import SAMPLE

DUEL = {"players": 2, "size": 32}


def player(name, **changes):
    agent = GAME.agents[name]
    return Player(agent, agent.space.check(changes))


@pytest.mark.parametrize("options", [DUEL, {"players": 4, "size": 40}])
def test_a_single_game_is_the_batchs_game_and_its_replay_verifies(options, tmp_path):
    home, away, path = player("cnn"), player("rammer"), tmp_path / "game.hlt"
    played = GAME.play_one(GameSetup(options, home, away, seed=9, replay=path))
    results = GAME.play(options, home.side(1), away.side(1), np.array([9]), np.array([0]))
    ours, *theirs = played.scores
    total = read_json(path)["game_statistics"]["map_total_halite"]
    assert (results.scores[0], results.wins[0]) == (ours, ours > max(theirs))
    assert results.margins[0] == pytest.approx(100 * (ours - np.mean(theirs)) / total)
    assert GAME.verify(path).endswith(str(played.scores))
    assert played.story.endswith(f"with {max(played.scores):,}.")


def test_a_replay_has_the_official_keys(tmp_path):
    path = tmp_path / "game.hlt"
    GAME.play_one(GameSetup(DUEL, player("greedy"), player("rammer"), seed=7, replay=path))
    ours, official = read_json(path), read_json(SAMPLE)
    assert ours.keys() == official.keys()
    assert ours["GAME_CONSTANTS"].keys() == official["GAME_CONSTANTS"].keys()
    assert ours["players"][1] | {"name": ""} == official["players"][1] | {"name": ""}
    assert ours["production_map"] == official["production_map"]
    assert ours["full_frames"][:2] == official["full_frames"][:2]


def test_a_game_does_not_depend_on_the_others_in_its_batch():
    cnn = GAME.agents["cnn"]
    weights = np.stack([cnn.space.pack({}), cnn.space.pack({"discount": 0.8, "kernel_size": 9})])
    seeds, seats, rows = np.array([5, 6, 5, 7]), np.array([0, 1, 1, 0]), np.array([0, 1, 1, 0])

    def banks(games):
        home, away = Side(cnn, weights, rows[games]), Side(cnn, weights, 1 - rows[games])
        return GAME.play(DUEL, home, away, seeds[games], seats[games]).scores.tolist()

    assert banks([0, 1, 2, 3]) == [banks([game])[0] for game in range(4)]


@pytest.mark.parametrize("seed", [-1, 2**32])
def test_a_seed_that_the_engine_cannot_take_is_refused(seed):
    with pytest.raises(InputError, match="no map seed"):
        GAME.play_one(GameSetup(DUEL, player("idle"), None, seed))


@pytest.mark.parametrize(("players", "rule"), [(2, "mirror"), (4, "spawn")])
def test_the_picture_and_the_search_keep_to_the_spawning_rule_in_use(players, rule):
    options, figure, cnn = DUEL | {"players": players}, Figure(), player("cnn")
    assert rule in GAME.draw(
        figure, options, cnn, player("cnn", kernel_size=9 if players > 2 else 3)
    )
    drawn = [axes.get_title() for axes in figure.axes[3:]]
    assert drawn == [name for name in cnn.params if name.startswith(rule)]
    unused = GAME.unused(options, cnn)
    assert unused and not set(unused) & set(drawn)


def test_the_outer_kernel_is_tuned_only_at_size_9():
    narrow, wide = (set(GAME.unused(DUEL, player("cnn", kernel_size=size))) for size in (3, 9))
    assert len(narrow - wide) == 3 * 12 and "enemy_4_0" in narrow - wide


def test_the_drawn_kernel_is_symmetric():
    kernel = kernel_of(player("cnn").params, "own")
    assert kernel.tolist() == [[-0.1, -0.2, -0.1], [-0.2, -1.0, -0.2], [-0.1, -0.2, -0.1]]


@policy
def spendthrift(view, seat, weights, memory, orders):
    orders.spawn = 1  # illegal once the bank is empty


def test_a_player_thrown_out_for_an_illegal_order_is_counted_on_either_side():
    lawful, unlawful = player("idle").side(2), Player(Agent("spendthrift", spendthrift), {}).side(2)
    for home, away, counts in (
        (unlawful, lawful, (2, 0)),
        (lawful, unlawful, (0, 2)),
        (lawful, lawful, (0, 0)),
    ):
        results = GAME.play({"players": 4, "size": 32}, home, away, np.arange(2), np.array([0, 3]))
        assert (results.forfeits.sum(), results.rival_forfeits.sum()) == counts
