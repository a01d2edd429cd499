"""What programs and Python functions share as tasks: rivals, retries, a trial and versions."""

import time
import weakref
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bottune.core.errors import InputError
from bottune.core.notices import log
from bottune.core.space import Params, Space
from bottune.core.task import by_candidate
from bottune.core.wording import plain
from bottune.experiments.external import watch
from bottune.experiments.external.processes import Output, Processes
from bottune.experiments.external.results import Outcome, Seating, Unreadable
from bottune.experiments.external.table import Setup
from bottune.optimize import Failure, Matches, Results, Task

TRIAL_SEEDS = (1, 2, 3)  # a referee that fails on one map in a hundred can still be tuned with
QUOTED_STDERR = 160  # characters


@dataclass(frozen=True)
class Call:
    params: Params
    seeds: list[int]
    seat: int
    rival: str | Params | None  # an opponent's name, or the values of another copy of the bot


class OutsideTask(Task):
    """Subclasses set `seats`, `duels` and `is_batched`."""

    is_batched = False
    batch_size = 1  # so that a free worker always takes the next game

    def __init__(self, setup: Setup, space: Space) -> None:
        self.setup, self.space, self.name = setup, space, setup.name
        self.format, self.lower_is_better = setup.result()
        self.unit = self.format.unit
        names = setup.table.opponents if setup.against is None else setup.against
        self.opponents = (*names, *setup.old_selves)
        self._rivals: list[str | Params] = [*names, *setup.old_selves.values()]
        self._processes = Processes()
        self._stamps: dict[str, tuple[int, int]] | None = None
        weakref.finalize(self, self._processes.close)

    @abstractmethod
    def _attempt(self, call: Call) -> list[Outcome] | Failure:
        """Make the call once."""

    @abstractmethod
    def _named_files(self) -> Iterable[str]:
        """Names that may be those of the bot's files."""

    @abstractmethod
    def describe(self, call: Call) -> str:
        """The call, as its author would write it."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.setup, self.space)

    def cancel(self) -> None:
        self._processes.close()

    def prepare(self) -> None:
        if self._stamps is not None:
            return
        setup = self.setup
        asked = [name for each in setup.table.watch for name in setup.matching("watch", each)]
        names = [*self._named_files(), *asked]
        before = watch.stamps(setup.folder, names)
        try:
            trials = [self._try_start(rival) for rival in self._trial_rivals()]
        except BaseException:
            self.cancel()
            raise
        if trials[0].margin is not None:
            self.margin_unit = self.format.margin_unit
        if any(trial.crashed for trial in trials):
            log.warning("Warning: the referee reports that the start values crashed in a trial.")
        # A file that the games themselves write, such as a log, is no part of the bot.
        self._stamps = dict(before.items() & watch.stamps(setup.folder, names).items())

    def _trial_rivals(self) -> list[str | Params | None]:
        own = [self.space.start] if self.duels else []
        return [*self._rivals[: len(self.opponents)], *own] or [None]

    @property
    def watched(self) -> list[str]:
        return sorted(self._stamps or ())

    def versions(self) -> Mapping[str, str]:
        self.prepare()
        found = {f"parameters.{name}": text for name, text in self.setup.declared.items()}
        found |= {f"switch of {name}": text for name, text in self.setup.switches.items()}
        found |= _flattened("task", self.setup.table.model_dump(exclude={"watch"}))
        for name in self.watched:
            found[f"the hash of {name}"] = watch.digest(self.setup.folder / name)
        return found

    def play(self, matches: Matches) -> Results:
        alike = defaultdict(list)
        columns = (matches.candidates.tolist(), matches.rivals.tolist(), matches.seats.tolist())
        for place, kind in enumerate(zip(*columns, strict=True)):
            alike[kind].append(place)
        outcomes: dict[int, Outcome] = {}
        failures: dict[int, Failure] = {}
        most = self.setup.table.batch if self.is_batched else 1
        for places in alike.values():
            for part in (places[first : first + most] for first in range(0, len(places), most)):
                played = self._call(self.call_for(matches[np.array(part)]))
                if isinstance(played, Failure):
                    failures |= dict.fromkeys(part, played)
                else:
                    outcomes.update(zip(part, played, strict=True))
        return self._results([outcomes.get(place) for place in range(len(matches))], failures)

    def call_for(self, matches: Matches) -> Call:
        """The call for matches that differ only in their seeds."""
        params = self.space.unpack(matches.weights[matches.candidates[0]])
        seeds, seat, rival = matches.seeds.tolist(), int(matches.seats[0]), matches.rivals[0]
        if rival < 0:
            return Call(params, seeds, seat, self._rivals[~rival])
        other = self.space.unpack(matches.weights[rival]) if self.duels else None
        return Call(params, seeds, seat, other)

    def _call(self, call: Call) -> list[Outcome] | Failure:
        """Make the call, and once more if it fails."""
        played = self._attempt(call)
        if isinstance(played, Failure):
            played = self._attempt(call)
        self._processes.check_open()  # a game that we cut short is no failure
        return played

    def _batches(self, matches: Matches, workers: int) -> Iterator[Matches]:
        self._warn_of_changes()
        if not self.is_batched:
            yield from super()._batches(matches, workers)
            return
        # The cuts ignore `workers`: a program may well derive a batch's games from its first seed.
        for own in by_candidate(matches):
            size = self.setup.table.batch * self.seats * len(np.unique(own.rivals))
            for cut in range(0, len(own), size):
                yield own[cut : cut + size]

    def _results(self, outcomes: list[Outcome | None], failures: dict[int, Failure]) -> Results:
        scores, wins, margins = (
            np.array([each and getattr(each, key) for each in outcomes], np.float64)
            for key in ("score", "win", "margin")
        )
        known_wins = None if np.isnan(wins).all() else wins
        if not self.margin_unit:
            return Results(scores, known_wins, None, failures)
        crashes = np.array([each is not None and each.crashed for each in outcomes], np.float64)
        return Results(scores, known_wins, margins, failures, crashes)

    def _outcomes(self, call: Call, values: list[Any]) -> list[Outcome]:
        seating = Seating(call.seat, self.seats, self.lower_is_better)
        outcomes = [self.format.outcome(value, seating) for value in values]
        # Leads and bare ranks are in different units, so one run cannot mix them.
        if self.margin_unit and any(each.margin is None for each in outcomes):
            raise Unreadable("the result lacks the scores that the first game gave")
        return outcomes

    def _try_start(self, rival: str | Params | None) -> Outcome:
        deadline = time.monotonic() + self.setup.table.timeout
        failures = []
        for seed in TRIAL_SEEDS:
            played = self._call(Call(self.space.start, [seed], 0, rival))
            if not isinstance(played, Failure):
                return played[0]
            failures.append(played)
            if time.monotonic() > deadline:
                break
        against = f" against {rival}" if isinstance(rival, str) else ""
        raise InputError(
            f"{self.setup.config}: the start values fail{against}: {failures[0].message};"
            f" see why with: {failures[0].command}"
        )

    def _warn_of_changes(self) -> None:
        known = self._stamps or {}
        now = watch.stamps(self.setup.folder, known)
        for name in [name for name in known if now.get(name) != known[name]]:
            log.warning("Warning: %s was just rewritten, so later games may differ.", plain(name))
            del known[name]


def failure(cause: object, output: Output, command: str) -> Failure:
    """A failure whose message ends with the last thing said on stderr."""
    said = output.stderr.strip().rpartition("\n")[2].strip()[-QUOTED_STDERR:]
    message = f"{cause} (stderr: {said})" if said and said not in str(cause) else str(cause)
    return Failure(plain(message), command, output.stderr)


def _flattened(key: str, value: Any) -> dict[str, str]:
    """One entry for each word, so that a change is named exactly."""
    if isinstance(value, dict):
        parts = [_flattened(f"{key}.{name}", each) for name, each in value.items()]
    elif isinstance(value, list):
        parts = [_flattened(f"{key}[{place}]", each) for place, each in enumerate(value)]
    else:
        return {} if value is None else {key: str(value)}
    return {name: text for part in parts for name, text in part.items()}
