"""The `TaskSpec` of an installed game, from its preset or from a user's config."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import Field

from bottune.core.game import Game, Player
from bottune.core.registry import load_game
from bottune.core.task import Identity
from bottune.experiments.spec.config import Config, Table, read_config, validate
from bottune.experiments.spec.game_task import GameTask
from bottune.experiments.spec.parameters import build_space
from bottune.experiments.spec.players import resolve_rival
from bottune.experiments.spec.task_spec import Flags, TaskSpec


class GameTable(Table):
    game: str
    agent: str | None = None
    opponents: list[str] = Field(default_factory=list)
    self_play: float | None = None
    options: dict[str, Any] = Field(default_factory=dict)


def preset_spec(game: Game, flags: Flags) -> TaskSpec:
    game, _ = game.configured(flags.options)
    agent = game.find_agent(flags.agent)
    path = game.preset(agent)
    config = read_config(path) if path else Config(task={"game": game.name})
    if agent is not game.find_agent(config.task.get("agent")):
        config = config.model_copy(update={"parameters": {}})  # they are another agent's
    if not flags.pool and not flags.against:
        flags = replace(flags, against=[""])  # the game's default rival
    return config_spec(config, path or Path(), flags)


def config_spec(config: Config, path: Path, flags: Flags) -> TaskSpec:
    table = validate(GameTable, config.task, path, "task")
    game, options = load_game(table.game).configured(table.options, flags.options)
    agent = game.find_agent(flags.agent or table.agent)
    space = build_space(config.parameters, path, agent.space, config.forbidden_rules)
    rivals: dict[str, Player] = {}
    asked = flags.against or flags.against_weights
    names = flags.against if asked else [_beside(path, name) for name in table.opponents]
    for name in names or ([""] if asked or game.dealers else []):
        if rival := resolve_rival(game, agent, options, name, flags.against_weights):
            source = name.partition(":")[2] or flags.against_weights
            rivals[f"{rival.agent.name}:{source}" if source else rival.agent.name] = rival
    if asked:  # the opponents named are the ones to tune against
        alone = config.optimizer.model_copy(update={"duels": False})
        config = config.model_copy(update={"optimizer": alone})
    stored = GameTask(game, agent, options, rivals, space).source
    return TaskSpec(
        config,
        agent,
        space,
        Identity(game.name, agent.name, agent.version, options, source=stored),
        self_play=0.0 if asked else table.self_play,
        make_task=lambda space: GameTask(game, agent, options, rivals, space),
        unused=lambda start: game.unused(options, Player(agent, start)),
    )


def _beside(config: Path, opponent: str) -> str:
    """An opponent whose weight file, if it names one, is looked for beside the config."""
    name, _, source = opponent.partition(":")
    if source.lower() in ("", "start", "tuned"):
        return opponent
    return f"{name}:{config.parent / source}"
