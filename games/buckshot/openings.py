"""The start of a load as people write it down, and files of them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bottune.core.arrays import Record
from bottune.core.errors import InputError, pick
from bottune.core.files import parse_json, read_text
from bottune.games.buckshot.position import LOAD, give, opening
from bottune.games.buckshot.terms import (
    MOST_ITEMS,
    MOST_LIVES,
    MOST_SHELLS,
    UNIFORM,
    item_named,
)

NUMBERS = ("max_lives", "player_lives", "dealer_lives", "live", "blank")
HANDS = ("player_items", "dealer_items")


@dataclass(frozen=True)
class Opening:
    """The player is to move, and nobody has seen a shell. An impossible one is refused."""

    max_lives: int
    player_lives: int
    dealer_lives: int
    live: int
    blank: int
    player_items: Sequence[int] = ()
    dealer_items: Sequence[int] = ()

    def __post_init__(self) -> None:
        _check_range("max_lives", self.max_lives, 1, MOST_LIVES)
        _check_range("player_lives", self.player_lives, 1, self.max_lives, " (max_lives)")
        _check_range("dealer_lives", self.dealer_lives, 1, self.max_lives, " (max_lives)")
        _check_range("live", self.live, 0, MOST_SHELLS)
        _check_range("blank", self.blank, 0, MOST_SHELLS)
        _check_range("live + blank", self.live + self.blank, 1, MOST_SHELLS, " shells")
        for field in HANDS:
            if (held := len(getattr(self, field))) > MOST_ITEMS:
                raise InputError(f"{field} has {held} items; a side holds at most {MOST_ITEMS}")

    def set_up(self, dealer: int = UNIFORM) -> tuple[Record, int]:
        """The load and the position."""
        load = np.zeros(1, LOAD).view(np.recarray)[0]
        load.max_lives, load.dealer = self.max_lives, dealer
        position = opening(self.player_lives, self.dealer_lives, self.live, self.blank)
        for side, items in enumerate((self.player_items, self.dealer_items)):
            for item in items:
                position = give(load, position, side, item)
        return load, position


def _check_range(field: str, value: int, low: int, high: int, note: str = "") -> None:
    if not low <= value <= high:
        raise InputError(f"{field} is {value}; use {low} to {high}{note}")


def _brief(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else text[:37] + "..."


def _whole(field: str, value: object) -> int:
    try:
        if isinstance(value, int | float | str) and not isinstance(value, bool):
            number = float(value)
            if number.is_integer():
                return int(number)
    except (ValueError, OverflowError):
        pass
    raise InputError(f"{field} is {_brief(value)}; give a whole number")


def _items(field: str, names: object) -> list[int]:
    if names is None:
        return []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError(f'{field} is {_brief(names)}; give a list such as ["beer", "saw"]')
    try:
        return [item_named(name) for name in names]
    except InputError as error:
        raise InputError(f"{field}: {error}") from None


def parse_opening(content: object) -> Opening:
    """An opening from its JSON object. A hand that is left out is empty."""
    if not isinstance(content, dict):
        raise InputError(f"{_brief(content)} is no position; give an object with {NUMBERS[0]} etc.")
    fields: dict[str, object] = {}
    for key, value in content.items():
        field = pick("field", key, (*NUMBERS, *HANDS, "id"))
        if field in fields:
            raise InputError(f"{field} is given twice; keep one")
        fields[field] = value
    if missing := [field for field in NUMBERS if field not in fields]:
        raise InputError(f"the position lacks {', '.join(missing)}; add what is missing")
    values: list[Any] = [_whole(field, fields[field]) for field in NUMBERS]
    values += [_items(field, fields.get(field)) for field in HANDS]
    return Opening(*values)


@dataclass(frozen=True)
class Entry:
    """An opening in a file. `notes` are the keys beside it, such as `id` or a recorded `value`."""

    place: str
    opening: Opening
    notes: dict[str, Any]


def json_values(path: Path) -> list[tuple[str, Any]]:
    """The values of a file, each with its place: one, a list of them, or one on each line."""
    text = read_text(path)
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and lines[0][1].strip().startswith("{") and lines[0][1].strip()[-1] == "}":
        return [(f"{path}, line {n}", parse_json(line, path, n)) for n, line in lines]
    whole = parse_json(text, path) if lines else []
    if isinstance(whole, list):
        return [(f"{path}, entry {n}", value) for n, value in enumerate(whole, 1)]
    return [(str(path), whole)]


def parse_entry(place: str, content: Any) -> Entry:
    notes = {k.strip().lower(): v for k, v in content.items()} if isinstance(content, dict) else {}
    try:
        return Entry(place, parse_opening(notes.get("position", content)), notes)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def read_openings(path: Path) -> list[Entry]:
    """The openings in a file, each bare or under the key `position`."""
    entries = [parse_entry(place, content) for place, content in json_values(path)]
    if not entries:
        raise InputError(f"{path} holds no position; write one as a JSON object")
    return entries
