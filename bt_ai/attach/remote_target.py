"""The debug target for a game in another process, and `bt_ai.connect`."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec import msgpack, structs

from bt_ai.attach.agent_indexes import AgentIndexes
from bt_ai.attach.client import Client, Disconnected
from bt_ai.attach.messages import (
    AgentList,
    ApplyChange,
    BreakpointSpec,
    FlowControl,
    NewTree,
    ReplaceSources,
    Subscribe,
    Tick,
    Welcome,
)
from bt_ai.attach.source_sync import SourceSync
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import NOTICE, Force, Header, NodeKey, Reload, SetValue, WorldTick
from bt_ai.debug.target import Capabilities, DebugTarget, TargetUpdate
from bt_ai.debug.timeline import TimelineEvent
from bt_ai.errors import Error
from bt_ai.match.world import Event
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Opener
from bt_ai.shapes import Frame

_STEP_SECONDS = 0.25
_AGENT_LIST_SECONDS = 5.0
_RATE_LIMITS = 0.1, 1000.0


def connect(name: str = "", port: int | None = None) -> Debugger:
    """Attach to the game of that name, or else to the one that started last, or to the end of a tunnel at `port`.

    The game runs freely until the first step. From then on it ticks only when the debugger does.
    """
    return Debugger(RemoteTarget(Client(name, port)))


class RemoteTarget(DebugTarget):
    """An attached game. Its ticks are those that were received, counted from 1."""

    def __init__(self, client: Client) -> None:
        super().__init__(Recording.create(Header(client.name, 60, [], last_tick=0)))
        self._client, self._sources, self._agent_indexes = client, SourceSync(), AgentIndexes(self.recording.header)
        self._followed, self._update = "", TargetUpdate()
        self._trees: dict[str, int] = {}
        self._forces: dict[tuple[str, NodeKey], Force] = {}
        self._unconfirmed = 0
        """How many of `pending` have been sent."""
        self._requested: tuple[Sequence[Breakpoint], Collection[str]] | None = None
        self._playing = True
        self._subscription: Subscribe | None = None
        self._flow: FlowControl | None = None
        with client.received:
            client.received.wait_for(lambda: len(client.inbox) > 1, _AGENT_LIST_SECONDS)
        self._process_messages()

    @property
    def can_extend(self) -> bool:
        return True

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(values=True, reasons=True, setting_values=True, forcing=True, editing_trees=True, live=True)

    @property
    def followed_agent(self) -> str:
        return self._followed

    @property
    def nodes(self) -> Nodes:
        return self._sources.nodes

    def has_local_files(self, tree: int) -> bool:
        return tree in self._sources.local

    def use_opener(self, opener: Opener) -> None:
        self._sources.opener = opener

    def backlog(self) -> int:
        return self._client.last_tick - self.recording.header.last_tick

    def take_update(self) -> TargetUpdate:
        self._process_messages()
        self._send_requests()
        update, self._update = self._update, TargetUpdate()
        return update

    def follow(self, agent: str) -> None:
        self._followed = agent
        self._send_requests()
        if not self._playing and not self.backlog() and agent not in self.views:
            self._update.text = f"{agent} is watched from its next tick. Step or play to see it."

    def set_pace(self, playing: bool, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> None:
        self._playing, self._requested = playing, (breakpoints, senses)
        self._process_messages()
        self._send_requests()
        seen = self.recording.header.last_tick
        self._send_flow_control(FlowControl(seen, None if playing else seen))

    def extend(self, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> bool:
        client, self._requested = self._client, (breakpoints, senses)
        self._process_messages()
        self._send_requests(stepping=True)
        if not self.backlog():
            if not client.connected:
                raise Error(f"{client.name} is not running", hint="start it again, and the studio finds it")
            self._playing, seen = False, self.recording.header.last_tick
            self._send_flow_control(FlowControl(seen, seen + 1))
            with client.received:
                if not client.received.wait_for(self.backlog, _STEP_SECONDS):
                    return False
            self._process_messages()
        with client.received:
            tick = client.inbox.popleft()
        assert isinstance(tick, Tick)
        self._add_tick(tick)
        return True

    def reload(self, tick: int) -> bool:
        if self._client.connected and (sources := self._sources.take_edits()):
            self._subscribe()
            self._client.send(ReplaceSources(sources))
            return True
        return False

    def tree_number(self, agent: str, tick: int) -> int:
        record = self.recording.agent_tick(agent, tick)
        return record.tree if record else self._trees.get(agent, -1)

    def close(self) -> None:
        self._client.close()
        super().close()

    def _send_flow_control(self, flow: FlowControl) -> None:
        if flow != self._flow:
            self._flow = flow
            self._client.send(flow)

    def _send_requests(self, stepping: bool = False) -> None:
        """Send what the game does not know yet.

        Changes wait until the game is to tick, since an edit in the meantime may change a forced node's key there.
        """
        if self._requested is None or not self._client.connected:
            return
        unsent = self.pending[self._unconfirmed :] if stepping or self._playing else []
        changes = [change for change in unsent if isinstance(change, SetValue | Force)]
        self._forces |= {(change.agent, change.node): change for change in changes if isinstance(change, Force)}
        self._subscribe()
        for change in changes:
            self._client.send(
                ApplyChange(change, self._sources.game_keys(change.node) if isinstance(change, Force) else [])
            )
        self._unconfirmed += len(unsent)

    def _subscribe(self) -> None:
        if self._requested is None:
            return
        breakpoints, senses = self._requested
        agents = {self._followed, *(point.agent or "" for point in breakpoints)}
        agents.update(force.agent for force in self._forces.values() if force.status)
        specs = [
            BreakpointSpec(point.kind, point.target, key, point.agent, point.condition, point.log_only)
            for point in breakpoints
            for key in self._sources.game_keys(point.node)
        ]
        if (subscription := Subscribe(sorted(agents - {""}), specs, sorted(senses))) != self._subscription:
            self._subscription = subscription
            self._client.send(subscription)

    def _process_messages(self) -> None:
        """Process the messages that come before the next tick."""
        client = self._client
        while True:
            with client.received:
                if not client.inbox or isinstance(client.inbox[0], Tick):
                    return
                message = client.inbox.popleft()
            match message:
                case Welcome():
                    self._on_connect()
                case Disconnected():
                    self._on_disconnect(
                        message.reason or f"'{client.name}' has gone. The studio finds it when it starts again."
                    )
                case AgentList():
                    self._agent_indexes.update(message.names, {self._followed})
                    self._followed = self._followed or next(iter(message.names), "")
                    self._update.agents = True
                case NewTree():
                    self.recording.add_tree(self._sources.localize(message), message.number)

    def _on_connect(self) -> None:
        self._subscription, self._flow, seen = None, None, self.recording.header.last_tick
        self._update.text = f"Attached to '{self._client.name}'." + ("" if self._playing else " It waits for Play.")
        if not self._playing:
            self._send_flow_control(FlowControl(seen, seen))

    def _on_disconnect(self, reason: str) -> None:
        """Record that the game has released its forced results, and dropped the changes that it had not applied."""
        header = self.recording.header
        header.interventions += [
            structs.replace(force, status="", tick=header.last_tick) for force in self._forces.values() if force.status
        ]
        self.pending, self._unconfirmed, self._forces, self._update.text = [], 0, {}, reason

    def _add_tick(self, tick: Tick) -> None:
        recording, header, number = self.recording, self.recording.header, tick.number
        header.first_tick, header.last_tick = 1, number
        if tick.seconds > 0:
            seconds = tick.seconds if number == 1 else 0.9 / header.rate + 0.1 * tick.seconds
            header.rate = min(max(1 / seconds, _RATE_LIMITS[0]), _RATE_LIMITS[1])
        self.events, self.views = tick.events, {}
        for name, record in tick.agents.items():
            self.views[name] = AgentView(recording, name, number, record)
            recording.add_agent_tick(name, number, record)
            if self._trees.get(name) != record.tree:
                self._record_tree_change(name, record.tree, number)
        for change in tick.applied:  # after any reload, as in the game
            header.interventions.append(structs.replace(change, tick=number))
            if change in self.pending[: self._unconfirmed]:
                self.pending.remove(change)
                self._unconfirmed -= 1
        frame = self._decode_frame(tick)
        for event in self.events:
            for name in event.units or (self._followed,):
                recording.add_timeline_event(TimelineEvent(number, name, event.kind, event.text))
            if event.kind == NOTICE:
                self._update.text = f"{event.text[:1].upper()}{event.text[1:]}."
        recording.add_world_tick(number, WorldTick(frame, {}, list(self.events)))

    def _record_tree_change(self, name: str, tree: int, tick: int) -> None:
        self._trees[name] = tree
        self._update.tree = self._update.tree or name == self._followed
        if (agent := self._agent_indexes.agent(name)).first_tree < 0:
            agent.first_tree = tree
        else:
            self.recording.header.interventions.append(Reload(agent.first_tree, tree, tick=tick))

    def _decode_frame(self, tick: Tick) -> Frame | None:
        try:
            frame: Frame | None = msgpack.decode(tick.frame, type=Frame | None)
        except (msgspec.MsgspecError, RecursionError) as error:
            self.events = [*self.events, Event(NOTICE, (), f"the game's frame is not a Frame of shapes: {error}")]
            return None
        return frame and Frame(frame.size, frame.shapes, self._agent_indexes.arrange(frame.units))
