"""Simulating a recorded match again from tick 0, which is the only exact way back into its past."""

from collections.abc import Generator, Iterable
from itertools import islice
from pathlib import Path

from bt_ai.debug import stored_trees
from bt_ai.debug.match_recorder import MatchRecorder
from bt_ai.debug.match_versions import cause_of_difference
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import CHUNK_TICKS
from bt_ai.engine.tree import Tree
from bt_ai.errors import Error, SourceLocation
from bt_ai.match.match import Match
from bt_ai.match.scenario import Consent, Scenario
from bt_ai.match.toml_file import TomlFile


def scenario_of(recording: Recording, consent: Consent) -> Scenario:
    """The stored scenario. A recording may name any Python file, so none is imported without `consent`."""
    header = recording.header
    if not header.scenario:
        raise Error("this run has no scenario, so it cannot be simulated again")
    extra = [Path(file) for file in header.node_files]
    return Scenario(TomlFile(header.scenario, Path(header.scenario_path)), extra, consent)


def simulate_again(
    scenario: Scenario, recording: Recording, trees: dict[int, Tree], upto: int, follow: Iterable[str] = ()
) -> Generator[float, None, MatchRecorder]:
    """Yield the fraction done, and return a recorder at tick `upto`. Agents in `follow` are added to the recording."""
    header, scenario = recording.header, scenario.unused()
    trees = {number: tree for number, tree in trees.items() if not scenario.replaces(tree.plan.declared)}
    for number in {agent.first_tree for agent in header.agents} - {-1} - trees.keys():
        trees[number] = stored_trees.restore(recording.tree(number), scenario.nodes, header.engine)
    by_unit = {agent.name: trees.get(agent.first_tree) for agent in header.agents}
    match = Match(scenario, header.seed, header.ticks, header.engine, by_unit, given=False, short_end=header.short_end)
    recorder = MatchRecorder(match, recording, trees)
    try:
        recorder.follow(follow)
        recorder.records_world = False
        for tick in islice(match.play(recorder), upto + 1):
            world_tick = recording.world_tick(tick) if tick % CHUNK_TICKS == 0 or tick == upto else None
            differs = world_tick is not None and world_tick.fingerprint != recorder.fingerprint()
            if differs or (match.over and tick < upto):
                by = tick if differs else tick + 1
                message = f"simulating again does not give the recorded match: they differ by tick {by}"
                hint = cause_of_difference(header.provenance, scenario)
                raise Error(message, SourceLocation(header.scenario_path), hint)
            yield tick / (upto + 1)
    except BaseException:
        recorder.match.close()
        raise
    recorder.records_world = True
    return recorder
