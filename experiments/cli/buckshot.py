"""`solve` and `advise`, for Buckshot Roulette."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from bottune.experiments.cli import options

DEALERS = "minimising, uniform, scripted or minimax"

Depth = Annotated[
    int | None,
    Option("--depth", min=1, metavar="N", help="Look this many actions ahead; by default, all."),
]
Time = Annotated[
    str | None,
    Option("--time", metavar="10s", help="Deepen for this long on a position, then answer."),
]
Threads = Annotated[
    int | None, Option("--workers", metavar="N", help="Threads; by default one per core.")
]


def solve(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A position as JSON, or one on each line.")
    ],
    weights: options.Weights = "start",
    against: Annotated[
        str | None,
        Option(
            metavar="NAME", help=f"The dealer to expect: {DEALERS}. The weights set the default."
        ),
    ] = None,
    depth: Depth = None,
    time: Time = None,
    workers: Threads = None,
    as_json: options.Json = False,
) -> None:
    """Buckshot Roulette: value every action in a position, and give the best line."""
    from bottune.agents.buckshot.advisor.analyst import Analyst
    from bottune.experiments.cli.tuning import parse_duration
    from bottune.games.buckshot.openings import read_openings

    entries = read_openings(file)
    analyst = Analyst(weights or "start", against, depth, parse_duration(time), workers)
    for number, entry in enumerate(entries):
        if as_json:
            options.print_json(analyst.as_json(entry))
        else:
            print("\n" * bool(number) + analyst.as_text(entry))
        sys.stdout.flush()  # the next position may take a while


def advise(
    weights: options.Weights = "tuned",
    against: Annotated[
        str, Option(metavar="NAME", help=f"The dealer to expect: {DEALERS}.")
    ] = "scripted",
    depth: Depth = None,
    time: Time = "2s",
    workers: Threads = None,
) -> None:
    """Buckshot Roulette: follow your real game, and rank your moves."""
    from bottune.agents.buckshot.advisor.analyst import Analyst
    from bottune.agents.buckshot.advisor.conversation import Advisor, converse
    from bottune.experiments.cli.tuning import parse_duration

    analyst = Analyst(weights or "tuned", against, depth, parse_duration(time), workers)
    converse(Advisor(analyst.dealer, analyst.solve))
