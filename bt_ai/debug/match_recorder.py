"""The recorder of matches."""

import zlib
from collections.abc import Collection, Iterable, Sequence

from msgspec import ValidationError, msgpack

from bt_ai import files
from bt_ai.debug import stored_trees
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.brain_recorder import BrainRecorder, read_senses
from bt_ai.debug.match_versions import provenance_of
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import ALL_FOLLOWED_UP_TO, REFUSED, AgentInfo, Header, Intervention, Reload, WorldTick
from bt_ai.debug.serialization import encode
from bt_ai.debug.timeline import TimelineEvent
from bt_ai.engine.brain import Brain
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error
from bt_ai.match import interventions
from bt_ai.match.match import Match
from bt_ai.match.observer import MatchObserver
from bt_ai.match.world import Event, team_colors, unknown_unit
from bt_ai.shapes import Frame


class MatchRecorder(MatchObserver):
    """Writes a match into a recording, and applies the recording's interventions to the match.

    Between steps the match is where breakpoints stop it: the brains have ticked, and the world has not yet stepped.
    """

    records_errors = True

    def __init__(self, match: Match, recording: Recording, trees: dict[int, Tree]) -> None:
        self.match, self.recording, self.trees = match, recording, trees
        self.followed: set[str] = set()
        """The agents whose ticks are stored."""
        self.views: dict[str, AgentView] = {}
        """The current tick of each watched agent, whether it is stored or not."""
        self.events: Sequence[Event] = ()
        self.senses: Collection[str] = ()
        self.records_world = True
        """False while simulating ticks whose frames the recording already has."""
        self.brain_recorder = BrainRecorder(recording)
        self._watched: set[str] = set()
        self._world_tick: WorldTick | None = None
        self._member_indexes = {member.name: index for index, member in enumerate(match.world.members)}
        self._tree_numbers = {
            name: recording.header.agents[self._member_indexes[name]].first_tree for name in match.brains
        }
        self._alive = [True] * len(self._member_indexes)
        self._given, match.given = match.given, []  # they are applied from the recording, with the debugger's changes

    @classmethod
    def start(cls, match: Match, path: files.PathLike | None = None, follow: Iterable[str] = ()) -> "MatchRecorder":
        """Prepare to record a match that has not begun. Where units are many, only those in `follow` are stored."""
        scenario, world, colors = match.scenario, match.world, team_colors(match.world.members)
        numbers = {tree: number for number, tree in enumerate(dict.fromkeys(b.tree for b in match.brains.values()))}
        first_trees = {name: numbers[brain.tree] for name, brain in match.brains.items()}
        agents = [AgentInfo(m.name, m.team, colors[m.team], first_trees.get(m.name, -1)) for m in world.members]
        for name in follow:
            require_agent(agents, name)
        header = Header(scenario.name, world.rate, agents, list(world.event_kinds), scenario.file.text)
        header.scenario_path = str(scenario.path.resolve())
        header.node_files = [str(file.resolve()) for file in scenario.extra_nodes]
        header.seed, header.ticks, header.engine = match.seed, match.ticks, match.engine
        header.short_end, header.interventions = match.short_end, list(match.given)
        header.provenance = provenance_of(scenario)
        recorder = cls(match, Recording.create(header, path), {number: tree for tree, number in numbers.items()})
        for tree in numbers:
            recorder.recording.add_tree(stored_trees.store(tree))
        recorder.recording.commit()
        recorder.follow(match.brains if len(agents) <= ALL_FOLLOWED_UP_TO else follow)
        return recorder

    def follow(self, agents: Iterable[str]) -> None:
        """Store the ticks of these agents too, from the next tick on."""
        agents = [agent for agent in agents if agent in self.match.brains]
        self.followed.update(agents)
        for agent in agents:
            self._watch(agent)

    def watch_all(self, on: bool) -> None:
        """Start or stop watching the agents that are not followed, as a breakpoint for any agent needs."""
        for name, brain in self.match.brains.items():
            if on:
                self._watch(name)
            elif name in self._watched and name not in self.followed and not brain.forced:
                brain.watch(False)
                self._watched.remove(name)
                self.brain_recorder.forget(name)

    def _watch(self, agent: str) -> None:
        self.match.brains[agent].watch()
        self._watched.add(agent)

    def step(self) -> None:
        """Play and record one tick."""
        self.match.play_tick([self])

    def before_tick(self) -> None:
        match = self.match
        self.events, self.views = match.events, {}
        for intervention in () if match.over else self.recording.header.interventions:
            if intervention.tick == match.tick:
                self._apply(intervention)
        self._world_tick = self._capture_world() if self.records_world else None

    def after_brains(self) -> None:
        with self.match.observing():
            self._record_tick(self._world_tick)

    def at_end(self) -> None:
        self.before_tick()
        self.after_brains()

    def _capture_world(self) -> WorldTick:
        world = self.match.world
        with self.match.observing():
            frame, scores = world.frame(), self.match.scores()
        if not isinstance(frame, Frame):
            returned = f"{type(world).__name__}.frame returned {type(frame).__name__}"
            raise Error(returned, hint="return a bt_ai.shapes.Frame(size, shapes)")
        if self.match.tick == 0:  # checking every frame would double the cost of storing it
            try:
                msgpack.decode(encode(frame), type=Frame)
            except ValidationError as error:
                message = f"{type(world).__name__}.frame returned a shape with a wrong value: {error}"
                raise Error(message, hint='a colour is text such as "#ff8800", and a position is numbers') from None
        return WorldTick(frame, scores, list(self.events))

    def _record_tick(self, world_tick: WorldTick | None) -> None:
        match = self.match
        for brain in match.living_brains if self._watched and not match.over else ():
            if brain.name in self._watched:
                self._record_brain(brain)
        for event in self.events if self.followed else ():
            for name in self.followed.intersection(event.units):
                self.recording.add_timeline_event(TimelineEvent(match.tick, name, event.kind, event.text))
        self._note_deaths()
        if world_tick:
            world_tick.fingerprint = self.fingerprint()
            self.recording.add_world_tick(match.tick, world_tick)
            if match.over:
                winner = match.winner()
                self.recording.header.outcome = f"{winner} wins" if winner else "No winner"

    def _note_deaths(self) -> None:
        before, self._alive = self._alive, self.match.alive
        if self.records_world and before != self._alive:
            for member, was, now in zip(self.match.world.members, before, self._alive, strict=True):
                if was != now:
                    self.recording.header.deaths.setdefault(member.name, []).append(self.match.tick)

    def add_senses(self, senses: Collection[str]) -> None:
        """Add senses to this tick's records. The world has not stepped, so they are what the agents would have got."""
        with self.match.observing():
            for name, view in self.views.items():
                view.record.senses |= read_senses(self.match.brains[name], senses)
                if name in self.followed:
                    self._store(name)

    def fingerprint(self) -> int:
        """A checksum of the world's current state."""
        with self.match.observing():
            return zlib.crc32(encode(self.match.world.states()))

    def _record_brain(self, brain: Brain) -> None:
        name, match = brain.name, self.match
        tree, error = self._tree_numbers[name], match.errors.get(name)
        self.views[name] = self.brain_recorder.record(name, brain, match.tick, tree, self.senses, error)
        if name in self.followed:
            self._store(name)

    def record_error(self, agent: str) -> None:
        """Add to `views` the error of an agent that was not watched."""
        self._watch(agent)
        self._record_brain(self.match.brains[agent])

    def follow_now(self, agent: str) -> None:
        """Follow an agent that was only watched, starting with the current tick."""
        if agent not in self.followed and agent in self.views:
            with self.match.observing():
                self._store(agent)
        self.follow([agent])

    def _store(self, agent: str) -> None:
        view = self.views[agent]
        view.record.overlay = list(self.match.world.overlay(self._member_indexes[agent]))
        self.recording.add_agent_tick(agent, view.tick, self.brain_recorder.keep(view))

    def _apply(self, change: Intervention) -> None:
        try:
            with self.match.sandbox:
                if isinstance(change, Reload):
                    self._reload(change)
                else:
                    interventions.apply(self.match, change)
        except Error as error:
            if change in self._given:
                raise self.match.given_error(error) from None
            self.events = [*self.events, Event(REFUSED, (getattr(change, "agent", ""),), error.message)]

    def _reload(self, change: Reload) -> None:
        if change.tree not in self.trees or self.match.scenario.replaces(self.trees[change.tree].plan.declared):
            stored = self.recording.tree(change.tree)
            self.trees[change.tree] = stored_trees.restore(stored, self.match.scenario.nodes, self.match.engine)
        for agent in self.recording.header.agents:
            if agent.first_tree == change.first_tree:
                self.match.brains[agent.name].reload(self.trees[change.tree])
                self._tree_numbers[agent.name] = change.tree


def require_agent(agents: Sequence[AgentInfo], name: str) -> AgentInfo:
    """The agent of that name, or an `Error` that suggests others."""
    for agent in agents:
        if agent.name == name:
            return agent
    raise unknown_unit(name, (agent.name for agent in agents))
