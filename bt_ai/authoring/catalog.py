"""The node types and subtrees that the palette offers for a tree."""

from collections.abc import Mapping
from typing import NamedTuple

from bt_ai.authoring import references
from bt_ai.authoring.workspace import Workspace
from bt_ai.builtin import BUILTIN
from bt_ai.checker.node_set_choice import best_set
from bt_ai.document.element import escape
from bt_ai.nodes.declaration import NodeType
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Library
from bt_ai.plan.outline_builder import ICONS
from bt_ai.plan.plan import Plan

NO_WORLD = "no world"
UNDECLARED = "Nothing declares this node. It keeps all its values."


class CatalogEntry(NamedTuple):
    name: str
    group: str
    description: str
    xml: str
    kind: str
    icon: str


def icon_of(node: NodeType) -> str:
    return node.icon or ICONS[node.kind]


def node_types(plan: Plan | None) -> list[NodeType]:
    """The usable node types: the world's, then those that the file only describes or uses, then the built-in ones."""
    types: dict[str, NodeType] = {}
    if plan:
        missing = [node.type for node in plan.nodes if node.type.style == "missing"]
        for node in (*plan.declared.types.values(), *plan.library.models.values(), *missing):
            types.setdefault(node.tag, node)
    for tag, node in BUILTIN.items():
        standard = node.origin in ("cpp", "cpp3")  # Groot2 also writes models of the standard nodes
        if tag not in types or (standard and types[tag].code is None):
            types[tag] = node
    return [node for node in types.values() if node.kind != "subtree"]


def entries(workspace: Workspace, plan: Plan | None) -> list[CatalogEntry]:
    found = [
        CatalogEntry(n.tag, "Undeclared", UNDECLARED, f"<{n.tag}/>", n.kind, ICONS[n.kind])
        if n.style == "missing"
        else CatalogEntry(n.tag, n.group or f"{n.kind.capitalize()}s", n.description, f"<{n.tag}/>", n.kind, icon_of(n))
        for n in node_types(plan)
    ]
    if plan:
        known = references.known_trees(workspace, plan.declared)
        trees = {tree.name: tree for tree in reversed(known)} | plan.library.trees
        for name, tree in sorted(trees.items()):
            if tree.element is not plan.definition.element and tree.element.get("ID"):
                about, xml = tree.element.get("_description"), f'<SubTree ID="{escape(name)}"/>'
                found.append(CatalogEntry(name, "Subtrees", about, xml, "subtree", BUILTIN["SubTree"].icon))
    return found


def best_node_set_name(library: Library, sets: Mapping[str, Nodes]) -> str:
    """The name of the node set that best matches the nodes that a file uses."""
    best = best_set(library, list(sets.values()))
    return next(name for name, each in sets.items() if each is best)
