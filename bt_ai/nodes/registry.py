"""`Nodes`: a registry of the nodes, senses and enums that trees can use."""

import inspect
from collections.abc import Callable, Collection
from enum import Enum
from typing import Any, TypedDict, TypeVar, Unpack, overload

from bt_ai.errors import Error
from bt_ai.nodes.declaration import (
    Kind,
    NodeType,
    Sense,
    annotated_parameters,
    declare,
    is_async,
    location_of,
    read_docstring,
    wrapped_callables,
)
from bt_ai.script.parser import WORD
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

Code = TypeVar("Code", bound=Callable[..., Any])
EnumType = TypeVar("EnumType", bound=type[Enum])


class Options(TypedDict, total=False):
    name: str
    """The tag. By default it is the Python name in PascalCase."""
    label: str
    """What pictures show, with `{port}` filled in."""
    children: tuple[int, int]
    """The least and the most children of a control."""
    may_skip: bool
    """Set it where a control or decorator returns SKIPPED although no child did."""
    may_run: bool
    """Clear it where a node never returns RUNNING unless a child does. Only the checker reads it."""
    results: Collection[Status]
    """All the results that a leaf can give, such as `[Status.RUNNING]` for one that never ends. For the checker."""
    asks_again: bool
    """Set it where a parent goes on running and ticks a child again that was skipped. A Repeat then keeps its count."""
    rated_by: str
    """The attribute, such as `_score`, in which each child of a control may carry a script for `Child.rating`."""
    icon: str
    """One character for pictures."""


class _Declarer:
    """The decorator behind `@nodes.action`, `@nodes.action(name="Eat")` and `nodes.action(function)`."""

    def __init__(self, nodes: "Nodes", kind: Kind) -> None:
        self._nodes, self._kind = nodes, kind

    @overload
    def __call__(self, code: Code, /, **options: Unpack[Options]) -> Code: ...
    @overload
    def __call__(self, /, **options: Unpack[Options]) -> Callable[[Code], Code]: ...
    def __call__(self, code: Any = None, /, **options: Unpack[Options]) -> Any:
        if code is None:
            return lambda later: self(later, **options)
        node = declare(code, self._kind, options.pop("name", None))
        for option, value in options.items():
            if option not in Options.__annotations__:
                raise TypeError(f"{self._kind}() has no option {option!r}")
            setattr(node, option, value)
        if "results" in options:
            _check_results(node)
        self._nodes.add(node)
        return code


def _check_results(node: NodeType) -> None:
    results = node.results if isinstance(node.results, list | tuple | set | frozenset) else ()
    if node.children[1] or not results or any(result not in (SUCCESS, FAILURE, RUNNING) for result in results):
        hint = "give a leaf a list such as results=[Status.SUCCESS, Status.RUNNING]"
        raise Error(f"{node.tag} cannot have the results {node.results}", location_of(node.code), hint)
    node.may_run = RUNNING in results


class Nodes:
    """The senses and nodes that trees may use, besides the built-in ones. `Nodes(a, b)` joins other sets.

    A leaf takes the agent first; a decorator takes its `Child`, and a control a sequence of them. Each may be a
    function, a generator whose every `yield` is a tick of RUNNING, or a class with `tick` and optionally `halt`, of
    which each agent gets one instance for each place in the tree. A leaf may also be a py_trees Behaviour class.
    """

    def __init__(self, *others: "Nodes") -> None:
        self.types: dict[str, NodeType] = {}
        self.senses: dict[str, Sense] = {}
        self.constants: dict[str, Enum] = {}
        self.action = _Declarer(self, "action")
        """Decorator that declares a function, generator or class as an action."""
        self.condition = _Declarer(self, "condition")
        """Decorator that declares a function as a condition."""
        self.control = _Declarer(self, "control")
        """Decorator that declares a node with several children."""
        self.decorator = _Declarer(self, "decorator")
        """Decorator that declares a node with one child."""
        for other in others:
            for node in other.types.values():
                self.add(node)
            for sense in other.senses.values():
                self._add_name(self.senses, sense.name, sense)
            for name, member in other.constants.items():
                self._add_name(self.constants, name, member)

    def add(self, node: NodeType) -> None:
        """Add a node type that has already been declared. Its tag must be new."""
        if (known := self.types.setdefault(node.tag, node)) is not node:
            where = f" at {location_of(known.code)}" if location_of(known.code).file else ""
            raise Error(f"{node.tag} is already declared{where}", location_of(node.code), "give this one another name")

    @overload
    def sense(self, code: Code, /, *, name: str = "") -> Code: ...
    @overload
    def sense(self, /, *, name: str = "") -> Callable[[Code], Code]: ...
    def sense(self, code: Any = None, /, *, name: str = "") -> Any:
        """Declare a value that scripts and ports read by name. It takes the agent, and changes nothing."""
        if code is None:
            return lambda later: self.sense(later, name=name)
        name = name or getattr(code, "__name__", "")
        parameters, result = annotated_parameters(code)
        if not WORD.fullmatch(name):
            raise Error(
                f"'{name}' cannot be read in a script", location_of(code), 'name the sense, as in name="hunger"'
            )
        if not parameters or any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters[1:]):
            raise Error(f"the sense {name} must take the agent and nothing else", location_of(code))
        if is_async(code) or inspect.isgeneratorfunction(next(wrapped_callables(code))):
            hint = "return the value at once; let the game or an action do the waiting"
            raise Error(f"the sense {name} cannot be async or a generator", location_of(code), hint)
        if any(is_async(inner) or inspect.isgeneratorfunction(inner) for inner in wrapped_callables(code)):
            result = Any  # the annotation is the wrapped function's, so the wrapper's result must be checked
        self._add_name(self.senses, name, Sense(name, code, result, read_docstring(code)[0]))
        return code

    def enum(self, kind: EnumType) -> EnumType:
        """Let scripts use the members of an `Enum` by name."""
        for name, member in kind.__members__.items():
            self._add_name(self.constants, name, member)
        return kind

    def _add_name(self, table: dict[str, Any], name: str, meaning: Sense | Enum) -> None:
        if self.senses.get(name, self.constants.get(name, meaning)) is not meaning:
            raise Error(f"the name '{name}' is already declared", location_of(getattr(meaning, "code", None)))
        table[name] = meaning
