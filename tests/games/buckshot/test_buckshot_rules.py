import pytest

from bottune.games.buckshot import position as pos
from bottune.games.buckshot import terms
from bottune.games.buckshot.options import dealer_options, legal_actions, player_options
from bottune.games.buckshot.rules import after, chance
from bottune.games.buckshot.terms import (
    BEER,
    BLANK,
    DEALER,
    GLASS,
    HANDCUFFS,
    INVERTER,
    LIVE,
    MEDICINE,
    PHONE,
    PLAYER,
    SAW,
    SHOOT_RIVAL,
    SHOOT_SELF,
    STEAL,
    UNKNOWN,
)
from tests.games.buckshot.tables import duel, packed


def table(player="", dealer="", live=2, blank=2, lives=(3, 3), kind=terms.UNIFORM):
    return packed(duel(4, lives, (live, blank), player, dealer), kind)


def play(load, position, *steps):
    for action, outcome in steps:
        assert legal_actions(load, position) >> action & 1
        assert chance(load, position, action, outcome) > 0
        position = after(load, position, action, outcome)
    return position


def names(actions):
    return {terms.action_name(action, DEALER) for action in terms.actions_in(actions)}


@pytest.mark.parametrize(
    ("action", "shell", "lives", "turn"),
    [
        (SHOOT_SELF, BLANK, (3, 3), PLAYER),
        (SHOOT_SELF, LIVE, (2, 3), DEALER),
        (SHOOT_RIVAL, BLANK, (3, 3), DEALER),
        (SHOOT_RIVAL, LIVE, (3, 2), DEALER),
    ],
)
def test_only_a_blank_at_oneself_keeps_the_turn(action, shell, lives, turn):
    end = play(*table(), (action, shell))
    assert (pos.lives(end, PLAYER), pos.lives(end, DEALER), pos.turn(end)) == (*lives, turn)
    assert (pos.shells(end), pos.live_shells(end)) == (3, 2 - shell)


def test_a_saw_outlasts_beer_and_doubles_one_shot():
    end = play(*table("saw beer"), (SAW, 0), (BEER, BLANK), (SHOOT_RIVAL, LIVE))
    assert pos.lives(end, DEALER) == 1
    assert not end & pos.SAWED


def test_handcuffs_keep_one_turn_and_bar_a_second_pair_until_it_passes():
    load, start = table("handcuffs handcuffs", live=3, blank=3)
    again = play(load, start, (HANDCUFFS, 0), (SHOOT_SELF, BLANK), (SHOOT_RIVAL, BLANK))
    assert pos.turn(again) == PLAYER
    assert not legal_actions(load, again) >> HANDCUFFS & 1
    back = play(load, again, (SHOOT_RIVAL, BLANK), (SHOOT_RIVAL, LIVE))
    assert legal_actions(load, back) >> HANDCUFFS & 1


def test_medicine_is_capped_and_can_kill():
    assert pos.lives(play(*table("medicine"), (MEDICINE, 1)), PLAYER) == 4
    assert pos.is_over(play(*table("medicine", lives=(1, 3)), (MEDICINE, 0)))


def test_an_inversion_is_pending_until_the_glass_settles_it():
    load, start = table("inverter glass", live=1, blank=3)
    pending = play(load, start, (INVERTER, 0))
    assert (pos.live_shells(pending), chance(load, pending, GLASS, BLANK)) == (1, 0.75)
    settled = play(load, pending, (GLASS, BLANK))
    assert (pos.live_shells(settled), pos.known_chamber(settled, PLAYER)) == (2, LIVE)
    assert not settled & pos.INVERTED


def test_adrenaline_spends_an_item_from_each_hand():
    end = play(*table("adrenaline", "saw"), (STEAL + SAW, 0))
    assert (pos.hand(end, PLAYER), pos.hand(end, DEALER), end & pos.SAWED) == (0, 0, pos.SAWED)


def test_the_player_cannot_tell_what_the_dealers_phone_said():
    load, start = table(dealer="phone", live=3, blank=3)
    his_turn = play(load, start, (SHOOT_RIVAL, BLANK))
    heard = [play(load, his_turn, (PHONE, outcome)) for outcome in range(2, 10)]
    assert len({pos.view_of(each, DEALER) for each in heard}) == 8
    assert len({pos.view_of(each, PLAYER) for each in heard}) == 1


def test_a_side_knows_the_chamber_by_elimination():
    end = play(*table("phone", live=1, blank=2), (PHONE, 2 << 1 | LIVE))
    assert [pos.known_chamber(end, side) for side in (PLAYER, DEALER)] == [BLANK, UNKNOWN]


def test_the_real_games_phone_names_the_seventh_shell_for_the_eighth():
    def odds(kind):
        load, start = table("phone", live=4, blank=4, kind=kind)
        return [14 * chance(load, start, PHONE, shell << 1) for shell in range(8)]

    assert odds(terms.UNIFORM) == pytest.approx([0, 1, 1, 1, 1, 1, 1, 1])
    assert odds(terms.SCRIPTED) == pytest.approx([0, 1, 1, 1, 1, 1, 2, 0])


def test_a_dealer_who_sawed_and_then_saw_a_blank_still_has_a_move():
    load, start = table(dealer="saw glass", blank=3)
    stuck = play(load, start, (SHOOT_RIVAL, BLANK), (SAW, 0), (GLASS, BLANK))
    assert names(dealer_options(load, stuck)) == {"shoot_player"}


def test_wasteful_moves_are_legal_but_no_option():
    load, start = table("beer phone handcuffs glass saw", live=1, blank=0, lives=(1, 1))
    assert terms.actions_in(player_options(load, start)) == [SHOOT_RIVAL]
    assert len(terms.actions_in(legal_actions(load, start))) == 7
