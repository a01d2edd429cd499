"""Battleship as a `Game`."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bottune.agents.battleship.roster import AGENTS
from bottune.core.agent import Agent
from bottune.core.arrays import Ints
from bottune.core.files import write_file
from bottune.core.game import Exhibition, Game, Played, Player, Side
from bottune.core.parameters import Choice
from bottune.core.space import Params, Space
from bottune.core.task import Results
from bottune.games.battleship import match, recording, rules
from bottune.games.battleship.story import tell_story

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DRAWN_GAMES = 10_000


class Battleship(Game):
    name = "battleship"
    rules_version = rules.RULES_VERSION
    unit = "shots"
    lower_is_better = True
    options = Space(placement=Choice("uniform", rules.PLACEMENTS))
    agents = AGENTS
    solitaire = True
    extras = frozenset({"replay"})

    def seats(self, options: Params) -> int:
        return 1

    def batch_size(self, options: Params, agent: Agent) -> int:
        return 2000

    def play(
        self, options: Params, home: Side, away: Side | None, seeds: Ints, seats: Ints
    ) -> Results:
        shots = match.play(options["placement"], home.agent.policy, home.weights, home.rows, seeds)
        return Results(shots.astype(float))

    def exhibit(self, exhibition: Exhibition) -> Played:
        placement, home = exhibition.options["placement"], exhibition.home.side(1)
        fleet, log = match.record(placement, home.agent.policy, home.weights, exhibition.seed)
        if exhibition.replay:
            write_file(exhibition.replay, recording.dumps(fleet, log))
        return Played([len(log)], tell_story(fleet, log))

    def verify(self, path: Path) -> str:
        games, shots = recording.verify(path)
        return f"{games} game{'s' * (games != 1)} and {shots} shots match"

    def draw(self, figure: "Figure", options: Params, start: Player, tuned: Player) -> str | None:
        axes = figure.subplots()
        seeds = np.arange(DRAWN_GAMES)
        for name, player, colour in (("start", start, "0.5"), ("tuned", tuned, "C0")):
            shots = self.play(options, player.side(len(seeds)), None, seeds, seeds * 0).scores
            finished = np.bincount(shots.astype(int)).cumsum() * 100 / len(seeds)
            label = f"{name}: mean {shots.mean():.1f}, median {np.median(shots):g}"
            axes.step(np.arange(len(finished)), finished, where="post", label=label, color=colour)
        axes.set_xlim(left=rules.SHIP_CELLS)
        axes.set_xlabel("shots")
        axes.set_ylabel("games finished (%)")
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
        return (
            f"Games finished by each shot, on {DRAWN_GAMES:,} {options['placement']} fleets that"
            " were never tuned on. Further left is better."
        )


GAME = Battleship()
