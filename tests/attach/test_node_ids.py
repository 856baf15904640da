"""Breakpoints and forced results follow a node between a studio and a game in another process."""

from pathlib import Path

import pytest

import bt_ai
from bt_ai import Breakpoint, Document, Status
from tests.attach.playing import CAT, run_to_hit, step, until

EDITED = CAT.replace('name="eat"', 'name="dine"')
"""The new name gives the node another ID in the game."""


def key_of(debugger, name):
    return debugger.look.outline.require(name)[0].key


def feed_and_expect_a_pause(game, debugger, key, cat="tom"):
    debugger.set_pace(True)
    game.ask(f"cats['{cat}'].blackboard.update(hungry=True)")
    game.tell("frames")
    hit = run_to_hit(debugger)
    assert (hit.agent, hit.node) == (cat, key) and game.silent and not debugger.course.backlog()


def add_breakpoint(debugger, key, agent="tom"):
    debugger.add_breakpoint(Breakpoint("start", "eat", key, agent, condition="hungry"))


def test_a_breakpoint_made_from_the_file_alone_pauses_the_game(game, debugger):
    key = (Document.open("cat.xml").trees[0].children[0].children[0].id,)
    add_breakpoint(debugger, key, agent=None)
    assert key == tuple(game.ask("tree.outline.require('eat')[0].key"))
    step(debugger)
    feed_and_expect_a_pause(game, debugger, key, "kit")


@pytest.mark.parametrize("reloader", ["studio", "game", "restart"])
def test_a_breakpoint_and_a_force_follow_a_node_that_is_renamed(start, game, debugger, write, reloader):
    step(debugger)
    add_breakpoint(debugger, key := key_of(debugger, "eat"))
    write("cat.xml", EDITED)
    if reloader == "studio":
        assert debugger.reload()
    elif reloader == "game":
        debugger.set_pace(True)
        assert game.ask("tree.reload()")
    else:
        game.kill()
        game = start()
        until(lambda: "Attached" in debugger.course.take_update().text)
    until(lambda: step(debugger) or debugger.look.outline.named("dine"))
    assert key_of(debugger, "dine") == key
    debugger.set_pace(True)
    assert game.ask("tree.outline.nodes[1].key == bt_ai.load('cat.xml', nodes).outline.nodes[1].key")
    feed_and_expect_a_pause(game, debugger, key)
    debugger.force(key, Status.FAILURE)
    step(debugger)
    assert "forced" in debugger.why("dine") and not debugger.course.pending


def test_a_force_applies_to_a_node_that_is_edited_before_the_next_step(game, debugger, write):
    step(debugger)
    debugger.force(key := key_of(debugger, "nap"), Status.FAILURE)
    debugger.course.take_update()
    write("cat.xml", CAT.replace('name="nap"', 'name="doze"'))
    assert debugger.reload()
    step(debugger)
    assert "forced" in debugger.why("doze")
    assert debugger.course.forced("tom", debugger.tick) == {key: "FAILURE"}


def test_a_breakpoint_in_one_file_does_not_stop_in_a_copy_of_it(game):
    Path("copy.xml").write_bytes(Path("cat.xml").read_bytes())
    game.ask("cats.update(copy=bt_ai.load('copy.xml', nodes).spawn(Cat(0), 'copy', blackboard={'hungry': False}))")
    with bt_ai.connect() as debugger:
        step(debugger)
        original = key_of(debugger, "eat")
        debugger.choose("copy")
        until(lambda: step(debugger) or debugger.look)
        key = key_of(debugger, "eat")
        assert key != original
        add_breakpoint(debugger, key, agent=None)
        debugger.set_pace(True)
        game.ask("cats['tom'].blackboard.update(hungry=True)")
        for _ in range(5):
            assert step(debugger) is None
        feed_and_expect_a_pause(game, debugger, key, "copy")
