"""Workers in processes of joblib's loky, for Python code that holds the GIL."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from functools import cache

import cloudpickle
from joblib.externals.loky import ProcessPoolExecutor

from bottune.core.errors import InputError, RunError
from bottune.core.task import Matches, Results, Task, join
from bottune.optimize.workers.batches import Bundler, play_batch

GLANCE_SECONDS = 0.2

_packed = b""  # in a worker: its task


def pack(task: Task) -> bytes:
    """The task for another process, closures and a notebook's functions included."""
    try:
        return cloudpickle.dumps(task)
    except Exception as error:  # a user's own object decides what it raises
        raise InputError(
            f"the {task.name} cannot be sent to another process ({error}); open files and locks"
            " inside it, or use threads"
        ) from None


class Processes:
    # `joblib.Parallel` takes one list of calls at a time, where games are started ahead.
    def __init__(self, count: int, task: Task) -> None:
        self.count, self._bundler = count, Bundler()
        self._pool = ProcessPoolExecutor(
            count, initializer=_settle, initargs=(os.getpid(), pack(task))
        )

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        bundles = self._bundler.bundles(batches, self.count)
        try:
            return self._in_order([self._pool.submit(_play, bundle) for bundle in bundles])
        except BrokenExecutor:
            raise _died() from None

    def _in_order(self, futures: list["Future[tuple[Results, float]]"]) -> Iterator[Results]:
        for future in futures:
            try:
                results, seconds = future.result()
            except BrokenExecutor:
                raise _died() from None
            self._bundler.timed(len(results.scores), seconds)
            yield results

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


def _died() -> RunError:
    return RunError("a worker process crashed or ran out of memory; mend that, then resume")


def _settle(parent: int, packed: bytes) -> None:
    global _packed
    _packed = packed
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    """loky's workers outlive a parent that is killed."""
    while os.getppid() == parent:
        time.sleep(GLANCE_SECONDS)
    os._exit(1)


@cache
def _task() -> Task:
    task: Task = cloudpickle.loads(_packed)
    task.prepare()
    return task


def _play(batches: Sequence[Matches]) -> tuple[Results, float]:
    task, began = _task(), time.perf_counter()
    return join([play_batch(task, batch) for batch in batches]), time.perf_counter() - began
