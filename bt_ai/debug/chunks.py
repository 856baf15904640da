"""The ticks of a recording, stored in compressed chunks, with a cache."""

from collections import OrderedDict

from msgspec import Raw, msgpack

from bt_ai.debug.database import Database
from bt_ai.debug.records import CHUNK_TICKS
from bt_ai.debug.serialization import pack, unpack

CACHE_BYTES = 64 * 2**20
"""However long a run is, no more than this of its past is held in memory."""
_EMPTY = Raw(msgpack.encode(None))


class ChunkStore:
    """Encoded records by stream and tick. Each stream has one chunk that is open for writing."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache: OrderedDict[tuple[str, int], tuple[list[Raw], int]] = OrderedDict()
        self._cached_bytes = 0
        self._open: dict[str, tuple[int, list[Raw]]] = {}
        self._unwritten: set[str] = set()

    def get(self, stream: str, tick: int) -> Raw | None:
        item = self._chunk(stream, tick // CHUNK_TICKS)[tick % CHUNK_TICKS]
        return None if item == _EMPTY else item

    def put(self, stream: str, tick: int, data: bytes) -> None:
        self._open_chunk(stream, tick // CHUNK_TICKS)[tick % CHUNK_TICKS] = Raw(data)

    def delete_after(self, tick: int) -> None:
        number, kept = tick // CHUNK_TICKS, tick % CHUNK_TICKS + 1
        self._database.execute("DELETE FROM chunks WHERE number > ?", number)
        for (stream,) in self._database.execute("SELECT stream FROM chunks WHERE number = ?", number):
            self._open_chunk(stream, number)[kept:] = [_EMPTY] * (CHUNK_TICKS - kept)

    def flush(self) -> None:
        for stream in list(self._unwritten):
            self._write(stream)

    def _open_chunk(self, stream: str, number: int) -> list[Raw]:
        if stream not in self._open or self._open[stream][0] != number:
            if stream in self._unwritten:
                self._write(stream)
            self._open[stream] = number, list(self._chunk(stream, number))
            self._cached_bytes -= self._cache.pop((stream, number))[1]
        self._unwritten.add(stream)
        return self._open[stream][1]

    def _write(self, stream: str) -> None:
        number, items = self._open[stream]
        self._database.execute("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)", stream, number, pack(items))
        self._unwritten.discard(stream)

    def _chunk(self, stream: str, number: int) -> list[Raw]:
        if stream in self._open and self._open[stream][0] == number:
            return self._open[stream][1]
        if (stream, number) not in self._cache:
            rows = self._database.execute("SELECT data FROM chunks WHERE stream = ? AND number = ?", stream, number)
            items = unpack(rows[0][0], list[Raw]) if rows else [_EMPTY] * CHUNK_TICKS
            while self._cache and self._cached_bytes > CACHE_BYTES:
                self._cached_bytes -= self._cache.popitem(last=False)[1][1]
            size = sum(map(len, items)) + 100 * CHUNK_TICKS
            self._cache[stream, number], self._cached_bytes = (items, size), self._cached_bytes + size
        self._cache.move_to_end((stream, number))
        return self._cache[stream, number][0]
