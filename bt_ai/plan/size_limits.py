"""Checks a tree's size and depth before its subtrees are expanded, so that a huge one is refused at once."""

from bt_ai.document.dialect import is_call
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.document.reader import MAX_NESTING
from bt_ai.errors import Error
from bt_ai.plan.library import Library, TreeDefinition

MAX_NODES = 100_000


def require_within_limits(library: Library, main: TreeDefinition) -> None:
    extents: dict[str, tuple[int, int]] = {}

    def measure(parent: Element, document: Document, depth: int) -> tuple[int, int]:
        """The number of nodes below `parent`, and of levels."""
        size = height = 0
        for element in parent.children:
            below, levels = measure(element, document, depth + 1) if element.children else (0, 0)
            if depth <= MAX_NESTING and is_call(element) and (tree := library.trees.get(element.get("ID"))):
                if tree.name not in extents:
                    extents[tree.name] = (0, 0)  # a cycle counts once here; the builder reports it
                    extents[tree.name] = measure(tree.element, tree.document, depth + 1)
                below, levels = below + extents[tree.name][0], max(levels, extents[tree.name][1])
            if depth + levels > MAX_NESTING:
                message = f"with its subtrees, the tree is nested beyond the limit of {MAX_NESTING} levels"
                raise Error(message, document.location(element))
            size, height = size + below + 1, max(height, levels + 1)
            if size > MAX_NODES:
                message = f"with its subtrees expanded, the tree is over the limit of {MAX_NODES:,} nodes"
                raise Error(message, document.location(element))
        return size, height

    extents[main.name] = (0, 0)
    measure(main.element, main.document, 1)
