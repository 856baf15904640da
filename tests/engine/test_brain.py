import gc
import math
import traceback
import weakref
from fractions import Fraction

import numpy as np
import pytest

import bt_ai
from bt_ai import Status
from bt_ai.trace import TraceEventKind
from tests.spies import ENGINES, Actor, build, do, run, spies, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)
nodes = bt_ai.Nodes(spies)


@nodes.action
def explode(actor):
    raise ValueError("no fuel")


@nodes.action
def explode_later(actor):
    yield
    raise ValueError("no fuel")


@nodes.action
def explode_on_halt(actor):
    try:
        yield
    finally:
        raise ValueError("no fuel")


@nodes.action
class Claim:
    def tick(self, actor):
        self.actor = actor
        raise ValueError("no fuel")

    def halt(self):
        self.actor.log.append("released")


@nodes.action
def meddle(actor, how: str):
    getattr(actor.brain, how)()


@nodes.sense
def fuel(actor) -> float:
    raise ValueError("no fuel")


@pytest.mark.parametrize(
    "leaf",
    ['Explode name="x"', 'ExplodeLater name="x"', 'Note name="x" value="{fuel}"', 'Ask name="x" _while="fuel" who=""'],
)
def test_an_exception_names_agent_tick_node_and_line_and_keeps_its_traceback(engine, leaf):
    brain = start(wrap("Parallel", do("a", "R"), wrap("Sequence", do("b", "RS"), f"\n<{leaf}/>")), engine, nodes)
    with pytest.raises(bt_ai.TickError) as caught:
        run(brain, 3)
    error = caught.value
    assert (error.file, error.line) == ("tree.xml", 4)
    assert error.message == f"ann, tick {brain.ticks - 1}, {leaf.split()[0]} 'x': ValueError: no fuel"
    shown = "".join(traceback.format_exception(error))
    assert 'raise ValueError("no fuel")' in shown
    assert "# tree.xml:4:1 'x'" in shown
    assert not brain.agent.open_runs()


def test_the_tick_after_an_exception_starts_from_the_top(engine):
    body = wrap("Sequence", do("a"), do("b", "RSR"), "<Explode/>")
    brain = start(body, engine, nodes)
    with pytest.raises(bt_ai.TickError):
        run(brain, 2)
    assert (run(brain), brain.agent.log[-4:]) == ("R", ["a+", "aS", "b+", "bR"])


def test_an_exception_halts_a_decorator_with_its_script(engine):
    brain = start(wrap('Inverter _onHalted="halted := true"', "<ExplodeLater/>"), engine, nodes)
    with pytest.raises(bt_ai.TickError):
        run(brain, 2)
    assert brain.values() == {"halted": True}


def test_a_class_that_raises_in_its_first_tick_is_halted(engine):
    brain = start("<Claim/>", engine, nodes)
    with pytest.raises(bt_ai.TickError):
        run(brain)
    assert brain.agent.log == ["released"]


def test_an_exception_in_a_clean_up_blames_that_node_and_the_rest_is_still_halted(engine):
    brain = start(wrap("Parallel", "<ExplodeOnHalt/>", do("a", "R")), engine, nodes)
    run(brain)
    with pytest.raises(bt_ai.TickError, match="ExplodeOnHalt: ValueError"):
        brain.halt()
    assert brain.agent.story == "a+ aR a-"


@pytest.mark.parametrize("how", ["halt", "close", "watch"])
def test_a_leaf_cannot_pull_its_own_brain_away(engine, how):
    brain = start(f'<Meddle how="{how}"/>', engine, nodes)
    brain.agent.brain = brain
    with pytest.raises(bt_ai.TickError, match="inside its own tick"):
        run(brain)


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ('<Note value="{helth}"/>', "did you mean health?"),
        ('<ScriptCondition code="helth"/>', "did you mean health?"),
        ('<SubTree ID="inner"/>', 'pass health="{health}"'),
    ],
)
def test_a_key_without_a_value_is_an_error_with_a_hint(engine, body, hint):
    with pytest.raises(bt_ai.TickError, match="has no value") as caught:
        run(start(body, engine, blackboard={"health": 1}, inner='<Note value="{health}"/>'))
    assert hint in caught.value.hint


@pytest.mark.parametrize("dt", [-1, math.nan, math.inf])
def test_a_dt_that_is_no_time_is_refused(engine, dt):
    brain = start(do("a"), engine)
    with pytest.raises(bt_ai.Error, match="dt must be"):
        brain.tick(dt)
    assert (brain.time, brain.agent.log) == (0, [])


def test_a_reload_halts_and_keeps_blackboard_and_clock(engine):
    brain = start(wrap("Sequence", '<Script code="k := 5"/>', do("a", "R")), engine)
    run(brain, 2)
    brain.watch()
    brain.reload(build('<Note value="{k}"/>', engine))
    assert (run(brain), brain.agent.log) == ("S", ["a+", "aR", "aR", "a-", 5])
    assert brain.time == pytest.approx(0.3)
    assert brain.trace.statuses() == {0: TraceEventKind.SUCCESS}


def test_a_reload_takes_a_changed_default_unless_the_key_was_written(engine):
    def tree(default):
        ports = "".join(f'<input_port name="{name}" default="{default}"/>' for name in "ab")
        return build(do("x"), engine, rest=wrap("TreeNodesModel", wrap('SubTree ID="main"', ports)))

    brain = tree(1).spawn(Actor())
    brain.blackboard["b"] = 7
    brain.reload(tree(2))
    assert dict(brain.blackboard) == {"a": 2, "b": 7}


