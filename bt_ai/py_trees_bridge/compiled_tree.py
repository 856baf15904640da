"""`bt_ai.from_py_trees`, which compiles an existing py_trees tree."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from traceback import walk_tb
from typing import Any, NoReturn

from py_trees import trees
from py_trees.behaviour import Behaviour

from bt_ai import files
from bt_ai.captured_values import error_text
from bt_ai.document.document import Document
from bt_ai.engine import live_brains
from bt_ai.engine.argument_checks import require_seconds
from bt_ai.errors import Error, SourceLocation, TickError, full_install_needed
from bt_ai.outline import Outline
from bt_ai.py_trees_bridge.codegen import compile_tree
from bt_ai.py_trees_bridge.save_check import losses
from bt_ai.py_trees_bridge.tracing import WatchablePyTree
from bt_ai.py_trees_bridge.xml_export import PyTreeDocument, walk
from bt_ai.status import RUNNING, Status


def from_py_trees(root: Behaviour | trees.BehaviourTree) -> "CompiledPyTree":
    """Compile a py_trees tree. It makes the same calls on the same objects as py_trees would, in less time.

    >>> from py_trees import behaviours, composites
    >>> root = composites.Selector("root", False, [behaviours.Failure("a"), behaviours.Running("b")])
    >>> from_py_trees(root).spawn(None).tick(1 / 60).name, root.tip().name
    ('RUNNING', 'b')
    """
    if isinstance(root, trees.BehaviourTree):
        return CompiledPyTree(root.root, root)
    if not isinstance(root, Behaviour):
        raise Error(f"from_py_trees takes a Behaviour or a BehaviourTree, not {type(root).__name__}")
    return CompiledPyTree(root)


class CompiledPyTree:
    """A py_trees tree that can be spawned, drawn and saved like a `Tree`."""

    def __init__(self, root: Behaviour, owner: trees.BehaviourTree | None = None) -> None:
        self.root, self._owner = root, owner
        self._brain: CompiledPyTreeBrain | None = None

    def spawn(
        self, agent: Any, name: str | None = None, seed: int | None = None, blackboard: Mapping[str, Any] | None = None
    ) -> "CompiledPyTreeBrain":
        """Make the tree's one brain. `blackboard` is copied to py_trees'. Behaviours get no `agent` or `seed`."""
        if self._brain is not None:
            hint = "build a py_trees tree for each agent, or save it as a file and load that"
            raise Error("a py_trees tree keeps its state in its own objects, so it spawns once", hint=hint)
        brain = self._brain = CompiledPyTreeBrain(
            self.root, agent, self.root.name if name is None else name, self._owner
        )
        brain.blackboard.update(blackboard or {})
        return brain

    @property
    def document(self) -> Document:
        """The tree as a file, without whatever `save` would refuse."""
        return PyTreeDocument(self.root, exact=True).document

    @property
    def outline(self) -> Outline:
        """The nodes as plain data."""
        return PyTreeDocument(self.root).outline

    def save(self, path: files.PathLike) -> None:
        """Write a tree file that behaves as the tree does, or raise an `Error` that names all that it would lose."""
        exported = PyTreeDocument(self.root, exact=True)
        ticked = any(each.status is not Status.INVALID for each in exported.behaviours)
        if problems := losses(exported, ticked or (self._brain is not None and self._brain.ticks > 0)):
            hint = "document.save(path) writes the rest, for you to complete"
            raise Error("the file would not behave as this tree does", SourceLocation(str(path)), hint, problems)
        exported.document.save(path)

    def export(self, path: files.PathLike) -> None:
        """Draw the tree as PNG, SVG, PDF or DOT, by the path's ending."""
        with full_install_needed("exporting a picture"):
            from bt_ai.export.picture import TreePicture

        TreePicture([self.outline]).save(path)


