"""Putting a tree file in another place, with its includes still leading where they did."""

from pathlib import Path

from bt_ai import files
from bt_ai.authoring import cpp_compatibility, references
from bt_ai.authoring.workspace import UNTITLED, Workspace
from bt_ai.document.dialect import is_call, is_include
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.plan.library import Library


def save_as(workspace: Workspace, document: Document, path: Path) -> None:
    """A new tree that nobody has named takes its file's name. If writing fails, the text stays as it was too."""
    steps, old = len(workspace.done), Path(document.file)
    with workspace.edit(f"Save as {path.name}", document):
        if document in workspace.new and old.stem.startswith(UNTITLED):
            _rename_main(workspace, document, old.stem, path.stem)
        if path.resolve().parent != old.parent:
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
    draft = Document(document.text, document.path)
    old = draft.root.get("main_tree_to_execute") or next((tree.get("ID") for tree in draft.trees), "")
    new = _rename_main(workspace, draft, old, path.stem)
    _retarget_includes(draft, path.parent)
    copy = Document(draft.text, path.resolve())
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
    trees, new = library.trees, cpp_compatibility.acceptable_id(library, stem)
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
