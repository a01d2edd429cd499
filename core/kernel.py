"""The one decorator for compiled code, with a cache that cannot serve stale rules."""

import contextlib
import os
import shutil
import threading
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core.caching import FunctionCache

from bottune.core import notices
from bottune.core.sources import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

STALE_SECONDS = 30 * 24 * 3600

_setting_up = threading.RLock()


class _ForgivingCache(FunctionCache):
    """A broken or unwritable cache costs a compile, never a run."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            loaded = super().load_overload(sig, target_context)
        except Exception:  # a torn pickle can raise anything
            loaded = None
            with contextlib.suppress(OSError):
                self.flush()
        if loaded is None:
            notices.once("Compiling the simulator and bots. This happens once, in under a minute.")
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


def _cache_root() -> Path:
    if chosen := os.environ.get("BOTTUNE_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bottune"


@cache
def _cache_folder(module: str, source: Path) -> Path:
    # numba watches only a function's own file, so the folder's name covers what that imports.
    folder = _cache_root() / module / fingerprint(source)
    if not folder.exists():
        with contextlib.suppress(OSError):
            for old in folder.parent.iterdir():
                if time.time() - old.stat().st_mtime > STALE_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):  # numba would fall back to a folder with no fingerprint
        raise PermissionError(folder)
    return folder


def _attach_cache(dispatcher: Any, function: Callable[..., Any]) -> None:
    with _setting_up, contextlib.suppress(OSError, RuntimeError):
        usual = numba.config.CACHE_DIR
        try:
            source = Path(function.__code__.co_filename)
            numba.config.CACHE_DIR = str(_cache_folder(function.__module__, source))
            dispatcher._cache = _ForgivingCache(function)
        finally:
            numba.config.CACHE_DIR = usual


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile `function` on first use: cached, free of the GIL, and never with `fastmath`.

    Division by zero is not checked. `options` go to `numba.njit`, as in `inline="always"`.
    """
    if function is None:
        return partial(kernel, **options)
    dispatcher = numba.njit(nogil=True, error_model="numpy", fastmath=False, **options)(function)
    if dispatcher is not function:  # it is with NUMBA_DISABLE_JIT
        _attach_cache(dispatcher, function)
    return dispatcher


def pinned(function: Function, signature: Any) -> Function:
    """The kernel, compiled for this signature alone. Cheap after the first call.

    A match loop needs it: policies passed under an explicit `FunctionType` are cached,
    whereas plain kernel arguments would be compiled again by every process.
    """
    dispatcher: Any = function
    with _setting_up:
        if getattr(dispatcher, "_can_compile", False):
            dispatcher.compile(signature)
            dispatcher.disable_compile()
    return function
