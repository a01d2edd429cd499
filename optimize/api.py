"""`tune`, the entry point from Python."""

import os
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from bottune.core.errors import InputError
from bottune.core.parameters import Parameter
from bottune.core.space import Space
from bottune.core.task import Task
from bottune.optimize.function import FunctionTask, Play
from bottune.optimize.runs.records import Identity
from bottune.optimize.runs.run import Result
from bottune.optimize.runs.store import FILE
from bottune.optimize.settings import Settings
from bottune.optimize.study import Session, Watcher
from bottune.optimize.workers.threads import Threads, cores


def tune(
    task: Task | Play,
    space: Mapping[str, Parameter] | None = None,
    *,
    games: int = 20_000,
    optimizer: str = "spsa",
    seed: int = 0,
    workers: int | None = None,
    run: str | os.PathLike[str] | None = None,
    verdict_games: int | None = None,
    settings: Mapping[str, Any] | None = None,
    self_play: float | None = None,
    duels: bool = False,
    anyway: bool = False,
) -> Result:
    """Tune a `Task`, or a function from (values by name, seeds) to one score for each seed.

    games: the most games to tune with; those of the verdict come on top.
    optimizer: "spsa", "es", "cma", "ga" or "tpe". `settings` overrides what it would choose.
    workers: threads. By default one for a function, and one for each core for a `Task`.
    run: a folder for checkpoints. Repeating the call resumes, and raising `games` extends.
    verdict_games: fresh games that compare tuned with start values; 0 skips the verdict.
    self_play: the share of games against past champions, for a task that allows duels.
    duels: let mirrored candidates play each other.
    anyway: resume although a version changed, as a marked continuation.
    """
    if isinstance(task, Task):
        if space is not None:
            raise InputError("a Task brings its own space; leave out the second argument")
        count = cores()
    elif callable(task) and isinstance(space, Mapping):
        task, count = FunctionTask(task, Space(space)), 1
    else:
        raise InputError("tune needs a Task, or a function and a Space; pass those")
    chosen = Settings(games, optimizer, seed, verdict_games, self_play, duels, settings or {})
    folder = None if run is None else Path(run)
    with (
        closing(Threads(count if workers is None else workers)) as threads,
        Session(task, chosen) as session,
    ):
        if folder and os.path.exists(folder / FILE):
            session.resume(folder, anyway, "pass anyway=True")
        else:
            session.begin(folder, Identity(task.name))
        return session.play(threads, Watcher()).result
