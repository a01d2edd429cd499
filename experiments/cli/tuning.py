"""`tune` and `resume`."""

import shlex
import sys
from contextlib import nullcontext, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from bottune.core.durations import parse_duration
from bottune.core.errors import InputError
from bottune.core.notices import log
from bottune.core.wording import quoted
from bottune.experiments.cli import options
from bottune.experiments.cli.inspecting import show
from bottune.experiments.cli.leagues import play_league

if TYPE_CHECKING:
    from bottune.optimize import Task
    from bottune.optimize.settings import Settings

Games = Annotated[int | None, Option(metavar="N", help="The run's total of tuning games.")]


def tune(
    target: options.Target,
    optimizer: Annotated[
        str | None, Option(metavar="NAME", help="polish, spsa, es, cma, ga or tpe.")
    ] = None,
    games: Games = None,
    time: options.Time = None,
    run: Annotated[Path | None, Option(metavar="DIR", help="The new run's folder.")] = None,
    begin_from: Annotated[
        str | None,
        Option("--from", "--weights", metavar="SOURCE", help=f"Begin from {options.SOURCES}."),
    ] = None,
    agent: options.AgentName = None,
    against: options.Against = None,
    against_weights: options.AgainstWeights = None,
    sets: options.Sets = None,
    param: options.ParamValues = None,
    freeze: Annotated[
        list[str] | None, Option(metavar="NAME", help="Keep a parameter fixed; * matches many.")
    ] = None,
    self_play: Annotated[
        float | None, Option(metavar="SHARE", help="Share of games against past champions.")
    ] = None,
    duels: Annotated[bool | None, Option(help="Let mirrored candidates play each other.")] = None,
    setting: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Override an optimizer setting.")
    ] = None,
    verdict_games: Annotated[
        int | None, Option(metavar="N", help="Fresh games for the verdict; 0 skips it.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="The same seed, the same run.")] = None,
    parallel: Annotated[
        int | None, Option(metavar="N", help="Shape the run to keep N games in flight.")
    ] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Tune a built-in game's agent, or your own bot, in a new run."""
    from bottune.experiments import runs
    from bottune.experiments.tasks import load_spec
    from bottune.optimize.opening import check_vacant

    seconds = parse_duration(time)
    spec = load_spec(target, options.flags(agent, against, against_weights, sets))
    task = spec.tuning_task(begin_from, options.assignments("--param", param), freeze or ())
    asked: dict[str, Any] = {"games": games, "seed": seed, "verdict_games": verdict_games}
    asked |= {"self_play": self_play, "duels": duels, "parallel": parallel}
    overrides = options.assignments("--setting", setting)
    settings = spec.settings(optimizer, overrides, asked, begin_from).checked(task)
    flags = {
        "agent": agent,
        "set": sets,
        "from": begin_from,
        "param": param,
        "freeze": freeze,
        "against": against,
        "against-weights": against_weights,
        "self-play": self_play,
        "duels": duels,
        "optimizer": settings.optimizer,
        "setting": setting,
        "games": settings.games,
        "verdict-games": verdict_games,
        "seed": settings.seed,
        "parallel": parallel,
    }
    with nullcontext(run) if run else runs.new_folder(spec.identity.task) as folder:
        task._identity = replace(spec.identity_in(folder, task), command=_command(target, flags))
        check_vacant(folder)
        runs.remember(folder)
        _play(task, settings, folder, time=seconds, workers=workers, cluster=cluster)
    show(str(folder), as_json=as_json)


def resume(
    run: options.RunName = None,
    games: Games = None,
    time: options.Time = None,
    anyway: Annotated[
        bool, Option("--anyway", help="Go on although a version changed; the run is marked.")
    ] = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Continue a run, or extend it by raising --games."""
    from bottune.experiments.leagues import reopen_arena
    from bottune.experiments.runs import find_folder, open_any
    from bottune.experiments.tasks import reopen_task
    from bottune.optimize.leagues.standings import League
    from bottune.optimize.opening import staleness
    from bottune.optimize.runs.lock import busy

    seconds, folder = parse_duration(time), find_folder(run)
    stored = open_any(folder)
    if stored.status == "running":
        raise busy(folder)
    if isinstance(stored, League):
        if stored.status != "finished" or games:
            how = {
                "time": seconds,
                "workers": workers,
                "cluster": cluster,
                "seed": stored.facts.seed,
            }
            play_league(reopen_arena(stored), folder, games=games or stored.facts.games, **how)
        return show(str(folder), as_json=as_json)
    settings = stored.settings if games is None else replace(stored.settings, games=games)
    if stored.status != "finished" or settings != stored.settings:
        task = reopen_task(stored)
        task._identity = stored.identity
        _play(task, settings, folder, time=seconds, workers=workers, cluster=cluster, anyway=anyway)
    else:
        stored.refresh_weights()
        with suppress(InputError):  # a finished run outlives its project
            if stale := staleness(stored, reopen_task(stored)):
                log.warning("Warning: %s.", stale)
    show(str(folder), as_json=as_json)


def _play(task: "Task", settings: "Settings", folder: Path, **how: Any) -> None:
    from bottune import optimize
    from bottune.experiments.runs import is_run

    arguments = asdict(settings)
    try:
        optimize.tune(
            task, run=folder, settings=arguments.pop("overrides"), progress=True, **arguments, **how
        )
    except KeyboardInterrupt:
        if is_run(folder):
            print(f"\nPaused. Carry on with: bottune resume {quoted(folder)}", file=sys.stderr)
        raise


def _command(target: str, flags: dict[str, Any]) -> str:
    """The command that repeats a run, with no flag that leaves the result as it is."""
    words = ["bottune", "tune", target]
    for name, value in flags.items():
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        elif value is not None:
            for each in value if isinstance(value, list) else [value]:
                words += [f"--{name}", str(each)]
    return shlex.join(words)
