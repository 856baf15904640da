"""The debug target: the interface between the debugger and whatever supplies its ticks."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.forced_results import ForcedResults
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import Intervention, NodeKey, Reload
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario
from bt_ai.match.world import Event
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Opener

Job = Iterator[float]
"""Long work that yields the fraction done. The caller may abandon it at any point."""


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """The things that a debug target can do. The debugger refuses the others with an `Error`."""

    values: bool = False
    """Its records hold blackboard values and senses, so scripts can be evaluated."""
    reasons: bool = False
    """Its traces hold the reasons that nodes give for their results."""
    setting_values: bool = False
    forcing: bool = False
    orders: bool = False
    editing_trees: bool = False
    """`reload` brings edits of the tree files into the run."""
    simulating: bool = False
    """It has a `scenario`, so it can be simulated again, played on from its past and saved as a test."""
    live: bool = False
    """It is a running program, which ticks by its own clock."""


@dataclass
class TargetUpdate:
    """Changes in a live target that a user interface should show."""

    text: str = ""
    """A message for the user."""
    agents: bool = False
    """Agents have come or gone."""
    tree: bool = False
    """The selected agent has another tree."""


class DebugTarget(Protocol):
    """A source of ticks: a simulated match, a recording or a running program.

    A subclass states its `capabilities`, and overrides the methods that go with them.
    """

    recording: Recording
    pending: list[Intervention]
    """Changes that wait for the next step."""
    views: dict[str, AgentView]
    """The watched agents in the tick that `extend` last added."""
    events: Sequence[Event] = ()
    """The events of that tick."""
    branch_wanted: bool = False
    """The next step starts a new run, even if nothing is pending."""
    ghost: Recording | None = None
    """The run that this one branched from."""
    branched_at: int = 0
    first_difference: int | None = None
    """The first tick in which a state or a decision differs from that of `ghost`."""
    _forced_results: ForcedResults

    def __init__(self, recording: Recording) -> None:
        self.recording, self.pending, self.views = recording, [], {}
        self._forced_results = ForcedResults(recording)

    @property
    @abstractmethod
    def capabilities(self) -> Capabilities:
        """What this target can do."""

    @property
    @abstractmethod
    def can_extend(self) -> bool:
        """Whether more ticks may follow the last recorded one."""

    @abstractmethod
    def extend(self, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> bool:
        """Add a tick to the recording, and return whether there was one."""

    def follow(self, agent: str) -> None:
        """Record this agent from now on. It is the selected one."""
        return

    def read_senses(self, tick: int, senses: Collection[str]) -> None:
        """Add these senses to the records of that tick, if the world is still at it."""
        return

    def tree_number(self, agent: str, tick: int) -> int:
        """The number of the stored tree that an agent has in that tick, or -1 if it has none."""
        header = self.recording.header
        first = next((each.first_tree for each in header.agents if each.name == agent), -1)
        reloads = [
            c for c in header.interventions if isinstance(c, Reload) and c.first_tree == first and c.tick <= tick
        ]
        return max(reversed(reloads), key=lambda change: change.tick).tree if reloads else first

    def forced(self, agent: str, tick: int) -> dict[NodeKey, str]:
        """The results that will be forced in the tick after this one."""
        if not (self.pending or self.recording.header.interventions) or (number := self.tree_number(agent, tick)) < 0:
            return {}
        if self._forced_results.recording is not self.recording:
            self._forced_results = ForcedResults(self.recording)
        return self._forced_results.after(agent, tick, self.recording.tree(number).outline, self.pending)

    def close(self) -> None:
        """Release the recordings, and whatever supplies the ticks."""
        self.recording.close()
        if self.ghost:
            self.ghost.close()

    # For `editing_trees`.

    def reload(self, tick: int) -> bool:
        """Apply edits of the tree files from the tick after this one, and return whether there were any."""
        return False

    def use_opener(self, opener: Opener) -> None:
        """Read tree files through `opener` from now on, so that an editor's unsaved changes count."""
        return

    # For `simulating`.

    @property
    def scenario(self) -> Scenario:
        """The scenario that is being played."""
        raise Error("this run has no scenario, so it cannot be simulated again")

    def needs_preparing(self, tick: int) -> bool:
        """Whether a step from this tick starts a new run, for which `prepare` must simulate again."""
        return False

    def prepare(self, tick: int) -> Job:
        """Simulate again up to this tick, if the next step needs that."""
        return iter(())

    def can_recover(self, agent: str, tick: int) -> bool:
        """Whether this tick of the agent is missing from the recording, and `recover` would add it."""
        return False

    def recover(self, agent: str) -> Job:
        """Simulate again, to record all past ticks of this agent."""
        return iter(())

    # For `live`.

    @property
    def followed_agent(self) -> str:
        """The agent last given to `follow` or, before that, the first that the program reported."""
        return ""

    @property
    def nodes(self) -> Nodes:
        """The nodes that the program has declared, without their code."""
        return Nodes()

    def has_local_files(self, tree: int) -> bool:
        """Whether the files of that stored tree are on this machine, so that it can be edited."""
        return False

    def backlog(self) -> int | None:
        """How many received ticks wait to be added. None for a target that is not live."""
        return None

    def set_pace(self, playing: bool, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> None:
        """Let the program run, or pause it."""
        return

    def take_update(self) -> TargetUpdate:
        """What has changed in the program since the last call."""
        return TargetUpdate()
