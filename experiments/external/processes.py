"""Starting, draining and ending the processes of one task, so that none is left behind."""

import errno
import os
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import TypeAlias

from bottune.core.files import MEGABYTE
from bottune.experiments.external import guardian
from bottune.optimize import RunError

Process: TypeAlias = subprocess.Popen[bytes]

KEPT_STDOUT = 4 * MEGABYTE
KEPT_STDERR = 4000
CHUNK = 1 << 16
GLANCE = 0.02  # seconds between looks at a process whose children may hold its pipes open
SHORTAGES = (errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.ENOMEM)  # no fault of a candidate
LAST_READS = 32  # enough to empty a pipe, yet not to follow a child that writes for ever


@dataclass(frozen=True)
class Output:
    """The end of what a process wrote."""

    stdout: str
    stderr: str
    trouble: str  # why it cannot count as a result, or empty


class _Tail:
    def __init__(self, limit: int) -> None:
        self.data, self._limit, self.is_cut = bytearray(), limit, False

    def add(self, chunk: bytes) -> None:
        self.data += chunk
        if len(self.data) > self._limit:
            del self.data[: -self._limit]
            self.is_cut = True

    def text(self) -> str:
        return self.data.decode("utf-8-sig", "replace")


def drain(process: Process, timeout: float, one_line: bool = False) -> Output:
    """Read until the process exits or, with `one_line`, has written a line to stdout."""
    assert process.stdout and process.stderr
    stdout, stderr = _Tail(KEPT_STDOUT), _Tail(KEPT_STDERR)
    deadline = time.monotonic() + timeout
    with selectors.PollSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, stdout)
        pipes.register(process.stderr, selectors.EVENT_READ, stderr)

        def read(patience: float) -> bool:
            ready = pipes.select(patience)
            for key, _ in ready:
                if chunk := os.read(key.fd, CHUNK):
                    key.data.add(chunk)
                else:
                    pipes.unregister(key.fileobj)
            return bool(ready)

        def answered() -> bool:
            return one_line and stdout.data.endswith(b"\n")

        while not answered() and process.poll() is None and time.monotonic() < deadline:
            if pipes.get_map():
                read(GLANCE)
            else:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(GLANCE)
        for _ in range(LAST_READS):
            if not read(0):
                break
    # Half a line could pass for a result.
    lines = stdout.text().partition("\n")[2] if stdout.is_cut else stdout.text()
    return Output(lines, stderr.text(), "" if answered() else _trouble(process, timeout, one_line))


def _trouble(process: Process, timeout: float, should_live: bool) -> str:
    code = process.returncode
    if code is None:
        return f"it passed the timeout of {timeout:g} s"
    if code < 0:
        return f"it was ended by signal {-code} ({signal.strsignal(-code)})"
    return f"it exited with code {code}" if code or should_live else ""


class Processes:
    """Each process leads a session of its own. Once closed, it starts no more."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._running: set[Process] = set()
        self._busy: set[int] = set()
        self._guardian: Process | None = None
        self._starter = ThreadPoolExecutor(1)
        self._closed = False

    def check_open(self) -> None:
        if self._closed:
            raise RunError("the games were cancelled; resume the run")

    def start(
        self, words: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: int
    ) -> Process:
        def start() -> Process:
            with self._lock:
                self._guard()
                process = subprocess.Popen(
                    words,
                    bufsize=0,
                    stdin=stdin,
                    stdout=PIPE,
                    stderr=PIPE,
                    cwd=folder,
                    env=environment,
                    start_new_session=True,
                )
                self._running.add(process)
                self._tell(b"+%d\n" % process.pid)
                return process

        # Ctrl-C strikes the main thread, where it could come between starting and noting.
        on_main = threading.current_thread() is threading.main_thread()
        try:
            return self._starter.submit(start).result() if on_main else start()
        except OSError as error:
            if error.errno not in SHORTAGES:
                raise
            raise RunError(
                f"cannot start a game: {error.strerror}; resume with fewer --workers"
            ) from None

    def end(self, process: Process) -> None:
        """End a process and whatever it started."""
        if process in self._running:
            guardian.end_session(process.pid)
        process.wait()
        with self._lock:
            self._running.discard(process)
            self._tell(b"-%d\n" % process.pid)
        for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
            pipe.close()

    @contextmanager
    def workplace(self) -> Iterator[tuple[int, Path]]:
        """The lowest worker number not in use, and an empty scratch folder."""
        with self._lock:
            self._guard()
            with writing_scratch():
                folder = Path(tempfile.mkdtemp(prefix="", dir=self._scratch))
            worker = next(number for number in count() if number not in self._busy)
            self._busy.add(worker)
        try:
            yield worker, folder
        finally:
            self._busy.discard(worker)
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._running:
                process = self._running.pop()
                guardian.end_session(process.pid)
                self._tell(b"-%d\n" % process.pid)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(1)
            if self._guardian:
                self._guardian.communicate()
                self._guardian = None

    def _guard(self) -> None:
        self.check_open()
        if self._guardian is None:
            with writing_scratch():
                self._scratch = tempfile.mkdtemp(prefix="bottune-")
            self._guardian = subprocess.Popen(
                [sys.executable, "-I", "-S", guardian.__file__, self._scratch],
                bufsize=0,
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                start_new_session=True,
            )

    def _tell(self, line: bytes) -> None:
        if self._guardian and self._guardian.stdin:
            with suppress(BrokenPipeError):
                self._guardian.stdin.write(line)


@contextmanager
def writing_scratch() -> Iterator[None]:
    """A full disk is no fault of the candidate, so it stops the run instead of failing a game."""
    try:
        yield
    except OSError as error:
        raise RunError(
            f"cannot write scratch files: {error.strerror}; free some space or set TMPDIR,"
            " then resume"
        ) from None
