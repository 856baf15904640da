"""The description of a batch that workers are given, and the outcomes that they return. All are plain data."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from bt_ai.batches.node_stats import NodeStats
from bt_ai.batches.worker_pool import DEFAULT_TIMEOUT, require_timeout
from bt_ai.debug import stored_trees
from bt_ai.debug.records import StoredTree
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error, SourceLocation
from bt_ai.match.match import Match
from bt_ai.match.scenario import Scenario
from bt_ai.match.toml_file import TomlFile

Lineup = Mapping[str, Tree]
"""The tree of each unit that has one."""


class MatchSpec(NamedTuple):
    """One match of a job: its seed, and the index of its lineup."""

    seed: int
    lineup: int = 0


class MatchFailure(Struct):
    """Why a match did not finish."""

    kind: Literal["raised", "hung", "died"]
    text: str
    """A traceback, with the cause in its last line."""
    tick: int | None = None


class Outcome(Struct):
    """The result of one match, or its failure."""

    seed: int
    lineup: int = 0
    ticks: int = 0
    winner: str | None = None
    scores: dict[str, float] = {}
    digest: str = ""
    failure: MatchFailure | None = None
    usage: dict[int, dict[int, NodeStats]] = {}
    """By tree and node, where the job asks for coverage."""


class Job(Struct, tag=True):
    """A scenario and its trees, as they were when the job was made, so that an edit cannot change half of a batch."""

    scenario: str
    path: str
    world: str
    """An installed world's name, or the name of a class in `world_file`."""
    world_file: str
    nodes: list[str]
    extra_nodes: list[str]
    trees: list[StoredTree]
    lineups: list[dict[str, int]]
    ticks: int
    engine: str = "compiled"
    stall_seconds: float = DEFAULT_TIMEOUT
    """A match hangs if one tick takes this long."""
    coverage: bool = False
    given: bool = True
    short_end: bool = True
    """Both as for `Match`."""

    def __post_init__(self) -> None:
        require_timeout(self.stall_seconds)

    @classmethod
    def of(
        cls, match: Match, lineups: Sequence[Lineup] = (), timeout: float = DEFAULT_TIMEOUT, coverage: bool = False
    ) -> "Job":
        """A job of matches like this one, which has not begun and is closed here. By default units keep their trees."""
        with closing(match):
            lineups = lineups or [_lineup_of(match)]
        trees = list(dict.fromkeys(tree for lineup in lineups for tree in lineup.values()))
        if coverage and not trees:
            raise Error("no unit has a tree, so there is nothing to cover", SourceLocation(str(match.scenario.path)))
        if coverage and match.engine != "compiled":
            raise Error("coverage is measured on the compiled engine only", hint="both engines play the same match")
        scenario, imports = match.scenario, match.scenario.imports
        file, _, world = imports.world.rpartition(":")
        return cls(
            scenario.file.text,
            _resolved(scenario.path),
            world,
            file and _resolved(imports.world_folder / file),
            [*map(_resolved, imports.nodes)],
            [*map(_resolved, scenario.extra_nodes)],
            [stored_trees.store(tree) for tree in trees],
            [{unit: trees.index(tree) for unit, tree in lineup.items()} for lineup in lineups],
            match.ticks,
            match.engine,
            timeout,
            coverage,
        )

    def relocated(self, path: str, move: Callable[[str], str]) -> "Job":
        """A copy with `path` as the scenario's path, and `move` applied to all other paths."""
        return structs.replace(
            self,
            path=path,
            world_file=move(self.world_file),
            nodes=[*map(move, self.nodes)],
            extra_nodes=[*map(move, self.extra_nodes)],
            trees=[tree.relocated(move) for tree in self.trees],
        )

    @property
    def name(self) -> str:
        return Path(self.path).stem

    @property
    def python_files(self) -> list[Path]:
        return [Path(file) for file in (self.world_file, *self.nodes, *self.extra_nodes) if file]


def _resolved(path: Path) -> str:
    return str(path.resolve())


def _lineup_of(match: Match) -> dict[str, Tree]:
    return {name: brain.tree for name, brain in match.brains.items()}


class LoadedJob:
    """A job with its Python files imported and its trees compiled."""

    def __init__(self, job: Job) -> None:
        file = TomlFile(job.scenario, Path(job.path))
        file.data |= {"world": f"{job.world_file}:{job.world}" if job.world_file else job.world, "nodes": job.nodes}
        self._job = job
        self._load(Scenario(file, map(Path, job.extra_nodes)).unused())

    def _load(self, scenario: Scenario) -> None:
        self.scenario, job = scenario, self._job
        self.trees = [stored_trees.restore(tree, scenario.nodes, job.engine) for tree in job.trees]

    def match(self, spec: MatchSpec) -> Match:
        """A new match at tick 0. Afterwards `trees` are those of this match."""
        if (scenario := self.scenario.unused()) is not self.scenario:
            self._load(scenario)
        job = self._job
        trees = {unit: self.trees[number] for unit, number in job.lineups[spec.lineup].items()}
        return Match(scenario, spec.seed, job.ticks, job.engine, trees, given=job.given, short_end=job.short_end)
