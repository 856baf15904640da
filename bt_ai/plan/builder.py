"""Expanding one tree of a library into a plan, and noting every mistake on the way."""

from typing import Any

from bt_ai.builtin.controls import threshold
from bt_ai.document.dialect import CONDITIONS, Dialect
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, Problem, Speller, choices, suggest
from bt_ai.nodes.conversion import converter, type_text
from bt_ai.nodes.declaration import MANY
from bt_ai.nodes.ports import REQUIRED
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.binding import bind, bind_script, clash, key_in, left_blank, subtree_literal
from bt_ai.plan.extent import require_within_limits
from bt_ai.plan.library import Definition, Library
from bt_ai.plan.lookup import Lookup, placeholder
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Constant, Scope
from bt_ai.script.syntax import WORD

AUTOREMAPS = ("_autoremap", "__autoremap", "__shared_blackboard")
_OWN = (*AUTOREMAPS, "_description")
_CHILD_COUNTS = ("success_count", "failure_count", "max_failures")


def build_plan(library: Library, definition: Definition, nodes: Nodes, expand: bool = True) -> Plan:
    """Only a tree past the limits raises. Without `expand`, SubTree nodes get no children."""
    if expand:
        require_within_limits(library, definition)
    return _Builder(library, definition, nodes, expand).plan


