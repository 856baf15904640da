"""Finds the line of a key in a TOML file. tomllib keeps no positions, so this scans the text."""

import re

KeyPath = tuple[str | int, ...]
_HEADER = re.compile(r"\s*(\[\[?)\s*([\w.\-\"' ]+?)\s*\]\]?\s*(#.*)?$")
_KEY = re.compile(r"\s*([\w.\-\"' ]+?)\s*=")


def line_of(text: str, path: KeyPath) -> int:
    """The line of `path`, or of the nearest table or key that holds it.

    >>> line_of('seed = 1\\n[[unit]]\\nname = "a"\\n[[unit]]\\nname = "b"', ("unit", 1, "name"))
    5
    """
    lines: dict[KeyPath, int] = {}
    counts: dict[KeyPath, int] = {}
    table: KeyPath = ()
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            table = ()
            for part in _parts(header[2])[:-1]:
                table = (*table, part, counts[*table, part]) if (*table, part) in counts else (*table, part)
            table = (*table, _parts(header[2])[-1])
            lines.setdefault(table, number)
            if header[1] == "[[":
                counts[table] = counts.get(table, -1) + 1
                table = (*table, counts[table])
                lines[table] = number
        elif key := _KEY.match(line):
            parts = _parts(key[1])
            for length in range(len(parts)):
                lines.setdefault((*table, *parts[: length + 1]), number)
    return next((lines[path[:length]] for length in range(len(path), 0, -1) if path[:length] in lines), 1)


def _parts(dotted: str) -> list[str]:
    return [part.strip("\"' ") for part in dotted.split(".")]
