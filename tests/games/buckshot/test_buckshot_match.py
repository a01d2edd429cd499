from collections import Counter

import numpy as np
import pytest

from bottune.games.buckshot import position as pos
from bottune.games.buckshot.match import CAPS, act, deal, new_games
from bottune.games.buckshot.options import legal_actions
from bottune.games.buckshot.rules import chance
from bottune.games.buckshot.terms import SAW, SCRIPTED, SHOOT_RIVAL, UNIFORM, actions_in


def games(count, stages=1, dealer=UNIFORM):
    return new_games(np.arange(count), stages, dealer).view(np.recarray)


def items(state, side):
    slots = pos.hand(state.position, side)
    return [int(item) for slot, item in enumerate(state.load["items"][side]) if slots >> slot & 1]


def shoot_it_out(state):
    while not pos.is_over(state.position):
        act(state, SHOOT_RIVAL)


def test_first_loads_are_dealt_evenly():
    lives, shells, draws, chambers = Counter(), Counter(), Counter(), Counter()
    for state in games(3000):
        deal(state)
        total = pos.shells(state.position)
        assert pos.live_shells(state.position) == total // 2 == int(state.order).bit_count()
        assert len(items(state, 0)) == len(items(state, 1))
        lives[int(state.load.max_lives)] += 1
        shells[total] += 1
        draws[len(items(state, 0))] += 1
        if total == 4:
            chambers[int(state.order)] += 1
    assert lives == pytest.approx(dict.fromkeys(range(2, 5), 1000), rel=0.1)
    assert shells == pytest.approx(dict.fromkeys(range(2, 9), 3000 / 7), rel=0.15)
    assert draws == pytest.approx(dict.fromkeys(range(2, 6), 750), rel=0.12)
    assert chambers == pytest.approx(dict.fromkeys([3, 5, 6, 9, 10, 12], 3000 / 42), rel=0.4)


@pytest.mark.parametrize(("dealer", "late_saws"), [(UNIFORM, False), (SCRIPTED, True)])
def test_items_survive_a_reload_within_their_caps(dealer, late_saws):
    saws = set()
    for state in games(200, dealer=dealer):
        kept = [[], []]
        while deal(state):
            for side in range(2):
                hand = items(state, side)
                assert hand[: len(kept[side])] == kept[side]
                assert len(hand) >= min(8, len(kept[side]) + 2)
                assert all(hand.count(item) <= CAPS[item] for item in hand)
                if state.load.max_lives == 2 and SAW in hand:
                    saws.add(state.load.number > 1)
                kept[side] = hand
            shoot_it_out(state)
    assert saws == ({True} if late_saws else set())


def test_three_stages_end_at_the_first_death_and_start_afresh():
    won = set()
    for state in games(100, stages=3):
        while deal(state):
            if state.load.number == 1:
                assert len(items(state, 0)) <= 5
                assert {pos.lives(state.position, side) for side in (0, 1)} == {
                    state.load.max_lives
                }
            shoot_it_out(state)
        assert (state.won == 3) == (pos.lives(state.position, 0) > 0)
        won.add(int(state.won))
    assert won == {0, 1, 2, 3}


def test_whatever_is_played_the_true_shells_agree_with_the_position():
    rng = np.random.default_rng(0)
    for state in games(300):
        while deal(state):
            while not pos.is_over(before := state.position):
                action = int(rng.choice(actions_in(legal_actions(state.load, before))))
                assert chance(state.load, before, action, act(state, action)) > 0
                seen = pos.seen(state.position, 0) | pos.seen(state.position, 1)
                assert state.order & seen == pos.seen_live(state.position)
                assert int(state.order).bit_count() == pos.live_shells(state.position)
