"""Declaring ports in the TreeNodesModel, from one line of text: `speed: double = 0.5, out result`."""

import re
from typing import NamedTuple

from bt_ai.authoring import cpp_compatibility, key_usage, references
from bt_ai.authoring.workspace import Workspace, is_shipped
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.node_models import MODEL_TAGS, model_entries, read_models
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
    """A node type or a tree, with the document that has its model or will get it."""

    document: Document
    kind: str
    name: str
    used: tuple[str, ...] = ()
    """The attributes that the file gives it."""
    tree: TreeDefinition | None = None

    @property
    def entry(self) -> Element | None:
        entries = (entry for entry in model_entries(self.document) if entry.get("ID") == self.name)
        return next((entry for entry in entries if (entry.tag == "SubTree") == (self.kind == "SubTree")), None)


def for_node(workspace: Workspace, plan: Plan, node: PlanNode) -> PortOwner:
    alike = [other.element for other in plan.nodes if other.type.tag == node.type.tag]
    most = max(len(element.children) for element in alike)
    kind = MODEL_TAGS.get(node.type.kind) or ("Control" if most > 1 else "Decorator" if most else "Action")
    used = (name for element in alike for name in element.attributes if name not in ("ID", "name") and name[0] != "_")
    subject = PortOwner(node.document, kind, node.type.tag, tuple(dict.fromkeys(used)))
    documents = (*plan.library.documents, *workspace.sources().model_files(node.document))
    homes = [subject._replace(document=each) for each in documents]
    return next((home for home in homes if home.entry), subject)


def for_tree(plan: Plan, tree: TreeDefinition) -> PortOwner:
    subject = PortOwner(tree.document, "SubTree", tree.name, tree=tree)
    homes = [subject._replace(document=each) for each in plan.library.documents]
    return next((home for home in homes if home.entry), subject)


def text_of(subject: PortOwner) -> str:
    """The ports that are declared, and after them those that are used without."""
    ports = _ports(subject.entry)
    return ", ".join([*map(_spelt, ports.values()), *(name for name in subject.used if name not in ports)])


def _ports(entry: Element | None) -> dict[str, Element]:
    return {port.get("name"): port for port in (entry.children if entry else ()) if port.tag in _DIRECTIONS}


def _spelt(port: Element) -> str:
    text = f"{_DIRECTIONS[port.tag]} {port.get('name')}".removeprefix("in ")
    text += f": {port.get('type')}" if port.get("type") else ""
    if (default := port.attributes.get("default")) is not None:
        quote = "" if re.fullmatch(r"[^\s,\"']+", default) else "'" if '"' in default else '"'
        text += f" = {quote}{default}{quote}"
    return text


def declare(workspace: Workspace, subject: PortOwner, text: str) -> None:
    """Make the model list just these ports. Those that stay keep their descriptions, and callers give the new ones."""
    document, wanted, tree = subject.document, _parse(text), subject.tree
    calls = [call for call in references.callers(workspace, tree) if not is_shipped(call[0])] if tree else []
    with workspace.edit(f"Declare {subject.name}", document, *(caller for caller, _ in calls)):
        if tree and not tree.element.get("ID"):
            cpp_compatibility.name_main_tree(document)
        entry = references.model_of(document, subject.kind, (tree and tree.element.get("ID")) or subject.name)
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
        model = next((m for m in read_models(document) if (m.kind, m.tag) == ("subtree", subject.name)), None)
        for caller, call in calls:
            cpp_compatibility.give_ports(caller, call, model)


def _parse(text: str) -> dict[str, re.Match[str]]:
    wanted: dict[str, re.Match[str]] = {}
    at = 0
    while text[at:].strip():
        if not (found := _PORT.match(text, at)):
            raise Error(f"cannot read '{text[at:].strip()}'", hint="write a port as: out name: type = default")
        if found["direction"] not in (None, *_TAGS):
            raise Error(f"'{found['direction']}' is no direction", hint="write in, out or inout before a port's name")
        if found["name"] in wanted:
            raise Error(f"the port '{found['name']}' is listed twice")
        wanted[found["name"]], at = found, found.end()
    return wanted
