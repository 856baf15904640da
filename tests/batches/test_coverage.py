import json
from collections import Counter
from pathlib import Path

import pytest

import bt_ai
from bt_ai.batches import coverage_collector
from bt_ai.batches.coverage_file import Coverage
from bt_ai.batches.coverage_findings import TreeCoverage
from bt_ai.batches.job import Job, Outcome
from bt_ai.engine import profiling
from bt_ai.trace import TraceEventKind


def cover(scenario, seed=1, ticks=None):
    """Measure one match in this process."""
    match = bt_ai.Match(scenario, seed, ticks)
    trees = list(dict.fromkeys(brain.tree for brain in match.brains.values()))
    collector = coverage_collector.CoverageCollector(
        match, {tree: coverage_collector.RouteCache(tree) for tree in trees}
    )
    match.run(collector)
    usage = {trees.index(tree): nodes for tree, nodes in collector.finish().items()}
    coverage = Coverage.empty(Job.of(match))
    coverage.add(Outcome(seed, usage=usage))
    return coverage, match.digest()


def findings_of(path, view="findings"):
    return [(f.kind, f.node.title, f.text) for f in TreeCoverage(cover(bt_ai.Scenario.open(path))[0], 0).findings(view)]


@pytest.mark.parametrize(("name", "ticks"), [("tanks-duel", 400), ("rts-fallen-caller", 150)])
def test_the_counts_are_those_of_full_traces_and_the_match_is_unchanged(name, ticks):
    scenario = bt_ai.Scenario.open(name)
    coverage, digest = cover(scenario, ticks=ticks)
    match, counts = bt_ai.Match(scenario, ticks=ticks), Counter()
    for brain in match.brains.values():
        brain.watch()
    meanings = {TraceEventKind.START: "reached", TraceEventKind.RESUME: "reached"}
    meanings |= {TraceEventKind.SUCCESS: "succeeded", TraceEventKind.FAILURE: "failed"}
    while not match.over:
        match.tick_brains()
        for brain in match.living_brains:
            tree = coverage.find_tree(unit=brain.name)
            counts.update({(tree, s.node, meanings[s.kind]) for s in brain.trace if s.kind in meanings})
        match.step_world()
    assert digest == match.digest()
    assert counts == Counter(
        {
            (tree, index, what): getattr(usage, what)
            for tree, nodes in enumerate(coverage.usage)
            for index, usage in enumerate(nodes)
            for what in meanings.values()
        }
    )


def test_findings_name_the_top_of_a_dead_branch_and_the_guard_that_kills_it(race):
    tree = """
        <ReactiveFallback>
          <Sequence name="show off">
            <ScriptCondition name="hopeless" code="far &amp;&amp; !far"/>
            <Sequence name="tricks"><Run name="hop"/><Run name="skip"/></Sequence>
          </Sequence>
          <Run name="plod"/>
        </ReactiveFallback>
    """
    assert findings_of(race(tree=tree)) == [
        ("never reached", "tricks", "with all below it"),
        ("never succeeded", "hopeless", "failed 10 times"),
        ("runs until halted", "plod", "in control for 10 ticks"),
    ]


def test_the_share_in_control_is_that_of_the_ticks(race):
    shares = {title: text for _, title, text in findings_of(race(ticks=20), "control")}
    assert (shares["walk"], shares["sprint"], "fly" in shares) == ("75%", "25%", False)


@pytest.mark.parametrize(
    ("guard", "found"),
    [
        ('<Every ticks="2"/>', ["7 times"]),
        ('<Every ticks="6"/>', []),
        ('<ScriptCondition code="n := n + 1; n == 3"/>', []),
    ],
    ids=["back and forth", "slow turns", "one interruption"],
)
def test_only_a_quick_back_and_forth_is_rapid_switching(race, guard, found):
    branches = f"<ReactiveSequence>{guard}<Run/></ReactiveSequence><Run/>"
    tree = f'<Sequence><Script code="n := 0"/><ReactiveFallback>{branches}</ReactiveFallback></Sequence>'
    assert [text for kind, _, text in findings_of(race(tree=tree, ticks=20)) if kind == "rapid switching"] == found


@pytest.mark.parametrize("most_timed", [200, 1], ids=["few", "crowd"])
def test_time_is_charged_to_the_node_that_spent_it(race, monkeypatch, most_timed):
    """The clock here is the distance that has been run."""
    path = race(tree='<Parallel><Run pace="3"/><Inverter><Run pace="1"/></Inverter></Parallel>', rival="<Run/>")
    match = bt_ai.Match(bt_ai.Scenario.open(path), ticks=37 * 6)
    monkeypatch.setattr(profiling, "clock", lambda: sum(match.world.scores().values()))
    monkeypatch.setattr(coverage_collector, "_MAX_TIMED", most_timed)
    collector = coverage_collector.CoverageCollector(
        match, {brain.tree: coverage_collector.RouteCache(brain.tree) for brain in match.brains.values()}
    )
    match.run(collector)
    usage = collector.finish()[match.brains["hare"].tree]
    assert [usage[index].seconds / match.ticks for index in range(4)] == [0, 3, 0, 1]


def test_a_batch_saves_coverage_that_can_be_drawn_and_whose_examples_can_be_played(race, write, cli):
    status, out, _ = cli("batch", race(), "--seeds", "4-6", "--coverage", "c.btcov")
    assert status == 0 and "6 of 7 nodes reached in 3 matches" in out
    assert "never reached fly hare.xml:10 seed 4, hare, tick 0" in " ".join(out.split())
    for view, words in (("findings", "never reached"), ("control", "50%"), ("time", "processor time")):
        assert cli("export", "c.btcov", "-o", "c.dot", "--show", view).status == 0
        assert words in Path("c.dot").read_text(encoding="utf-8")
    assert "did you mean hare" in cli("export", "c.btcov", "-o", "c.dot", "--unit", "har").err
    write("hare.xml", "<Run/>")
    coverage = Coverage.open(Path("c.btcov"))
    (walk,) = (finding for finding in TreeCoverage(coverage, 0).findings("control") if finding.node.title == "walk")
    with pytest.raises(bt_ai.Error, match="not allowed"):
        coverage.debugger(walk.example, lambda _: False)
    with coverage.debugger(walk.example, lambda _: True) as debugger:
        debugger.play(walk.example.tick)
        assert (debugger.tick, walk.node.key in debugger.look.decision()) == (5, True)


@pytest.mark.parametrize(
    ("change", "words"),
    [({"format": 3}, "upgrade"), ({"usage": [[]]}, "do not fit"), ({"job": None}, "not a bt-ai coverage")],
)
def test_a_damaged_coverage_is_refused(race, change, words):
    cover(bt_ai.Scenario.open(race()))[0].save(path := Path("c.btcov"))
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(bt_ai.Error, match=words):
        Coverage.open(path)
