"""Reads and writes a TreeNodesModel entry's ports as one line of text, such as `speed: double = 0.5, out result`."""

import re
from typing import NamedTuple

from bt_ai.authoring import cpp_adjustments, key_usage, references
from bt_ai.authoring.workspace import Workspace, is_shipped
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.node_models import MODEL_TAGS, read_models
from bt_ai.plan.plan import Plan, PlanNode

_TAGS = {"in": "input_port", "out": "output_port", "inout": "inout_port"}
_DIRECTIONS = {tag: word for word, tag in _TAGS.items()} | {"bidirectional_port": "inout"}
_PORT = re.compile(
    r"""\s*(?:(?P<direction>\w+)\s+(?=\w))?(?P<name>[^\s:=,]+)\s*
    (?::\s*(?P<type>(?:<[^=]*?>+|[^,=<])+?)\s*)?
    (?:=\s*(?P<default>"[^"]*"|'[^']*'|[^,]*?)\s*)?(?:,|\Z)""",
    re.VERBOSE,
)


class PortOwner(NamedTuple):
    """A node type or a tree whose ports can be declared, and the document that has or will get its model."""

    document: Document
    kind: str
    name: str
    used: tuple[str, ...] = ()
    """The attributes that the file sets on nodes of this type."""
    tree: TreeDefinition | None = None

    @property
    def entry(self) -> Element | None:
        return next(iter(references.model_entries_for(self.document, self.kind, self.name)), None)


def for_node(workspace: Workspace, plan: Plan, node: PlanNode) -> PortOwner:
    same_type = [other.element for other in plan.nodes if other.type.tag == node.type.tag]
    most = max(len(element.children) for element in same_type)
    kind = MODEL_TAGS.get(node.type.kind) or ("Control" if most > 1 else "Decorator" if most else "Action")
    used = (key for element in same_type for key in element.attributes if key not in ("ID", "name") and key[0] != "_")
    owner = PortOwner(node.document, kind, node.type.tag, tuple(dict.fromkeys(used)))
    documents = (*plan.library.documents, *workspace.sources().model_files(node.document))
    candidates = [owner._replace(document=each) for each in documents]
    return next((candidate for candidate in candidates if candidate.entry), owner)


def for_tree(plan: Plan, tree: TreeDefinition) -> PortOwner:
    owner = PortOwner(tree.document, "SubTree", tree.name, tree=tree)
    candidates = [owner._replace(document=each) for each in plan.library.documents]
    return next((candidate for candidate in candidates if candidate.entry), owner)


def declaration_text(owner: PortOwner) -> str:
    """The declaration line: the declared ports, followed by those that are used but not declared."""
    ports = _ports(owner.entry)
    return ", ".join([*map(_format_port, ports.values()), *(name for name in owner.used if name not in ports)])


def _ports(entry: Element | None) -> dict[str, Element]:
    return {port.get("name"): port for port in (entry.children if entry else ()) if port.tag in _DIRECTIONS}


def _format_port(port: Element) -> str:
    text = f"{_DIRECTIONS[port.tag]} {port.get('name')}".removeprefix("in ")
    text += f": {port.get('type')}" if port.get("type") else ""
    if (default := port.attributes.get("default")) is not None:
        quote = "" if re.fullmatch(r"[^\s,\"']+", default) else "'" if '"' in default else '"'
        text += f" = {quote}{default}{quote}"
    return text


def declare(workspace: Workspace, owner: PortOwner, text: str) -> None:
    """Replace the model's ports with those in `text`. Kept ports keep their descriptions, and calls get new ones."""
    document, wanted, tree = owner.document, _parse(text), owner.tree
    calls = [call for call in references.callers(workspace, tree) if not is_shipped(call[0])] if tree else []
    with workspace.edit(f"Declare {owner.name}", document, *(caller for caller, _ in calls)):
        if tree and not tree.element.get("ID"):
            cpp_adjustments.name_main_tree(document)
        entry = references.ensure_model_entry(document, owner.kind, (tree and tree.element.get("ID")) or owner.name)
        ports = _ports(entry)
        for name in ports.keys() - wanted.keys():
            document.remove(ports[name])
        for name, found in wanted.items():
            direction, default = found["direction"] or "in", found["default"]
            port = ports.get(name) or document.add(entry, _TAGS[direction], {"name": key_usage.require_port_name(name)})
            if _DIRECTIONS[port.tag] != direction:
                document.retag(port, _TAGS[direction])
            quoted = default and len(default) > 1 and default[0] == default[-1] and default[0] in "\"'"
            document.set(port, "type", found["type"])
            document.set(port, "default", default[1:-1] if quoted else default)
        model = next((m for m in read_models(document) if (m.kind, m.tag) == ("subtree", owner.name)), None)
        for caller, call in calls:
            cpp_adjustments.fill_required_ports(caller, call, model)


def _parse(text: str) -> dict[str, re.Match[str]]:
    wanted: dict[str, re.Match[str]] = {}
    at = 0
    while text[at:].strip():
        if not (found := _PORT.match(text, at)):
            raise Error(f"cannot read '{text[at:].strip()}'", hint="write a port as: out name: type = default")
        if found["direction"] not in (None, *_TAGS):
            hint = "write in, out or inout before a port's name"
            raise Error(f"'{found['direction']}' is not a direction", hint=hint)
        if found["name"] in wanted:
            raise Error(f"the port '{found['name']}' is listed twice")
        wanted[found["name"]], at = found, found.end()
    return wanted
