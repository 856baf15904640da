"""Decides which unit runs which tree in each match of a comparison. A seat is the team that gets a compared tree."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bt_ai import files
from bt_ai.batches.job import Job, Lineup, MatchSpec
from bt_ai.batches.worker_pool import DEFAULT_TIMEOUT
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error, SourceLocation, choices
from bt_ai.match.checking import require_no_errors
from bt_ai.match.match import Match
from bt_ai.match.scenario import Scenario


class Seat(NamedTuple):
    """A team, and the numbers of the lineups in which it has the old tree and the new."""

    team: str
    old: int
    new: int


class Lineups:
    """Each version takes the place of one team's tree, and meets the scenario's other trees as they are.

    Where the teams are of one size, all of them then move round by one seat, until each has had every seat.
    """

    def __init__(
        self,
        scenario: Scenario,
        old: str,
        new: str,
        team: str | None = None,
        ticks: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.names = old, new
        self._load = cache(scenario.load_tree)
        self.old, self.new = self._tree(files.find_tree(old)), self._tree(files.find_tree(new))
        self._units: dict[str, dict[str, Tree | None]] = {}
        members = scenario.build_world(scenario.setup).members
        for member in members:
            tree = self._tree(scenario.tree_path(member.unit.tree)) if member.unit.tree else None
            self._units.setdefault(member.team, {})[member.name] = tree
        if team is not None and team not in self._units:
            hint = choices(team, self._units, "the teams")
            raise Error(f"there is no team '{team}'", SourceLocation(str(scenario.path)), hint)
        own_team = self._default_team() if team is None else team
        shapes = {name: [tree is None for tree in units.values()] for name, units in self._units.items()}
        playing = [name for name, shape in shapes.items() if not all(shape)]
        self.rotated = team is None and len(playing) > 1 and all(shapes[name] == shapes[own_team] for name in playing)
        rotation = playing if self.rotated else [own_team]
        lineups: list[Lineup] = []

        def number(version: Tree, turn: int) -> int:
            """The lineup's index. Seats that give the same lineup share it, so that its match is played once."""
            if (lineup := self._lineup(version, own_team, rotation, turn)) not in lineups:
                lineups.append(lineup)
            return lineups.index(lineup)

        turns = ((name, seat - rotation.index(own_team)) for seat, name in enumerate(rotation))
        self.seats = [Seat(name, number(self.old, turn), number(self.new, turn)) for name, turn in turns]
        for lineup in lineups:
            require_no_errors(scenario.setup, members, lineup)
        self.job = Job.of(Match(scenario, ticks=ticks, trees=lineups[0]), lineups, timeout)

    def _tree(self, path: Path) -> Tree:
        return self._load(path.resolve())

    def _default_team(self) -> str:
        """The first team that has the old tree, or else the new one, or else any."""
        for wanted in (self.old, self.new):
            for team, units in self._units.items():
                if wanted in units.values():
                    return team
        return next((team for team, units in self._units.items() if any(units.values())), next(iter(self._units)))

    def _lineup(self, version: Tree, own_team: str, rotation: list[str], turn: int) -> Lineup:
        trees = {team: list(units.values()) for team, units in self._units.items()}
        own = trees[own_team]
        replaced = [tree for tree in own if tree in (self.old, self.new)] or [tree for tree in own if tree] or own
        trees[own_team] = [version if tree in replaced else tree for tree in own]
        trees |= {team: trees[rotation[(seat - turn) % len(rotation)]] for seat, team in enumerate(rotation)}
        return {
            unit: tree
            for team, units in self._units.items()
            for unit, tree in zip(units, trees[team], strict=True)
            if tree
        }

    def specs(self, seeds: Iterable[int]) -> Iterator[MatchSpec]:
        return (MatchSpec(seed, lineup) for seed in seeds for lineup in range(len(self.job.lineups)))

    def describe(self, lineup: int) -> str:
        teams = {
            version: [seat.team for seat in self.seats if getattr(seat, version) == lineup]
            for version in ("old", "new")
        }
        return "; ".join(f"{version.upper()} as {', '.join(names)}" for version, names in teams.items() if names)
