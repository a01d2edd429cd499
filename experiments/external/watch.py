"""Noticing that a bot's files have changed."""

import hashlib
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from bottune.core.errors import InputError


def stamps(folder: Path, names: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The size and last change of those that are files."""
    found = {}
    for name in names:
        try:
            status = os.stat(folder / name)
        except (OSError, ValueError):
            continue
        if stat.S_ISREG(status.st_mode):
            found[name] = (status.st_size, status.st_mtime_ns)
    return found


def digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:12]
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
