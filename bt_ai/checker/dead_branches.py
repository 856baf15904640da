"""Warnings for branches that can never run, or that are halted again and again.

Where the answer depends on code or on the blackboard, every result counts as possible, so a warning is no guess. The
one exception is a generator, which is taken to yield before it succeeds.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from bt_ai.builtin.core import SequentialControl
from bt_ai.errors import Problem
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Constant
from bt_ai.script.parser import Script
from bt_ai.status import FAILURE, RUNNING, SKIPPED, SUCCESS, Status

Results = frozenset[Status]
_SUCCEEDS, _FAILS, _RUNS, _SKIPS = (frozenset({status}) for status in (SUCCESS, FAILURE, RUNNING, SKIPPED))
_ENDS = _SUCCEEDS | _FAILS
_ANY = _ENDS | _RUNS
_GUARDS = {"_failureIf": _FAILS, "_successIf": _SUCCEEDS, "_skipIf": _SKIPS, "_while": _SKIPS}
_VERBS = {SUCCESS: "succeeds", FAILURE: "fails"}


def branch_warnings(plan: Plan) -> Iterator[Problem]:
    ever, at_once = _outcomes(plan, first_tick=False), _outcomes(plan, first_tick=True)
    for node in plan.nodes:
        if len(node.children) > 1:
            yield from _dead_branches(node, ever)
            if node.type.flow and not node.type.flow.memory:
                yield from _restarts(node, node.type.flow.proceed, ever, at_once)


def _dead_branches(node: PlanNode, ever: Sequence[Results]) -> Iterator[Problem]:
    def dead(branch: PlanNode, why: str, hint: str) -> Problem:
        return Problem(f"{branch.name} can never run: {why}", branch.location, hint, "warning")

    def never(child: PlanNode, status: Status) -> str:
        return f"{child.name} at line {child.element.line} never {_VERBS[status]}"

    if proceed := _proceed(node):
        for child, following in zip(node.children, node.children[1:], strict=False):
            if not ever[child.index] & {proceed, SKIPPED}:
                yield dead(following, never(child, proceed), f"move {child.name} to the end, or give it a condition")
                return
    elif _builtin(node) in ("IfThenElse", "WhileDoElse"):
        for branch, status in zip(node.children[1:], _VERBS, strict=False):
            if status not in ever[node.children[0].index]:
                yield dead(branch, never(node.children[0], status), "the first child should be a condition")
    elif _builtin(node).startswith("Switch"):
        cases = [_literal(node, f"case_{number + 1}") for number in range(len(node.children) - 1)]
        for position, case in enumerate(cases):
            if case is not None and case in cases[:position]:
                yield dead(node.children[position], f"an earlier case is also '{case}'", "change one of the two")


def _restarts(
    node: PlanNode, proceed: Status, ever: Sequence[Results], at_once: Sequence[Results]
) -> Iterator[Problem]:
    halted = None
    for child in reversed(node.children):
        if halted and proceed in ever[child.index] and not at_once[child.index] & {proceed, SKIPPED}:
            message = f"{child.name} takes several ticks and starts again each time, so it keeps halting {halted.name}"
            remedy = "Sequence" if proceed is SUCCESS else "Fallback"
            yield Problem(message, child.location, f"put the two under a {remedy}, which has memory", "warning")
        if RUNNING in ever[child.index]:
            halted = child


def _outcomes(plan: Plan, first_tick: bool) -> list[Results]:
    """The results that each node can give: at all or, with `first_tick`, on the tick on which it starts."""
    found = [_ANY] * len(plan.nodes)
    for node in reversed(plan.nodes):
        results = _own(node, [found[child.index] for child in node.children], first_tick)
        for name in node.scripts:
            results |= _GUARDS.get(name, results)
        found[node.index] = results | _SKIPS if node.can_skip else results
    return found


def _own(node: PlanNode, children: list[Results], first_tick: bool) -> Results:
    declared = node.type
    if children and (proceed := _proceed(node)):
        return _in_order(children, proceed, getattr(declared.code, "pauses", False), first_tick)
    if children and declared.mapping is not None:
        return frozenset(declared.mapping.get(status, status) for status in children[0])
    if declared.style == "generator" and first_tick and not children and not declared.origin:
        return frozenset(declared.results or _ANY) - _SUCCEEDS
    if declared.results:
        return frozenset(declared.results)
    match _builtin(node), children:
        case "ScriptCondition", _ if isinstance(script := node.bindings.get("code"), Script):
            fixed = script.term.form == "literal" and not isinstance(script.term.value, str)
            return _ENDS if not fixed else _SUCCEEDS if script.term.value else _FAILS
        case "Sleep", _:
            return _RUNS if first_tick and _literal(node, "msec") else _SUCCEEDS | _RUNS
        case "Delay", [child]:
            return _RUNS if first_tick else child | _RUNS
        case "Timeout", [child]:
            return child | _FAILS
        case "KeepRunningUntilFailure", [child]:
            return child & _FAILS | _RUNS
        case "Repeat", [child]:
            return _again(child, _SUCCEEDS, _literal(node, "num_cycles", "num_success"), first_tick)
        case "RetryUntilSuccessful", [child]:
            return _again(child, _FAILS, _literal(node, "num_attempts"), first_tick)
    runs = declared.may_run or any(RUNNING in child for child in children) or declared.kind == "subtree"
    return _ANY if runs else _ENDS


def _in_order(children: list[Results], proceed: Status, pauses: bool, first_tick: bool) -> Results:
    results = _RUNS if pauses and len(children) > 1 else frozenset()
    for child in children:
        results |= child - {proceed, SKIPPED}
        waits = pauses and first_tick and len(children) > 1 and not any(SKIPPED in other for other in children)
        if waits or not child & {proceed, SKIPPED}:
            return results
    return results | {proceed}


def _again(child: Results, again: Results, times: int | None, first_tick: bool) -> Results:
    if not times:
        return child | again | _RUNS
    return (child - again if times == -1 or (first_tick and times > 1) else child) | _RUNS


def _proceed(node: PlanNode) -> Status | None:
    """The result that leads on to the next child, where the node is a sequence or a fallback of any kind."""
    if node.type.flow:
        return node.type.flow.proceed
    in_order = node.type.style == "class" and issubclass(node.type.code, SequentialControl)
    return node.type.code.proceed if in_order else None


def _builtin(node: PlanNode) -> str:
    return node.type.tag if node.type.origin else ""


def _literal(node: PlanNode, *ports: str) -> Any:
    return next((found.value for port in ports if isinstance(found := node.bindings.get(port), Constant)), None)
