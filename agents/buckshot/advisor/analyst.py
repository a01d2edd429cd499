"""The solver as the command line sets it up, and its answers as text and JSON."""

import math
from typing import Any

from bottune.agents.buckshot.advisor.words import board, narrate, ranked
from bottune.agents.buckshot.game import GAME
from bottune.agents.buckshot.policies import SEARCH, model_for
from bottune.agents.buckshot.recording import step_as_json
from bottune.agents.buckshot.search import MINIMISING
from bottune.agents.buckshot.solver import Solution, Solver, Step
from bottune.core.arrays import Record
from bottune.core.errors import pick
from bottune.core.host import Host
from bottune.games.buckshot.openings import Entry
from bottune.games.buckshot.terms import DEALERS, MOST_ACTIONS, UNIFORM, action_name

MODELS = (*DEALERS, "minimising")
DECIMALS = 9  # later ones depend on the order of summing, and so on the threads


def _rounded(value: float) -> float:
    return round(value, DECIMALS) + 0.0  # never -0.0


class Analyst:
    def __init__(
        self,
        host: Host,
        weights: str,
        against: str | None,
        depth: int | None,
        seconds: float | None,
        workers: int | None,
    ) -> None:
        workers = host.workers(workers)
        self._depth = min(depth or MOST_ACTIONS, MOST_ACTIONS)
        self._seconds = math.inf if seconds is None else seconds
        options = {"depth": self._depth, "stages": 1}
        row = SEARCH.space.pack(host.params(GAME, SEARCH, options, weights))
        if against is None:
            self._model = model_for(row, UNIFORM)
        else:
            self._model = MODELS.index(pick("dealer", against, MODELS))
        self.dealer = UNIFORM if self._model == MINIMISING else self._model
        self._solver = Solver(row, self._model, workers=workers)

    def solve(self, load: Record, position: int) -> Solution:
        return self._solver.solve(load, position, self._depth, self._seconds)

    def _study(self, entry: Entry) -> tuple[Record, Solution, list[Step]]:
        load, position = entry.opening.set_up(self.dealer)
        solution = self.solve(load, position)
        return load, solution, self._solver.best_line(load, position, solution)

    def as_json(self, entry: Entry) -> dict[str, Any]:
        load, solution, line = self._study(entry)
        name = entry.notes.get("id")
        return {
            **({"id": name} if isinstance(name, str | int) else {}),
            "value": _rounded(solution.value),
            "action": action_name(solution.action),
            "action_values": {action_name(a): _rounded(v) for a, v in solution.values.items()},
            "depth": solution.depth,
            "complete": solution.complete,
            "line": [step_as_json(load, step) for step in line],
        }

    def as_text(self, entry: Entry) -> str:
        load, solution, line = self._study(entry)
        return "\n".join(
            [
                f"{entry.place}, against the {MODELS[self._model]} dealer:",
                board(load, line[0].position),
                ranked(solution),
                "Best line, if chance does what is likeliest:",
                *(f"  {step.odds:9.0%}  {narrate(load, step)}" for step in line),
            ]
        )
