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


def test_each_port_has_a_fitting_widget_with_its_default_and_help(author):
    me = author(GUNNER)
    me.select("Fire")
    shell = me.field("shell")
    assert (shell.chooser.currentText(), "holds fire" in shell.message.text()) == ("regular", True)
    me.press("Return", "Down")
    assert me.node("Fire").ports == {"shell": shell.chooser.itemText(1)}
    me.click(shell.as_key)
    me.answer("ammo")
    assert me.node("Fire").ports == {"shell": "{ammo}"}
    me.press("Ctrl+Z", "Ctrl+Z")
    assert (shell.chooser.isVisible(), shell.chooser.currentText()) == (True, "regular")

    me.select("RunOnce")
    box = me.field("then_skip").chooser
    me.click(box, QPoint(6, box.height() // 2))
    assert me.node("RunOnce").ports == {"then_skip": "false"}


def test_keys_and_scripts_complete_and_their_errors_show_while_typing(author):
    me = author(GUNNER)
    me.select("Sleep")
    me.fill("msec", "soon")
    assert (me.field("msec").message.property("role"), me.document.modified) == ("error", False)
    me.fill("msec", "{reload")
    me.press("Return", "Return", "C")
    me.answer("skip")
    me.answer("enemies_a")
    me.type(" <")
    assert "ends too early" in me.field("_skipIf").message.text()
    me.answer(" 2")
    sleep = me.node("Sleep")
    assert sleep.ports == {"msec": "{reload_left}"}
    assert ("skip if enemies_alive < 2", True) in me.canvas.scene.cards[sleep.index].lines


def test_a_value_that_is_being_typed_is_kept_by_saving_or_moving_on_and_dropped_by_escape(author):
    me = author(GUNNER)
    me.select("Sleep")
    me.fill("msec", "7")
    me.press("Up", "Ctrl+S")
    assert 'msec="8"' in me.document.path.read_text(encoding="utf-8")
    me.fill("msec", "9")
    me.select("Fire")
    me.select("Sleep")
    me.fill("msec", "10")
    me.press("Esc")
    assert (me.node("Sleep").ports, me.canvas.hasFocus()) == ({"msec": "9"}, True)
