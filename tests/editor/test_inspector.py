from PySide6.QtCore import QPoint

GUNNER = """
<ReactiveSequence>
  <NearestEnemy enemy="{foe}"/>
  <Fire/>
  <Sleep msec="100"/>
  <RunOnce>
    <Wait/>
  </RunOnce>
</ReactiveSequence>
"""


def test_each_port_has_a_fitting_widget_with_its_default_and_help(edit_tree):
    user = edit_tree(GUNNER)
    user.select("Fire")
    shell = user.field("shell")
    assert (shell.chooser.currentText(), "does not fire" in shell.message.text()) == ("regular", True)
    user.press("Return", "Down")
    assert user.node("Fire").ports == {"shell": shell.chooser.itemText(1)}
    user.click(shell.as_key)
    user.answer("ammo")
    assert user.node("Fire").ports == {"shell": "{ammo}"}
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (shell.chooser.isVisible(), shell.chooser.currentText()) == (True, "regular")

    user.select("RunOnce")
    box = user.field("then_skip").chooser
    user.click(box, QPoint(6, box.height() // 2))
    assert user.node("RunOnce").ports == {"then_skip": "false"}


def test_keys_and_scripts_complete_and_their_errors_show_while_typing(edit_tree):
    user = edit_tree(GUNNER)
    user.select("Sleep")
    user.fill("msec", "soon")
    assert (user.field("msec").message.property("role"), user.document.modified) == ("error", False)
    user.fill("msec", "{reload")
    user.press("Return", "Return", "C")
    user.answer("skip")
    user.answer("enemies_a")
    user.type(" <")
    assert "ends too early" in user.field("_skipIf").message.text()
    user.answer(" 2")
    sleep = user.node("Sleep")
    assert sleep.ports == {"msec": "{reload_left}"}
    assert ("skip if enemies_alive < 2", True) in user.canvas.scene.cards[sleep.index].lines


def test_a_value_that_is_being_typed_is_kept_by_saving_or_moving_on_and_dropped_by_escape(edit_tree):
    user = edit_tree(GUNNER)
    user.select("Sleep")
    user.fill("msec", "7")
    user.press("Up", "Ctrl+S")
    assert 'msec="8"' in user.document.path.read_text(encoding="utf-8")
    user.fill("msec", "9")
    user.select("Fire")
    user.select("Sleep")
    user.fill("msec", "10")
    user.press("Esc")
    assert (user.node("Sleep").ports, user.canvas.hasFocus()) == ({"msec": "9"}, True)
