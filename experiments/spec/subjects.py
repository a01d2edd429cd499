"""What a command works on: a built-in game or a config file, with the command line's changes."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pydantic import Field

from bottune.core.agent import Agent
from bottune.core.errors import InputError, pick, unknown
from bottune.core.game import Game, Player
from bottune.core.jit.sources import ROOT
from bottune.core.space import Params, Space, starting_from
from bottune.experiments import games
from bottune.experiments.spec.config import Config, Table, build_space, read_config, validate
from bottune.experiments.spec.game_task import GameTask, rebuild
from bottune.experiments.spec.players import changed, resolve_agent, resolve_options, resolve_rival
from bottune.experiments.spec.weight_sources import read_params, warm_start
from bottune.optimize import Task
from bottune.optimize.runs.records import Identity
from bottune.optimize.runs.run import State
from bottune.optimize.settings import Settings


@dataclass(frozen=True)
class Choices:
    """The command line's changes to a game or config."""

    agent: str | None = None
    against: Sequence[str] = ()
    against_weights: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    pool: bool = True  # whether a preset's opponents stand in for a missing --against


@dataclass(frozen=True)
class Subject:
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
            pinned = {n.lower() for n, each in tables if each.frozen and each.start is not None}
            found = warm_start(begin_from, who.task, self.agent, space, who.options)
            values |= {name: value for name, value in found.items() if name.lower() not in pinned}
        values = changed(space, values, changes)
        parameters = dict(starting_from(space, values))
        for pattern in (*freeze, *self.unused(values)):
            matching = [name for name in space if name == pattern or fnmatchcase(name, pattern)]
            for name in matching or [pick("parameter", pattern, space)]:
                parameters[name] = replace(parameters[name], frozen=True)
        return Space(parameters)


class GameTable(Table):
    game: str
    agent: str | None = None
    opponents: list[str] = Field(default_factory=list)
    self_play: float | None = None
    options: dict[str, Any] = Field(default_factory=dict)


def load_subject(target: str, choices: Choices) -> Subject:
    """`target` is a game's name or the path of a config."""
    if target.strip().lower() in games.NAMES:
        path = _preset(games.load_game(target), choices.agent)
    elif target.lower().endswith(".toml") or os.path.isfile(target):
        path = Path(target)
    else:
        raise unknown("game or .toml file", target, games.NAMES)
    config = read_config(path)
    if "game" in map(str.lower, config.task):
        return _game_subject(config, path, choices, is_preset=path != Path(target))
    from bottune.experiments.external.subject import outside_subject

    return outside_subject(config, path, choices)


def reopen_task(state: State) -> Task:
    """The task of a stored run."""
    source = state.identity.source
    if source is None:
        raise InputError(f"{state.folder} was begun from Python; repeat that call to tune()")
    if "game" in source:
        return rebuild(source, state.space)
    from bottune.experiments.external.subject import reopen_outside_task

    return reopen_outside_task(source, state.space)


def _preset(game: Game, agent: str | None) -> Path:
    folder = ROOT / "agents" / game.name / "presets"
    own = folder / f"{resolve_agent(game, agent).name}.toml"
    return own if own.exists() else folder / f"{resolve_agent(game, None).name}.toml"


def _game_subject(config: Config, path: Path, choices: Choices, is_preset: bool) -> Subject:
    table = validate(GameTable, config.task, path, "task")
    game = games.load_game(table.game)
    agent = resolve_agent(game, choices.agent or table.agent)
    if is_preset and agent is not resolve_agent(game, table.agent):
        config = config.model_copy(update={"parameters": {}})  # they are another agent's
    options = resolve_options(game, table.options, choices.options)
    space = build_space(config.parameters, path, agent.space)
    rivals: dict[str, Player] = {}
    asked = choices.against or choices.against_weights or (is_preset and not choices.pool)
    names = choices.against if asked else [_beside(path, name) for name in table.opponents]
    for name in names or ([""] if asked or game.dealers else []):
        if rival := resolve_rival(game, agent, options, name, choices.against_weights):
            spec = name.partition(":")[2] or choices.against_weights
            rivals[f"{rival.agent.name}:{spec}" if spec else rival.agent.name] = rival
    if asked:  # the opponents named are the ones to tune against
        alone = config.optimizer.model_copy(update={"duels": False})
        config = config.model_copy(update={"optimizer": alone})
    source = GameTask(game, agent, options, rivals, space).source
    return Subject(
        config,
        agent,
        space,
        Identity(game.name, agent.name, agent.version, options, source=source),
        self_play=0.0 if asked else table.self_play,
        make_task=lambda space: GameTask(game, agent, options, rivals, space),
        unused=lambda start: game.unused(options, Player(agent, start)),
    )


def _beside(config: Path, opponent: str) -> str:
    """An opponent whose weight file, if it names one, is looked for beside the config."""
    name, _, spec = opponent.partition(":")
    if spec.lower() in ("", "start", "tuned"):
        return opponent
    return f"{name}:{config.parent / spec}"
