"""What a game gives a browser: the playback of one game, and pages for `bottune serve`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Playback:
    """A recorded game. `script` finds `data` in `GAME`, and calls `playBack` to draw it."""

    script: Path
    title: str
    outcome: str  # one sentence
    data: dict[str, Any]  # JSON, with the players' `names` by seat


@dataclass(frozen=True)
class Page:
    """A page whose whole state is in its address, so that it survives a reload.

    `view` turns the address's query into the variables of `template`, a Jinja template that
    extends "app.html". It runs on any thread, and raises `InputError` for a query it cannot read.
    Slow work belongs in a block, inside an element with that block's name as its `id` and with
    `data-later`: the browser then asks for the block again, and the variable `part` is set.
    """

    title: str
    summary: str  # one sentence, for the list of games
    template: Path
    view: Callable[[Mapping[str, str]], Mapping[str, Any]]
