"""A run that is open for writing: begun or resumed, then played to its verdict."""

import os
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from bottune.core.errors import InputError, RunError
from bottune.core.notices import log
from bottune.core.parameters import describe
from bottune.core.task import Task
from bottune.optimize.measure.verdict import play_verdict, verdict_fixtures
from bottune.optimize.runs import lock
from bottune.optimize.runs.records import Candidates, Generation, Identity, Leg
from bottune.optimize.runs.run import State
from bottune.optimize.runs.store import DRAFT, FILE, Store
from bottune.optimize.search.leg import Search, StartFails
from bottune.optimize.settings import Settings, library_version, versions
from bottune.optimize.workers.evaluator import Evaluator
from bottune.optimize.workers.threads import Workers

MANY_TIES = 10
TIE_ADVICE = (
    f"In {MANY_TIES} generations in a row, all candidates tied. Check that the parameters reach"
    " the bot, widen their bounds, score by margin, or choose a closer opponent."
)
SMALLEST_LEG = 4  # games
WEIGHTS_SECONDS = 0.5  # between copies of the answer to the weight file, which fast games outrun


class Watcher:
    """Told how a run goes. This one ignores it."""

    def phase(self, name: str, done: int, total: int) -> None:
        """Tuning or the verdict begins."""

    def games(self, count: int) -> None:
        """More games finished."""

    def generation(self, generation: Generation) -> None:
        """A generation was stored."""


def check_vacant(folder: Path) -> None:
    """Refuse a folder in which a new run would overwrite something or could not write."""
    if os.path.exists(folder / FILE):
        raise InputError(f"{folder} already holds a run; resume it, or choose another folder")
    leftovers = {lock.LOCK, DRAFT, f"{DRAFT}-journal"}  # of a run killed as it began
    try:
        if os.path.lexists(folder) and {path.name for path in folder.iterdir()} - leftovers:
            raise InputError(f"{folder} is not empty; choose another folder for the run")
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None
    nearest = next(p for p in (folder, *folder.absolute().parents) if os.path.exists(p))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise _unwritable(folder, f"{nearest} is no writable folder")


def _unwritable(folder: Path, cause: object) -> InputError:
    return InputError(f"cannot write a run to {folder}: {cause}; choose another folder")


