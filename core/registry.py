"""The installed games. Ours register as anyone's do: by an entry point in `bottune.games`."""

import traceback
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any

from bottune.core.errors import InputError, pick

if TYPE_CHECKING:
    from bottune.core.game import Game

GAMES = "bottune.games"
COMMANDS = "bottune.commands"  # apart from the games, so that --help imports no numba


@cache
def registered() -> list[EntryPoint]:
    """Our entry points in all installed packages. Finding them imports nothing."""
    found = entry_points()
    return [*found.select(group=GAMES), *found.select(group=COMMANDS)]


def game_names() -> list[str]:
    return sorted({entry.name for entry in registered() if entry.group == GAMES})


def command_entries() -> list[EntryPoint]:
    return [entry for entry in registered() if entry.group == COMMANDS]


def is_game(name: str) -> bool:
    return name.strip().lower() in map(str.lower, game_names())


def load_game(name: str) -> "Game":
    from bottune.core.game import Game

    name = pick("game", name, game_names())
    entry, *others = (each for each in registered() if (each.group, each.name) == (GAMES, name))
    if others:
        raise InputError(
            f"{entry.module} and {others[0].module} both register the game {name!r};"
            " rename or uninstall one"
        )
    game = load_entry(entry)
    if not isinstance(game, Game) or getattr(game, "name", None) != name:
        raise InputError(f"{entry.value} must be an instance of a Game whose name is {name!r}")
    return game


def load_entry(entry: EntryPoint) -> Any:
    """What an entry point names. A broken package gives one line, with the place of its fault."""
    try:
        return entry.load()
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.name == "<module>"]
        place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
        raise InputError(
            f"cannot load {entry.name} from {entry.value}: {type(error).__name__}: {error}{place};"
            " mend that package or install it again"
        ) from error
