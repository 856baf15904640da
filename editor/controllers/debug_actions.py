"""Stopping or changing a running match: breakpoints, forced results and orders."""

from dataclasses import dataclass
from functools import partial

from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.errors import Error
from bt_ai.status import Status

from ..model import Focus, Messages, OpenTrees, Playback
from ..widgets.picker import Choice, Picker

_MAX_TICK_DIGITS = 12


@dataclass(eq=False)
class DebugActions:
    trees: OpenTrees
    playback: Playback
    messages: Messages
    focus: Focus
    picker: Picker

    def prompt_tick(self) -> None:
        debugger = self.playback.require()
        header = debugger.recording.header
        played = f"Ticks {header.first_tick} to {header.last_tick} have been played."

        def go(text: str) -> None:
            if not text.isdecimal() or len(text) > _MAX_TICK_DIGITS:
                raise Error(f"'{text}' is not a tick", hint="type a whole number")
            self.playback.go_to(int(text))

        self.playback.pause()
        self.picker.prompt("Go to tick", str(debugger.tick), go, played)

    def toggle_breakpoint(self) -> None:
        debugger = self.playback.require()
        for node in self.trees.require_selected():
            if existing := [point for point in debugger.breakpoints if point.node == node.key]:
                debugger.breakpoints = [point for point in debugger.breakpoints if point not in existing]
            else:
                self.add_breakpoint(Breakpoint("start", node.title, node.key, debugger.agent))
        self.playback.refresh()

    def pick_breakpoint(self) -> None:
        debugger = self.playback.require()
        points = [
            Breakpoint(kind, node.title, node.key, debugger.agent)
            for node in self.trees.selected[-1:]
            for kind in ("start", "success", "failure", "halt")
        ]
        points += [Breakpoint("event", kind, agent=debugger.agent) for kind in debugger.recording.header.event_kinds]
        if view := self.playback.agent_view:
            keys = {key for node in view.outline.nodes for key in node.keys.values()}.union(view.blackboard())
            points += [
                Breakpoint("key", key, agent=debugger.agent) for key in sorted(keys - {*view.stored_tree.senses})
            ]
        choices = [Choice(str(point), point.kind, partial(self.add_breakpoint, point)) for point in points]
        self.picker.pick("Stop when", choices)

    def add_breakpoint(self, point: Breakpoint) -> None:
        self.playback.require().add_breakpoint(point)
        self.focus.panel_requested.emit("breakpoints")
        self.playback.refresh()

    def force(self, status: Status | None, once: bool = False) -> None:
        for node in self.trees.require_selected():
            self.playback.require().force(node.key, status, once)
        self.messages.show(f"The result is {'forced' if status else 'released'} from the next tick.")
        self.playback.refresh()

    def order(self, x: float, y: float) -> None:
        debugger = self.playback.require()
        debugger.order(x, y)
        self.messages.show(f"{debugger.agent} is ordered to ({x:.0f}, {y:.0f}) from the next tick.")
