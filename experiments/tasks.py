"""From a game's name, a config or a stored run to what is played."""

import os
from pathlib import Path

from bottune.core import InputError, game_names, is_game, load_game, unknown
from bottune.experiments.spec.config import read_config
from bottune.experiments.spec.game_spec import config_spec, preset_spec
from bottune.experiments.spec.mixed_task import rebuild_any
from bottune.experiments.spec.task_spec import Flags, TaskSpec
from bottune.optimize import Run, Task


def load_spec(target: str, flags: Flags | None = None) -> TaskSpec:
    """`target` is a game's name or the path of a config."""
    flags = flags or Flags()
    if is_game(target):
        return preset_spec(load_game(target), flags)
    if not target.lower().endswith(".toml") and not os.path.isfile(target):
        raise unknown("game or .toml file", target, game_names())
    path = Path(target)
    config = read_config(path)
    if "game" in map(str.lower, config.task):
        return config_spec(config, path, flags)
    from bottune.experiments.external.spec import external_spec

    return external_spec(config, path, flags)


def reopen_task(state: Run) -> Task:
    """The task of a stored run."""
    source = state.identity.source
    if source is None:
        raise InputError(f"{state.folder} was begun from Python; repeat that call to tune()")
    if "game" in source:
        return rebuild_any(source, state.space)
    from bottune.experiments.external.spec import reopen_external_task

    return reopen_external_task(source, state.space, state.folder)
