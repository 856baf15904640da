import pytest

import bt_ai
from bt_ai import Breakpoint, Status


def fingerprints(recording):
    return [recording.world_tick(tick).fingerprint for tick in range(recording.header.last_tick + 1)]


def edit(folder, old, new):
    path = folder / "brain.xml"
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("name", ["tanks-duel", "rts-chain"])
def test_with_no_change_the_new_run_is_the_old_one(debug, name):
    debugger = debug(name)
    debugger.play(120)
    debugger.seek(45)
    debugger.play_on()
    debugger.play(75)
    target = debugger.course
    assert (target.branched_at, target.first_difference) == (45, None)
    assert fingerprints(target.ghost) == fingerprints(debugger.recording)
    assert target.ghost.spans(debugger.agent, 0, 120)[-1].last == 120


def test_earlier_changes_are_played_again_in_a_branch(debug):
    debugger = debug(ticks=60)
    debugger.play(10)
    debugger.set_value("bold", False)
    debugger.play(30)
    debugger.force("bold enough", Status.SUCCESS)
    debugger.play()
    debugger.seek(20)
    debugger.play_on()
    debugger.play()
    assert fingerprints(debugger.course.ghost) == fingerprints(debugger.recording)


def test_a_value_changed_in_the_past_marks_the_first_tick_that_differs(debug):
    debugger = debug(ticks=40)
    debugger.play()
    debugger.seek(2)
    debugger.set_value("bold", False)
    debugger.play()
    assert (debugger.course.first_difference, debugger.tick) == (6, 40)
    assert debugger.course.ghost.world_tick(30).frame != debugger.recording.world_tick(30).frame
    assert {span.lane for span in debugger.recording.spans("a", 0, 40)} == {"wait"}


def test_a_tree_changed_in_the_past_runs_from_there_and_keeps_its_breakpoints(debug, folder):
    debugger = debug(ticks=40)
    debugger.play()
    debugger.seek(2)
    debugger.add_breakpoint(Breakpoint("start", "charge", debugger.look.outline.require("charge")[0].key))
    edit(folder, "tick > 5", "tick > 20")
    assert debugger.reload()
    assert (debugger.play().tick, debugger.course.first_difference) == (21, 6)
    debugger.seek(1)
    assert "tick > 5" in debugger.why("charge")


def test_a_renamed_node_makes_no_difference(debug, folder):
    debugger = debug(ticks=20)
    debugger.play()
    debugger.seek(2)
    edit(folder, 'name="charge"', 'name="rush"')
    assert debugger.reload()
    debugger.play()
    assert debugger.course.first_difference is None


@pytest.mark.parametrize("mistake", ["<Wiat", "<<Wait"])
def test_a_file_with_errors_leaves_the_old_tree_running(debug, folder, mistake):
    debugger = debug()
    assert not debugger.reload()
    edit(folder, "<Wait", mistake)
    with pytest.raises(bt_ai.Error, match=r"brain.xml:10"):
        debugger.reload()
    debugger.step()
    assert debugger.why("wait") == "wait was running.\nIt has been running since tick 0."


def test_an_order_moves_a_soldier_and_is_refused_by_tanks(debug):
    debugger = debug("rts-lure")
    debugger.order(25, 9)
    debugger.play(3)
    assert debugger.why("FollowOrder").startswith("Follow the order was running")
    with pytest.raises(bt_ai.Error, match="take no orders"):
        debug().order(1, 1)


def test_an_order_that_the_world_refuses_is_logged(debug, write):
    text = 'world = "rts"\n[[unit]]\nname = "post"\nposition = [5, 5]'
    debugger = debug(write("post.toml", text))
    debugger.order(3, 3)
    assert debugger.step() is None
    assert "post has no tree to carry out orders" in debugger.log[-1].text


def test_in_a_crowd_only_the_selected_agent_is_watched_and_another_is_recorded_by_simulating_again(debug, crowd):
    debugger = debug(crowd)
    debugger.play(30)
    assert [name for name, brain in debugger.course.recorder.match.brains.items() if brain.watched] == ["guard-1"]
    debugger.seek(5)
    debugger.choose("raider-7")
    assert debugger.look is None
    assert debugger.require_view().tick == 5
    debugger.play()
    assert debugger.course.recorder.match.digest() == bt_ai.Match(bt_ai.Scenario.open(crowd)).run().digest
    assert all(debugger.recording.agent_tick("raider-7", tick) for tick in range(40))


def test_simulating_again_reports_progress_and_can_be_abandoned(debug):
    debugger = debug()
    debugger.play(50)
    debugger.seek(40)
    debugger.play_on()
    before, job = debugger.recording, debugger.prepare()
    assert 0 <= next(job) < next(job) < 1
    job.close()
    assert (debugger.recording, debugger.course.ghost, before.header.last_tick) == (before, None, 50)


UNSEEDED_SENSE = """
    import random
    import bt_ai
    nodes = bt_ai.Nodes()
    @nodes.sense
    def noise(tank) -> float:
        return random.SystemRandom().random()
"""


def test_a_match_that_does_not_repeat_is_refused(debug):
    debugger = debug('<Drive left="{noise}"/>', python=UNSEEDED_SENSE)
    debugger.play(20)
    debugger.seek(10)
    debugger.play_on()
    with pytest.raises(bt_ai.Error, match="they differ by tick 10"):
        debugger.step()
    assert debugger.recording.header.last_tick == 20


def test_a_death_that_a_branch_undoes_is_forgotten(debug):
    debugger = debug("rts-lure")
    debugger.add_breakpoint(Breakpoint("event", "death"))
    hit = debugger.play()
    debugger.seek(3)
    debugger.play_on()
    debugger.step()
    assert debugger.course.ghost.header.dead_since(hit.agent, hit.tick) == hit.tick
    assert debugger.recording.header.dead_since(hit.agent, hit.tick) is None
