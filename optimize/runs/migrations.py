"""From each released run format to the next.

A reader upgrades the facts in memory, and gives a missing column its record's default. Only a
writer changes the file, with its first write.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Migration:
    facts: Callable[[Json, int], Json]  # also given the first leg's games
    statements: tuple[str, ...]


def _gather_verdicts(facts: Json, games: int) -> Json:
    verdicts = {
        name.removeprefix("verdict "): {"confidence": 0.95, **verdict}
        for name, verdict in facts.items()
        if name.startswith("verdict ") and verdict
    }
    kept = {
        name: fact for name, fact in facts.items() if not name.startswith(("verdict ", "order"))
    }
    return kept | {"settings": facts["settings"] | {"games": games}, "verdicts": verdicts}


MIGRATIONS = {
    1: Migration(
        _gather_verdicts,
        (
            "ALTER TABLE legs ADD COLUMN verdict_rule INTEGER DEFAULT 1",
            "ALTER TABLE generations ADD COLUMN forfeits INTEGER DEFAULT 0",
            "ALTER TABLE generations ADD COLUMN rival_forfeits INTEGER DEFAULT 0",
            "ALTER TABLE candidates ADD COLUMN digest TEXT DEFAULT ''",
            """CREATE TABLE verdict_parts (
                part INTEGER PRIMARY KEY,
                scores BLOB, wins BLOB, margins BLOB, forfeits BLOB, rival_forfeits BLOB)""",
        ),
    ),
}
FORMAT = len(MIGRATIONS) + 1


def since(version: int) -> list[Migration]:
    return [MIGRATIONS[each] for each in range(version, FORMAT)]
