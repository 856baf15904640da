"""Checks of the shipped RTS scenarios, beyond those in their own [[expect]] tables."""

import math

import pytest

import bt_ai
from bt_ai import files
from bt_ai.shapes import Circle, Line, Text
from tests.sim.rts.skirmish import Skirmish

SMALL = ["rts-lure", "rts-wall", "rts-chain", "rts-leash", "rts-fallen-caller"]


def shipped(name, *changes, engine="compiled"):
    text = files.find_scenario(name).read_text(encoding="utf-8")
    for old, new in changes:
        text = text.replace(old, new)
    return Skirmish(scenario=bt_ai.Scenario.parse(text), engine=engine)


@pytest.mark.parametrize("kind", ["alert", "relay"])
def test_either_kind_of_help_beats_the_lure(kind):
    play = shipped("rts-lure", ("lone-guard", f"{kind}-guard")).play(900)
    assert (play.who("alarm"), play.who("death")) == ({"a"}, {"bait"})


def test_a_relay_guard_leaves_its_friend_behind_the_wall():
    play = shipped("rts-wall", ("alert-guard", "relay-guard"), ("help_radius = 9", "help_radius = 3")).play(900)
    assert (play.who("answer"), play.who("death")) == ({"beside"}, {"intruder"})
    assert play.walked("behind") == 0


def test_the_leash_turns_both_guards_back():
    play = shipped("rts-leash").play(600)
    (tick,) = play.ticks_of("break-off", "helper")
    assert play.walked("caller", until=tick + 1) == pytest.approx(10, abs=0.11)
    assert play.is_home("caller") and play.is_home("helper")


def test_the_fallen_callers_leash_stays_in_force():
    play = shipped("rts-fallen-caller").play(600)
    (tick,) = play.ticks_of("break-off", "left")
    assert play.ticks_of("death", "caller")[0] < tick - 30
    assert math.dist(play.at("runner", tick), (12, 10)) == pytest.approx(14, abs=0.11)
    assert play.is_home("left") and play.is_home("right")


def test_two_thousand_units_fight_a_battle():
    match = bt_ai.Match(bt_ai.Scenario.open("rts-battle"))
    kinds = {event.kind for _ in range(240) for event in match.step()}
    assert len(match.world.members) == 2000
    assert kinds >= {"alarm", "answer", "refusal", "hit", "death"}
    assert all(0 < left < 1000 for left in match.world.scores().values())


@pytest.mark.parametrize("name", SMALL)
def test_neither_the_engine_nor_watching_nor_drawing_changes_a_match(name):
    watched = shipped(name)
    for brain in watched.match.brains.values():
        brain.watch()
    for tick in range(300):
        watched.world.frame()
        watched.world.overlay(tick % len(watched.world.members))
        watched.play(1)
    plain, reference = shipped(name).play(300), shipped(name, engine="py-trees").play(300)
    assert watched.match.digest() == plain.match.digest() == reference.match.digest()
    assert watched.events == plain.events == reference.events


def test_both_engines_give_a_crowded_battle_the_same_digest():
    changes = ("count = 1000", "count = 25"), ("78, 8, 118, 80", "73, 20, 79, 30"), ("22, 8, 62, 80", "60, 20, 66, 30")
    plain, reference = (shipped("rts-battle", *changes, engine=name).play(200) for name in ("compiled", "py-trees"))
    assert plain.who("death")
    assert plain.match.digest() == reference.match.digest()


def test_the_chain_is_drawn_with_solid_answered_calls_and_a_dashed_refused_one():
    shapes = shipped("rts-chain").play(70).world.frame().shapes
    arrows = [shape for shape in shapes if isinstance(shape, Line) and shape.arrow]
    assert [arrow.dashed for arrow in arrows] == [False, False, True]
    assert {"outside the first", "caller's help range", "a's help range"} <= {
        s.text for s in shapes if isinstance(s, Text)
    }


def test_a_helper_is_shown_with_its_path_and_the_leash_of_its_caller():
    overlay = shipped("rts-leash").play(70).world.overlay(1)
    rings = [(shape.x, shape.y, shape.radius) for shape in overlay if isinstance(shape, Circle)]
    assert (12, 10, 10) in rings
    assert sorted(radius for *_, radius in rings) == [4, 6, 10, 10]
    assert any(isinstance(shape, Line) and len(shape.points) == 4 for shape in overlay)
