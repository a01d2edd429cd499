import numba
import numpy as np

from bottune.agents.buckshot.one_game import bot
from bottune.agents.buckshot.policies import SEARCH, pick
from bottune.agents.buckshot.solver import Solver
from bottune.core.game import Player
from bottune.core.jit.kernel import compiled_for
from bottune.games.buckshot import position as pos
from bottune.games.buckshot.match import PLAY_GAMES, new_games, play_games
from bottune.games.buckshot.openings import Opening
from bottune.games.buckshot.options import player_options
from bottune.games.buckshot.rules import after
from bottune.games.buckshot.terms import BLANK, LIVE, PHONE, SHOOT_RIVAL, UNIFORM

OWN, OTHERS = 0, 1


def test_the_players_choice_ignores_what_the_dealers_phone_said():
    load, start = Opening(2, 1, 1, 2, 4, [], [PHONE]).set_up()
    state = new_games(np.array([0]), 1, UNIFORM).view(np.recarray)[0]
    state.load = load
    fair, peeking = set(), set()
    for next_shell in (BLANK, LIVE):
        position = start
        for step in ((SHOOT_RIVAL, BLANK), (PHONE, 1 << 1 | next_shell), (SHOOT_RIVAL, BLANK)):
            position = after(load, position, *step)
        state.position = position
        fair.add(bot(Player(SEARCH, SEARCH.space.start), 4)(state))
        peeking.add(Solver(SEARCH.space.pack({})).solve(load, position, 4).action)
    assert (len(fair), len(peeking)) == (1, 2)


@numba.njit
def spy(load, view, depth, weights, rng, memory):
    own = pos.seen(view, pos.turn(view))
    memory[OWN] += own != 0
    memory[OTHERS] += (pos.seen(view, 1 - pos.turn(view)) | pos.seen_live(view) & ~own) != 0
    return pick(player_options(load, view), rng)


def test_the_match_loop_shows_each_side_only_its_own_shells():
    seeds, memories = np.arange(2000), np.zeros((2, 2), np.int64)
    side = (spy, np.zeros((1, 0)), 0 * seeds)
    compiled_for(play_games, PLAY_GAMES)(new_games(seeds, 1, UNIFORM), *side, *side, 4, memories)
    assert memories[:, OWN].min() > 500
    assert not memories[:, OTHERS].any()
