"""Builds the outline of a plan, with a label for each node."""

import re

from bt_ai.document.dialect import CONDITIONS
from bt_ai.nodes.conversion import value_text
from bt_ai.nodes.declaration import Sense
from bt_ai.nodes.ports import REQUIRED
from bt_ai.outline import Outline, OutlineNode
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.plan.scope import Address
from bt_ai.status import SUCCESS

_FIELD = re.compile(r"\{(\w+)\}")
ICONS = {"action": "▸", "condition": "◆", "control": "☰", "decorator": "◇", "unknown": "?"}


def outline_of(plan: Plan) -> Outline:
    nodes = [describe(node, plan) for node in plan.nodes]
    return Outline(plan.definition.name, nodes, plan.definition.element.get("_description"))


def describe(node: PlanNode, plan: Plan) -> OutlineNode:
    element, declared = node.element, node.type
    ports = {k: v for k, v in element.attributes.items() if k not in ("ID", "name", "memory") and k[0] != "_"}
    values = {name: value_text(port.default) for name, port in declared.ports.items() if port.default is not REQUIRED}
    values |= ports
    label = _FIELD.sub(lambda field: values.get(field[1], "…"), declared.label) or declared.tag
    callee = plan.library.trees.get(element.get("ID")) if declared.kind == "subtree" else None
    if declared.kind == "subtree":
        label = element.get("ID") or label
    name = element.get("name")
    details = [label] if name and name.lower() != label.lower() and not declared.flow else []
    details += [f"{port}: {text}" for port, text in ports.items() if f"{{{port}}}" not in declared.label]
    shown = (*CONDITIONS, node.parent.type.rated_by if node.parent else "")
    keys = {used: source.key for _, used, source, _ in node.accesses() if isinstance(source, Address)}
    keys |= {used: source.name for _, used, source, _ in node.accesses() if isinstance(source, Sense)}
    return OutlineNode(
        index=node.index,
        key=(*node.calls, element.id),
        tag=declared.tag,
        kind=declared.kind,
        title=name or label,
        file=node.document.file,
        line=element.line,
        parent=node.parent.index if node.parent else -1,
        children=[child.index for child in node.children],
        name=name,
        details=details,
        conditions={k: v for k, v in element.attributes.items() if k in shown and v.strip()},
        ports=ports,
        keys=keys,
        flow="" if not declared.flow else "sequence" if declared.flow.proceed is SUCCESS else "fallback",
        reactive=bool(declared.flow and not declared.flow.memory),
        missing=declared.style == "missing" or (declared.kind == "subtree" and not callee),
        icon=declared.icon or ICONS[declared.kind],
        note=element.get("_description") or (callee.element.get("_description") if callee else ""),
        scope=node.scope.path,
        tree=element.get("ID") if declared.kind == "subtree" else "",
    )
