"""Where batches of matches are played. Threads suffice, since kernels release the GIL."""

import os
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol

import numpy as np

from bottune.core.errors import InputError, RunError
from bottune.core.task import Failure, Matches, Results, Task, join

MOST_WORKERS = 1024


class Workers(Protocol):
    @property
    def count(self) -> int:
        """How many batches can be played at once."""

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        """`play_batch` for each batch, yielded in order."""

    def close(self) -> None: ...


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Threads:
    def __init__(self, count: int) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MOST_WORKERS:
            raise InputError(f"workers {count!r} is out of bounds; use 1 to {MOST_WORKERS}")
        self.count = count
        self._pool = ThreadPoolExecutor(count, "bottune") if count > 1 else None

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        return (self._pool.map if self._pool else map)(partial(play_batch, task), batches)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


def _raised(error: Exception) -> Results:
    message = " ".join(f"{type(error).__name__}: {error}".split())
    failure = Failure(message, output="".join(traceback.format_exception(error)))
    return Results(np.full(1, np.nan), failures={0: failure})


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
    if not isinstance(results, Results) or any(
        column is not None and np.shape(column) != (len(matches),)
        for column in (results.scores, results.wins, results.margins, results.forfeits)
    ):
        raise InputError(f"{task.name}: play must return Results with one entry for each match")
    return results
