"""What runs on a cluster's workers: checking that they match the client, and playing."""

import hashlib
import pickle
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from bottune.core.errors import InputError, RunError
from bottune.core.game import Game
from bottune.core.jit.sources import dependencies, source_of
from bottune.core.task import Matches, Results, Task, join
from bottune.optimize.settings import library_version, task_versions
from bottune.optimize.workers.batches import play_batch

KEPT_TASKS = 8


@dataclass(frozen=True)
class Order:
    """A task, and all that a worker must have in common with the client to play it."""

    task: bytes
    code: Mapping[str, str]
    versions: Mapping[str, str]


def code_of(task: Task) -> dict[str, str]:
    """A hash of each module of ours, or of a game's, that the task or its parts are made of."""
    parts = [(type(part).__module__, part) for part in (task, *vars(task).values())]
    tops = {top for top, part in parts if top.startswith("bottune.") or isinstance(part, Game)}
    sources = {top: source for top in (__name__, *tops) if (source := source_of(top))}
    return _hashes(sorted({name for each in sources.items() for name in dependencies(*each)}))


def _hashes(modules: Iterable[str]) -> dict[str, str]:
    return {module: _hash(module) for module in modules}


@cache  # a worker keeps running the code that it first loaded
def _hash(module: str) -> str:
    path = source_of(module)
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8] if path else "missing"


def versions_of(task: Task) -> dict[str, str]:
    return {"numpy": library_version("numpy"), **task_versions(task)}


@dataclass
class _Seat:
    """A task on this worker. Its first thread admits it while the others wait."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    task: Task | None = None
    admitted: bool = False
    dismissed: bool = False


_seats: dict[str, _Seat] = {}
_seats_lock = threading.Lock()


def _seat(token: str) -> _Seat:
    with _seats_lock:
        _seats[token] = seat = _seats.pop(token, None) or _Seat()
        if len(_seats) > KEPT_TASKS:  # a client that was killed never says goodbye
            del _seats[next(iter(_seats))]
        return seat


def _admit(seat: _Seat, packed: bytes) -> Task:
    order: Order = pickle.loads(packed)
    try:
        _refuse_differences(order.code, _hashes(order.code))
        seat.task = task = pickle.loads(order.task)
        _refuse_differences(order.versions, versions_of(task))
        task.prepare()
    except InputError as error:
        raise InputError(f"a worker on {socket.gethostname()} is refused: {error}") from None
    seat.admitted = True
    return task


def _refuse_differences(ours: Mapping[str, str], theirs: Mapping[str, str]) -> None:
    for key in {**ours, **theirs}:
        if ours.get(key) != theirs.get(key):
            raise InputError(
                f"{key} is {theirs.get(key, 'missing')} there and {ours.get(key, 'missing')} here;"
                " give it the same code and files, and restart it"
            )


def play(token: str, order: bytes, batches: Sequence[Matches]) -> bytes:
    """The batches' joined results and the seconds they took, pickled."""
    seat = _seat(token)
    with seat.lock:
        task = seat.task if seat.admitted else _admit(seat, order)
    assert task is not None
    began = time.perf_counter()
    parts: list[Results] = []
    for batch in batches:
        if seat.dismissed:
            raise RunError("the client has left")
        parts.append(play_batch(task, batch))
    return pickle.dumps((join(parts) if parts else None, time.perf_counter() - began))


def dismiss(token: str) -> None:
    seat = _seat(token)
    seat.dismissed = True
    if seat.task:
        seat.task.cancel()


@dataclass(frozen=True)
class _Call:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def sealed(function: Callable[..., Any], *arguments: Any) -> bytes:
    """Bytes that make the call when they are unpickled.

    A scheduler opens the tasks that it is sent. Sealed, they cost it less, and it needs no bottune.
    """
    return pickle.dumps(_Call(function, arguments))
