"""The open trees: which one is on the canvas, its plan and problems, and the selected nodes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from psygnal import Signal

from bt_ai.authoring import catalog
from bt_ai.authoring.outline_cache import OutlineCache
from bt_ai.authoring.workspace import Workspace, is_shipped
from bt_ai.checker.check import check_library
from bt_ai.checker.node_set_choice import yielding_to_models
from bt_ai.debug.records import NodeKey
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, Problem, SourceLocation
from bt_ai.match import plugins
from bt_ai.nodes.registry import Nodes
from bt_ai.outline import Outline, OutlineNode
from bt_ai.plan.builder import build_plan
from bt_ai.plan.library import Library, TreeDefinition
from bt_ai.plan.plan import Plan, PlanNode

from .window_requests import Focus

CODELESS_STYLES = ("missing", "declared")
"""The styles of nodes that no Python implements."""


@dataclass(eq=False)
class Tab:
    """One tree of a document or, with no document, a tree out of a recording or an attached game."""

    document: Document | None
    element: int = 0
    """The ID of its BehaviorTree element, which outlasts a change of name."""
    outline: Outline = field(default_factory=lambda: Outline("", []))
    node_set: str = ""
    """The node set that the user selected. Otherwise the one that fits best is used."""
    fitting_set: str = ""
    """The node set that fitted best. It stays for as long as it knows all the nodes."""
    outline_cache: OutlineCache = field(default_factory=OutlineCache)
    selection: list[NodeKey] = field(default_factory=list)
    toggled_folds: set[NodeKey] = field(default_factory=set)
    view: list[float] | None = None
    """The canvas's centre and zoom. Empty if it is zoomed to fit, and None if the tab has not been shown yet."""


