"""What every built-in game promises. A new game is tested here once it is registered."""

import pickle
from importlib import import_module

import numba
import numpy as np
import pytest

from bottune.core.game import GameSetup, Player
from bottune.core.registry import game_names, load_game
from bottune.experiments.spec.players import resolve_rival
from bottune.experiments.spec.task_spec import Flags
from bottune.experiments.spec.weight_sources import load_checked
from bottune.experiments.tasks import load_spec
from bottune.optimize import Matches

pytestmark = pytest.mark.parametrize("name", game_names())

GAMES = 12

# Each game's module and record that hold its state, and the fields there that no player may see.
HIDDEN = {
    "halite": ("rules", "STATE", {"orders", "twister"}),
    "hackman": ("state", "STATE", {"luck", "seed", "bugs"}),
    "gunslinger": ("rules", "STATE", {"aimed"}),
    "battleship": ("rules", "FLEET", {"line", "start", "ship_at"}),
    "buckshot": ("match", "STATE", {"order", "seed", "position"}),
}


def mixed_matches(task):
    """Two sets of values against every rival, from every seat."""
    tuned = task.space.pack(task.agent.tuned(task.options))
    rivals = [~index for index in range(len(task.opponents))] + [0, 1] * task.duels
    index = np.arange(GAMES)
    faced = np.array(rivals or [0])[index % max(1, len(rivals))]
    weights = np.stack([task.space.pack({}), tuned])
    return Matches(weights, 2**31 - 1 - index, index // 2 % task.seats, index // 3 % 2, faced)


def columns(results):
    return np.array([c for c in (results.scores, results.wins, results.margins) if c is not None])


def fields(dtype):
    """The names in a record, at any depth."""
    names = dtype.base.names or ()
    return {*names, *(inner for name in names for inner in fields(dtype.base[name]))}


def test_no_policy_is_handed_hidden_state(name):
    module, record, secrets = HIDDEN[name]
    assert secrets <= fields(getattr(import_module(f"bottune.games.{name}.{module}"), record))
    task = load_spec(name).measuring_task()
    task.prepare()
    for agent in (task.agent, *(rival.agent for rival in task.rivals.values())):
        arguments = [each for signature in agent.policy.signatures for each in signature]
        handed = [fields(each.dtype) for each in arguments if isinstance(each, numba.types.Record)]
        assert handed
        assert not secrets & set().union(*handed)


def test_a_result_depends_on_its_own_match_alone(name):
    task = load_spec(name).measuring_task()
    matches = mixed_matches(task)
    together = columns(task.play(matches))
    assert np.isfinite(together).all()
    assert len(set(together[0])) > 1
    backwards = np.arange(GAMES)[::-1]
    assert (columns(task.play(matches[backwards])) == together[:, backwards]).all()
    alone = np.hstack([columns(task.play(matches[i : i + 1])) for i in range(GAMES)])
    assert (alone == together).all()
    assert (columns(pickle.loads(pickle.dumps(task)).play(matches)) == together).all()


def test_a_single_game_is_the_game_that_tuning_plays_and_obeys_the_rules(name, tmp_path):
    game = load_game(name)
    options, agent = game.configured()[1], game.find_agent()
    home = Player(agent, agent.tuned(options))
    away = resolve_rival(game, agent, options, None, None)
    replay = tmp_path / "replay" if "replay" in game.extras else None
    for seed in (1, 2):
        played = game.play_one(GameSetup(options, home, away, seed, replay))
        sides = home.side(1), away and away.side(1)
        results = game.play(options, *sides, np.array([seed]), np.array([0]))
        assert played.scores[0] == results.scores[0]
        assert played == game.play_one(GameSetup(options, home, away, seed, replay))
        if replay:
            assert game.verify(replay)  # it raises at an illegal move


def test_every_agent_has_a_preset_that_loads_and_shipped_weights_that_say_their_origin(name):
    game = load_game(name)
    assert game.find_agent().shipped.exists()
    for agent in game.agents.values():
        if not agent.space:
            continue
        subject = load_spec(name, Flags(agent.name))
        task = subject.make_task(subject.search_space(None, {}, ()))
        assert subject.settings(None, {}, {}).checked(task).games > 0
        if agent.shipped:
            for each in load_checked("tuned", name, agent).sets:
                assert each.params.keys() == agent.space.keys()
                assert each.origin["command"].startswith(f"bottune tune {name}")
                assert each.origin["verdict"] in ("better", "unproven")
