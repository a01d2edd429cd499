"""Reading recorded games: JSON Lines, plain or gzipped, or one JSON document."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bottune.core.errors import InputError, Mismatch
from bottune.core.files import MEGABYTE, TEXT_LIMIT, decode, parse_json, read_bytes

GZIP_MAGIC = b"\x1f\x8b"


def read_games(path: Path) -> Iterator[tuple[str, Any]]:
    """Each game in the file, after the words that name its place in messages."""
    text = decode(_unpacked(path), path)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if not lines:
        raise InputError(f"{path} holds no games; save one with `bottune play GAME --replay FILE`")
    first = lines[0][1].strip()
    if first.startswith("{") and first.endswith("}"):
        for number, line in lines:
            yield f"{path}, line {number}", parse_json(line, path, number)
        return
    whole = parse_json(text, path)
    if whole == []:
        raise InputError(f"{path} holds no games; save one with `bottune play GAME --replay FILE`")
    for number, game in enumerate(whole if isinstance(whole, list) else [whole], 1):
        yield f"{path}, game {number}", game


def replay_all(path: Path, replay: Callable[[Any], int]) -> tuple[int, int]:
    """Count the file's games and the turns that `replay` finds in them. Errors gain a place."""
    games = turns = 0
    for place, game in read_games(path):
        try:
            turns += replay(game)
        except (InputError, Mismatch) as error:
            raise type(error)(f"{place}: {error}") from None
        games += 1
    return games, turns


def field(table: Any, key: str, kind: type) -> Any:
    """The value of a key of a JSON object, whatever the key's letter case."""
    keys = table if isinstance(table, dict) else {}
    found = [table[each] for each in keys if each.strip().lower() == key]
    if len(found) > 1:
        raise InputError(f"{key!r} is given twice; keep one")
    if not found or type(found[0]) is not kind:
        raise InputError(
            f"{key!r} is missing or is no {kind.__name__}; is this a recording of this game?"
        )
    return found[0]


def _unpacked(path: Path) -> bytes:
    data = read_bytes(path)
    if not data.startswith(GZIP_MAGIC):
        return data
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(TEXT_LIMIT + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{path} is a damaged gzip file; use a whole copy") from None
    if len(data) > TEXT_LIMIT:
        raise InputError(f"{path} unpacks to over {TEXT_LIMIT // MEGABYTE} MB; split it")
    return data
