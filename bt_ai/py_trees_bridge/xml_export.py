"""Converting a py_trees tree to a tree file, through which it is saved, drawn and shown in the debugger."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from py_trees import composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard
from py_trees.common import ParallelPolicy

from bt_ai.builtin import BUILTIN, VARIANTS
from bt_ai.captured_values import capture
from bt_ai.document.dialect import EXPLICIT_TAGS
from bt_ai.document.document import Document
from bt_ai.document.element import escape, printable
from bt_ai.errors import Error
from bt_ai.nodes.conversion import value_text
from bt_ai.nodes.declaration import CHILD_COUNTS, Kind, NodeType, declare
from bt_ai.nodes.ports import Port
from bt_ai.nodes.py_trees_ports import has_ports
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library
from bt_ai.plan.node_models import model_lines
from bt_ai.plan.outline_builder import outline_of
from bt_ai.plan.plan import Plan
from bt_ai.plan.scope import Address, Constant
from bt_ai.py_trees_bridge.constructor_arguments import argument_attributes, is_data, literal_of

_RESERVED = (*EXPLICIT_TAGS, "SubTree", "SubTreePlus", "include", "import")
_POLICIES = {
    ParallelPolicy.SuccessOnAll: "success_on_all",
    ParallelPolicy.SuccessOnOne: "success_on_one",
    ParallelPolicy.SuccessOnSelected: "success_on_selected",
}


def walk(root: Behaviour) -> Iterator[Behaviour]:
    """Each behaviour just before its descendants, which is the order of an outline."""
    stack = [root]
    while stack:
        yield (behaviour := stack.pop())
        stack += reversed(behaviour.children)


def keys_of(behaviour: Behaviour, writing: bool) -> set[str]:
    """The absolute names of the keys that a behaviour has registered for writing, or else for reading."""
    return {
        client.remappings.get(key, key)
        for client in behaviour.blackboards
        for key in (client.write | client.exclusive if writing else client.read)
    }


class PyTreeDocument:
    """A py_trees tree as a document. Each class that a tree file lacks gets an entry in the TreeNodesModel.

    With `exact`, values are written so that they load again. Otherwise they are written for display.
    """

    def __init__(self, root: Behaviour, exact: bool = False) -> None:
        self.behaviours, self._exact = list(walk(root)), exact
        self.custom_types: dict[tuple[type, Kind], NodeType] = {}

    @cached_property
    def document(self) -> Document:
        name = escape(printable(self.behaviours[0].name) or "main")
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<root main_tree_to_execute="{name}">']
        lines += [f'  <BehaviorTree ID="{name}">', *self._lines(self.behaviours[0], "    "), "  </BehaviorTree>"]
        lines += model_lines(self.custom_types.values()) if self.custom_types else []
        return Document.parse("\n".join([*lines, "</root>", ""]))

    @cached_property
    def plan(self) -> Plan:
        library = Library(self.document)
        return build_plan(library, library.main(), Nodes())

    @cached_property
    def outline(self) -> Outline:
        outline = outline_of(self.plan)
        for node, behaviour in zip(outline.nodes, self.behaviours, strict=True):
            used = keys_of(behaviour, writing=True) | keys_of(behaviour, writing=False)
            node.keys = {key.rpartition("/")[2]: key.lstrip("/") for key in sorted(used)}
        return outline

    def _lines(self, behaviour: Behaviour, indent: str) -> list[str]:
        tag, values = self._tag_and_attributes(behaviour)
        attributes = "".join(f' {key}="{escape(printable(text))}"' for key, text in values.items())
        opening = f'{indent}<{tag} name="{escape(printable(behaviour.name))}"{attributes}'
        if not behaviour.children:
            return [f"{opening}/>"]
        below = [line for child in behaviour.children for line in self._lines(child, indent + "  ")]
        return [f"{opening}>", *below, f"{indent}</{tag}>"]

    def _tag_and_attributes(self, behaviour: Any) -> tuple[str, dict[str, str]]:
        stock = stock_class(behaviour)
        if stock is None:
            return self._custom_tag_and_attributes(behaviour)
        tag = stock.__name__
        if stock is composites.Parallel:
            policy = behaviour.policy
            values = {"policy": _POLICIES[type(policy)], "synchronise": value_text(bool(policy.synchronise))}
            selected = [at for at, child in enumerate(behaviour.children) if child in getattr(policy, "children", ())]
            return tag, values | ({"selected": value_text(selected)} if selected else {})
        if issubclass(stock, composites.Composite):
            return tag, {"memory": value_text(bool(behaviour.memory))}
        if stock is decorators.EternalGuard:
            function = getattr(behaviour.condition, "func", behaviour.condition)
            return tag, {"condition": _identifier(getattr(function, "__name__", "condition"))}
        arguments = _arguments(behaviour)
        return tag, {name: literal_of(value, type(value)) or value_text(value) for name, value in arguments.items()}

    def _custom_tag_and_attributes(self, behaviour: Any) -> tuple[str, dict[str, str]]:
        node, sources = self._type_of(behaviour), port_sources(behaviour)
        given = _arguments(behaviour) | {name: to.value for name, to in sources.items() if isinstance(to, Constant)}
        if self._exact:
            ports = _declared_ports(type(behaviour))
            texts = {name: literal_of(value, ports[name].type) for name, value in given.items() if name in ports}
            omitted = {name for name in texts if given[name] is None and ports[name].default is None}
            values = {name: text for name, text in texts.items() if text and name not in omitted}
        else:
            shown = {name: value for name, value in given.items() if is_data(value) and value is not None}
            values = {name: value_text(capture(value)) for name, value in shown.items()}
        values |= {name: f"{{{to.key}}}" for name, to in sources.items() if isinstance(to, Address)}
        values = {name: text for name, text in values.items() if name.isidentifier() and name not in ("name", "ID")}
        outputs = behaviour.output_ports() if has_ports(behaviour) else ()
        node.ports |= {name: Port(name, default=None, form="out" if name in outputs else "value") for name in values}
        return node.tag, values

    def _type_of(self, behaviour: Behaviour) -> NodeType:
        code, leaf = type(behaviour), not behaviour.children
        kind: Kind = "action" if leaf else "decorator" if isinstance(behaviour, decorators.Decorator) else "control"
        if (code, kind) not in self.custom_types:
            tag = _identifier("".join(word[:1].upper() + word[1:] for word in code.__name__.split("_")))
            tag += "Behaviour" if tag.lower() in self._taken_tags else ""
            while any(node.tag == tag for node in self.custom_types.values()):
                tag += "_"
            summary = printable(inspect.cleandoc(code.__doc__ or "").partition("\n")[0])
            children = CHILD_COUNTS.get(kind, (0, 0))
            self.custom_types[code, kind] = NodeType(tag, kind, description=summary, children=children)
        return self.custom_types[code, kind]

    @cached_property
    def _taken_tags(self) -> set[str]:
        """The tags that a custom class cannot have. Declared nodes override built-in ones, but not in a picture."""
        in_use = {stock.__name__ for stock in map(stock_class, self.behaviours) if stock}
        return {tag.lower() for tag in (*_RESERVED, *(in_use if self._exact else (*BUILTIN, *VARIANTS, "Selector")))}


def stock_class(behaviour: Any) -> type | None:
    """The py_trees composite or decorator that a behaviour ticks as, or None if tree files have no such node."""
    kind = type(behaviour)
    for flow in (composites.Sequence, composites.Selector):
        if kind.tick is flow.tick:
            return flow
    if kind.tick is composites.Parallel.tick and type(behaviour.policy) in _POLICIES:
        return composites.Parallel
    return kind if kind.__module__ == decorators.__name__ else None


def port_sources(behaviour: Any) -> dict[str, Address | Constant]:
    """The key or the constant to which each of its py_trees ports is connected."""
    if not has_ports(behaviour) or behaviour._blackboard_client is None:
        return {}
    sources: dict[str, Address | Constant] = {}
    for port in (*behaviour.input_ports(), *behaviour.output_ports()):
        key = behaviour._get_blackboard_key(port)
        if key == behaviour._constant_storage_key(port):
            sources[port] = Constant(Blackboard.storage.get(key))
        elif key != behaviour._default_port_storage_key(port):
            sources[port] = Address(key.removeprefix("/"), top=True)
    return sources


def _arguments(behaviour: Behaviour) -> dict[str, Any]:
    """A behaviour's constructor arguments, by port name."""
    kept = argument_attributes(behaviour).items()
    return {name.removesuffix("_"): vars(behaviour)[attribute] for name, attribute in kept if name[0] != "_"}


def _declared_ports(code: type) -> dict[str, Port]:
    try:
        return declare(code, "action", "Any").ports
    except Error:
        return {}


def _identifier(text: str) -> str:
    return re.sub(r"\W", "", text).lstrip("0123456789") or "Unnamed"
