"""A game, an agent and its rivals as a `Task`."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from bottune.core.agent import Agent
from bottune.core.arrays import Ints
from bottune.core.errors import pick
from bottune.core.game import Game, Player, Side
from bottune.core.registry import load_game
from bottune.core.space import Params, Space
from bottune.core.task import join
from bottune.optimize import Matches, Results, Task
from bottune.optimize.settings import library_version


class GameTask(Task):
    def __init__(
        self, game: Game, agent: Agent, options: Params, rivals: Mapping[str, Player], space: Space
    ) -> None:
        self.game, self.agent, self.options, self.rivals = game, agent, options, dict(rivals)
        self.name, self.space = game.name, space
        self.seats = game.seats(options)
        self.opponents = tuple(rivals)
        self.duels = not game.solitaire and not game.dealers
        self.lower_is_better = game.lower_is_better
        self.unit, self.margin_unit = game.unit, game.margin_unit
        self.batch_size = max(1, game.batch_size(options, agent))
        # A stored space may lack parameters that the agent has since gained.
        self._columns = None if list(space) == list(agent.space) else _columns(space, agent)
        self._rival_sides = [rival.side(0) for rival in rivals.values()]

    @property
    def source(self) -> dict[str, Any]:
        """JSON for `rebuild`. It holds the rivals' values, since shipped ones may change."""
        rivals = {
            label: {
                "agent": rival.agent.name,
                "version": rival.agent.version,
                "params": rival.params,
            }
            for label, rival in self.rivals.items()
        }
        return {
            "game": self.name,
            "agent": self.agent.name,
            "options": self.options,
            "rivals": rivals,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuild, (self.source, self.space)  # a pickled kernel would lose its cache

    def versions(self) -> Mapping[str, str]:
        agents = [self.agent, *(rival.agent for rival in self.rivals.values())]
        return {
            "numba": library_version("numba"),
            f"{self.name} rules": str(self.game.rules_version),
            **{f"agent {agent.name}": str(agent.version) for agent in agents},
        }

    def prepare(self) -> None:
        rivals = ~np.arange(len(self.opponents)) if self.opponents else np.zeros(1, np.int64)
        zeros = np.zeros_like(rivals)
        matches = Matches(self.space.pack({})[None], zeros, zeros, zeros, rivals)
        compiler = ThreadPoolExecutor(1)  # the main thread stays free to answer Ctrl-C
        compiler.submit(self.play, matches).result()
        compiler.shutdown()

    def play(self, matches: Matches) -> Results:
        kinds = np.minimum(matches.rivals, 0)  # all rows of weights are one agent: ours
        if (kinds == kinds[0]).all():
            return self._play_one_rival(matches)
        places = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
        results = join([self._play_one_rival(matches[place]) for place in places])
        back = np.argsort(np.concatenate(places))
        wins, margins, forfeits, rival_forfeits = (
            column if column is None else column[back]
            for column in (results.wins, results.margins, results.forfeits, results.rival_forfeits)
        )
        return Results(results.scores[back], wins, margins, {}, forfeits, rival_forfeits)

    def _play_one_rival(self, matches: Matches) -> Results:
        weights = np.require(matches.weights, np.float64, ["C", "W"])
        if self._columns is not None:
            weights = np.tile(self.agent.space.pack({}), (len(weights), 1))
            weights[:, self._columns] = matches.weights
        home = Side(self.agent, weights, _own(matches.candidates))
        away = None
        if matches.rivals[0] < 0:
            fixed = self._rival_sides[~matches.rivals[0]]
            away = Side(fixed.agent, fixed.weights, np.zeros(len(matches), np.int64))
        elif self.duels:
            away = Side(self.agent, weights, _own(matches.rivals))
        return self.game.play(self.options, home, away, _own(matches.seeds), _own(matches.seats))


def _columns(space: Space, agent: Agent) -> list[int]:
    kind, own = f"{agent.name} parameter", agent.space
    return [
        column for name in space for column in range(own.size)[own.slices[pick(kind, name, own)]]
    ]


def _own(column: Ints) -> Ints:
    """Kernels are compiled for plain, writable arrays only."""
    return np.require(column, np.int64, ["C", "W"])


def rebuild(source: Mapping[str, Any], space: Space) -> GameTask:
    """The task that `source` describes, over a stored space."""
    game, options = load_game(source["game"]).configured(source["options"])
    agent = game.find_agent(source["agent"])
    rivals = {}
    for label, stored in source["rivals"].items():
        rival = game.find_rival(stored["agent"], agent).at(stored.get("version", 1))
        rivals[label] = Player(rival, rival.space.check(stored["params"]))
    return GameTask(game, agent, options, rivals, space)
