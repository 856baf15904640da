"""A recording: one SQLite file of compressed MessagePack. Reading one runs no code."""

import math
import shutil
import sqlite3
import tempfile
import time
import weakref
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import msgpack, structs

from bt_ai import files
from bt_ai.debug.chunks import ChunkStore
from bt_ai.debug.database import SCHEMA, Database, new_database, packed_header, packed_tree
from bt_ai.debug.database import is_recording as is_recording
from bt_ai.debug.records import FORMAT_VERSION, AgentTick, Header, NodeKey, Reload, StoredTree, WorldTick
from bt_ai.debug.serialization import encode, pack, unpack
from bt_ai.debug.stored_paths import StoredPaths, without_folders
from bt_ai.debug.timeline import Lanes, SpanStore, TimelineEvent, TimelineSpan
from bt_ai.errors import Error, SourceLocation
from bt_ai.match.project import PROJECT_FILE, project_folder

T = TypeVar("T")
_COMMIT_SECONDS = 0.5
_WORLD_STREAM = ""


class Recording:
    """The stored ticks of a run. Get one from `create` or `open`.

    What is added is on disk within half a second, so a killed run leaves a usable file.
    """

    def __init__(self, database: Database, scratch: Path | None = None) -> None:
        self.path, self.is_scratch = database.path, scratch is not None
        self.header: Header
        self.revision = 0
        """It grows whenever a record is added."""
        self._database, self._chunks, self._spans = database, ChunkStore(database), SpanStore(database)
        self._trees: dict[int, StoredTree] = {}
        self._lanes: dict[int, Lanes] = {}
        self._committed = time.monotonic()
        self._paths: StoredPaths | None = None
        """None where the file has full paths: a scratch file, or one of format 1."""
        self._release = weakref.finalize(self, _release, database.connection, scratch)

    @classmethod
    def create(cls, header: Header, path: files.PathLike | None = None) -> "Recording":
        """A new, empty recording. Without a path it lives in a scratch file until it is closed."""
        if path and Path(path).is_file() and Path(path).stat().st_size and not is_recording(Path(path)):
            raise Error("this file is not a recording, so it is not replaced by one", SourceLocation(str(path)))
        paths, scratch = StoredPaths(Path(path), header.scenario_path) if path else None, None
        try:
            scratch = None if path else Path(tempfile.mkdtemp(prefix="bt-ai-"))
            target = Path(path) if path else Path(str(scratch)) / "run.btrec"
            with new_database(target) as connection:
                connection.executescript(SCHEMA)
                connection.execute("INSERT INTO header VALUES (1, ?)", (packed_header(header, paths),))
        except (Error, OSError) as error:
            if scratch:
                shutil.rmtree(scratch, ignore_errors=True)
            raise error if isinstance(error, Error) else files.explain(error) from None
        recording = cls(Database(target, writable=True), scratch)
        recording._database.execute("PRAGMA synchronous = OFF")  # the journal still guards against a kill
        recording.header, recording._paths = header, paths
        return recording

    @classmethod
    def open(cls, path: files.PathLike) -> "Recording":
        """Open a recording for reading."""
        path = Path(path)
        if not is_recording(path):
            reason = "is not a bt-ai recording" if path.exists() else "does not exist"
            raise Error(f"this file {reason}", SourceLocation(str(path)), "make one with bt-ai run --record FILE")
        recording = cls(database := Database(path, writable=False))
        database.execute("PRAGMA trusted_schema = OFF")
        if (version := database.execute("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            message = f"this recording has format {version}, and this bt-ai reads up to {FORMAT_VERSION}"
            raise Error(message, SourceLocation(str(path)), "upgrade bt-ai")
        with database.reporting_damage():
            if database.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')"):
                raise ValueError("it has more than tables")
            recording.header = unpack(database.execute("SELECT data FROM header")[0][0], Header)
            if version < 1 or not 0 < recording.header.rate < math.inf:
                raise ValueError("its header makes no sense")
            if version > 1:
                recording._paths = paths = StoredPaths.read(path, recording.header.scenario_path)
                recording.header = recording.header.relocated(paths.scenario, paths.expand)
        return recording

    def copy(self, upto: int | None = None) -> "Recording":
        """A scratch copy that can be added to, which ends at the tick `upto`."""
        self.commit()
        other = Recording.create(unpack(pack(self.header), Header))
        with self._database.reporting_damage():
            self._copy_into(other._database.connection, None)
        if upto is not None and upto < self.header.last_tick:
            other._delete_after(upto)
        return other

    def _copy_into(self, connection: sqlite3.Connection, paths: StoredPaths | None) -> None:
        self._database.connection.backup(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        for (number,) in self._database.execute("SELECT id FROM trees"):
            connection.execute(
                "UPDATE trees SET data = ? WHERE id = ?", (packed_tree(self.tree(number), paths), number)
            )

    def _delete_after(self, tick: int) -> None:
        self._chunks.delete_after(tick)
        self._spans.delete_after(tick)
        self._database.execute("DELETE FROM marks WHERE tick > ?", tick)
        self.header.last_tick, self.header.outcome = tick, ""
        self.header.deaths = {name: [t for t in ticks if t <= tick] for name, ticks in self.header.deaths.items()}

    def save(self, path: files.PathLike, opens_at: tuple[int, str, NodeKey] | None = None) -> None:
        """Write a compact copy, without the ticks that a branch deleted and the trees that never ran."""
        self.commit()
        if Path(path).exists() and Path(path).samefile(self.path):
            return
        header = structs.replace(self.header, opens_at=opens_at or self.header.opens_at)
        paths = StoredPaths(Path(path), header.scenario_path)
        with new_database(Path(path)) as connection:
            self._copy_into(connection, paths)
            connection.execute("UPDATE header SET data = ?", (packed_header(header, paths),))
            if header.scenario:  # an attached game changes its trees without interventions
                used = {agent.first_tree for agent in header.agents}
                used |= {change.tree for change in header.interventions if isinstance(change, Reload)}
                stored = [row for row in connection.execute("SELECT id FROM trees") if row[0] not in used]
                connection.executemany("DELETE FROM trees WHERE id = ?", stored)
            connection.commit()
            connection.execute("VACUUM")

    def close(self) -> None:
        """Commit and close the file. A scratch file is removed."""
        if self._release.alive:
            try:
                self.commit()
            finally:
                self._release()

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def tree(self, number: int) -> StoredTree:
        """The stored tree with that number."""
        if number not in self._trees:
            with self._database.reporting_damage():
                tree = unpack(self._database.execute("SELECT data FROM trees WHERE id = ?", number)[0][0], StoredTree)
                tree.outline.validate()
                tree = tree.relocated(self._paths.expand) if self._paths else tree
                self._trees[number] = tree
        return self._trees[number]

    def world_tick(self, tick: int) -> WorldTick | None:
        """The world's record of a tick, if there is one."""
        return self._read(_WORLD_STREAM, tick, WorldTick)

    def agent_tick(self, agent: str, tick: int) -> AgentTick | None:
        """An agent's record of a tick, if there is one."""
        return self._read(f"agent {agent}", tick, AgentTick)

    def spans(self, agent: str, first: int, last: int) -> list[TimelineSpan]:
        """The agent's timeline spans that reach into those ticks, and perhaps a few before them."""
        return self._spans.between(agent, first, last)

    def timeline_events(self, first: int, last: int) -> list[TimelineEvent]:
        """The timeline's events from `first` to `last`."""
        with self._database.reporting_damage():
            rows = self._database.execute("SELECT * FROM marks WHERE tick BETWEEN ? AND ?", first, last)
            return msgspec.convert(rows, list[TimelineEvent])

    def add_tree(self, tree: StoredTree, number: int | None = None) -> int:
        """Store a tree, by default under the next free number, and return its number."""
        if number is None:
            number = int(self._database.execute("SELECT coalesce(max(id) + 1, 0) FROM trees")[0][0])
        self._database.execute("INSERT OR REPLACE INTO trees VALUES (?, ?)", number, packed_tree(tree, self._paths))
        self._trees[number] = tree
        self._lanes.pop(number, None)
        return number

    def add_agent_tick(self, agent: str, tick: int, record: AgentTick) -> None:
        """Store one tick of one agent, and extend its spans on the timeline."""
        if record.error:
            named = {source.file for tree in self._trees.values() for source in tree.sources}
            named.add(str(project_folder(Path(self.header.scenario_path).parent) / PROJECT_FILE))
            record = structs.replace(record, error=without_folders(record.error, named - {""}))
        self._chunks.put(f"agent {agent}", tick, encode(record))
        if record.tree not in self._lanes:
            self._lanes[record.tree] = Lanes(self.tree(record.tree).outline)
        self._spans.add(agent, tick, self._lanes[record.tree].active(record.log))
        if agent not in self.header.followed:
            self.header.followed.append(agent)
        self.revision += 1

    def add_timeline_event(self, mark: TimelineEvent) -> None:
        """Add an event to the timeline."""
        self._database.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)", *mark)

    def add_world_tick(self, tick: int, world_tick: WorldTick) -> None:
        """Store the world's record of a tick, which completes that tick."""
        self._chunks.put(_WORLD_STREAM, tick, encode(world_tick))
        self.header.last_tick = max(tick, self.header.last_tick)
        self.revision += 1
        if not self.is_scratch and time.monotonic() - self._committed > _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        """Write all that has been added to the disk."""
        if self._database.writable:
            self._chunks.flush()
            self._spans.flush()
            self._database.execute("UPDATE header SET data = ?", packed_header(self.header, self._paths))
            with self._database.reporting_damage():
                self._database.connection.commit()
            self._committed = time.monotonic()

    def _read(self, stream: str, tick: int, kind: type[T]) -> T | None:
        if not self.header.first_tick <= tick <= self.header.last_tick:
            return None
        with self._database.reporting_damage():
            item = self._chunks.get(stream, tick)
            return None if item is None else msgpack.decode(item, type=kind)


def _release(connection: sqlite3.Connection, scratch: Path | None) -> None:
    connection.close()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
