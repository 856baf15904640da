"""The selected node's name, ports and conditions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QFormLayout, QScrollArea, QWidget

from bt_ai.authoring import names, structure
from bt_ai.document.dialect import CONDITIONS
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, suggest
from bt_ai.nodes.ports import Port
from bt_ai.outline import condition_words
from bt_ai.plan.binding import bind, bind_script, key_in
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.script.syntax import parse

from .. import widgets
from .fields import Field
from .panel import Panel

if TYPE_CHECKING:
    from ..window import Studio


class Inspector(Panel):
    def __init__(self, studio: "Studio") -> None:
        super().__init__(studio.canvas.selection_changed, studio.desk.rebuilt)
        self._studio = studio
        self.fields: dict[str, Field] = {}
        self._shown: tuple[object, ...] = ()
        self._extra: list[str] = []
        self._area = QScrollArea(widgetResizable=True)
        self._form = QFormLayout()
        widgets.column(self._area, into=self)

    def fill_in(self, always: bool = False) -> None:
        """Go to the first port that needs a value."""
        nodes = self._studio.desk.nodes_at(self._studio.canvas.selection)
        if nodes and (always or any(port.required or port.writes for port in nodes[-1].type.ports.values())):
            self._studio.details.setCurrentWidget(self)
            self.refresh()
            ports = [field for name, field in self.fields.items() if name in nodes[-1].type.ports]
            wanting = [field for field in ports if _wants_value(field)]
            (wanting or ports or [self.fields["name"]])[0].setFocus()

    def _go_on(self, after: str) -> None:
        later = list(self.fields.values())[list(self.fields).index(after) + 1 :] if after in self.fields else []
        next((field for field in later if _wants_value(field)), self._studio.canvas).setFocus()

    def refresh(self) -> None:
        plan, nodes = self._studio.desk.plan, self._studio.desk.nodes_at(self._studio.canvas.selection)
        element = nodes[-1].element if nodes else plan.definition.element if plan else None
        ports = self._ports(plan, nodes[-1]) if plan and nodes else []
        shown = (element, element and element.tag, ports, self._studio.desk.node_set)
        if shown[0] is not next(iter(self._shown), None):
            self._extra = []
        typed = {name: field.text or None for name, field in self.fields.items()}
        if (
            shown == self._shown
            and element
            and all((element.get(name) or None) == text for name, text in typed.items())
        ):
            return
        for field in self.fields.values():
            field.entry.editingFinished.emit()
        self._shown, self.fields, holder = shown, {}, QWidget()
        self._form = QFormLayout(holder)
        self._form.setVerticalSpacing(4)
        if plan and nodes:
            self._show_node(plan, nodes[-1], ports)
        elif plan:
            self._show_tree(plan)
        else:
            self._form.addRow(widgets.label("Double-click a node to open its file.", "help", wrap=True))
        if old := self._area.takeWidget():
            old.deleteLater()
        self._area.setWidget(holder)

    def _ports(self, plan: Plan, node: PlanNode) -> list[Port]:
        """Declared ports, then whatever else the file sets, so that nothing is hidden."""
        ports = dict(node.type.ports)
        if node.type.kind == "subtree":
            model = plan.library.subtree_models.get(node.element.get("ID"))
            ports = {"ID": Port("ID", str), **(model.ports if model else {})}
            ports["_autoremap"] = Port("_autoremap", bool, False, help="Share all other keys with the caller.")
        if node.parent and (rating := node.parent.type.rated_by):
            ports[rating] = Port(rating, default=None, form="script")
        for name in (*node.element.attributes, *self._extra):
            if name in CONDITIONS:
                ports[name] = Port(name, default=None, form="script")
            elif name not in ("ID", "name", "_description"):
                ports.setdefault(name, Port(name, default=None, parameter=name))
        return list(ports.values())

    def _show_node(self, plan: Plan, node: PlanNode, ports: list[Port]) -> None:
        self._form.addRow(widgets.label(node.type.tag, "heading"))
        about = node.type.description or "Nothing declares this node. It keeps all its values."
        self._form.addRow(
            widgets.label(
                about.split("\n\n")[0] if node.type.kind != "subtree" else self._studio.canvas.selected[-1].note,
                "help",
                wrap=True,
            )
        )
        known = partial(_names, plan, node)
        for port in (*ports, Port("name", str, None), Port("_description", str, None)):
            self._add_field(node.document, node.element, port, known, partial(_validate, plan, node, port))
        more = QComboBox(placeholderText="Add a pre- or post-condition…")
        unused = [name for name in CONDITIONS if name not in self.fields]
        more.addItems([condition_words(name) for name in unused])
        more.activated.connect(lambda index: self._add_condition(unused[index]))
        self._form.addRow(more)
        if node.type.style in ("missing", "declared") or node.type.kind == "subtree":
            self._form.addRow(
                widgets.button("Declare ports…", lambda: self._studio.attempt(self._studio.refactoring.declare_port))
            )

    def _show_tree(self, plan: Plan) -> None:
        tree, studio = plan.definition, self._studio
        self._form.addRow(widgets.label(f"The tree {tree.name}", "heading"))
        self._add_field(tree.document, tree.element, Port("_description", str, None), list, str)
        model = plan.library.subtree_models.get(tree.name)
        self._form.addRow("ports", widgets.label(", ".join(model.ports) if model else "none", wrap=True))
        actions = {"Rename…": studio.refactoring.rename_tree, "Declare ports…": studio.refactoring.declare_port}
        self._form.addRow(
            widgets.row(*(widgets.button(text, partial(studio.attempt, act)) for text, act in actions.items()))
        )

    def _add_condition(self, name: str) -> None:
        self._extra.append(name)
        self.refresh()
        self.fields[name].setFocus()

    def _add_field(
        self,
        document: Document,
        element: Element,
        port: Port,
        known: Callable[[], list[str]],
        validate: Callable[[str], object],
    ) -> None:
        def commit(text: str | None) -> None:
            structure.set_attribute(self._studio.desk.workspace, document, element, port.name, text)
            self._studio.editing.done()

        field = self.fields[port.name] = Field(port, element.attributes.get(port.name), known, validate)
        field.committed.connect(lambda text: self._studio.attempt(partial(commit, text)))
        field.committed.connect(self.invalidate)
        field.finished.connect(lambda: self._go_on(port.name))
        title = "note" if port.name == "_description" else condition_words(port.name)
        self._form.addRow(widgets.label(f"{title} →" if port.writes else title), field)


def _wants_value(field: Field) -> bool:
    return not field.text and (field.port.required or field.port.writes)


def _names(plan: Plan, node: PlanNode) -> list[str]:
    keys = names.names_in(other for other in plan.nodes if other.calls == node.calls)
    return sorted({*keys, *node.scope.given, *plan.declared.senses, *plan.declared.constants})


def _validate(plan: Plan, node: PlanNode, port: Port, text: str) -> None:
    if port.name == "ID" and text not in plan.library.trees:
        raise Error(f"unknown subtree '{text}'", hint=suggest(text, plan.library.trees))
    if port.form == "script":
        bind_script(text, node.scope)
    elif port.name in node.type.ports:
        bind(node.type, port, text, node.scope)
    elif (
        port.parameter
        and node.type.style != "missing"
        and node.type.kind != "subtree"
        and port.name != "memory"
        and port.name[0] != "_"
    ):
        raise Error(f"{node.type.tag} has no such port", hint="empty it to remove it")
    used = parse(text).reads if port.form == "script" else [] if port.writes else [key_in(text, port.name) or ""]
    senses = plan.declared.senses
    for name in used:
        if name and name not in _names(plan, node) and (hint := suggest(name, senses)):
            raise Error(f"unknown name '{name}'", hint=hint)
