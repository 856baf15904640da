"""A py_trees tree as a tree file, which is how it is saved, drawn and shown in the debugger."""

import inspect
import re
from collections.abc import Iterator
from enum import Enum
from functools import cache, cached_property
from typing import Any

from py_trees import composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy

from bt_ai.builtin import BUILTIN, VARIANTS
from bt_ai.document.dialect import EXPLICIT_TAGS
from bt_ai.document.document import Document
from bt_ai.document.element import escape, printable
from bt_ai.nodes.conversion import value_text
from bt_ai.nodes.declaration import CHILD_COUNTS, Kind, NodeType
from bt_ai.nodes.ports import Port
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.builder import build_plan
from bt_ai.plan.describe import outline_of
from bt_ai.plan.library import Library
from bt_ai.plan.models import model_lines
from bt_ai.plan.plan import Plan

_TAKEN = {tag.lower() for tag in (*BUILTIN, *VARIANTS, *EXPLICIT_TAGS, "Selector", "SubTreePlus", "include", "import")}
_POLICIES = {
    ParallelPolicy.SuccessOnAll: "success_on_all",
    ParallelPolicy.SuccessOnOne: "success_on_one",
    ParallelPolicy.SuccessOnSelected: "success_on_selected",
}


def walk(root: Behaviour) -> Iterator[Behaviour]:
    """Each behaviour just before its descendants, which is the order of an outline."""
    waiting = [root]
    while waiting:
        yield (behaviour := waiting.pop())
        waiting += reversed(behaviour.children)


def keys_of(behaviour: Behaviour, writing: bool) -> set[str]:
    """Where in py_trees' storage the keys are that it has registered to write, or to read."""
    return {
        client.remappings.get(key, key)
        for client in behaviour.blackboards
        for key in (client.write | client.exclusive if writing else client.read)
    }


class Portrait:
    """The tree as it is now. A class that is not py_trees' stock gets an entry in the file's TreeNodesModel."""

    def __init__(self, root: Behaviour) -> None:
        self.behaviours = list(walk(root))
        self._own: dict[tuple[type, Kind], NodeType] = {}

    @cached_property
    def document(self) -> Document:
        name = escape(printable(self.behaviours[0].name) or "main")
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<root main_tree_to_execute="{name}">']
        lines += [f'  <BehaviorTree ID="{name}">', *self._lines(self.behaviours[0], "    "), "  </BehaviorTree>"]
        lines += model_lines(self._own.values()) if self._own else []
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
        tag, values = self._spell(behaviour)
        attributes = "".join(f' {key}="{escape(printable(text))}"' for key, text in values.items())
        opening = f'{indent}<{tag} name="{escape(printable(behaviour.name))}"{attributes}'
        if not behaviour.children:
            return [f"{opening}/>"]
        below = [line for child in behaviour.children for line in self._lines(child, indent + "  ")]
        return [f"{opening}>", *below, f"{indent}</{tag}>"]

    def _spell(self, behaviour: Any) -> tuple[str, dict[str, str]]:
        for flow in (composites.Sequence, composites.Selector):
            if type(behaviour).tick is flow.tick:
                return flow.__name__, {"memory": value_text(bool(behaviour.memory))}
        if type(behaviour).tick is composites.Parallel.tick and type(policy := behaviour.policy) in _POLICIES:
            values = {"policy": _POLICIES[type(policy)], "synchronise": value_text(policy.synchronise)}
            chosen = [at for at, child in enumerate(behaviour.children) if child in getattr(policy, "children", ())]
            return "Parallel", values | ({"selected": value_text(chosen)} if chosen else {})
        values, tag = _arguments(behaviour), type(behaviour).__name__
        if type(behaviour) is decorators.EternalGuard:
            function = getattr(behaviour.condition, "func", behaviour.condition)
            return tag, {"condition": _word(getattr(function, "__name__", "condition"))}
        if type(behaviour) is decorators.Condition:
            return tag, {"status": behaviour.succeed_status.name}
        if type(behaviour).__module__ == decorators.__name__:
            return tag, values
        node = self._type_of(behaviour)
        node.ports |= {name: Port(name, default=None) for name in values}
        return node.tag, values

    def _type_of(self, behaviour: Behaviour) -> NodeType:
        code, leaf = type(behaviour), not behaviour.children
        kind: Kind = "action" if leaf else "decorator" if isinstance(behaviour, decorators.Decorator) else "control"
        if (code, kind) not in self._own:
            tag = _word(code.__name__) + ("Behaviour" if code.__name__.lower() in _TAKEN else "")
            while any(node.tag == tag for node in self._own.values()):
                tag += "_"
            summary = printable(inspect.cleandoc(code.__doc__ or "").partition("\n")[0])
            self._own[code, kind] = NodeType(tag, kind, description=summary, children=CHILD_COUNTS.get(kind, (0, 0)))
        return self._own[code, kind]


def _arguments(behaviour: Behaviour) -> dict[str, str]:
    """The constructor's arguments that it kept under their own names, and that a file can hold."""
    kept = {name: vars(behaviour).get(name) for name in _parameters(type(behaviour).__init__)}
    plain = {name: value for name, value in kept.items() if isinstance(value, bool | int | float | str | Enum)}
    return {name: value.name if isinstance(value, Enum) else value_text(value) for name, value in plain.items()}


@cache
def _parameters(constructor: Any) -> list[str]:
    return [name for name in inspect.signature(constructor).parameters if name not in ("name", "ID") and name[0] != "_"]


def _word(text: str) -> str:
    return re.sub(r"\W", "", text).lstrip("0123456789") or "Unnamed"
