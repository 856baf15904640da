"""The selected tick and agent of a run, and the questions that can be asked about them."""

from collections import deque
from numbers import Integral
from typing import Any

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.match_recorder import require_agent
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import StoredTree, WorldTick
from bt_ai.debug.target import DebugTarget, Job
from bt_ai.debug.watches import watch
from bt_ai.debug.why import why_named, why_no_record
from bt_ai.engine.argument_checks import require
from bt_ai.errors import Error


class Cursor:
    """A position in the recorded part of a run. `Debugger` adds playing, breakpoints and changes."""

    def __init__(self, target: DebugTarget) -> None:
        self.course = target
        """The debug target: the match, recording or running game that supplies the ticks."""
        header = target.recording.header
        self.tick = max(header.first_tick, 0)
        self.agent = next(iter(header.followed or [agent.name for agent in header.agents]), "")
        """The name of the selected agent."""
        self.position: int | None = None
        """The index of the trace event at which stepping has paused. None means the whole tick."""
        self._first_tick_checked = False
        if header.opens_at:
            self.seek(header.opens_at[0])
            self.agent = header.opens_at[1] or self.agent

    @property
    def recording(self) -> Recording:
        """The run so far."""
        return self.course.recording

    @property
    def look(self) -> AgentView | None:
        """The selected agent in the current tick. None if it did not tick, or was not recorded."""
        return AgentView.at(self.recording, self.agent, self.tick)

    @property
    def world_tick(self) -> WorldTick | None:
        """The world's frame, scores and events in the current tick."""
        return self.recording.world_tick(self.tick)

    @property
    def upto(self) -> int | None:
        """How many of the tick's trace events stepping has passed. None means all."""
        return None if self.position is None else self.position + 1

    def seek(self, tick: int) -> None:
        """Go to a tick that has been played, or to the nearest one."""
        require(tick, Integral, "the tick", "a whole number")
        header = self.recording.header
        self.tick, self.position = max(min(int(tick), header.last_tick), header.first_tick), None
        self._first_tick_checked = False

    def choose(self, agent: str) -> None:
        """Select an agent by its name, and record it from now on."""
        require(agent, str, "the agent", "a name")
        require_agent(self.recording.header.agents, agent)
        self.agent, self.position = agent, None
        self.course.follow(agent)

    def require_view(self) -> AgentView:
        """`look`, after simulating again if that is needed to get it. Where there is none, an `Error` says why."""
        self._recover()
        if view := self.look:
            return view
        reason = why_no_record(self.recording, self.agent, self.tick)
        raise Error(f"there is nothing to show at tick {self.tick}: {reason}")

    def why(self, node: str) -> str:
        """Explain why the nodes of that name ran, failed, were halted or were not reached in this tick."""
        require(node, str, "the node", "a name")
        self._recover()
        if view := self.look:
            limit = "" if self.course.capabilities.reasons else "\nThis program does not report its nodes' reasons."
            return why_named(view, node) + limit
        self._tree(self.agent).outline.require(node)
        return f"{node} did not run: {why_no_record(self.recording, self.agent, self.tick)}"

    def evaluate(self, text: str) -> Any:
        """The value of a script, for the selected agent at the current position."""
        require(text, str, "the expression", "a script")
        require_capability(self.course.capabilities.values, "report values")
        self._recover()
        self.course.read_senses(self.tick, watch(text).names)
        return watch(text).value(self.require_view(), upto=self.upto)

    def _tree(self, agent: str) -> StoredTree:
        if (number := self.course.tree_number(agent, self.tick)) < 0:
            raise Error(f"{agent} has no tree")
        return self.recording.tree(number)

    def _recover(self) -> None:
        if self.course.can_recover(self.agent, self.tick):
            finish(self.course.recover(self.agent))


def require_capability(present: bool, action: str) -> None:
    if not present:
        raise Error(f"the program that is being debugged cannot {action}")


def finish(job: Job) -> None:
    """Run a job to its end."""
    deque(job, maxlen=0)
