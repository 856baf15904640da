from PySide6.QtCore import QPointF

from bt_ai.match.scenario import Scenario


def test_units_and_walls_are_placed_moved_and_configured_and_saved_as_a_scenario(edit_tree, answers):
    user = edit_tree("rts-wall")
    user.command("edit the scenario")
    panel, view = user.parts.scenario, user.parts.scenario_view

    def at(x, y):
        return view.transform().map(QPointF(x, y)).toPoint()

    user.click(panel.tools["wall"])
    user.drag(at(4, 15), at(8, 18), view)
    user.click(view, at(27, 14))
    user.press("Del")
    user.click(panel.tools["unit"])
    user.click(view, at(20, 4))
    user.drag(at(20, 4), at(30, 4), view)
    user.click(panel.entries["tree"])
    user.press("Down")
    user.answer("lone")
    for text in ("lots", "55"):
        user.click(panel.entries["health"])
        user.press("Ctrl+A")
        user.answer(text)
        assert "health" in user.message
    answers.give("mine.toml")
    user.press("Ctrl+S")
    setup = Scenario.open("mine.toml").setup
    assert [round(number) for number in (*setup.wall[-1].box, *setup.unit[-1].position)] == [4, 15, 8, 18, 30, 4]
    assert (len(setup.unit), setup.unit[-1].tree, setup.unit[-1].health) == (5, "rts/lone-guard", 55)
    user.click(panel.buttons["Play"])
    assert user.model.playback.debugger.recording.header.agents[-1].name == "red-1"
