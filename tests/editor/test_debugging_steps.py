from itertools import count

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bt_ai.editor.canvas import overlay
from bt_ai.export.colors import STATUS_SIGNS
from bt_ai.trace import TraceEventKind
from tests.editor.debugger_driver import LEFT

SUCCEEDED, FAILED, RUNS = (
    STATUS_SIGNS[each] for each in (TraceEventKind.SUCCESS, TraceEventKind.FAILURE, TraceEventKind.RUNNING)
)


def test_the_keys_step_by_tick_and_by_decision_and_the_canvas_follows(debug_match):
    user = debug_match()
    user.press(".", ".", ",")
    assert "a · tick 1" in user.parts.playback_bar.clock.text()
    assert user.signs == {"decide": RUNS, "attack": FAILED, "late enough": FAILED, "wait": RUNS}
    assert list(user.by_title(user.parts.canvas.decorations.order).items()) == [
        ("decide", 1),
        ("attack", 2),
        ("late enough", 3),
        ("wait", 4),
    ]
    user.play("Ctrl+.")
    assert (user.debugger.tick, user.signs["charge"], user.signs["count"]) == (6, RUNS, SUCCEEDED)
    user.go_to(20)
    user.play("Ctrl+,")
    assert user.debugger.tick == 6


def test_stepping_by_node_selects_each_and_highlights_only_what_has_happened(debug_match):
    user, seen = debug_match(), []
    for key in ("F11", "F11", "F11", "Shift+F11", "F10", "Ctrl+F11", "Ctrl+F10"):
        user.press(key)
        seen += [(*user.selected, "wait" in user.signs)]
    assert [title for title, _ in seen] == ["decide", "attack", "late enough", "attack", "wait", "attack", "attack"]
    assert [lit for _, lit in seen] == [False, False, False, False, True, False, False]


def test_a_result_of_one_tick_stays_highlighted_and_then_fades(debug_match, monkeypatch):
    user = debug_match(
        '<Sequence><Sleep msec="100"/><Script name="blink" code="charged = 2"/><Wait/></Sequence>',
        ticks=10**6,
    )
    monkeypatch.setattr(overlay, "FADE_SECONDS", 1e6)
    user.press("Space")
    user.until(lambda: user.debugger.tick > 20)
    assert user.signs["blink"] == SUCCEEDED
    monkeypatch.setattr(overlay, "FADE_SECONDS", 1e-6)
    user.until(lambda: "blink" not in user.signs)
    assert user.playback.playing


def test_a_tick_that_is_no_number_is_refused_and_one_past_the_end_leads_to_the_end(debug_match):
    user = debug_match(ticks=10)
    user.go_to("soon")
    assert "'soon' is not a tick" in user.parts.picker.help.text()
    user.go_to(500)
    assert (user.debugger.tick, user.parts.world.notice) == (10, "No winner")


def test_dragging_the_timeline_moves_world_tree_and_values_together(debug_match):
    user = debug_match()
    user.go_to(60)
    timeline, late = user.parts.timeline, user.parts.world.frame
    assert {(span.lane, span.first) for span in user.chart().spans} >= {("wait", 0), ("charge", 6)}
    QTest.mousePress(timeline, LEFT, pos=user.on_timeline(40))
    assert user.values("Blackboard")["charged"].text(1) == "35"
    QTest.mouseMove(timeline, user.on_timeline(3))
    QTest.mouseRelease(timeline, LEFT, pos=user.on_timeline(3))
    assert (user.debugger.tick, user.signs["wait"], user.values("Blackboard")["charged"].text(1)) == (3, RUNS, "0")
    assert user.parts.world.frame.units != late.units


def test_lanes_that_find_no_room_are_counted(debug_match):
    user = debug_match(
        "<Sequence>" + "".join(f'<Script name="s{n}" code="charged = 1"/>' for n in range(30)) + "</Sequence>"
    )
    assert 0 < len(user.chart().lanes) == 30 - user.chart().hidden < 30


def test_a_breakpoint_has_a_badge_and_its_stop_shows_the_node_and_the_reason(debug_match):
    user = debug_match()
    user.select("charge")
    user.press("F9")
    assert list(user.badges) == ["charge"]
    user.select("wait")
    user.play()
    assert (user.message, user.selected) == ("Stopped at tick 6, a: 'charge' starts", ["charge"])
    assert user.parts.why.isVisible()
    user.press("F9")
    assert not user.badges


def test_the_panel_gives_a_breakpoint_a_condition_a_count_and_any_unit(debug_match):
    user = debug_match()
    user.select("count")
    user.pick("Shift+F9", "succeeds")
    panel = user.panel(user.parts.breakpoints)
    user.type(panel.condition, "chargd > 3")
    assert "did you mean charged?" in user.message
    user.type(panel.condition, "charged > 3")
    panel.any_agent.click()
    user.type(panel.from_hit, "2")
    user.play()
    assert (user.debugger.tick, user.debugger.agent, user.selected) == (9, "b", ["count"])
    assert user.panel(panel).table.topLevelItem(0).text(1) == "2"


def test_a_breakpoint_that_only_logs_leads_back_to_each_hit_until_it_is_switched_off(debug_match):
    user = debug_match(ticks=10)
    user.pick("Shift+F9", "charged changes")
    panel = user.panel(user.parts.breakpoints)
    panel.log_only.click()
    user.go_to(8)
    user.panel(panel).table.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    user.play()
    log = user.panel(panel).log
    assert [log.topLevelItem(row).text(0) for row in range(log.topLevelItemCount())] == [
        f"tick {tick}, a: charged becomes {value}" for tick, value in zip(range(6, 9), count(1))
    ][::-1]
    user.click_entry(log.topLevelItem(1))
    assert (user.debugger.tick, user.selected) == (7, ["count"])


@pytest.mark.parametrize("panel", ["why", "values"])
def test_a_stop_leaves_in_view_the_answers_or_the_values(debug_match, panel):
    user = debug_match()
    user.pick("Shift+F9", "charged changes")
    shown = user.panel(getattr(user.parts, panel))
    user.play()
    assert (user.debugger.tick, shown.isVisible()) == (6, True)


def test_an_exception_in_a_leaf_stops_at_that_leaf(debug_match, answers):
    answers.give("Trust this folder")
    python = """
        import bt_ai
        nodes = bt_ai.Nodes()
        @nodes.condition
        def brittle(tank) -> bool:
            return 1 / 0 > 1
    """
    user = debug_match('<Sequence><Sleep msec="50"/><Brittle/></Sequence>', python=python)
    user.play()
    assert user.selected == ["Brittle"]
    assert "ZeroDivisionError" in user.why()
