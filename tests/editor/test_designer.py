from PySide6.QtCore import QPointF

from bt_ai.match.scenario import Scenario


def test_units_and_walls_are_placed_moved_and_configured_and_saved_as_a_scenario(author, answers):
    me = author("rts-wall")
    me.command("edit the scenario")
    designer, board = me.window.designer, me.window.designer.view

    def at(x, y):
        return board.transform().map(QPointF(x, y)).toPoint()

    me.click(designer.tools["wall"])
    me.drag(at(4, 15), at(8, 18), board)
    me.click(board, at(27, 14))
    me.press("Del")
    me.click(designer.tools["unit"])
    me.click(board, at(20, 4))
    me.drag(at(20, 4), at(30, 4), board)
    me.click(designer.entries["tree"])
    me.press("Down")
    me.answer("lone")
    for text in ("lots", "55"):
        me.click(designer.entries["health"])
        me.press("Ctrl+A")
        me.answer(text)
        assert "health" in me.message
    answers.give("mine.toml")
    me.press("Ctrl+S")
    setup = Scenario.open("mine.toml").setup
    assert [round(number) for number in (*setup.wall[-1].box, *setup.unit[-1].position)] == [4, 15, 8, 18, 30, 4]
    assert (len(setup.unit), setup.unit[-1].tree, setup.unit[-1].health) == (5, "rts/lone-guard", 55)
    me.click(designer.buttons["Play"])
    assert me.window.player.debugger.recording.header.agents[-1].name == "red-1"
