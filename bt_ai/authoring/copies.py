"""Putting a tree file in another place, with its includes still leading where they did."""

from pathlib import Path

from bt_ai import files
from bt_ai.authoring import links
from bt_ai.authoring.workspace import Workspace
from bt_ai.document.dialect import is_call, is_include
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.plan.library import Library
from bt_ai.plan.models import model_entries


def save_as(workspace: Workspace, document: Document, path: Path) -> None:
    """If writing fails, the includes stay as they were too."""
    steps = len(workspace.done)
    if path.resolve().parent != Path(document.file).parent:
        with workspace.edit("Follow the includes", document):
            _retarget_includes(document, path.parent)
    try:
        workspace.save(document, path)
    except Error:
        if len(workspace.done) > steps:
            workspace.undo()
            workspace.undone.pop()
        raise


def own_copy(workspace: Workspace, document: Document, path: Path, caller: Document | None = None) -> Document:
    """Its main tree takes the new file's name, so that one file can use both. The `caller` then calls the copy."""
    draft, new = Document(document.text, document.path), path.stem
    old = draft.root.get("main_tree_to_execute") or next((tree.get("ID") for tree in draft.trees), "")
    _retarget_includes(draft, path.parent)
    if old and new not in Library(document, workspace.open).trees:
        for element in (*draft.trees, *model_entries(draft)):
            if element.get("ID") == old:
                draft.set(element, "ID", new)
        draft.set(draft.root, "main_tree_to_execute", new)
    copy = Document(draft.text, path.resolve())
    workspace.save(copy, path)
    calls = [e for tree in caller.trees for e in tree.walk() if is_call(e) and e.get("ID") == old] if caller else []
    if caller and calls and new != old and copy.root.get("main_tree_to_execute") == new:
        with workspace.edit(f"Call {new}", caller):
            links.include(workspace, caller, copy)
            for call in calls:
                caller.set(call, "ID", new)
    return copy


def _retarget_includes(document: Document, folder: Path) -> None:
    for element in filter(is_include, document.root.children):
        for attribute in element.attributes.keys() & {"path", "src", "file"}:
            try:
                target = files.find_tree(element.get(attribute), Path(document.file).parent).resolve()
            except Error:
                continue
            document.set(element, attribute, links.include_name(target, folder.resolve()))
