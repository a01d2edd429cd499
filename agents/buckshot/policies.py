"""The players and dealers, as policies for the match loop."""

from pathlib import Path

import numpy as np

from bottune.agents.buckshot.score import PARAMS, SPACE
from bottune.agents.buckshot.script import scripted_options, share
from bottune.agents.buckshot.search import ALL_PARTS, MINIMISING, SEARCHER, best_action, prepare
from bottune.agents.buckshot.transpositions import ENTRY
from bottune.core.agent import Agent
from bottune.core.arrays import Floats, Ints, Record
from bottune.core.jit.chance import uniform
from bottune.core.jit.kernel import kernel
from bottune.games.buckshot.options import dealer_options, player_options
from bottune.games.buckshot.position import lowest, turn
from bottune.games.buckshot.terms import DEALER, MINIMAX

SEARCHER_WORDS = SEARCHER.itemsize // 8


def new_memories(depth: int) -> Ints:
    """For each side, a searcher followed by a table that suits the depth."""
    entries = 1 << min(2 * depth + 3, 20)
    return np.zeros((2, SEARCHER_WORDS + entries * ENTRY.itemsize // 8), np.int64)


@kernel
def pick(options: int, rng: Record) -> int:
    left, rest = uniform(rng), options
    while True:
        action = lowest(rest)
        rest &= rest - 1
        left -= share(options, action)
        if left < 0.0 or rest == 0:
            return action


@kernel
def random_player(
    load: Record, view: int, depth: int, weights: Floats, rng: Record, memory: Ints
) -> int:
    return pick(player_options(load, view), rng)


@kernel
def uniform_dealer(
    load: Record, view: int, depth: int, weights: Floats, rng: Record, memory: Ints
) -> int:
    return pick(dealer_options(load, view), rng)


@kernel
def scripted_dealer(
    load: Record, view: int, depth: int, weights: Floats, rng: Record, memory: Ints
) -> int:
    return pick(scripted_options(load, view), rng)


@kernel
def model_for(weights: Floats, dealer: int) -> int:
    """The dealer that a search with these weights expects when it faces `dealer`."""
    params: Record = weights.view(PARAMS)[0]
    return dealer if params.dealer else MINIMISING


@kernel
def searching(
    load: Record, view: int, depth: int, weights: Floats, rng: Record, memory: Ints
) -> int:
    """Plays either side. As the dealer, it expects a player who searches too."""
    searcher = memory[:SEARCHER_WORDS].view(SEARCHER)[0]
    table = memory[SEARCHER_WORDS:].view(ENTRY)
    model = MINIMAX if turn(view) == DEALER else model_for(weights, load.dealer)
    prepare(searcher, load, view, weights, model, ALL_PARTS)
    return best_action(searcher, load, table, view, depth)


SEARCH = Agent("search", searching, SPACE, shipped=Path(__file__).parent / "weights/search.json")
PLAYERS = {"search": SEARCH, "random": Agent("random", random_player)}
DEALERS = {
    "uniform": Agent("uniform", uniform_dealer),
    "scripted": Agent("scripted", scripted_dealer),
    "minimax": Agent("minimax", searching, SPACE),
}
