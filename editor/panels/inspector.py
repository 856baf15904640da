"""The selected node's name, ports and conditions."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtWidgets import QFormLayout, QScrollArea, QWidget

from bt_ai.authoring import catalog, port_declarations, port_values, structure
from bt_ai.authoring.workspace import is_shipped
from bt_ai.nodes.ports import Port
from bt_ai.outline import condition_words
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.plan import Plan, PlanNode

from ..widgets import basic, theme
from .inspector_fields import Advice, Field
from .panel import Panel

if TYPE_CHECKING:
    from ..window.main_window import Studio

T = TypeVar("T")


class Inspector(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.canvas.selection_changed, studio.desk.rebuilt)
        self._studio = studio
        self.fields: dict[str, Field] = {}
        self._about: tuple[Plan, PlanNode] | None = None
        """The node that the fields are for, in the latest plan."""
        self._shown: tuple[object, ...] = (None,)
        self._extra: list[str] = []
        self._area = QScrollArea(widgetResizable=True)
        self._form = QFormLayout()
        basic.column(self._area, into=self)

    def fill_in(self, always: bool = False) -> None:
        """Go to the first port that needs a value."""
        desk = self._studio.desk
        if desk.plan and (nodes := desk.nodes_at(self._studio.canvas.selection)):
            ports, written = port_values.ports_of(desk.plan, nodes[-1]), nodes[-1].element.attributes
            wanting = [name for name, port in ports.items() if _needs_value(port) and not written.get(name)]
            if wanting or always:
                self._studio.details.setCurrentWidget(self)
                self.refresh()
                self._enter(self.fields[next(iter([*wanting, *ports, "name"]))])

    def commit(self) -> None:
        """A value that is still being typed is an edit too."""
        for field in list(self.fields.values()):
            field.commit()

    def _enter(self, field: Field) -> None:
        field.setFocus()
        field.propose(self._ask(port_values.proposal, field.port) if self._about and not field.text else "")
        self._area.ensureWidgetVisible(field)

    def _go_on(self, after: str) -> None:
        later = list(self.fields.values())[list(self.fields).index(after) + 1 :] if after in self.fields else []
        if field := next((field for field in later if _needs_value(field.port) and not field.text), None):
            self._enter(field)
        else:
            self._studio.canvas.setFocus()

    def refresh(self) -> None:
        desk = self._studio.desk
        plan, nodes = desk.plan, desk.nodes_at(self._studio.canvas.selection)
        element = nodes[-1].element if nodes else plan.definition.element if plan else None
        if element is not self._shown[0]:
            self._extra = []
        ports, about = {}, ""
        if plan and nodes:
            ports = port_values.ports_of(plan, nodes[-1]) | {name: port_values.loose_port(name) for name in self._extra}
        elif plan:
            about = (
                f"{plan.definition.name} {port_declarations.text_of(port_declarations.for_tree(plan, plan.definition))}"
            )
        shown = (element, nodes and (nodes[-1].type.tag, nodes[-1].type.style), ports, about, theme.colors)
        if shown == self._shown and element:
            self._about = (plan, nodes[-1]) if plan and nodes else None
            for name, field in self.fields.items():
                field.show_text(element.attributes.get(name))
            return
        if any(field.is_pending for field in self.fields.values()):
            self.commit()
            self.refresh()
            return
        self._about = (plan, nodes[-1]) if plan and nodes else None
        self._shown = shown
        self._lay_out(plan, ports)

    def _lay_out(self, plan: Plan | None, ports: dict[str, Port]) -> None:
        focused = next((name for name, field in self.fields.items() if field.hasFocus()), None)
        self.fields, holder = {}, QWidget()
        self._form = QFormLayout(holder)
        self._form.setVerticalSpacing(5)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        if self._about:
            self._show_node(self._about[1], ports)
        elif plan:
            self._show_tree(plan)
        else:
            self._form.addRow(basic.label("Double-click a node to open its file.", "help", wrap=True))
        if focused:
            self._studio.canvas.setFocus()
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(holder)

    def _heading(self, title: str, about: str, subject: PlanNode | TreeDefinition) -> None:
        self._form.addRow(basic.label(title, "heading", wrap=True))
        if about:
            self._form.addRow(basic.label(basic.summary(about), "help", wrap=True))
        if is_shipped(subject.document):
            self._buttons(
                {"Make my own copy to edit it…": partial(self._studio.filing.make_own_copy, subject.document)}
            )

    def _buttons(self, actions: Mapping[str, Callable[[], object]]) -> None:
        attempt = self._studio.attempt
        self._form.addRow(basic.row(*(basic.button(text, partial(attempt, act)) for text, act in actions.items())))

    def _show_node(self, node: PlanNode, ports: dict[str, Port]) -> None:
        kind, is_call = node.type, node.type.kind == "subtree"
        note = next(each.note for each in self._studio.canvas.selected if each.index == node.index)
        about = note if is_call else catalog.UNDECLARED if kind.style == "missing" else kind.description
        self._heading(kind.tag, about, node)
        for port in (*ports.values(), port_values.NAME, port_values.NOTE):
            advice = Advice(
                partial(self._ask, port_values.completions, port),
                partial(self._ask, port_values.validate, port),
                partial(self._ask, port_values.tidied, port),
            )
            self._add_field(node, port, advice)
        if is_shipped(node.document):
            return
        actions = {"Add a condition…": self._studio.editing.pick_condition}
        if kind.style in ("missing", "declared") or is_call:
            actions["Declare ports…"] = self._studio.refactoring.declare_ports
        self._buttons(actions)

    def _ask(self, question: Callable[..., T], port: Port, *text: str) -> T:
        assert self._about is not None
        return question(*self._about, port, *text)

    def _show_tree(self, plan: Plan) -> None:
        tree, refactoring = plan.definition, self._studio.refactoring
        self._heading(f"The tree {tree.name}", "", tree)
        self._add_field(tree, port_values.NOTE, Advice())
        self._form.addRow(
            "ports",
            basic.label(port_declarations.text_of(port_declarations.for_tree(plan, tree)) or "none", wrap=True),
        )
        if not is_shipped(tree.document):
            self._buttons({"Rename…": refactoring.rename_tree, "Declare ports…": refactoring.declare_ports})

    def add_condition(self, name: str) -> None:
        self._studio.details.setCurrentWidget(self)
        self.refresh()
        self._extra.append(name)
        self.refresh()
        self._enter(self.fields[name])

    def _add_field(self, subject: PlanNode | TreeDefinition, port: Port, advice: Advice) -> None:
        def commit(text: str | None) -> None:
            structure.set_attribute(self._studio.desk.workspace, subject, port.name, text)
            self._studio.editing.done()

        field = self.fields[port.name] = Field(port, subject.element.attributes.get(port.name), advice)
        if is_shipped(subject.document):
            field.lock()
        field.committed.connect(lambda text: self._studio.attempt(partial(commit, text)))
        field.committed.connect(self.invalidate)
        field.finished.connect(lambda: self._go_on(port.name))
        field.abandoned.connect(self._studio.canvas.setFocus)
        title = "note" if port is port_values.NOTE else condition_words(port.name)
        self._form.addRow(basic.label(f"{title} →" if port.writes else title), field)


def _needs_value(port: Port) -> bool:
    return port.required or port.writes
