"""What a world plug-in provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct, field

from bt_ai.errors import Error
from bt_ai.match.expectations import Expect, Given
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Frame, Shape

MAX_TICKS = 100_000_000
TEAM_COLORS = ("#ef6461", "#4f9df7", "#5cc98b", "#f2c14e", "#b287f0", "#46cfd6", "#f08fc0", "#f2954e")
_NAMED_COLORS = ("red", "blue", "green", "yellow", "purple", "cyan", "pink", "orange")


class Table(Struct, kw_only=True, forbid_unknown_fields=True):
    """A table of a scenario file. Fields are its keys; `Annotated[float, msgspec.Meta(ge=0)]` bounds one.

    The reader refuses unknown keys, wrong types, nan and inf, each with its line. Subclass with `kw_only=True`.
    """


class Rules(Table, kw_only=True):
    play_on: bool = False
    """Deaths do not end the match: it goes on with one team left, or with nobody alive."""


class Unit(Table, kw_only=True):
    name: str = ""
    """The reader names a unit that has none after its team, and refuses a name that is used twice."""
    team: str = ""
    """A unit without a team is a team of its own."""
    tree: str = ""
    blackboard: dict[str, Any] = {}


class Setup(Table, kw_only=True):
    """A whole scenario file. A world narrows `rules` and `unit` in a subclass, and may add tables."""

    world: str = ""
    seed: int = 1
    ticks: Annotated[int, Meta(ge=0, le=MAX_TICKS)] = 5000
    nodes: list[str] = []
    rules: Rules = field(default_factory=Rules)
    unit: Sequence[Unit] = ()
    expect: Sequence[Expect] = ()
    given: Sequence[Given] = ()


class SetupError(Error):
    """A world's objection to a scenario. The reader turns `path`, such as ("unit", 2, "position"), into a line."""

    def __init__(self, path: tuple[str | int, ...], message: str, hint: str = "") -> None:
        super().__init__(message, hint=hint)
        self.path = path


class Member(NamedTuple):
    """One unit in play: `agent` is what its leaves are given, and `unit` is the table that it came from."""

    name: str
    team: str
    agent: Any
    unit: Unit


class Event(NamedTuple):
    """Something worth a mark on a timeline. `units` names those whom it concerns."""

    kind: str
    units: tuple[str, ...]
    text: str


class World(ABC):
    """A simulation that trees play in. It is a pure function of its setup and of the commands that it is given."""

    nodes: ClassVar[Nodes]
    rate: ClassVar[int] = 60
    """Ticks in a second of game time."""
    setup_type: ClassVar[type[Setup]] = Setup
    columns: ClassVar[Sequence[str]] = ()
    """What `states` has after x and y."""
    event_kinds: ClassVar[Sequence[str]] = ()

    members: Sequence[Member]

    @abstractmethod
    def __init__(self, setup: Any) -> None:
        """Build the world from an instance of `setup_type`, and fill `members`."""

    @abstractmethod
    def step(self) -> Sequence[Event]:
        """Apply this tick's commands, forget them, and move on by one tick."""

    @abstractmethod
    def states(self) -> Sequence[Sequence[Any]]:
        """A row for each member, dead ones too: x, y, then `columns`, as numbers and strings."""

    @abstractmethod
    def frame(self) -> Frame:
        """A picture of this moment. Drawing changes nothing."""

    def alive(self) -> list[bool]:
        """Which members think in this tick. The list must not be changed once it has been returned."""
        return [True] * len(self.members)

    def over(self) -> bool:
        """Whether the game has ended by its own rules. It is asked before the first step and after each."""
        return False

    def scores(self) -> Mapping[str, float]:
        """The score of every team."""
        return dict.fromkeys((member.team for member in self.members), 0)

    def winner(self) -> str | None:
        """The team that has won if the match ends now: by default the highest scorer, if it has a rival."""
        scores = self.scores()
        if len({*scores, *(member.team for member in self.members)}) < 2:
            return None
        top = max(scores.values(), default=0)
        best = [team for team, score in scores.items() if score == top]
        return best[0] if len(best) == 1 else None

    def overlay(self, member: int) -> Sequence[Shape]:
        """What to draw over the frame while that member is the chosen one."""
        return ()

    def order(self, member: int, x: float, y: float) -> None:
        """Act on a right click at (x, y) while that member is the chosen one."""
        raise Error("the units of this world take no orders")


def team_colors(members: Sequence[Member]) -> dict[str, str]:
    """A colour for each team. A team that is named after a colour gets that one."""
    teams = list(dict.fromkeys(member.team for member in members))
    named = {name: color for name, color in zip(_NAMED_COLORS, TEAM_COLORS, strict=True) if name in teams}
    free = [color for color in TEAM_COLORS if color not in named.values()] or list(TEAM_COLORS)
    others = [team for team in teams if team not in named]
    return {team: named.get(team) or free[others.index(team) % len(free)] for team in teams}
