"""Buckshot Roulette, bound to its agents."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bottune.agents.buckshot import exhibit, policies, recording
from bottune.core.agent import Agent
from bottune.core.arrays import Ints
from bottune.core.game import Exhibition, Game, Played, Player, Side
from bottune.core.jit.kernel import pinned
from bottune.core.parameters import Integer
from bottune.core.space import Params, Space
from bottune.core.task import Results
from bottune.games.buckshot.match import PLAY_GAMES, RULES_VERSION, new_games, play_games
from bottune.games.buckshot.terms import DEALERS, ITEMS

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

    def seats(self, options: Params) -> int:
        return 1

    def batch_size(self, options: Params, agent: Agent) -> int:
        return max(1, int(GAMES_IN_A_BATCH * 3.0 ** (4 - options["depth"]) / options["stages"]))

    def play(
        self, options: Params, home: Side, away: Side | None, seeds: Ints, seats: Ints
    ) -> Results:
        assert away is not None
        states = new_games(seeds, options["stages"], DEALERS.index(away.agent.name))
        pinned(play_games, PLAY_GAMES)(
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

    def exhibit(self, exhibition: Exhibition) -> Played:
        return exhibit.exhibit(exhibition)

    def verify(self, path: Path) -> str:
        return recording.verify(path)

    def draw(self, figure: "Figure", options: Params, start: Player, tuned: Player) -> str | None:
        if tuned.agent is not policies.SEARCH:
            return None
        names = sorted((*ITEMS, "free_slot"), key=lambda name: tuned.params[name])
        rows = np.arange(len(names))
        axes = figure.subplots()
        for player, label, shift, colour in (
            (tuned, "tuned", 0.2, "C0"),
            (start, "start", -0.2, "0.7"),
        ):
            values = [player.params[name] for name in names]
            bars = axes.barh(rows + shift, values, height=0.4, label=label, color=colour)
            axes.bar_label(bars, fmt="%.2f", padding=3, fontsize="x-small")
        axes.set_yticks(rows, [name.replace("_", " ") for name in names])
        axes.axvline(0, color="0.3", linewidth=0.8)
        axes.set_xlabel("utility, in lives")
        axes.margins(x=0.1)
        axes.legend(loc="lower right")
        return (
            "What the search gives for holding each item. A won stage scores"
            f" {tuned.params['win']:.1f} (at the start, {start.params['win']:.1f}) and a lost one"
            f" {-tuned.params['loss']:.1f} ({-start.params['loss']:.1f})."
        )


GAME = Buckshot()
