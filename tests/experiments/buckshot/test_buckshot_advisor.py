import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bottune.agents.buckshot.advisor.conversation import HELP, Advisor
from bottune.agents.buckshot.advisor.tracker import NewStage, Playing
from bottune.agents.buckshot.advisor.words import board, command, items_of, listed, result
from bottune.agents.buckshot.score import SPACE
from bottune.agents.buckshot.solver import Solver, Step
from bottune.experiments.cli import run
from bottune.games.buckshot import position as pos
from bottune.games.buckshot.match import act, deal, new_games
from bottune.games.buckshot.options import legal_actions
from bottune.games.buckshot.rules import effect_of
from bottune.games.buckshot.terms import DEALER, GLASS, PHONE, PLAYER, SCRIPTED, actions_in

OPENING = ("3", "1 live 3 blank", "phone, magnifying glass, Adrenalin, pills", "2 beers and a saw")


def advisor(*lines):
    solver = Solver(SPACE.pack({}), SCRIPTED)
    new = Advisor(SCRIPTED, lambda load, position: solver.solve(load, position, 1))
    for line in lines:
        assert "Not taken" not in new.hear(line), line
    return new


def report(state, following, action):
    """Play an action, and tell the advisor as much as the player would see."""
    before, side = state.position, pos.turn(state.position)
    outcome = result(Step(before, action, act(state, action), 1.0))
    secret = side == DEALER and effect_of(action) in (GLASS, PHONE)
    assert "Not taken" not in following.hear(f"{command(action, side)} {'' if secret else outcome}")


def test_it_follows_whole_games_of_any_legal_moves():
    rng = np.random.default_rng(0)
    for state in new_games(np.arange(20), 3, SCRIPTED).view(np.recarray):
        following, kept = advisor(), [0, 0]
        while deal(state):
            if state.loads == 1:
                following.hear(str(state.load.max_lives))
                kept = [0, 0]
            live = pos.live_shells(state.position)
            following.hear(f"{live} {pos.shells(state.position) - live}")
            for side in (PLAYER, DEALER):
                following.hear(listed(items_of(state.load, state.position, side)[kept[side] :]))
            while not pos.is_over(now := state.position):
                if pos.turn(now) == PLAYER:
                    assert following.state.position == pos.view_of(now, PLAYER)
                    assert board(following.state.load, now) == board(state.load, now)
                report(
                    state, following, int(rng.choice(actions_in(legal_actions(state.load, now))))
                )
            kept = [pos.hand(now, side).bit_count() for side in (PLAYER, DEALER)]
        assert isinstance(following.state, NewStage)


@pytest.mark.parametrize(
    ("plain", "spoken"),
    [
        ("phone 3 live", "Burner phone: the 3rd shell is LIVE"),
        ("phone 3 live", "phone third l"),
        ("steal beer blank", "adrenaline:beer b"),
        ("shoot self blank", "I shot myself, it was a blank"),
        ("shoot dealer live", "shoot_dealer live"),
        ("shoot dealer live", "dealer live"),
        ("medicine bad", "expired medicine -1"),
    ],
)
def test_moves_may_be_put_in_other_words(plain, spoken):
    assert advisor(*OPENING, spoken).state.position == advisor(*OPENING, plain).state.position


@pytest.mark.parametrize(
    ("done", "line", "reason"),
    [
        (0, "9", "one number up to 4"),
        (0, "3 4 2", "player_lives is 4"),
        (1, "5 5", "live + blank is 10"),
        (1, "3", "both counts"),
        (2, "bear", "did you mean 'beer'"),
        (2, "9 beers", "over 8 items"),
        (4, "sahw", "did you mean 'saw'"),
        (4, "saw", "player has no saw"),
        (4, "steal phone 2 live", "dealer has no phone"),
        (4, "glass", "`glass live` or `glass blank`"),
        (4, "phone 7 live", "say how it turned out"),
        (4, "dealer shoots me live", "player's turn"),
        (5, "shoot dealer live", "cannot be"),
    ],
)
def test_a_slip_is_explained_and_changes_nothing(done, line, reason):
    following = advisor(*(*OPENING, "phone 2 live")[:done])
    before = following.state
    assert reason in following.hear(line)
    assert following.state is before


def test_undo_goes_back_line_by_line_even_past_the_end_of_a_stage():
    following, states = advisor(), []
    for line in ("2", "2 1", "saw", "", "saw", "shoot dealer live"):
        states.append(following.state)
        reply = following.hear(line)
    assert "You won" in reply
    for state in reversed(states):
        following.hear("undo")
        assert following.state is state
    assert following.hear("undo") == "Nothing to undo."


VOCABULARY = st.sampled_from([*HELP.split(), "adrenaline", "0", "-3", "²", "9" * 30, "\0", "é"])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 4), st.lists(st.lists(VOCABULARY, max_size=3).map(" ".join), max_size=10))
def test_no_line_breaks_it(done, lines):
    following = advisor(*OPENING[:done])
    for line in lines:
        before = following.state
        if "Not taken" in following.hear(line):
            assert following.state is before
        if isinstance(following.state, Playing):
            assert not pos.is_over(following.state.position)


def test_the_command_ranks_the_winning_move_first(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n1 1\nglass, saw\nnone\nglass live\n"))
    assert run(["advise"]) == 0
    last_ranking = capsys.readouterr().out.split("Best first")[-1].splitlines()
    assert last_ranking[1].endswith("saw")
