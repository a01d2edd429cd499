"""The result formats: from what a program printed, or a function returned, to an outcome."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
POINTS = {"w": 1.0, "win": 1.0, "d": 0.5, "draw": 0.5, "l": 0.0, "loss": 0.0}
SHOWN = 80  # characters of an unreadable result


class Unreadable(Exception):
    """What came back is no result in the declared format."""


@dataclass(frozen=True)
class Outcome:
    score: float
    win: float | None = None
    margin: float | None = None
    crashed: bool = False  # by the referee's word, which makes it a loss


@dataclass(frozen=True)
class Seating:
    seat: int
    players: int
    lower_is_better: bool


def _shown(value: object) -> str:
    text = repr(value[: SHOWN + 1] if isinstance(value, str) else value)
    return text if len(text) <= SHOWN else text[:SHOWN] + "..."


def _finite(value: Any) -> float:
    if not (
        NUMBER.fullmatch(value[:400]) if isinstance(value, str) else isinstance(value, int | float)
    ):
        raise Unreadable(f"the result {_shown(value)} is not a number")
    try:
        if math.isfinite(number := float(value)):
            return number
    except (OverflowError, ValueError):
        pass
    raise Unreadable(f"the result {_shown(value)} is not a finite number")


def _number(value: Any, seating: Seating) -> Outcome:
    return Outcome(_finite(value))


def _cost(value: Any, seating: Seating) -> Outcome:
    """An irace runner may print the time it took after the cost."""
    words = value.split()
    return _number(words[0] if len(words) == 2 and NUMBER.fullmatch(words[1]) else value, seating)


def _wld(value: Any, seating: Seating) -> Outcome:
    points = POINTS.get(value.strip().lower()) if isinstance(value, str) else value
    if not isinstance(points, int | float) or points not in (0, 0.5, 1):
        raise Unreadable(f"the result {_shown(value)} is not W, L or D")
    return Outcome(float(points), float(points))


def _by_seat(report: dict[str, Any], key: str, seating: Seating) -> list[float] | None:
    values = report.get(key)
    if values is None:
        return None
    if not isinstance(values, list) or len(values) != seating.players:
        raise Unreadable(
            f"{key!r} is {_shown(values)}, not one number for each of players = {seating.players}"
        )
    return [_finite(value) for value in values]


def _others(values: list[Any], seat: int) -> list[Any]:
    return values[:seat] + values[seat + 1 :]


def _json(report: Any, seating: Seating) -> Outcome:
    if not isinstance(report, dict):
        raise Unreadable(f"the result {_shown(report)} is not a JSON object")
    seat, sign = seating.seat, -1 if seating.lower_is_better else 1
    scores, ranks, errors = (_by_seat(report, k, seating) for k in ("scores", "ranks", "errors"))
    crashes = [bool(error) for error in errors or [0] * seating.players]
    score = scores[seat] if scores else None
    if score is None and report.get("score") is not None:
        score = _finite(report["score"])
    order = ranks or [-sign * each for each in scores or ()]
    if len(order) < 2:
        if score is None:
            raise Unreadable(f"the result {_shown(report)} has no score, scores or rivals' ranks")
        if crashes[seat]:
            raise Unreadable("the referee reports that the bot crashed, with no rival to lose to")
        return Outcome(score)
    places = list(zip(crashes, order, strict=True))
    points = [
        0.0 if crashes[seat] else (places[seat] < other) + (places[seat] == other) / 2
        for other in _others(places, seat)
    ]
    outcome = Outcome(fmean(points) if score is None else score, min(points), None, crashes[seat])
    if scores:
        lead = sign * (scores[seat] - fmean(_others(scores, seat)))
        # Crashing while ahead must not pay.
        return replace(outcome, margin=-(abs(lead) or 1.0) if crashes[seat] else lead)
    # Ranks beside a lone score: only they can say that a crash is a loss.
    return outcome if score is None and sign > 0 else replace(outcome, margin=2 * fmean(points) - 1)


def _halite(report: Any, seating: Seating) -> Outcome:
    seats = [str(seat) for seat in range(seating.players)]
    try:
        by_seat = {
            "scores": [report["stats"][seat]["score"] for seat in seats],
            "ranks": [report["stats"][seat]["rank"] for seat in seats],
            "errors": [(report.get("terminated") or {}).get(seat, False) for seat in seats],
        }
        percent = 100 / _finite(report["map_total_halite"])
    except (KeyError, TypeError, AttributeError, ZeroDivisionError):
        raise Unreadable(f"the result {_shown(report)} is not the Halite engine's") from None
    outcome = _json(by_seat, seating)
    assert outcome.margin is not None
    return replace(outcome, margin=percent * outcome.margin)


@dataclass(frozen=True)
class Format:
    outcome: Callable[[Any, Seating], Outcome]
    unit: str
    margin_unit: str = ""
    is_json: bool = False

    def find(self, stdout: str, games: int) -> list[Any]:
        """Each game's result in what a program printed."""
        lines = [line for line in map(str.strip, re.split("[\r\n]+", stdout)) if line][-games:]
        if len(lines) < games:
            raise Unreadable(
                f"it printed {len(lines)} lines for {games} games"
                if lines
                else "it printed no result"
            )
        if not self.is_json:
            return list(lines)
        if games > 1:
            return [_parse(line) for line in lines]
        # An object may span lines, with warnings before it.
        return [_parse(lines[0], stdout[stdout.rfind("\n{") + 1 :], stdout)]


def _parse(*texts: str) -> Any:
    """The first of the texts that is a JSON object; or else the first text, to complain about."""
    for text in texts:
        try:
            if isinstance(report := json.loads(text), dict):
                return report
        except (ValueError, RecursionError):
            continue
    return texts[0]


FORMATS = {
    "wld": Format(_wld, "points a game"),
    "number": Format(_number, "score"),
    "json": Format(_json, "score", "lead over the rivals", is_json=True),
}
HALITE = Format(_halite, "halite banked", "lead in % of the map's halite", is_json=True)
RANKS = Format(_json, "share of rivals beaten", "lead over the rivals", is_json=True)
COST = Format(_cost, "cost")