class OpenTrees:
    rebuilt = Signal()
    """The tabs, or the current tab's plan and outline, have changed."""
    edited = Signal()
    checked = Signal()
    project_changed = Signal()
    selection_changed = Signal(bool)
    """With whether the selection is to be scrolled into view."""
    jumped = Signal(tuple)
    """A link or the debugger has led to the node with this key, which is to be shown large enough to read."""

    def __init__(self, focus: Focus, node_files: Sequence[Path] = ()) -> None:
        self._focus = focus
        self.outline = Outline("", [])
        self.indexes: dict[NodeKey, int] = {}
        """The index in the outline of each node's key."""
        self.workspace = Workspace()
        self.tabs: list[Tab] = []
        self.tab: Tab | None = None
        self.plan: Plan | None = None
        self.problems: list[Problem] = []
        self.file_problems: dict[Document, list[Problem]] = {}
        """The problems of files that another program has made unreadable."""
        self.node_files = list(node_files)
        self.own_nodes = plugins.nodes_in(node_files)
        self.preferred: dict[str, Nodes] = {}
        """The nodes of the running scenario and of the project, by a name for each set."""
        self.node_set = ""

    @property
    def document(self) -> Document | None:
        return self.tab.document if self.tab else None

    @property
    def folder(self) -> Path:
        """The folder in which file dialogs start."""
        own = Path(self.document.file).parent if self.document and not is_shipped(self.document) else None
        return own or self.workspace.folder or Path.cwd()

    def project_scenarios(self) -> list[Path]:
        folder = self.workspace.folder
        found = sorted([*folder.glob("*.toml"), *folder.glob("*/*.toml")]) if folder else []
        return [path for path in found if path.name not in ("bt-ai.toml", "pyproject.toml")]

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

    def prefer_nodes(self, name: str, nodes: Nodes) -> None:
        for tab in self.tabs:
            tab.fitting_set = ""
        self.preferred = {name: nodes} | {other: each for other, each in self.preferred.items() if other != name}

    def show_tree(self, document: Document, name: str | None = None) -> Tab:
        """Show a tree of a document: by default its main one, or else its first."""
        name = name or document.root.get("main_tree_to_execute")
        trees = [tree for tree in document.trees if tree.get("ID") == name] or document.trees
        element = trees[0].id if trees else 0
        tab = next((tab for tab in self.tabs if (tab.document, tab.element) == (document, element)), None)
        return self.switch(tab or Tab(document, element))

    def show_file(self, file: str, name: str) -> None:
        self.show_tree(self.workspace.open(file), name)

    def show_location(self, location: SourceLocation) -> None:
        """Select the node at a line: on the canvas if it is there, and else in a tab of its own."""
        document = self.workspace.open(location.file)
        self._focus.canvas_requested.emit()
        at = (location.line, location.column or 10**9)
        element = [each for each in document.root.walk() if (each.line, each.column) <= at or each is document.root][-1]
        if not (self.plan and self.keys_of([element])):
            tree = next((above for above in (element, *element.ancestors()) if above.tag == "BehaviorTree"), None)
            self.show_tree(document, tree.get("ID") if tree else None)
        if keys := self.keys_of([element]):
            self.go_to(keys[0])
        else:
            self.select([])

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

    def close_tab(self, tab: Tab, discard: bool) -> None:
        """Close a tab. With `discard`, also drop its document and any unsaved edits."""
        if discard and tab.document:
            self.workspace.close(tab.document)
            self.file_problems.pop(tab.document, None)
        self.close([tab])
        self.edited.emit()

    def is_blank(self, tab: Tab) -> bool:
        """Whether the tab has a new tree that has not been edited."""
        return tab.document is not None and tab.document in self.workspace.never_saved and not tab.document.modified

    def after_edit(self, select: Iterable[Element] | None = None, calls: NodeKey = ()) -> None:
        """Call it after changing a document. It selects the given elements, within those subtree calls."""
        self.rebuild()
        self.edited.emit()
        if select is not None:
            self.select(self.keys_of(select, calls))

    def rebuild(self) -> None:
        tab, self.plan, self.problems = self.tab, None, []
        if tab and tab.document:
            library = self.workspace.library(tab.document)
            tab.outline = Outline(Path(tab.document.file).stem, [])
            if definition := self._definition(tab, library):
                self.plan = self._plan(tab, library, definition)
                tab.outline = tab.outline_cache.outline_of(self.plan)
            self.problems = [*library.problems, *(self.plan.problems if self.plan else ())]
        self.outline = tab.outline if tab else Outline("", [])
        self.indexes = {node.key: node.index for node in self.outline.nodes}
        if tab:
            tab.selection = [key for key in tab.selection if key in self.indexes]
        self.rebuilt.emit()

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
        if plan is None or (not tab.node_set and any(node.type.style in CODELESS_STYLES for node in plan.nodes)):
            self.node_set = tab.fitting_set = catalog.best_node_set_name(library, sets)
        nodes = yielding_to_models(library, sets[self.node_set])
        return plan if plan and plan.declared is nodes else _plan_of(library, definition, nodes)

    def check(self) -> None:
        """Find the warnings too. They take longer than the errors, so the window calls this when typing pauses."""
        if self.plan and self.tab and self.is_blank(self.tab):
            self.problems = []
        elif self.plan:
            found = [*self.plan.problems, *check_library(self.plan.library, self.plan.declared)]
            self.problems = list(dict.fromkeys(found))
        self.checked.emit()

    def require_plan(self) -> Plan:
        if self.plan is None:
            raise Error("this tree cannot be edited here", hint="open its file, or start a new tree")
        return self.plan

    @property
    def selection(self) -> list[NodeKey]:
        return self.tab.selection if self.tab else []

    @property
    def selected(self) -> list[OutlineNode]:
        """The selected nodes, in the order in which they were selected."""
        return [self.outline.nodes[self.indexes[key]] for key in self.selection]

    @property
    def selected_plan_nodes(self) -> list[PlanNode]:
        """The plan's nodes for the selection, in the order of the tree."""
        indexes = sorted({node.index for node in self.selected})
        return [self.plan.nodes[index] for index in indexes] if self.plan else []

    def require_selected(self) -> list[OutlineNode]:
        if not self.selection:
            raise Error("select a node first")
        return self.selected

    def require_plan_nodes(self) -> list[PlanNode]:
        """The selected nodes of the plan, or an `Error` if there is nothing to edit."""
        self.require_plan()
        self.require_selected()
        return self.selected_plan_nodes

    def select(self, keys: Iterable[NodeKey], reveal: bool = True) -> None:
        if self.tab:
            self.tab.selection = [key for key in keys if key in self.indexes]
        self.selection_changed.emit(reveal)

    def go_to(self, key: NodeKey) -> None:
        self.select([key])
        self.jumped.emit(key)

    def shown_key(self, key: NodeKey) -> NodeKey | None:
        """The key on the canvas of a node of a larger tree, where the canvas may show just one of its subtrees."""
        return next((key[start:] for start in range(len(key)) if key[start:] in self.indexes), None)

    def keys_of(self, elements: Iterable[Element], calls: NodeKey = ()) -> list[NodeKey]:
        """The keys of elements on the canvas: within those subtree calls if they are there, else their first ones."""
        first = {node.key[-1]: node.key for node in reversed(self.outline.nodes)}
        ids = [element.id for element in elements if element.id in first]
        return [(*calls, each) if (*calls, each) in self.indexes else first[each] for each in ids]


def _plan_of(library: Library, definition: TreeDefinition, nodes: Nodes) -> Plan:
    """Build a plan. A tree that exceeds the size limits is planned without its subtrees."""
    try:
        return build_plan(library, definition, nodes)
    except Error as error:
        plan = build_plan(library, definition, nodes, expand=False)
        plan.problems += error.problems
        return plan
