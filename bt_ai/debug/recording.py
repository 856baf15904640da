"""A recording: one SQLite file of compressed MessagePack. Reading one runs no code."""

import math
import shutil
import sqlite3
import tempfile
import time
import weakref
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, msgpack, structs

from bt_ai import files
from bt_ai.debug.database import SCHEMA, disk_error, new_database, packed_header, packed_tree
from bt_ai.debug.database import is_recording as is_recording
from bt_ai.debug.records import CHUNK_TICKS, FORMAT_VERSION, AgentTick, Header, NodeKey, Reload, StoredTree, WorldTick
from bt_ai.debug.serialization import encode, pack, unpack
from bt_ai.debug.stored_paths import StoredPaths, without_folders
from bt_ai.debug.timeline import Lanes
from bt_ai.debug.timeline import TimelineEvent as TimelineEvent
from bt_ai.debug.timeline import TimelineSpan as TimelineSpan
from bt_ai.errors import Error, SourceLocation
from bt_ai.match.project import PROJECT_FILE, project_folder

T = TypeVar("T")
CACHE_BYTES = 64 * 2**20
"""However long a run is, no more than this of its past is held in memory."""
_COMMIT_SECONDS = 0.5
_WORLD = ""
_NOTHING = Raw(msgpack.encode(None))


