"""The course of a match that can be simulated again, and so branched from its past."""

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
        run: MatchRecorder | None = None,
        opener: Opener | None = None,
        consent: Consent | None = None,
    ) -> None:
        super().__init__(recording)
        self.run, self._consent = run, consent
        trees = run.trees.values() if run else ()
        self._opener = opener or DocumentCache(each for tree in trees for each in tree.plan.library.documents)
        self._scenario: Scenario | None = run.match.scenario if run else None
        self._trees: dict[int, Tree] = run.trees if run else {}
        self._watching_all = False

    @classmethod
    def start(cls, match: Match, opener: Opener | None) -> "SimulatedTarget":
        run = MatchRecorder.start(match, follow=list(match.brains)[:1])
        run.step()
        return cls(run.recording, run, opener)

    @property
    def scenario(self) -> Scenario:
        if self._scenario is None:
            self._scenario = replay.scenario_of(self.recording, self._consent or (lambda _: False))
        return self._scenario

    @property
    def can_extend(self) -> bool:
        if self.run is None:
            return bool(self.pending or self.branch_wanted) and not self.recording.header.outcome
        return not self.run.over

    def follow(self, agent: str) -> None:
        if self.run:
            self.run.keep(agent)

    def read_senses(self, tick: int, senses: Collection[str]) -> None:
        if self.run and senses and tick == self.run.match.tick:
            self.run.read(senses)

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
        if self.run is None or self.run.over:
            return False
        run, header = self.run, self.recording.header
        self._schedule(header.last_tick + 1)
        run.follow(point.agent for point in breakpoints if point.agent)
        everyone = any(point.watches_everyone for point in breakpoints)
        if everyone != self._watching_all:
            run.watch_all(everyone)
        self._watching_all, run.senses = everyone, senses
        run.step()
        for name in run.errors.keys() - run.looks.keys():
            run.report(name)
        self.looks, self.events = run.looks, run.events
        if self.ghost and self.first_difference is None and self._differs(self.ghost, header.last_tick):
            self.first_difference = header.last_tick
        return True

    def _schedule(self, tick: int) -> None:
        """What the old run had due later still comes, except a tree that a newer one has replaced."""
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
        old, new = ghost.moment(tick), self.recording.moment(tick)
        if old is None or new is None:
            return False
        decisions = ((AgentView.at(ghost, name, tick), look) for name, look in self.looks.items())
        return old.fingerprint != new.fingerprint or any(was and not was.decides_as(now) for was, now in decisions)

    def needs_preparing(self, tick: int) -> bool:
        behind = tick < self.recording.header.last_tick
        return bool(self.pending or self.branch_wanted) and (behind or (self.run is None and self.can_extend))

    def prepare(self, tick: int) -> Job:
        if not self.needs_preparing(tick):
            return
        scenario, branch = self.scenario, self.recording.copy(tick)
        try:
            run = yield from replay.simulate_again(scenario, branch, self._trees, tick)
        except BaseException:
            branch.close()
            raise
        if self.ghost:
            self.ghost.close()
        self.ghost, self.recording, self.branched_at, self.first_difference = self.recording, branch, tick, None
        self._take_over(run)

    def can_recover(self, agent: str, tick: int) -> bool:
        header = self.recording.header
        crowd = len(header.agents) > ALL_FOLLOWED_UP_TO and bool(header.scenario)
        thinking = header.dead_since(agent, tick) is None and not (header.outcome and tick == header.last_tick)
        return crowd and thinking and self.tree_number(agent, tick) >= 0 and not self.recording.thought(agent, tick)

    def recover(self, agent: str) -> Job:
        scenario = self.scenario
        self._make_writable()
        last_tick = self.recording.header.last_tick
        run = yield from replay.simulate_again(scenario, self.recording, self._trees, last_tick, [agent])
        if self.run:
            self._take_over(run)
        else:
            run.match.close()

    def _make_writable(self) -> None:
        """The user's own file is never added to."""
        if not self.recording.is_scratch:
            original, self.recording = self.recording, self.recording.copy()
            original.close()

    def _take_over(self, run: MatchRecorder) -> None:
        followed = self.run.followed if self.run else self.recording.header.followed
        if self.run:
            self.run.match.close()
        self.run, self._trees, self._watching_all = run, run.trees, False
        for agent in set(followed) - run.followed:
            run.follow([agent])
            if look := AgentView.at(self.recording, agent, run.match.tick):
                run.brain_recorder.resume(look)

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
            if self.run:
                self.run.match.close()
        finally:
            super().close()
