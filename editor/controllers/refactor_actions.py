"""The commands that reach across trees and files."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from bt_ai.authoring import key_usage, port_declarations, references, renaming, subtrees
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, SourceLocation
from bt_ai.plan.library import TreeDefinition

from ..widgets.picker import Choice

if TYPE_CHECKING:
    from ..window.main_window import Studio


class Refactoring:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._desk, self._editing = studio, studio.desk, studio.editing
        self._workspace, self._picker = studio.desk.workspace, studio.picker

    def subject(self) -> TreeDefinition:
        """The tree that the selected SubTree calls, or else the one on the canvas."""
        plan, selected = self._editing.plan, self._studio.canvas.selected
        return (selected and plan.library.trees.get(selected[-1].tree)) or plan.definition

    def open_selected(self) -> None:
        """Go to a subtree's definition, or to a node's values."""
        if not (selected := self._studio.canvas.selected):
            return
        if self._desk.plan is None:
            self._studio.filing.show_place(SourceLocation(selected[-1].file, selected[-1].line))
        elif tree := self._desk.plan.library.trees.get(selected[-1].tree):
            self._desk.show_tree(tree.document, tree.name)
        else:
            self._studio.inspector.fill_in(always=True)

    def _found(self, document: Document, element: Element) -> Choice:
        text = " ".join([element.tag, *(f'{name}="{value}"' for name, value in element.attributes.items())])
        visit = partial(self._studio.filing.show_place, document.place(element))
        text, where = " ".join(text.split())[:300], f"{Path(document.file).name}:{element.line}"
        return Choice(text, where, visit, f"{where}\n{text}")

    def find_callers(self) -> None:
        tree = self.subject()
        if not (calls := references.callers(self._workspace, tree)):
            raise Error(f"nothing in the project calls '{tree.name}'")
        self._picker.pick(f"Callers of {tree.name}", [self._found(*call) for call in calls])

    def search(self) -> None:
        shown = self._desk.plan.library.documents if self._desk.plan else []
        self._picker.search(
            "Search the project",
            lambda words: [self._found(*hit) for hit in islice(references.search(self._workspace, words, shown), 200)],
        )

    def new_tree(self) -> None:
        document = self._editing.plan.definition.document

        def add(name: str) -> None:
            tree = subtrees.new_tree(self._workspace, document, name, self._editing.plan.declared)
            self._desk.show_tree(document, tree.get("ID"))
            self._editing.done()

        self._picker.prompt("A new tree in this file", "", add)

    def extract(self) -> None:
        plan, nodes = self._editing.plan, self._editing.selected()
        self._picker.prompt(
            "Name the new subtree",
            nodes[0].element.get("name"),
            lambda name: self._editing.done([subtrees.extract(self._workspace, plan, nodes, name)], nodes[0].calls),
            "The keys that these nodes use become its ports.",
        )

    def inline(self) -> None:
        call = self._editing.selected()[-1]
        self._editing.done([subtrees.inline(self._workspace, self._editing.plan, call)], call.calls)

    def rename_tree(self) -> None:
        tree = self.subject()

        def rename(new: str) -> None:
            renaming.rename_tree(self._workspace, tree, new, self._editing.plan.declared)
            self._editing.done()

        self._picker.prompt(f"Rename the tree {tree.name}", tree.name, rename, "Its callers in the project follow.")

    def rename_key(self) -> None:
        plan, tree = self._editing.plan, self.subject()
        inner = [node for node in plan.nodes if tree.element in node.element.ancestors()]
        model = plan.library.subtree_models.get(tree.name)
        keys = {*key_usage.names_in(inner), *(model.ports if model else ())} - {
            *plan.declared.senses,
            *plan.declared.constants,
        }

        def rename(old: str, new: str) -> None:
            renaming.rename_key(self._workspace, tree, plan.declared, old, new)
            self._editing.done()

        choices = [
            Choice(
                key,
                "port" if model and key in model.ports else "key",
                partial(self._picker.prompt, f"Rename {key}", key, partial(rename, key)),
            )
            for key in sorted(keys)
            if not key.startswith("@")
        ]
        self._picker.pick(f"Rename a key or port of {tree.name}", choices)

    def declare_ports(self) -> None:
        """For the selected node if no Python declares it, and else for a tree."""
        plan, nodes = self._editing.plan, self._desk.nodes_at(self._studio.canvas.selection)
        if nodes and nodes[-1].type.style in ("missing", "declared") and nodes[-1].type.kind != "subtree":
            subject = port_declarations.for_node(self._workspace, plan, nodes[-1])
        else:
            subject = port_declarations.for_tree(plan, self.subject())

        def declare(text: str) -> None:
            port_declarations.declare(self._workspace, subject, text)
            self._editing.done()

        help_text = "Separate ports with commas: speed: double = 0.5, out result. They go into the TreeNodesModel."
        self._picker.prompt(f"Ports of {subject.name}", port_declarations.text_of(subject), declare, help_text)

    def make_main(self) -> None:
        subtrees.make_main(self._workspace, self._editing.plan.definition)
        self._editing.done()

    def delete_tree(self) -> None:
        subtrees.remove_tree(self._workspace, self._editing.plan.definition)
        self._editing.done()
