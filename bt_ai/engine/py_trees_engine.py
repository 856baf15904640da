"""The reference engine: each agent gets a real py_trees tree, which py_trees ticks."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from py_trees import composites, decorators
from py_trees.behaviour import Behaviour

from bt_ai.engine import lifecycle
from bt_ai.engine.brain import Brain, Instances
from bt_ai.engine.py_trees_tracing import wrap
from bt_ai.nodes.context import Child
from bt_ai.plan.plan import Plan, PlanNode
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status

if TYPE_CHECKING:
    from bt_ai.engine.tree import Tree

_DECORATORS: dict[frozenset[Status], Any] = {
    frozenset(): decorators.PassThrough,
    frozenset({FAILURE}): decorators.FailureIsSuccess,
    frozenset({SUCCESS}): decorators.SuccessIsFailure,
    frozenset({SUCCESS, FAILURE}): decorators.Inverter,
}


def _py_trees_has(node: PlanNode) -> bool:
    core = node.type.flow is not None or node.type.mapping is not None
    rating = node.parent.type.rated_by if node.parent else ""
    return core and node.scripts.keys() <= {rating} and not any(child.can_skip for child in node.children)


class NodeBehaviour(Behaviour):
    """A py_trees Behaviour for a node that py_trees lacks. It runs the same code as the compiled engine."""

    def __init__(self, brain: Brain, node: PlanNode, children: list[Behaviour]) -> None:
        super().__init__(node.name)
        self._brain, self._index, self._function = brain, node.index, f"node_{node.index}"
        self.visited: list[Behaviour] = []
        self.children = children
        for child in children:
            child.parent = self

    def update(self) -> Status:
        status: Status = self._brain._program.names[self._function](self._brain)
        return status

    def tick(self) -> Iterator[Behaviour]:
        self.visited = []
        for _ in super().tick():
            yield from self.visited
            yield self

    def terminate(self, new_status: Status) -> None:
        if new_status is Status.INVALID:
            lifecycle.halt(self._brain, self._index)

    def tip(self) -> Behaviour | None:
        return self.visited[-1].tip() if self.visited and self.status is not Status.INVALID else super().tip()


class _BehaviourChild(lifecycle.ChildHandle):
    __slots__ = ("_behaviour",)

    def __init__(self, brain: "PyTreesBrain", node: PlanNode) -> None:
        self._behaviour = brain.behaviours[node.index]
        super().__init__(brain, node)

    def rebind(self) -> None:
        self.tick = self._tick

    def _tick(self) -> Status:
        assert isinstance(self._behaviour.parent, NodeBehaviour)
        self._behaviour.parent.visited += self._behaviour.tick()
        return self._behaviour.status

    @property
    def running(self) -> bool:
        return self._behaviour.status is RUNNING

    def halt(self) -> None:
        self._brain._halt(self._node)


class PyTreesBrain(Brain):
    __slots__ = ("_unwrappers", "behaviours")

    @property
    def root(self) -> Behaviour:
        """The agent's py_trees tree, for py_trees' own displays. Tick it through the brain, which keeps the clock."""
        return self.behaviours[0]

    def _start(self, tree: "Tree", made: Instances | None = None) -> None:
        super()._start(tree, made)
        built: dict[int, Behaviour] = {}
        for node in reversed(tree.plan.nodes):
            built[node.index] = self._build(node, [built[child.index] for child in node.children])
        self.behaviours: list[Behaviour] = list(reversed(built.values()))
        self._unwrappers: list[Callable[[], None]] = []

    def _build(self, node: PlanNode, children: list[Behaviour]) -> Behaviour:
        if not _py_trees_has(node):
            return NodeBehaviour(self, node, children)
        if flow := node.type.flow:
            composite = composites.Sequence if flow.proceed is SUCCESS else composites.Selector
            return composite(node.name, flow.memory, children)
        decorator: Behaviour = _DECORATORS[frozenset(node.type.mapping or ())](node.name, children[0])
        return decorator

    def _tick_root(self) -> Status:
        self.root.tick_once()
        return self.root.status

    def _switch(self) -> None:
        super()._switch()
        while self._unwrappers:
            self._unwrappers.pop()()
        for index, behaviour in enumerate(self.behaviours if self.watched else ()):
            if not isinstance(behaviour, NodeBehaviour):
                self._unwrappers.append(wrap(behaviour, index, self, lambda index: lifecycle.force(self, index)))

    @classmethod
    def _hosted(cls, plan: Plan, forced: Collection[int]) -> Sequence[PlanNode]:
        return [node for node in plan.nodes if not _py_trees_has(node)]

    def _child(self, node: PlanNode) -> Child:
        return _BehaviourChild(self, node)

    def _halt(self, node: PlanNode) -> None:
        behaviour = self.behaviours[node.index]
        if behaviour.status is RUNNING or self._state[node.index]:
            behaviour.stop(Status.INVALID)

    def _halt_children(self, node: PlanNode) -> None:
        for child in node.children:
            self._halt(child)
