import pytest

import bt_ai
from bt_ai import Breakpoint, Debugger, Status
from bt_ai.shapes import UNIT
from tests.attach.playing import CAT, run_to_hit, step, until


def names(debugger):
    return [agent.name for agent in debugger.recording.header.agents]


def test_only_the_selected_agent_is_streamed_with_its_reasons_values_and_picture(game, debugger):
    assert names(debugger) == ["tom", "kit", "robot"]
    step(debugger, 3)
    assert debugger.recording.header.followed == ["tom"]
    assert "it feels like napping" in debugger.why("nap")
    assert "hungry = false" in debugger.why("eat")
    assert debugger.look.blackboard()["hungry"].value is False
    assert debugger.recording.header.rate == pytest.approx(50)
    assert [place[0] for place in UNIT.iter_unpack(debugger.world_tick.frame.units)] == [10, 20, 0]
    debugger.choose("kit")
    step(debugger, 3)
    assert list(debugger.course.views) == ["kit"]
    debugger.set_pace(True)
    game.until("[cats['tom'].watched, cats['tom'].hook, cats['kit'].watched] == [False, None, True]")


def test_each_step_is_one_tick_of_the_game_and_between_steps_it_waits(game, debugger):
    debugger.add_watch("age")
    step(debugger, 2)
    game.tell("frames")
    first = debugger.evaluate("age")
    debugger.step_node()
    assert debugger.position == 0 and game.silent
    step(debugger, 5)
    assert debugger.evaluate("age") == first + 5
    debugger.set_pace(True)
    assert game.answer() >= first


def test_a_breakpoint_holds_the_game_in_the_tick_that_it_stops_at(game, debugger):
    debugger.add_breakpoint(Breakpoint("halt", "nap", condition="age > 0"))
    step(debugger, 3)
    debugger.set_pace(True)
    fed_at = game.ask("cats['kit'].blackboard.update(hungry=True) or cats['kit'].agent.age")
    game.tell("cats['kit'].agent.age")
    hit = run_to_hit(debugger)
    assert (hit.agent, debugger.agent, debugger.evaluate("age")) == ("kit", "kit", fed_at + 1)
    assert debugger.look.blackboard()["hungry"].value is True
    assert game.silent
    debugger.set_pace(True)
    assert game.answer() > fed_at


def test_a_hit_count_is_exact_and_a_logging_breakpoint_does_not_hold(game, debugger, write):
    write("cat.xml", '<Script name="count" code="naps := age"/>')
    assert game.ask("tree.reload()")
    debugger.add_breakpoint(Breakpoint("key", "naps", agent="kit", log_only=True))
    debugger.add_breakpoint(Breakpoint("success", "count", agent="tom", from_hit=7))
    run_to_hit(debugger)
    assert debugger.breakpoints[1].hits == 7 and not debugger.course.backlog()
    assert [hit.agent for hit in debugger.log].count("kit") >= 4


def test_a_game_s_events_are_marked_and_can_stop_it(game, debugger):
    debugger.add_breakpoint(Breakpoint("event", "bark"))
    step(debugger)
    debugger.set_pace(True)
    game.ask("listener.event('bark', 'a dog barks', cats['tom'])")
    assert run_to_hit(debugger).text == "a dog barks"
    assert [(mark.agent, mark.kind) for mark in debugger.recording.timeline_events(0, debugger.tick)] == [
        ("tom", "bark")
    ]


def test_an_error_in_a_leaf_stops_at_its_node_and_still_reaches_the_game(game, debugger):
    step(debugger)
    debugger.set_pace(True)
    game.ask("setattr(cats['tom'].agent, 'sick', True)")
    hit = run_to_hit(debugger)
    assert "a hairball" in hit.text and hit.node == debugger.look.outline.require("nap")[0].key
    debugger.set_pace(True)
    assert len(game.ask("errors")) == 1


