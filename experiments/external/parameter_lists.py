"""The parameter lists of OpenBench, fishtest, weather-factory and irace, read as they are."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bottune.core.errors import InputError, pick
from bottune.core.files import MEGABYTE, parse_json, read_text
from bottune.core.parameters import Choice, Integer, Parameter, Real
from bottune.experiments.external.results import NUMBER

QUOTED = r""""[^"]*"|'[^']*'"""
IRACE_START = re.compile(rf"""[^\s,"']+\s+({QUOTED})|\[\w+\]$""")
IRACE_LINE = re.compile(
    rf"(?P<name>\S+)\s+(?P<switch>{QUOTED})\s*(?P<type>\w+)\s*(?P<log>,\s*log)?\s*"
    rf"""\((?P<domain>(?:{QUOTED}|[^()"'])*)\)\s*(?P<rest>.*)""",
    re.IGNORECASE,
)
IRACE_VALUE = re.compile(rf"""\s*({QUOTED}|[^,"']*[^,"'\s])\s*(?:,|$)""")
BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^#])*")
LONGEST_LINE = 100_000  # csv's own limit is above it
WEATHER_KEYS = ("value", "min_value", "max_value", "step")


@dataclass(frozen=True)
class Entry:
    name: str
    parameter: Parameter
    switch: str | None = None


def read_parameter_list(path: Path) -> list[Entry]:
    """The four formats differ in shape, so the first line tells which one it is."""
    text = read_text(path, MEGABYTE)
    entries: dict[str, Entry] = {}
    rows = _weather_factory(text, path) if text.lstrip().startswith("{") else _lines(text)
    for line, read in rows:
        try:
            entry = read()
            if not entry.name:
                raise InputError("the name is missing; add it")
            if entries.setdefault(entry.name, entry) is not entry:
                raise InputError(f"{entry.name} is listed twice; keep one")
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not entries:
        raise InputError(f"{path} lists no parameters; add some")
    return list(entries.values())


Rows = Iterator[tuple[int, Callable[[], Entry]]]


def _lines(text: str) -> Rows:
    read: Callable[[str], Entry] | None = None
    for number, whole in enumerate(text.split("\n"), 1):
        if line := BEFORE_COMMENT.findall(whole)[0].strip().rstrip(",; \t"):
            read = read or (_irace if IRACE_START.match(line) else _comma_format(line))
            yield number, partial(read, line)


def _comma_format(line: str) -> Callable[[str], Entry]:
    fields = _fields(line)
    if len(fields) == 1:
        return _foreign
    return _fishtest if NUMBER.fullmatch(fields[1]) else _openbench


def _foreign(line: str) -> Entry:
    raise InputError(
        f"{line!r:.40} is no parameter of OpenBench, fishtest, weather-factory or irace;"
        " mend it, or begin it with #"
    )


def _fields(line: str) -> list[str]:
    """Also as a spreadsheet saves them: quoted, or between tabs or semicolons."""
    separator = next((each for each in ",;\t" if line.count(each) > 4), ",")
    fields = next(csv.reader([line[:LONGEST_LINE]], delimiter=separator, skipinitialspace=True))
    return [field.strip() for field in fields]


def _columns(line: str, tool: str, shape: str) -> list[str]:
    fields = _fields(line)
    if len(fields) != shape.count(",") + 1:
        raise InputError(f"{len(fields)} fields are not {tool}'s {shape!r}; mend the line")
    return fields


def _numbers(*texts: object) -> list[float]:
    for text in texts:
        if not NUMBER.fullmatch(str(text)) or not math.isfinite(float(str(text))):
            raise InputError(f"{text!r} is not a finite number; give one")
    return [float(str(text)) for text in texts]


def _openbench(line: str) -> Entry:
    shape = "name, int or float, start, min, max, c_end, r_end"
    name, kind, *rest = _columns(line, "OpenBench", shape)
    start, low, high, _, _ = _numbers(*rest)
    if pick("type", kind, ("int", "float")) == "int":
        return Entry(name, Integer(round(start), low, high))  # a tune leaves fractions behind
    return Entry(name, Real(start, low, high))


def _fishtest(line: str) -> Entry:
    name, *rest = _columns(line, "fishtest", "name,start,min,max,c_end,r_end")
    start, low, high, _, _ = _numbers(*rest)
    whole = all(text.lstrip("+-").isdigit() for text in rest[:3])
    return Entry(name, (Integer if whole else Real)(start, low, high))


def _weather_factory(text: str, path: Path) -> Rows:
    for name, fields in parse_json(text, path).items():
        key = re.search(rf"{re.escape(json.dumps(name, ensure_ascii=False))}\s*:", text)
        line = text.count("\n", 0, key.start() if key else 0) + 1
        yield line, partial(_weather_entry, name.strip(), fields)


def _weather_entry(name: str, fields: Any) -> Entry:
    spelt = (
        {pick("key", k, WEATHER_KEYS): v for k, v in fields.items()}
        if isinstance(fields, dict)
        else {}
    )
    if missing := [key for key in WEATHER_KEYS[:3] if key not in spelt]:
        raise InputError(f"{name} has no {missing[0]}; give {', '.join(WEATHER_KEYS)}")
    start, low, high, step = _numbers(*(spelt.get(key, 1) for key in WEATHER_KEYS))
    whole = step >= 1 and all(isinstance(spelt[key], int) for key in WEATHER_KEYS[:3])
    return Entry(name, (Integer if whole else Real)(start, low, high))


def _irace(line: str) -> Entry:
    if line.startswith("["):
        raise InputError(f"sections such as {line} are not supported; remove it and its lines")
    found = IRACE_LINE.fullmatch(line)
    if not found:
        raise InputError("""this is not irace's 'name "switch" type (domain)'; mend the line""")
    if found["rest"].startswith("|"):
        raise InputError(
            "conditions are not supported; remove it if the program can ignore an unused value"
        )
    if found["rest"] or IRACE_VALUE.sub("", found["domain"]).strip():
        raise InputError("the domain is not one list in brackets; write it like (a, b)")
    values = [v[1:-1] if v[0] in "\"'" else v for v in IRACE_VALUE.findall(found["domain"])]
    kind = pick("type", found["type"], ("i", "r", "c", "o"))
    if kind in "ir":
        parameter: Parameter = _irace_range(values, kind == "i", bool(found["log"]))
    elif found["log"] or not values:
        raise InputError("a choice needs values and has no log scale; mend the line")
    else:
        parameter = Choice(values[len(values) // 2 if kind == "o" else 0], values)
    return Entry(found["name"], parameter, found["switch"][1:-1])


def _irace_range(bounds: list[str], whole: bool, log: bool) -> Parameter:
    """irace gives no start value, so we begin in the middle."""
    if len(bounds) != 2 or not all(map(NUMBER.fullmatch, bounds)):
        raise InputError(
            "a range must be two numbers that depend on nothing else; write (low, high)"
        )
    low, high = _numbers(*bounds)
    middle = math.sqrt(low) * math.sqrt(high) if log and min(low, high) > 0 else low / 2 + high / 2
    start = min(high, max(low, round(middle) if whole else float(f"{middle:.12g}")))
    return (Integer if whole else Real)(start, low, high, log=log)
