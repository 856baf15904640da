"""Where a debugger's ticks come from, and how changes reach them."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.breakpoints import Breakpoint
from bt_ai.debug.forced_results import ForcedResults
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import Intervention, NodeKey, Reload
from bt_ai.match.world import Event

Job = Iterator[float]
"""Long work, which yields the share that is done. It may be dropped part of the way through."""


@dataclass
class TargetUpdate:
    text: str = ""
    agents: bool = False
    """Some have come or gone."""
    tree: bool = False
    """The chosen agent has another."""


class DebugTarget(ABC):
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.pending: list[Intervention] = []
        """Changes that wait for the next step."""
        self.looks: dict[str, AgentView] = {}
        self.events: Sequence[Event] = ()
        """Of the tick that `extend` last added."""
        self.branch_wanted = False
        self.ghost: Recording | None = None
        """The run that this one branched from."""
        self.branched_at = 0
        self.first_difference: int | None = None
        self._forces = ForcedResults(recording)

    @property
    @abstractmethod
    def can_extend(self) -> bool: ...

    @abstractmethod
    def extend(self, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> bool:
        """Add a tick to the recording, and tell whether there was one."""

    @abstractmethod
    def follow(self, agent: str) -> None: ...

    @abstractmethod
    def reload(self, tick: int) -> bool: ...

    def backlog(self) -> int | None:
        """For a game that keeps its own time: how many ticks wait to be added. None where ticks are made on demand."""
        return None

    def set_pace(self, playing: bool, breakpoints: Sequence[Breakpoint], senses: Collection[str]) -> None:
        """Let such a game run, or hold it."""
        return

    def take_news(self) -> TargetUpdate:
        """What has changed about such a game since this was last asked."""
        return TargetUpdate()

    def read_senses(self, tick: int, senses: Collection[str]) -> None:
        """Add these senses to the records of that tick, if the world still stands there."""
        return

    @property
    def takes_orders(self) -> bool:
        """False where it is known that a `Command` would be refused."""
        return True

    def needs_preparing(self, tick: int) -> bool:
        return False

    def prepare(self, tick: int) -> Job:
        return iter(())

    def can_recover(self, agent: str, tick: int) -> bool:
        """Whether `recover` would bring thoughts that were not recorded."""
        return False

    def recover(self, agent: str) -> Job:
        return iter(())

    def tree_number(self, agent: str, tick: int) -> int:
        """Which stored tree an agent has in that tick. -1 if none."""
        header = self.recording.header
        first = next((each.first_tree for each in header.agents if each.name == agent), -1)
        reloads = [
            c for c in header.interventions if isinstance(c, Reload) and c.first_tree == first and c.tick <= tick
        ]
        return max(reversed(reloads), key=lambda change: change.tick).tree if reloads else first

    def forced(self, agent: str, tick: int) -> dict[NodeKey, str]:
        """The results that will be dictated in the tick after this one."""
        if not (self.pending or self.recording.header.interventions) or (number := self.tree_number(agent, tick)) < 0:
            return {}
        if self._forces.recording is not self.recording:
            self._forces = ForcedResults(self.recording)
        return self._forces.after(agent, tick, self.recording.tree(number).outline, self.pending)

    def close(self) -> None:
        self.recording.close()
        if self.ghost:
            self.ghost.close()
