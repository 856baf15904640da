"""What a signature and a docstring say about a node."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args, get_origin

from py_trees.behaviour import Behaviour

from bt_ai.errors import Error, Place
from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import FORMS, REQUIRED, Port
from bt_ai.status import Status

Kind = Literal["action", "condition", "control", "decorator", "subtree", "unknown"]
Style = Literal["function", "generator", "class", "behaviour", "inline", "declared", "missing"]
MANY = sys.maxsize
CHILD_COUNTS = {"control": (1, MANY), "decorator": (1, 1), "unknown": (0, MANY)}


@dataclass(frozen=True, slots=True)
class Flow:
    """A sequence or a fallback: what the compiler writes out, and what py_trees has in stock."""

    proceed: Status
    """The result of a child that leads on to the next one."""
    memory: bool


@dataclass(eq=False, slots=True)
class NodeType:
    """One kind of node. Loader, checker, palette and reference all read this."""

    tag: str
    kind: Kind
    style: Style = "declared"
    """`inline` nodes are written out by the compiler. `declared` ones have no code, and `missing` ones nothing."""
    code: Any = None
    ports: dict[str, Port] = field(default_factory=dict)
    parameters: tuple[tuple[str, bool], ...] = ()
    """After the first: each parameter's name, and whether it must be given by keyword."""
    description: str = ""
    label: str = ""
    children: tuple[int, int] = (0, 0)
    may_skip: bool = False
    may_run: bool = True
    asks_again: bool = False
    rated_by: str = ""
    flow: Flow | None = None
    mapping: Mapping[Status, Status] | None = None
    """For a decorator that only renames its child's SUCCESS and FAILURE."""
    group: str = ""
    """The heading under which a built-in node is listed."""
    icon: str = ""


@dataclass(frozen=True, slots=True)
class Sense:
    name: str
    code: Callable[[Any], Any]
    type: Any
    description: str


def declare(code: Any, kind: Kind, tag: str | None) -> NodeType:
    name = getattr(code, "__name__", "")
    tag = tag or "".join(word[:1].upper() + word[1:] for word in name.split("_"))
    if not re.fullmatch(r"[^\W\d][\w-]*", tag):
        raise Error(f"'{tag or code}' cannot be a tag", place_of(code), 'give it one, as in name="Eat"')
    description, helps = read_docstring(code)
    node = NodeType(tag, kind, code=code, description=description, children=CHILD_COUNTS.get(kind, (0, 0)))
    if isinstance(code, Behaviour):
        raise Error(f"{tag} is one Behaviour, which agents cannot share", hint="register its class")
    if inspect.isclass(code) and issubclass(code, Behaviour):
        node.style = "behaviour"
        _declare_behaviour(node, helps)
        return node
    function = getattr(code, "tick", None) if inspect.isclass(code) else code
    if not callable(function) or inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        hint = "give a function, a generator, a class with tick() or a py_trees Behaviour"
        raise Error(f"{tag} cannot be a node", place_of(code), hint)
    generator = inspect.isgeneratorfunction(inspect.unwrap(function))
    node.style = "class" if inspect.isclass(code) else "generator" if generator else "function"
    parameters, result = annotated_parameters(function)
    parameters = parameters[inspect.isclass(code) :]
    if not parameters or parameters[0].annotation is Context or parameters[0].kind is inspect.Parameter.KEYWORD_ONLY:
        first = {"control": "its children", "decorator": "its child"}.get(kind, "the agent")
        raise Error(f"{tag} must take {first} as its first parameter", place_of(function))
    node.may_run = generator or (kind != "condition" and result is not bool)
    _declare_parameters(node, parameters[1:], helps)
    return node


def _declare_parameters(node: NodeType, parameters: list[inspect.Parameter], helps: dict[str, str]) -> None:
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        node.parameters += ((parameter.name, parameter.kind is parameter.KEYWORD_ONLY),)
        if parameter.annotation is not Context:
            port = _port(parameter, helps)
            if port.name in ("name", "ID") or port.name.startswith("_"):
                hint = "name, ID and names that start with _ belong to the tree format"
                raise Error(f"{node.tag} cannot have a port called '{port.name}'", place_of(node.code), hint)
            node.ports[port.name] = port


def _declare_behaviour(node: NodeType, helps: dict[str, str]) -> None:
    if node.kind not in ("action", "condition") or inspect.isabstract(node.code):
        raise Error(f"{node.tag} cannot be a node", place_of(node.code), "a Behaviour is a leaf, and needs update()")
    own = ("name", "agent", "behaviour_class_name")
    _declare_parameters(node, [p for p in annotated_parameters(node.code.__init__)[0][1:] if p.name not in own], helps)
    for name, about in getattr(node.code, "INPUT_PORTS", {}).items():
        default = about.default_value if about.has_default or not about.required else REQUIRED
        node.ports[name] = Port(name, about.data_type, default, "in", about.description)
    for name, about in getattr(node.code, "OUTPUT_PORTS", {}).items():
        node.ports[name] = Port(name, about.data_type, REQUIRED, "out", about.description)


def _port(parameter: inspect.Parameter, helps: dict[str, str]) -> Port:
    default = REQUIRED if parameter.default is parameter.empty else parameter.default
    kind = parameter.annotation
    if kind is parameter.empty:
        kind = type(default) if type(default) in (bool, int, float, str) else Any
    handles = [member for member in (kind, *get_args(kind)) if (get_origin(member) or member) in list(FORMS)]
    form = FORMS[get_origin(handles[0]) or handles[0]] if handles and get_origin(kind) is not Annotated else "value"
    if form != "value":
        kind = next(iter(get_args(handles[0])), Any)
    name = parameter.name.removesuffix("_")
    return Port(name, kind, default, form, helps.get(name) or helps.get(parameter.name, ""), parameter.name)


def annotated_parameters(function: Any) -> tuple[list[inspect.Parameter], Any]:
    """A function's parameters and result type. An annotation whose names exist only for type checkers is `Any`."""
    scope = {**_FALLBACK_NAMES, **getattr(inspect.unwrap(function), "__globals__", {})}

    def resolved(annotation: Any) -> Any:
        try:
            return eval(annotation, scope, _Unknown(scope)) if isinstance(annotation, str) else annotation
        except (AttributeError, TypeError):
            return Any

    signature = inspect.signature(function)
    parameters = [p.replace(annotation=resolved(p.annotation)) for p in signature.parameters.values()]
    return parameters, Any if signature.return_annotation is signature.empty else resolved(signature.return_annotation)


_FALLBACK_NAMES = {"Context": Context, **{handle.__name__: handle for handle in FORMS}}


class _Unknown(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return getattr(sys.modules["builtins"], name, Any)


def read_docstring(code: Any) -> tuple[str, dict[str, str]]:
    """The description, and what an `Args:` section says of each port."""
    description, _, arguments = inspect.cleandoc(code.__doc__ or "").partition("Args:\n")
    entries = re.findall(r"^( +)(\w+): (.*(?:\n\1 +.*)*)", arguments, re.MULTILINE)
    paragraphs = (" ".join(paragraph.split()) for paragraph in description.strip().split("\n\n"))
    return "\n\n".join(paragraphs), {name: " ".join(text.split()) for _, name, text in entries}


def place_of(code: Any) -> Place:
    compiled = getattr(code, "__code__", None)
    return Place(compiled.co_filename, compiled.co_firstlineno) if compiled else Place()
