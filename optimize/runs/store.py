"""A run's records in its database. Each change is one transaction, so a kill loses no work."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, get_origin

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.errors import InputError
from bottune.optimize.runs import migrations
from bottune.optimize.runs.constants import ROWS_OF_WEIGHTS, Constants
from bottune.optimize.runs.database import Database
from bottune.optimize.runs.migrations import FORMAT
from bottune.optimize.runs.records import (
    Candidates,
    Facts,
    FailedMatch,
    Generation,
    Leg,
    VerdictPart,
)

FILE = "run.sqlite"
DRAFT = "run.sqlite.draft"
LEAGUE = "league"  # the one fact of a file that holds a league

# Format 1. A new run is made in it and then migrated, so that old and new runs cannot differ.
SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE legs (
    leg INTEGER PRIMARY KEY, first_generation INTEGER, first_games INTEGER, games INTEGER,
    versions TEXT, settings TEXT, note TEXT);
CREATE TABLE generations (
    generation INTEGER PRIMARY KEY, leg INTEGER, games INTEGER, fitness REAL, score REAL,
    win_rate REAL, strength REAL, strength_error REAL, strength_games INTEGER, failures INTEGER,
    tied INTEGER, seconds REAL, playing_seconds REAL, centre BLOB, spread BLOB, answer BLOB);
CREATE TABLE candidates (
    generation INTEGER PRIMARY KEY, games INTEGER,
    points BLOB, weights BLOB, fitness BLOB, scores BLOB);
CREATE TABLE failures (
    generation INTEGER, candidate INTEGER, seed INTEGER, message TEXT, command TEXT, output TEXT)
"""
TABLES = {
    Leg: "legs",
    Generation: "generations",
    Candidates: "candidates",
    FailedMatch: "failures",
    VerdictPart: "verdict_parts",
}

Row = TypeVar("Row", Leg, Generation, Candidates, FailedMatch, VerdictPart)
AnyRow = Leg | Generation | Candidates | FailedMatch | VerdictPart


class NotATuningRun(InputError):
    """The folder holds a league."""


@contextmanager
def drafting(folder: Path | None) -> Iterator[Database]:
    """A new database to fill. A folder's is then closed, and appears whole or not at all."""
    if folder is None:
        yield Database(None, writing=True)
        return
    (folder / DRAFT).unlink(missing_ok=True)
    with closing(Database(folder / DRAFT, writing=True)) as database:
        yield database
    (folder / DRAFT).replace(folder / FILE)


class Store:
    def __init__(self, database: Database, folder: Path | None) -> None:
        self.database, self.folder = database, folder
        self._pending: list[str] = []  # statements that bring the file to this format

    @classmethod
    def create(cls, folder: Path | None, facts: Facts, leg: Leg) -> "Store":
        """A new run, in memory if `folder` is None."""
        with drafting(folder) as database:
            store = cls(database, folder)
            store._pending = [*SCHEMA.split(";"), *_upgrade(1)]
            store.save(leg, facts=facts)
        return cls.open(folder, writing=True) if folder else store

    @classmethod
    def open(cls, folder: Path, writing: bool = False) -> "Store":
        if not os.path.isfile(folder / FILE):
            raise InputError(f"{folder} is not a run (it has no {FILE}); `bottune runs` lists them")
        store = cls(Database(folder / FILE, writing), folder)
        try:
            version = store.database.version()
            if version > FORMAT:
                raise InputError(
                    f"{folder} has run format {version}, newer than {FORMAT}; upgrade bottune"
                )
            if version < 1:
                raise store.database.damaged("it is empty, or another program's")
        except BaseException:
            store.close()
            raise
        store._pending = _upgrade(version)
        return store

    def close(self) -> None:
        self.database.close()

    def save(self, *rows: AnyRow, facts: Facts | None = None, end_verdict: bool = False) -> None:
        """Add rows, replace the facts, and drop the parts of a verdict: all or none."""
        facts = facts or (self.facts() if self._pending else None)

        def change(connection: sqlite3.Connection) -> None:
            for statement in self._pending:
                connection.execute(statement)
            if end_verdict:
                connection.execute("DELETE FROM verdict_parts")
            for row in rows:
                values = [_encode(value) for value in vars(self._on_disk(row)).values()]
                slots = ", ".join("?" * len(values))
                connection.execute(f"INSERT INTO {TABLES[type(row)]} VALUES ({slots})", values)
            if facts:
                pairs = [(k, json.dumps(v, default=asdict)) for k, v in vars(facts).items()]
                connection.execute("DELETE FROM facts")
                connection.executemany("INSERT INTO facts VALUES (?, ?)", pairs)

        self.database.write(change)
        self._pending = []

    def facts(self) -> Facts:
        database = self.database
        with database.snapshot(), database.reading():
            found = {name: json.loads(text) for name, text in database.query("SELECT * FROM facts")}
            if LEAGUE in found:
                raise NotATuningRun(
                    f"{self.folder} is a league, which has ratings and no values; name a tuning run"
                )
            for migration in migrations.since(database.version()):
                found = migration.facts(found, next(self.rows(Leg)).games)
            return _facts_adapter().validate_python(found)

    def rows(self, kind: type[Row], first: int = 0, arrays: bool = True) -> Iterator[Row]:
        """A table's rows in order, from key `first`, with empty arrays if those are not wanted."""
        query = f"{self._select(kind, arrays)} WHERE rowid >= ? ORDER BY rowid"
        while page := self.database.page(query, first):
            yield from (self._decode(kind, row) for row in page)
            first = page[-1][0] + 1

    def rows_at(self, kind: type[Row], keys: Iterable[int]) -> Iterator[Row]:
        query = f"{self._select(kind, arrays=True)} WHERE rowid = ?"
        return (self._decode(kind, row) for key in keys for row in self.database.query(query, key))

    def latest(self, kind: type[Row], count: int = 1, arrays: bool = True) -> list[Row]:
        query = f"{self._select(kind, arrays)} ORDER BY rowid DESC LIMIT {count}"
        return [self._decode(kind, row) for row in reversed(self.database.query(query))]

    def _select(self, kind: type[Row], arrays: bool) -> str:
        stored: int = len(self.database.query(f"PRAGMA table_info({TABLES[kind]})"))
        columns: list[str] = [
            c.name if arrays or c.type is not Floats else "x''" for c in fields(kind)
        ]
        return f"SELECT {', '.join(['rowid', *columns[:stored]])} FROM {TABLES[kind]}"

    def _decode(self, kind: type[Row], row: tuple[Any, ...]) -> Row:
        values = []
        with self.database.reading():
            for column, value in zip(fields(kind), row[1:], strict=False):
                if column.type is Floats:
                    value = np.frombuffer(value, "<f8")
                elif get_origin(column.type) is dict:
                    value = json.loads(value)
                values.append(value)
            record = kind(*values)
            return self._constants.restore(record) if kind in ROWS_OF_WEIGHTS else record

    def _on_disk(self, row: AnyRow) -> AnyRow:
        return self._constants.strip(row) if type(row) in ROWS_OF_WEIGHTS else row

    @cached_property
    def _constants(self) -> Constants:
        [(text,)] = self.database.query("SELECT json FROM facts WHERE name = 'space'")
        return Constants(json.loads(text))


def _upgrade(version: int) -> list[str]:
    steps = [statement for each in migrations.since(version) for statement in each.statements]
    return steps and [*steps, f"PRAGMA user_version = {FORMAT}"]


@cache
def _facts_adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Facts)


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.astype("<f8").tobytes()  # REAL columns would lose NaN and -0.0
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return json.dumps(value) if isinstance(value, dict) else value
