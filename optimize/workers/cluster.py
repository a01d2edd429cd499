"""Workers on an existing Dask scheduler, reached through futures."""

import asyncio
import logging
import pickle
import time
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile
from typing import Any

from bottune.core.errors import InputError, RunError
from bottune.core.notices import log
from bottune.core.task import Matches, Results, Task
from bottune.optimize.workers import remote
from bottune.optimize.workers.batches import Bundler
from bottune.optimize.workers.processes import pack

ANSWER_SECONDS = 10.0  # for the scheduler to answer
WORKERLESS_SECONDS = 120.0
GLANCE_SECONDS = 2.0


def _connect(address: str) -> Any:
    try:
        import distributed
        from distributed.comm import get_address_host_port
    except ImportError:
        raise InputError(
            "--cluster needs Dask; install it with: pip install 'bottune[cluster]'"
        ) from None
    for name in ("distributed", "distributed.client"):  # their tracebacks become our one line
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        host, port = get_address_host_port(address)
        if host and 0 < port < 1 << 16:
            return _client(distributed.Client, address)
    except OSError:
        raise RunError(
            f"no Dask scheduler answers at {address}; start one, or check the address"
        ) from None
    except (ValueError, NotImplementedError):
        pass
    except (TypeError, RuntimeError) as error:  # as when its TLS settings are missing
        raise InputError(f"Dask cannot use {address}: {error}; mend its configuration") from None
    raise InputError(f"{address!r} is no Dask address; write it like tcp://HOST:8786")


def _client(kind: Any, address: str) -> Any:
    # A client that failed to start must be closed too, or it holds up Python's exit.
    client = kind.__new__(kind)
    try:
        client.__init__(address, timeout=ANSWER_SECONDS, set_as_default=False)
    except Exception:
        with suppress(Exception):
            client.close(timeout=1)
        raise
    return client


class Cluster:
    def __init__(self, address: str, task: Task) -> None:
        self._address, self._token = address.strip(), uuid.uuid4().hex[:12]
        self._client = _connect(self._address)
        self._bundler = Bundler()
        self._waiting: list[list[Any]] = []  # the futures of each call to `play`
        self._sent = 0
        self._is_lost = False
        try:
            with self._translating():
                self._admit_workers(task)
        except BaseException:
            self.close()
            raise

    @property
    def count(self) -> int:
        return sum(self._threads.values())

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        with self._translating():
            if time.monotonic() - self._counted > GLANCE_SECONDS:
                self._count_threads()
            calls = list(map(self._sealed, self._bundler.bundles(batches, self.count)))
            futures = self._client.map(pickle.loads, calls, key=self._keys(len(calls)))
        self._waiting = [*filter(None, self._waiting), futures]
        return self._results(futures)

    def _results(self, futures: list[Any]) -> Iterator[Results]:
        with self._translating():
            for packed in self._in_order(futures):
                results, seconds = pickle.loads(packed)
                self._bundler.timed(len(results.scores), seconds)
                yield results

    def close(self) -> None:
        if not self._is_lost:
            with suppress(Exception):  # it may be lost unnoticed
                for futures in self._waiting:
                    futures.clear()  # Dask cancels what nobody holds
                goodbye = remote.sealed(remote.dismiss, self._token)
                self._client.run(pickle.loads, goodbye, on_error="ignore", callback_timeout=3)
        with suppress(Exception):
            self._client.close(timeout=1)

    def _admit_workers(self, task: Task) -> None:
        """Each worker checks and prepares the task. One that joins later does so on its first."""
        self._count_threads()
        facts = (remote.code_of(task), remote.versions_of(task))
        self._order = pickle.dumps(remote.Order(pack(task), *facts))
        admit = partial(self._client.submit, pickle.loads, self._sealed([]))
        futures = [
            admit(key=key, workers=[worker], allow_other_workers=True)
            for worker, key in zip(self._threads, self._keys(len(self._threads)), strict=True)
        ]
        self._waiting.append(futures)
        list(self._in_order(futures))

    def _sealed(self, batches: list[Matches]) -> bytes:
        return remote.sealed(remote.play, self._token, self._order, batches)

    def _keys(self, count: int) -> list[str]:
        self._sent += count
        return [f"bottune-{self._token}{n:020}" for n in range(self._sent - count, self._sent)]

    def _in_order(self, futures: list[Any]) -> Iterator[bytes]:
        while futures:
            loop = self._client.loop.asyncio_loop
            trip = asyncio.run_coroutine_threadsafe(self._next_results(futures), loop)
            try:
                while not wait([trip], GLANCE_SECONDS).done:
                    self._count_threads()
                packed = trip.result()
            finally:
                trip.cancel()
            del futures[: len(packed)]
            yield from packed

    async def _next_results(self, futures: list[Any]) -> list[bytes]:
        """The first result, and those behind it that are ready, in one trip."""
        done = list(takewhile(lambda future: future.done(), futures))
        return list(await self._client.gather(done or futures[:1], asynchronous=True))

    def _count_threads(self) -> None:
        """Also proves that the scheduler lives, and waits a while if it has no workers."""
        deadline = None
        while not (threads := self._client.nthreads(callback_timeout=3 * ANSWER_SECONDS)):
            if deadline is None:
                log.warning("The scheduler has no workers. Waiting for one to join.")
                deadline = time.monotonic() + WORKERLESS_SECONDS
            elif time.monotonic() > deadline:
                raise RunError(
                    f"the scheduler at {self._address} has no workers; start some, then resume"
                )
            time.sleep(0.2)
        self._threads: dict[str, int] = threads
        self._counted = time.monotonic()

    @contextmanager
    def _translating(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            yield
        except (InputError, RunError):
            raise
        except KilledWorker:
            raise RunError(
                "the same games killed several workers; see their logs, then resume"
            ) from None
        except (ImportError, AttributeError, pickle.UnpicklingError) as error:
            if self._client.status == "running":
                raise InputError(
                    f"a worker is refused: {error}; install this version of bottune there"
                ) from None
            raise self._lost() from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            raise self._lost() from None

    def _lost(self) -> RunError:
        self._is_lost = True
        return RunError(
            f"lost the Dask scheduler at {self._address}; start it again, or leave out --cluster,"
            " and carry on with `bottune resume`"
        )
