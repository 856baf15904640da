"""Editing a tree. Each action works on the selection, and selects what it made."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from psygnal import Signal
from PySide6.QtWidgets import QApplication

from bt_ai.authoring import catalog, structure
from bt_ai.authoring.structure import InsertionPoint
from bt_ai.authoring.workspace import ReadOnlyError, is_shipped
from bt_ai.document.dialect import CONDITIONS
from bt_ai.errors import Error, SourceLocation
from bt_ai.nodes.declaration import NodeType
from bt_ai.outline import condition_words
from bt_ai.plan.plan import PlanNode

from ..canvas.drag_and_drop import DropTarget
from ..model import Messages, OpenTrees, ScenarioEditor
from ..widgets import theme
from ..widgets.picker import Choice, Picker


@dataclass(eq=False)
class EditActions:
    trees: OpenTrees
    scenario_editor: ScenarioEditor
    messages: Messages
    picker: Picker

    ports_requested = Signal(bool)
    """Go to the selected node's first port that needs a value. With True, to its first port even if none does."""
    condition_requested = Signal(str)
    """Give the selected node a field for this pre- or post-condition."""

    def __post_init__(self) -> None:
        self._workspace = self.trees.workspace

    def pick_node(self, side: int | None = None) -> None:
        point = structure.point_beside(self.trees.require_plan_nodes()[-1], side > 0) if side else self._default_point()
        if objection := structure.insertion_error(point):
            self.messages.edit_refused.emit(point.document)
            raise Error(objection)
        choices = [
            Choice(o.name, o.group, partial(self.insert, o.xml, point), o.description, theme.sign(o.icon, o.kind))
            for o in catalog.entries(self._workspace, self.trees.require_plan())
        ]
        where = f"Add inside {point.parent_name}" if point.parent.tag != "BehaviorTree" else "Add the top node"
        self.picker.pick(where, choices)

    def _default_point(self, count: int = 1) -> InsertionPoint:
        last = next(reversed(self.trees.selected_plan_nodes), None)
        return structure.default_insertion_point(self.trees.require_plan(), last, count)

    def insert(self, text: str, point: InsertionPoint | None = None) -> None:
        """Insert XML. A bare node is written in the file's dialect, and its first required port gets the focus."""
        point = point or self._default_point(structure.count_nodes(text))
        if bare := structure.bare_node(text):
            self.trees.after_edit([structure.add(self._workspace, point, bare.tag, bare.attributes)], point.calls)
            self.ports_requested.emit(False)
        else:
            self.trees.after_edit(structure.paste(self._workspace, point, text), point.calls)

    def _point_at(self, target: DropTarget) -> InsertionPoint:
        if target.node < 0:
            return structure.point_at_top(self.trees.require_plan())
        node = self.trees.require_plan().nodes[target.node]
        return structure.point_beside(node, target.side > 0) if target.side else structure.point_inside(node)

    def check_drop(self, target: DropTarget, text: str | None) -> str:
        """Why XML text, or with None the selection, cannot be dropped there. Empty if it can."""
        moving = structure.outermost(self.trees.require_plan_nodes()) if text is None else []
        count = len(moving) if text is None else structure.count_nodes(text)
        return structure.insertion_error(self._point_at(target), count, moving)

    def drop(self, target: DropTarget, text: str | None) -> None:
        point = self._point_at(target)
        if text is None:
            self._move(self.trees.require_plan_nodes(), point)
        else:
            self.insert(text, point)

    def _move(self, nodes: list[PlanNode], point: InsertionPoint) -> None:
        self.trees.after_edit(structure.move(self._workspace, nodes, point), point.calls)

    def copy(self) -> None:
        QApplication.clipboard().setText(structure.copy(self.trees.require_plan_nodes()))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        point = self._default_point(structure.count_nodes(text))
        self.trees.after_edit(structure.paste(self._workspace, point, text), point.calls)

    def duplicate(self) -> None:
        nodes = structure.outermost(self.trees.require_plan_nodes())
        point = structure.point_beside(nodes[-1], after=True)
        self.trees.after_edit(structure.paste(self._workspace, point, structure.copy(nodes)), point.calls)

    def delete(self) -> None:
        nodes = self.trees.require_plan_nodes()
        neighbour = next(reversed(_earlier_siblings(nodes[0])), nodes[0].parent)
        structure.remove(self._workspace, nodes)
        self.trees.after_edit([neighbour.element] if neighbour else [], neighbour.calls if neighbour else ())

    def shift(self, steps: int) -> None:
        """Move the selection earlier or later among its siblings."""
        nodes = structure.outermost(self.trees.require_plan_nodes())
        point = structure.require_siblings(nodes)
        index = point.position - 1 if steps < 0 else point.position + len(nodes) + 1
        if 0 <= index <= len(point.parent.children):
            self._move(nodes, point._replace(position=index))

    def nest(self, inwards: bool) -> None:
        """Move the selection into the sibling before it, or out of its parent."""
        nodes = structure.outermost(self.trees.require_plan_nodes())
        parent = nodes[0].parent
        earlier = _earlier_siblings(nodes[0])
        if parent is None or (inwards and not earlier):
            raise Error("there is no node before it to move into" if inwards else "it is the top node")
        self._move(
            nodes, structure.point_inside(earlier[-1]) if inwards else structure.point_beside(parent, after=True)
        )

    def _pick_type(self, title: str, children: int, use: Callable[[NodeType], object]) -> None:
        types = [node for node in catalog.node_types(self.trees.require_plan()) if node.children[1] >= children]
        types.sort(key=lambda node: (node.style == "missing", bool(node.children[0]) != bool(children)))
        choices = [
            Choice(n.tag, n.kind, partial(use, n), n.description, theme.sign(catalog.icon_of(n), n.kind)) for n in types
        ]
        self.picker.pick(title, choices)

    def pick_wrapper(self) -> None:
        nodes = structure.outermost(self.trees.require_plan_nodes())

        def wrap(parent: NodeType) -> None:
            self.trees.after_edit([structure.wrap(self._workspace, nodes, parent)], nodes[0].calls)
            self.ports_requested.emit(False)

        self._pick_type("Wrap in", len(nodes), wrap)

    def pick_type(self) -> None:
        node = self.trees.require_plan_nodes()[-1]

        def change(new: NodeType) -> None:
            structure.change_type(self._workspace, node, new)
            self.trees.after_edit([node.element], node.calls)

        self._pick_type(f"Change {node.name} to", len(node.element.children), change)

    def unwrap(self) -> None:
        node = self.trees.require_plan_nodes()[-1]
        self.trees.after_edit(structure.unwrap(self._workspace, node), node.calls)

    def toggle_disabled(self) -> None:
        enable = all(node.disabled for node in self.trees.selected)
        structure.set_disabled(self._workspace, self.trees.require_plan_nodes(), not enable)
        self.trees.after_edit()

    def prompt_attribute(self, attribute: str, title: str) -> None:
        node = self.trees.require_plan_nodes()[-1]

        def write(text: str) -> None:
            structure.set_attribute(self._workspace, node, attribute, text or None)
            self.trees.after_edit()

        self.picker.prompt(title, node.element.get(attribute), write)

    def pick_condition(self) -> None:
        node, add = self.trees.require_plan_nodes()[-1], self.condition_requested.emit
        if is_shipped(node.document):
            raise ReadOnlyError(node.document)
        choices = [Choice(condition_words(name), name, partial(add, name)) for name in CONDITIONS]
        self.picker.pick(f"A pre- or post-condition for {node.name}", choices)

    def open_selected(self) -> None:
        """Go to a subtree's definition, or to a node's ports."""
        if not (selected := self.trees.selected):
            return
        if self.trees.plan is None:
            self.trees.show_location(SourceLocation(selected[-1].file, selected[-1].line))
        elif tree := self.trees.plan.library.trees.get(selected[-1].tree):
            self.trees.show_tree(tree.document, tree.name)
        else:
            self.ports_requested.emit(True)

    def undo(self, forwards: bool = False) -> None:
        if draft := self.scenario_editor.active_draft:
            (draft.redo if forwards else draft.undo)()
            self.scenario_editor.after_edit()
        elif edit := self._workspace.redo() if forwards else self._workspace.undo():
            if not (self.trees.plan and set(edit.documents) & set(self.trees.plan.library.documents)):
                self.trees.show_tree(edit.documents[0])
            before = self.trees.indexes
            self.trees.after_edit()
            nodes = self.trees.outline.nodes
            restored = [n.key for n in nodes if n.key not in before and (n.parent < 0 or nodes[n.parent].key in before)]
            if restored:
                self.trees.select(restored)
            self.messages.show(f"{'Redid' if forwards else 'Undid'}: {edit.label}")
        else:
            self.messages.show(f"There is nothing to {'redo' if forwards else 'undo'}.")


def _earlier_siblings(node: PlanNode) -> list[PlanNode]:
    return [child for child in node.parent.children if child.index < node.index] if node.parent else []
