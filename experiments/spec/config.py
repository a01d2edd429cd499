"""TOML configs: users' own, and the presets of the built-in games."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from bottune.core.errors import InputError, pick
from bottune.core.files import MEGABYTE, read_text
from bottune.core.parameters import Choice, Integer, Parameter, Real, describe
from bottune.core.space import Space
from bottune.optimize.optimizers import CLASSES
from bottune.optimize.settings import LIMITS

TYPES = {"float": Real, "real": Real, "int": Integer, "integer": Integer, "choice": Choice}
KEY = r""""[^"]*"|'[^']*'|[\w-]+"""
KEYED_LINE = re.compile(rf"\s*(?P<header>\[)?(?P<keys>\s*(?:{KEY})(?:\s*\.\s*(?:{KEY}))*)\s*[\]=]")


class _BadKey(InputError):
    def __init__(self, key: str, cause: object) -> None:
        super().__init__(cause)
        self.key = key


class Table(BaseModel):
    """A TOML table. Its keys may be in any letter case, and a misspelt one names the nearest."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            raise InputError(f"{table!r} is not a table; write key = value pairs")
        spelt = {}
        for key, value in table.items():
            try:
                name = pick("key", key, cls.model_fields)
            except InputError as error:
                raise _BadKey(key, error) from None
            if name in spelt:
                raise _BadKey(key, f"{name} is given twice, in different letter case; keep one")
            spelt[name] = value
        return spelt


class ParameterTable(Table):
    start: Any = None
    low: Any = None
    high: Any = None
    type: str | None = None
    log: bool | None = None
    choices: list[Any] | None = None
    frozen: bool | None = None


class OptimizerTable(Table):
    name: str = "spsa"
    games: int = 2000
    seed: int = 0
    verdict_games: int | None = None
    duels: bool = False
    settings: dict[str, Any] = {}


class Config(Table):
    task: dict[str, Any]  # checked by the kind of task that it describes
    parameters: dict[str, ParameterTable] = {}
    optimizer: OptimizerTable = OptimizerTable()


SomeTable = TypeVar("SomeTable", bound=Table)


def validate(kind: type[SomeTable], table: Any, path: Path, *within: str) -> SomeTable:
    """Check `table`, found in `path` under the keys `within`, naming the first fault."""
    try:
        return kind.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "value_error":
            cause = first["ctx"]["error"]
        elif first["type"] == "missing":
            cause = "it is missing; add it"
        else:
            cause = f"{first['msg'].lower()}, not {first['input']!r:.40}"
        raise fault(path, (*within, *map(str, first["loc"])), cause) from None


def fault(path: Path, keys: Sequence[str], cause: object) -> InputError:
    """The error for the entry of a config that `keys` lead to, with its line."""
    line = _line_of(path, [*keys, cause.key] if isinstance(cause, _BadKey) else keys)
    where = f"{path}, line {line}" if line else path
    return InputError(f"{where}: {'.'.join(keys) + ': ' if keys else ''}{cause}")


def _line_of(path: Path, keys: Sequence[str]) -> int | None:
    """The line that spells most of `keys`. tomllib keeps no positions."""
    wanted = [key.strip().lower() for key in keys]
    table: list[str] = []
    best, depth = None, 0
    for number, line in enumerate(read_text(path).split("\n") if path.is_file() else (), 1):
        if found := KEYED_LINE.match(line):
            spelt = [key.strip("\"' ").lower() for key in re.findall(KEY, found["keys"])]
            table, here = (spelt, spelt) if found["header"] else (table, table + spelt)
            shared = min(len(here), len(wanted))
            if shared > depth and here[:shared] == wanted[:shared]:
                best, depth = number, shared
    return best


def read_config(path: Path) -> Config:
    try:
        table = tomllib.loads(read_text(path, MEGABYTE))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}; mend that line") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply; is it the right file?") from None
    config = validate(Config, table, path)
    for key, value in config.optimizer.model_dump(exclude_none=True).items():
        try:
            if key == "name":
                pick("optimizer", value, CLASSES)
            elif key in LIMITS:
                LIMITS[key].check(value)
        except InputError as error:
            raise fault(path, ("optimizer", key), error) from None
    return config


def build_space(
    tables: Mapping[str, ParameterTable], path: Path, base: Space | None = None
) -> Space:
    """The parameters that a config declares or, given a `base`, its changes to those."""
    parameters = dict(base or {})
    for spelling, table in tables.items():
        given = table.model_dump(exclude_none=True)
        try:
            if base is None:
                parameters[spelling] = _declare(given)
            else:
                name = pick("parameter", spelling, base)
                parameters[name] = _change(base[name], given)
        except InputError as error:
            raise fault(path, ("parameters", spelling), error) from None
    return Space(parameters)


def _declare(given: dict[str, Any]) -> Parameter:
    implied = "choice" if "choices" in given else "float"
    if given.keys() - {"type"} == {"start", "frozen"} and type(given["start"]) is int:
        implied = "int"  # a constant reaches the program as it was written
    kind = TYPES[pick("type", given.pop("type", implied), TYPES)]
    needed = ("start", "choices") if kind is Choice else ("start", "low", "high")
    optional = ("frozen",) if kind is Choice else ("frozen", "log")
    if given.get("frozen") and "start" in given and kind is not Choice:
        given = {"low": given["start"], "high": given["start"]} | given
    if missing := [key for key in needed if key not in given]:
        raise InputError(f"{missing[0]} is missing; give {', '.join(needed)}")
    if spare := [key for key in given if key not in (*needed, *optional)]:
        raise InputError(f"{spare[0]} does not go with this type of parameter; leave it out")
    return kind(**given)


def _change(parameter: Parameter, given: dict[str, Any]) -> Parameter:
    """Bounds may only narrow, since the policy was written for the agent's own."""
    if fixed := given.keys() - (describe(parameter).keys() - {"type", "choices"}):
        raise InputError(f"{min(fixed)} cannot be changed for this parameter; leave it out")
    for bound in given.keys() & {"low", "high"}:
        parameter.check(given[bound])
    return replace(parameter, **given)
