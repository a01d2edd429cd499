"""What recordings cannot show: that our own luck is drawn as the engine's is."""

from collections import Counter

import numpy as np
import pytest

from bottune.agents.hackman.random import random
from bottune.games.hackman import match, rules
from bottune.games.hackman.maze import CELL_AT, FLOOR, LEFT, PASS, RIGHT, STARTS, UP, XY
from bottune.games.hackman.state import CHASING, NOBODY, SNIPPET, STATE


def started(seed):
    state = match.blank(STATE)
    rules.start(state, seed)
    return state


def test_random_play_reproduces_the_engines_table():
    games = 20_000
    side = (random, np.zeros((1, 0)), np.zeros(games))
    outcomes = match.play(side, side, np.arange(games), np.zeros(games))
    assert np.mean(outcomes["winner"] == 0) == pytest.approx(0.464, abs=0.031)
    assert np.mean(outcomes["winner"] == NOBODY) == pytest.approx(0.077, abs=0.017)
    assert np.mean(outcomes["winner"] == 1) == pytest.approx(0.459, abs=0.031)
    assert outcomes["snippets"].mean(axis=0) == pytest.approx([1.88, 1.88], abs=0.11)
    assert outcomes["rounds"].mean() == pytest.approx(176.2, abs=1.8)
    assert outcomes["collected"].mean() == pytest.approx(6.06, abs=0.12)
    assert outcomes["dead"].any(axis=1).mean() == pytest.approx(0.54, abs=0.031)


def test_items_fall_evenly_on_the_free_floor():
    firsts = [started(seed)["public"]["things"][SNIPPET, :2].tolist() for seed in range(4000)]
    counts = Counter(cell for pair in firsts for cell in pair)
    assert set(counts) == set(FLOOR.tolist()) - set(STARTS.tolist())
    expected = 8000 / len(counts)
    assert sum((n - expected) ** 2 / expected for n in counts.values()) < 213  # χ², p = 0.001


@pytest.mark.parametrize(("number", "chance"), [(1, 0.2), (101, 0.6), (200, 0.996)])
def test_bugs_chase_ever_more_often_and_otherwise_turn_evenly(number, chance):
    chases, wanderings = 0, Counter()
    for seed in range(1500):
        state = started(seed)
        state["public"]["round_number"] = number
        bugs = state["bugs"]
        bugs["spawned"], bugs["alive"][0], bugs["heading"][0] = 1, True, UP
        bugs["left"][0], bugs["cell"][0] = CELL_AT[9, 6], CELL_AT[9, 5]
        rules.step(state, PASS, PASS)
        if state["luck"]["how"][0] == CHASING:
            chases += 1
            assert bugs["heading"][0] == LEFT
        else:
            wanderings[bugs["heading"][0]] += 1
    assert chases / 1500 == pytest.approx(chance, abs=0.035)
    assert abs(wanderings[LEFT] - wanderings[RIGHT]) <= 3 * wanderings.total() ** 0.5


def test_the_coin_for_a_contested_item_is_fair():
    taken = np.zeros(2)
    for seed in range(1000):
        state = started(seed)
        state["public"]["cell"] = state["public"]["things"][SNIPPET, 0]
        rules.step(state, PASS, PASS)
        taken += state["public"]["snippets"]
    assert taken.sum() == 1000
    assert taken[0] == pytest.approx(500, abs=48)


@pytest.mark.parametrize("move", [LEFT, PASS, -1, 99])
def test_anything_but_a_legal_step_stands_still(move):
    state = started(1)
    rules.step(state, move, UP)
    assert [XY[cell] for cell in state["public"]["cell"]] == [(2, 7), (17, 6)]
