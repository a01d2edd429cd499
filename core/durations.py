"""Lengths of time, as people write them."""

import re

from bottune.core.errors import InputError

UNITS = {"h": 3600, "m": 60, "s": 1, "d": 86400}


def parse_duration(text: str | None) -> float | None:
    """Seconds in the likes of 90s, 10m and 1h30m. A bare number is seconds."""
    if text is None:
        return None
    units = r"days?|d|hours?|h|minutes?|mins?|m|seconds?|secs?|s"
    part = rf"(\d+(?:\.\d+)?)\s*({units}|$)\s*"
    spoken = text.strip().lower()
    if not re.fullmatch(f"(?:{part})+", spoken):
        raise InputError(f"--time {text!r} is no duration; write it as 90s, 10m or 1h30m")
    found = re.findall(part, spoken)
    return sum(float(amount) * UNITS[unit[:1] or "s"] for amount, unit in found)
