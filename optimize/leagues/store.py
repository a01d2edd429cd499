"""A league's database. A round is stored when it is drawn, and again as it is played."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np

from bottune.core.errors import InputError
from bottune.core.task import Identity
from bottune.optimize.leagues.blocks import Blocks, joined
from bottune.optimize.runs.database import Database
from bottune.optimize.runs.migrations import FORMAT
from bottune.optimize.runs.store import LEAGUE, Store, drafting

SCHEMA = (
    "CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE parts (part INTEGER PRIMARY KEY, played INTEGER, blocks BLOB)",
    f"PRAGMA user_version = {FORMAT}",
)


@dataclass(frozen=True, kw_only=True)
class LeagueFacts:
    identity: Identity
    seed: int
    games: int  # the total that was asked for
    total: int = 0  # where newcomers have raised that
    versions: dict[str, str]
    seats: int
    shape: tuple[int, int]  # of a block: its tables, and the places at each
    games_a_table: int
    created: str
    keys: list[str] = field(default_factory=list)  # of all who ever played, by their numbers
    players: dict[str, int] = field(default_factory=dict)  # today's, with their numbers
    conditions: list[dict[str, Any]] = field(default_factory=list)
    drawn: int = 0  # blocks, each with a seed of its own
    status: Literal["paused", "finished"] = "paused"
    last_failure: str | None = None


class LeagueStore:
    def __init__(self, database: Database, facts: LeagueFacts) -> None:
        self.database, self.facts = database, facts

    @classmethod
    def create(cls, folder: Path | None, facts: LeagueFacts) -> "LeagueStore":
        """In memory if `folder` is None."""
        with drafting(folder) as database:
            database.write(lambda connection: [connection.execute(each) for each in SCHEMA])
            store = cls(database, facts)
            store.save()
        return cls.open(folder, writing=True) if folder else store

    @classmethod
    def open(cls, folder: Path, writing: bool = False) -> "LeagueStore":
        from pydantic import TypeAdapter

        with ExitStack() as undo:
            database = Store.open(folder, writing).database
            undo.callback(database.close)
            if not (found := database.query("SELECT json FROM facts WHERE name = ?", LEAGUE)):
                raise InputError(f"{folder} holds a tuning run; choose another folder for a league")
            with database.reading():
                facts = TypeAdapter(LeagueFacts).validate_json(found[0][0])
            undo.pop_all()
        return cls(database, facts)

    def close(self) -> None:
        self.database.close()

    def save(
        self, parts: Mapping[int, Blocks] | None = None, played: bool = False, **changes: Any
    ) -> None:
        """Change facts and write parts, all or none. Drawing a round replaces an unplayed one."""
        facts = replace(self.facts, **changes)

        def change(connection: sqlite3.Connection) -> None:
            text = json.dumps(asdict(facts))
            connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (LEAGUE, text))
            if parts is not None and not played:
                connection.execute("DELETE FROM parts WHERE NOT played")
            rows = [(part, played, _encode(blocks)) for part, blocks in (parts or {}).items()]
            connection.executemany("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)", rows)

        self.database.write(change)
        self.facts = facts

    def parts(self, played: bool = True) -> Iterator[tuple[int, Blocks]]:
        """Each part, by the number of its first block, with the players' stored numbers."""
        query, first = "SELECT part, blocks FROM parts WHERE played = ? AND part >= ? ORDER BY 1", 0
        while page := self.database.page(query, played, first):
            with self.database.reading():
                found = [(part, _decode(data, self.facts.shape)) for part, data in page]
            yield from found
            first = page[-1][0] + 1

    def games(self) -> Iterator[Blocks]:
        """Those among today's players, who are numbered here in their order."""
        places = np.full(len(self.facts.keys), -1)
        places[list(self.facts.players.values())] = range(len(self.facts.players))
        for _, blocks in self.parts():
            with self.database.reading():
                players = places[np.minimum(blocks.players, len(places) - 1)]
            known = (players >= 0) & (blocks.players < len(places))
            yield replace(blocks, players=players)[np.flatnonzero(known.all(axis=(1, 2)))]

    def tally(self) -> Blocks:
        return joined(
            [_decode(b"", self.facts.shape), *(b.tallied() for b in self.games())]
        ).tallied()


def _encode(blocks: Blocks) -> bytes:
    columns = [each.reshape(len(blocks), -1) for each in vars(blocks).values()]
    return np.hstack(columns).astype("<i4").tobytes()


def _decode(data: bytes, shape: Sequence[int]) -> Blocks:
    size = shape[0] * shape[1]
    rows = np.frombuffer(data, "<i4").reshape(-1, 3 + 4 * size).astype(np.int64)
    return Blocks(*rows[:, :3].T, *rows[:, 3:].reshape(-1, 4, *shape).swapaxes(0, 1))
