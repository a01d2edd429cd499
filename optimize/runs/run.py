"""A stored run, read without disturbing whoever is writing it."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bottune.core.errors import InputError, RunError
from bottune.core.files import read_bytes, write_file
from bottune.core.parameters import rebuild
from bottune.core.space import Params, Space
from bottune.core.weights import WeightFile, WeightSet
from bottune.optimize.runs import lock, tables
from bottune.optimize.runs.records import Candidates, Generation, Identity, Leg
from bottune.optimize.runs.store import Row, Store
from bottune.optimize.settings import Settings

if TYPE_CHECKING:
    import pandas

WEIGHTS = "weights.json"


@dataclass(frozen=True)
class Result:
    """Where a run stands. The last five fields are None until the verdict has been played."""

    params: Params
    games: int
    status: str
    verdict: str | None
    gain: float | None
    gain_ci: tuple[float, float] | None
    score: float | None  # of `params`, in the verdict's fresh games
    score_ci: tuple[float, float] | None


class State:
    """A run's facts and latest generation, at one moment."""

    def __init__(self, store: Store, running: bool) -> None:
        self.folder = store.folder
        with store.snapshot():
            self.facts = store.facts()
            self.legs = list(store.rows(Leg))
            self.latest = store.last(Generation)
        self.identity = Identity(**self.facts["identity"])
        self.settings = Settings(games=self.legs[-1].games, **self.facts["settings"])
        self.space = Space({name: rebuild(each) for name, each in self.facts["space"].items()})
        self.verdict: dict[str, Any] | None = self.facts.get(f"verdict {self.legs[-1].leg}")
        stored = self.facts["status"]
        self.status: str = "running" if running and stored != "finished" else stored
        self.games = self.latest.games if self.latest else 0
        self.params = self.space.unpack(self.latest.answer) if self.latest else self.space.start

    def rows(self, kind: type[Row]) -> Iterator[Row]:
        """A table of a run on disk, up to this state's generation."""
        assert self.folder is not None
        end = self.latest.generation if self.latest else -1
        with closing(Store.open(self.folder)) as store:
            yield from (row for row in store.rows(kind) if getattr(row, "generation", -1) <= end)

    @property
    def result(self) -> Result:
        verdict = self.verdict or {}
        tuned = verdict.get("tuned", {})
        gain_ci, score_ci = verdict.get("gain_ci"), tuned.get("score_ci")
        return Result(
            self.params,
            self.games,
            self.status,
            verdict.get("verdict"),
            verdict.get("gain"),
            gain_ci and tuple(gain_ci),
            tuned.get("score"),
            score_ci and tuple(score_ci),
        )

    @property
    def command(self) -> str:
        """The shell line that repeats the run; empty for one begun from Python."""
        totals = list(dict.fromkeys(leg.games for leg in self.legs))
        extensions = [f"bottune resume --games {games}" for games in totals[1:]]
        return self.identity.command and " && ".join([self.identity.command, *extensions])

    @property
    def weight_file(self) -> WeightFile:
        who, result = self.identity, self.result
        origin = {
            "command": self.command,
            "optimizer": self.settings.optimizer,
            "seed": self.settings.seed,
            "games": self.games,
            "verdict": result.verdict,
            "gain": result.gain,
            "gain_ci": result.gain_ci,
            "gain_unit": self.facts["gain_unit"],
        }
        sets = [WeightSet(who.options, self.params, origin)]
        return WeightFile(who.task, who.agent, who.agent_version, sets)

    def refresh_weights(self) -> None:
        """Bring the run's weight file up to date; a kill can leave it a moment behind."""
        if self.folder is None:
            return
        path, text = self.folder / WEIGHTS, self.weight_file.dumps()
        try:
            if not path.is_file() or read_bytes(path) != text.encode():
                write_file(path, text)
        except InputError as error:
            raise RunError(f"{error}, then resume") from None


def read_state(folder: Path) -> State:
    running = lock.is_held(folder)
    with closing(Store.open(folder)) as store:
        return State(store, running)


@dataclass(frozen=True)
class Run(Result):
    """A run folder as it was when loaded: its result, and its log as pandas tables."""

    _state: State

    def __repr__(self) -> str:
        return f"<Run {self._state.folder}: {self.status}, {self.games:,} games>"

    @property
    def space(self) -> Space:
        return self._state.space

    @cached_property
    def generations(self) -> "pandas.DataFrame":
        """One row for each generation. Its answer so far is in the columns `params.NAME`."""
        return tables.frame(tables.generations(self.space, self._state.rows(Generation)))

    @cached_property
    def candidates(self) -> "pandas.DataFrame":
        """One row for each candidate, with its values in the columns `params.NAME`."""
        return tables.frame(tables.candidates(self.space, self._state.rows(Candidates)))


def load_run(path: str | os.PathLike[str]) -> Run:
    """Open a run folder, even while it is being tuned."""
    state = read_state(Path(path))
    return Run(**vars(state.result), _state=state)