class CompiledPyTreeBrain(WatchablePyTree):
    """The brain of a compiled py_trees tree. Its state stays on the tree's own objects."""

    def __init__(self, root: Behaviour, agent: Any, name: str, owner: trees.BehaviourTree | None = None) -> None:
        super().__init__(root, agent, name)
        self._owner = owner
        self.time, self.ticks = 0.0, 0
        self._closed = False
        self._compile()

    def _compile(self) -> None:
        for behaviour in walk(self.root):
            behaviour.children = _ObservedList(behaviour.children, self._invalidate)
        self._run: Callable[[], Status] = compile_tree(self.root)
        if self._owner is not None:
            self._run = partial(_tick_as_owner, self._owner, self._run)

    def _invalidate(self) -> None:
        self._run = self._compile_and_run

    def _compile_and_run(self) -> Status:
        if self._closed:
            raise Error(f"the brain of {self.name} is closed")
        self._compile()
        return self._run()

    def tick(self, dt: float) -> Status:
        """One pass from the root. py_trees' timers read the wall clock, and not `dt`."""
        if type(dt) is not float or not 0.0 <= dt < 1e300:
            dt = require_seconds(dt)
        self.dt = dt
        self.time += dt
        self.ticks += 1
        if self.hook or self.watched:
            return self._tick_watched()
        try:
            return self._run()
        except Exception as error:
            self._fail(error)

    def _tick_watched(self) -> Status:
        hook, failure = self.hook, None
        if hook:
            hook.before_tick(self)
        try:
            if not self.watched:
                return self._run()
            self._begin_watched_tick()
            self.root.tick_once() if self._owner is None else self._owner.tick()
            return self.root.status
        except Exception as error:
            failure = error
            self._fail(error)
        finally:
            self._end_watched_tick()
            if hook:
                hook.after_tick(self, failure)

    def _fail(self, error: Exception) -> NoReturn:
        if self._closed:
            raise error
        for behaviour in walk(self.root):
            if behaviour.status is RUNNING:
                with suppress(Exception):
                    behaviour.stop(Status.INVALID)
        selves = [frame.f_locals.get("self") for frame, _ in walk_tb(error.__traceback__)]
        raisers = [f", {type(each).__name__} '{each.name}'" for each in selves if isinstance(each, Behaviour)]
        where = f"{self.name}, tick {self.ticks - 1}{''.join(raisers[-1:])}"
        raise TickError(f"{where}: {error_text(error)}") from error

    def halt(self) -> None:
        """Stop the running behaviours, with `stop(INVALID)` on the root."""
        if self.root.status is not Status.INVALID:
            self.root.stop(Status.INVALID)

    def setup(self, **kwargs: Any) -> None:
        """Call `setup` on every behaviour."""
        trees.setup(self.root, **kwargs)

    def close(self) -> None:
        """Halt, and call `shutdown` on every behaviour."""
        if not self._closed:
            self.watch(False)
            self.halt()
            self._closed, self.hook = True, None
            self._invalidate()
            live_brains.remove(self)
            for behaviour in self.root.iterate():
                behaviour.shutdown()


def _tick_as_owner(tree: trees.BehaviourTree, compiled: Callable[[], Status]) -> Status:
    """Visitors and tick handlers need py_trees' own tick."""
    if tree.visitors or tree.pre_tick_handlers or tree.post_tick_handlers:
        tree.tick()
        return tree.root.status
    status = compiled()
    tree.count += 1
    return status


class _ObservedList(list[Behaviour]):
    """A list that reports changes, so that a tree which grows or shrinks is compiled again."""

    def __init__(self, children: list[Behaviour], on_change: Callable[[], None]) -> None:
        super().__init__(children)
        self.on_change = on_change

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (), None, iter(self)


def _reporting(method: Any) -> Any:
    def reporting(children: _ObservedList, *arguments: Any, **options: Any) -> Any:
        children.on_change()
        return method(children, *arguments, **options)

    return reporting


for _name in ("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"):
    setattr(_ObservedList, _name, _reporting(getattr(list, _name)))
for _name in ("__setitem__", "__delitem__", "__iadd__"):
    setattr(_ObservedList, _name, _reporting(getattr(list, _name)))