def test_a_closed_brain_has_halted_and_refuses_to_go_on(engine):
    brain = start(do("a", "R"), engine)
    tick = brain.tick
    tick(0.1)
    brain.close()
    brain.close()
    assert brain.agent.story == "a+ aR a-"
    for again in (lambda: tick(0.1), lambda: brain.tick(0.1), lambda: brain.reload(brain.tree)):
        with pytest.raises(bt_ai.Error, match="closed"):
            again()


def test_a_tick_that_was_looked_up_before_watching_began_is_watched(engine):
    brain = start(do("a"), engine)
    tick = brain.tick
    brain.watch()
    tick(0.1)
    assert (brain.ticks, brain.trace.statuses()) == (1, {0: TraceEventKind.SUCCESS})


def test_a_forced_node_is_halted_and_gives_that_result_until_it_is_released(engine):
    brain = start(wrap("Inverter", do("a", "R")), engine)
    run(brain)
    brain.force(1, Status.FAILURE)
    assert run(brain, 2) == "SS"
    brain.force(1, None)
    brain.force(0, Status.FAILURE, once=True)
    assert (run(brain, 2), brain.agent.story, brain.forced) == ("FR", "a+ aR a- a+ aR", {})


def test_a_trace_lists_entries_reads_writes_and_halts_in_order(engine):
    body = wrap("ReactiveSequence", '<ScriptCondition code="go"/>', do("a", "R", '_onHalted="stops := 1"'))
    brain = start(body, engine, blackboard={"go": True})
    run(brain)
    brain.watch()
    brain.blackboard["go"] = False
    run(brain)
    assert [(step.kind.name, *step[1:]) for step in brain.trace] == [
        ("RESUME", 0, "", None),
        ("START", 1, "", None),
        ("READ", 1, "go", False),
        ("FAILURE", 1, "", None),
        ("HALTING", 2, "", None),
        ("WRITE", 2, "stops", 1),
        ("HALTED", 2, "", None),
        ("FAILURE", 0, "", None),
    ]


def test_a_trace_keeps_a_value_as_it_was(engine):
    brain = start('<Note value="{path}"/>', engine, blackboard={"path": [1, 2]})
    brain.watch()
    run(brain)
    brain.blackboard["path"].clear()
    assert [step.value for step in brain.trace if step.key == "path"] == [(1, 2)]


def test_agents_share_a_blackboard_only_when_given_the_same_one(engine):
    tree = build('<Script code="n += 1"/>', engine)
    shared, plain = bt_ai.Blackboard({"n": 0}), {"n": 0}
    for board in (shared, shared, plain, plain):
        run(tree.spawn(Actor(), blackboard=board))
    assert (shared["n"], plain["n"]) == (2, 0)


def test_text_from_the_file_never_reaches_the_compiled_code(engine):
    text = "zebra'); raise SystemExit #"
    body = wrap(f'Sequence name="{text}"', f'<Note value="{text}"/>', """<Script code="zebra := 'zebra'"/>""")
    brain = start(body, engine)
    assert (run(brain), brain.agent.log) == ("S", [text])
    for probed in (False, True):
        assert not any("zebra" in line for line, _ in brain.tree.program(probed, frozenset()).writer.lines)


def test_a_tree_that_nobody_holds_is_freed(engine):
    brain = start(do("a", "R"), engine)
    run(brain)
    tree = weakref.ref(brain.tree)
    del brain
    gc.collect()
    assert tree() is None


@pytest.mark.parametrize("dt", [np.float32(1 / 64), np.array(1 / 64), Fraction(1, 64)], ids=repr)
def test_the_clock_is_a_python_float_whatever_dt_is(engine, dt):
    brain = start('<Sleep msec="1000"/>', engine)
    brain.tick(np.float32(1_000_000))
    brain.halt()
    assert (run(brain, 65, dt), type(brain.time), type(brain.dt)) == ("R" * 64 + "S", float, float)


def test_a_subclass_of_blackboard_is_shared(engine):
    class Radio(bt_ai.Blackboard): ...

    brain = start('<Script code="said := 1"/>', engine, blackboard=(radio := Radio()))
    assert (run(brain), brain.blackboard is radio, radio["said"]) == ("S", True, 1)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda brain: brain.force("Do", Status.SUCCESS),
        lambda brain: brain.force(0.5, Status.SUCCESS),
        lambda brain: brain.force(-1, Status.SUCCESS),
        lambda brain: brain.force(0, "SUCCESS"),
        lambda brain: brain.force(0, np.array([1, 2])),
        lambda brain: brain.tick("0.1"),
        lambda brain: brain.tick(None),
        lambda brain: brain.reload("other.xml"),
        lambda brain: brain.tree.spawn(None, blackboard=["hp"]),
    ],
)
def test_a_wrong_argument_is_an_error_that_leaves_the_brain_as_it_was(engine, mistake):
    brain = start(do("a", "R"), engine)
    run(brain)
    with pytest.raises(bt_ai.Error):
        mistake(brain)
    assert (run(brain), brain.agent.story) == ("R", "a+ aR aR")
