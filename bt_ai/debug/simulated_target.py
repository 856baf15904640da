"""The debug target for a match, which can be simulated again and so played on from its past."""

from collections.abc import Collection, Sequence

from msgspec import structs

from bt_ai.debug import replay, stored_trees
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.match_recorder import MatchRecorder
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import ALL_FOLLOWED_UP_TO, Reload
from bt_ai.debug.target import Capabilities, DebugTarget, Job
from bt_ai.document.document_cache import DocumentCache
from bt_ai.engine.tree import Tree, compile_tree
from bt_ai.match.match import Match
from bt_ai.match.scenario import Consent, Scenario
from bt_ai.match.world import World
from bt_ai.plan.library import Opener


class SimulatedTarget(DebugTarget):
    """A scenario that is being played, or a recording of one. A recording runs no code until it must be simulated."""

    def __init__(
        self,
        recording: Recording,
        recorder: MatchRecorder | None = None,
        opener: Opener | None = None,
        consent: Consent | None = None,
    ) -> None:
        super().__init__(recording)
        self.recorder, self._consent = recorder, consent
        trees = recorder.trees.values() if recorder else ()
        self._opener = opener or DocumentCache(each for tree in trees for each in tree.plan.library.documents)
        self._scenario: Scenario | None = recorder.match.scenario if recorder else None
        self._trees: dict[int, Tree] = recorder.trees if recorder else {}
        self._watches_all = False

    @classmethod
    def start(cls, match: Match, opener: Opener | None) -> "SimulatedTarget":
        """Record a match that has not begun, as far as tick 0."""
        recorder = MatchRecorder.start(match, follow=list(match.brains)[:1])
        recorder.step()
        return cls(recorder.recording, recorder, opener)

    @property
    def scenario(self) -> Scenario:
        if self._scenario is None:
            self._scenario = replay.scenario_of(self.recording, self._consent or (lambda _: False))
        return self._scenario

    @property
    def can_extend(self) -> bool:
        if self.recorder is None:
            return bool(self.pending or self.branch_wanted) and not self.recording.header.outcome
        return not self.recorder.match.finished

    def follow(self, agent: str) -> None:
        if self.recorder:
            self.recorder.follow_now(agent)

    def read_senses(self, tick: int, senses: Collection[str]) -> None:
        if self.recorder and senses and tick == self.recorder.match.tick:
            self.recorder.add_senses(senses)

    @property
    def capabilities(self) -> Capabilities:
        # Until the scenario is loaded, it is not known whether the world takes orders.
        orders = self._scenario is None or self._scenario.world_type.order is not World.order
        return Capabilities(
            values=True,
            reasons=True,
            setting_values=True,
            forcing=True,
            orders=orders,
            editing_trees=True,
            simulating=bool(self.recording.header.scenario),
        )

    def use_opener(self, opener: Opener) -> None:
        self._opener = opener

    def extend(self, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> bool:
        if self.recorder is None or self.recorder.match.finished:
            return False
        recorder, header = self.recorder, self.recording.header
        self._schedule(header.last_tick + 1)
        recorder.follow(point.agent for point in breakpoints if point.agent)
        everyone = any(point.watches_everyone for point in breakpoints)
        if everyone != self._watches_all:
            recorder.watch_all(everyone)
        self._watches_all, recorder.senses = everyone, senses
        recorder.step()
        for name in recorder.match.errors.keys() - recorder.views.keys():
            recorder.record_error(name)
        self.views, self.events = recorder.views, recorder.events
        if self.ghost and self.first_difference is None and self._differs(self.ghost, header.last_tick):
            self.first_difference = header.last_tick
        return True

    def _schedule(self, tick: int) -> None:
        """Give the pending changes this tick. The old run's later ones stay, except reloads of the same tree."""
        header = self.recording.header
        replaced = {change.first_tree for change in self.pending if isinstance(change, Reload)}
        kept = [
            c
            for c in header.interventions
            if not (isinstance(c, Reload) and c.tick >= tick and c.first_tree in replaced)
        ]
        header.interventions = [*kept, *(structs.replace(change, tick=tick) for change in self.pending)]
        self.pending, self.branch_wanted = [], False

    def _differs(self, ghost: Recording, tick: int) -> bool:
        old, new = ghost.world_tick(tick), self.recording.world_tick(tick)
        if old is None or new is None:
            return False
        decisions = ((AgentView.at(ghost, name, tick), view) for name, view in self.views.items())
        return old.fingerprint != new.fingerprint or any(was and not was.decides_as(now) for was, now in decisions)

    def needs_preparing(self, tick: int) -> bool:
        behind = tick < self.recording.header.last_tick
        return bool(self.pending or self.branch_wanted) and (behind or (self.recorder is None and self.can_extend))

    def prepare(self, tick: int) -> Job:
        if not self.needs_preparing(tick):
            return
        scenario, new_run = self.scenario, self.recording.copy(tick)
        try:
            recorder = yield from replay.simulate_again(scenario, new_run, self._trees, tick)
        except BaseException:
            new_run.close()
            raise
        if self.ghost:
            self.ghost.close()
        self.ghost, self.recording, self.branched_at, self.first_difference = self.recording, new_run, tick, None
        self._take_over(recorder)

    def can_recover(self, agent: str, tick: int) -> bool:
        header = self.recording.header
        if len(header.agents) <= ALL_FOLLOWED_UP_TO or not header.scenario:
            return False
        ticked = header.dead_since(agent, tick) is None and not (header.outcome and tick == header.last_tick)
        return ticked and self.tree_number(agent, tick) >= 0 and not self.recording.agent_tick(agent, tick)

    def recover(self, agent: str) -> Job:
        scenario = self.scenario
        self._make_writable()
        last_tick = self.recording.header.last_tick
        recorder = yield from replay.simulate_again(scenario, self.recording, self._trees, last_tick, [agent])
        if self.recorder:
            self._take_over(recorder)
        else:
            recorder.match.close()

    def _make_writable(self) -> None:
        """Switch to a scratch copy, since the file that the user opened is never changed."""
        if not self.recording.is_scratch:
            original, self.recording = self.recording, self.recording.copy()
            original.close()

    def _take_over(self, recorder: MatchRecorder) -> None:
        followed = self.recorder.followed if self.recorder else self.recording.header.followed
        if self.recorder:
            self.recorder.match.close()
        self.recorder, self._trees, self._watches_all = recorder, recorder.trees, False
        for agent in set(followed) - recorder.followed:
            recorder.follow([agent])
            if view := AgentView.at(self.recording, agent, recorder.match.tick):
                recorder.brain_recorder.resume(view)

    def reload(self, tick: int) -> bool:
        header, changes = self.recording.header, {}
        for first, agent in {agent.first_tree: agent.name for agent in header.agents if agent.first_tree >= 0}.items():
            stored = self.recording.tree(self.tree_number(agent, tick))
            if stored.sources[0].file:
                library = stored_trees.reopen([source.file for source in stored.sources], self._opener)
                tree = compile_tree(library, stored.outline.name, self.scenario.nodes, header.engine)
                if [source.text for source in stored.sources] != [each.text for each in tree.plan.library.documents]:
                    changes[first] = tree
        self.pending = [change for change in self.pending if not isinstance(change, Reload)]
        for first, tree in changes.items():
            self._make_writable()
            number = self.recording.add_tree(stored_trees.store(tree))
            self._trees[number] = tree
            self.pending.append(Reload(first, number))
        return bool(changes)

    def close(self) -> None:
        try:
            if self.recorder:
                self.recorder.match.close()
        finally:
            super().close()
