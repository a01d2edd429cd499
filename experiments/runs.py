"""Finding runs: those under `runs/`, and those begun from this folder with `--run`."""

import contextlib
import json
import os
import re
import time
from itertools import count
from pathlib import Path

from bottune.core.errors import InputError
from bottune.optimize.runs.lock import LOCK
from bottune.optimize.runs.run import WEIGHTS, Run, load_run
from bottune.optimize.runs.store import FILE

HOME = Path("runs")
ELSEWHERE = HOME / ".elsewhere"  # JSON Lines of paths


def new_folder(task: str) -> Path:
    name = re.sub(r"[^\w.-]+", "-", task)[:60]
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (HOME / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    return next(folder for folder in folders if not os.path.lexists(folder))


def remember(folder: Path) -> None:
    """Let `runs` and a bare `resume` find a run outside `runs/`."""
    if folder.resolve().parent != HOME.resolve():
        with contextlib.suppress(OSError):
            HOME.mkdir(exist_ok=True)
            with ELSEWHERE.open("a") as file:
                file.write(json.dumps(str(folder)) + "\n")


def is_run(folder: Path) -> bool:
    return os.path.isfile(folder / FILE)


def known_folders() -> list[Path]:
    """The run last written to comes last."""
    folders = [path.parent for path in HOME.glob(f"*/{FILE}")]
    with contextlib.suppress(OSError, ValueError):
        folders += [Path(json.loads(line)) for line in ELSEWHERE.read_text().splitlines()]
    found = {folder.resolve(): folder for folder in folders if is_run(folder)}
    return sorted(found.values(), key=lambda folder: (folder / FILE).stat().st_mtime_ns)


def find_folder(run: str | Path | None) -> Path:
    """The folder that `run` names, by path or by its name under `runs/`; the latest for None."""
    if run is None:
        if folders := known_folders():
            return folders[-1]
        raise InputError("there are no runs here yet; begin one with `bottune tune`, or name one")
    path = Path(run)
    if os.path.isfile(path) and is_run(path.parent):
        return path.parent
    return HOME / path if not os.path.exists(path) and os.path.isdir(HOME / path) else path


def open_run(run: str | Path | None) -> Run:
    return load_run(find_folder(run))


def check_outside_runs(output: Path) -> None:
    """Refuse an output path that would overwrite a config or one of a run's own files."""
    path = Path(os.path.realpath(output))
    if path.suffix.lower() == ".toml" and path.exists():
        raise InputError(
            f"{output} looks like a config, which this would overwrite; choose another"
        )
    if path.name in (FILE, f"{FILE}-journal", LOCK, WEIGHTS) and is_run(path.parent):
        raise InputError(f"{output} is part of a run; choose another place")
