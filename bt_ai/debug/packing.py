"""Records to bytes and back."""

import lzma
import zlib
from typing import Any, TypeVar

import msgspec
from msgspec import msgpack

T = TypeVar("T")
MAX_UNPACKED_BYTES = 256 * 2**20
_XZ_UP_TO = 400_000


def encode(value: Any) -> bytes:
    try:
        return msgpack.encode(value, enc_hook=_plain)
    except (OverflowError, UnicodeEncodeError):
        return msgpack.encode(_storable(msgspec.to_builtins(value, builtin_types=[bytes], enc_hook=_plain)))


def _plain(value: Any) -> Any:
    """numpy's numbers and arrays are at home in a world's frames."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _storable(value: Any) -> Any:
    """MessagePack has no room for an integer beyond 64 bits, or for half a surrogate pair."""
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return hex(value) if isinstance(value, int) and not -(2**63) <= value < 2**64 else value


def pack(value: Any) -> bytes:
    """xz makes ticks half the size that zlib does, but on a crowd's frames it would hold up the window."""
    data = encode(value)
    return lzma.compress(data, preset=0) if len(data) < _XZ_UP_TO else zlib.compress(data, 1)


def unpack(data: bytes, kind: type[T]) -> T:
    """Raise ValueError on anything that `pack` did not make."""
    inflater = lzma.LZMADecompressor(memlimit=2**26) if data.startswith(b"\xfd7zXZ") else zlib.decompressobj()
    try:
        inflated = inflater.decompress(data, MAX_UNPACKED_BYTES)
        if not inflater.eof:
            raise ValueError(f"a part is cut short, or is over the limit of {MAX_UNPACKED_BYTES // 2**20} MiB")
        return msgpack.decode(inflated, type=kind)
    except (lzma.LZMAError, zlib.error, msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from None
