"""Support for editing a node's port values: the list of ports, completions, suggestions and validation."""

from dataclasses import replace
from typing import Any

from bt_ai.authoring import key_usage
from bt_ai.document.dialect import KEY
from bt_ai.errors import Error, suggest
from bt_ai.nodes.conversion import bare, from_literal
from bt_ai.nodes.ports import Port
from bt_ai.plan.binding import bind, bind_script, clash, key_in
from bt_ai.plan.ignored_attributes import AUTOREMAPS
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.script.parser import WORD, parse

NAME, NOTE = Port("name", str, None), Port("_description", str, None)
_NO_PORTS = ("ID", NAME.name, NOTE.name)


def ports_of(plan: Plan, node: PlanNode) -> dict[str, Port]:
    """The node's declared ports, followed by a port for every other attribute that the file sets."""
    ports, written = dict(node.type.ports), list(node.element.attributes)
    if node.type.kind == "subtree":
        model = plan.library.subtree_models.get(node.element.get("ID"))
        ports = {"ID": Port("ID", str), **(model.ports if model else {})}
        flag = next((name for name in AUTOREMAPS if name in written), AUTOREMAPS[0])
        ports[flag] = Port(flag, bool, False, help="Share all other keys with the caller.")
    elif node.type.style == "declared":  # a model does not say whether a port without a default must be given
        ports = {name: replace(port, default=None) if port.required else port for name, port in ports.items()}
    elif node.type.style == "missing":  # take its ports from the other nodes with this tag
        same_type = (other.element for other in plan.nodes if other.type.tag == node.type.tag)
        written += [name for element in same_type for name in element.attributes if name[0] != "_"]
    if node.parent and (rating := node.parent.type.rated_by):
        ports[rating] = Port(rating, default=None, form="script", help=f"How {node.parent.type.tag} rates this child.")
    for name in written:
        if name not in _NO_PORTS:
            ports.setdefault(name, undeclared_port(name))
    return ports


def undeclared_port(name: str) -> Port:
    """A port for an attribute that the node's type does not declare."""
    if name in key_usage.SCRIPT_ATTRIBUTES:
        return Port(name, default=None, form="script")
    return Port(name, default=None, parameter=name)


def completions(plan: Plan, node: PlanNode, port: Port) -> list[str]:
    """The names that fit a port: keys, with the most recently written one first, and then senses."""
    if port.name == "ID":
        return sorted({*plan.library.trees, *plan.library.neighbours})
    types = _output_types(plan, node)
    others = key_usage.keys_used(other for other in plan.nodes if other.calls == node.calls and other is not node)
    model = plan.library.subtree_models.get(plan.definition.name) if not node.calls else None
    fixed = {*plan.declared.senses, *plan.declared.constants}
    keys = [*types, *sorted({*others, *node.scope.given, *(model.ports if model else ())} - fixed - types.keys())]
    if port.form == "script":
        return [*keys, *sorted(fixed)]
    senses = {} if port.writes else {name: sense.type for name, sense in sorted(plan.declared.senses.items())}
    return [name for name in (*keys, *senses) if not clash((types | senses).get(name, Any), port.type)]


def _output_types(plan: Plan, node: PlanNode) -> dict[str, Any]:
    """The type of each key that an output port writes before this node runs, latest first."""
    types: dict[str, Any] = {}
    for other in (other for other in reversed(plan.nodes[: node.index]) if other.calls == node.calls):
        for name, port in other.type.ports.items():
            if port.form in ("out", "inout") and (key := key_in(other.element.get(name), name)):
                types.setdefault(key, port.type)
    return types


def suggested_value(plan: Plan, node: PlanNode, port: Port) -> str:
    """A value for an empty port: for an output, a key of its name; for an object, the latest key of that type."""
    if port.form in ("out", "inout"):
        return "" if port.name in plan.declared.senses else f"{{{port.name}}}"
    if port.form not in ("value", "in") or bare(port.type) in (Any, str, int, float, bool):
        return ""
    kinds = _output_types(plan, node).items()
    fitting = (key for key, kind in kinds if bare(kind) not in (Any, str, int, float) and not clash(kind, port.type))
    return next((f"{{{key}}}" for key in fitting), "")


def with_braces(plan: Plan, node: PlanNode, port: Port, text: str) -> str:
    """The text with missing braces added, if it can only mean a key."""
    name = text.strip().removeprefix("{")
    if port.form not in ("value", "in", "out", "inout") or port.name in _NO_PORTS or not WORD.fullmatch(name):
        return text
    if text.lstrip().startswith("{") or (port.form == "out" and node.type.style != "declared"):
        return f"{{{name}}}"
    try:
        from_literal(text, port.type)
    except Error:
        return f"{{{name}}}" if name in completions(plan, node, port) else text
    return text


def validate(plan: Plan, node: PlanNode, port: Port, text: str) -> None:
    """Raise an `Error` that explains why the text is not a valid value for the port, if it is not."""
    if port.name in (NAME.name, NOTE.name):
        return
    if port.name == "ID" and text not in (trees := completions(plan, node, port)):
        raise Error(f"unknown subtree '{text}'", hint=suggest(text, trees))
    is_script = port.form == "script" and not (port.name in node.type.ports and KEY.fullmatch(text))
    if is_script:
        bind_script(text, node.scope)
    elif port.name in node.type.ports or (port.name != "ID" and port.type is not Any and not port.writes):
        bind(node.type, port, text, node.scope, node.document.dialect)
    elif node.type.style != "missing" and node.type.kind != "subtree" and port.name[0] != "_" and port.name != "memory":
        raise Error(f"{node.type.tag} has no such port", hint="empty it to remove it")
    if is_script:
        used = [name for name in parse(text).reads if name not in parse(text).writes]
    else:
        used = [] if port.writes else [key_in(text, port.name) or ""]
    known = completions(plan, node, Port("", form="script")) if any(used) else []
    for name in used:
        if name and name not in known and (hint := suggest(name, known, likeness=0.8)):
            raise Error(f"unknown name '{name}'", hint=hint)