def test_values_and_results_can_be_changed(game, debugger):
    step(debugger)
    debugger.set_value("hungry", True)
    step(debugger)
    assert "it feels like eating" in debugger.why("eat")
    debugger.force("eat", Status.FAILURE)
    step(debugger, 2)
    assert "forced" in debugger.why("eat") and list(debugger.course.forced("tom", debugger.tick).values()) == [
        "FAILURE"
    ]
    debugger.force("eat", None)
    step(debugger)
    assert "it feels like eating" in debugger.why("eat")
    assert not debugger.course.forced("tom", debugger.tick) and not debugger.course.pending
    with pytest.raises(bt_ai.Error, match="only a scenario"):
        debugger.play_on()


def test_an_edit_reaches_every_brain_of_the_tree_and_an_error_leaves_the_old_one_running(game, debugger, write):
    step(debugger)
    assert not debugger.reload()
    write("cat.xml", CAT.replace('<Do name="nap"', '<Doo name="nap"'))
    assert debugger.reload()
    step(debugger)
    assert "Doo" in debugger.log[-1].text and "napping" in debugger.why("nap")
    write("cat.xml", CAT.replace("napping", "purring"))
    assert debugger.reload()
    step(debugger, 2)
    assert "purring" in debugger.why("nap")
    debugger.add_breakpoint(Breakpoint("halt", "nap", debugger.look.outline.require("nap")[0].key, "tom"))
    assert debugger.course.nodes.types["Do"].description == "Keep doing one thing."
    debugger.set_pace(True)
    assert game.ask("cats['kit'].agent.doing") == "purring"
    game.ask("cats['tom'].blackboard.update(hungry=True)")
    game.tell("frames")
    assert "halted" in run_to_hit(debugger).text and game.silent


def test_a_recording_of_it_opens_without_the_game(game, debugger):
    step(debugger, 40)
    debugger.save("cats.btrec")
    game.kill()
    with Debugger.open("cats.btrec") as again:
        again.seek(35)
        assert "napping" in again.why("nap") and again.look.blackboard()["hungry"].value is False
        assert {span.lane for span in again.recording.spans("tom", 0, 40)} == {"nap"}


def test_agents_come_and_go_and_their_slots_are_reused(game, debugger):
    for number in range(3):
        game.ask(f"[cats.pop(name).close() for name in list(cats)[1:]] and spawn('stray {number}')")
        until(lambda number=number: debugger.course.take_update() and f"stray {number}" in names(debugger))
    game.ask("cats.update(twin=tree.spawn(Cat(0), 'tom', blackboard={'hungry': True}))")
    until(lambda: debugger.course.take_update() and "tom 2" in names(debugger))
    assert names(debugger) == ["tom", "stray 2", "robot", "tom 2"]


def test_a_plain_py_trees_tree_shows_its_blackboard_and_feedback(game, debugger):
    debugger.choose("robot")
    step(debugger, 2)
    battery = debugger.look.blackboard()["battery"].value
    assert f"{battery} left" in debugger.why("drain")
    debugger.set_value("battery", 5)
    debugger.add_breakpoint(Breakpoint("key", "battery", agent="robot", condition="battery == 2"))
    run_to_hit(debugger)
    assert "2 left" in debugger.why("drain")
    debugger.force("docked", Status.SUCCESS)
    step(debugger)
    assert "halted" in debugger.why("drain")
    debugger.close()
    game.until("root.status is Status.RUNNING and 'tick' not in vars(root)")


@pytest.mark.parametrize(
    ("mistake", "words"), [("globals().pop('shapes') and 1", "NameError"), ("shapes.append(3)", "not a Frame")]
)
def test_an_error_in_the_frame_is_reported_and_the_game_goes_on(game, debugger, mistake, words):
    game.ask(mistake)
    step(debugger)
    assert words in debugger.course.take_update().text and debugger.world_tick.frame is None and debugger.look
