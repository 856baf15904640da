"""The interface of a world, and the scenario tables that it is built from."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from msgspec import Meta, Struct, field

from bt_ai.errors import Error, choices
from bt_ai.match.expect_and_given import Expect, Given
from bt_ai.nodes.registry import Nodes
from bt_ai.shapes import Frame, Shape

MAX_TICKS = 100_000_000
TEAM_COLORS = ("#ef6461", "#4f9df7", "#5cc98b", "#f2c14e", "#b287f0", "#46cfd6", "#f08fc0", "#f2954e")
_NAMED_COLORS = ("red", "blue", "green", "yellow", "purple", "cyan", "pink", "orange")


class Table(Struct, kw_only=True, forbid_unknown_fields=True):
    """A table of a scenario file. Fields are its keys; `Annotated[float, msgspec.Meta(ge=0)]` bounds one.

    Unknown keys, wrong types, nan and inf are refused, each with its line. Subclass with `kw_only=True`.
    """


class Rules(Table, kw_only=True):
    """The `[rules]` table of a scenario. A world subclasses it to add its own settings."""

    play_on: bool = False
    """Deaths do not end the match: it goes on with one team left, or with nobody alive."""


class Unit(Table, kw_only=True):
    """One `[[unit]]` table of a scenario: an agent's name, team, tree and starting blackboard.

    To give units more keys, subclass it with `kw_only=True` and use the subclass in your `Setup`.
    """

    name: str = ""
    """Unique in the scenario. By default the team and a number, such as `red-1`."""
    team: str = ""
    """A unit without a team is a team of its own."""
    tree: str = ""
    """A tree file, relative to the scenario, or a shipped name. A unit without one has no brain."""
    blackboard: dict[str, Any] = {}
    """The keys that its blackboard starts with."""


class Setup(Table, kw_only=True):
    """The contents of a scenario file, which a world's `__init__` is given.

    To add keys, subclass it with `kw_only=True` and name the subclass in `World.setup_type`. Each annotated field is a
    key that is checked when the file is read. Declare `unit` or `rules` again to give them your own table types.
    """

    world: str = ""
    """An installed world's name, or `game.py:Class`. It is empty where `bt-ai.toml` names the world."""
    seed: int = 1
    """The match's seed. Seed the world's random generator with it."""
    ticks: Annotated[int, Meta(ge=0, le=MAX_TICKS)] = 5000
    """The most ticks that the match may last."""
    nodes: list[str] = []
    """Python files that declare more nodes, relative to the scenario."""
    rules: Rules = field(default_factory=Rules)
    """The `[rules]` table."""
    unit: Sequence[Unit] = ()
    """The `[[unit]]` tables, each with its name and team filled in."""
    expect: Sequence[Expect] = ()
    """The `[[expect]]` tables, which `bt-ai test` checks."""
    given: Sequence[Given] = ()
    """The `[[given]]` tables, which the match applies."""


class SetupError(Error):
    """Raise it in a world's `__init__` to refuse a scenario. `path`, as ("unit", 2, "position"), gives the line."""

    def __init__(self, path: tuple[str | int, ...], message: str, hint: str = "") -> None:
        super().__init__(message, hint=hint)
        self.path = path


class Member(NamedTuple):
    """One unit in a running world. A world's `__init__` lists one for each unit in `members`."""

    name: str
    """Unique in the world. Usually `unit.name`."""
    team: str
    """The team that it scores for. Usually `unit.team`."""
    agent: Any
    """Your own object, which the senses, conditions and actions of its tree get as their first argument."""
    unit: Unit
    """The table that it came from, which gives its tree and blackboard. Several members may share one."""


class Event(NamedTuple):
    """Something that happened in a world, returned by `World.step`. Timelines, breakpoints and tests can use it."""

    kind: str
    """One of the world's `event_kinds`, such as "hit"."""
    units: tuple[str, ...]
    """The names of the units involved. A test's `unit` matches the first, and its `other` any of the rest."""
    text: str
    """A short sentence for people, such as "fox catches rabbit"."""


class World(ABC):
    """The base class of a simulation that bt-ai can run, test, record and debug.

    A subclass sets `nodes`, and implements `__init__`, `step`, `states` and `frame`. In each tick, the tree of every
    living member is ticked and gives commands to its agent, and then `step` applies them. The same setup and commands
    must always give the same result, so seed your random generator with `setup.seed` and read no clock.
    """

    nodes: ClassVar[Nodes]
    """The senses, conditions and actions that trees can use in this world."""
    rate: ClassVar[int] = 60
    """Ticks in a second of game time."""
    setup_type: ClassVar[type[Setup]] = Setup
    """The type that scenario files are read into: `Setup`, or your subclass of it."""
    columns: ClassVar[Sequence[str]] = ()
    """The names of the values that each row of `states` has after x and y."""
    event_kinds: ClassVar[Sequence[str]] = ()
    """Every `kind` of `Event` that `step` can return."""

    members: Sequence[Member]
    """The units, in an order that never changes. Dead ones stay in the list."""

    @abstractmethod
    def __init__(self, setup: Any) -> None:
        """Build the world from an instance of `setup_type`, and fill `members`."""

    @abstractmethod
    def step(self) -> Sequence[Event]:
        """Apply and clear this tick's commands, advance by one tick, and return the events that happened, or []."""

    @abstractmethod
    def states(self) -> Sequence[Sequence[Any]]:
        """A row for each member, dead ones too: x, y, then `columns`, as numbers and strings."""

    @abstractmethod
    def frame(self) -> Frame:
        """The shapes that show the world as it is now. It must not change the world."""

    def alive(self) -> list[bool]:
        """Whether each member is alive. The tree of a dead one is halted. Do not change the list after returning it."""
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
        """Shapes to draw over the frame while the member with that index is selected in the studio."""
        return ()

    def order(self, member: int, x: float, y: float) -> None:
        """Handle a right click at (x, y) while the member with that index is selected. An `Error` refuses it."""
        raise Error("the units of this world take no orders")


def team_colors(members: Sequence[Member]) -> dict[str, str]:
    """A colour for each team. A team that is named after a colour gets that one."""
    teams = list(dict.fromkeys(member.team for member in members))
    named = {name: color for name, color in zip(_NAMED_COLORS, TEAM_COLORS, strict=True) if name in teams}
    free = [color for color in TEAM_COLORS if color not in named.values()] or list(TEAM_COLORS)
    others = [team for team in teams if team not in named]
    return {team: named.get(team) or free[others.index(team) % len(free)] for team in teams}


def unknown_unit(name: str, names: Iterable[str]) -> Error:
    """The error for a name that is none of the units' `names`."""
    return Error(f"there is no unit '{name}'", hint=choices(name, names, "the units"))