class Session(ExitStack):
    """Holds the run's lock until it is closed."""

    def __init__(self, task: Task, settings: Settings) -> None:
        super().__init__()
        self._task, self._settings = task, settings.checked(task)
        self._versions = versions(task, self._settings.optimizer)

    def begin(
        self, folder: Path | None, identity: Identity, on_created: Callable[[], None] = lambda: None
    ) -> Self:
        """Make a new run; in memory only, if `folder` is None."""
        task = self._task
        self._search = Search(task, self._settings, 0, 0, 0, task.space.pack({}))
        existed = folder is not None and os.path.exists(folder)
        if folder:
            check_vacant(folder)
            self._lock(folder)
            check_vacant(folder)  # another process may have got there first
        facts = self._description() | {
            "identity": asdict(identity),
            "unit": task.unit,
            "gain_unit": task.margin_unit or task.unit,
            "lower_is_better": task.lower_is_better,
            "bottune": library_version("bottune"),
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "status": "paused",  # `running` is read off the lock, so a kill cannot leave it behind
        }
        self._store = Store.create(folder, facts, self._leg(0, ""))
        self.callback(self._store.close)
        on_created()
        try:
            task.prepare()  # it may take a while, and a run stopped meanwhile can be resumed
        except InputError:
            if folder:
                (folder / FILE).unlink()
                (folder / lock.LOCK).unlink()
                if not existed:
                    folder.rmdir()
            raise
        return self

    def resume(self, folder: Path, anyway: bool, how: str) -> Self:
        """Continue a run. `how` tells the user how to ask for `anyway`."""
        self._lock(folder)
        self._store = Store.open(folder, writing=True)
        self.callback(self._store.close)
        state = self.state()
        leg = state.legs[-1]
        if changed := _differences(state.facts, self._description()):
            raise InputError(
                f"{folder} was begun with other settings ({changed}); put them back,"
                " or begin a new run from its weights"
            )
        if self._settings.games < leg.games:
            raise InputError(
                f"games is the run's total, which is already {leg.games:,}; give that or more"
            )
        further = self._settings.games > leg.games
        if state.status == "finished" and not further:
            return self
        changed = _differences(leg.versions, self._versions, either=True)
        if not changed and not further and not self._replay(state):
            changed = "the optimizer no longer proposes the stored candidates"
        if changed and not anyway:
            raise InputError(
                f"{folder} cannot continue exactly ({changed}); put that back, or {how}"
                " to go on from its current answer, marked as such"
            )
        self._task.prepare()
        if changed or further:
            self._begin_leg(state, changed)
        self._store.save(status="paused", error=None)
        return self

    def play(self, workers: Workers, watcher: Watcher, seconds: float | None = None) -> State:
        """Tune until the budget is spent, then play the verdict; or pause after `seconds`."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        evaluator = Evaluator(self._task, workers, watcher.games)
        self.state().refresh_weights()
        if self.state().status != "finished":
            try:
                self._tune(evaluator, watcher, deadline)
            except StartFails as error:
                self._store.save(status="failed", error=str(error))
                raise
            finally:
                with suppress(RunError):  # a full disk has been, or will be, reported
                    self.state().refresh_weights()
            if self._search.done:
                self._finish(evaluator, watcher)
        return self.state()

    def state(self) -> State:
        return State(self._store, running=False)

    def _lock(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.enter_context(lock.acquire(folder))
        except OSError as error:
            raise _unwritable(folder, error.strerror) from None

    def _description(self) -> dict[str, Any]:
        """What may never change within a run."""
        task, settings = self._task, asdict(self._settings)
        del settings["games"]
        return {
            "settings": settings,
            "space": {name: describe(parameter) for name, parameter in task.space.items()},
            "order": list(task.space),
            "opponents": list(task.opponents),
            "seats": task.seats,
            "lower_is_better": task.lower_is_better,
        }

    def _leg(self, number: int, note: str) -> Leg:
        search, games = self._search, self._settings.games
        resolved = search.optimizer.settings
        return Leg(number, search.generation, search.games, games, self._versions, resolved, note)

    def _replay(self, state: State) -> bool:
        leg, start = state.legs[-1], self._task.space.pack({})
        if leg.first_generation:
            start = next(self._store.rows(Generation, leg.first_generation - 1)).answer
        self._search = Search(
            self._task, self._settings, leg.leg, leg.first_generation, leg.first_games, start
        )
        return all(map(self._search.replay, self._store.rows(Candidates, leg.first_generation)))

    def _begin_leg(self, state: State, note: str) -> None:
        number = state.legs[-1].leg + 1
        generation = state.latest.generation + 1 if state.latest else 0
        if self._settings.games < state.games + SMALLEST_LEG:
            raise InputError(
                f"too few games are left to go on; raise games to {state.games + SMALLEST_LEG}"
                " or more"
            )
        start = self._task.space.pack(state.params)
        self._search = Search(self._task, self._settings, number, generation, state.games, start)
        self._store.save(self._leg(number, note), status="paused")

    def _tune(self, evaluator: Evaluator, watcher: Watcher, deadline: float) -> None:
        search, ties, next_copy = self._search, 0, 0.0
        watcher.phase("Tuning", search.games, self._settings.games)
        while not search.done and time.monotonic() < deadline:
            generation, candidates, failures = search.step(evaluator)
            self._store.save(generation, candidates, *failures)
            if self._store.folder and time.monotonic() > next_copy:
                self.state().refresh_weights()
                next_copy = time.monotonic() + WEIGHTS_SECONDS
            watcher.generation(generation)
            ties = ties + 1 if generation.tied else 0
            if ties == MANY_TIES:
                log.warning(TIE_ADVICE)

    def _finish(self, evaluator: Evaluator, watcher: Watcher) -> None:
        state, task, verdict = self.state(), self._task, None
        leg = state.legs[-1].leg
        if games := self._settings.games_of_verdict:
            matches = verdict_fixtures(task, self._search.rivals, games, self._settings.seed, leg)
            watcher.phase("Verdict", 0, 2 * len(matches))
            start, tuned = task.space.pack({}), task.space.pack(state.params)
            verdict = play_verdict(evaluator, matches, start, tuned)
        self._store.save(status="finished", **{f"verdict {leg}": verdict})
        self.state().refresh_weights()


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], either: bool = False) -> str:
    """The first few changes among the keys of `new`, or of either, in words."""
    found = []
    for key in {**old, **new} if either else new:
        before, now = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(now, dict):
            if inner := _differences(before, now, either=True):
                found.append(inner if key in ("settings", "space") else f"{key}: {inner}")
        elif before != now and not (key == "order" and found):
            found.append(f"{key} was {_spoken(before)}, is now {_spoken(now)}")
    return ", ".join(found[:3])


def _spoken(value: Any) -> str:
    return "unset" if value is None else "set" if isinstance(value, dict) else f"{value!r:.60}"
