"""Encoding and compression of records."""

import lzma
import zlib
from collections import deque
from typing import Any, TypeVar

import msgspec
from msgspec import msgpack

from bt_ai.captured_values import PLAIN, CapturedEnum, CapturedObject, capture

T = TypeVar("T")
MAX_UNPACKED_BYTES = 256 * 2**20
_XZ_UP_TO = 400_000
_LONG_INTEGER, _ENUM, _OBJECT = 1, 2, 3
"""The codes of MessagePack extensions. Recordings of format 1 have none."""


def encode(value: Any) -> bytes:
    """A value as MessagePack."""
    try:
        return msgpack.encode(value, enc_hook=_plain)
    except (OverflowError, UnicodeEncodeError):
        kept = [bytes, msgpack.Ext, msgspec.Raw]
        return msgpack.encode(_storable(msgspec.to_builtins(value, builtin_types=kept, enc_hook=_plain)))


def _plain(value: Any) -> Any:
    """The stored form of a value that MessagePack does not know. A world's frames often hold numpy's arrays."""
    kind = type(value)
    if kind in (CapturedEnum, CapturedObject):
        return msgpack.Ext(_ENUM if kind is CapturedEnum else _OBJECT, encode(value.parts))
    return value.tolist() if hasattr(kind, "tolist") else list(value) if kind is deque else capture(value)


def _storable(value: Any) -> Any:
    """Replace what MessagePack cannot hold: an integer beyond 64 bits, or half a surrogate pair."""
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return msgpack.Ext(_LONG_INTEGER, value.to_bytes(value.bit_length() // 8 + 1, signed=True))
    return value


def restore(value: Any) -> Any:
    """A captured value as it was before it was encoded."""
    kind = type(value)
    if kind is list:
        return tuple([item if type(item) in PLAIN else restore(item) for item in value])
    if kind is dict:
        return {key: item if type(item) in PLAIN else restore(item) for key, item in value.items()}
    if kind is not msgpack.Ext:
        return value
    if value.code == _LONG_INTEGER:
        return int.from_bytes(value.data, signed=True)
    try:
        if value.code == _OBJECT:
            return CapturedObject(*msgpack.decode(value.data, type=tuple[str, bool | None, bool]))
        name, enum, number, is_text = msgpack.decode(value.data, type=tuple[str, str, Any, bool])
        number = restore(number)
        return CapturedEnum(name, enum, number if type(number) in PLAIN else None, is_text)
    except (msgspec.MsgspecError, ValueError, RecursionError):
        return CapturedObject("<damaged>")


def pack(value: Any) -> bytes:
    """Encode and compress. xz halves zlib's size, but would make the window wait on the frames of many units."""
    data = encode(value)
    return lzma.compress(data, preset=0) if len(data) < _XZ_UP_TO else zlib.compress(data, 1)


def unpack(data: bytes, kind: type[T]) -> T:
    """The reverse of `pack`. It raises ValueError on any other data."""
    inflater = lzma.LZMADecompressor(memlimit=2**26) if data.startswith(b"\xfd7zXZ") else zlib.decompressobj()
    try:
        inflated = inflater.decompress(data, MAX_UNPACKED_BYTES)
        if not inflater.eof:
            raise ValueError(f"a part is cut short, or is over the limit of {MAX_UNPACKED_BYTES // 2**20} MiB")
        return msgpack.decode(inflated, type=kind)
    except (lzma.LZMAError, zlib.error, msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from None
