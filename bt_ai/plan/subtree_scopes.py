"""The blackboard of a subtree call: the keys that it shares with its caller, and those that start with a value."""

from collections.abc import Callable
from typing import Any

from bt_ai.document.dialect import Dialect
from bt_ai.document.document import Document
from bt_ai.errors import Error, Problem
from bt_ai.literal_text import Syntax, WrittenLiteral
from bt_ai.nodes.conversion import converter
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.plan.binding import key_in, subtree_literal, syntax_of
from bt_ai.plan.ignored_attributes import AUTOREMAPS, lacks_underscore
from bt_ai.plan.library import TreeDefinition
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Scope
from bt_ai.script.parser import WORD


class ScopeBuilder:
    """Makes the `Scope` of each tree of a plan, and puts the literals that it is given into `Plan.initial`."""

    def __init__(self, plan: Plan, dialect: Callable[[Document], Dialect], report: Callable[[Problem], None]) -> None:
        self._plan, self._dialect, self._report = plan, dialect, report

    def top(self) -> Scope:
        tree, scope = self._plan.definition, Scope(self._plan.declared)
        dialect = self._dialect(tree.document)
        for name, port in self._ports(tree).items():
            if port.default is REQUIRED or name in scope.nodes.senses:
                continue
            if key := key_in(port.default, name, dialect):
                if dialect is Dialect.PY_TREES:
                    scope.given[name] = scope.find(key)
                continue
            try:
                self._plan.initial[scope.own(name)] = subtree_literal(port.default, port.type, syntax_of(dialect))
            except Error as error:
                self._report(Problem(f"the default of {name}: {error.message}", tree.document.location(tree.element)))
        return scope

    def call(self, node: PlanNode, tree: TreeDefinition) -> Scope:
        given = _arguments(node.element.attributes)
        scope = node.scope.call(node.name, self._autoremaps(node))
        ports = self._ports(tree)
        for name in {**ports, **given}:
            port = ports.get(name) or Port(name)
            try:
                if name in given:
                    self._give_argument(node, scope, port, given[name], declared=name in ports)
                elif port.default is not REQUIRED:
                    self._give_default(node, scope, port, self._dialect(tree.document))
                elif port.required and not scope.autoremap:
                    self._error(node, f"the subtree '{tree.name}' needs {name}", f'add {name}="..."')
            except Error as error:
                self._error(node, f"{name} of the subtree '{tree.name}': {error.message}", error.hint, name)
        return scope

    def _ports(self, tree: TreeDefinition) -> dict[str, Port]:
        """The ports that a tree declares. A default is the text that the file gives."""
        model = self._plan.library.subtree_models.get(tree.name)
        ports = dict(model.ports) if model else {}
        if Dialect.PY_TREES in tree.document.dialect:
            ports |= {name: Port(name, default=text) for name, text in _arguments(tree.element.attributes).items()}
        return ports

    def _give_argument(self, node: PlanNode, scope: Scope, port: Port, text: str, declared: bool) -> None:
        dialect = self._dialect(node.document)
        if not declared and (meant := lacks_underscore(port.name)):
            place = node.document.location(node.element, port.name)
            self._report(
                Problem(f"{port.name} is only a key of the subtree", place, f"did you mean {meant}?", "warning")
            )
        key = key_in(text, port.name, dialect) or self._bare_key(node, port.name, text)
        self._give(node, scope, port, text, key, syntax_of(dialect))

    def _give_default(self, node: PlanNode, scope: Scope, port: Port, dialect: Dialect) -> None:
        key = key_in(port.default, port.name, dialect)
        if not scope.autoremap:
            self._give(node, scope, port, port.default, key, syntax_of(dialect))
        elif not key and isinstance(inherited := scope.find(port.name), Address):
            self._plan.initial.setdefault(inherited, subtree_literal(port.default, port.type, syntax_of(dialect)))

    def _give(self, node: PlanNode, scope: Scope, port: Port, text: str, key: str | None, syntax: Syntax) -> None:
        source = scope.given[port.name] = node.scope.find(key) if key else scope.own(port.name)
        if not key:
            self._plan.initial[scope.own(port.name)] = subtree_literal(text, port.type, syntax)
        elif isinstance(source, Address) and source in self._plan.initial and port.type not in (Any, str):
            self._declare_type(source, port.type)

    def _declare_type(self, address: Address, kind: Any) -> None:
        """Give an untyped literal the first type that a subtree declares for its key."""
        value = self._plan.initial[address]
        if type(value) is str:
            self._plan.initial[address] = subtree_literal(value, kind)
        elif isinstance(value, WrittenLiteral) and not value.spelling.typed:
            self._plan.initial[address] = subtree_literal(value.spelling.text, kind, value.spelling.syntax)

    def _autoremaps(self, node: PlanNode) -> bool:
        for name in node.element.attributes.keys() & AUTOREMAPS:
            try:
                return bool(converter(bool)(node.element.get(name)))
            except Error as error:
                self._error(node, f"{name} of SubTree: {error.message}", attribute=name)
        return False

    def _bare_key(self, node: PlanNode, port: str, text: str) -> str | None:
        """The key that an argument without braces names, which only version 3 allows."""
        dialect = self._dialect(node.document)
        if node.element.tag != "SubTree" or Dialect.V3 not in dialect or not WORD.fullmatch(text):
            return None
        if dialect is Dialect.V3:
            return text
        if text.lower() not in ("true", "false") and not any("{" in v for v in node.element.attributes.values()):
            message = f"'{text}' is a key in BehaviorTree.CPP 3, but plain text in version 4 and in py_trees"
            self._error(node, message, 'settle it with BTCPP_format="3" or "4" on <root>', port)
        return None

    def _error(self, node: PlanNode, message: str, hint: str = "", attribute: str = "") -> None:
        self._report(Problem(message, node.document.location(node.element, attribute), hint))


def _arguments(attributes: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in attributes.items() if name not in ("ID", "name") and name[0] != "_"}
