"""Builds a plan from one tree of a library, and collects every problem that it finds."""

from typing import Any

from bt_ai.builtin.controls import threshold
from bt_ai.document.dialect import CONDITIONS, KEY, Dialect
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, Problem, SpellingSuggester, choices
from bt_ai.nodes.conversion import type_text
from bt_ai.nodes.declaration import MANY
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.binding import bind, bind_script, clash, key_in, left_blank, literal_for, syntax_of, with_defaults
from bt_ai.plan.ignored_attributes import why_ignored
from bt_ai.plan.library import Library, TreeDefinition
from bt_ai.plan.node_lookup import NodeLookup, placeholder
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Binding, Constant, Indirect, Scope
from bt_ai.plan.size_limits import require_within_limits
from bt_ai.plan.subtree_scopes import ScopeBuilder

_CHILD_COUNTS = ("success_count", "failure_count", "max_failures")


def build_plan(library: Library, definition: TreeDefinition, nodes: Nodes, expand: bool = True) -> Plan:
    """The plan of a tree, with its problems. It raises only for a tree that is past the size limits.

    Without `expand`, SubTree nodes get no children.
    """
    if expand:
        require_within_limits(library, definition)
    return _Builder(library, definition, nodes, expand).plan


class _Builder:
    def __init__(self, library: Library, definition: TreeDefinition, nodes: Nodes, expand: bool) -> None:
        self.plan = Plan(library, definition, nodes)
        self._library, self._expand = library, expand
        self._lookup = NodeLookup(nodes, library)
        self._speller = SpellingSuggester()
        self._problems: dict[Problem, None] = {}
        self._open: list[str] = []
        self._entered: set[str] = set()
        self._cyclic = False
        self._types: dict[Address, tuple[Any, PlanNode]] = {}
        self._scopes = ScopeBuilder(self.plan, self._lookup.dialect, self._report)
        self._tree(definition, self._scopes.top(), (), None)
        self.plan.problems = list(self._problems)

    def _tree(self, tree: TreeDefinition, scope: Scope, calls: tuple[int, ...], parent: PlanNode | None) -> None:
        if (count := len(tree.element.children)) != 1:
            message = f"the tree '{tree.name}' must have one top node, but has {count or 'none'}"
            hint = "put them under a Sequence or a Fallback" if count else "add a node"
            self._problems[Problem(message, tree.document.location(tree.element), hint)] = None
        self._open.append(tree.name)
        for element in tree.element.children:
            self._node(element, tree.document, scope, calls, parent)
        self._open.pop()

    def _node(
        self, element: Element, document: Document, scope: Scope, calls: tuple[int, ...], parent: PlanNode | None
    ) -> None:
        try:
            node_type, attributes = self._lookup.find(element, self._lookup.dialect(document))
        except Error as error:
            node_type, attributes = placeholder(element), element.attributes
            self._problems[Problem(error.message, document.location(element), error.hint)] = None
        node = PlanNode(len(self.plan.nodes), node_type, element, document, scope, calls, parent)
        self.plan.nodes.append(node)
        if parent:
            parent.children.append(node)
        self._count_children(node)
        for name, text in with_defaults(node_type, attributes).items():
            try:
                self._attribute(node, name, text)
            except Error as error:
                self._error(node, f"{name} of {node_type.tag}: {error.message}", error.hint, name)
        if node_type.ports and node_type.style != "declared":
            self._require_ports(node, attributes)
        if node_type.kind == "subtree" and (callee := self._call(node)):
            self._tree(*callee, (*calls, element.id), node)
        for child in element.children:
            self._node(child, document, scope, calls, node)
        node.can_skip = "_skipIf" in node.scripts or "_while" in node.scripts
        if node.children and not node.can_skip:
            skips = [child.can_skip for child in node.children]
            node.can_skip = node_type.may_skip or (all if node_type.flow else any)(skips)

    def _require_ports(self, node: PlanNode, attributes: dict[str, str]) -> None:
        for name, port in node.type.ports.items():
            if name in attributes or not port.required:
                continue
            if node.type.style == "behaviour" and port.form == "in" and self._is_py_trees(node):
                self._warn(node, f"{node.type.tag} is given no {name}", f'add {name}="..."')
            elif not any(self._speller.suggest(given, [name]) for given in attributes.keys() - node.type.ports.keys()):
                self._error(node, f"{node.type.tag} needs {name}", f'add {name}="..."')

    def _count_children(self, node: PlanNode) -> None:
        (least, most), count = node.type.children, len(node.element.children)
        if node.type.kind == "control" and not count and not least:
            self._warn(node, f"{node.type.tag} has no children, so it always gives the same result", "add a child")
        elif not least <= count <= most:
            wanted = f"at least {least}" if most == MANY else f"{least} to {most}" if least < most else least or "no"
            noun = "child" if (least if most == MANY else most) == 1 else "children"
            hint = "put them under a Sequence" if most == 1 < count else "is a /> missing?" if not most else ""
            self._error(node, f"{node.type.tag} takes {wanted} {noun}, but has {count or 'none'}", hint)

    def _attribute(self, node: PlanNode, name: str, text: str) -> None:
        if port := node.type.ports.get(name):
            if text or not left_blank(port, syntax_of(self._lookup.dialect(node.document))):
                self._connect(node, port, text)
        elif name in CONDITIONS or (node.parent and name == node.parent.type.rated_by):
            if text.strip():
                node.scripts[name] = bind_script(text, node.scope)
        elif name.startswith("_"):
            if hint := why_ignored(node, name):
                self._warn(node, f"{name} is ignored", hint, name)
        elif name != "name" and node.type.kind != "subtree" and node.type.style != "missing":
            is_condition = f"_{name}" in CONDITIONS
            hint = f"did you mean _{name}?" if is_condition else choices(name, node.type.ports, "its ports")
            ignored = node.type.kind == "control" and node.type.origin and self._is_py_trees(node)
            (self._warn if ignored else self._error)(node, f"{node.type.tag} has no port '{name}'", hint, name)

    def _connect(self, node: PlanNode, port: Port, text: str) -> None:
        try:
            binding = node.bindings[port.name] = self._bind(node, port, text)
        except Error as error:
            if not self._py_trees_ignores(node, port, text):
                raise
            self._warn(node, f"{port.name} of {node.type.tag} is ignored: {error.message}", error.hint, port.name)
            return
        if isinstance(binding, Constant) and binding.value is REQUIRED and port.own_blackboard:
            hint = "do it in the caller, or name a key of the top blackboard as @key"
            self._warn(node, f"{node.type.tag} has no effect: '{text}' is the caller's key", hint, port.name)
        elif isinstance(binding, Constant) and node.type.origin and port.name in _CHILD_COUNTS:
            threshold("it", binding.value, len(node.element.children))
        elif isinstance(binding, Indirect) and port.form == "script":
            if isinstance(binding.holder, Address) and isinstance(script := self.plan.initial.get(binding.holder), str):
                bind_script(script, node.scope)
        elif isinstance(binding, Address):
            self.plan.port_types.setdefault(binding, port.type)
            if node.type.style != "declared":
                self._check_key_type(node, binding, port)

    def _bind(self, node: PlanNode, port: Port, text: str) -> Binding:
        dialect = self._lookup.dialect(node.document)
        if node.type.style == "behaviour" and port.form == "value" and (key := key_in(text, port.name, dialect)):
            source = node.scope.find(key)  # a constructor runs before any tick, so it can take a subtree's literal
            if isinstance(source, Address) and not source.top and source in self.plan.initial:
                return literal_for(port, self.plan.initial[source])
        return bind(node.type, port, text, node.scope, dialect)

    def _py_trees_ignores(self, node: PlanNode, port: Port, text: str) -> bool:
        """Whether py_trees' parser runs a file with this mistake: a literal for an output, or an unknown policy."""
        known = port.form == "out" or (node.type.kind == "control" and port.name == "policy")
        return known and self._is_py_trees(node) and not KEY.fullmatch(text)

    def _is_py_trees(self, node: PlanNode) -> bool:
        return self._lookup.dialect(node.document) is Dialect.PY_TREES

    def _check_key_type(self, node: PlanNode, address: Address, port: Port) -> None:
        if address in self.plan.initial:
            literal_for(port, self.plan.initial[address])
        if (kind := port.type) not in (Any, str):
            first, owner = self._types.setdefault(address, (kind, node))
            if clash(first, kind):
                other = f"{owner.type.tag} at line {owner.element.line} uses '{address.key}' as {type_text(first)}"
                raise Error(f"it is {type_text(kind)}, but {other}")

    def _call(self, node: PlanNode) -> tuple[TreeDefinition, Scope] | None:
        name = node.element.get("ID")
        if not (tree := self._library.trees.get(name)):
            if not name:
                self._error(node, "SubTree names no tree", 'add ID="name"')
            elif self._library.complete:
                hint = self._speller.suggest(name, self._library.trees)
                hint = hint or 'define it here, or add <include path="file.xml"/>'
                self._error(node, f"unknown subtree '{name}'", hint, "ID")
            return None
        if self._cyclic and name not in self._open and name in self._entered:
            return None  # trees in a cycle were not measured in full, so none is expanded twice
        self._entered.add(name)
        if name in self._open:
            self._cyclic = True
            cycle = " -> ".join([*self._open[self._open.index(name) :], name])
            self._error(node, f"these trees call each other in a cycle: {cycle}", "a tree cannot contain itself")
            return None
        scope = self._scopes.call(node, tree)
        return (tree, scope) if self._expand else None

    def _report(self, problem: Problem) -> None:
        self._problems[problem] = None

    def _error(self, node: PlanNode, message: str, hint: str = "", attribute: str = "") -> None:
        self._report(Problem(message, node.document.location(node.element, attribute), hint))

    def _warn(self, node: PlanNode, message: str, hint: str = "", attribute: str = "") -> None:
        self._report(Problem(message, node.document.location(node.element, attribute), hint, "warning"))
