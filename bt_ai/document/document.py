"""A tree file, and the undoable edits on it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bt_ai import files
from bt_ai.document import formatting
from bt_ai.document.dialect import Dialect, dialect_of, spell
from bt_ai.document.element import Element, escape, require_characters, require_name
from bt_ai.document.id_matching import carry_ids
from bt_ai.document.node_ids import assign_ids, unused_id
from bt_ai.document.reader import (
    BYTE_ORDER_MARKS,
    MAX_NESTING,
    OUTER_LEVELS,
    declared_encoding,
    decode_xml,
    line_end,
    read_elements,
)
from bt_ai.errors import Error, SourceLocation

_TREE_TAGS = re.compile(r"<\s*(?:root|BehaviorTree|TreeNodesModel)(?![\w:.-])")


class NotATreeFile(Error):
    """The file is empty, or XML of another kind."""


@dataclass
class _UndoStep:
    label: str
    states: dict[Element, dict[str, Any]] = field(default_factory=dict)

    def swap(self) -> None:
        """Exchange the stored element states with the current ones, which undoes or redoes the step."""
        for element, state in self.states.items():
            self.states[element] = element.state()
            element.restore(state)


class Document:
    """A tree file that keeps every byte. It needs no node definitions, and opening it runs no code.

    >>> document = Document.parse('<root><BehaviorTree ID="a"><Sleep msec="5"/></BehaviorTree></root>')
    >>> document.set(document.trees[0].children[0], "msec", "20")
    >>> document.text
    '<root><BehaviorTree ID="a"><Sleep msec="20"/></BehaviorTree></root>'
    """

    def __init__(self, text: str, path: Path | None = None, encoding: str = "utf-8") -> None:
        self.path = path
        self._opened_encoding = encoding
        self.text = self.saved_text = text
        self._top = _read_file(text, self.file)
        self._used_ids: set[int] = set()
        """Includes those of removed nodes, so that a new node does not inherit their breakpoints."""
        assign_ids(self.root, self._used_ids)
        self._dialect: Dialect | None = None
        self._done: list[_UndoStep] = []
        self._undone: list[_UndoStep] = []
        self._step: _UndoStep | None = None

    @classmethod
    def open(cls, source: files.PathLike) -> "Document":
        """Read a file, or the shipped tree of that name."""
        path = files.find_tree(source)
        return cls.parse(files.read_bytes(path), path)

    @classmethod
    def parse(cls, content: str | bytes, path: files.PathLike | None = None) -> "Document":
        """Read XML from memory. Includes are looked for beside `path`."""
        where = None if path is None else Path(path)
        try:
            text, encoding = (
                (content, "utf-8") if isinstance(content, str) else decode_xml(content, str(where or "<text>"))
            )
            return cls(text, where, encoding)
        except Error as error:
            if _TREE_TAGS.search(
                content if isinstance(content, str) else content.replace(b"\0", b"").decode("latin-1")
            ):
                raise
            raise NotATreeFile(error.message, error.place, error.hint) from None

    @classmethod
    def new(cls, tree: str = "main") -> "Document":
        """A document with one empty tree, whose ID is `tree`."""
        name = escape(tree)
        return cls(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<root BTCPP_format="4" main_tree_to_execute="{name}">\n  <BehaviorTree ID="{name}"/>\n</root>\n'
        )

    @property
    def file(self) -> str:
        """The path as text, for messages."""
        return str(self.path or "<text>")

    @property
    def encoding(self) -> str:
        """The encoding that the byte order mark or XML declaration names, so that a saved file reads back the same."""
        if self.text.startswith("\ufeff"):
            return self._opened_encoding if self._opened_encoding in BYTE_ORDER_MARKS.values() else "utf-8"
        return declared_encoding(self.text[:300].encode("ascii", "replace"), self.file)

    @property
    def root(self) -> Element:
        """The `<root>` element."""
        return self._top.children[0]

    @property
    def tail(self) -> str:
        """The text after `</root>`, which is kept but ignored."""
        return self._top.inside

    @property
    def trees(self) -> list[Element]:
        """The `<BehaviorTree>` elements."""
        return [child for child in self.root.children if child.tag == "BehaviorTree"]

    @property
    def dialect(self) -> Dialect:
        """The dialects that the file may be written in."""
        if self._dialect is None:
            self._dialect = dialect_of(self.root)
        return self._dialect

    @property
    def modified(self) -> bool:
        """Whether there are unsaved edits."""
        return self.text != self.saved_text

    def location(self, element: Element, attribute: str = "") -> SourceLocation:
        """The location of an element, or of one of its attributes."""
        if attribute not in element.attributes:
            return SourceLocation(self.file, element.line, element.column)
        lines, column = formatting.attribute_positions(element.attribute_text)[attribute]
        start = 1 if lines else element.column + len(element.opening + element.tag)
        return SourceLocation(self.file, element.line + lines, column + start)

    def make_ids_unique(self, used: set[int]) -> None:
        """Replace the IDs that are in `used`, the set shared by files that are open together. Call it upon opening."""
        if used is not self._used_ids:
            self._used_ids = used
            for element in self.root.walk():
                element.id = unused_id(element.id, used)

    def match_ids(self, text: str) -> list[int]:
        """This document's ID for each element of another version of its text, in file order."""
        root = _read_file(text, self.file).children[0]
        carry_ids(self.root, root)
        assign_ids(root, set(self._used_ids))
        return [element.id for element in root.walk()]

    def to_bytes(self) -> bytes:
        """The content that `save` writes."""
        return self.text.encode(self.encoding, "xmlcharrefreplace")

    def save(self, path: files.PathLike | None = None) -> None:
        """Write the file in one step, so that a failure leaves the old one whole. With a `path`, write a copy there."""
        target = self.path if path is None else Path(path)
        if target is None:
            raise Error("this document has no file yet", hint="give save() a path")
        files.write_bytes(target, self.to_bytes())
        if self.path is None or target.resolve() == self.path.resolve():
            self.path, self.saved_text = self.path or target, self.text

    def reload(self) -> bool:
        """Read the file again, as one undoable edit that keeps node IDs. Return whether it had changed."""
        if self.path is None:
            return False
        text, encoding = decode_xml(files.read_bytes(self.path), self.file)
        if changed := text != self.saved_text:
            self.replace_text(text, "Reload")
            self._opened_encoding, self.saved_text = encoding, text
        return changed

    @contextmanager
    def edit(self, label: str) -> Iterator[None]:
        """Make all edits in the block one undo step. If the block raises, they are rolled back."""
        outer, step = self._step, _UndoStep(label)
        self._step = step
        try:
            yield
        except BaseException:
            step.swap()
            raise
        finally:
            self._step = outer
        if outer is not None:
            for element, state in step.states.items():
                outer.states.setdefault(element, state)
        elif step.states:
            self._done.append(step)
            self._undone.clear()
            self._refresh()

    @property
    def undo_labels(self) -> list[str]:
        """The labels of the steps that can be undone, oldest first."""
        return [step.label for step in self._done]

    def undo(self) -> bool:
        """Undo the last edit. Return whether there was one."""
        return self._move_step(self._done, self._undone)

    def redo(self) -> bool:
        """Redo the last edit that was undone. Return whether there was one."""
        return self._move_step(self._undone, self._done)

    def replace_text(self, text: str, label: str = "Edit text") -> None:
        """Replace the whole text. Nodes that can be recognized in the new text keep their IDs."""
        top = _read_file(text, self.file)
        carry_ids(self.root, top.children[0])
        with self.edit(label):
            self._save_state(self._top)
            self._top.children, self._top.inside = top.children, top.inside
            self.root.parent = self._top

    def set(self, element: Element, name: str, value: str | None) -> None:
        """Set an attribute, or remove it with None."""
        if element.attributes.get(name) == value:
            return
        with self.edit(f"Set {name}"):
            self._save_state(element)
            element.attribute_text = formatting.with_attribute(element, self._require_encodable(name), value)
            merged = {**element.attributes, name: value}
            element.attributes = {key: text for key, text in merged.items() if text is not None}

    def rename_attribute(self, element: Element, old: str, new: str) -> None:
        """Rename an attribute, keeping its value and position."""
        if new in element.attributes:
            raise Error(f"<{element.tag}> already has '{new}'", self.location(element, new))
        with self.edit(f"Rename {old}"):
            self._save_state(element)
            element.attribute_text = formatting.with_attribute_renamed(element, old, self._require_encodable(new))
            element.attributes = {new if key == old else key: text for key, text in element.attributes.items()}

    def retag(self, element: Element, tag: str) -> None:
        """Change an element's tag."""
        if element is self.root:
            raise Error("the top element must stay <root>")
        with self.edit(f"Change to {tag}"):
            self._save_state(element)
            element.tag = self._require_encodable(require_name(tag))
            element.closing = element.closing and f"</{tag}>"

    def add(
        self, parent: Element, tag: str, attributes: Mapping[str, str] | None = None, index: int | None = None
    ) -> Element:
        """Add a node, given in v4 terms and written in the file's own dialect. It goes last by default."""
        tag, values = spell(tag, attributes or {}, self.dialect)
        element = Element(self._require_encodable(require_name(tag)))
        with self.edit(f"Add {tag}"):
            for name, value in values.items():
                self.set(element, name, value)
            self._attach(element, parent, index)
        return element

    def paste(self, parent: Element, text: str, index: int | None = None) -> list[Element]:
        """Add the elements that `text` holds, with their comments."""
        elements = read_elements(require_characters(text) + "\n", "<pasted text>").children
        if not elements:
            raise Error("the text holds no node")
        with self.edit("Paste"):
            for offset, element in enumerate(elements):
                for inner in element.walk():
                    self._require_encodable(inner.tag + "".join(inner.attributes))
                    formatting.make_well_formed(inner)
                self._attach(element, parent, None if index is None else index + offset)
        return elements

    def remove(self, element: Element) -> None:
        """Remove an element with its children and comments."""
        if element.parent is None or element is self.root:
            raise Error(f"<{element.tag}> cannot be removed")
        with self.edit(f"Remove {element.tag}"):
            self._save_state(element, element.parent)
            element.parent.children.remove(element)
            element.parent = None

    def move(self, element: Element, parent: Element, index: int | None = None) -> None:
        """Move an element with its comments, so that it becomes child number `index` of `parent`."""
        if element is parent or element in parent.ancestors():
            raise Error("a node cannot move into itself", self.location(element))
        with self.edit(f"Move {element.tag}"):
            self.remove(element)
            self._attach(element, parent, index)

    def _attach(self, element: Element, parent: Element, index: int | None) -> None:
        if sum(1 for _ in parent.ancestors()) + element.height() > MAX_NESTING + OUTER_LEVELS:
            raise Error(f"nodes would be nested beyond the limit of {MAX_NESTING} levels", self.location(parent))
        self._save_state(parent, *element.walk())
        newline, indent = formatting.newline_of(self.text), formatting.child_indent(parent, self.root)
        old_indent = formatting.indent_of(element)
        if old_indent is None:
            element.before = element.before.strip() + newline if element.before.strip() else ""
        if not element.before.lstrip(" \t").startswith(("\r", "\n")):
            element.before = newline + element.before
        for inner in element.walk():
            formatting.shift(inner, old_indent or "", indent, newline)
        if not parent.closing:
            parent.closing, parent.attribute_text = f"</{parent.tag}>", parent.attribute_text.rstrip()
        if "\n" not in parent.inside and "\r" not in parent.inside:
            parent.inside += newline + (formatting.indent_of(parent) or "")
        parent.children.insert(len(parent.children) if index is None else index, element)
        element.parent = parent

    def _require_encodable(self, name: str) -> str:
        try:
            name.encode(self.encoding)
        except UnicodeEncodeError:
            raise Error(f"'{name}' cannot be a name in a file that is saved as {self.encoding}") from None
        return name

    def _save_state(self, *elements: Element) -> None:
        assert self._step is not None
        for element in elements:
            if element not in self._step.states:
                self._step.states[element] = element.state()

    def _move_step(self, source: list[_UndoStep], target: list[_UndoStep]) -> bool:
        if not source:
            return False
        target.append(source.pop())
        target[-1].swap()
        self._refresh()
        return True

    def _refresh(self) -> None:
        line, column = 1, 1
        written = list(self.root.pieces())
        self.text = "".join([text for _, text in written]) + self._top.inside
        newline = line_end(self.text)
        for element, text in written:
            if element is not None:
                element.line, element.column = line, column
            if lines := text.count(newline):
                line, column = line + lines, len(text) - text.rfind(newline)
            else:
                column += len(text)
        self._dialect = None
        if any(element is not None and element.id < 0 for element, _ in written):
            assign_ids(self.root, self._used_ids)


def _read_file(text: str, file: str) -> Element:
    top = read_elements(text, file)
    hint = 'a tree file starts with <root BTCPP_format="4">'
    if not top.children:
        raise NotATreeFile("the file holds no XML", SourceLocation(file, 1), hint)
    root, *extra = top.children
    if root.tag != "root":
        message = f"the file must have one top element, <root>, but has <{root.tag}> here"
        raise Error(message, SourceLocation(file, root.line, root.column), hint)
    top.children, top.inside = [root], "".join(element.source() for element in extra) + top.inside
    return top
