"""Weight files: JSON that a protocol bot can read with the standard library alone."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from bottune.core.errors import InputError, pick
from bottune.core.files import parse_json, read_text, write_file

FORMAT = 1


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
            return [_gap(value, candidate.options.get(key)) for key, value in options.items()]

        return min(self.sets, key=distance)

    def dumps(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=2, allow_nan=False) + "\n"

    def write(self, path: Path) -> None:
        write_file(path, self.dumps())


def _gap(wanted: Any, found: Any) -> float:
    if isinstance(wanted, int | float) and isinstance(found, int | float):
        return abs(wanted - found)
    return 0.0 if wanted == found else float("inf")


def read_weight_file(path: Path) -> WeightFile:
    content = parse_json(read_text(path), path)
    try:
        return _parse(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(content: Any) -> WeightFile:
    spoken = content if isinstance(content, dict) else {}
    version = next((spoken[key] for key in spoken if key.strip().lower() == "format"), None)
    if not isinstance(version, int):
        raise InputError("not a weight file (it has no 'format'); write one with `bottune export`")
    if version > FORMAT:
        raise InputError(f"weight format {version} is newer than {FORMAT}; upgrade bottune")
    kinds = {"format": int, "task": str, "agent": str, "agent_version": int, "sets": list}
    top = _fields(content, kinds, {})
    if not top["sets"]:
        raise InputError("'sets' is empty; export the weights again")
    kinds = {"options": dict, "params": dict, "origin": dict}
    sets = [WeightSet(**_fields(s, kinds, {"options": {}, "origin": {}})) for s in top["sets"]]
    return WeightFile(top["task"], top["agent"], top["agent_version"], sets)


def _fields(table: Any, kinds: Mapping[str, type], defaults: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError("each of 'sets' must be an object with 'params'; export it again")
    fields = defaults | {pick("key", key, kinds): value for key, value in table.items()}
    for key, kind in kinds.items():
        if not isinstance(fields.get(key), kind):
            raise InputError(f"{key!r} is missing or not a {kind.__name__}; export it again")
    return fields
