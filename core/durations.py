"""Lengths of time, as people write them."""

import re

from pytimeparse import parse

from bottune.core.errors import InputError

LONGEST = 100  # characters
BARE_AFTER = {"d": "h", "h": "m"}  # so 1h30 is an hour and a half; otherwise seconds


def parse_duration(text: str | None, name: str = "--time") -> float | None:
    """Seconds in the likes of 90, 10m and 1h30. `name` is the flag or argument, for errors."""
    if text is None:
        return None
    *parts, last = re.split(r"(?<=[a-z])[\s,]*(?=\d)", text.strip().lower()[: LONGEST + 1])
    if re.fullmatch(r"[\d.]+", last):
        before = parts[-1].lstrip("0123456789. ") if parts else ""
        last += BARE_AFTER.get(before[:1], "s")
    seconds = [parse(part) for part in (*parts, last)]
    if len(text) > LONGEST or any(each is None or each < 0 for each in seconds):
        raise InputError(f"{name} {text[:40]!r} is no duration; write it as 90s, 10m or 1h30m")
    return float(sum(seconds))
