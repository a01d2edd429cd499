"""One writer for each run. The system drops the lock when its holder dies, however that happens."""

import fcntl
import time
from pathlib import Path
from typing import IO

from bottune.core.errors import InputError

LOCK = "lock"
TRIES = 10  # a reader holds the lock for an instant, to see whether it is free


def acquire(folder: Path) -> IO[bytes]:
    """Lock the run until the returned file is closed."""
    file = (folder / LOCK).open("ab")
    for _ in range(TRIES):
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.02)
        else:
            return file
    file.close()
    raise busy(folder)


def busy(folder: Path | None) -> InputError:
    return InputError(f"{folder} is being tuned by another process; stop that one or wait for it")


def is_held(folder: Path) -> bool:
    try:
        with (folder / LOCK).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
