"""`load` and `Tree`: checking and compiling a tree, and spawning brains from it."""

import copy
import logging
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any

from bt_ai.blackboard import Blackboard
from bt_ai.document.document import Document
from bt_ai.engine import live_brains
from bt_ai.engine.brain import Brain
from bt_ai.engine.program import Program
from bt_ai.engine.py_trees_engine import PyTreesBrain
from bt_ai.engine.reloading import Reloader
from bt_ai.engine.slots import Slots
from bt_ai.errors import Error, Problem, TickError, choices, raise_errors
from bt_ai.files import PathLike
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.builder import build_plan
from bt_ai.plan.file_set import open_library
from bt_ai.plan.library import Library, Opener
from bt_ai.plan.outline_builder import outline_of
from bt_ai.plan.plan import Plan
from bt_ai.plan.repeated_problems import fold_repeats
from bt_ai.script.codegen import DEEPEST
from bt_ai.script.parser import Script

ENGINES: dict[str, type[Brain]] = {"compiled": Brain, "py-trees": PyTreesBrain}
_SPARE_FRAMES = 600
_FRAMES_PER_LEVEL = 8


def load(
    source: PathLike | Document,
    nodes: Nodes | None = None,
    engine: str = "compiled",
    tree: str | None = None,
    opener: Opener = Document.open,
) -> "Tree":
    """Check and compile a tree file, a shipped tree, a project, a folder or a `Document`.

    `tree` picks one by ID in place of the main one. The `Error` lists every mistake that was found.
    """
    library = open_library(source, tree, opener)
    raise_errors(library.problems)
    return Tree(build_plan(library, library.main(tree), nodes or Nodes()), engine)


def compile_tree(library: Library, name: str, nodes: Nodes, engine: str = "compiled") -> "Tree":
    """The library's tree with that ID or, if it has been renamed since, the main one."""
    raise_errors(library.problems)
    return Tree(build_plan(library, library.main(name if name in library.trees else None), nodes), engine)


