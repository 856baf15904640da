"""The commands that stop a running match or change it: breakpoints, forced results and orders."""

from functools import partial
from typing import TYPE_CHECKING

from bt_ai.debug.breakpoints import Breakpoint, Hit
from bt_ai.debug.records import NodeKey
from bt_ai.errors import Error
from bt_ai.status import Status

from ..widgets.picker import Choice

if TYPE_CHECKING:
    from ..window.main_window import Studio


class Interfering:
    def __init__(self, studio: "Studio") -> None:
        self._studio, self._player = studio, studio.player
        self._player.stopped.connect(self._stopped)

    def _stopped(self, hit: Hit) -> None:
        self._studio.show_running_node(hit.node)
        self._studio.tell(f"Stopped at {hit}")
        if not self._studio.values.isVisible():
            self._studio.details.setCurrentWidget(self._studio.why)

    def _selected(self) -> list[tuple[NodeKey, str]]:
        if not (selected := self._studio.canvas.selected):
            raise Error("select a node first")
        return [(node.key, node.title) for node in selected]

    def toggle_breakpoint(self) -> None:
        debugger = self._player.require()
        for key, title in self._selected():
            if existing := [point for point in debugger.breakpoints if point.node == key]:
                debugger.breakpoints = [point for point in debugger.breakpoints if point not in existing]
            else:
                self.add_breakpoint(Breakpoint("start", title, key, debugger.agent))
        self._player.refresh()

    def pick_breakpoint(self) -> None:
        debugger, look = self._player.require(), self._player.look
        points = [
            Breakpoint(kind, node.title, node.key, debugger.agent)
            for node in self._studio.canvas.selected[-1:]
            for kind in ("start", "success", "failure", "halt")
        ]
        points += [Breakpoint("event", kind, agent=debugger.agent) for kind in debugger.recording.header.event_kinds]
        if look:
            keys = {key for node in look.outline.nodes for key in node.keys.values()}.union(look.blackboard())
            points += [
                Breakpoint("key", key, agent=debugger.agent) for key in sorted(keys - {*look.stored_tree.senses})
            ]
        choices = [Choice(str(point), point.kind, partial(self.add_breakpoint, point)) for point in points]
        self._studio.picker.pick("Stop when", choices)

    def add_breakpoint(self, point: Breakpoint) -> None:
        self._player.require().add_breakpoint(point)
        self._studio.details.setCurrentWidget(self._studio.breakpoints)
        self._player.refresh()

    def force(self, status: Status | None, once: bool = False) -> None:
        for key, _ in self._selected():
            self._player.require().force(key, status, once)
        self._studio.tell(f"It is {'forced' if status else 'released'} from the next tick.")
        self._player.refresh()

    def order(self, x: float, y: float) -> None:
        debugger = self._player.require()
        debugger.order(x, y)
        self._studio.tell(f"{debugger.agent} is ordered to ({x:.0f}, {y:.0f}) from the next tick.")
