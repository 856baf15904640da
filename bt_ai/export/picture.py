"""Draws outlines of trees with Graphviz."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

import pydot

from bt_ai import files
from bt_ai.document.element import printable
from bt_ai.errors import Error, SourceLocation
from bt_ai.export.colors import LIGHT, ColorScheme
from bt_ai.outline import Outline, OutlineNode, condition_words

FORMATS = ("png", "svg", "pdf", "dot")
MAX_PICTURE_NODES = 20_000
Direction = Literal["auto", "top-down", "left-right"]
_WIDEST_ROW = 8
"""With more leaves than this, `auto` draws left to right: a page is easier to scroll down than across."""
_FONT = "Helvetica"
_MAX_DETAILS = 8
_SHAPES = {
    "control": ("box", "filled"),
    "decorator": ("octagon", "filled"),
    "condition": ("ellipse", "filled"),
    "action": ("box", "filled,rounded"),
    "subtree": ("tab", "filled"),
    "unknown": ("box", "filled,rounded"),
}


class NodeHighlight(NamedTuple):
    """Colours one node, and adds a line of text to it."""

    color: str
    text: str = ""
    strength: float = 1.0


@dataclass(frozen=True)
class TreePicture:
    """A picture of one or more trees."""

    outlines: Sequence[Outline]
    scheme: ColorScheme = LIGHT
    direction: Direction = "auto"
    highlights: Mapping[int, NodeHighlight] = field(default_factory=dict)
    """By index in the outline, for a picture of one tree."""
    caption: str = ""

    def save(self, path: files.PathLike) -> None:
        """Write PNG, SVG, PDF or DOT, by the path's ending."""
        ending = Path(path).suffix.lower().lstrip(".")
        if ending not in FORMATS:
            hint = "end it in .png, .svg, .pdf or .dot"
            raise Error("cannot tell which kind of picture to write", SourceLocation(str(path)), hint)
        files.write_bytes(path, self.render(ending))

    def render(self, kind: str) -> bytes:
        if (count := sum(len(outline.nodes) for outline in self.outlines)) > MAX_PICTURE_NODES:
            raise Error(
                f"{count:,} nodes are over the limit of {MAX_PICTURE_NODES:,} for a picture", hint="fold subtrees"
            )
        leaves = sum(not node.children for outline in self.outlines for node in outline.nodes)
        sideways = self.direction == "left-right" or (self.direction == "auto" and leaves > _WIDEST_ROW)
        source = self._graph(sideways).to_string()
        if kind == "dot":
            return source.encode()
        from bt_ai.export.rendering import render  # DOT does not need Graphviz, which is slow to load

        return render(source, kind, sideways)

    def _graph(self, sideways: bool) -> pydot.Dot:
        graph = pydot.Dot("tree", graph_type="digraph", ordering="out", bgcolor=self.scheme.ground, pad="0.25")
        graph.set("rankdir", "LR" if sideways else "TB")
        graph.set_node_defaults(fontname=_FONT, fontsize="11", fontcolor=self.scheme.text, height="0.34", width="0.4")
        graph.set_edge_defaults(color=self.scheme.line, arrowhead="none", penwidth="1.2")
        for number, outline in enumerate(self.outlines):
            rows = [self._row(outline.name, 14, bold=True), self._row(outline.note, 10), self._row(self.caption, 10)]
            graph.add_node(pydot.Node(f"t{number}", shape="plaintext", label=_table("".join(rows))))
            for node in outline.nodes:
                name = f"t{number}n{node.index}"
                graph.add_node(self._node(name, node))
                edge = pydot.Edge(f"t{number}n{node.parent}" if node.parent >= 0 else f"t{number}", name)
                if node.parent >= 0 and outline.nodes[node.parent].reactive:
                    edge.set("style", "dashed")
                graph.add_edge(edge)
        return graph

    def _node(self, name: str, node: OutlineNode) -> pydot.Node:
        highlight = self.highlights.get(node.index)
        color = self.scheme.kinds[node.kind]
        shape, style = _SHAPES[node.kind]
        details = [node.tag] if node.name and node.flow else []
        details += node.details[:_MAX_DETAILS]
        if len(node.details) > _MAX_DETAILS:
            details.append(f"and {len(node.details) - _MAX_DETAILS} more")
        if node.missing:
            details.append("missing subtree" if node.kind == "subtree" else "unknown node")
        icon = f'<FONT COLOR="{color}" POINT-SIZE="13">{_text(node.icon)}</FONT>'
        title = self._cell(node.title, 11, self.scheme.text, not node.flow or bool(node.name))
        rows = [f'<TR><TD WIDTH="16" ALIGN="LEFT">{icon}</TD>{title}</TR>']
        lines = [(detail, self.scheme.faint) for detail in details]
        lines += [(f"{condition_words(when)} {code}", self.scheme.warning) for when, code in node.conditions.items()]
        lines += [(highlight.text, highlight.color)] if highlight and highlight.text else []
        rows += [f"<TR><TD></TD>{self._cell(text, 9, ink)}</TR>" for text, ink in lines]
        large = len(rows) > 2 or len(node.title) > 40  # an ellipse or an octagon around much text is huge
        return pydot.Node(
            name,
            label=_table("".join(rows)),
            shape="box" if large and shape in ("ellipse", "octagon") else shape,
            style=style
            + {"ellipse": ",rounded", "octagon": ",diagonals"}.get(shape if large else "", "")
            + ",dashed" * node.missing,
            margin="0.0,0.02" if shape in ("ellipse", "octagon") and not large else "0.1,0.05",
            color=highlight.color if highlight else self.scheme.line if self.highlights else color,
            fillcolor=self.scheme.tint(highlight.color, 0.22 * highlight.strength)
            if highlight
            else self.scheme.tint(color, 0 if self.highlights else 0.1),
            penwidth=f"{0.6 + 1.6 * highlight.strength:.1f}" if highlight else "1",
            peripheries="2" if node.reactive else "1",
        )

    def _row(self, text: str, size: int, bold: bool = False) -> str:
        return (
            f"<TR>{self._cell(text, size, self.scheme.text if bold else self.scheme.faint, bold)}</TR>" if text else ""
        )

    def _cell(self, text: str, size: int, color: str, bold: bool = False) -> str:
        limit = 2000 if size > 9 else 200
        shown = text if len(text) <= limit else text[:limit] + "…"
        lines = textwrap.wrap(shown, 48, break_on_hyphens=False, break_long_words=len(shown) > 90) or [" "]
        body = '<BR ALIGN="LEFT"/>'.join(map(_text, lines)) + '<BR ALIGN="LEFT"/>' * (len(lines) > 1)
        body = f"<B>{body}</B>" if bold else body
        return f'<TD ALIGN="LEFT"><FONT COLOR="{color}" POINT-SIZE="{size}">{body}</FONT></TD>'


def _table(rows: str) -> str:
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="1">{rows}</TABLE>>'


def _text(text: str) -> str:
    """Graphviz reads a label as XML, and then expands escapes such as \\N."""
    return html.escape(printable(text).replace("\\", "\\\\"), quote=False)
