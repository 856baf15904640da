"""Checking that a py_trees tree can be saved as a file without changing its behaviour."""

from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any

from py_trees import behaviours, decorators
from py_trees.behaviour import Behaviour

from bt_ai.captured_values import PLAIN, error_text
from bt_ai.engine.py_trees_blackboard import Tables, call_with
from bt_ai.engine.py_trees_leaves import construct
from bt_ai.engine.random_guard import random_state_restored
from bt_ai.errors import Error, Problem
from bt_ai.nodes.declaration import declare
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library
from bt_ai.plan.plan import PlanNode
from bt_ai.plan.scope import Address, Constant
from bt_ai.py_trees_bridge.constructor_arguments import alike, argument_attributes, assignments, methods, parameters
from bt_ai.py_trees_bridge.xml_export import PyTreeDocument, port_sources, stock_class
from bt_ai.status import Status

_LIFE_CYCLE = ("setup", "initialise", "update", "terminate", "shutdown")
_BOOKKEEPING = {*vars(behaviours.Success("")), "tick", "stop"}
"""The attributes that py_trees puts on every behaviour, and those that watching adds."""
_PORT_BOOKKEEPING = {"_blackboard_client", "_subtree_namespace", "_ports_logger", "_behaviour_class_name"}


def losses(exported: PyTreeDocument, has_run: bool) -> list[Problem]:
    """A problem for each way in which the exported file, with its classes declared, would behave differently."""
    document, nodes, found = exported.document, Nodes(), list[tuple[Behaviour, str]]()
    refusals = {}
    for (code, kind), described in exported.custom_types.items():
        try:
            if kind == "action":
                nodes.add(declare(code, kind, described.tag))
        except Error as error:
            refusals[code] = f"its class, since {error.message}"
    library = Library(document)
    plan = build_plan(library, library.main(), nodes)
    owners: dict[int, Behaviour] = {}
    for behaviour, node in zip(exported.behaviours, plan.nodes, strict=True):
        if type(behaviour) in refusals:
            lost = [refusals[type(behaviour)]]
        elif node.type.style == "behaviour":
            lost = [*_lost_of_leaf(behaviour, node, has_run or behaviour.status is not Status.INVALID)]
            lost = lost or [*_shared_arguments(behaviour, owners)]
        else:
            lost = [*_lost_of_parent(behaviour)]
        lost = lost or [f"its settings: {each.message}" for each in plan.problems if _is_error_of(each, node)]
        found += [(behaviour, text) for text in lost]
    return [Problem(f"{type(each).__name__} '{each.name}': a file cannot keep {text}") for each, text in found]


def _is_error_of(problem: Problem, node: PlanNode) -> bool:
    return problem.severity == "error" and problem.place.line == node.element.line


def _lost_of_parent(behaviour: Any) -> Iterator[str]:
    if (stock := stock_class(behaviour)) is None:
        yield "its class, since only a leaf can be a Behaviour of your own"
        return
    for name in _LIFE_CYCLE:
        if getattr(getattr(behaviour, name), "__func__", None) is not getattr(stock, name):
            yield f"its own method '{name}'"
    if stock is decorators.EternalGuard:
        yield "the argument 'condition', which is a Python function"
    for name in ("variable_name", "source_key", "target_key"):
        if name in parameters(stock) and "." in getattr(behaviour, name):
            yield f"the argument '{name}', which names an attribute of a key"


