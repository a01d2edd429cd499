"""One game of Gunslinger, round by round, in words."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from bottune.games.gunslinger.recording import members, scores


def tell_story(log: NDArray[np.void], labels: Sequence[str]) -> str:
    last = log[-1]
    width = max(map(len, labels))
    points = scores(last)
    cast = [
        f"{seat:>2}  {label:<{width}}  friends {_listed(last['friends'][seat])};"
        f" enemies {_listed(last['enemies'][seat])}"
        for seat, label in enumerate(labels)
    ]
    ending = [
        f"{seat:>2}  {label:<{width}}  {'alive' if last['alive'] >> seat & 1 else 'dead ':}"
        f"  {points[seat]} point{'s' * (points[seat] != 1)}"
        for seat, label in enumerate(labels)
    ]
    return "\n".join([*cast, "", *_rounds(log), "", *ending])


def _listed(players: int) -> str:
    return ", ".join(map(str, members(players))) or "none"


def _rounds(log: NDArray[np.void]) -> list[str]:
    events, alive = [], (1 << int(log[0]["players"])) - 1
    for state in log:
        shots = "  ".join(f"{seat}>{state['shots'][seat]}" for seat in members(state["fired"]))
        killed, alive = alive & ~state["alive"], state["alive"]
        events.append(
            (shots or "nobody fires") + (f"   killed: {_listed(killed)}" if killed else "")
        )
    lines, first = [], 1
    for event, repeats in groupby(events):
        last = first + len(list(repeats)) - 1
        span = f"Round {first}" if first == last else f"Rounds {first}-{last}"
        lines.append(f"{span:<14} {event}")
        first = last + 1
    return lines
