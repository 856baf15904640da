"""The Node panel: the selected node's name, ports and conditions."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QFormLayout, QScrollArea, QWidget

from bt_ai.authoring import catalog, port_declarations, port_values, structure
from bt_ai.authoring.workspace import is_shipped
from bt_ai.document.document import Document
from bt_ai.nodes.ports import Port
from bt_ai.outline import condition_words
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.plan import Plan, PlanNode

from ..controllers.edit_actions import EditActions
from ..controllers.refactor_actions import RefactorActions
from ..model import CODELESS_STYLES, Focus, Messages, OpenTrees
from ..widgets import basic, theme
from .inspector_fields import Field, FieldRules
from .panel import Panel

T = TypeVar("T")


class Inspector(Panel):
    def __init__(
        self,
        trees: OpenTrees,
        messages: Messages,
        focus: Focus,
        edit: EditActions,
        refactor: RefactorActions,
        make_own_copy: Callable[[Document], object],
    ) -> None:
        super().__init__(trees.selection_changed, trees.rebuilt)
        self._trees, self._messages, self._focus = trees, messages, focus
        self._edit, self._refactor, self._make_own_copy = edit, refactor, make_own_copy
        self.fields: dict[str, Field] = {}
        self._subject: tuple[Plan, PlanNode] | None = None
        """The node that the fields are for, in the latest plan."""
        self._shown: tuple[object, ...] = (None,)
        self._extra: list[str] = []
        self._area = QScrollArea(widgetResizable=True)
        self._form = QFormLayout()
        basic.column(self._area, into=self)
        edit.ports_requested.connect(lambda always: messages.attempt(partial(self._focus_first_port, always)))
        edit.condition_requested.connect(self._add_condition)
        focus.commit_requested.connect(self.commit)

    def _focus_first_port(self, always: bool) -> None:
        if self._trees.plan and (nodes := self._trees.selected_plan_nodes):
            ports, written = port_values.ports_of(self._trees.plan, nodes[-1]), nodes[-1].element.attributes
            unset = [name for name, port in ports.items() if _needs_value(port) and not written.get(name)]
            if unset or always:
                self._focus.panel_requested.emit("inspector")
                self.refresh()
                self._focus_field(self.fields[next(iter([*unset, *ports, "name"]))])

    def commit(self) -> None:
        for field in list(self.fields.values()):
            field.commit()

    def _focus_field(self, field: Field) -> None:
        field.setFocus()
        field.propose(
            self._for_subject(port_values.suggested_value, field.port) if self._subject and not field.text else ""
        )
        self._area.ensureWidgetVisible(field)

    def _focus_next_port(self, after: str) -> None:
        later = list(self.fields.values())[list(self.fields).index(after) + 1 :] if after in self.fields else []
        if field := next((field for field in later if _needs_value(field.port) and not field.text), None):
            self._focus_field(field)
        else:
            self._focus.canvas_requested.emit()

    def refresh(self) -> None:
        plan, nodes = self._trees.plan, self._trees.selected_plan_nodes
        element = nodes[-1].element if nodes else plan.definition.element if plan else None
        if element is not self._shown[0]:
            self._extra = []
        ports, about = {}, ""
        if plan and nodes:
            ports = port_values.ports_of(plan, nodes[-1]) | {
                name: port_values.undeclared_port(name) for name in self._extra
            }
        elif plan:
            about = f"{plan.definition.name} {_declared_ports(plan)}"
        shown = (element, nodes and (nodes[-1].type.tag, nodes[-1].type.style), ports, about, theme.colors)
        if shown == self._shown and element:
            self._subject = (plan, nodes[-1]) if plan and nodes else None
            for name, field in self.fields.items():
                field.show_text(element.attributes.get(name))
            return
        if any(field.is_pending for field in self.fields.values()):
            self.commit()
            self.refresh()
            return
        self._subject = (plan, nodes[-1]) if plan and nodes else None
        self._shown = shown
        self._build_form(plan, ports)

    def _build_form(self, plan: Plan | None, ports: dict[str, Port]) -> None:
        focused = next((name for name, field in self.fields.items() if field.hasFocus()), None)
        self.fields, holder = {}, QWidget()
        self._form = QFormLayout(holder)
        self._form.setVerticalSpacing(5)
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        if self._subject:
            self._show_node(self._subject[1], ports)
        elif plan:
            self._show_tree(plan)
        else:
            self._form.addRow(basic.label("Double-click a node to open its file.", "help", wrap=True))
        if focused:
            self._focus.canvas_requested.emit()
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(holder)

    def _heading(self, title: str, about: str, subject: PlanNode | TreeDefinition) -> None:
        self._form.addRow(basic.label(title, "heading", wrap=True))
        if about:
            self._form.addRow(basic.label(basic.summary(about), "help", wrap=True))
        if is_shipped(subject.document):
            self._buttons({"Make my own copy to edit it…": partial(self._make_own_copy, subject.document)})

    def _buttons(self, actions: Mapping[str, Callable[[], object]]) -> None:
        attempt = self._messages.attempt
        self._form.addRow(basic.row(*(basic.button(text, partial(attempt, act)) for text, act in actions.items())))

    def _show_node(self, node: PlanNode, ports: dict[str, Port]) -> None:
        kind, is_call = node.type, node.type.kind == "subtree"
        note = next(each.note for each in self._trees.selected if each.index == node.index)
        about = note if is_call else catalog.UNDECLARED if kind.style == "missing" else kind.description
        self._heading(kind.tag, about, node)
        for port in (*ports.values(), port_values.NAME, port_values.NOTE):
            rules = FieldRules(
                partial(self._for_subject, port_values.completions, port),
                partial(self._for_subject, port_values.validate, port),
                partial(self._for_subject, port_values.with_braces, port),
            )
            self._add_field(node, port, rules)
        if is_shipped(node.document):
            return
        actions = {"Add a condition…": self._edit.pick_condition}
        if kind.style in CODELESS_STYLES or is_call:
            actions["Declare ports…"] = self._refactor.declare_ports
        self._buttons(actions)

    def _for_subject(self, function: Callable[..., T], port: Port, *text: str) -> T:
        assert self._subject is not None
        return function(*self._subject, port, *text)

    def _show_tree(self, plan: Plan) -> None:
        tree = plan.definition
        self._heading(f"The tree {tree.name}", "", tree)
        self._add_field(tree, port_values.NOTE, FieldRules())
        self._form.addRow("ports", basic.label(_declared_ports(plan) or "none", wrap=True))
        if not is_shipped(tree.document):
            self._buttons({"Rename…": self._refactor.rename_tree, "Declare ports…": self._refactor.declare_ports})

    def _add_condition(self, name: str) -> None:
        self._focus.panel_requested.emit("inspector")
        self.refresh()
        self._extra.append(name)
        self.refresh()
        self._focus_field(self.fields[name])

    def _add_field(self, subject: PlanNode | TreeDefinition, port: Port, rules: FieldRules) -> None:
        def commit(text: str | None) -> None:
            structure.set_attribute(self._trees.workspace, subject, port.name, text)
            self._trees.after_edit()

        field = self.fields[port.name] = Field(port, subject.element.attributes.get(port.name), rules)
        if is_shipped(subject.document):
            field.set_read_only()
        field.committed.connect(lambda text: self._messages.attempt(partial(commit, text)))
        field.committed.connect(self.invalidate)
        field.finished.connect(lambda: self._focus_next_port(port.name))
        field.cancelled.connect(lambda: self._focus.canvas_requested.emit())
        title = "note" if port is port_values.NOTE else condition_words(port.name)
        self._form.addRow(basic.label(f"{title} →" if port.writes else title), field)


def _declared_ports(plan: Plan) -> str:
    return port_declarations.declaration_text(port_declarations.for_tree(plan, plan.definition))


def _needs_value(port: Port) -> bool:
    return port.required or port.writes
