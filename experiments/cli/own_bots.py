"""`init` and `check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from bottune.experiments.cli import options


def init(
    file: Annotated[Path, Argument(metavar="[FILE.toml]", help="The config to write.")] = Path(
        "my.toml"
    ),
) -> None:
    """Write a commented config for your own bot, and a toy referee that makes it run."""
    from bottune.core.wording import quoted
    from bottune.experiments.external.starter import write_starter

    written = write_starter(file)
    print(f"Wrote {' and '.join(map(str, written))}.")
    print(f"Put in your own command and parameters, then: bottune check {quoted(written[0])}")


def check(
    target: Annotated[str, Argument(metavar="FILE.toml", help="A config.")],
    seed: options.Seed = 0,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Try your own task before a long run: its result, its parameters and its length."""
    from contextlib import closing
    from dataclasses import asdict

    from bottune.core.errors import InputError
    from bottune.experiments.external.checkup import examine, format_checkup
    from bottune.experiments.external.task import ExternalTask
    from bottune.experiments.tasks import load_spec
    from bottune.optimize.workers.choice import open_workers

    subject = load_spec(target)
    task = subject.make_task(subject.space)
    if not isinstance(task, ExternalTask):
        raise InputError(f"{target} is a built-in game, which needs no check; try `bottune eval`")
    settings = subject.settings(None, {}, {}).checked(task)
    with closing(open_workers(task, workers)) as threads:
        checkup = examine(task, settings, threads, seed)
    if as_json:
        return options.print_json(asdict(checkup))
    print(format_checkup(checkup, target, bool(task.space)))
