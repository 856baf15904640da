"""How trees refer to each other: includes, callers and declared ports."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from bt_ai import files
from bt_ai.authoring.workspace import Workspace
from bt_ai.document.dialect import Dialect, is_call, is_include
from bt_ai.document.document import Document
from bt_ai.document.element import Element, escape
from bt_ai.errors import Error
from bt_ai.plan.library import Definition, Library
from bt_ai.plan.models import model_entries


def known_trees(workspace: Workspace) -> list[Definition]:
    """The project's trees, and then the shipped ones."""
    documents = [*workspace.project_documents(), *map(workspace.open, files.shipped_trees().values())]
    return [Definition(t.get("ID"), t, d) for d in dict.fromkeys(documents) for t in d.trees if t.get("ID")]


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
    document.add(document.root, tag, {attribute: name}, index)


def include_name(target: Path, folder: Path) -> str:
    shipped = {path: name for name, path in files.shipped_trees().items()}
    try:
        return shipped.get(target) or Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # another drive
        return target.as_posix()


def ensure_visible(workspace: Workspace, document: Document, elements: Iterable[Element]) -> None:
    """Add the includes that the calls among some new elements need, where only one file can be meant."""
    for name in dict.fromkeys(inner.get("ID") for element in elements for inner in element.walk() if is_call(inner)):
        if name not in Library(document, workspace.open).trees:
            homes = [tree.document for tree in known_trees(workspace) if tree.name == name]
            if len(homes) == 1:
                include(workspace, document, homes[0])


def seeing(workspace: Workspace, tree: Definition) -> Iterator[Document]:
    """The documents in which the tree's ID means this tree: those that include it, and those included beside it."""
    libraries = [workspace.library(document) for document in workspace.project_documents()]
    own = {library.document: library.trees.get(tree.name) for library in libraries}
    found: dict[Document, None] = {}
    for library in libraries:
        if (meant := library.trees.get(tree.name)) and meant.element is tree.element:
            found |= dict.fromkeys(d for d in library.documents if not own.get(d) or own[d] == meant)
    return iter(found)


def callers(workspace: Workspace, tree: Definition) -> list[tuple[Document, Element]]:
    return [
        (document, element)
        for document in seeing(workspace, tree)
        for caller in document.trees
        for element in caller.walk()
        if is_call(element) and element.get("ID") == tree.name
    ]


def has_model(document: Document, name: str) -> bool:
    return any(entry.get("ID") == name for entry in model_entries(document))


def model_of(document: Document, kind: str, name: str) -> Element:
    """A TreeNodesModel's entry, which is made if there is none. Call it within an edit."""
    for entry in model_entries(document):
        if entry.get("ID") == name and (entry.tag == "SubTree") == (kind == "SubTree"):
            return entry
    section = next((child for child in document.root.children if child.tag == "TreeNodesModel"), None)
    return document.paste(section or document.add(document.root, "TreeNodesModel"), f'<{kind} ID="{escape(name)}"/>')[0]


def declare_port(document: Document, entry: Element, name: str, direction: str = "input", default: str = "") -> None:
    if not any(port.get("name") == name for port in entry.children):
        document.add(entry, f"{direction}_port", {"name": name} | ({"default": default} if default else {}))


def search(workspace: Workspace, words: str) -> Iterator[tuple[Document, Element]]:
    """The nodes of the project whose tag, names or values hold all of the words."""
    wanted = words.lower().split()
    for document in workspace.project_documents() if wanted else ():
        for element in (element for tree in document.trees for element in tree.walk()):
            text = f"{element.tag} {' '.join(f'{name}={value}' for name, value in element.attributes.items())}".lower()
            if all(word in text for word in wanted):
                yield document, element


def own_copy(workspace: Workspace, document: Document, path: Path) -> Document:
    """Save a document as a new file, with its includes still leading where they did."""
    draft = Document(document.text, document.path)
    retarget_includes(draft, path.parent)
    copy = Document(draft.text, path.resolve())
    workspace.save(copy, path)
    return copy


def retarget_includes(document: Document, folder: Path) -> None:
    for element in filter(is_include, document.root.children):
        for attribute in element.attributes.keys() & {"path", "src", "file"}:
            try:
                target = files.find_tree(element.get(attribute), Path(document.file).parent).resolve()
            except Error:
                continue
            document.set(element, attribute, include_name(target, folder.resolve()))
