"""`report` and `ablate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bottune.core.notices import log
from bottune.experiments.cli import options
from bottune.experiments.cli.measuring import MOST_GAMES


def report(
    runs: Annotated[
        list[str] | None, Argument(metavar="[RUN]...", help="Runs; the latest by default.")
    ] = None,
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="F.html", help="A .png gets the strength plot alone."),
    ] = Path("report.html"),
    page: Annotated[
        int, Option(min=1, metavar="N", help="Which page of parameters, where there are over 200.")
    ] = 1,
    as_json: options.Json = False,
) -> None:
    """Plot one run, several overlaid, or a league, on a page that works offline."""
    from bottune.experiments.outputs import check_page
    from bottune.experiments.runs import find_folder, open_any

    check_page(output)
    named = map(find_folder, runs) if runs else [find_folder(None)]
    folders = {folder.resolve(): folder for folder in named}
    states = [open_any(folder) for folder in folders.values()]
    from bottune.experiments.present.report import write_report

    write_report(states, output, page)
    if as_json:
        return options.print_json({"report": str(output), "runs": list(map(str, folders.values()))})
    log.info("Wrote %s", output)


def ablate(
    run: options.RunName = None,
    games: Annotated[
        int | None,
        Option(
            min=1,
            max=MOST_GAMES,
            metavar="N",
            help="Games in all; by default as many as the run played, or five minutes' worth.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Put back only this parameter, or this part of an array."),
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Rank the parameters by what is lost when each goes back to its start, on fresh games."""
    from bottune.experiments import ablation
    from bottune.experiments.runs import open_run
    from bottune.experiments.tasks import reopen_task
    from bottune.optimize.workers.choice import evaluating, open_workers

    state = open_run(run)
    ablation.check_ablatable(state)
    task = reopen_task(state)
    then = state.legs[-1].versions
    if drifted := [name for name, now in task.versions().items() if then.get(name) != str(now)]:
        log.warning("Warning: changed since this run was tuned: %s.", ", ".join(drifted))
    plan = ablation.plan(state, task, games, seed, only or ())
    with evaluating(
        task, open_workers(task, workers, cluster=cluster), "Ablating", plan.games
    ) as evaluator:
        found = ablation.ablate(state, evaluator, plan)
    if as_json:
        return options.print_json(found)
    print(ablation.describe(found))
