"""The record types of a recording. They are its format: a change needs a new FORMAT_VERSION and a migration."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct, structs

from bt_ai.match.interventions import Force as Force
from bt_ai.match.interventions import NodeKey as NodeKey
from bt_ai.match.interventions import Order as Order
from bt_ai.match.interventions import SetValue as SetValue
from bt_ai.match.interventions import TimedChange
from bt_ai.match.world import Event
from bt_ai.outline import Outline
from bt_ai.shapes import Frame, Shape

FORMAT_VERSION = 2
CHUNK_TICKS = 32
"""Ticks are stored in chunks of this many, each of which can be read without any other."""
ALL_FOLLOWED_UP_TO = 32
"""In a match with no more units than this, all are recorded."""
REFUSED = "refused"
"""The kind of the event that says why an intervention could not be applied."""
NOTICE = "notice"
"""The kind of the event that says what an attached game could not send."""


class BlackboardEntry(Struct, array_like=True, frozen=True):
    """A key's value, with the tick of its last write and the node that made it. -1 where no node did."""

    value: Any
    tick: int = -1
    tree: int = -1
    node: int = -1


class AgentTick(Struct, array_like=True):
    """One tick of one agent."""

    tree: int
    log: list[Any]
    changes: dict[str, BlackboardEntry | None]
    whole: bool = False
    """`changes` has every key, and not only those that differ from the tick before."""
    changed: list[str] = []
    """The keys whose values differ from those of the previous tick."""
    senses: dict[str, Any] = {}
    """Senses that the tick did not need, read for watch expressions and breakpoints."""
    drawings: list[tuple[int, list[Shape]]] = []
    """Each with the number of trace events that came before it."""
    overlay: list[Shape] = []
    error: str = ""


def apply_changes(blackboard: dict[str, BlackboardEntry], changes: Mapping[str, BlackboardEntry | None]) -> None:
    """Update a blackboard with the `changes` of a record, in which None removes a key."""
    for key, change in changes.items():
        if change is None:
            blackboard.pop(key, None)
        else:
            blackboard[key] = change


class WorldTick(Struct, array_like=True):
    """The world as the agents found it in one tick. `events` are those of the step that led to it."""

    frame: Frame | None
    scores: dict[str, float] = {}
    events: list[Event] = []
    fingerprint: int = 0


class SourceFile(Struct):
    file: str
    text: str
    ids: list[int]


class StoredTree(Struct):
    """A tree as a recording holds it."""

    outline: Outline
    sources: list[SourceFile] = []
    """The main file and then its includes."""
    senses: list[str] = []
    """The names of the senses and constants that a script may read, whether this tree does or not."""

    def relocated(self, move: Callable[[str], str]) -> "StoredTree":
        """A copy in which `move` has changed the name of every file."""
        sources = [structs.replace(source, file=move(source.file)) for source in self.sources]
        moved = {file: move(file) for file in {node.file for node in self.outline.nodes}}
        nodes = [structs.replace(node, file=moved[node.file]) for node in self.outline.nodes]
        return structs.replace(self, sources=sources, outline=structs.replace(self.outline, nodes=nodes))


class Reload(TimedChange):
    """The replacement of a tree by another stored tree."""

    first_tree: int
    """The reload applies to every agent that began with this tree."""
    tree: int

    def __str__(self) -> str:
        return "a tree is reloaded"


Intervention = SetValue | Force | Reload | Order


class AgentInfo(Struct, array_like=True):
    name: str
    team: str = ""
    color: str = ""
    first_tree: int = -1


class Provenance(Struct):
    maths: int
    """A checksum of results of the maths library."""
    versions: dict[str, str]
    code: dict[str, int]
    """A checksum of each of the project's Python modules."""


class Header(Struct):
    """The facts about a whole run."""

    title: str
    rate: float
    agents: list[AgentInfo]
    event_kinds: list[str] = []
    scenario: str = ""
    """The scenario's text. Empty for an attached game, which cannot be simulated again."""
    scenario_path: str = ""
    node_files: list[str] = []
    seed: int = 0
    ticks: int = 0
    engine: str = "compiled"
    interventions: list[Intervention] = []
    followed: list[str] = []
    """The agents of which some ticks are stored."""
    deaths: dict[str, list[int]] = {}
    """For each agent that died, the first tick in which it was dead and, in each, any in which it lived again."""
    first_tick: int = 0
    last_tick: int = -1
    outcome: str = ""
    """Set once the match is over."""
    opens_at: tuple[int, str, NodeKey] | None = None
    """The tick, agent and node to show first."""
    short_end: bool = False
    """As for `Match`. Format 1 has neither this nor `provenance`."""
    provenance: Provenance | None = None

    def relocated(self, scenario_path: str, move: Callable[[str], str]) -> "Header":
        return structs.replace(self, scenario_path=scenario_path, node_files=[*map(move, self.node_files)])

    def dead_since(self, agent: str, tick: int) -> int | None:
        """The tick since which the agent is dead, or None if it is alive in `tick`."""
        changes = [each for each in self.deaths.get(agent, ()) if each <= tick]
        return changes[-1] if len(changes) % 2 else None
