"""How trees refer to each other: includes, callers and declared ports."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from bt_ai import files
from bt_ai.authoring import cpp_compatibility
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
    """The project's trees, and then the shipped ones that run on these nodes."""
    documents = [document for document in workspace.project_documents() if not is_shipped(document)]
    documents += [workspace.open(path) for path, tags in _shipped_needs().items() if tags <= nodes.types.keys()]
    return [TreeDefinition(t.get("ID"), t, d) for d in documents for t in d.trees if t.get("ID")]


@cache
def _shipped_needs() -> dict[Path, set[str]]:
    opener = Workspace().open
    needs = {path: foreign_tags(Library(opener(path), opener)) for path in files.shipped_trees().values()}
    # A tree of built-in nodes alone still reads the senses of the world that its neighbours are for.
    return {
        path: tags or {tag for other in needs if other.parent == path.parent for tag in needs[other]}
        for path, tags in needs.items()
    }


def include(workspace: Workspace, document: Document, other: Document) -> None:
    """Let a document see another's trees. Call it within an edit."""
    if other in Library(document, workspace.open).documents:
        return
    if document in Library(other, workspace.open).documents:
        raise Error(f"{Path(other.file).name} includes this file, so this file cannot include it")
    if other in workspace.new:
        raise Error(f"save {Path(other.file).name} first, so that this file can include it")
    name = include_name(Path(other.file), Path(document.file).parent)
    index = sum(map(is_include, document.root.children))
    tag, attribute = ("Include", "src") if document.dialect is Dialect.PY_TREES else ("include", "path")
    cpp_compatibility.name_main_tree(document, Library(other, workspace.open).trees)
    document.add(document.root, tag, {attribute: name}, index)


def include_name(target: Path, folder: Path) -> str:
    shipped = {path: name for name, path in files.shipped_trees().items()}
    try:
        return shipped.get(target) or Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # another drive
        return target.as_posix()


def ensure_visible(workspace: Workspace, document: Document, elements: Iterable[Element], nodes: Nodes) -> None:
    """Add the includes that the calls among some new elements need, where only one file can be meant."""
    for name in dict.fromkeys(inner.get("ID") for element in elements for inner in element.walk() if is_call(inner)):
        if name not in Library(document, workspace.open).trees:
            homes = [tree.document for tree in known_trees(workspace, nodes) if tree.name == name]
            homes = [home for home in homes if not is_shipped(home)] or homes
            if len(homes) == 1:
                include(workspace, document, homes[0])


def seeing(workspace: Workspace, tree: TreeDefinition) -> Iterator[Document]:
    """The documents in which the tree's ID means this tree: those that include it, and those included beside it."""
    documents, sources = workspace.project_documents(), workspace.sources()
    libraries = [Library(d, workspace.open) if is_shipped(d) else sources.library(d) for d in documents]
    own = {library.document: library.trees.get(tree.name) for library in libraries}
    found: dict[Document, None] = {}
    for library in libraries:
        if (meant := library.trees.get(tree.name)) and meant.element is tree.element:
            beside = [*library.documents, *sources.included_with(library.document)]
            found |= dict.fromkeys(d for d in beside if not own.get(d) or own[d] == meant)
    return iter(found)


def callers(workspace: Workspace, tree: TreeDefinition) -> list[tuple[Document, Element]]:
    return [
        (document, element)
        for document in seeing(workspace, tree)
        for caller in document.trees
        for element in caller.walk()
        if is_call(element) and element.get("ID") == tree.name
    ]


def model_of(document: Document, kind: str, name: str) -> Element:
    """A TreeNodesModel's entry, which is made if there is none. Call it within an edit."""
    for entry in model_entries(document):
        if entry.get("ID") == name and (entry.tag == "SubTree") == (kind == "SubTree"):
            return entry
    section = next((child for child in document.root.children if child.tag == "TreeNodesModel"), None)
    if not all(tree.get("ID") for tree in document.trees):
        cpp_compatibility.name_main_tree(document)
    return document.paste(section or document.add(document.root, "TreeNodesModel"), f'<{kind} ID="{escape(name)}"/>')[0]


def declare_port(document: Document, entry: Element, name: str, direction: str = "input", default: str = "") -> None:
    if not any(port.get("name") == name for port in entry.children):
        document.add(entry, f"{direction}_port", {"name": name} | ({"default": default} if default else {}))


def search(workspace: Workspace, words: str, shown: Iterable[Document] = ()) -> Iterator[tuple[Document, Element]]:
    """The nodes whose tag, names or values hold all of the words: in the `shown` documents, then in the project."""
    wanted = words.lower().split()
    own = (document for document in workspace.project_documents() if not is_shipped(document))
    for document in dict.fromkeys([*shown, *own]) if wanted else ():
        for element in (element for tree in document.trees for element in tree.walk()):
            text = f"{element.tag} {' '.join(f'{name}={value}' for name, value in element.attributes.items())}".lower()
            if all(word in text for word in wanted):
                yield document, element
