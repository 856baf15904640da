"""What a signature and a docstring say about a node."""

import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, get_args, get_origin

from py_trees.behaviour import Behaviour

from bt_ai.errors import Error, SourceLocation
from bt_ai.nodes.context import Context
from bt_ai.nodes.ports import FORMS, REQUIRED, Port
from bt_ai.nodes.py_trees_ports import registered_tags
from bt_ai.status import Status

Kind = Literal["action", "condition", "control", "decorator", "subtree", "unknown"]
Style = Literal["function", "generator", "class", "behaviour", "inline", "declared", "missing"]
Origin = Literal["", "cpp", "cpp3", "py_trees", "bt_ai"]
MANY = sys.maxsize
CHILD_COUNTS = {"control": (1, MANY), "decorator": (1, 1), "unknown": (0, MANY)}


@dataclass(frozen=True, slots=True)
class Composite:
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
    results: Collection[Status] = ()
    """All that a leaf can return, where it declares that."""
    asks_again: bool = False
    rated_by: str = ""
    flow: Composite | None = None
    mapping: Mapping[Status, Status] | None = None
    """For a decorator that only renames its child's SUCCESS and FAILURE."""
    origin: Origin = ""
    """The library that defines a built-in node's meaning: BehaviorTree.CPP 4 or 3, py_trees or bt-ai. Else empty."""
    group: str = ""
    """The heading under which a built-in node is listed. It is for display only."""
    icon: str = ""
    aliases: tuple[str, ...] = ()
    """Other tags that mean this node."""


@dataclass(frozen=True, slots=True)
class Sense:
    name: str
    code: Callable[[Any], Any]
    type: Any
    description: str


def declare(code: Any, kind: Kind, tag: str | None) -> NodeType:
    name = "".join(word[:1].upper() + word[1:] for word in getattr(code, "__name__", "").split("_"))
    tag, *aliases = [tag] if tag else dict.fromkeys([*registered_tags(code), name])
    if not re.fullmatch(r"[^\W\d][\w-]*", tag):
        raise Error(f"'{tag or code}' cannot be a tag", location_of(code), 'give it one, as in name="Eat"')
    description, helps = read_docstring(code)
    node = NodeType(tag, kind, code=code, description=description, children=CHILD_COUNTS.get(kind, (0, 0)))
    node.aliases = tuple(aliases)
    _refuse_async_methods(node)
    if isinstance(code, Behaviour):
        raise Error(f"{tag} is one Behaviour, which agents cannot share", hint="register its class")
    if inspect.isclass(code) and issubclass(code, Behaviour):
        node.style = "behaviour"
        _declare_behaviour(node, helps)
        return node
    function = getattr(code, "tick", None) if inspect.isclass(code) else code
    if not callable(function) or is_async(function):
        hint = "give a function, a generator, a class with tick() or a py_trees Behaviour"
        raise Error(f"{tag} cannot be a node", location_of(code), hint)
    generator = any(map(inspect.isgeneratorfunction, layers(function)))
    node.style = "class" if inspect.isclass(code) else "generator" if generator else "function"
    parameters, result = annotated_parameters(function)
    parameters = parameters[inspect.isclass(code) :]
    if not parameters or parameters[0].annotation is Context or parameters[0].kind is inspect.Parameter.KEYWORD_ONLY:
        first = {"control": "its children", "decorator": "its child"}.get(kind, "the agent")
        raise Error(f"{tag} must take {first} as its first parameter", location_of(function))
    node.may_run = generator or (kind != "condition" and result is not bool)
    _declare_parameters(node, parameters[1:], helps)
    return node


def layers(function: Any) -> Iterator[Any]:
    """A callable and those that it wraps, from the outside in. For an object it is its `__call__`."""
    seen: list[Any] = []
    while function is not None and function not in seen:
        seen.append(function)
        plain = inspect.isroutine(function) or inspect.isclass(function) or isinstance(function, partial)
        yield function if plain else type(function).__call__
        function = getattr(function, "__wrapped__", None)


def is_async(function: Any) -> bool:
    outermost = next(layers(function))
    return inspect.iscoroutinefunction(outermost) or inspect.isasyncgenfunction(outermost)


def _refuse_async_methods(node: NodeType) -> None:
    """Nothing would await them, so they would silently not run."""
    names = ("halt", "setup", "initialise", "update", "terminate", "shutdown")
    for name in names if inspect.isclass(node.code) and issubclass(node.code, Behaviour) else names[:1]:
        if callable(method := getattr(node.code, name, None)) and is_async(method):
            raise Error(f"{node.tag}.{name} cannot be async", location_of(method), "write it as a plain method")


def _declare_parameters(node: NodeType, parameters: list[inspect.Parameter], helps: dict[str, str]) -> None:
    for parameter in parameters:
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        node.parameters += ((parameter.name, parameter.kind is parameter.KEYWORD_ONLY),)
        if parameter.annotation is not Context:
            port = _port(parameter, helps)
            if port.name in ("name", "ID") or port.name.startswith("_"):
                hint = "name, ID and names that start with _ belong to the tree format"
                raise Error(f"{node.tag} cannot have a port called '{port.name}'", location_of(node.code), hint)
            node.ports[port.name] = port


def _declare_behaviour(node: NodeType, helps: dict[str, str]) -> None:
    if node.kind not in ("action", "condition") or inspect.isabstract(node.code):
        raise Error(f"{node.tag} cannot be a node", location_of(node.code), "a Behaviour is a leaf, and needs update()")
    _declare_parameters(node, _constructor_parameters(node.code), helps)
    for name, about in getattr(node.code, "INPUT_PORTS", {}).items():
        default = about.default_value if about.has_default or not about.required else REQUIRED
        node.ports[name] = Port(name, about.data_type, default, "in", about.description)
    for name, about in getattr(node.code, "OUTPUT_PORTS", {}).items():
        node.ports[name] = Port(name, about.data_type, REQUIRED, "out", about.description)


def _constructor_parameters(cls: type) -> list[inspect.Parameter]:
    """A constructor with `**kwargs` is taken to hand them to its base class, whose arguments are then optional."""
    found: dict[str, inspect.Parameter] = {}
    for depth, init in enumerate(vars(base)["__init__"] for base in cls.__mro__ if "__init__" in vars(base)):
        parameters = annotated_parameters(init)[0][1:]
        parameters = [p for p in parameters if not (depth and (p.name.startswith("_") or p.name == "ID"))]
        for parameter in parameters:
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            inherited = depth and parameter.default is parameter.empty
            found.setdefault(parameter.name, parameter.replace(default=None) if inherited else parameter)
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            break
    own = ("name", "agent", "behaviour_class_name")
    return [parameter for name, parameter in found.items() if name not in own]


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


def location_of(code: Any) -> SourceLocation:
    compiled = getattr(code, "__code__", None)
    return SourceLocation(compiled.co_filename, compiled.co_firstlineno) if compiled else SourceLocation()
