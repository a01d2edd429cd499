"""What a command works on: a game or a config file, with the command line's changes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bottune.core.agent import Agent
from bottune.core.space import Params, Space, freezing, starting_from
from bottune.core.task import Identity
from bottune.experiments.spec.config import Config
from bottune.experiments.spec.players import changed
from bottune.experiments.spec.weight_sources import read_params, warm_start
from bottune.optimize import Task
from bottune.optimize.settings import Settings


@dataclass(frozen=True)
class Flags:
    """The command line's changes to a game or config."""

    agent: str | None = None
    against: Sequence[str] = ()
    against_weights: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    pool: bool = True  # whether a preset's opponents stand in for a missing --against


@dataclass(frozen=True)
class TaskSpec:
    """A config and its flags, checked. It gives the space, the settings and the `Task`."""

    config: Config
    agent: Agent  # for a user's own task, a stand-in that carries its space
    space: Space  # as the config leaves it
    identity: Identity
    self_play: float | None
    make_task: Callable[[Space], Task]
    unused: Callable[[Params], Collection[str]] = lambda start: ()

    @property
    def is_built_in(self) -> bool:
        return "game" in (self.identity.source or {})

    def identity_in(self, run: Path) -> Identity:
        """A config's run notes where it was begun, so that it can follow a project that moves."""
        place = {} if self.is_built_in else {"run": str(run.resolve())}
        return replace(self.identity, source=(self.identity.source or {}) | place)

    def measuring_task(self) -> Task:
        """The task over the agent's own bounds, which a config may have narrowed for tuning."""
        return self.make_task(starting_from(self.agent.space, self.space.start))

    def settings(
        self, optimizer: str | None, overrides: Mapping[str, str], asked: Mapping[str, Any]
    ) -> Settings:
        """The config's settings, changed by those in `asked` that are not None."""
        table = self.config.optimizer
        settings = Settings(
            table.games, table.name, table.seed, table.verdict_games, self.self_play
        )
        if optimizer is None or optimizer.lower() == table.name.lower():
            settings = replace(
                settings, duels=table.duels, overrides=table.settings | dict(overrides)
            )
        else:  # the config's own optimizer settings would not suit another one
            settings = replace(settings, optimizer=optimizer, overrides=overrides)
        return replace(settings, **{k: v for k, v in asked.items() if v is not None})

    def params(self, spec: str, changes: Mapping[str, str] | None = None) -> Params:
        """The values that `start`, `tuned`, a file or a run stands for."""
        values = self.space.start
        if spec.strip().lower() != "start":
            values = read_params(spec, self.identity.task, self.agent, self.identity.options)
        return changed(self.agent.space, values, changes or {})

    def search_space(
        self, begin_from: str | None, changes: Mapping[str, str], freeze: Sequence[str]
    ) -> Space:
        """The space with its start values and frozen parameters as asked."""
        space, who = self.space, self.identity
        values = space.start
        if begin_from and begin_from.strip().lower() != "start":
            tables = self.config.parameters.items()
            constants = {n.lower() for n, each in tables if each.frozen and each.start is not None}
            found = warm_start(begin_from, who.task, self.agent, space, who.options)
            values |= {
                name: value for name, value in found.items() if name.lower() not in constants
            }
        values = changed(space, values, changes)
        return freezing(starting_from(space, values), (*freeze, *self.unused(values)))
