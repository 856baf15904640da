"""Putting the chosen agent's tick onto the canvas and into the world view."""

import time

from PySide6.QtCore import QObject, QPointF, QTimer

from bt_ai.debug.agent_view import AgentView
from bt_ai.export.colors import STATUS_SIGNS
from bt_ai.outline import Outline, OutlineNode
from bt_ai.trace import ENTRIES, TraceEventKind

from ..model.open_trees import Desk
from ..model.playback import Player
from ..widgets import theme
from ..world.world_view import WorldView
from .painting import Decorations, Light
from .problem_badges import problem_flags
from .scene import Key, Scene
from .tree_view import TreeView

FADE_SECONDS = 1.2
_BRIEF_TICKS = 2
_READABLE_ZOOM, _CLOSE_ZOOM = 0.7, 0.85


class Live(QObject):
    def __init__(self, desk: Desk, player: Player, canvas: TreeView, world: WorldView) -> None:
        super().__init__()
        self._desk, self._player, self._canvas, self._world = desk, player, canvas, world
        self.shares_documents = False
        """The running trees were loaded from the desk's own documents, and so have the same node IDs."""
        self._mapped: tuple[Scene | None, Outline | None] = None, None
        self._onto: dict[int, int] = {}
        self._since: dict[int, tuple[TraceEventKind, int]] = {}
        self._fading: dict[int, tuple[TraceEventKind, float]] = {}
        self._problem_flags: dict[int, tuple[str, str]] = {}
        self._seats: dict[str, int] = {}
        self._revealed: int | None = None
        self._fade_timer = QTimer(self, singleShot=True, interval=60)
        self._fade_timer.timeout.connect(self.light)
        player.started.connect(self.seat_agents)
        player.chose.connect(self._forget_fades)
        player.ticked.connect(self._note_tick)
        player.moved.connect(self.show)
        desk.checked.connect(self.flag_problems)

    def seat_agents(self) -> None:
        agents = self._player.debugger.recording.header.agents if self._player.debugger else []
        self._seats = {agent.name: seat for seat, agent in enumerate(agents)}
        self._world.team_colors = {agent.team: agent.color for agent in agents}

    def _forget_fades(self) -> None:
        self._since, self._fading = {}, {}

    def onto_canvas(self, outline: Outline) -> dict[int, int]:
        """From a running tree's nodes to those on the canvas, which may show just one of its subtrees."""
        scene, tab = self._canvas.scene, self._desk.tab
        if self._mapped[0] is not scene or self._mapped[1] is not outline:
            self._mapped, self._onto, self._since, self._fading = (scene, outline), {}, {}, {}
            for node in outline.nodes if tab and self.shares_documents != (tab.document is None) else ():
                tails = (node.key[start:] for start in range(len(node.key)))
                if (index := next((scene.by_key[tail] for tail in tails if tail in scene.by_key), None)) is not None:
                    self._onto[node.index] = index
        return self._onto

    def running_node(self, node: OutlineNode, look: AgentView) -> int | None:
        """The node of the agent's tree that one on the canvas stands for. Of several calls, the one that is in use."""
        touched = look.trace.statuses()
        candidates = [index for index, shown in self.onto_canvas(look.outline).items() if shown == node.index]
        return min(
            candidates, key=lambda i: sum(n not in touched for n in (i, *look.outline.ancestors(i))), default=None
        )

    def canvas_key(self, key: Key) -> Key | None:
        return next((key[start:] for start in range(len(key)) if key[start:] in self._canvas.scene.by_key), None)

    def _statuses(self, look: AgentView, upto: int | None = None) -> dict[int, TraceEventKind]:
        onto = self.onto_canvas(look.outline)
        return {onto[index]: status for index, status in look.trace.statuses(upto).items() if index in onto}

    def _note_tick(self) -> None:
        """Remember results that came and went, since at full speed nobody would see them."""
        look, now = self._player.look, time.monotonic()
        statuses, tick = (self._statuses(look), look.tick) if look else ({}, 0)
        for index, (status, since) in self._since.items():
            if statuses.get(index) is not status and (index not in statuses or tick - since <= _BRIEF_TICKS):
                self._fading[index] = status, now
        self._since = {
            i: self._since[i] if self._since.get(i, (0,))[0] is s else (s, tick) for i, s in statuses.items()
        }

    def flag_problems(self) -> None:
        self._problem_flags, self._canvas.remarks = problem_flags(self._desk, self._canvas.scene)
        self.light()

    def show(self) -> None:
        debugger, look, world = self._player.debugger, self._player.look, self._world
        moment = self._player.moment
        world.overlay = [*look.thought.overlay, *look.drawings(debugger.upto)] if debugger and look else ()
        world.scores, world.ghost = moment.scores if moment else {}, None
        world.notice = "Press Run to try the tree in a scenario." if not debugger else ""
        if debugger:
            course, header = debugger.course, debugger.recording.header
            world.chosen = self._seats.get(debugger.agent)
            if course.ghost and debugger.tick > course.branched_at and (earlier := course.ghost.moment(debugger.tick)):
                world.ghost = earlier.frame
            if moment and not moment.frame:
                world.notice = "This game supplies no picture."
            elif not moment and course.backlog() is not None:
                world.notice = f"Waiting for {debugger.agent or 'an agent'} to tick."
            elif debugger.tick == header.last_tick:
                world.notice = header.outcome
        world.show_frame(moment.frame if moment else None)
        self.light()

    def light(self) -> None:
        debugger, look, colors = self._player.debugger, self._player.look, theme.colors
        decorations, lights = Decorations(flags=self._flags()), {}
        if debugger and look:
            for index, status in self._statuses(look, debugger.upto).items():
                flows = status is TraceEventKind.RUNNING or status in ENTRIES
                lights[index] = Light(colors.status(status), STATUS_SIGNS.get(status, "…"), flows=flows)
            if not self._player.playing:
                onto = self.onto_canvas(look.outline)
                decorations.order = {onto[i]: n for i, n in look.visit_order(debugger.upto).items() if i in onto}
                if debugger.position is not None:
                    decorations.current = onto.get(look.trace.steps[debugger.position].node)
        now = time.monotonic()
        self._fading = {
            i: fade for i, fade in self._fading.items() if now - fade[1] < FADE_SECONDS and self._player.playing
        }
        for index, (status, began) in self._fading.items():
            strength = round(3 * (1 - (now - began) / FADE_SECONDS) + 0.5) / 4
            if index not in lights or (strength >= 0.5 and not lights[index].flows):
                lights[index] = Light(colors.status(status), STATUS_SIGNS.get(status, ""), strength)
        if self._fading:
            self._fade_timer.start()
        decorations.lights = self._canvas.findings or lights
        if decorations != self._canvas.decorations:
            self._canvas.decorations = decorations
            self._canvas.update()
        if decorations.current is not None and decorations.current != self._revealed:
            self._revealed = decorations.current
            self.bring_up(self._canvas.scene.nodes[decorations.current].key)
        self._revealed = decorations.current

    def bring_up(self, key: Key) -> None:
        """Select a node. Where unfolding its subtrees has made the whole too small to read, go closer."""
        canvas = self._canvas
        canvas.select([key])
        if canvas.fitted and canvas.zoom < _READABLE_ZOOM:
            scene, half = canvas.scene, canvas.width() / 2 - canvas.margin
            centre = scene.rectangle(scene.by_key[key]).center()
            canvas.look_at(QPointF(min(centre.x(), scene.bounds.right() - half / _CLOSE_ZOOM), centre.y()), _CLOSE_ZOOM)

    def _flags(self) -> dict[int, tuple[str, str]]:
        flags, debugger, scene = dict(self._problem_flags), self._player.debugger, self._canvas.scene
        if debugger:
            for point in debugger.breakpoints:
                shown = [scene.by_key[key]] if (key := self.canvas_key(point.node)) else []
                for index in (*shown, *point.nodes(scene.outline)):
                    flags[index] = "●", theme.colors.bad if point.enabled else theme.colors.line
            for node, status in debugger.course.forced(debugger.agent, debugger.tick).items():
                if key := self.canvas_key(node):
                    flags[scene.by_key[key]] = f"forced {STATUS_SIGNS[TraceEventKind[status]]}", theme.colors.warning
        return flags
