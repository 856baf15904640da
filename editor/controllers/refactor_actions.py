"""Searching and refactoring across trees and files."""

from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from bt_ai.authoring import key_usage, port_declarations, references, renaming, subtrees
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.plan.library import TreeDefinition

from ..model import CODELESS_STYLES, OpenTrees
from ..widgets.picker import Choice, Picker


@dataclass(eq=False)
class RefactorActions:
    trees: OpenTrees
    picker: Picker

    def _target_tree(self) -> TreeDefinition:
        """The tree that the selected SubTree calls, or else the one on the canvas."""
        plan, selected = self.trees.require_plan(), self.trees.selected
        return (selected and plan.library.trees.get(selected[-1].tree)) or plan.definition

    def _search_result(self, document: Document, element: Element) -> Choice:
        text = " ".join([element.tag, *(f'{name}="{value}"' for name, value in element.attributes.items())])
        visit = partial(self.trees.show_location, document.location(element))
        text, where = " ".join(text.split())[:300], f"{Path(document.file).name}:{element.line}"
        return Choice(text, where, visit, f"{where}\n{text}")

    def find_callers(self) -> None:
        tree = self._target_tree()
        if not (calls := references.callers(self.trees.workspace, tree)):
            raise Error(f"nothing in the project calls '{tree.name}'")
        self.picker.pick(f"Callers of {tree.name}", [self._search_result(*call) for call in calls])

    def search(self) -> None:
        shown = self.trees.plan.library.documents if self.trees.plan else []

        def find(words: str) -> list[Choice]:
            hits = references.search(self.trees.workspace, words, shown)
            return [self._search_result(*hit) for hit in islice(hits, 200)]

        self.picker.search("Search the project", find)

    def new_tree(self) -> None:
        document = self.trees.require_plan().definition.document

        def add(name: str) -> None:
            tree = subtrees.new_tree(self.trees.workspace, document, name, self.trees.require_plan().declared)
            self.trees.show_tree(document, tree.get("ID"))
            self.trees.after_edit()

        self.picker.prompt("A new tree in this file", "", add)

    def extract(self) -> None:
        plan, nodes = self.trees.require_plan(), self.trees.require_plan_nodes()

        def extract(name: str) -> None:
            self.trees.after_edit([subtrees.extract(self.trees.workspace, plan, nodes, name)], nodes[0].calls)

        help_text = "The keys that these nodes use become its ports."
        self.picker.prompt("Name the new subtree", nodes[0].element.get("name"), extract, help_text)

    def inline(self) -> None:
        call = self.trees.require_plan_nodes()[-1]
        self.trees.after_edit([subtrees.inline(self.trees.workspace, self.trees.require_plan(), call)], call.calls)

    def rename_tree(self) -> None:
        tree = self._target_tree()

        def rename(new: str) -> None:
            renaming.rename_tree(self.trees.workspace, tree, new, self.trees.require_plan().declared)
            self.trees.after_edit()

        self.picker.prompt(f"Rename the tree {tree.name}", tree.name, rename, "Its callers in the project are updated.")

    def rename_key(self) -> None:
        plan, tree = self.trees.require_plan(), self._target_tree()
        inner = [node for node in plan.nodes if tree.element in node.element.ancestors()]
        model = plan.library.subtree_models.get(tree.name)
        ports = model.ports if model else ()
        keys = {*key_usage.keys_used(inner), *ports} - {*plan.declared.senses, *plan.declared.constants}

        def rename(old: str, new: str) -> None:
            renaming.rename_key(self.trees.workspace, tree, plan.declared, old, new)
            self.trees.after_edit()

        def prompt(key: str) -> None:
            self.picker.prompt(f"Rename {key}", key, partial(rename, key))

        names = [key for key in sorted(keys) if not key.startswith("@")]
        choices = [Choice(key, "port" if key in ports else "key", partial(prompt, key)) for key in names]
        self.picker.pick(f"Rename a key or port of {tree.name}", choices)

    def declare_ports(self) -> None:
        """Declare the ports of the selected node if no Python does, and else those of a tree."""
        plan, nodes = self.trees.require_plan(), self.trees.selected_plan_nodes
        if nodes and nodes[-1].type.style in CODELESS_STYLES and nodes[-1].type.kind != "subtree":
            subject = port_declarations.for_node(self.trees.workspace, plan, nodes[-1])
        else:
            subject = port_declarations.for_tree(plan, self._target_tree())

        def declare(text: str) -> None:
            port_declarations.declare(self.trees.workspace, subject, text)
            self.trees.after_edit()

        help_text = "Separate ports with commas: speed: double = 0.5, out result. They go into the TreeNodesModel."
        self.picker.prompt(f"Ports of {subject.name}", port_declarations.declaration_text(subject), declare, help_text)

    def make_main(self) -> None:
        subtrees.make_main(self.trees.workspace, self.trees.require_plan().definition)
        self.trees.after_edit()

    def delete_tree(self) -> None:
        subtrees.remove_tree(self.trees.workspace, self.trees.require_plan().definition)
        self.trees.after_edit()
