"""Numbers and names as people read them."""

import math
import shlex
from collections.abc import Sequence
from pathlib import Path


def number(value: object, sign: str = "") -> str:
    """About four significant digits, with no exponent for everyday sizes."""
    if value is None:
        return "-"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return plain(str(value))
    if isinstance(value, int) or 1000 <= abs(value) < 1e12:
        return f"{value:{sign},.0f}"
    return f"{value:{sign}.4g}"


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.1f}%"


def interval(bounds: Sequence[float] | None, sign: str = "") -> str:
    return "no interval" if bounds is None else " to ".join(number(b, sign) for b in bounds)


def duration(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}m"
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


def plain(text: str) -> str:
    """Users' text with control characters spelt out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(path: Path | None) -> str:
    return shlex.quote(str(path))


def columns(rows: Sequence[Sequence[str]], left: int = 1) -> list[str]:
    """Aligned lines. The first `left` columns are flush left, the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if place < left else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
