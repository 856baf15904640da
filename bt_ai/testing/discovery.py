"""Finds scenario tests. Every run of pytest imports this module, so it imports little."""

import re
from collections.abc import Iterator
from importlib.metadata import entry_points
from pathlib import Path

from bt_ai.files import files_below

_UNITS = re.compile(rb"^[ \t]*(\[+\s*unit\s*\]|unit\s*=\s*\[(\s|#.*)*+\{)", re.MULTILINE | re.IGNORECASE)
_WORLD = re.compile(rb"""^[ \t]*world\s*=\s*["']([^"'\n]*)""", re.MULTILINE)
_OWN_KEYS = re.compile(
    rb"""\b(?:tree\s*=\s*["'](?:[^"'\n]*\.xml|(?:tank|rts)/[\w-]+)["']|(?:never_(?:runs|succeeds|fails|happens)|at_end)\s*=)"""
)
_EXPECTATIONS = re.compile(rb"^[ \t]*(\[+\s*expect|expect\w*\s*=)", re.MULTILINE | re.IGNORECASE)
_ENOUGH_BYTES = 2**24


def is_test(path: Path) -> bool:
    """Whether it is a scenario that expects something, or is named like a test.

    The text is not parsed, so that a test with a mistake in it is found, and fails, rather than skipped.
    """
    if path.suffix.lower() != ".toml" or not path.is_file():
        return False
    named = path.name.lower().startswith("test")
    if (text := _read(path)) is None:
        return named
    if _EXPECTATIONS.search(text) and _names_our_world(text):
        return True
    return named + bool(_UNITS.search(text)) + bool(_EXPECTATIONS.search(text)) >= 2 and b"unit" in text.lower()


def is_clearly_a_test(path: Path) -> bool:
    """Whether it is a test with some sign of being bt-ai's. pytest needs that, since it runs in any project."""
    if not is_test(path) or (text := _read(path)) is None:
        return False
    if _names_our_world(text):
        return True
    in_project = any((folder / "bt-ai.toml").is_file() for folder in path.resolve().parents)
    return in_project + bool(_EXPECTATIONS.search(text)) + bool(_OWN_KEYS.search(text)) >= 2


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            text = file.read(_ENOUGH_BYTES).replace(b"\0", b"").replace(b"\r", b"\n")
    except OSError:
        return None
    return text.lstrip(b"\xef\xbb\xbf\xff\xfe")


def _names_our_world(text: bytes) -> bool:
    name = found[1].decode(errors="replace") if (found := _WORLD.search(text)) else ""
    return ".py:" in name or bool(name and entry_points(group="bt_ai.worlds", name=name))


def tests_in(folder: Path) -> Iterator[Path]:
    """The tests in and below a folder."""
    for parent, names in files_below(folder):
        yield from filter(is_test, (parent / name for name in names if not name.startswith(".")))
