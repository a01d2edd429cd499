"""What a game is made with; see docs/adding-a-game.md. The folders here are our own games."""

from typing import TYPE_CHECKING

from bottune.core.lazy import lazy_exports

if TYPE_CHECKING:
    from bottune.core.agent import Agent
    from bottune.core.errors import InputError, Mismatch
    from bottune.core.files import write_file
    from bottune.core.game import Game, GameSetup, Played, Player, Side
    from bottune.core.host import Host
    from bottune.core.jit import chance
    from bottune.core.jit.kernel import compiled_for, kernel
    from bottune.core.pages import Page, Playback
    from bottune.core.parameters import Array, Choice, Integer, Real
    from bottune.core.space import Space
    from bottune.core.task import Results
    from bottune.core.weights import WeightFile
    from bottune.games.contract import check_game

__all__ = [
    "Agent",
    "Array",
    "Choice",
    "Game",
    "GameSetup",
    "Host",
    "InputError",
    "Integer",
    "Mismatch",
    "Page",
    "Playback",
    "Played",
    "Player",
    "Real",
    "Results",
    "Side",
    "Space",
    "WeightFile",
    "chance",
    "check_game",
    "compiled_for",
    "kernel",
    "write_file",
]

__getattr__ = lazy_exports(__name__)