class _Builder:
    def __init__(self, library: Library, definition: Definition, nodes: Nodes, expand: bool) -> None:
        self.plan = Plan(library, definition, nodes)
        self._library, self._expand = library, expand
        self._lookup = Lookup(nodes, library)
        self._speller = Speller()
        self._problems: dict[Problem, None] = {}
        self._open: list[str] = []
        self._entered: set[str] = set()
        self._cyclic = False
        self._types: dict[Address, tuple[Any, PlanNode]] = {}
        scope = Scope(nodes)
        for name, text in self._defaults(definition).items():
            if text is not REQUIRED and not key_in(text, name) and name not in nodes.senses:
                self.plan.initial[scope.own(name)] = subtree_literal(text)
        self._tree(definition, scope, (), None)
        self.plan.problems = list(self._problems)

    def _tree(self, tree: Definition, scope: Scope, calls: tuple[int, ...], parent: PlanNode | None) -> None:
        if (count := len(tree.element.children)) != 1:
            message = f"the tree '{tree.name}' must have one top node, but has {count or 'none'}"
            hint = "put them under a Sequence or a Fallback" if count else "add a node"
            self._problems[Problem(message, tree.document.place(tree.element), hint)] = None
        self._open.append(tree.name)
        for element in tree.element.children:
            self._node(element, tree.document, scope, calls, parent)
        self._open.pop()

    def _node(
        self, element: Element, document: Document, scope: Scope, calls: tuple[int, ...], parent: PlanNode | None
    ) -> None:
        try:
            node_type, attributes = self._lookup.find(element, document.dialect)
        except Error as error:
            node_type, attributes = placeholder(element), element.attributes
            self._problems[Problem(error.message, document.place(element), error.hint)] = None
        node = PlanNode(len(self.plan.nodes), node_type, element, document, scope, calls, parent)
        self.plan.nodes.append(node)
        if parent:
            parent.children.append(node)
        self._count_children(node)
        for name, text in attributes.items():
            try:
                self._attribute(node, name, text)
            except Error as error:
                self._complain(node, f"{name} of {node_type.tag}: {error.message}", error.hint, name)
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
            if not any(self._speller.suggest(given, [name]) for given in attributes.keys() - node.type.ports.keys()):
                self._complain(node, f"{node.type.tag} needs {name}", f'add {name}="..."')

    def _count_children(self, node: PlanNode) -> None:
        (least, most), count = node.type.children, len(node.element.children)
        if not least <= count <= most:
            wanted = f"at least {least}" if most == MANY else f"{least} to {most}" if least < most else least or "no"
            noun = "child" if (least if most == MANY else most) == 1 else "children"
            hint = "put them under a Sequence" if most == 1 < count else "is a /> missing?" if not most else ""
            self._complain(node, f"{node.type.tag} takes {wanted} {noun}, but has {count or 'none'}", hint)

    def _attribute(self, node: PlanNode, name: str, text: str) -> None:
        if port := node.type.ports.get(name):
            if not text and left_blank(port):
                return
            binding = node.bindings[name] = bind(node.type, port, text, node.scope)
            if isinstance(binding, Constant) and node.type.group and name in _CHILD_COUNTS:
                threshold("it", binding.value, len(node.element.children))
            elif isinstance(binding, Address) and node.type.style != "declared":
                self._agree(node, binding, port.type)
        elif name in CONDITIONS or (node.parent and name == node.parent.type.rated_by):
            if text.strip():
                node.scripts[name] = bind_script(text, node.scope)
        elif name.startswith("_"):
            if name not in _OWN and (hint := self._speller.suggest(name, (*CONDITIONS, "_autoremap"), 0.85)):
                place = node.document.place(node.element, name)
                self._problems[Problem(f"{name} is ignored", place, hint, "warning")] = None
        elif name != "name" and node.type.kind != "subtree" and node.type.style != "missing":
            hint = (
                suggest(name, CONDITIONS) if f"_{name}" in CONDITIONS else choices(name, node.type.ports, "its ports")
            )
            self._complain(node, f"{node.type.tag} has no port '{name}'", hint, name)

    def _agree(self, node: PlanNode, address: Address, kind: Any) -> None:
        if address in self.plan.initial:
            converter(kind)(self.plan.initial[address])
        if kind not in (Any, str):
            first, owner = self._types.setdefault(address, (kind, node))
            if clash(first, kind):
                other = f"{owner.type.tag} at line {owner.element.line} uses '{address.key}' as {type_text(first)}"
                raise Error(f"it is {type_text(kind)}, but {other}")

    def _defaults(self, tree: Definition) -> dict[str, Any]:
        """The ports that a tree declares, each with the text of its default or REQUIRED."""
        model = self._library.subtree_models.get(tree.name)
        defaults = {
            port.name: port.default
            for port in (model.ports.values() if model else ())
            if port.default is not REQUIRED or port.form != "out"
        }
        if Dialect.PY_TREES in tree.document.dialect:
            defaults |= {k: v for k, v in tree.element.attributes.items() if k not in ("ID", "name") and k[0] != "_"}
        return defaults

    def _call(self, node: PlanNode) -> tuple[Definition, Scope] | None:
        name = node.element.get("ID")
        if not (tree := self._library.trees.get(name)):
            if not name:
                self._complain(node, "SubTree names no tree", 'add ID="name"')
            elif self._library.complete:
                hint = self._speller.suggest(name, self._library.trees)
                hint = hint or 'define it here, or add <include path="file.xml"/>'
                self._complain(node, f"unknown subtree '{name}'", hint, "ID")
            return None
        if self._cyclic and name not in self._open and name in self._entered:
            return None  # trees in a cycle were not measured in full, so none is expanded twice
        self._entered.add(name)
        if name in self._open:
            self._cyclic = True
            cycle = " -> ".join([*self._open[self._open.index(name) :], name])
            self._complain(node, f"these trees call each other in a cycle: {cycle}", "a tree cannot contain itself")
            return None
        given = {k: v for k, v in node.element.attributes.items() if k not in ("ID", "name") and k[0] != "_"}
        scope = node.scope.call(node.name, self._autoremaps(node))
        defaults = self._defaults(tree)
        for port, text in ({} if scope.autoremap else defaults).items():
            if text is REQUIRED and port not in given:
                self._complain(node, f"the subtree '{name}' needs {port}", f'add {port}="..."')
        for port, text in defaults.items():
            if text is not REQUIRED and port not in given:
                if not scope.autoremap:
                    self._give(node, scope, port, text, key_in(text, port))
                elif not key_in(text, port) and isinstance(inherited := scope.find(port), Address):
                    self.plan.initial.setdefault(inherited, subtree_literal(text))
        for port, text in given.items():
            self._give(node, scope, port, text, key_in(text, port) or self._bare_key(node, port, text))
        return (tree, scope) if self._expand else None

    def _give(self, node: PlanNode, scope: Scope, port: str, text: str, key: str | None) -> None:
        scope.given[port] = node.scope.find(key) if key else scope.own(port)
        if not key:
            self.plan.initial[scope.own(port)] = subtree_literal(text)

    def _autoremaps(self, node: PlanNode) -> bool:
        for name in node.element.attributes.keys() & AUTOREMAPS:
            try:
                return bool(converter(bool)(node.element.get(name)))
            except Error as error:
                self._complain(node, f"{name} of SubTree: {error.message}", attribute=name)
        return False

    def _bare_key(self, node: PlanNode, port: str, text: str) -> str | None:
        """In version 3, and only there, SubTree remaps with names that have no braces."""
        dialect = node.document.dialect
        if node.element.tag != "SubTree" or Dialect.V3 not in dialect or not WORD.fullmatch(text):
            return None
        if dialect is Dialect.V3:
            return text
        if text.lower() not in ("true", "false") and not any("{" in v for v in node.element.attributes.values()):
            message = f"'{text}' is a key in BehaviorTree.CPP 3, but plain text in version 4 and in py_trees"
            self._complain(node, message, 'settle it with BTCPP_format="3" or "4" on <root>', port)
        return None

    def _complain(self, node: PlanNode, message: str, hint: str = "", attribute: str = "") -> None:
        self._problems[Problem(message, node.document.place(node.element, attribute), hint)] = None
