"""The checks that a match makes before it starts: the errors of `bt-ai check` that loading a tree does not find."""

from collections.abc import Iterable, Mapping

from bt_ai.checker.check import check_library
from bt_ai.checker.unknown_names import unknown_names
from bt_ai.document.dialect import is_call
from bt_ai.engine.tree import Tree
from bt_ai.errors import raise_errors
from bt_ai.match.world import Member, Setup


def require_no_errors(setup: Setup, members: Iterable[Member], trees: Mapping[str, Tree | None]) -> None:
    """Check each unit's tree. A key that the scenario gives to the unit is not an unknown name."""
    checked: set[tuple[Tree, frozenset[str]]] = set()
    for member in members:
        if tree := trees.get(member.name):
            later = (key for table in setup.given if table.unit in ("", member.name) for key in table.set)
            if (case := (tree, frozenset([*member.unit.blackboard, *later]))) not in checked:
                checked.add(case)
                _check(*case)


def _check(tree: Tree, given: frozenset[str]) -> None:
    plan = tree.plan
    raise_errors(unknown_names(plan, given))
    reached = {plan.definition.name, *(node.element.get("ID") for node in plan.nodes if is_call(node.element))}
    if any(other.name not in reached for other in plan.library.own_trees()):
        already_checked = set(unknown_names(plan))
        raise_errors(
            problem for problem in check_library(plan.library, plan.declared) if problem not in already_checked
        )
