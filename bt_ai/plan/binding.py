"""Connecting attributes to ports."""

import re
from typing import Any

from bt_ai.document.dialect import KEY
from bt_ai.errors import Error
from bt_ai.nodes.conversion import bare, from_literal, is_list, type_text
from bt_ai.nodes.declaration import NodeType, Sense
from bt_ai.nodes.ports import Port
from bt_ai.plan.scope import Address, Binding, Constant, Indirect, Scope
from bt_ai.script.syntax import Script, parse

_INTEGER = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})")
_REAL = re.compile(r"[+-]?((0|[1-9][0-9]*)\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))([eE][+-]?[0-9]+)?")


def key_in(text: str, port: str) -> str | None:
    """The key that a port's value names, or None for a literal."""
    if found := KEY.fullmatch(text):
        return port if found[1].strip() == "=" else found[1].strip()
    return port if text == "=" else None


def subtree_literal(text: str) -> Any:
    """
    >>> [subtree_literal(text) for text in ("3", "2.5", "007", "up")]
    [3, 2.5, '007', 'up']
    """
    return int(text) if _INTEGER.fullmatch(text) else float(text) if _REAL.fullmatch(text) else text


def left_blank(port: Port) -> bool:
    """Whether an empty attribute counts as none. Groot writes one for each port that was not filled in."""
    return not port.required and (port.writes or bare(port.type) not in (str, Any)) and not is_list(port.type)


def bind_script(text: str, scope: Scope) -> Script:
    script = parse(text)
    for name in script.writes:
        if not isinstance(source := scope.find_in_script(name), Address):
            what = "a sense" if isinstance(source, Sense) else "a constant"
            raise Error(f"'{name}' is {what}, and cannot be assigned to", hint="use another name, or == to compare")
    return script


def bind(node: NodeType, port: Port, text: str, scope: Scope) -> Binding:
    """Errors have no place yet."""
    if port.form == "script":
        return bind_script(text, scope)
    key = key_in(text, port.name)
    if port.form == "key" and key:
        return Indirect(scope.find(key))
    if port.form in ("key", "entry") or (node.style == "declared" and port.writes):
        key = key or text.strip()
        if node.group == "From py_trees" and key == text.strip() and key.strip("/"):
            key = "@" + key.lstrip("/")  # py_trees' decorators name keys of its one blackboard, from any subtree
        if not key and node.style != "declared":
            raise Error("it names no key")
    if not key:
        if port.form == "out":
            raise Error(f"an output needs a key, not '{text}'", hint=f'write {port.name}="{{{text or "key"}}}"')
        return Constant(text if node.style == "declared" and not text else from_literal(text, port.type))
    if node.style == "behaviour" and port.form == "value":
        raise Error("a Behaviour's constructor takes literals only", hint="declare it in INPUT_PORTS to read a key")
    source = scope.find(key)
    if isinstance(source, Sense):
        if port.writes:
            raise Error(f"'{key}' is a sense, and cannot be written", hint="use another name for the key")
        if clash(source.type, port.type):
            raise Error(f"it takes {type_text(port.type)}, but the sense '{key}' gives {type_text(source.type)}")
    return source


def clash(first: Any, second: Any) -> bool:
    """Whether no value of one type can be of the other. Text and untyped ports go with anything."""
    kinds = [float if bare(kind) in (int, bool) else bare(kind) for kind in (first, second)]
    if any(kind in (Any, object, str) or not isinstance(kind, type) for kind in kinds):
        return False
    if any(getattr(kind, "_is_protocol", False) for kind in kinds):
        return False
    return not (issubclass(kinds[0], kinds[1]) or issubclass(kinds[1], kinds[0]))
