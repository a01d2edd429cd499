"""Workers in this process. Threads suffice for kernels and programs, which release the GIL."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from bottune.core.notices import log
from bottune.core.task import Matches, Results, Task
from bottune.optimize.workers.batches import play_batch

MOST_REPEATS = 32  # batches


class Threads:
    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count, "bottune") if count > 1 else None

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        return (self._pool.map if self._pool else map)(partial(play_batch, task), batches)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)


class WaryThreads(Threads):
    """For a function that may not be thread-safe, as one that seeds a global generator is not.

    Now and then some batches are played twice. If they differ, but not when played alone, threads
    disturb each other, and one thread plays everything that is not yet handed over.
    """

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._calls, self._wary = 0, count > 1

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        self._calls += 1
        repeats = 0
        if self._wary and self._calls.bit_count() == 1:
            repeats = min(len(batches) // (1 if self._calls == 1 else 4) or 1, MOST_REPEATS)
        # In reverse, so that each meets other neighbours than before.
        started = super().play(task, [*batches, *reversed(batches[:repeats])])
        return self._vouch(task, batches, started, repeats, self._calls == 1)

    def _vouch(
        self,
        task: Task,
        batches: Sequence[Matches],
        started: Iterator[Results],
        repeats: int,
        is_first: bool,
    ) -> Iterator[Results]:
        if repeats and self._pool:
            results = list(started)
            pairs = zip(batches[:repeats], results, reversed(results), strict=False)
            if odd := [batch for batch, once, again in pairs if not _same(once, again)]:
                self._look_into(task, odd, is_first)
            started = iter(results[: len(batches)])
        yield from started if self._pool else map(partial(play_batch, task), batches)

    def _look_into(self, task: Task, odd: list[Matches], is_first: bool) -> None:
        assert self._pool is not None
        self._wary = False
        self._pool.shutdown()  # the games under way must end first
        if not all(_same(play_batch(task, each), play_batch(task, each)) for each in odd[:12]):
            self._pool = ThreadPoolExecutor(self.count, "bottune")  # its luck is not the seed's
            return
        self._pool = None
        log.warning(
            "The same seeds play differently on several threads, so the function is not"
            ' thread-safe. One thread goes on; pass backend="processes" to use %d workers.%s',
            self.count,
            "" if is_first else " Earlier games may be wrong, so it is best to begin again.",
        )


def _same(one: Results, other: Results) -> bool:
    return np.array_equal(one.scores, other.scores, equal_nan=True)
