"""The built-in games. Each is a package here, with `GAME` in `binding.py` and a `preset.toml`."""

from importlib import import_module
from typing import TYPE_CHECKING

from bottune.core.errors import pick

if TYPE_CHECKING:
    from bottune.core.game import Game

NAMES = (
    "halite",
    "hackman",
    "gunslinger",
    "battleship",
    "buckshot",
)


def load_game(name: str) -> "Game":
    return import_module(f"bottune.agents.{pick('game', name, NAMES)}.game").GAME
