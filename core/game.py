"""What a built-in game gives the rest of bottune. See docs/adding-a-game.md."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bottune.core.agent import Agent
from bottune.core.arrays import Floats, Ints
from bottune.core.errors import InputError
from bottune.core.space import Params, Space
from bottune.core.task import Results
from bottune.core.weights import WeightFile

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Side:
    """One agent in a batch. In game i it plays with the packed row `weights[rows[i]]`."""

    agent: Agent
    weights: Floats
    rows: Ints


@dataclass(frozen=True)
class Player:
    """An agent with its values."""

    agent: Agent
    params: Params

    def side(self, games: int) -> Side:
        weights = self.agent.space.pack(self.params).reshape(1, -1)
        return Side(self.agent, weights, np.zeros(games, np.int64))


@dataclass(frozen=True)
class Exhibition:
    """One game to look at: `home` in seat 0 and `away`, where there are rivals, in the rest."""

    options: Params
    home: Player
    away: Player | None
    seed: int
    replay: Path | None = None  # where to save a recording that `verify` accepts
    watch: Path | None = None  # where to write a playback page
    interactive: bool = False  # the user takes seat 0, and `home` gives the hints
    hints: bool = False


@dataclass(frozen=True)
class Played:
    """How an exhibition went."""

    scores: list[Any]  # by seat
    story: str  # a readable turn-by-turn view
    details: dict[str, Any] = field(default_factory=dict)  # further keys for --json


class Game(ABC):
    """A game bound to its agents. `options` arguments are always complete and checked."""

    name: str
    rules_version: int  # raised when a seed plays out differently
    unit: str  # of the score, such as "halite banked"
    margin_unit: str = ""  # of the margin, if `play` gives one
    lower_is_better: bool = False
    options: Space = Space()  # those that matter most to weights come first
    agents: Mapping[str, Agent]  # for --agent; the first is the default
    dealers: Mapping[str, Agent] = {}  # if set, the only rivals; the first is the default
    solitaire: bool = False  # no rivals at all
    extras: frozenset[str] = frozenset()  # of "replay", "watch" and "interactive"

    def check(self, options: Params) -> None:  # noqa: B027
        """Raise `InputError` for options that cannot go together."""

    def unused(self, options: Params, start: Player) -> Collection[str]:
        """The parameters that do nothing under these options. Tuning freezes them."""
        return ()

    @abstractmethod
    def seats(self, options: Params) -> int:
        """How many seats the tuned agent takes in turn."""

    @abstractmethod
    def batch_size(self, options: Params, agent: Agent) -> int:
        """How many games take about 50 ms."""

    @abstractmethod
    def play(
        self, options: Params, home: Side, away: Side | None, seeds: Ints, seats: Ints
    ) -> Results:
        """Play game i with `home` in `seats[i]` and `away` in the rest; give home's results."""

    @abstractmethod
    def exhibit(self, exhibition: Exhibition) -> Played:
        """Play one game, exactly as `play` would."""

    def verify(self, path: Path) -> str:
        """Replay a recording and say what matched. Raises `Mismatch` at the first difference."""
        raise InputError(f"{self.name} has no recorded games to verify; try `bottune play`")

    def serve(self, agent: Agent, weights: WeightFile) -> None:
        """Play over the official engine's protocol, on stdin and stdout."""
        raise InputError(f"{self.name} has no official bot protocol; use halite or hackman")

    def bot_module(self, agent: Agent) -> str:
        """The module whose `main(weights: WeightFile)` serves `agent` on numpy and numba alone."""
        raise InputError(f"{self.name} has no official bot protocol; export as json or python")

    def draw(self, figure: "Figure", options: Params, start: Player, tuned: Player) -> str | None:
        """Draw what tuning changed, for the report, and return a caption; None draws nothing."""
        return None
