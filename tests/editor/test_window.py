import pytest


@pytest.mark.parametrize("source", [None, "tank/classic", "tanks-duel"])
def test_the_window_opens_with_the_keyboard_on_the_canvas(studio, source):
    assert studio(source).canvas.hasFocus()
