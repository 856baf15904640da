"""Binds the attributes of an element to the ports of its node."""

import re
from types import NoneType
from typing import Any, get_args

from bt_ai.document.dialect import KEY, Dialect
from bt_ai.errors import Error
from bt_ai.literal_text import Spelling, Syntax, TextLiteral, with_spelling
from bt_ai.nodes.conversion import NoLiteralForm, bare, from_literal, is_list, read_as, type_text
from bt_ai.nodes.declaration import NodeType, Sense
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.plan.scope import Address, Binding, Constant, Indirect, Scope
from bt_ai.script.parser import WORD, Script, parse

_INTEGER = re.compile(r"[+-]?(0|[1-9][0-9]{0,300})")
_REAL = re.compile(r"[+-]?((0|[1-9][0-9]*)\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][+-]?[0-9]+)?")


_DEFAULT_KEY = re.compile(rf"\{{(=|@?{WORD.pattern})\}}")
_CONSTRUCTOR_HINT = "declare it in INPUT_PORTS and connect a key, or give it a value in a subclass"


def syntax_of(dialect: Dialect) -> Syntax:
    return "cpp" if Dialect.PY_TREES not in dialect else "py_trees" if dialect is Dialect.PY_TREES else "either"


def key_in(text: str, port: str, dialect: Dialect = Dialect.V4) -> str | None:
    """The key that a port's value names, or None for a literal."""
    if found := KEY.fullmatch(text):
        return port if found[1].strip() == "=" else found[1].strip()
    return port if text == "=" and dialect is not Dialect.PY_TREES else None


def subtree_literal(text: str, kind: Any = Any, syntax: Syntax = "cpp") -> Any:
    """The first value of a subtree's key: of the declared type, or else a number if the text looks like one.

    >>> [subtree_literal(text) for text in ("3", "2.5", "007", "up")], subtree_literal("3", float)
    ([3, 2.5, '007', 'up'], 3.0)
    """
    if typed := kind is not Any and bool(text):
        value = text if kind is str else from_literal(text, kind, syntax)
    else:
        value = int(text) if _INTEGER.fullmatch(text) else float(text) if _REAL.fullmatch(text) else text
    if type(value) is str and syntax == "cpp" and text and not text.startswith("json:"):
        return value
    return with_spelling(value, Spelling(text, syntax, typed))


def with_defaults(node: NodeType, attributes: dict[str, str]) -> dict[str, str]:
    """An element's attributes, and for each port that they leave out, a default that is a `{key}` or a script."""
    defaults = {name: text for name, port in node.ports.items() if (text := _default_text(node, port))}
    return attributes | {name: attributes.get(name) or defaults[name] for name in defaults} if defaults else attributes


def _default_text(node: NodeType, port: Port) -> str | None:
    if not isinstance(port.default, str) or node.style == "declared":
        return None
    is_key = _DEFAULT_KEY.fullmatch(port.default) and not (node.style == "behaviour" and port.form == "value")
    return port.default if is_key or (port.form == "script" and port.default) else None


def left_blank(port: Port, syntax: Syntax) -> bool:
    """Whether an empty attribute counts as absent. Groot writes one for each port that was not filled in."""
    if syntax == "py_trees" and NoneType in get_args(port.type):
        return port.writes  # py_trees reads it as None
    return not port.required and (port.writes or bare(port.type) not in (str, Any)) and not is_list(port.type)


def literal_for(port: Port, value: Any) -> Constant:
    """The value that a port reads from a key that still holds a subtree's literal."""
    blank = isinstance(value, TextLiteral) and not value and left_blank(port, value.spelling.syntax)
    return Constant(port.default if blank else read_as(value, port.type))


def bind_script(text: str, scope: Scope) -> Script:
    script = parse(text)
    for name in script.writes:
        if not isinstance(source := scope.find_in_script(name), Address):
            what = "a sense" if isinstance(source, Sense) else "a constant"
            raise Error(f"'{name}' is {what}, and cannot be assigned to", hint="use another name, or == to compare")
    return script


def bind(node: NodeType, port: Port, text: str, scope: Scope, dialect: Dialect = Dialect.V4) -> Binding:
    """The literal, key, sense or script that an attribute binds to a port. Errors have no location."""
    key = key_in(text, port.name, dialect)
    if port.form == "script" and not KEY.fullmatch(text):
        return bind_script(text, scope)
    if port.form in ("key", "script") and key:
        return Indirect(scope.find(key))
    if port.form in ("key", "entry") or (node.style == "declared" and port.writes):
        key = key or text.strip()
        if node.origin == "py_trees" and key == text.strip() and key.strip("/"):
            key = "@" + key.lstrip("/")  # py_trees' decorators name keys of its one blackboard, from any subtree
        if not key and node.style != "declared":
            raise Error("it names no key")
    if port.form == "out" and not key and Dialect.V3 in dialect and WORD.fullmatch(text.strip()):
        key = text.strip()  # version 3 needs no braces
    if port.form == "out" and not key:
        raise Error(f"an output needs a key, not '{text}'", hint=f'write {port.name}="{{{text or "key"}}}"')
    if not key:
        return Constant(text) if node.style == "declared" and not text else bind_literal(node, port, text, dialect)
    if node.style == "behaviour" and port.form == "value":
        raise Error("a Behaviour's constructor takes literals only", hint=_CONSTRUCTOR_HINT)
    if (source := scope.find_for(port, key)) is None:
        return Constant(REQUIRED)
    if isinstance(source, Sense):
        if port.writes:
            raise Error(f"'{key}' is a sense, and cannot be written", hint="use another name for the key")
        if clash(source.type, port.type):
            raise Error(f"it takes {type_text(port.type)}, but the sense '{key}' gives {type_text(source.type)}")
    return source


def bind_literal(node: NodeType, port: Port, text: str, dialect: Dialect) -> Constant:
    try:
        return Constant(from_literal(text, port.type, syntax_of(dialect)))
    except NoLiteralForm as error:
        if node.style == "behaviour" and port.form == "value":
            raise Error(error.message, hint=_CONSTRUCTOR_HINT) from None
        raise


def clash(first: Any, second: Any) -> bool:
    """Whether two port types are incompatible. Text and untyped ports are compatible with anything."""
    kinds = [float if bare(kind) in (int, bool) else bare(kind) for kind in (first, second)]
    if any(kind in (Any, object, str) or not isinstance(kind, type) for kind in kinds):
        return False
    if any(getattr(kind, "_is_protocol", False) for kind in kinds):
        return False
    return not (issubclass(kinds[0], kinds[1]) or issubclass(kinds[1], kinds[0]))
