"""What bottune does for a game's own commands and web pages, which cannot import it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from bottune.core.agent import Agent
    from bottune.core.game import Game


class Host(Protocol):
    """A command finds it as `typer.Context.obj`."""

    def params(
        self, game: "Game", agent: "Agent", options: Mapping[str, Any], source: str
    ) -> dict[str, Any]:
        """The values that `start`, `tuned`, a file or a run stands for."""

    def assignments(self, flag: str, pairs: Iterable[str] | None) -> dict[str, str]:
        """The KEY=VALUE arguments of a repeated flag."""

    def workers(self, count: int | None) -> int:
        """`count`, checked; by default one per core."""
