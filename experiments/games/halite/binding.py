"""Halite III for the command line and the optimizers."""

import numpy as np

from bottune.agents.halite.roster import AGENTS
from bottune.core.agent import Agent
from bottune.core.arrays import Ints
from bottune.core.parameters import Choice
from bottune.core.space import Params, Space
from bottune.experiments.games.game import Exhibition, Game, Played, Side
from bottune.games.halite.match import Match, play_games
from bottune.games.halite.rules import RULES_VERSION
from bottune.games.halite.view import PLAYER_COUNTS, SIZES
from bottune.optimize import Results


class Halite(Game):
    name = "halite"
    rules_version = RULES_VERSION
    unit = "halite banked"
    margin_unit = "lead in % of the map's halite"
    options = Space(players=Choice(2, PLAYER_COUNTS), size=Choice(32, SIZES))
    agents = AGENTS

    def seats(self, options: Params) -> int:
        return options["players"]

    def batch_size(self, options: Params, agent: Agent) -> int:
        return max(2, 24 * 32**2 // (options["size"] ** 2 * options["players"]))

    def play(
        self, options: Params, home: Side, away: Side | None, seeds: Ints, seats: Ints
    ) -> Results:
        players = options["players"]
        ours, theirs = ((s.agent.policy, s.weights, s.rows) for s in (home, away or home))
        outcomes = play_games(options["size"], players, ours, theirs, seeds, seats)
        games = np.arange(len(seeds))
        banks = outcomes["scores"][games, seats].astype(np.float64)
        rivals = (outcomes["scores"].sum(axis=1) - banks) / (players - 1)
        wins = (outcomes["ranks"][games, seats] == 1).astype(np.float64)
        return Results(banks, wins, 100 * (banks - rivals) / outcomes["map_halite"])

    def exhibit(self, exhibition: Exhibition) -> Played:
        size, players = exhibition.options["size"], exhibition.options["players"]
        seated = [exhibition.home] + [exhibition.away or exhibition.home] * (players - 1)
        seats = [(each.agent.policy, each.agent.space.pack(each.params)) for each in seated]
        match = Match(size, players, exhibition.seed)
        while not match.over:
            match.decide(seats)
            match.advance()
        return Played(match.standings["score"].tolist(), "")


GAME = Halite()
