"""BehaviorTree.CPP's rules for the names of trees, nodes and ports."""

import re
from collections.abc import Container, Iterator

from bt_ai.builtin import BUILTIN
from bt_ai.document.element import Element
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.ports import REQUIRED, Port

_FORBIDDEN = re.compile(r"""[\x00-\x20\x7f<>&"'/\\:*?|.]+""")
_RESERVED = ("root", "Root")


def is_standard(node: NodeType | None) -> bool:
    """Whether BehaviorTree.CPP 4 has this built-in node too."""
    return node is not None and node.origin == "cpp"


def name_problem(name: str, nodes: Container[str] = ()) -> str:
    """Why BehaviorTree.CPP refuses a name, or nothing. A tree may not be named like one of the `nodes`."""
    if found := _FORBIDDEN.search(name):
        return "has a space" if found[0][0] == " " else f"has {found[0][0]!r}"
    return "is reserved" if name in _RESERVED else "is the name of a node" if name in nodes else ""


def tree_id(name: str, nodes: Container[str] = ()) -> str:
    """The nearest ID that BehaviorTree.CPP accepts.

    >>> [tree_id(name) for name in ("go home", "v1.2", "root", "Sleep", "守卫")]
    ['go_home', 'v1_2', 'root_tree', 'Sleep_tree', '守卫']
    """
    name = "_".join(filter(None, _FORBIDDEN.split(name))) or "tree"
    while name in _RESERVED or name in BUILTIN or name in nodes:
        name += "_tree"
    return name


def is_port_name(name: str) -> bool:
    return name[:1].isascii() and name[:1].isalpha() and name not in ("name", "ID") and not _FORBIDDEN.search(name)


def ports_left_out(call: Element, model: NodeType | None) -> Iterator[Port]:
    """The ports that BehaviorTree.CPP makes a call give: all without a default, outputs too, unless it autoremaps."""
    if model and call.get("_autoremap").strip().lower() not in ("true", "1"):
        for port in model.ports.values():
            if port.name not in call.attributes and (port.default is REQUIRED or port.default == ""):
                yield port
