import pytest

import bt_ai
from bt_ai import Status
from bt_ai.debug.watches import as_typed, typed_value, watch

NESTED = """
    <root BTCPP_format="4" main_tree_to_execute="main">
      <BehaviorTree ID="main"><Sequence><SubTree ID="inner" limit="3"/><Wait/></Sequence></BehaviorTree>
      <BehaviorTree ID="inner"><Script name="double" code="twice := limit * 2"/></BehaviorTree>
    </root>
"""


def test_a_key_shows_who_wrote_it_and_when_long_afterwards(debug):
    debugger = debug(NESTED)
    debugger.play(70)
    view = debugger.look
    entry = view.blackboard()["inner/twice"]
    assert (entry.value, entry.tick, view.outline.nodes[entry.node].title) == (6, 0, "double")
    assert view.blackboard()["bold"].tick == -1


def test_senses_and_ports_are_those_that_the_tick_read(debug):
    debugger = debug()
    debugger.play(7)
    view = debugger.look
    assert view.senses() == {"tick": 7}
    assert view.ports(view.outline.require("count")[0].index) == {"charged": 2}


def test_every_past_tick_has_the_values_that_it_had(debug):
    debugger = debug(ticks=80)
    debugger.play()
    for tick in (79, 31, 64, 32, 6, 33):
        debugger.seek(tick)
        assert debugger.evaluate("charged") == tick - 5


def test_a_watch_shows_at_once_and_is_not_read_in_the_ticks_before_it(debug):
    debugger = debug()
    debugger.play(2)
    debugger.add_watch("crew / 2")
    assert [watch("crew / 2").shown(view) for view in (debugger.look, debugger.look.earlier())] == ["50", "not read"]
    with pytest.raises(bt_ai.Error, match="did you mean crew"):
        debugger.add_watch("crwe")


def test_an_edited_value_applies_from_the_next_tick(debug):
    debugger = debug()
    debugger.play(7)
    debugger.set_value("bold", False)
    assert debugger.evaluate("bold") is True
    debugger.step()
    assert debugger.why("charge") == "charge was halted by 'attack': 'bold enough' failed, because bold = false."
    assert (debugger.look.blackboard()["bold"].tick, debugger.look.blackboard()["bold"].node) == (8, -1)


@pytest.mark.parametrize(
    ("agent", "key", "value", "words"),
    [("a", "crew", 1, "is a sense"), ("a", "bold", object(), "could not keep"), ("idle", "bold", 1, "has no tree")],
)
def test_a_value_that_cannot_be_set_is_refused_at_once(debug, agent, key, value, words):
    debugger = debug()
    debugger.choose(agent)
    with pytest.raises(bt_ai.Error, match=words):
        debugger.set_value(key, value)


@pytest.mark.parametrize("value", [3, -0.123456789012, True, "3", "true", "red-1", "two words"])
def test_a_value_that_is_offered_for_editing_comes_back_unchanged(value):
    assert repr(typed_value(as_typed(value))) == repr(value)


def forced(debugger):
    return list(debugger.course.forced(debugger.agent, debugger.tick).values())


def test_a_forced_result_lasts_until_it_is_released(debug):
    debugger = debug()
    debugger.force("late enough", Status.SUCCESS)
    debugger.play(2)
    assert debugger.why("late enough") == "late enough succeeded, because the debugger forced it to."
    assert forced(debugger) == ["SUCCESS"]
    debugger.force("late enough", None)
    debugger.step()
    assert debugger.why("late enough").startswith("late enough failed")
    assert forced(debugger) == []


def test_a_result_that_is_forced_once_waits_until_the_node_is_reached(debug):
    debugger = debug()
    debugger.force("bold enough", Status.FAILURE, once=True)
    seen = []
    for _ in range(7):
        debugger.step()
        seen.append(bool(forced(debugger)))
    assert seen == [True] * 5 + [False] * 2
    assert debugger.evaluate("charged") == 1
    debugger.seek(3)
    assert forced(debugger) == ["FAILURE"]


def test_a_reload_releases_what_was_forced(debug, folder):
    debugger = debug()
    debugger.force("late enough", Status.SUCCESS)
    debugger.step()
    (folder / "brain.xml").write_text((folder / "brain.xml").read_text().replace("tick > 5", "tick > 50"))
    debugger.reload()
    assert forced(debugger) == []
    debugger.step()
    assert (forced(debugger), debugger.why("late enough")[:18]) == ([], "late enough failed")


@pytest.mark.parametrize(
    "call",
    [
        lambda debugger: debugger.force(3, Status.SUCCESS),
        lambda debugger: debugger.force(None, Status.SUCCESS),
        lambda debugger: debugger.force((), Status.SUCCESS),
        lambda debugger: debugger.force((10**9,), Status.SUCCESS),
        lambda debugger: debugger.force("wait", "SUCCESS"),
        lambda debugger: debugger.force("wait", Status.RUNNING),
        lambda debugger: debugger.set_value(3, 1),
        lambda debugger: debugger.choose(0),
        lambda debugger: debugger.why(0),
        lambda debugger: debugger.seek("3"),
        lambda debugger: debugger.play("3"),
        lambda debugger: debugger.step_node("in"),
        lambda debugger: debugger.evaluate(None),
        lambda debugger: debugger.add_watch(["bold"]),
        lambda debugger: debugger.add_breakpoint("wait"),
        lambda debugger: debugger.add_breakpoint(bt_ai.Breakpoint("start", 3)),
        lambda debugger: debugger.add_breakpoint(bt_ai.Breakpoint("start", "wait", "a")),
        lambda debugger: debugger.add_breakpoint(bt_ai.Breakpoint("start", "wait", condition=None)),
    ],
)
def test_a_wrong_argument_is_an_error_and_changes_nothing(debug, call):
    debugger = debug()
    with pytest.raises(bt_ai.Error):
        call(debugger)
    assert not (debugger.course.pending or debugger.breakpoints or debugger.watches or debugger.play(2))


@pytest.mark.parametrize("x", ["3", None, (1, 2)])
def test_an_order_needs_numbers(debug, x):
    with pytest.raises(bt_ai.Error, match="must be a number"):
        debug("rts-chain").order(x, 1)
