"""Finds the names that a tree reads although they are not senses and nothing writes them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bt_ai.errors import Problem, SpellingSuggester
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address, Indirect, Scope
from bt_ai.script.parser import Script

_TYPO_SIMILARITY = 0.82
"""How alike two names must be before one is taken for a misspelling of the other."""


_NEEDED_HANDLES = ("num_attempts",)
"""The built-in nodes' `In` ports that cannot do without a value."""


class _Read(NamedTuple):
    node: PlanNode
    attribute: str
    address: Address
    optional: bool
    """Whether the node also works while the key has no value."""


def unknown_names(plan: Plan, given: Iterable[str] = ()) -> Iterator[Problem]:
    """A problem for each unknown name. `given` are the keys, as traces name them, that are written from outside."""
    reads: dict[Address, _Read] = {}
    written = dict.fromkeys([*plan.initial, *(Address(key, "/" not in key) for key in given)])
    for node in plan.nodes:
        for read, writes in _uses(plan, node):
            if writes:
                written[read.address] = None
            elif read.address not in reads or (reads[read.address].optional and not read.optional):
                reads[read.address] = read
    written |= dict.fromkeys(_declared_ports(plan))
    if missing := [read for address, read in reads.items() if address not in written]:
        yield from _Reporter(plan, list(written), [key for key in written if key not in reads]).problems(missing)


def _uses(plan: Plan, node: PlanNode) -> Iterator[tuple[_Read, bool]]:
    """Each key that the node uses, and whether that use can create the key."""
    for attribute, name, source, writes in node.accesses():
        if not isinstance(source, Address):
            continue
        binding = node.scripts.get(attribute) or node.bindings[attribute]
        optional = False
        if isinstance(binding, Script):
            writes = writes and (name in binding.creates or (name in binding.replaces and source in plan.port_types))
        elif node.type.origin and not isinstance(binding, Indirect):
            form = node.type.ports[attribute].form
            writes, optional = writes and form != "inout", form != "value" and attribute not in _NEEDED_HANDLES
        yield _Read(node, attribute, source, optional), writes


def _declared_ports(plan: Plan) -> Iterator[Address]:
    """The keys that a tree declares as ports, which its caller or the game must supply."""
    for node in plan.nodes:
        if node.parent is None or node.parent.scope is not node.scope:
            tree = node.parent.element.get("ID") if node.parent else plan.definition.name
            if model := plan.library.subtree_models.get(tree):
                yield from (node.scope.own(name) for name in model.ports)


def _open_scopes(plan: Plan) -> set[str]:
    """The paths of the blackboards in which code that the checker cannot see may write any key."""
    paths = set()
    for node in plan.nodes:
        foreign = _is_foreign(node)
        if foreign or node.type.style == "behaviour":
            paths.add("")
        scope: Scope | None = node.scope
        if foreign or Indirect in map(type, node.bindings.values()):
            while scope:
                paths.add(scope.path)
                scope = scope.parent if scope.autoremap else None
            if node.type.kind == "subtree" or node.type.style == "missing" or not foreign:
                paths.update(_remapped_paths(node))
    return paths


def _remapped_paths(node: PlanNode) -> Iterator[str]:
    """The paths of the blackboards that a node with unknown ports could write to through its tree's aliases."""
    scope: Scope | None = node.scope
    while scope:
        yield from (_split(source)[0] for source in scope.given.values() if isinstance(source, Address))
        scope = scope.parent if scope.autoremap else None


def _split(address: Address) -> tuple[str, str]:
    """The path of the key's blackboard, and its name there."""
    name = address.key if address.top else address.key.rpartition("/")[2]
    return address.key.removesuffix(name), name


class _Reporter:
    def __init__(self, plan: Plan, written: list[Address], unread: list[Address]) -> None:
        self._plan, self._open = plan, _open_scopes(plan)
        self._senses = [*plan.declared.senses, *plan.declared.constants]
        self._written, self._unread = _by_path(written), _by_path(unread)
        self._speller = SpellingSuggester()
        self._foreign = any(map(_is_foreign, plan.nodes))

    def problems(self, reads: list[_Read]) -> Iterator[Problem]:
        for read in reads:
            node, attribute = _origin(read)
            place = node.document.location(node.element, attribute)
            path, name = _split(read.address)
            unknown, unwritten = f"unknown name '{name}'", f"'{name}' is read, but never written"
            indirect = isinstance(read.node.bindings.get(read.attribute), Indirect)
            if indirect and read.node.type.ports[read.attribute].form == "key" and not self._foreign:
                hint = f'to write that key, leave the braces out: {read.attribute}="{name}"'
                yield Problem(unwritten, place, hint, "warning" if read.address.top else "error")
            elif hint := self._speller.suggest(name, self._senses, _TYPO_SIMILARITY):
                yield Problem(unknown, place, hint, "warning" if path in self._open else "error")
            elif path in self._open:
                if hint := self._speller.suggest(name, self._unread.get(path, ()), _TYPO_SIMILARITY):
                    yield Problem(unwritten, place, hint, "warning")
            elif read.address.top or read.optional:
                yield Problem(unwritten, place, self._hint(read), "warning")
            else:
                yield Problem(unknown, place, self._hint(read))

    def _hint(self, read: _Read) -> str:
        path, name = _split(read.address)
        if hint := self._speller.suggest(name, [*self._written.get(path, ()), *self._senses]):
            return hint
        script = read.node.scripts.get(read.attribute) or read.node.bindings[read.attribute]
        create = "create it with :=, or " if isinstance(script, Script) and name in script.writes else ""
        if not read.address.top:
            return f'the subtree has its own blackboard: {create}pass {name}="{{{name}}}" to it'
        model = f'<SubTree ID="{self._plan.definition.name}"> in a TreeNodesModel'
        return f'{create}if the game gives it, declare <input_port name="{name}"/> under {model}'


def _is_foreign(node: PlanNode) -> bool:
    return node.type.style in ("declared", "missing") or (node.type.kind == "subtree" and not node.children)


def _by_path(addresses: list[Address]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for path, name in map(_split, addresses):
        names.setdefault(path, []).append(name)
    return names


def _origin(read: _Read) -> tuple[PlanNode, str]:
    """The node and attribute that spell the key's own name, which is a SubTree node if that passes it down."""
    found, node = (read.node, read.attribute), read.node
    while call := node.parent:
        if call.scope is not node.scope:
            for port, source in node.scope.given.items():
                if source == read.address and port in call.element.attributes:
                    found = call, port
        node = call
    return found
