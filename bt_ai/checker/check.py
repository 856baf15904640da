"""`check`, which finds all errors and warnings in a set of tree files."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from bt_ai.checker.cpp_files import file_problems
from bt_ai.checker.cpp_nodes import plan_problems
from bt_ai.checker.dead_branches import branch_warnings
from bt_ai.checker.node_set_choice import best_nodes
from bt_ai.checker.unknown_names import unknown_names
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, Problem
from bt_ai.files import PathLike
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.builder import build_plan
from bt_ai.plan.file_set import FileSet, is_shipped
from bt_ai.plan.library import Library, TreeDefinition, calls_in
from bt_ai.plan.repeated_problems import fold_repeats


def check(
    sources: PathLike | Iterable[PathLike], nodes: Nodes | Sequence[Nodes] | None = None, cpp: bool = False
) -> list[Problem]:
    """The errors and warnings in tree files, projects and folders, in the order of files and lines.

    Several sets of `nodes` are alternatives: each file is checked against the set that fits it best.
    `cpp` adds whatever BehaviorTree.CPP would refuse to load.
    """
    given = FileSet([sources] if isinstance(sources, str) or not isinstance(sources, Iterable) else sources)
    alternatives = [nodes] if isinstance(nodes, Nodes) else nodes or ()
    choice = {library: best_nodes(library, alternatives) for library in given.libraries()}
    documents = set(given.documents)
    if cpp:  # it also reads the trees of included files that nothing calls
        documents.update(each for library in choice for each in library.documents if not is_shipped(each))
    return fold_repeats(_in_order([*given.problems, *_problems(choice, documents, cpp)]))


def check_library(library: Library, nodes: Nodes) -> list[Problem]:
    """The problems of one file, saved or not, and of the trees that it calls. Repeated ones are not merged."""
    return _in_order(_problems({library: nodes}, [library.document]))


def _in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda p: (p.place.file, p.place.line, p.place.column))


def _problems(choice: dict[Library, Nodes], given: Collection[Document], cpp: bool = False) -> Iterator[Problem]:
    """All problems. A tree that another one calls is checked once, through that call, with the keys that it gets."""
    wanted: list[tuple[Library, TreeDefinition]] = []
    called: set[Element] = set()
    for library in choice:
        yield from library.problems
        yield from _wrong_mains(library, given)
        if cpp:
            yield from file_problems(library, choice[library])
        own = set(library.own_trees())
        trees = [tree for tree in library.trees.values() if tree in own or tree.document in given]
        wanted += [(library, tree) for tree in trees]
        called.update(tree.element for tree in _called_by(library, trees))
    covered: set[Element] = set()
    for library, tree in sorted(wanted, key=lambda pair: pair[1].element in called):
        is_main = tree.document is library.document and tree.name == tree.document.root.get("main_tree_to_execute")
        if tree.element not in covered or is_main:
            reached = [tree, *_called_by(library, [tree])]
            yield from _tree_problems(library, reached, choice[library], cpp)
            covered.update(tree.element for tree in reached)


def _tree_problems(library: Library, reached: list[TreeDefinition], nodes: Nodes, cpp: bool) -> Iterator[Problem]:
    try:
        plan = build_plan(library, reached[0], nodes)
    except Error as error:
        yield from error.problems
        for tree in reached:
            yield from build_plan(library, tree, nodes, expand=False).problems
    else:
        yield from plan.problems
        yield from unknown_names(plan)
        yield from branch_warnings(plan)
        if cpp:
            faulty = {problem.place for problem in plan.problems if problem.severity == "error"}
            yield from (problem for problem in plan_problems(plan) if problem.place not in faulty)


def _called_by(library: Library, trees: list[TreeDefinition]) -> list[TreeDefinition]:
    """The trees that these call, directly or through others."""
    found: dict[TreeDefinition, None] = {}
    waiting = list(trees)
    while waiting:
        for element in calls_in(waiting.pop().element):
            if (callee := library.trees.get(element.get("ID"))) and callee not in found:
                found[callee] = None
                waiting.append(callee)
    return list(found)


def _wrong_mains(library: Library, given: Collection[Document]) -> Iterator[Problem]:
    for document in library.documents:
        if library.complete and document in given and (name := document.root.get("main_tree_to_execute")):
            try:
                library.named(name, document)
            except Error as error:
                yield from error.problems
