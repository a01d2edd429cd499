"""Values that other tools write: a plain JSON object, or OpenBench's `name, value` lines."""

import re
from pathlib import Path
from typing import Any

from bottune.core.errors import InputError
from bottune.core.files import parse_json, read_text

HEADER = re.compile(r"\W*(name|parameter|param)\W+value\W*", re.IGNORECASE)
NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
MEND = "give a weight file, a JSON object of values, or lines of `name, value`"


def read_values(path: Path) -> dict[str, Any] | None:
    """The values by name; None for one of our own weight files."""
    text = read_text(path)
    if not text.lstrip().startswith(("{", "[")):
        values = _listed(text.split("\n"), path)
    elif not isinstance(values := parse_json(text, path), dict):
        raise InputError(f"{path} holds no JSON object; {MEND}")
    elif len({key.strip().lower() for key in values} & {"format", "agent_version", "sets"}) > 1:
        return None
    if not values:
        raise InputError(f"{path} holds no values; {MEND}")
    return values


def _listed(lines: list[str], path: Path) -> dict[str, Any]:
    title = next((number for number, line in enumerate(lines, 1) if HEADER.fullmatch(line)), 0)
    values: dict[str, Any] = {}
    for number, line in enumerate(lines[title:], title + 1):
        if not (line := line.strip(" \t,;")) or line.startswith(("#", "//")):
            continue
        # The last separator, since `table[2,7]` is a name. Beside any other, a comma is decimal.
        separator = next((each for each in ";=" if each in line), "," if ", " in line else "\t")
        name, _, value = line.rpartition(separator if separator in line else ",")
        name, value = (part.strip().strip('"') for part in (name, value))
        if not name or not value or "," in re.sub(r"\[[\d, ]{,99}\]", "", name):
            raise InputError(f"{path}, line {number}: {line[:40]!r} is no name and value; {MEND}")
        if name in values:
            raise InputError(f"{path}, line {number}: {name!r} is given twice; keep one")
        values[name] = _typed(value)
    return values


def _typed(text: str) -> Any:
    if len(text) > 99 or not NUMBER.fullmatch(text):
        return {"true": True, "false": False}.get(text.lower(), text)
    return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
