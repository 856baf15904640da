"""The guard on every file that a command writes: an output replaces only an earlier output of the same kind.

The kind of an existing file is judged by its content, never by its name.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bt_ai import files
from bt_ai.debug.recording import is_recording
from bt_ai.errors import Error, SourceLocation


class OutputKind(NamedTuple):
    description: str
    """Completes the sentence "this file is not ..."."""
    matches: Callable[[Path], bool]


def _starts_like(pattern: bytes) -> Callable[[Path], bool]:
    """A test of a file's content. It ignores the line endings and the byte order mark that a checkout can change."""

    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            data = file.read(files.MAX_FILE_BYTES)
        return bool(re.match(pattern, data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")))

    return matches


_PNG = rb"\x89PNG\n"
_SVG = rb"\s*+(?:(?:<\?xml[^>]*>|<!DOCTYPE svg[^>]*>|<!--(?s:.*?)-->)\s*)*+<svg[\s>]"
_PDF_DRAWING = rb"%PDF(?=(?s:.*?)/Producer \(cairo)(?=(?s:.*?)/Count 1\s)"
_EXPORTED_DOT = rb'digraph tree \{\nordering=out;\n(?:.*\n){1,9}t0 \[shape=plaintext, label=<<TABLE BORDER="0"'
# The exact layout of `write_models`, with a node that only bt-ai has. A model that someone has added to is their work.
_EXPORTED_MODEL = (
    rb'(?=(?s:.*?)<Decorator ID="Throttle">)<\?xml .*\n<root BTCPP_format="4">\n  <TreeNodesModel>\n'
    rb'(?:    <\w+ ID="[^"]*">\n(?:      <(?:\w+_port .*_port|MetadataFields>.*)>\n)*+    </\w+>\n)*+'
    rb"  </TreeNodesModel>\n</root>\s*\Z"
)

PICTURE = OutputKind(
    "a picture, or DOT that bt-ai wrote", _starts_like(b"|".join([_PNG, _SVG, _PDF_DRAWING, _EXPORTED_DOT]))
)
NODE_MODEL = OutputKind("a node model that bt-ai wrote", _starts_like(_EXPORTED_MODEL))
NODE_REFERENCE = OutputKind(
    "a node reference that bt-ai wrote",
    _starts_like(rb"# Node reference\n\nGenerated from the declarations by `bt-ai nodes"),
)
STATES = OutputKind("a table that --states wrote", _starts_like(rb"tick,unit,x,y(?:,.*)?\n(?:0,|\Z)"))
MATCHES = OutputKind(
    "a table that --matches wrote",
    _starts_like(rb'seed,winner,ticks,digest,fault(?:,score [^,\n]*|,"score (?:[^"]|"")*")*\n'),
)
COVERAGE = OutputKind("a bt-ai coverage file", _starts_like(rb'\{\s*"format":\s*\d+,\s*"job":'))
COMPARISON = OutputKind(
    "a report that bt-ai compare wrote", _starts_like(rb"<!doctype html>\n(?s:.*?)<main>\n<h1><small>OLD</small>")
)
JUNIT = OutputKind(
    "a JUnit report that bt-ai wrote", _starts_like(rb'<\?xml .*\n<testsuites .*\n *<testsuite [^>]*\bname="bt-ai"')
)
RECORDING = OutputKind("a recording", is_recording)


def require_replaceable(path: Path, kind: OutputKind, force: bool = False) -> None:
    """Raise unless `path` is absent, empty or of that kind. Call it before the work that makes the output."""
    if not force and _holds_other_content(path, kind):
        message = f"this file is not {kind.description}, so it is not replaced"
        raise Error(message, SourceLocation(str(path)), "name another file, or replace it with --force")


def require_output(path: Path, kind: OutputKind, force: bool = False) -> None:
    """Raise unless the file may be replaced and can be written, which needs its folder to exist."""
    require_replaceable(path, kind, force)
    files.require_writable(path)


@contextmanager
def recording_target(path: Path, force: bool = False) -> Iterator[Path]:
    """Yield the path to record to. A file of another kind, which needs `force`, stays until the block succeeds."""
    require_replaceable(path, RECORDING, force)
    if _holds_other_content(path, RECORDING):
        with files.replacing(path) as scratch:
            yield scratch
    else:
        yield path


def _holds_other_content(path: Path, kind: OutputKind) -> bool:
    try:
        return path.is_file() and path.stat().st_size > 0 and not kind.matches(path)
    except OSError as error:
        raise files.explain(error) from None
