"""The commands that change a tree. Each works on the selection, and selects what it made."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from bt_ai.authoring import catalog, structure
from bt_ai.authoring.structure import InsertionPoint
from bt_ai.authoring.workspace import ReadOnly, is_shipped
from bt_ai.document.dialect import CONDITIONS
from bt_ai.document.element import Element
from bt_ai.errors import Error
from bt_ai.nodes.declaration import NodeType
from bt_ai.outline import condition_words
from bt_ai.plan.plan import Plan, PlanNode

from ..canvas.drag_and_drop import Target
from ..widgets import theme
from ..widgets.picker import Choice

if TYPE_CHECKING:
    from ..window.main_window import Studio


class Editing:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._desk, self._canvas, self._workspace = (
            studio,
            studio.desk,
            studio.canvas,
            studio.desk.workspace,
        )
        self._canvas.judge = self._judge
        self._canvas.dropped.connect(lambda target, text: studio.attempt(lambda: self._drop(target, text)))
        self._canvas.add_requested.connect(lambda: studio.attempt(self.pick_node))

    @property
    def plan(self) -> Plan:
        if self._desk.plan is None:
            raise Error("this tree cannot be edited here", hint="open its file, or start a new tree")
        return self._desk.plan

    def selected(self) -> list[PlanNode]:
        if not (self.plan and (nodes := self._desk.nodes_at(self._canvas.selection))):
            raise Error("select a node first")
        return nodes

    def done(self, elements: Iterable[Element] | None = None, calls: tuple[int, ...] = ()) -> None:
        self._desk.after_edit()
        if elements is not None:
            self._canvas.select(self._desk.keys_of(elements, calls))

    def pick_node(self, side: int | None = None) -> None:
        spot = structure.spot_beside(self.selected()[-1], side > 0) if side else self._natural_spot()
        if objection := structure.objection(spot):
            self._studio.offer_copy(spot.document)
            raise Error(objection)
        choices = [
            Choice(o.name, o.group, partial(self.insert, o.xml, spot), o.description, theme.sign(o.icon, o.kind))
            for o in catalog.offers(self._workspace, self.plan)
        ]
        where = f"Add inside {spot.title}" if spot.parent.tag != "BehaviorTree" else "Add the top node"
        self._studio.picker.pick(where, choices)

    def _natural_spot(self, count: int = 1) -> InsertionPoint:
        return structure.natural_spot(
            self.plan, next(reversed(self._desk.nodes_at(self._canvas.selection)), None), count
        )

    def insert(self, text: str, spot: InsertionPoint | None = None) -> None:
        """A bare node is written in the file's dialect, and goes on to its first port that needs a value."""
        spot = spot or self._natural_spot(structure.count_nodes(text))
        if bare := structure.bare_node(text):
            self.done([structure.add(self._workspace, spot, bare.tag, bare.attributes)], spot.calls)
            self._studio.inspector.fill_in()
        else:
            self.done(structure.paste(self._workspace, spot, text), spot.calls)

    def _spot(self, target: Target) -> InsertionPoint:
        if target.node < 0:
            return structure.spot_at_top(self.plan)
        node = self.plan.nodes[target.node]
        return structure.spot_beside(node, target.side > 0) if target.side else structure.spot_inside(node)

    def _judge(self, target: Target, text: str | None) -> str:
        moving = structure.outermost(self.selected()) if text is None else []
        return structure.objection(
            self._spot(target), len(moving) if text is None else structure.count_nodes(text), moving
        )

    def _drop(self, target: Target, text: str | None) -> None:
        spot = self._spot(target)
        if text is None:
            self.done(structure.move(self._workspace, self.selected(), spot), spot.calls)
        else:
            self.insert(text, spot)

    def copy(self) -> None:
        QApplication.clipboard().setText(structure.copy(self.selected()))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        spot = self._natural_spot(structure.count_nodes(text))
        self.done(structure.paste(self._workspace, spot, text), spot.calls)

    def duplicate(self) -> None:
        nodes = structure.outermost(self.selected())
        spot = structure.spot_beside(nodes[-1], after=True)
        self.done(structure.paste(self._workspace, spot, structure.copy(nodes)), spot.calls)

    def delete(self) -> None:
        nodes = self.selected()
        parent = nodes[0].parent
        earlier = [child for child in parent.children if child.index < nodes[0].index] if parent else []
        structure.remove(self._workspace, nodes)
        heir = earlier[-1] if earlier else parent
        self.done([heir.element] if heir else [], heir.calls if heir else ())

    def shift(self, steps: int) -> None:
        """Earlier or later among its siblings."""
        nodes = structure.outermost(self.selected())
        spot = structure.require_siblings(nodes)
        index = spot.position - 1 if steps < 0 else spot.position + len(nodes) + 1
        if 0 <= index <= len(spot.parent.children):
            self.done(structure.move(self._workspace, nodes, spot._replace(position=index)), spot.calls)

    def nest(self, inwards: bool) -> None:
        """Into the sibling before it, or out to stand after its parent."""
        nodes = structure.outermost(self.selected())
        parent = nodes[0].parent
        earlier = [child for child in parent.children if child.index < nodes[0].index] if parent else []
        if parent is None or (inwards and not earlier):
            raise Error("there is no node before it to move into" if inwards else "it is the top node")
        spot = structure.spot_inside(earlier[-1]) if inwards else structure.spot_beside(parent, after=True)
        self.done(structure.move(self._workspace, nodes, spot), spot.calls)

    def _pick_type(self, title: str, children: int, use: Callable[[NodeType], object]) -> None:
        types = [node for node in catalog.node_types(self.plan) if node.children[1] >= children]
        types.sort(key=lambda node: (node.style == "missing", bool(node.children[0]) != bool(children)))
        choices = [
            Choice(n.tag, n.kind, partial(use, n), n.description, theme.sign(catalog.sign_of(n), n.kind)) for n in types
        ]
        self._studio.picker.pick(title, choices)

    def pick_wrapper(self) -> None:
        nodes = structure.outermost(self.selected())

        def wrap(parent: NodeType) -> None:
            self.done([structure.wrap(self._workspace, nodes, parent)], nodes[0].calls)
            self._studio.inspector.fill_in()

        self._pick_type("Wrap in", len(nodes), wrap)

    def pick_type(self) -> None:
        node = self.selected()[-1]

        def change(new: NodeType) -> None:
            structure.change_type(self._workspace, node, new)
            self.done([node.element], node.calls)

        self._pick_type(f"Change {node.name} to", len(node.element.children), change)

    def unwrap(self) -> None:
        node = self.selected()[-1]
        self.done(structure.unwrap(self._workspace, node), node.calls)

    def toggle_disabled(self) -> None:
        structure.set_disabled(
            self._workspace, self.selected(), not all(node.disabled for node in self._canvas.selected)
        )
        self.done()

    def prompt_attribute(self, attribute: str, title: str) -> None:
        node = self.selected()[-1]

        def write(text: str) -> None:
            structure.set_attribute(self._workspace, node, attribute, text or None)
            self.done()

        self._studio.picker.prompt(title, node.element.get(attribute), write)

    def pick_condition(self) -> None:
        node, add = self.selected()[-1], self._studio.inspector.add_condition
        if is_shipped(node.document):
            raise ReadOnly(node.document)
        choices = [Choice(condition_words(name), name, partial(add, name)) for name in CONDITIONS]
        self._studio.picker.pick(f"A pre- or post-condition for {node.name}", choices)

    def undo(self, forwards: bool = False) -> None:
        if draft := self._studio.designer.draft_in_use:
            (draft.redo if forwards else draft.undo)()
            self._studio.designer.changed()
        elif edit := self._workspace.redo() if forwards else self._workspace.undo():
            if not (self._desk.plan and set(edit.documents) & set(self._desk.plan.library.documents)):
                self._desk.show_tree(edit.documents[0])
            before = self._canvas.scene.by_key
            self.done()
            nodes = self._canvas.scene.nodes
            back = [n.key for n in nodes if n.key not in before and (n.parent < 0 or nodes[n.parent].key in before)]
            if back:
                self._canvas.select(back)
            self._studio.tell(f"{'Redid' if forwards else 'Undid'}: {edit.label}")
        else:
            self._studio.tell(f"There is nothing to {'redo' if forwards else 'undo'}.")
