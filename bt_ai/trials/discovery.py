"""Finding scenario tests. Every run of pytest imports this, so it loads next to nothing."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_UNITS = re.compile(rb"^[ \t]*(\[+\s*unit\s*\]|unit\s*=\s*\[)", re.MULTILINE | re.IGNORECASE)
_EXPECTATIONS = re.compile(rb"^[ \t]*(\[+\s*expect|expect\w*\s*=)", re.MULTILINE | re.IGNORECASE)
_ENOUGH_BYTES = 2**24


def is_test(path: Path) -> bool:
    """Whether it is a scenario that expects something, or is named like a test.

    The text is not parsed, so that a test with a mistake in it is found, and fails, rather than passed over.
    """
    if path.suffix.lower() != ".toml" or not path.is_file():
        return False
    named = path.name.lower().startswith("test")
    try:
        with path.open("rb") as file:
            text = file.read(_ENOUGH_BYTES).replace(b"\0", b"").replace(b"\r", b"\n")
    except OSError:
        return named
    return named + bool(_UNITS.search(text)) + bool(_EXPECTATIONS.search(text)) >= 2 and b"unit" in text.lower()


def tests_in(folder: Path) -> Iterator[Path]:
    """Hidden folders and virtual environments are left out."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(n for n in folders if not n.startswith(".") and not Path(parent, n, "pyvenv.cfg").exists())
        yield from filter(is_test, (Path(parent, name) for name in sorted(names) if not name.startswith(".")))