def _lost_of_leaf(behaviour: Behaviour, node: PlanNode, has_run: bool) -> Iterator[str]:
    """Compare a leaf's arguments with those in the file, and then the leaf with a new one built from them."""
    kind, attributes, kept = type(behaviour), vars(behaviour), argument_attributes(behaviour)
    changing = _assigned_by(kind, has_run)
    arguments, lost = {}, []
    for port in (port for port in node.type.ports.values() if port.form == "value"):
        name, binding = port.parameter, node.bindings.get(port.name)
        if isinstance(binding, Constant):
            arguments[name] = binding.value
        if name not in kept:
            lost.append(f"the argument '{name}', which no attribute holds")
        elif kept[name] in changing or (has_run and type(attributes[kept[name]]) in (list, dict)):
            lost.append(f"the argument '{name}', which may have changed as the tree ran")
        elif name not in arguments and port.default is None:
            continue  # the constructor may have replaced the None, which the new object will show
        elif not alike(attributes[kept[name]], arguments.get(name, port.default)):
            lost.append(f"the argument '{name}', of type {type(attributes[kept[name]]).__name__}")
    for name, source in port_sources(behaviour).items():
        binding = node.bindings.get(name)
        if not _is_same_source(binding, source):
            lost.append(f"the port '{name}'")
    yield from lost or _lost_in_rebuilding(behaviour, arguments, changing, has_run)


def _is_same_source(binding: Any, source: Address | Constant) -> bool:
    if isinstance(source, Address):
        return bool(binding == source)
    return isinstance(binding, Constant) and alike(binding.value, source.value)


def _assigned_by(kind: type, has_run: bool) -> set[str]:
    """The attributes that are state and not settings: those that methods assign, if the tree has run."""
    later = [method for method in methods(kind) if method.__name__ != "__init__"] if has_run else []
    return {attribute for method in later for attribute, _ in assignments(method)}


def _lost_in_rebuilding(
    behaviour: Behaviour, arguments: dict[str, Any], changing: Collection[str], has_run: bool
) -> Iterator[str]:
    kind, kept = type(behaviour), {attribute: name for name, attribute in argument_attributes(behaviour).items()}
    from_setup = {name for method in methods(kind) if method.__name__ == "setup" for name, _ in assignments(method)}
    ignored = _BOOKKEEPING | _PORT_BOOKKEEPING | {*changing} | (from_setup - kept.keys())
    if has_run:
        mutable = {name for name, value in vars(behaviour).items() if type(value) not in PLAIN and not callable(value)}
        ignored |= mutable - kept.keys()
    try:
        rebuilt = _construct(behaviour, arguments)
        different = _differences(behaviour, rebuilt) - ignored
        if different:  # what differs between two new objects, such as a time, is not a setting
            different -= _differences(rebuilt, _construct(behaviour, arguments)) - kept.keys()
    except Exception as error:
        names = ", ".join(f"'{name}'" for name in parameters(kind)) or "none"
        yield f"its arguments ({names}), since making it again from them raised {error_text(error)}"
        return
    for name in sorted(different):
        yield f"the argument '{kept[name]}'" if name in kept else f"the value of its attribute '{name}'"


def _construct(behaviour: Behaviour, arguments: dict[str, Any]) -> Behaviour:
    """Build a leaf as a brain would, but on a scratch blackboard, and without advancing the global random state."""
    kind, agent = type(behaviour), vars(behaviour).get(argument_attributes(behaviour).get("agent", ""))
    with random_state_restored():
        rebuilt: Behaviour = call_with(Tables({}, {}, {}), construct, kind, behaviour.name, agent, deepcopy(arguments))
    return rebuilt


def _differences(first: Behaviour, second: Behaviour) -> set[str]:
    ours, theirs = vars(first), vars(second)
    names = (ours.keys() | theirs.keys()) - _BOOKKEEPING
    return {name for name in names if name not in ours or name not in theirs or not alike(ours[name], theirs[name])}


def _shared_arguments(behaviour: Behaviour, owners: dict[int, Behaviour]) -> Iterator[str]:
    """The lists and dicts that a leaf shares with another, since a file gives each node its own copy."""
    for name, attribute in argument_attributes(behaviour).items():
        value = vars(behaviour)[attribute]
        if type(value) in (list, dict) and (owner := owners.setdefault(id(value), behaviour)) is not behaviour:
            yield f"the argument '{name}', which it shares with '{owner.name}'"
