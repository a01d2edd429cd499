"""`solve` and `advise`, registered under `bottune.commands`. `--help` imports this module."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from bottune.core.durations import parse_duration

DEALERS = "minimising, uniform, scripted or minimax"

Weights = Annotated[
    str, Option(metavar="SOURCE", help="From start, tuned (what we ship), a weight file or a run.")
]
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
    context: Context,
    file: Annotated[
        Path, Argument(metavar="FILE", help="A position as JSON, or one on each line.")
    ],
    weights: Weights = "start",
    against: Annotated[
        str | None,
        Option(
            metavar="NAME", help=f"The dealer to expect: {DEALERS}. The weights set the default."
        ),
    ] = None,
    depth: Depth = None,
    time: Time = None,
    workers: Threads = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Buckshot Roulette: value every action in a position, and give the best line."""
    from bottune.agents.buckshot.advisor.analyst import Analyst
    from bottune.games.buckshot.openings import read_openings

    entries = read_openings(file)
    analyst = Analyst(context.obj, weights, against, depth, parse_duration(time), workers)
    for number, entry in enumerate(entries):
        if as_json:
            print(json.dumps(analyst.as_json(entry), allow_nan=False))
        else:
            print("\n" * bool(number) + analyst.as_text(entry))
        sys.stdout.flush()  # the next position may take a while


def advise(
    context: Context,
    weights: Weights = "tuned",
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

    analyst = Analyst(context.obj, weights, against, depth, parse_duration(time), workers)
    converse(Advisor(analyst.dealer, analyst.solve))
