"""The SQLite file of a recording: its tables, creating and recognising one, and its errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from bt_ai import files
from bt_ai.debug.records import FORMAT_VERSION, Header, StoredTree
from bt_ai.debug.serialization import pack
from bt_ai.debug.stored_paths import StoredPaths
from bt_ai.errors import Error, SourceLocation

_APPLICATION_ID = int.from_bytes(b"btai")
SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE header (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE trees (id INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE chunks (stream TEXT, number INTEGER, data BLOB, PRIMARY KEY (stream, number));
CREATE TABLE spans (agent TEXT, first INTEGER, lane TEXT, last INTEGER, PRIMARY KEY (agent, first, lane)) WITHOUT ROWID;
CREATE TABLE marks (tick INTEGER, agent TEXT, kind TEXT, text TEXT, PRIMARY KEY (tick, agent, text)) WITHOUT ROWID;
"""


class Database:
    """An open recording file. Every failure to use it becomes an `Error` that names the file."""

    def __init__(self, path: Path, writable: bool) -> None:
        self.path, self.writable = path, writable
        self.connection = sqlite3.connect(path, check_same_thread=False)

    def execute(self, query: str, *values: Any) -> list[Any]:
        """Run one statement, and return its rows."""
        try:
            return self.connection.execute(query, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise self._explain(error) from None

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        """Turn the exceptions that damaged data can cause in the block into an `Error`."""
        try:
            yield
        except (sqlite3.Error, msgspec.MsgspecError, LookupError, ValueError, TypeError, AttributeError) as error:
            raise self._explain(error) from None

    def _explain(self, cause: Exception) -> Error:
        if getattr(cause, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            self.writable = False  # SQLite has gone back to the last commit, which a later one would contradict
            return _disk_error(cause, self.path)
        if self.writable or "locked" in str(cause):
            return Error(f"cannot use the recording: {cause}", SourceLocation(str(self.path)))
        return Error(f"the recording is damaged ({cause})", SourceLocation(str(self.path)), "record the match again")


@contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to a new database, which replaces `path` only if the block succeeds."""
    try:
        with files.replacing(path) as new, closing(sqlite3.connect(new)) as connection, connection:
            connection.execute("PRAGMA journal_mode = OFF")
            yield connection
    except sqlite3.Error as error:
        raise _disk_error(error, path) from None
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _disk_error(cause: Exception, path: Path) -> Error:
    return Error(f"cannot write the recording: {cause}", SourceLocation(str(path)), "see whether the disk is full")


def packed_header(header: Header, paths: StoredPaths | None) -> bytes:
    return pack(header.relocated(paths.stored_scenario, paths.shorten) if paths else header)


def packed_tree(tree: StoredTree, paths: StoredPaths | None) -> bytes:
    return pack(tree.relocated(paths.shorten) if paths else tree)


def is_recording(path: Path) -> bool:
    """Whether the file starts as a recording does."""
    try:
        with path.open("rb") as file:
            start = file.read(72)
    except (OSError, ValueError):
        return False
    return start.startswith(b"SQLite format 3\0") and start[68:] == _APPLICATION_ID.to_bytes(4)
