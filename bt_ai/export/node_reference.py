"""Node declarations as reference material: Markdown for people, and a TreeNodesModel for Groot2."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bt_ai.builtin import BUILTIN, VARIANTS
from bt_ai.export.markdown import inline, paragraphs
from bt_ai.nodes.conversion import type_text, value_text
from bt_ai.nodes.declaration import NodeType, Sense
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.node_models import write_models


class Section(NamedTuple):
    title: str
    nodes: Sequence[NodeType]
    senses: Sequence[Sense] = ()


def reference_sections(worlds: Mapping[str, Nodes], own: Nodes) -> list[Section]:
    """The built-in nodes by group, then each world's, then the user's."""
    builtin = [*BUILTIN.values(), *VARIANTS.values()]
    groups = dict.fromkeys(node.group for node in builtin)
    sections = [Section(group, [node for node in builtin if node.group == group]) for group in groups]
    for title, nodes in {**{f"The {name} world": each for name, each in worlds.items()}, "Your own": own}.items():
        if nodes.types or nodes.senses:
            sections.append(Section(title, list(nodes.types.values()), list(nodes.senses.values())))
    return sections


def models(sections: Sequence[Section]) -> str:
    """A TreeNodesModel of all the nodes but those that Groot2 has itself."""
    nodes = {node.tag: node for section in sections for node in section.nodes if node not in VARIANTS.values()}
    return write_models(node for node in nodes.values() if node.origin != "cpp")


def markdown(sections: Sequence[Section]) -> str:
    heading = "# Node reference\n\nGenerated from the declarations by `bt-ai nodes -o docs/node-reference.md`.\n"
    return "\n".join([heading, *(_section(*section) for section in sections)])


def port_type(port: Port) -> str:
    return {"script": "script", "key": "key name", "entry": "key name"}.get(port.form) or type_text(port.type)


def port_default(port: Port) -> str:
    return "required" if port.required else "" if port.default is REQUIRED else value_text(port.default)


def _section(title: str, nodes: Sequence[NodeType], senses: Sequence[Sense]) -> str:
    lines = [f"## {inline(title)}", ""]
    if senses:
        lines += ["| Sense | Type | Meaning |", "|---|---|---|"]
        lines += [*(_row(f"`{sense.name}`", type_text(sense.type), sense.description) for sense in senses), ""]
    for node in nodes:
        lines += [
            f"### {inline(node.tag)}",
            "",
            f"*{node.kind.capitalize()}.* {paragraphs(node.description)}".strip(),
            "",
        ]
        if node.ports:
            lines += ["| Port | Direction | Type | Default | Meaning |", "|---|---|---|---|---|"]
            lines += [
                _row(f"`{p.name}`", p.direction, port_type(p), port_default(p), p.help) for p in node.ports.values()
            ]
            lines.append("")
    return "\n".join(lines)


def _row(*cells: str) -> str:
    return "| " + " | ".join(inline(cell).replace("|", "\\|") for cell in cells) + " |"
