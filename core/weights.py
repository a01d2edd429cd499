"""Weight files: JSON that a protocol bot can read with the standard library alone."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from bottune.core.errors import InputError, pick
from bottune.core.files import dump_json, parse_json, read_text, write_file

FORMAT = 1
MIXED = 1e-9  # the gap between a value and a mix that holds it


@dataclass(frozen=True)
class WeightSet:
    """Values by name, the game options they were tuned for, and where they came from."""

    options: dict[str, Any]
    params: dict[str, Any]
    origin: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class WeightFile:
    task: str
    agent: str
    agent_version: int
    sets: list[WeightSet]

    def nearest(self, options: Mapping[str, Any]) -> WeightSet:
        """The set tuned for the closest options. An earlier option outranks all later ones."""

        def distance(candidate: WeightSet) -> list[float]:
            found = {_folded(key): value for key, value in candidate.options.items()}
            return [_gap(value, found.get(_folded(key))) for key, value in options.items()]

        return min(self.sets, key=distance)

    def dumps(self) -> str:
        return dump_json({"format": FORMAT, **asdict(self)}, indent=2, allow_nan=False) + "\n"

    def write(self, path: Path) -> None:
        write_file(path, self.dumps())

    def stray_options(self, options: Mapping[str, Any]) -> list[str]:
        """The sets' options that `nearest` can make no use of: unknown, or text for a number."""
        wanted = {_folded(key): _folded(value) for key, value in options.items()}

        def is_stray(key: str, value: Any) -> bool:
            is_word = isinstance(value, str) and isinstance(_folded(value), str)
            return _folded(key) not in wanted or (
                is_word and isinstance(wanted[_folded(key)], float)
            )

        pairs = (pair for each in self.sets for pair in each.options.items())
        return [f"{key}={value}" for key, value in pairs if is_stray(key, value)]

    def same_options(self, options: Mapping[str, Any]) -> list[WeightSet]:
        """The sets tuned for just these options, however they are spelt."""

        def spelling(table: Mapping[str, Any]) -> dict[Any, Any]:
            return {_folded(key): _folded(value) for key, value in table.items()}

        return [each for each in self.sets if spelling(each.options) == spelling(options)]


def _folded(value: Any) -> float | str:
    """One spelling for 9 and "9", for true and "True", and for "Players " and "players"."""
    text = str(value).strip().lower()
    try:
        number = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text
    return number if math.isfinite(number) else text


def _gap(wanted: Any, found: Any) -> float:
    """A list stands for a mix of values. A set tuned on a mix is second best for each of them."""
    if isinstance(wanted, list) and wanted:
        return 0.0 if wanted == found else sum(_gap(each, found) for each in wanted) / len(wanted)
    if isinstance(found, list):
        return min((_gap(wanted, each) for each in found), default=math.inf) + MIXED
    wanted, found = _folded(wanted), _folded(found)
    if isinstance(wanted, float) and isinstance(found, float):
        return abs(wanted - found)
    return 0.0 if wanted == found else math.inf


def read_weight_file(path: Path) -> WeightFile:
    content = parse_json(read_text(path), path)
    try:
        return _parse(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(content: Any) -> WeightFile:
    spoken = content if isinstance(content, dict) else {}
    version = next((spoken[key] for key in spoken if key.strip().lower() == "format"), None)
    if not isinstance(version := _whole(version), int):
        raise InputError("not a weight file (it has no 'format'); write one with `bottune export`")
    if version > FORMAT:
        raise InputError(f"weight format {version} is newer than {FORMAT}; upgrade bottune")
    kinds = {"format": int, "task": str, "agent": str, "agent_version": int, "sets": list}
    top = _fields(content, kinds, {})
    if not top["sets"]:
        raise InputError("'sets' is empty; export the weights again")
    kinds = {"options": dict, "params": dict, "origin": dict}
    sets = [WeightSet(**_fields(s, kinds, {"options": {}, "origin": {}})) for s in top["sets"]]
    for each in sets:
        if len({_folded(key) for key in each.options}) < len(each.options):
            raise InputError("a set gives an option twice, in different letter case; keep one")
    return WeightFile(top["task"], top["agent"], top["agent_version"], sets)


def _whole(value: Any) -> Any:
    """1 for 1.0 and "1", as other programs write a file back."""
    number = _folded(value)
    return int(number) if isinstance(number, float) and number.is_integer() else value


def _fields(table: Any, kinds: Mapping[str, type], defaults: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError("each of 'sets' must be an object with 'params'; export it again")
    # A key of the user's own is passed over, unless it looks like a misspelling of ours.
    ours = [key for key in table if get_close_matches(key.strip().lower(), kinds, cutoff=0.7)]
    given = {pick("key", key, kinds): table[key] for key in ours}
    if len(given) < len(ours):
        raise InputError("a key is given twice, in different letter case; keep one")
    fields = defaults | {k: _whole(v) if kinds[k] is int else v for k, v in given.items()}
    for key, kind in kinds.items():
        if not isinstance(fields.get(key), kind):
            raise InputError(f"{key!r} is missing or not a {kind.__name__}; export it again")
    return fields
