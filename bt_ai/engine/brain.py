"""`Brain`: the state of one agent that runs a tree."""

import inspect
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from numbers import Integral
from traceback import walk_tb
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from bt_ai.blackboard import Blackboard
from bt_ai.engine import lifecycle, live_brains
from bt_ai.engine.argument_checks import require_forceable, require_seconds
from bt_ai.engine.hooks import Hook
from bt_ai.engine.py_trees_leaves import HostedBehaviour, host
from bt_ai.engine.tick_errors import raise_tick_error
from bt_ai.errors import Error, TickError
from bt_ai.literal_text import plain
from bt_ai.nodes.context import Child, Context
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.script.operators import describe
from bt_ai.status import Status
from bt_ai.trace import Trace

if TYPE_CHECKING:
    from bt_ai.engine.program import Program
    from bt_ai.engine.tree import Tree

_NOTHING: Any = ()


class Instances(NamedTuple):
    """The state that a brain starts a tree with, and the py_trees Behaviours that were constructed for it."""

    state: list[Any]
    behaviours: Sequence[HostedBehaviour]

    def discard(self) -> None:
        for behaviour in self.behaviours:
            with suppress(TickError):
                behaviour.close()


class Brain(Context):
    """The state of one agent: which nodes run, its blackboard and its clock. `Tree.spawn` makes one."""

    __slots__ = (
        "__weakref__",
        "_behaviours",
        "_board",
        "_forced",
        "_last_log",
        "_local",
        "_program",
        "_setup",
        "_state",
        "_top",
        "hook",
        "tree",
    )

    def __init__(self, tree: "Tree", agent: Any, name: str, seed: int, blackboard: Blackboard) -> None:
        self.agent, self.name, self.seed = agent, name, seed
        self.dt = self.time = 0.0
        self.ticks = 0
        self.watched = False
        self._random = None
        self._log = self._last_log = _NOTHING
        self._setup: Mapping[str, Any] | None = None
        self._top, self._board, self._local = blackboard, blackboard.entries, Blackboard()
        self.hook: Hook | None = None
        self._start(tree)
        live_brains.add(self)

    def _start(self, tree: "Tree", made: Instances | None = None) -> None:
        self.tree = tree
        self._program: Program = tree.plain
        self._state: list[Any] = made.state if made else [0] * tree.slots.count
        self._forced: dict[int, tuple[Status, bool]] = _NOTHING
        self._local.entries.update(tree.local_values)
        for key, value in tree.top_values.items():
            self._board.setdefault(key, value)
        self._behaviours: Sequence[HostedBehaviour] = made.behaviours if made else ()
        if tree.behaviours and not made:
            self._behaviours = host(self, tree.behaviours)

    def __repr__(self) -> str:
        return f"<Brain of {self.name!r} at tick {self.ticks}>"

    def tick(self, dt: float) -> Status:
        """Advance this agent's game clock by `dt` seconds, and make one pass from the root.

        A skipped root gives `Status.INVALID`. If a node raises, all that runs is halted and the next tick starts anew.
        """
        raise Error(f"the brain of {self.name} is closed")

    @property
    def blackboard(self) -> Blackboard:
        """The top blackboard."""
        return self._top

    def values(self) -> dict[str, Any]:
        """All keys and their values. The keys of a subtree call start with its path, as in `dodge/shell`."""
        return {key: plain(value) for key, value in {**self._board, **self._local.entries}.items()}

    def write(self, key: str, value: Any) -> None:
        """Set a key by the name that `values` gives it."""
        if key in self.tree.plan.declared.senses:
            raise Error(f"'{key}' is a sense, and cannot be written")
        (self._local if "/" in key and key not in self._board else self._top)[key] = value

    def halt(self) -> None:
        """Stop whatever runs, with its clean-up. The next tick starts from the top."""
        self._require_between_ticks("halted")
        try:
            self._halt(self._program.nodes[0])
        except Exception as error:
            self._fail(error)

    def reload(self, tree: "Tree") -> None:
        """Halt, and go on with another tree of the same engine. The blackboard and the clock stay.

        If a Behaviour's constructor or a clean-up raises, the brain keeps its old tree.
        """
        made = self._prepare(tree)
        try:
            self.halt()
        except BaseException:
            made.discard()
            raise
        self._install(tree, made)

    def _prepare(self, tree: "Tree") -> Instances:
        """Construct what `tree` needs, while the present tree is left running."""
        if not hasattr(tree, "plan"):
            raise Error(f"{describe(tree)} is not a tree", hint="give what bt_ai.load returns")
        if tree.engine != self.tree.engine:
            raise Error(f"a brain on the {self.tree.engine} engine cannot take a tree for {tree.engine}")
        if type(self) is self.tree.base:
            raise Error(f"the brain of {self.name} is closed")
        self._require_between_ticks("reloaded")
        present = self.tree, self._state
        self.tree, self._state = tree, [0] * tree.slots.count
        try:
            return Instances(self._state, host(self, tree.behaviours) if tree.behaviours else ())
        finally:
            self.tree, self._state = present

    def _install(self, tree: "Tree", made: Instances) -> None:
        """Switch a halted brain to `tree`. The switch is made even if a `shutdown` or a `setup` raises."""
        try:
            self._shut_down()
        finally:
            self._replace_tree(tree, made)
        if self._setup is not None:
            self.setup(**self._setup)

    def _replace_tree(self, tree: "Tree", made: Instances) -> None:
        for key in self.tree.local_values:
            self._local.pop(key, None)
        for key, value in self.tree.top_values.items():
            if key not in self._top.writes and self._board.get(key) is value:
                del self._board[key]
        self._start(tree, made)
        self._log = [] if self.watched else _NOTHING  # what was logged since the last tick counts the old tree's nodes
        self._last_log = _NOTHING
        self._switch()

    def setup(self, **kwargs: Any) -> None:
        """Call `setup` on the py_trees Behaviours among the leaves."""
        self._setup = kwargs
        for behaviour in self._behaviours:
            behaviour.setup(kwargs)

    def close(self) -> None:
        """Halt for good, and call `shutdown` on the py_trees Behaviours among the leaves."""
        self._require_between_ticks("closed")
        try:
            self.halt()
        finally:
            self.__class__, self._program = self.tree.base, self._program.slow_path
            self.hook = None
            live_brains.remove(self)
            self._shut_down()

    def watch(self, on: bool = True) -> None:
        """Start or stop making a trace of each tick. It can start mid-action, and changes no decision."""
        if on != self.watched:
            self._require_between_ticks("watched")
            self.watched, self._log, self._last_log, self._forced = on, [] if on else _NOTHING, _NOTHING, _NOTHING
            self._switch()

    @property
    def trace(self) -> Trace:
        """The trace of the last tick, if the agent was watched."""
        return Trace(self._last_log)

    def force(self, node: int, status: Status | None, once: bool = False) -> None:
        """Force the result of the node at that index of the outline, or release it with None. It starts watching."""
        if isinstance(node, bool) or not isinstance(node, Integral | int) or not 0 <= node < len(self._program.nodes):
            hint = f"give an index of tree.outline.nodes, from 0 to {len(self._program.nodes) - 1}"
            raise Error(f"only a node of the tree can be forced, and {describe(node)} is none", hint=hint)
        require_forceable(status)
        node = int(node)
        self._require_between_ticks("forced")
        self.watch()
        self._forced = {index: result for index, result in dict(self._forced).items() if index != node}
        if status is not None:
            self._forced[node] = status, once
        self._switch()

    @property
    def forced(self) -> dict[int, Status]:
        """The forced results, by the index of their node."""
        return {index: status for index, (status, _) in dict(self._forced).items()}

    def intercept(self, hook: Hook | None) -> None:
        """Have `hook` called around each tick. Another thread may set one, since it takes effect at the next tick."""
        self.hook = hook
        self._program = self._program.slow_path

    def _switch(self) -> None:
        if type(self) is self.tree.base:
            return
        self._program = self.tree.program(self._log is not _NOTHING, frozenset(self._forced), self.watched)
        self.__class__ = self._program.brain_type
        if self.hook:
            self._program = self._program.slow_path
        for (_, purpose), slot in self.tree.slots.own.items():
            if purpose == "_children" and (handles := self._state[slot]):
                for handle in handles if isinstance(handles, tuple) else [handles]:
                    handle.rebind()

    def _shut_down(self) -> None:
        behaviours, self._behaviours = self._behaviours, ()
        with ExitStack() as stack:  # one that raises does not keep the others open
            for behaviour in reversed(behaviours):
                stack.callback(behaviour.close)

    def _require_between_ticks(self, what: str) -> None:
        """Raise if this brain is ticking. It searches the call stack, so that ticks need not keep a flag."""
        frame = inspect.currentframe()
        while frame := frame and frame.f_back:
            if frame.f_code is Brain._redirect.__code__ and frame.f_locals["self"] is self:
                return  # a hook is running, before or after the tick proper
            if "__code_writer__" in frame.f_globals and frame.f_locals.get("brain") is self:
                raise Error(f"a brain cannot be {what} from inside its own tick", hint="do it once tick() has returned")

    def _redirect(self, dt: float) -> Status:
        """The slow path of `tick`: for a bad `dt`, a hook, or a `tick` that was looked up before a change of code."""
        require_seconds(dt)
        if type(self) is self.tree.base:
            return self.tick(dt)
        if hook := self.hook:
            hook.before_tick(self)
        self._program, failure = self._program.names["program"], None
        try:
            return self.tick(dt)
        except TickError as error:
            failure = error
            raise
        finally:
            if self.hook:
                self._program = self._program.slow_path
            if hook:
                hook.after_tick(self, failure)

    def _fail(self, error: BaseException) -> NoReturn:
        """Halt all that an exception left running. The first error is the one that is reported."""
        log, self._log = self._log, []
        receivers = {id(frame.f_locals.get("self")) for frame, _ in walk_tb(error.__traceback__)}
        slots = self.tree.slots.running
        for node in reversed(self._program.nodes):
            with suppress(Exception):
                lifecycle.clean_up_unfinished(self, node, receivers)
            if not node.parent or slots[node.parent.index] != slots[node.index]:  # else it is halted with its parent
                with suppress(TickError):
                    self._halt(node)
        self._last_log, self._log = log, _NOTHING if log is _NOTHING else []
        raise_tick_error(self, error)

    # What follows is what the two engines do differently.

    @classmethod
    def _hosted(cls, plan: Plan, forced: Collection[int]) -> Sequence[PlanNode] | None:
        return None

    def _child(self, node: PlanNode) -> Child:
        return lifecycle.ChildHandle(self, node)

    def _halt(self, node: PlanNode) -> None:
        lifecycle.halt(self, node.index)

    def _halt_children(self, node: PlanNode) -> None:
        state, slots = self._state, self._program.slots.running
        for child in node.children:
            if state[slots[child.index]]:
                lifecycle.halt(self, child.index)
