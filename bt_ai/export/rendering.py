"""Renders a DOT graph as PNG, SVG or PDF with Graphviz, at the node positions that the graph already has."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

import pygraphviz

from bt_ai.export.layout import Box, lay_out

_POINTS_PER_INCH = 72
_DPI, _MAX_PIXELS, _LONGEST_SIDE = 120, 60e6, 32_000
_STEM = 18
_redirecting = threading.Lock()


@contextmanager
def _without_fontconfig_warnings() -> Iterator[None]:
    """pygraphviz bundles an old Fontconfig, which warns of each newer element in the system's font settings.

    It writes straight to the process's standard error. Everything else that is written there is passed on.
    """
    with _redirecting, tempfile.TemporaryFile() as captured, os.fdopen(os.dup(2), "wb", 0) as standard_error:
        try:
            os.dup2(captured.fileno(), 2)
            yield
        finally:
            os.dup2(standard_error.fileno(), 2)
            captured.seek(0)
            with suppress(OSError):
                standard_error.writelines([line for line in captured if not line.startswith(b"Fontconfig warning")])


@_without_fontconfig_warnings()
def render(source: str, kind: str, sideways: bool) -> bytes:
    graph = pygraphviz.AGraph(string=source)
    nodes, edges = graph.nodes(), graph.edges()
    numbers = {node: number for number, node in enumerate(nodes)}
    for node in nodes:
        node.attr["pos"] = "0,0"
    graph.layout("nop2")
    sizes = {
        number: (float(node.attr["width"]) * _POINTS_PER_INCH, float(node.attr["height"]) * _POINTS_PER_INCH)
        for node, number in numbers.items()
    }
    parents = {numbers[head]: numbers[tail] for tail, head in edges}
    children: dict[int, list[int]] = {number: [] for number in range(-1, len(nodes))}
    for number in range(len(nodes)):
        children[parents.get(number, -1)].append(number)
    boxes = lay_out(children, sizes, sideways)

    graph = pygraphviz.AGraph(string=source)
    left, top = (min(box[axis] for box in boxes.values()) for axis in (0, 1))
    right, bottom = (max(box[axis] + box[axis + 2] for box in boxes.values()) for axis in (0, 1))
    for node in graph.nodes():
        x, y, width, height = boxes[numbers[node]]
        node.attr["pos"] = f"{x + width / 2 - left:.1f},{bottom - y - height / 2:.1f}"
    reached: dict[int, tuple[float, float]] = {}
    for edge in sorted(graph.edges(), key=lambda edge: numbers[edge[1]]):
        parent = numbers[edge[0]]
        start, bend, fork, end = _elbow(boxes[parent], boxes[numbers[edge[1]]], sideways)
        # Each line starts where its sibling's forked off, so that dashes are not drawn over one another.
        corners = [min(reached[parent], fork), fork, end] if parent in reached else [start, bend, fork, end]
        reached[parent] = max(fork, bend)
        spline = [corners[0], *(point for a, b in pairwise(corners) for point in (a, b, b))]
        edge.attr["pos"] = " ".join(f"{x - left:.1f},{bottom - y:.1f}" for x, y in spline)
    if kind == "png":
        width, height = (right - left) / _POINTS_PER_INCH + 1, (bottom - top) / _POINTS_PER_INCH + 1
        dpi = min(_DPI, (_MAX_PIXELS / width / height) ** 0.5, _LONGEST_SIDE / max(width, height))
        graph.graph_attr["dpi"] = f"{dpi:.3f}"
    graph.has_layout = True
    return bytes(graph.draw(format=kind))


def _elbow(parent: Box, child: Box, sideways: bool) -> list[tuple[float, float]]:
    if not sideways:
        turned = _elbow((parent[1], parent[0], parent[3], parent[2]), (child[1], child[0], child[3], child[2]), True)
        return [(y, x) for x, y in turned]
    start, end = (parent[0] + parent[2], parent[1] + parent[3] / 2), (child[0], child[1] + child[3] / 2)
    return [start, (end[0] - _STEM, start[1]), (end[0] - _STEM, end[1]), end]
