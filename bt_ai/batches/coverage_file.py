"""The `.btcov` file: the coverage and profile of a batch, with all that is needed to play its examples again."""

from pathlib import Path

import msgspec
from msgspec import Struct, json, structs

from bt_ai import files
from bt_ai.batches.job import Job, LoadedJob, MatchSpec, Outcome
from bt_ai.batches.node_stats import Example, NodeStats
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.stored_paths import StoredPaths
from bt_ai.errors import Error, SourceLocation, choices
from bt_ai.match.scenario import Consent
from bt_ai.outline import Outline

ENDING = ".btcov"
FORMAT_VERSION = 2


class _Format(Struct):
    format: int


class Coverage(Struct):
    """The statistics of every node of a job's trees. Opening or reading it runs no user's code."""

    format: int
    job: Job
    usage: list[list[NodeStats]]
    """By tree and node. The units that share a tree are counted together."""
    matches: int = 0

    @classmethod
    def empty(cls, job: Job) -> "Coverage":
        return cls(FORMAT_VERSION, job, [[NodeStats() for _ in tree.outline.nodes] for tree in job.trees])

    @classmethod
    def open(cls, path: Path) -> "Coverage":
        try:
            data = files.decode(files.read_bytes(path), "utf-8-sig", str(path))
            if (version := json.decode(data, type=_Format).format) > FORMAT_VERSION:
                message = f"this coverage has format {version}, and this bt-ai reads up to {FORMAT_VERSION}"
                raise Error(message, SourceLocation(str(path)), "upgrade bt-ai")
            coverage = json.decode(data, type=cls)
            coverage._validate()
            if version == 1:
                coverage.job.given = coverage.job.short_end = False
                coverage.format = FORMAT_VERSION
            else:
                paths = StoredPaths.read(path, coverage.job.path)
                coverage.job = coverage.job.relocated(paths.scenario, paths.expand)
        except (msgspec.MsgspecError, ValueError, RecursionError) as error:
            hint = f"make one with bt-ai batch --coverage FILE{ENDING}"
            raise Error(f"this is not a bt-ai coverage file ({error})", SourceLocation(str(path)), hint) from None
        return coverage

    def _validate(self) -> None:
        for tree in self.job.trees:
            tree.outline.validate()
        sizes = [len(tree.outline.nodes) for tree in self.job.trees]
        if not (sizes and all(sizes)) or sizes != list(map(len, self.usage)):
            raise ValueError("its counts do not fit its trees")
        if not self.job.lineups or not set(self.job.lineups[0].values()) <= set(range(len(sizes))):
            raise ValueError("its units do not fit its trees")

    def save(self, path: Path) -> None:
        paths = StoredPaths(path, self.job.path)
        job = self.job.relocated(paths.stored_scenario, paths.shorten)
        files.write_bytes(path, json.encode(structs.replace(self, job=job)))

    def add(self, outcome: Outcome) -> None:
        self.matches += outcome.failure is None
        for tree, nodes in outcome.usage.items():
            for index, stats in nodes.items():
                self.usage[tree][index].add(stats)

    def outline(self, tree: int) -> Outline:
        return self.job.trees[tree].outline

    def find_tree(self, name: str | None = None, unit: str | None = None) -> int:
        """The number of that unit's tree, or of the tree with that ID, or else of the first."""
        names, lineup = [tree.outline.name for tree in self.job.trees], self.job.lineups[0]
        if unit is not None and unit not in lineup:
            raise Error(f"no unit '{unit}' has a tree", hint=choices(unit, lineup, "the units"))
        if name is not None and name not in names:
            raise Error(f"the batch had no tree '{name}'", hint=choices(name, names, "its trees"))
        return lineup[unit] if unit is not None else names.index(name or names[0])

    def debugger(self, example: Example, consent: Consent) -> Debugger:
        """The example's match at tick 0, with the trees that were measured. Its nodes have the same keys."""
        if self.job.python_files and not consent(self.job.python_files):
            raise Error("the scenario's Python files were not allowed to run", SourceLocation(self.job.path))
        debugger = Debugger.start(LoadedJob(self.job).match(MatchSpec(example.seed)))
        debugger.choose(example.unit)
        return debugger
