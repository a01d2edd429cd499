"""From a user's config to its task, at first and when a run is resumed."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from bottune.core.agent import Agent
from bottune.core.errors import InputError, pick
from bottune.core.notices import log
from bottune.core.parameters import Choice, Integer, Parameter, describe
from bottune.core.space import Space
from bottune.core.task import Identity
from bottune.experiments.external.command import CommandTask
from bottune.experiments.external.function import PythonTask
from bottune.experiments.external.parameter_lists import read_parameter_list
from bottune.experiments.external.table import Setup, TaskTable
from bottune.experiments.external.task import OutsideTask
from bottune.experiments.external.templates import spell
from bottune.experiments.spec.config import (
    Config,
    ParameterTable,
    fault,
    read_config,
    validate,
)
from bottune.experiments.spec.parameters import build_space
from bottune.experiments.spec.task_spec import Flags, TaskSpec
from bottune.experiments.spec.weight_sources import read_params


def outside_spec(config: Config, path: Path, flags: Flags) -> TaskSpec:
    if flags.agent or flags.options:
        raise InputError(f"--agent and --set are for built-in games; edit {path} instead")
    setup, space = _read(config, path)
    agent = Agent("custom", None, space)
    asked = bool(flags.against or flags.against_weights)
    if asked:
        names = dict.fromkeys(pick("opponent", n, setup.table.opponents) for n in flags.against)
        specs = [flags.against_weights] if flags.against_weights else []
        selves = {f"weights {spec}": read_params(spec, setup.name, agent, {}) for spec in specs}
        setup = replace(setup, against=list(names), old_selves=selves)
        alone = config.optimizer.model_copy(update={"duels": False})
    source = {
        "config": str(setup.folder / path.name),
        "typed": str(path),
        "against": setup.against,
        "old_selves": setup.old_selves,
        "parameters": setup.declared,
        "optimizer": config.optimizer.model_dump(mode="json"),
    }
    return TaskSpec(
        config.model_copy(update={"optimizer": alone}) if asked else config,
        agent,
        space,
        Identity(setup.name, source=source),
        self_play=0.0 if asked else setup.table.self_play,
        make_task=partial(_task, setup),
    )


def reopen_outside_task(source: Mapping[str, Any], space: Space) -> OutsideTask:
    """The task as its config now stands. Its `versions` will show what has changed."""
    # If the project has moved, the path as first typed may still lead to it.
    path = next((Path(p) for p in (source["config"], source["typed"]) if os.path.isfile(p)), None)
    if path is None:
        raise InputError(f"this run's config {source['config']} is gone; put it back")
    config = read_config(path)
    setup, _ = _read(config, path)
    if setup.declared != source["parameters"]:
        log.warning("A run keeps its parameters. For those now in %s, tune with --from RUN.", path)
    if config.optimizer.model_dump(mode="json") != source["optimizer"]:
        log.warning(
            "A run keeps its [optimizer], which has changed in %s; --games extends it.", path
        )
    against = source["against"] and [
        pick("opponent", name, setup.table.opponents) for name in source["against"]
    ]
    return _task(replace(setup, against=against, old_selves=source["old_selves"]), space)


def _task(setup: Setup, space: Space) -> OutsideTask:
    task = (CommandTask if setup.table.python is None else PythonTask)(setup, space)
    if (setup.old_selves or setup.table.self_play) and not task.duels:
        mend = "an argument opponent_params" if setup.table.python else "a bot with {params}"
        raise InputError(
            f"{setup.config}: to play against other weights, it needs {mend}; add that"
        )
    return task


def _read(config: Config, path: Path) -> tuple[Setup, Space]:
    table = validate(TaskTable, config.task, path, "task")
    listed = read_parameter_list(path.parent / table.parameter_list) if table.parameter_list else []
    imported = {entry.name: entry.parameter for entry in listed}
    space = build_space(
        _merged(imported, config.parameters, path), path, None, config.forbidden_rules
    )
    if not space:
        raise fault(
            path,
            ("parameters",),
            "there are none; add one like x = { start = 1, low = 0, high = 2 }",
        )
    setup = Setup(
        path,
        path.parent.resolve(),
        table,
        {name: _summary(parameter) for name, parameter in space.items()},
        {entry.name: entry.switch for entry in listed if entry.switch is not None},
    )
    setup.check_kind()
    return setup, space


def _merged(
    imported: Mapping[str, Parameter], own: Mapping[str, ParameterTable], path: Path
) -> dict[str, ParameterTable]:
    """A config's own entries change those of its parameter list, or add to them."""
    tables = {name: ParameterTable(**describe(each)) for name, each in imported.items()}
    for name, table in own.items():
        given = table.model_dump(exclude_none=True)
        is_whole = given.keys() >= {"start", "low", "high"} or given.keys() >= {"start", "choices"}
        try:
            listed = pick("parameter", name, imported)
        except InputError as error:
            if imported and not is_whole and not given.keys() >= {"start", "frozen"}:
                raise fault(path, ("parameters", name), error) from None
            tables[name] = table
        else:
            tables[listed] = tables[listed].model_copy(update=given)
    return tables


def _summary(parameter: Parameter) -> str:
    if isinstance(parameter, Choice):
        reach = "of " + ", ".join(map(spell, parameter.choices))
    else:
        kind = " int" * isinstance(parameter, Integer) + " log" * parameter.log
        reach = f"in {parameter.low} to {parameter.high}{kind}"
    return f"{spell(parameter.start)} {reach}{', frozen' * parameter.frozen}"