class Recording:
    """Use `create` or `open`. What is added is on disk within half a second, so a killed run leaves a usable file."""

    def __init__(self, path: Path, connection: sqlite3.Connection, scratch: Path | None = None) -> None:
        self.path, self._connection, self.is_scratch = path, connection, scratch is not None
        self.header: Header
        self.revision = 0
        self._trees: dict[int, StoredTree] = {}
        self._cache: OrderedDict[tuple[str, int], tuple[list[Raw], int]] = OrderedDict()
        self._cached_bytes = 0
        self._open: dict[str, tuple[int, list[Raw]]] = {}
        self._unwritten: set[str] = set()
        self._spans: dict[str, dict[str, list[int]]] = {}
        self._lanes: dict[int, Lanes] = {}
        self._committed = time.monotonic()
        self._writable = False
        self._paths: StoredPaths | None = None
        """None where the file has full paths: a scratch file, or one of format 1."""
        self._release = weakref.finalize(self, _release, connection, scratch)

    @classmethod
    def create(cls, header: Header, path: files.PathLike | None = None) -> "Recording":
        """Without a path it lives in a scratch file until it is closed."""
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
        recording = cls(target, sqlite3.connect(target, check_same_thread=False), scratch)
        recording._rows("PRAGMA synchronous = OFF")  # the journal still guards against a kill
        recording._paths = paths
        recording.header, recording._writable = header, True
        return recording

    @classmethod
    def open(cls, path: files.PathLike) -> "Recording":
        path = Path(path)
        if not is_recording(path):
            reason = "is not a bt-ai recording" if path.exists() else "does not exist"
            raise Error(f"this file {reason}", SourceLocation(str(path)), "make one with bt-ai run --record FILE")
        recording = cls(path, sqlite3.connect(path, check_same_thread=False))
        recording._rows("PRAGMA trusted_schema = OFF")
        if (version := recording._rows("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            message = f"this recording has format {version}, and this bt-ai reads up to {FORMAT_VERSION}"
            raise Error(message, SourceLocation(str(path)), "upgrade bt-ai")
        with recording._reading():
            if recording._rows("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')"):
                raise ValueError("it has more than tables")
            recording.header = unpack(recording._rows("SELECT data FROM header")[0][0], Header)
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
        with self._reading():
            self._copy_into(other._connection, None)
        if upto is not None and upto < self.header.last_tick:
            other._cut_after(upto)
        return other

    def _copy_into(self, connection: sqlite3.Connection, paths: StoredPaths | None) -> None:
        self._connection.backup(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        for (number,) in self._rows("SELECT id FROM trees"):
            connection.execute(
                "UPDATE trees SET data = ? WHERE id = ?", (packed_tree(self.tree(number), paths), number)
            )

    def _cut_after(self, tick: int) -> None:
        number, kept = tick // CHUNK_TICKS, tick % CHUNK_TICKS + 1
        self._rows("DELETE FROM chunks WHERE number > ?", number)
        self._rows("DELETE FROM marks WHERE tick > ?", tick)
        self._rows("DELETE FROM spans WHERE first > ?", tick)
        self._rows("UPDATE spans SET last = min(last, ?)", tick)
        for (stream,) in self._rows("SELECT stream FROM chunks WHERE number = ?", number):
            self._chunk_to_write(stream, number)[kept:] = [_NOTHING] * (CHUNK_TICKS - kept)
        self.header.last_tick, self.header.outcome = tick, ""
        self.header.deaths = {name: [t for t in turns if t <= tick] for name, turns in self.header.deaths.items()}

    def save(self, path: files.PathLike, opens_at: tuple[int, str, NodeKey] | None = None) -> None:
        """Write a compact copy: without what a branch cut away, and without the trees that never came to run."""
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
        if number not in self._trees:
            with self._reading():
                tree = unpack(self._rows("SELECT data FROM trees WHERE id = ?", number)[0][0], StoredTree)
                tree.outline.validate()
                tree = tree.relocated(self._paths.expand) if self._paths else tree
                self._trees[number] = tree
        return self._trees[number]

    def moment(self, tick: int) -> WorldTick | None:
        return self._item(_WORLD, tick, WorldTick)

    def thought(self, agent: str, tick: int) -> AgentTick | None:
        return self._item(f"agent {agent}", tick, AgentTick)

    def spans(self, agent: str, first: int, last: int) -> list[TimelineSpan]:
        self._write_spans()
        query = "SELECT lane, first, last FROM spans WHERE agent = ? AND first BETWEEN ? AND ? ORDER BY first"
        with self._reading():
            return msgspec.convert(self._rows(query, agent, first - CHUNK_TICKS, last), list[TimelineSpan])

    def marks(self, first: int, last: int) -> list[TimelineEvent]:
        with self._reading():
            rows = self._rows("SELECT * FROM marks WHERE tick BETWEEN ? AND ?", first, last)
            return msgspec.convert(rows, list[TimelineEvent])

    def add_tree(self, tree: StoredTree, number: int | None = None) -> int:
        if number is None:
            number = int(self._rows("SELECT coalesce(max(id) + 1, 0) FROM trees")[0][0])
        self._rows("INSERT OR REPLACE INTO trees VALUES (?, ?)", number, packed_tree(tree, self._paths))
        self._trees[number] = tree
        self._lanes.pop(number, None)
        return number

    def add_agent_tick(self, agent: str, tick: int, record: AgentTick) -> None:
        """Store one tick of one agent, and extend its spans on the timeline."""
        if record.tree not in self._lanes:
            self._lanes[record.tree] = Lanes(self.tree(record.tree).outline)
        self.add_thought(agent, tick, record, self._lanes[record.tree].active(record.log))

    def add_thought(self, agent: str, tick: int, thought: AgentTick, lanes: Iterable[str]) -> None:
        if thought.error:
            named = {source.file for tree in self._trees.values() for source in tree.sources}
            named.add(str(project_folder(Path(self.header.scenario_path).parent) / PROJECT_FILE))
            thought = structs.replace(thought, error=without_folders(thought.error, named - {""}))
        self._chunk_to_write(f"agent {agent}", tick // CHUNK_TICKS)[tick % CHUNK_TICKS] = Raw(encode(thought))
        if agent not in self._spans and agent not in self.header.followed:
            self.header.followed.append(agent)
        self.revision += 1
        spans = self._spans.setdefault(agent, {})
        for lane in lanes:
            span = spans.get(lane)
            if span and (span[1] == tick or (span[1] == tick - 1 and tick % CHUNK_TICKS)):
                span[1] = tick
                continue
            if span:
                self._write_span(agent, lane, span)
            spans[lane] = [tick, tick]

    def add_mark(self, mark: TimelineEvent) -> None:
        self._rows("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?)", *mark)

    def add_moment(self, tick: int, moment: WorldTick) -> None:
        """This completes a tick."""
        self._chunk_to_write(_WORLD, tick // CHUNK_TICKS)[tick % CHUNK_TICKS] = Raw(encode(moment))
        self.header.last_tick = max(tick, self.header.last_tick)
        self.revision += 1
        if not self.is_scratch and time.monotonic() - self._committed > _COMMIT_SECONDS:
            self.commit()

    def commit(self) -> None:
        if self._writable:
            for stream in list(self._unwritten):
                self._write_chunk(stream)
            self._write_spans()
            self._rows("UPDATE header SET data = ?", packed_header(self.header, self._paths))
            with self._reading():
                self._connection.commit()
            self._committed = time.monotonic()

    def _write_spans(self) -> None:
        for agent, spans in self._spans.items():
            for lane, span in spans.items():
                self._write_span(agent, lane, span)

    def _write_span(self, agent: str, lane: str, span: list[int]) -> None:
        self._rows("INSERT OR REPLACE INTO spans VALUES (?, ?, ?, ?)", agent, span[0], lane, span[1])

    def _chunk_to_write(self, stream: str, number: int) -> list[Raw]:
        if stream not in self._open or self._open[stream][0] != number:
            if stream in self._unwritten:
                self._write_chunk(stream)
            self._open[stream] = number, list(self._chunk(stream, number))
            self._cached_bytes -= self._cache.pop((stream, number))[1]
        self._unwritten.add(stream)
        return self._open[stream][1]

    def _write_chunk(self, stream: str) -> None:
        number, items = self._open[stream]
        self._rows("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)", stream, number, pack(items))
        self._unwritten.discard(stream)

    def _chunk(self, stream: str, number: int) -> list[Raw]:
        if stream in self._open and self._open[stream][0] == number:
            return self._open[stream][1]
        if (stream, number) not in self._cache:
            rows = self._rows("SELECT data FROM chunks WHERE stream = ? AND number = ?", stream, number)
            items = unpack(rows[0][0], list[Raw]) if rows else [_NOTHING] * CHUNK_TICKS
            while self._cache and self._cached_bytes > CACHE_BYTES:
                self._cached_bytes -= self._cache.popitem(last=False)[1][1]
            size = sum(map(len, items)) + 100 * CHUNK_TICKS
            self._cache[stream, number], self._cached_bytes = (items, size), self._cached_bytes + size
        self._cache.move_to_end((stream, number))
        return self._cache[stream, number][0]

    def _item(self, stream: str, tick: int, kind: type[T]) -> T | None:
        if not self.header.first_tick <= tick <= self.header.last_tick:
            return None
        with self._reading():
            item = self._chunk(stream, tick // CHUNK_TICKS)[tick % CHUNK_TICKS]
            return None if item == _NOTHING else msgpack.decode(item, type=kind)

    def _rows(self, query: str, *values: Any) -> list[Any]:
        try:
            return self._connection.execute(query, values).fetchall()
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise self._damaged(error) from None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.MsgspecError, LookupError, ValueError, TypeError, AttributeError) as error:
            raise self._damaged(error) from None

    def _damaged(self, cause: Exception) -> Error:
        if getattr(cause, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            self._writable = False  # SQLite has gone back to the last commit, which a later one would contradict
            return disk_error(cause, self.path)
        if self._writable or "locked" in str(cause):
            return Error(f"cannot use the recording: {cause}", SourceLocation(str(self.path)))
        return Error(f"the recording is damaged ({cause})", SourceLocation(str(self.path)), "record the match again")


def _release(connection: sqlite3.Connection, scratch: Path | None) -> None:
    connection.close()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