class Tree:
    """A checked and compiled tree, which any number of agents share. `load` makes one."""

    def __init__(self, plan: Plan, engine: str = "compiled") -> None:
        if engine not in ENGINES:
            raise Error(f"unknown engine '{engine}'", hint=choices(engine, ENGINES, "the engines"))
        without_code = {
            Problem(
                f"{node.type.tag} is described in a TreeNodesModel, but has no code", node.location, "declare it"
            ): 0
            for node in plan.nodes
            if node.type.style == "declared"
        }
        raise_errors(fold_repeats([*plan.problems, *without_code]))
        _allow_recursion(plan)
        self.plan, self.engine, self.base = plan, engine, ENGINES[engine]
        self.slots = Slots(plan, inlining=engine == "compiled")
        self.behaviours = [node for node in plan.nodes if node.type.style == "behaviour"]
        self.top_values = {address.key: value for address, value in plan.initial.items() if address.top}
        self.local_values = {address.key: value for address, value in plan.initial.items() if not address.top}
        self._programs: dict[tuple[bool, frozenset[int], bool], Program] = {}
        self._anonymous = 0
        self._clean_up_failed = False
        self._reloader = Reloader(plan)
        self.reload_error: Error | None = None
        """The error of the last reload that failed, until one succeeds."""
        self.plain = self.program(False, frozenset())

    def spawn(
        self,
        agent: Any,
        name: str | None = None,
        seed: int | None = None,
        blackboard: Mapping[str, Any] | None = None,
    ) -> Brain:
        """Make a brain that runs this tree for an agent.

        A `Blackboard` is shared with whoever else has it; any other mapping is copied. The random stream depends on
        `seed` and `name` alone. Agents that have neither are seeded 0, 1, 2 ... so that they do not act as one.
        """
        if name is None and seed is None:
            seed, self._anonymous = self._anonymous, self._anonymous + 1
        if blackboard is not None and not hasattr(blackboard, "keys"):
            raise Error(f"a blackboard is a dict or a bt_ai.Blackboard, and not a {type(blackboard).__name__}")
        if blackboard and (shadowed := self.plan.declared.senses.keys() & blackboard.keys()):
            raise Error(f"'{min(shadowed)}' is a sense, and cannot be a key of the blackboard too")
        board = blackboard if blackboard is not None and isinstance(blackboard, Blackboard) else Blackboard(blackboard)
        return self.plain.brain_type(self, agent, "agent" if name is None else name, seed or 0, board)

    def reload(self) -> bool:
        """If the files have changed, give the new tree to all its brains, and return True. Call it between ticks.

        A mistake must not end a game. One in a file, or an exception in a Behaviour's constructor or in a clean-up, is
        logged once and kept in `reload_error`, and every brain stays on the old tree.
        """
        try:
            if (plan := self._reloader.new_plan()) is None:
                return False
            successor = Tree(plan, self.engine)
        except Error as error:
            return self._keep_running(error)
        try:
            changed = self.become(successor)
        except TickError as error:
            return self._keep_running(error)
        except Error:
            self._reloader.forget()  # it was called during a tick, and the next call must see the change again
            raise
        self.reload_error = None
        return changed

    def _keep_running(self, error: Error) -> bool:
        if str(error) != str(self.reload_error):
            logging.getLogger("bt_ai").warning("%s\nThe old tree runs on.", error)
        self.reload_error = error
        return False

    def become(self, successor: "Tree") -> bool:
        """Switch all brains, or none, to another tree. Return False if its files have the same text."""
        ours, theirs = ([document.text for document in tree.plan.library.documents] for tree in (self, successor))
        if ours == theirs:
            return False
        old = copy.copy(self)
        self._switch_to(successor, undo=old)
        return True

    def _switch_to(self, successor: "Tree", undo: "Tree | None") -> None:
        """Switch the brains to `successor`. Constructors run first, so that one which raises interrupts no action."""
        brains = [brain for brain in live_brains.all_brains() if isinstance(brain, Brain) and brain.tree is self]
        prepared = []
        with ExitStack() as on_error:
            for brain in brains:
                prepared.append(made := brain._prepare(successor))
                on_error.callback(made.discard)
            self._halt_all(brains)
            on_error.pop_all()
        old, errors = copy.copy(self), []
        self.__dict__ = {**vars(successor), "_anonymous": self._anonymous, "_reloader": self._reloader}
        for brain, made in zip(brains, prepared, strict=True):
            brain.tree = old
            try:
                brain._install(self, made)
            except TickError as error:  # of a Behaviour's shutdown or setup
                errors.append(error)
        if errors and undo:
            with suppress(TickError):
                self._switch_to(undo, None)
            raise errors[0]

    def _halt_all(self, brains: list[Brain]) -> None:
        """Halt the brains. A clean-up that raises stops one reload only, or it could block them all."""
        for brain in brains:
            try:
                brain.halt()
            except TickError as error:
                if not self._clean_up_failed:
                    self._clean_up_failed = True
                    raise
                logging.getLogger("bt_ai").warning("%s\nThe new tree is loaded all the same.", error)

    @cached_property
    def outline(self) -> Outline:
        """The nodes as plain data, in the order by which traces number them."""
        return outline_of(self.plan)

    @property
    def source(self) -> str:
        """The Python that an unwatched agent runs."""
        return "".join(self.plain.writer.annotated())

    def program(self, probed: bool, forced: frozenset[int], reads: bool = True) -> Program:
        """For the engine: the compiled code, with or without probes and checks for forced results."""
        if (variant := (probed, forced, probed and reads)) not in self._programs:
            self._programs[variant] = Program(self.plan, self.slots, self.base, *variant)
        return self._programs[variant]


def _allow_recursion(plan: Plan) -> None:
    """Raise the recursion limit as far as the tree's depth and its scripts need."""
    depths, script_frames = [0] * len(plan.nodes), 0
    for node in plan.nodes:
        depths[node.index] = depths[node.parent.index] + 1 if node.parent else 0
        for script in (*node.scripts.values(), *node.bindings.values()):
            if isinstance(script, Script):
                script_frames = max(script_frames, len(script.text) // DEEPEST)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _SPARE_FRAMES + _FRAMES_PER_LEVEL * max(depths) + script_frames))
