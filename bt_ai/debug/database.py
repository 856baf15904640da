"""A recording's SQLite file: its tables, how one is made and recognised, and the rows that name other files."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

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


@contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """It takes the place of `path` only if the block succeeds."""
    try:
        with files.replacing(path) as new, closing(sqlite3.connect(new)) as connection, connection:
            connection.execute("PRAGMA journal_mode = OFF")
            yield connection
    except sqlite3.Error as error:
        raise disk_error(error, path) from None
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def disk_error(cause: Exception, path: Path) -> Error:
    return Error(f"cannot write the recording: {cause}", SourceLocation(str(path)), "see whether the disk is full")


def packed_header(header: Header, paths: StoredPaths | None) -> bytes:
    return pack(header.relocated(paths.stored_scenario, paths.shorten) if paths else header)


def packed_tree(tree: StoredTree, paths: StoredPaths | None) -> bytes:
    return pack(tree.relocated(paths.shorten) if paths else tree)


def is_recording(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            start = file.read(72)
    except (OSError, ValueError):
        return False
    return start.startswith(b"SQLite format 3\0") and start[68:] == _APPLICATION_ID.to_bytes(4)
