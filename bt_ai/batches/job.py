"""What a worker is given, and what it gives back. It is all plain data."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from bt_ai.batches.node_stats import NodeStats
from bt_ai.debug import stored_trees
from bt_ai.debug.records import StoredTree
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error, SourceLocation
from bt_ai.match.match import Match
from bt_ai.match.scenario import Scenario
from bt_ai.match.toml_file import TomlFile

LOADING_SECONDS = 60
"""Importing and building a match may take this long, however little time a tick is given."""
STALL_SECONDS = 30.0
_LONGEST_STALL = 1e6
Lineup = Mapping[str, Tree]
"""The tree of each unit that has one."""


class MatchSpec(NamedTuple):
    """One match to play."""

    seed: int
    lineup: int = 0


class Fault(Struct):
    kind: Literal["raised", "hung", "died"]
    text: str
    """The last line is the gist."""
    tick: int | None = None


class Outcome(Struct):
    seed: int
    lineup: int = 0
    ticks: int = 0
    winner: str | None = None
    scores: dict[str, float] = {}
    digest: str = ""
    fault: Fault | None = None
    usage: dict[int, dict[int, NodeStats]] = {}
    """By tree and node, where the job asks for coverage."""
    verdict: bytes = b""
    """For a test of a `Suite`: its pickled `Verdict`."""


class Suite(Struct, tag=True):
    """Scenario tests, as a worker's job. A fixture's seed is the number of a test."""

    tests: list[tuple[str, str | None]]
    """Each with the path for the recording of its failure."""
    nodes: list[str]
    engine: str
    force: bool
    working_folder: str
    import_path: list[str]
    scratch_folder: str
    """The parent removes it, since a worker that hangs cannot."""
    stall_seconds: float

    def __post_init__(self) -> None:
        _require_timeout(self.stall_seconds)


class Job(Struct, tag=True):
    """It holds the scenario and the trees as they were when it was made, so an edit cannot change half of a batch."""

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
    stall_seconds: float = STALL_SECONDS
    """A match hangs if one tick takes this long."""
    coverage: bool = False
    given: bool = True
    short_end: bool = True
    """Both as for `Match`."""

    def __post_init__(self) -> None:
        _require_timeout(self.stall_seconds)

    @classmethod
    def of(
        cls, match: Match, lineups: Sequence[Lineup] = (), stall_seconds: float = STALL_SECONDS, coverage: bool = False
    ) -> "Job":
        """Matches like this one, which has not begun and is closed here. By default its units keep their trees."""
        with closing(match):
            lineups = lineups or [lineup_of(match)]
        trees = list(dict.fromkeys(tree for lineup in lineups for tree in lineup.values()))
        if coverage and not trees:
            raise Error("no unit has a tree, so there is nothing to cover", SourceLocation(str(match.scenario.path)))
        if coverage and match.engine != "compiled":
            raise Error("coverage is measured on the compiled engine only", hint="both engines play the same match")
        scenario, imports = match.scenario, match.scenario.imports
        file, _, world = imports.world.rpartition(":")
        return cls(
            scenario.file.text,
            _as_text(scenario.path),
            world,
            file and _as_text(imports.world_folder / file),
            [*map(_as_text, imports.nodes)],
            [*map(_as_text, scenario.extra_nodes)],
            [stored_trees.store(tree) for tree in trees],
            [{unit: trees.index(tree) for unit, tree in lineup.items()} for lineup in lineups],
            match.ticks,
            match.engine,
            stall_seconds,
            coverage,
        )

    def relocated(self, path: str, move: Callable[[str], str]) -> "Job":
        """With `path` for the scenario, and other names for all other files."""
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
        return [_on_disk(file) for file in (self.world_file, *self.nodes, *self.extra_nodes) if file]


def _require_timeout(seconds: float) -> None:
    if not 0 < seconds <= _LONGEST_STALL:
        raise Error(f"the timeout must be over 0 and at most {_LONGEST_STALL:,.0f} seconds")


def _as_text(path: Path) -> str:
    return str(path.resolve())


def _on_disk(name: str) -> Path:
    return Path(name)


def lineup_of(match: Match) -> dict[str, Tree]:
    return {name: brain.tree for name, brain in match.brains.items()}


class Stage:
    """A job made ready to play. This imports its Python files."""

    def __init__(self, job: Job) -> None:
        file = TomlFile(job.scenario, _on_disk(job.path))
        file.data |= {"world": f"{job.world_file}:{job.world}" if job.world_file else job.world, "nodes": job.nodes}
        self._job = job
        self._load(Scenario(file, map(_on_disk, job.extra_nodes)).unused())

    def _load(self, scenario: Scenario) -> None:
        self.scenario, job = scenario, self._job
        self.trees = [stored_trees.restore(tree, scenario.nodes, job.engine) for tree in job.trees]

    def match(self, fixture: MatchSpec) -> Match:
        """Afterwards `trees` are those of this match."""
        if (scenario := self.scenario.unused()) is not self.scenario:
            self._load(scenario)
        job = self._job
        trees = {unit: self.trees[number] for unit, number in job.lineups[fixture.lineup].items()}
        return Match(scenario, fixture.seed, job.ticks, job.engine, trees, given=job.given, short_end=job.short_end)
