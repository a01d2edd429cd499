"""The SQLite file of a run. Each change is one transaction, so a kill loses no finished work."""

import contextlib
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar, get_origin

import numpy as np

from bottune.core.arrays import Floats
from bottune.core.errors import InputError, RunError
from bottune.optimize.runs.records import Candidates, FailedMatch, Generation, Leg

FORMAT = 1
FILE = "run.sqlite"
DRAFT = "run.sqlite.draft"
PAGE = 200  # rows in one read, which must be short because it holds up the writer

SCHEMA = f"""
PRAGMA user_version = {FORMAT};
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
    generation INTEGER, candidate INTEGER, seed INTEGER, message TEXT, command TEXT, output TEXT);
"""
TABLES = {Leg: "legs", Generation: "generations", Candidates: "candidates", FailedMatch: "failures"}

Row = TypeVar("Row", Leg, Generation, Candidates, FailedMatch)


class Store:
    def __init__(self, connection: sqlite3.Connection, folder: Path | None) -> None:
        self._connection, self.folder = connection, folder

    @classmethod
    def create(cls, folder: Path | None, facts: Mapping[str, Any], leg: Leg) -> "Store":
        """A new run, in memory if `folder` is None. Its file appears whole or not at all."""
        if folder:
            (folder / DRAFT).unlink(missing_ok=True)
        store = cls(sqlite3.connect(folder / DRAFT if folder else ":memory:"), folder)
        with store._writing():
            store._connection.executescript(f"BEGIN; {SCHEMA} COMMIT;")
        store.save(leg, **facts)
        if folder is None:
            return store
        store.close()
        (folder / DRAFT).replace(folder / FILE)
        return cls.open(folder, writing=True)

    @classmethod
    def open(cls, folder: Path, writing: bool = False) -> "Store":
        path = folder / FILE
        if not os.path.isfile(path):
            raise InputError(f"{folder} is not a run (it has no {FILE}); `bottune runs` lists them")
        # Readers open for writing where they can: after a kill, a rollback may be pending.
        mode = "rw" if os.access(path, os.W_OK) else "ro"
        with _reading(folder):
            connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode={mode}", 60, uri=True)
            connection.execute("PRAGMA synchronous = EXTRA" if writing else "PRAGMA query_only = 1")
            (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            connection.close()
            raise InputError(
                f"{folder} has run format {version}, newer than {FORMAT}; upgrade bottune"
            )
        return cls(connection, folder)

    def close(self) -> None:
        self._connection.close()

    def save(self, *rows: Leg | Generation | Candidates | FailedMatch, **facts: Any) -> None:
        """Add rows and set facts, all or none."""
        with self._writing(), self._connection:
            for row in rows:
                values = [_encode(value) for value in vars(row).values()]
                slots = ", ".join("?" * len(values))
                self._connection.execute(
                    f"INSERT INTO {TABLES[type(row)]} VALUES ({slots})", values
                )
            pairs = [(name, json.dumps(value)) for name, value in facts.items()]
            self._connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", pairs)

    def facts(self) -> dict[str, Any]:
        return {name: json.loads(text) for name, text in self._query("SELECT * FROM facts")}

    def rows(self, kind: type[Row], first: int = 0) -> Iterator[Row]:
        """A table's rows in order, from key `first`."""
        query = f"SELECT rowid, * FROM {TABLES[kind]} WHERE rowid >= ? ORDER BY rowid LIMIT {PAGE}"
        while page := self._query(query, first):
            yield from (_decode(kind, row[1:]) for row in page)
            first = page[-1][0] + 1

    def last(self, kind: type[Row]) -> Row | None:
        found = self._query(f"SELECT * FROM {TABLES[kind]} ORDER BY rowid DESC LIMIT 1")
        return _decode(kind, found[0]) if found else None

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """Make several short reads see the same moment."""
        self._query("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    def _query(self, sql: str, *values: Any) -> list[Any]:
        with _reading(self.folder):
            return self._connection.execute(sql, values).fetchall()

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise RunError(
                f"cannot write to {self.folder}: {error}; free some disk space, then resume"
            ) from None


@contextlib.contextmanager
def _reading(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"cannot read the run in {folder}: {error}; restore it from a copy,"
            " or begin anew with --from its weights.json"
        ) from None


def _encode(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.astype("<f8").tobytes()  # REAL columns would lose NaN and -0.0
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return json.dumps(value) if isinstance(value, dict) else value


def _decode(kind: type[Row], row: tuple[Any, ...]) -> Row:
    values = []
    for column, value in zip(fields(kind), row, strict=True):
        if column.type is Floats:
            value = np.frombuffer(value, "<f8")
        elif get_origin(column.type) is dict:
            value = json.loads(value)
        values.append(value)
    return kind(*values)
