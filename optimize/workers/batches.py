"""What all kinds of workers have in common: playing a batch, and packing batches for a journey."""

import traceback
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np

from bottune.core.errors import InputError, RunError
from bottune.core.task import Failure, Matches, Results, Task, join

BUNDLE_SECONDS = 0.25  # of games sent to another process at once, which costs milliseconds
MOST_BUNDLES = 64  # for each worker, at once


class Workers(Protocol):
    @property
    def count(self) -> int:
        """How many batches can be played at once."""

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        """Start on the batches, behind any earlier ones. Their results come in order."""

    def close(self) -> None: ...


def play_batch(task: Task, matches: Matches) -> Results:
    """Play a batch. An exception fails only the matches that raise it."""
    try:
        results = task.play(matches)
    except (InputError, RunError):
        raise
    except Exception as error:
        if len(matches) == 1:
            return _raised(error)
        return join([play_batch(task, matches[i : i + 1]) for i in range(len(matches))])
    return checked(results, len(matches), f"{task.name}: play must return")


def checked(results: object, matches: int, demand: str) -> Results:
    if not isinstance(results, Results) or any(
        column is not None and np.shape(column) != (matches,)
        for name, column in vars(results).items()
        if name != "failures"
    ):
        raise InputError(f"{demand} Results with one entry for each match")
    return results


def _raised(error: Exception) -> Results:
    message = " ".join(f"{type(error).__name__}: {error}".split())
    failure = Failure(message, output="".join(traceback.format_exception(error)))
    return Results(np.full(1, np.nan), failures={0: failure})


class Bundler:
    """Packs batches into bundles of equally many games: one a worker, or more if they are long."""

    def __init__(self) -> None:
        self._games, self._seconds = 0.0, 0.0

    def timed(self, games: int, seconds: float) -> None:
        self._games, self._seconds = 0.99 * self._games + games, 0.99 * self._seconds + seconds

    def bundles(self, batches: Sequence[Matches], workers: int) -> list[list[Matches]]:
        ends, each = np.cumsum([len(batch) for batch in batches]), MOST_BUNDLES
        if self._games:
            seconds = ends[-1] * self._seconds / self._games / workers
            each = min(each, max(1, round(seconds / BUNDLE_SECONDS)))
        shares = np.linspace(0, ends[-1], each * workers + 1)
        middles = ends - np.diff(ends, prepend=0) / 2
        cuts = np.unique(np.searchsorted(middles, shares)).tolist()
        return [list(map(trimmed, batches[first:end])) for first, end in pairwise(cuts)]


def trimmed(matches: Matches) -> Matches:
    """The same matches, without the rows of weights that they do not use."""
    is_row = matches.rivals >= 0
    used = np.union1d(matches.candidates, matches.rivals[is_row])
    rivals = np.where(is_row, np.searchsorted(used, matches.rivals), matches.rivals)
    candidates = np.searchsorted(used, matches.candidates)
    return Matches(matches.weights[used], matches.seeds, matches.seats, candidates, rivals)
