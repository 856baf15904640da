"""Keeping the selected agent's tree on the canvas, and matching its nodes to those that are drawn."""

from dataclasses import dataclass
from functools import partial

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Hit
from bt_ai.debug.records import NodeKey
from bt_ai.outline import Outline, OutlineNode

from .messages import Messages
from .open_trees import OpenTrees
from .playback import Playback


@dataclass(eq=False)
class RunningTree:
    trees: OpenTrees
    playback: Playback
    messages: Messages

    def __post_init__(self) -> None:
        self.editable = False
        """The running trees were loaded from the open documents, and so keep their node IDs through edits."""
        self._mapping: dict[int, int] = {}
        self._mapping_inputs: tuple[object, object, bool] = None, None, False
        self.playback.started.connect(self.show)
        self.playback.agent_changed.connect(self._keep_in_view)
        self.playback.moved.connect(self._follow_recorded_tree)
        self.playback.breakpoint_hit.connect(self._show_hit)

    def to_canvas(self, outline: Outline) -> dict[int, int]:
        """Map a running tree's node indexes to those on the canvas, which may show just one of its subtrees."""
        indexes, tab = self.trees.indexes, self.trees.tab
        last_indexes, last_outline, was_editable = self._mapping_inputs
        if last_indexes is not indexes or last_outline is not outline or was_editable != self.editable:
            nodes = outline.nodes if tab and self.editable != (tab.document is None) else ()
            self._mapping = {node.index: indexes[key] for node in nodes if (key := self.trees.shown_key(node.key))}
            self._mapping_inputs = indexes, outline, self.editable
        return self._mapping

    def from_canvas(self, node: OutlineNode, view: AgentView) -> int | None:
        """The index in the agent's tree of a node on the canvas. Of several calls of a subtree, the one in use."""
        ticked = view.trace.statuses()
        candidates = [index for index, shown in self.to_canvas(view.outline).items() if shown == node.index]
        return min(
            candidates, key=lambda i: sum(n not in ticked for n in (i, *view.outline.ancestors(i))), default=None
        )

    def show(self) -> None:
        """Put the selected agent's tree on the canvas."""
        if (stored := self.playback.stored_tree) and self.editable:
            self.messages.attempt(partial(self.trees.show_file, stored.sources[0].file, stored.outline.name))
        elif stored:
            self.trees.show_outline(stored.outline)

    def show_node(self, key: NodeKey) -> None:
        """Select a node of the agent's tree on the canvas."""
        if key and not self.trees.shown_key(key):
            self.show()
        if shown := self.trees.shown_key(key):
            self.trees.go_to(shown)

    def _show_hit(self, hit: Hit) -> None:
        self.show_node(hit.node)
        self.messages.show(f"Stopped at {hit}")

    def _keep_in_view(self) -> None:
        """Show the agent's tree, unless the current tab has one of its subtrees."""
        if (game := self.playback.attached_game) and self.playback.tree_number >= 0:
            self.editable = game.has_local_files(self.playback.tree_number)
        if (stored := self.playback.stored_tree) and not (
            self.editable and 0 in self.to_canvas(stored.outline).values()
        ):
            self.show()

    def _follow_recorded_tree(self) -> None:
        tab, view = self.trees.tab, self.playback.agent_view
        if tab and view and tab.document is None and tab.outline is not view.outline:
            self.trees.show_outline(view.outline)
