"""Selects which trees of a file to draw."""

from bt_ai.errors import Error
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library
from bt_ai.plan.outline_builder import outline_of


def outlines_of(library: Library, nodes: Nodes, tree: str | None = None, expand: bool = True) -> list[Outline]:
    """The main tree or, where none is named, each tree once. Mistakes in a tree do not stop it from being drawn."""
    if tree or library.document.root.get("main_tree_to_execute") in library.trees:
        selected = [library.main(tree)]
    elif not (selected := library.own_trees()):
        raise Error("the file holds no tree to draw", library.document.location(library.document.root))
    return [outline_of(build_plan(library, each, nodes, expand and len(selected) == 1)) for each in selected]
