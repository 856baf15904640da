"""References between trees and files: includes, subtree calls, model entries and search."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from bt_ai import files
from bt_ai.authoring import cpp_adjustments
from bt_ai.authoring.workspace import Workspace, is_shipped
from bt_ai.checker.node_set_choice import foreign_tags
from bt_ai.document.dialect import Dialect, is_call, is_include
from bt_ai.document.document import Document
from bt_ai.document.element import Element, escape
from bt_ai.errors import Error
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Library, TreeDefinition
from bt_ai.plan.node_models import model_entries


def known_trees(workspace: Workspace, nodes: Nodes) -> list[TreeDefinition]:
    """The project's trees, followed by the shipped trees that need no node outside `nodes`."""
    documents = [document for document in workspace.project_documents() if not is_shipped(document)]
    documents += [workspace.open(path) for path, tags in _shipped_tree_tags().items() if tags <= nodes.types.keys()]
    return [TreeDefinition(t.get("ID"), t, d) for d in documents for t in d.trees if t.get("ID")]


@cache
def _shipped_tree_tags() -> dict[Path, set[str]]:
    opener = Workspace().open
    needs = {path: foreign_tags(Library(opener(path), opener)) for path in files.shipped_trees().values()}
    # A tree with only built-in nodes still reads its world's senses, so it gets the tags of its whole folder.
    return {
        path: tags or {tag for other in needs if other.parent == path.parent for tag in needs[other]}
        for path, tags in needs.items()
    }


def include(workspace: Workspace, document: Document, other: Document) -> None:
    """Add an include of `other` to `document`, unless it already has its trees. Call it inside an edit."""
    if other in Library(document, workspace.open).documents:
        return
    if document in Library(other, workspace.open).documents:
        raise Error(f"{Path(other.file).name} includes this file, so this file cannot include it")
    if other in workspace.never_saved:
        raise Error(f"save {Path(other.file).name} first, so that this file can include it")
    name = include_name(Path(other.file), Path(document.file).parent)
    index = sum(map(is_include, document.root.children))
    tag, attribute = ("Include", "src") if document.dialect is Dialect.PY_TREES else ("include", "path")
    cpp_adjustments.name_main_tree(document, Library(other, workspace.open).trees)
    document.add(document.root, tag, {attribute: name}, index)


def include_name(target: Path, folder: Path) -> str:
    shipped = {path: name for name, path in files.shipped_trees().items()}
    try:
        return shipped.get(target) or Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # another drive
        return target.as_posix()


def add_missing_includes(workspace: Workspace, document: Document, elements: Iterable[Element], nodes: Nodes) -> None:
    """Include the file of each tree that the elements call, if exactly one file defines that tree."""
    for name in dict.fromkeys(inner.get("ID") for element in elements for inner in element.walk() if is_call(inner)):
        if name not in Library(document, workspace.open).trees:
            candidates = [tree.document for tree in known_trees(workspace, nodes) if tree.name == name]
            candidates = [candidate for candidate in candidates if not is_shipped(candidate)] or candidates
            if len(candidates) == 1:
                include(workspace, document, candidates[0])


def documents_that_see(workspace: Workspace, tree: TreeDefinition) -> list[Document]:
    """The documents in which the tree's ID refers to this tree: those that include it or are included with it."""
    documents, sources = workspace.project_documents(), workspace.sources()
    libraries = [Library(d, workspace.open) if is_shipped(d) else sources.library(d) for d in documents]
    own = {library.document: library.trees.get(tree.name) for library in libraries}
    found: dict[Document, None] = {}
    for library in libraries:
        if (found_tree := library.trees.get(tree.name)) and found_tree.element is tree.element:
            beside = [*library.documents, *sources.included_with(library.document)]
            found |= dict.fromkeys(d for d in beside if not own.get(d) or own[d] == found_tree)
    return list(found)


def callers(workspace: Workspace, tree: TreeDefinition) -> list[tuple[Document, Element]]:
    return [
        (document, element)
        for document in documents_that_see(workspace, tree)
        for caller in document.trees
        for element in caller.walk()
        if is_call(element) and element.get("ID") == tree.name
    ]


def model_entries_for(document: Document, kind: str, name: str) -> list[Element]:
    """The TreeNodesModel entries of that ID. A tree and a node type of the same name have separate entries."""
    return [e for e in model_entries(document) if e.get("ID") == name and (e.tag == "SubTree") == (kind == "SubTree")]


def ensure_model_entry(document: Document, kind: str, name: str) -> Element:
    """The TreeNodesModel entry of that ID, which is added if there is none. Call it inside an edit."""
    if entries := model_entries_for(document, kind, name):
        return entries[0]
    section = next((child for child in document.root.children if child.tag == "TreeNodesModel"), None)
    if not all(tree.get("ID") for tree in document.trees):
        cpp_adjustments.name_main_tree(document)
    return document.paste(section or document.add(document.root, "TreeNodesModel"), f'<{kind} ID="{escape(name)}"/>')[0]


def search(workspace: Workspace, words: str, shown: Iterable[Document] = ()) -> Iterator[tuple[Document, Element]]:
    """The nodes whose tag and attributes contain all the words: first in the `shown` documents, then in the project."""
    wanted = words.lower().split()
    own = (document for document in workspace.project_documents() if not is_shipped(document))
    for document in dict.fromkeys([*shown, *own]) if wanted else ():
        for element in (element for tree in document.trees for element in tree.walk()):
            text = f"{element.tag} {' '.join(f'{name}={value}' for name, value in element.attributes.items())}".lower()
            if all(word in text for word in wanted):
                yield document, element
