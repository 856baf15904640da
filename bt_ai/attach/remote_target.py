"""The ticks of a game in another process, for the debugger."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec import msgpack, structs

from bt_ai.attach.agent_slots import AgentSlots
from bt_ai.attach.client import Client, Disconnected
from bt_ai.attach.messages import Agents, Interest, Interfere, NewTree, Pace, Rename, Replace, Tick, Trigger, Welcome
from bt_ai.attach.source_sync import SourceSync
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.observer import Lanes
from bt_ai.debug.recording import Recording, TimelineEvent
from bt_ai.debug.records import NOTICE, Force, Header, Reload, SetValue, WorldTick
from bt_ai.debug.target import DebugTarget, TargetUpdate
from bt_ai.errors import Error
from bt_ai.match.world import Event
from bt_ai.shapes import Frame

_STEP_SECONDS = 0.25
_ROSTER_SECONDS = 5.0
_RATES = 0.1, 1000.0


def connect(name: str = "", port: int | None = None) -> Debugger:
    """Attach to the game of that name, or else to the one that started last, or to the end of a tunnel at `port`.

    The game runs freely until the first step. From then on it ticks only when the debugger does.
    """
    return Debugger(RemoteTarget(Client(name, port)))


class RemoteTarget(DebugTarget):
    """Its ticks are those that were received, counted from 1."""

    def __init__(self, link: Client) -> None:
        super().__init__(Recording.create(Header(link.name, 60, [], last_tick=0)))
        self._link, self.mirror, self._seating = link, SourceSync(), AgentSlots(self.recording.header)
        self.chosen, self._news = "", TargetUpdate()
        self._lanes: dict[int, Lanes] = {}
        self._trees: dict[str, int] = {}
        self._forcing: dict[tuple[str, tuple[int, ...]], Force] = {}
        self._unconfirmed = 0
        """How many of `pending` have been sent."""
        self._wishes: tuple[Sequence[Breakpoint], Collection[str]] | None = None
        self._playing = True
        self._interest: Interest | None = None
        self._pace: Pace | None = None
        with link.arrival:
            link.arrival.wait_for(lambda: len(link.inbox) > 1, _ROSTER_SECONDS)
        self._absorb()

    @property
    def can_extend(self) -> bool:
        return True

    @property
    def takes_orders(self) -> bool:
        return False

    def backlog(self) -> int:
        return self._link.last_tick - self.recording.header.last_tick

    def take_news(self) -> TargetUpdate:
        self._absorb()
        self._tell()
        news, self._news = self._news, TargetUpdate()
        return news

    def follow(self, agent: str) -> None:
        self.chosen = agent
        self._tell()
        if not self._playing and not self.backlog() and agent not in self.looks:
            self._news.text = f"{agent} is watched from its next tick. Step or play to see it."

    def set_pace(self, playing: bool, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> None:
        self._playing, self._wishes = playing, (breakpoints, senses)
        self._absorb()
        self._tell()
        seen = self.recording.header.last_tick
        self._send_pace(Pace(seen, None if playing else seen))

    def extend(self, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> bool:
        link, self._wishes = self._link, (breakpoints, senses)
        self._absorb()
        self._tell()
        if not self.backlog():
            if not link.connected:
                raise Error(f"{link.name} is not running", hint="start it again, and the studio finds it")
            self._playing, seen = False, self.recording.header.last_tick
            self._send_pace(Pace(seen, seen + 1))
            with link.arrival:
                if not link.arrival.wait_for(self.backlog, _STEP_SECONDS):
                    return False
            self._absorb()
        with link.arrival:
            tick = link.inbox.popleft()
        assert isinstance(tick, Tick)
        self._add(tick)
        return True

    def reload(self, tick: int) -> bool:
        if self._link.connected and (sources := self.mirror.edited()):
            self._link.send(Replace(sources))
            return True
        return False

    def tree_number(self, agent: str, tick: int) -> int:
        thought = self.recording.thought(agent, tick)
        return thought.tree if thought else self._trees.get(agent, -1)

    def close(self) -> None:
        self._link.close()
        super().close()

    def _send_pace(self, pace: Pace) -> None:
        if pace != self._pace:
            self._pace = pace
            self._link.send(pace)

    def _tell(self) -> None:
        """Send what the game does not know yet."""
        if self._wishes is None or not self._link.connected:
            return
        changes = [change for change in self.pending[self._unconfirmed :] if isinstance(change, SetValue | Force)]
        self._forcing |= {(change.agent, change.node): change for change in changes if isinstance(change, Force)}
        breakpoints, senses = self._wishes
        agents = {self.chosen, *(point.agent or "" for point in breakpoints)}
        agents.update(force.agent for force in self._forcing.values() if force.status)
        triggers = [Trigger(p.kind, p.target, p.node, p.agent, p.condition, p.log_only) for p in breakpoints]
        if (interest := Interest(sorted(agents - {""}), triggers, sorted(senses))) != self._interest:
            self._interest = interest
            self._link.send(interest)
        for change in changes:
            self._link.send(Interfere(change))
        self._unconfirmed = len(self.pending)

    def _absorb(self) -> None:
        """Take in all that comes before the next tick."""
        link = self._link
        while True:
            with link.arrival:
                if not link.inbox or isinstance(link.inbox[0], Tick):
                    return
                message = link.inbox.popleft()
            match message:
                case Welcome():
                    self._welcome()
                case Disconnected():
                    self._lose(message.reason or f"{link.name} has gone. The studio finds it when it starts again.")
                case Agents():
                    self._seating.seat(message.names, {self.chosen})
                    self.chosen = self.chosen or next(iter(message.names), "")
                    self._news.agents = True
                case NewTree():
                    stored = self.mirror.adopt(message)
                    self.recording.add_tree(stored, message.number)
                    link.send(Rename(message.number, [node.key for node in stored.outline.nodes]))

    def _welcome(self) -> None:
        self._interest, self._pace, seen = None, None, self.recording.header.last_tick
        self._news.text = f"Attached to {self._link.name}." + ("" if self._playing else " It waits for Play.")
        if not self._playing:
            self._send_pace(Pace(seen, seen))

    def _lose(self, reason: str) -> None:
        """The game has dropped what was forced, and what it had not yet applied."""
        header = self.recording.header
        header.interventions += [
            structs.replace(force, status="", tick=header.last_tick) for force in self._forcing.values() if force.status
        ]
        self.pending, self._unconfirmed, self._forcing, self._news.text = [], 0, {}, reason

    def _add(self, tick: Tick) -> None:
        recording, header, number = self.recording, self.recording.header, tick.number
        header.first_tick, header.last_tick = 1, number
        if tick.seconds > 0:
            seconds = tick.seconds if number == 1 else 0.9 / header.rate + 0.1 * tick.seconds
            header.rate = min(max(1 / seconds, _RATES[0]), _RATES[1])
        for change in tick.applied:
            header.interventions.append(structs.replace(change, tick=number))
            if change in self.pending[: self._unconfirmed]:
                self.pending.remove(change)
                self._unconfirmed -= 1
        self.events, self.looks = tick.events, {}
        for name, thought in tick.thoughts.items():
            look = self.looks[name] = AgentView(recording, name, number, thought)
            if thought.tree not in self._lanes:
                self._lanes[thought.tree] = Lanes(look.outline)
            recording.add_thought(name, number, thought, self._lanes[thought.tree].active(thought.log))
            if self._trees.get(name) != thought.tree:
                self._note_tree(name, thought.tree, number)
        frame = self._frame(tick)
        for event in self.events:
            for name in event.units or (self.chosen,):
                recording.add_mark(TimelineEvent(number, name, event.kind, event.text))
            if event.kind == NOTICE:
                self._news.text = f"{event.text[:1].upper()}{event.text[1:]}."
        recording.add_moment(number, WorldTick(frame, {}, list(self.events)))

    def _note_tree(self, name: str, tree: int, tick: int) -> None:
        self._trees[name] = tree
        self._news.tree = self._news.tree or name == self.chosen
        if (agent := self._seating.agent(name)).first_tree < 0:
            agent.first_tree = tree
        else:
            self.recording.header.interventions.append(Reload(agent.first_tree, tree, tick=tick))

    def _frame(self, tick: Tick) -> Frame | None:
        try:
            frame: Frame | None = msgpack.decode(tick.frame, type=Frame | None)
        except (msgspec.MsgspecError, RecursionError) as error:
            self.events = [*self.events, Event(NOTICE, (), f"the game's frame is not a Frame of shapes: {error}")]
            return None
        return frame and Frame(frame.size, frame.shapes, self._seating.arrange(frame.units))
