"""Finds and renames the blackboard keys in nodes' attributes and scripts."""

import re
from collections.abc import Callable, Iterable

from bt_ai.document.dialect import CONDITIONS, is_call
from bt_ai.document.disabling import SAVED_CONDITIONS
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.plan.binding import key_in, with_defaults
from bt_ai.plan.ignored_attributes import AUTOREMAPS
from bt_ai.plan.plan import PlanNode
from bt_ai.script.parser import WORD

_SCRIPT_WORD = re.compile(rf"""'[^']*'|"[^"]*"|0[xX]\w+|[0-9][0-9.]*(?:[eE][+-]?[0-9]+)?|(@?{WORD.pattern})""")
SCRIPT_ATTRIBUTES = (*CONDITIONS, *SAVED_CONDITIONS.values())


def require_key_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or name in ("true", "false", "name", "ID"):
        raise Error(f"'{name}' cannot be the name of a key", hint="use letters, digits and underscores")
    return name


def require_port_name(name: str) -> str:
    if require_key_name(name).startswith("_"):
        raise Error(f"'{name}' cannot be the name of a port", hint="start it with a letter")
    return name


def own_nodes(node: PlanNode) -> Iterable[PlanNode]:
    """A node and its descendants, without those inside the subtrees that it calls."""
    yield node
    for child in node.children:
        if child.calls == node.calls:
            yield from own_nodes(child)


def rename_in_script(script: str, rename: Callable[[str], str]) -> str:
    return _SCRIPT_WORD.sub(lambda word: word[0] if word[1] in (None, "true", "false") else rename(word[1]), script)


def renamed_attributes(node: PlanNode, rename: Callable[[str], str]) -> dict[str, str]:
    """The new text of each attribute that changes when every key that the node uses is passed through `rename`."""
    changes = {}
    for attribute, text in with_defaults(node.type, node.element.attributes).items():
        port, new = node.type.ports.get(attribute), text
        if attribute in SCRIPT_ATTRIBUTES or attribute in node.scripts or (port and port.form == "script"):
            new = rename_in_script(text, rename)
        elif attribute in ("ID", "name") or attribute.startswith("_"):
            continue
        elif key := key_in(text, attribute):
            new = text if (renamed := rename(key)) == key else f"{{{renamed}}}"
        elif port and (port.form in ("key", "entry") or (port.form == "out" and attribute in node.bindings)):
            new = rename(text.strip())
        if new != text:
            changes[attribute] = new
    return changes


def keys_used(nodes: Iterable[PlanNode]) -> list[str]:
    found: dict[str, str] = {}
    for node in nodes:
        renamed_attributes(node, lambda name: found.setdefault(name, name))
    return list(found)


def autoremaps(element: Element) -> bool:
    return is_call(element) and any(element.get(flag).strip().lower() in ("true", "1") for flag in AUTOREMAPS)
