"""Buckshot Roulette, bound to its agents."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bottune.agents.buckshot import one_game, policies, recording
from bottune.agents.buckshot.figures import draw_items
from bottune.core.agent import Agent
from bottune.core.arrays import Ints
from bottune.core.game import Game, GameSetup, Played, Player, Side
from bottune.core.jit.kernel import compiled_for
from bottune.core.parameters import Integer
from bottune.core.space import Params, Space
from bottune.core.task import Results
from bottune.games.buckshot.match import PLAY_GAMES, RULES_VERSION, new_games, play_games
from bottune.games.buckshot.terms import DEALERS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Deeper, one game could outlast a prompt Ctrl-C. `solve` and `advise` go to any depth.
DEEPEST = 10
GAMES_IN_A_BATCH = 100  # at depth 4; each further action makes a game about three times slower


class Buckshot(Game):
    name = "buckshot"
    rules_version = RULES_VERSION
    unit = "stages won"
    options = Space(depth=Integer(4, 1, DEEPEST), stages=Integer(1, 1, 3))
    agents = policies.PLAYERS
    dealers = policies.DEALERS
    extras = frozenset({"replay", "interactive"})
    presets = Path(__file__).parent / "presets"

    def seats(self, options: Params) -> int:
        return 1

    def batch_size(self, options: Params, agent: Agent) -> int:
        return max(1, int(GAMES_IN_A_BATCH * 3.0 ** (4 - options["depth"]) / options["stages"]))

    def play(
        self, options: Params, home: Side, away: Side | None, seeds: Ints, seats: Ints
    ) -> Results:
        assert away is not None
        states = new_games(seeds, options["stages"], DEALERS.index(away.agent.name))
        compiled_for(play_games, PLAY_GAMES)(
            states,
            home.agent.policy,
            np.ascontiguousarray(home.weights),
            np.ascontiguousarray(home.rows),
            away.agent.policy,
            np.ascontiguousarray(away.weights),
            np.ascontiguousarray(away.rows),
            options["depth"],
            policies.new_memories(options["depth"]),
        )
        won = states["won"].astype(np.float64)
        return Results(scores=won, wins=(won == options["stages"]).astype(np.float64))

    def play_one(self, setup: GameSetup) -> Played:
        return one_game.play_one(setup)

    def verify(self, path: Path) -> str:
        return recording.verify(path)

    def draw(self, figure: "Figure", options: Params, start: Player, tuned: Player) -> str | None:
        return draw_items(figure, start, tuned)


GAME = Buckshot()
