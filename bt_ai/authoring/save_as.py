"""Saves or copies a tree file to another path, and rewrites its includes so that they still find their files."""

from pathlib import Path

from bt_ai import files
from bt_ai.authoring import cpp_adjustments, references
from bt_ai.authoring.workspace import UNTITLED, Workspace
from bt_ai.document.dialect import is_call, is_include
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.plan.library import Library


def save_as(workspace: Workspace, document: Document, path: Path) -> None:
    """Save under a new path. An untitled tree takes the file's name. If writing fails, the document is unchanged."""
    steps, old = len(workspace.undo_stack), Path(document.file)
    with workspace.edit(f"Save as {path.name}", document):
        if document in workspace.never_saved and old.stem.startswith(UNTITLED):
            _rename_main(workspace, document, old.stem, path.stem)
        if path.resolve().parent != old.parent:
            _retarget_includes(document, path.parent)
    try:
        workspace.save(document, path)
    except Error:
        if len(workspace.undo_stack) > steps:
            workspace.undo()
            workspace.redo_stack.pop()
        raise


def save_copy(workspace: Workspace, document: Document, path: Path, caller: Document | None = None) -> Document:
    """Save a copy whose main tree is named after the new file, and redirect the calls in `caller` to that copy."""
    renamed = Document(document.text, document.path)
    old = renamed.root.get("main_tree_to_execute") or next((tree.get("ID") for tree in renamed.trees), "")
    new = _rename_main(workspace, renamed, old, path.stem)
    _retarget_includes(renamed, path.parent)
    copy = Document(renamed.text, path.resolve())
    workspace.save(copy, path)
    calls = [e for tree in caller.trees for e in tree.walk() if is_call(e) and e.get("ID") == old] if caller else []
    if caller and calls and new != old and copy.root.get("main_tree_to_execute") == new:
        with workspace.edit(f"Call {new}", caller):
            references.include(workspace, caller, copy)
            for call in calls:
                caller.set(call, "ID", new)
    return copy


def _rename_main(workspace: Workspace, document: Document, old: str, stem: str) -> str:
    """Name the main tree after a file, unless that ID is taken or another tree is the main one. Return the ID."""
    library = Library(document, workspace.open)
    trees, new = library.trees, cpp_adjustments.portable_id(library, stem)
    if old in trees and new not in trees and document.root.get("main_tree_to_execute", old) == old:
        for element in (element for element in document.root.walk() if element.get("ID") == old):
            if element.tag == "BehaviorTree" or is_call(element):
                document.set(element, "ID", new)
        document.set(document.root, "main_tree_to_execute", new)
    return new


def _retarget_includes(document: Document, folder: Path) -> None:
    for element in (each for each in document.root.children if is_include(each) and not each.get("ros_pkg")):
        for attribute in element.attributes.keys() & {"path", "src", "file"}:
            try:
                target = files.find_tree(element.get(attribute), Path(document.file).parent).resolve()
            except Error:
                continue
            document.set(element, attribute, references.include_name(target, folder.resolve()))
