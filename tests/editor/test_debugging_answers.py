from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bt_ai import shapes
from bt_ai.editor.panels import values
from bt_ai.editor.panels.timeline_chart import EVENTS, RULER
from tests.editor.debugger_driver import LEFT, RIGHT


def test_why_answers_for_the_selected_node_and_its_links_lead_to_nodes_and_ticks(debug_match):
    user = debug_match()
    user.select("charge")
    assert "charge did not run: 'late enough' failed, because tick > 5 with tick = 0." in user.why()
    user.follow("'late enough'")
    assert user.selected == ["late enough"]
    user.go_to(20)
    user.select("wait")
    assert "wait was not reached: 'attack', which has priority, was running" in user.why()
    user.follow("tick 6")
    assert user.debugger.tick == 6
    assert "wait was halted by 'decide'" in user.why()


def test_markup_in_a_name_is_shown_as_it_was_written(debug_match):
    user = debug_match('<Wait name="&lt;b&gt;x&lt;/b&gt; &amp;amp;"/>')
    assert "<b>x</b> &amp; started" in user.why()


def test_values_show_their_writer_flash_on_a_change_and_lead_to_the_writer(debug_match, monkeypatch):
    monkeypatch.setattr(values, "_FLASH_SECONDS", 1e6)
    user = debug_match()
    user.go_to(5)
    assert user.values("Blackboard")["charged"].text(2) == "given at the start"
    user.press(".")
    board = user.values("Blackboard")
    assert [board["charged"].text(column) for column in (1, 2)] == ["1", "count, tick 6"]
    assert [name for name, entry in board.items() if entry.background(1).style() != Qt.BrushStyle.NoBrush] == [
        "charged"
    ]
    user.click_entry(board["charged"], 2, double=True)
    assert user.selected == ["count"]


def test_ports_senses_and_watches_are_listed_and_a_folded_section_stays_folded(debug_match):
    user = debug_match()
    assert user.values("Senses that were read")["tick"].text(1) == "0"
    user.values("Blackboard")["bold"].parent().setExpanded(False)
    user.type(user.parts.values.entry, "crew > 50 && bold")
    assert user.values("Watches")["crew > 50 && bold"].text(1) == "true"
    user.type(user.parts.values.entry, "bold = 1")
    assert "this would change 'bold'" in user.message
    user.select("charge")
    assert {port: entry.text(1) for port, entry in user.values("charge").items()} == {"left": "1", "right": "1"}
    assert not user.values("Blackboard")["bold"].parent().isExpanded()


def test_the_blackboard_of_the_selected_nodes_subtree_comes_first(debug_match):
    user = debug_match("tanks-duel")
    user.model.running.show_node(user.playback.agent_view.outline.require("collect-bonus/dodge/still coming")[0].key)
    boards = [row.section for row in user.panel(user.parts.values).rows if row.key]
    assert boards[0] == "Blackboard of collect-bonus/dodge"
    assert boards.index("Blackboard of shoot") < boards.index("Blackboard of collect-bonus")


def test_a_result_is_forced_once_or_until_it_is_released(debug_match):
    user = debug_match()
    user.select("late enough")
    user.pick("Ctrl+P", "Force success once")
    assert "forced" in user.badges["late enough"]
    user.press(".")
    assert "because the debugger forced it to" in user.why()
    user.press(".")
    assert "late enough failed" in user.why()
    assert not user.badges
    user.pick("Ctrl+P", "Force failure")
    user.go_to(12)
    assert "charge" not in user.signs
    user.pick("Ctrl+P", "Release")
    user.press(".")
    assert "charge" in user.signs


def test_a_click_on_a_guard_and_on_its_event_tells_why_it_stayed(debug_match):
    user = debug_match("rts-chain")
    user.click_world(20, 8)
    user.pick("Shift+F9", "event refusal")
    user.play()
    stop = user.debugger.tick
    assert user.message.endswith("d hears c: outside the first caller's help range")
    drawn = [*user.parts.world.frame.shapes, *user.parts.world.overlay]
    words = " ".join(shape.text for shape in drawn if isinstance(shape, shapes.Text))
    assert all(each in words for each in ("outside the first", "reaction", "help radius", "leash"))
    user.go_to(0)
    user.chart()
    QTest.mouseClick(user.parts.timeline, LEFT, pos=user.on_timeline(stop, RULER + EVENTS // 2))
    assert user.debugger.tick == stop - 1
    (news,) = [line for line in user.why().splitlines() if line.startswith("New:")]
    assert "relay-help failed" in news
    assert "call_distance = 9, call_range = 7" in news


def test_a_right_click_orders_a_soldier_and_is_refused_by_tanks(debug_match):
    user = debug_match("rts-chain")
    user.click_world(20, 8)
    user.click_world(20, 12, RIGHT)
    user.go_to(30)
    assert "obey-orders" in {span.lane for span in user.chart().spans}
    user.parts.file_actions.open("tanks-duel")
    user.click_world(600, 400, RIGHT)
    assert "take no orders" in user.message
