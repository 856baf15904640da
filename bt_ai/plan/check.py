"""Every mistake in a set of tree files, in one pass."""

from collections.abc import Iterable

from bt_ai.document.document import Document
from bt_ai.errors import Error, Problem
from bt_ai.files import PathLike
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library


def check(sources: PathLike | Iterable[PathLike], nodes: Nodes | None = None) -> list[Problem]:
    """The errors and warnings in tree files, in the order of files and lines."""
    problems: list[Problem] = []
    for source in [sources] if isinstance(sources, str) or not isinstance(sources, Iterable) else sources:
        try:
            problems += check_library(Library(Document.open(source)), nodes or Nodes())
        except Error as error:
            problems += error.problems
    return list(dict.fromkeys(problems))


def check_library(library: Library, nodes: Nodes) -> list[Problem]:
    problems = list(library.problems)
    for tree in library.own_trees():
        try:
            problems += build_plan(library, tree, nodes).problems
        except Error as error:
            problems += error.problems
    return list(dict.fromkeys(problems))
