"""`CodeWriter`, which collects and compiles the generated Python of a tree."""

import itertools
import linecache
import re
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bt_ai.plan.plan import PlanNode

_LOCALS = {
    "agent": "brain.agent",
    "state": "brain._state",
    "board": "brain._board",
    "local": "brain._local.entries",
    "board_writes": "brain._top.writes",
    "local_writes": "brain._local.writes",
    "log": "brain._log",
}
_USES = {name: re.compile(rf"\b{name}\b") for name in _LOCALS}
# CPython allows 20 nested loops and try blocks, and 100 levels of indentation.
_MOST_LOOPS = 12
_MOST_INDENTS = 60
_MOST_LINES = 2500
"""CPython takes more time for each line of a longer text, so a large tree is split up and compiled in parts."""
_serial = itertools.count(1)


class CodeWriter:
    """Generated lines, each with its node. Text from a tree file never enters a line: it goes through `constant`."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = dict(names)
        self.node: PlanNode | None = None
        self.indent = self.loops = 0
        self.lines: list[tuple[str, PlanNode | None]] = []
        self._body: list[tuple[str, PlanNode | None]] = []
        self._constants: dict[Any, str] = {}

    @property
    def too_deep(self) -> bool:
        """Whether further blocks must go into a function of their own."""
        return self.loops >= _MOST_LOOPS or self.indent >= _MOST_INDENTS

    @property
    def too_long(self) -> bool:
        return len(self._body) >= _MOST_LINES

    def line(self, text: str) -> None:
        self._body.append(("    " * self.indent + text, self.node))

    def block(self, header: str) -> "CodeWriter":
        self.line(header + ":")
        return self

    def __enter__(self) -> None:
        self.indent += 1

    def __exit__(self, *_: object) -> None:
        self.indent -= 1

    @contextmanager
    def function(self, name: str, parameters: str = "brain") -> Iterator[None]:
        """Write a function, also in the middle of another. It starts by fetching the locals that it uses."""
        outer = self._body, self.indent, self.loops, self.node
        self._body, self.indent, self.loops = [], 1, 0
        yield
        text = "\n".join([line for line, _ in self._body])
        self.lines.append((f"def {name}({parameters}):", None))
        for local, value in _LOCALS.items():
            if local in text and _USES[local].search(text):
                self.lines.append((f"    {local} = {value}", None))
        self.lines += [*self._body, ("", None)]
        self._body, self.indent, self.loops, self.node = outer

    def statement(self, text: str) -> None:
        """Add a line outside any function."""
        self.lines += [(text, None), ("", None)]

    def constant(self, value: Any, stem: str = "constant") -> str:
        """A global name for `value`. `stem` comes from the code, never from a file."""
        identity = value if type(value) is str else id(value)
        if identity not in self._constants:
            name = f"{stem if stem.isidentifier() and stem.isascii() else 'code'}_{len(self._constants)}_"
            self._constants[identity], self.names[name] = name, value
        return self._constants[identity]

    def annotated(self) -> list[str]:
        """The source for people to read: each line says which node it belongs to. It is never compiled."""
        return [f"{text}  # {node.location} {node.name!r}\n" if node else f"{text}\n" for text, node in self.lines]

    def run(self, title: str) -> dict[str, Any]:
        """Compile the lines, and let tracebacks find the annotated ones."""
        filename = f"tree {title} (compiled, #{next(_serial)})"
        start = 0
        for end, (text, _) in enumerate(self.lines, 1):
            if not text and (end - start >= _MOST_LINES or end == len(self.lines)):  # a blank line ends each function
                part = "\n" * start + "\n".join([text for text, _ in self.lines[start:end]])
                exec(compile(part, filename, "exec"), self.names)
                start = end
        self.names["__code_writer__"] = self
        reference = weakref.ref(self)
        linecache.cache[filename] = (lambda: "".join(writer.annotated()) if (writer := reference()) else "",)
        weakref.finalize(self, linecache.cache.pop, filename, None)
        return self.names
