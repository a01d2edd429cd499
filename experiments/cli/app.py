"""The list of commands."""

from collections.abc import Callable
from typing import Annotated

import typer

from bottune.experiments.cli import (
    analysing,
    buckshot,
    inspecting,
    measuring,
    own_bots,
    playing,
    tuning,
)

PANELS: dict[str, dict[str, Callable[..., None]]] = {
    "Tune": {"tune": tuning.tune, "resume": tuning.resume},
    "Inspect and export": {
        "runs": inspecting.runs,
        "show": inspecting.show,
        "log": inspecting.log,
        "report": analysing.report,
        "ablate": analysing.ablate,
        "export": inspecting.export,
    },
    "Measure": {"eval": measuring.evaluate, "compare": measuring.compare},
    "Your own bot": {"init": own_bots.init, "check": own_bots.check},
    "Play": {
        "play": playing.play,
        "verify": playing.verify,
        "bot": playing.bot,
        "solve": buckshot.solve,
        "advise": buckshot.advise,
    },
}

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"bottune {version('bottune')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Tune the numbers inside game bots, and learn honestly whether it helped."""


for panel, commands in PANELS.items():
    for name, command in commands.items():
        app.command(name, rich_help_panel=panel)(command)
