"""Checks of `--cpp` for nodes. What BehaviorTree.CPP 4.10 refuses is an error, and what only 4.8 does a warning."""

import re
from collections.abc import Iterator

from bt_ai.builtin import BUILTIN
from bt_ai.checker import cpp_scripts
from bt_ai.checker.cpp_names import is_port_name, is_standard, name_problem, ports_left_out
from bt_ai.checker.node_set_choice import is_shipped_code
from bt_ai.document.dialect import CONDITIONS, EXPLICIT_TAGS, KEY, is_call, type_name
from bt_ai.errors import Problem
from bt_ai.nodes.conversion import bare
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address

_LITERALS = {
    "unsigned": (r"\d{1,9}|[0-3]\d{9}", "a whole number that is not negative"),
    "int": (r"-?(\d{1,9}|1\d{9})", "a whole number"),
    "double": (r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", "a number"),
    "bool": (r"[01]|true|True|TRUE|false|False|FALSE", "true or false"),
    "NodeStatus": (r"IDLE|RUNNING|SUCCESS|FAILURE|SKIPPED", "a status in capitals"),
}
_PORT_TYPES = {
    **dict.fromkeys(["msec", "delay_msec"], "unsigned"),
    **dict.fromkeys(["success_count", "failure_count", "max_failures", "num_cycles", "num_attempts"], "int"),
    **dict.fromkeys(["then_skip", "catch_on_halt", "_autoremap"], "bool"),
    **dict.fromkeys(["else", "if_empty"], "NodeStatus"),
}
_LOOP_TYPES = {"LoopInt": "int", "LoopDouble": "double", "LoopBool": "bool", "LoopString": "string"}
_QUEUE = "a queue of "


def plan_problems(plan: Plan) -> Iterator[Problem]:
    for node in plan.nodes:
        yield from _call_problems(plan, node) if is_call(node.element) else _type_problems(plan, node)
        yield from _script_problems(node)
        yield from _literal_problems(node)
        if type_name(node.element) == "ReactiveSequence":
            yield from _reactive_problems(node)
    yield from _names_used_twice(plan)
    yield from _keys_of_two_types(plan)


def _problem(node: PlanNode, message: str, hint: str, attribute: str = "", only_4_8: bool = False) -> Problem:
    place = node.document.location(node.element, attribute)
    if only_4_8:
        return Problem(f"BehaviorTree.CPP 4.8 {message}", place, hint, "warning")
    return Problem(f"BehaviorTree.CPP {message}", place, hint)


def _type_problems(plan: Plan, node: PlanNode) -> Iterator[Problem]:
    tag, declared = type_name(node.element), node.type
    if reason := name_problem(tag):
        yield _problem(node, f"refuses the node '{tag}', whose name {reason}", "rename it")
    elif declared.origin and is_standard(BUILTIN.get(tag)):
        known = BUILTIN[tag].ports
        for name in node.element.attributes:
            if name[0].isalpha() and name not in (*known, "name", "ID"):
                hint = f"its ports are {', '.join(known)}" if known else "it has none"
                yield _problem(node, f"has no port '{name}' on {tag}", hint, name)
        if tag == "TryCatch":
            yield _problem(node, "has no TryCatch", "it came in 4.9", only_4_8=True)
    elif declared.origin or (is_shipped_code(declared.code) and tag not in plan.library.models):
        hint = f"write {declared.tag}" if is_standard(declared) else "replace it, or write it in C++ and register it"
        yield _problem(node, f"has no node {tag}", hint)


def _call_problems(plan: Plan, node: PlanNode) -> Iterator[Problem]:
    element = node.element
    if element.tag != "SubTree":
        yield _problem(node, f"has no node {element.tag}", "write SubTree")
    if (name := element.get("ID")) in plan.library.borrowed and node.document is plan.library.document:
        message = f"BehaviorTree.CPP finds '{name}' only if the program registers its file too"
        yield Problem(message, node.location, f"or include {plan.library.trees[name].document.file}", "warning")
    for port in ports_left_out(element, plan.library.subtree_models.get(element.get("ID"))):
        hint = f'add {port.name}="{{{port.name}}}", or give the port a default that is not empty'
        yield _problem(node, f"needs the port '{port.name}' in each call of '{element.get('ID')}'", hint)
    for name in element.attributes:
        if name.startswith("__") or not (is_port_name(name) or name in ("ID", "name") or name[0] == "_"):
            place = node.document.location(element, name)
            hint = "write _autoremap" if name[0] == "_" else "its ports start with an ASCII letter, and have no . or :"
            yield Problem(f"BehaviorTree.CPP ignores '{name}'", place, hint, "warning")


def _script_problems(node: PlanNode) -> Iterator[Problem]:
    for name, text in node.element.attributes.items():
        port = node.type.ports.get(name)
        if name in CONDITIONS or (port and port.form == "script"):
            for what, hint in cpp_scripts.problems(text):
                yield _problem(node, f"cannot read {what}", hint, name)
            for what, hint in cpp_scripts.problems_before_4_9(text):
                yield _problem(node, f"cannot read {what}", hint, name, only_4_8=True)


def _cpp_type(node: PlanNode, name: str) -> str:
    """The C++ type of a port of a standard node, or nothing where it takes any."""
    if not is_standard(node.type) or (name == "_autoremap") != (node.type.kind == "subtree"):
        return ""
    if (item := _LOOP_TYPES.get(node.type.tag)) and name in ("queue", "value"):
        return _QUEUE + item if name == "queue" else item.replace("string", "")
    return _PORT_TYPES.get(name, "") if name in (*node.type.ports, "_autoremap") else ""


def _literal_problems(node: PlanNode) -> Iterator[Problem]:
    for name, text in node.element.attributes.items():
        kind, port = _cpp_type(node, name), node.type.ports.get(name)
        if port and not node.type.origin and not port.writes and bare(port.type) is bool:
            kind = "bool"
        items = [text]
        if kind.startswith(_QUEUE):
            kind, items = kind.removeprefix(_QUEUE), text.removesuffix(";").split(";") if text else []
        if kind in _LITERALS and not KEY.fullmatch(text):
            pattern, wanted = _LITERALS[kind]
            if wrong := [item for item in items if not re.fullmatch(pattern, item, re.ASCII)]:
                hint = f"write {wanted}" if text else "remove the attribute"
                yield _problem(node, f"cannot read '{wrong[0]}' for {name}", hint, name)


def _reactive_problems(node: PlanNode) -> Iterator[Problem]:
    for child in node.children:
        if child.element.tag in EXPLICIT_TAGS:
            message = f"refuses <{child.element.tag} ID=...> directly below a ReactiveSequence"
            yield _problem(child, message, f"write <{type_name(child.element)}>")
    for child in [child for child in node.children if child.element.tag == "AsyncSequence"][1:]:
        yield _problem(child, "takes only one AsyncSequence below a ReactiveSequence", "put them under a Sequence")


def _names_used_twice(plan: Plan) -> Iterator[Problem]:
    first: dict[tuple[tuple[int, ...], str], PlanNode] = {}
    for node in (node for node in plan.nodes if is_call(node.element) and "name" in node.element.attributes):
        if not (name := node.element.get("name")) and not node.calls:
            yield _problem(node, "refuses an empty name on a SubTree", "remove the attribute", "name")
        elif (other := first.setdefault((node.calls, name), node)) is not node:
            hint = f"the other is at line {other.element.line}"
            yield _problem(node, f"refuses two SubTree nodes named '{name}' in one tree", hint, "name")


def _keys_of_two_types(plan: Plan) -> Iterator[Problem]:
    first: dict[Address, tuple[str, PlanNode]] = {}
    for node in plan.nodes:
        for name, binding in node.bindings.items():
            if isinstance(binding, Address) and (kind := _cpp_type(node, name)):
                known, owner = first.setdefault(binding, (kind, node))
                if known != kind:
                    hint = f"{owner.type.tag} at line {owner.element.line} uses it as {known}: use two keys"
                    yield _problem(node, f"cannot use the key '{binding.key}' as {kind} too", hint, name)
