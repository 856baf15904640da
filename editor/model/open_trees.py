"""The open trees: which is on the canvas, and what is known about it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from bt_ai.authoring import catalog
from bt_ai.authoring.outline_cache import OutlineCache
from bt_ai.authoring.workspace import Workspace
from bt_ai.checker.check import check_library
from bt_ai.checker.node_set_choice import yielding_to_models
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, Problem
from bt_ai.match import plugins
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library, TreeDefinition
from bt_ai.plan.plan import Plan, PlanNode

from ..canvas.scene import Key

_CODELESS = ("missing", "declared")


@dataclass(eq=False)
class Tab:
    """One tree of a document or, with no document, a tree out of a recording or an attached game."""

    document: Document | None
    element: int = 0
    """The ID of its BehaviorTree element, which outlasts a change of name."""
    outline: Outline = field(default_factory=lambda: Outline("", []))
    node_set: str = ""
    """Chosen by the user. Otherwise the one that fits best is used."""
    fitting_set: str = ""
    """The one that fitted best. It stays for as long as it knows all the nodes."""
    outliner: OutlineCache = field(default_factory=OutlineCache)
    flipped: set[Key] = field(default_factory=set)
    selection: list[Key] = field(default_factory=list)
    view: Any = None


class Desk(QObject):
    tabs_changed = Signal()
    rebuilt = Signal()
    """The present tab's plan and outline are new."""
    edited = Signal()
    checked = Signal()
    project_changed = Signal()

    def __init__(self, node_files: Sequence[Path] = ()) -> None:
        super().__init__()
        self.workspace = Workspace()
        self.tabs: list[Tab] = []
        self.tab: Tab | None = None
        self.plan: Plan | None = None
        self.problems: list[Problem] = []
        self.file_problems: dict[Document, list[Problem]] = {}
        """Of files that were changed elsewhere into something unreadable."""
        self.node_files = list(node_files)
        self.own_nodes = plugins.nodes_in(node_files)
        self.preferred: dict[str, Nodes] = {}
        """The nodes of the running scenario and of the project, by a name for each set."""
        self.node_set = ""
        self._checking = QTimer(self, singleShot=True, interval=200)
        self._checking.timeout.connect(self.check)

    @cached_property
    def _installed(self) -> dict[str, Nodes]:
        sets = {}
        for name in reversed(plugins.installed_worlds()):
            with suppress(Error):
                sets[name] = Nodes(plugins.find_world(name).nodes, self.own_nodes)
        return sets | {catalog.NO_WORLD: self.own_nodes}

    @property
    def node_sets(self) -> dict[str, Nodes]:
        return self.preferred | {name: nodes for name, nodes in self._installed.items() if name not in self.preferred}

    def prefer(self, name: str, nodes: Nodes) -> None:
        for tab in self.tabs:
            tab.fitting_set = ""
        self.preferred = {name: nodes} | {other: each for other, each in self.preferred.items() if other != name}

    def show_tree(self, document: Document, name: str | None = None) -> Tab:
        """Bring up a tree of a document: by default its main one, or else its first."""
        name = name or document.root.get("main_tree_to_execute")
        trees = [tree for tree in document.trees if tree.get("ID") == name] or document.trees
        element = trees[0].id if trees else 0
        tab = next((tab for tab in self.tabs if (tab.document, tab.element) == (document, element)), None)
        return self.switch(tab or Tab(document, element))

    def show_outline(self, outline: Outline) -> None:
        tab = next((tab for tab in self.tabs if tab.document is None), None) or Tab(None)
        if tab.outline is not outline or tab is not self.tab:
            tab.outline = outline
            self.switch(tab, again=True)

    def switch(self, tab: Tab, again: bool = False) -> Tab:
        if tab not in self.tabs:
            self.tabs.append(tab)
        if tab is not self.tab or again:
            self.tab = tab
            self.rebuild()
        return tab

    def close(self, tabs: Iterable[Tab]) -> None:
        closing = list(tabs)
        self.tabs = [tab for tab in self.tabs if tab not in closing]
        if self.tab in closing:
            self.tab = self.tabs[-1] if self.tabs else None
        self.rebuild()

    def is_blank(self, tab: Tab) -> bool:
        """A new tree that nobody has touched."""
        return tab.document is not None and tab.document in self.workspace.new and not tab.document.modified

    def after_edit(self) -> None:
        self.rebuild()
        self.edited.emit()

    def rebuild(self) -> None:
        tab, self.plan, self.problems = self.tab, None, []
        if tab and tab.document:
            library = self.workspace.library(tab.document)
            tab.outline = Outline(Path(tab.document.file).stem, [])
            if definition := self._definition(tab, library):
                self.plan = self._plan(tab, library, definition)
                tab.outline = tab.outliner.outline_of(self.plan)
            self.problems = [*library.problems, *(self.plan.problems if self.plan else ())]
        self.tabs_changed.emit()
        self.rebuilt.emit()
        self._checking.start()

    def _definition(self, tab: Tab, library: Library) -> TreeDefinition | None:
        assert tab.document is not None
        trees = [tree for tree in tab.document.trees if tree.id == tab.element] or tab.document.trees
        if not trees:
            return None
        tab.element = trees[0].id
        known = (tree for tree in library.trees.values() if tree.element is trees[0])
        return next(known, TreeDefinition(trees[0].get("ID"), trees[0], tab.document))

    def _plan(self, tab: Tab, library: Library, definition: TreeDefinition) -> Plan:
        sets = self.node_sets
        self.node_set = tab.node_set or tab.fitting_set
        plan = None
        if self.node_set in sets:
            plan = _plan_of(library, definition, yielding_to_models(library, sets[self.node_set]))
        if plan is None or (not tab.node_set and any(node.type.style in _CODELESS for node in plan.nodes)):
            self.node_set = tab.fitting_set = catalog.fitting_set(library, sets)
        nodes = yielding_to_models(library, sets[self.node_set])
        return plan if plan and plan.declared is nodes else _plan_of(library, definition, nodes)

    def check(self) -> None:
        """The warnings take longer than the errors, so they come when typing pauses."""
        self._checking.stop()
        if self.plan and self.tab and self.is_blank(self.tab):
            self.problems = []
        elif self.plan:
            found = [*self.plan.problems, *check_library(self.plan.library, self.plan.declared)]
            self.problems = list(dict.fromkeys(found))
        self.checked.emit()

    def nodes_at(self, keys: Iterable[Key]) -> list[PlanNode]:
        """The plan's nodes behind keys of the canvas, in the order of the tree."""
        wanted = set(keys)
        if not (self.plan and self.tab):
            return []
        return [self.plan.nodes[node.index] for node in self.tab.outline.nodes if node.key in wanted]

    def keys_of(self, elements: Iterable[Element], calls: Key = ()) -> list[Key]:
        """Where elements show on the canvas: within those calls if they do there, else wherever they first do."""
        first = {node.key[-1]: node.key for node in reversed(self.tab.outline.nodes)} if self.tab else {}
        shown = {node.key for node in self.tab.outline.nodes} if self.tab else set()
        ids = [element.id for element in elements if element.id in first]
        return [(*calls, each) if (*calls, each) in shown else first[each] for each in ids]


def _plan_of(library: Library, definition: TreeDefinition, nodes: Nodes) -> Plan:
    """A tree that is past the limits is shown without its subtrees."""
    try:
        return build_plan(library, definition, nodes)
    except Error as error:
        plan = build_plan(library, definition, nodes, expand=False)
        plan.problems += error.problems
        return plan
