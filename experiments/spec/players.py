"""From the names on a command line to a game's options, agents and values."""

from collections.abc import Iterable, Mapping

from bottune.core.agent import Agent
from bottune.core.errors import InputError, pick
from bottune.core.game import Game, Player
from bottune.core.space import Params, Space
from bottune.experiments.spec.weight_sources import read_params


def assignments(flag: str, pairs: Iterable[str] | None) -> dict[str, str]:
    """The KEY=VALUE arguments of a repeated flag. A later one wins."""
    table = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{flag} {pair!r} has no value; write {flag} KEY=VALUE")
        table[key.strip()] = value.strip()
    return table


def changed(space: Space, values: Params, changes: Mapping[str, str]) -> Params:
    return space.check(values | {pick("parameter", k, space): v for k, v in changes.items()})


def resolve_options(game: Game, *layers: Mapping[str, object]) -> Params:
    """The game's options, complete and checked. A later layer wins."""
    kind = f"{game.name} option"
    given = {pick(kind, key, game.options): v for layer in layers for key, v in layer.items()}
    options = game.options.check(given, "option")
    game.check(options)
    return options


def resolve_agent(game: Game, name: str | None) -> Agent:
    return game.agents[pick("agent", name or next(iter(game.agents)), game.agents)]


def rival_agent(game: Game, name: str | None, home: Agent) -> Agent:
    """By default the game's first dealer, or else the same agent."""
    if game.solitaire:
        raise InputError(f"{game.name} has no opponents; leave out --against and its weights")
    roster = game.dealers or game.agents
    default = next(iter(game.dealers), home.name)
    return roster[pick("opponent", name or default, roster)]


def resolve_weights(game: Game, agent: Agent, options: Params, spec: str) -> Params:
    return read_params(spec, game.name, agent, options)


def resolve_rival(
    game: Game, home: Agent, options: Params, against: str | None, weights: str | None
) -> Player | None:
    """The player in the other seats. `against` may carry its weights, as in `cnn:start`."""
    if game.solitaire and not against and not weights:
        return None
    name, _, carried = (against or "").partition(":")
    agent = rival_agent(game, name, home)
    return Player(agent, resolve_weights(game, agent, options, carried or weights or "tuned"))
