"""Each subtree of `classic` does its job in a real match, and the job is left undone without it.

The scenario tests in classic/ cover what `[[expect]]` tables can express, and this file covers the rest.
"""

import re
from math import hypot
from pathlib import Path

import pytest

from bt_ai import Document
from bt_ai.status import FAILURE, RUNNING, SUCCESS, Status
from bt_ai.testing.scenario_test import run_test
from bt_ai.trace import TraceEventKind
from tests.sim.tanks.field import at, kinds, launch, play, with_and_without

BYSTANDERS = [at(1220, 740), at(1220, 60), at(1100, 740)]
"""Enough enemies to keep `classic` in its corner."""


@pytest.mark.parametrize(
    ("subtree", "test", "messages"),
    [
        ("dodge", "the_dodger_is_missed", ["hull == 200"]),
        ("ricochet-angle", "the_angled_shell_glances_off", ["'hit' should never", "it did not", "hull == 200"]),
        ("hold-position", "the_corner_is_held_while_many_enemies_live", ["should always hold"]),
        ("collect-bonus", "the_needed_bonus_is_fetched_before_a_nearer_one", ["it did not", "crew == 65"]),
        ("shoot", "the_moving_target_is_hit", ["hull < 200"]),
    ],
)
def test_a_subtrees_scenario_test_fails_when_it_is_taken_out(tmp_path, subtree, test, messages):
    def without(path):
        return Document.parse(re.sub(f'<SubTree ID="{subtree}"[^>]*/>', "", path.read_text(encoding="utf-8")), path)

    path = Path(__file__).parent / "classic" / f"test_{test}.toml"
    failures = run_test(path, recording=tmp_path / "failure.btrec", opener=without).failures
    assert all(words in failure.text for words, failure in zip(messages, failures, strict=True))


@with_and_without("retreat-to-corner")
def test_the_corner_is_reached_in_reverse(start_match, without, works):
    match, hero, *_ = start_match(at(450, 300, 10), *BYSTANDERS, without=without)
    forwards = 0.0
    for _ in range(300):
        match.step()
        forwards = max(forwards, hero.vx * hero.cos + hero.vy * hero.sin)
    assert (hypot(hero.x, hero.y) < 130) == works
    assert forwards < 1


@pytest.mark.parametrize(
    ("name", "under_fire", "no_enemy"),
    [
        ("dodge", {RUNNING, FAILURE}, {FAILURE}),
        ("ricochet-angle", {RUNNING, FAILURE}, {FAILURE}),
        ("retreat-to-corner", {RUNNING}, {RUNNING}),
        ("hold-position", {RUNNING, SUCCESS}, {SUCCESS}),
        ("collect-bonus", {RUNNING}, {RUNNING}),
        ("shoot", {RUNNING}, {RUNNING}),
    ],
)
def test_a_subtree_runs_alone_under_fire_and_with_no_enemy(start_match, name, under_fire, no_enemy):
    for others, expected in (([at(1200, 380, 180, tree="gunner.xml")], under_fire), ([], no_enemy)):
        match, hero, *_ = start_match(at(400, 400, 50), *others, tree=name, rules={"bonuses": True})
        match.brains["a"].watch()
        results, shot_at = set(), False
        for _ in range(200):
            match.step()
            results.add(Status[match.brains["a"].trace.statuses()[0].name])
            shot_at |= any(shell.shooter is not hero for shell in hero.arena.shells)
        assert (results, shot_at) == (expected, bool(others))


@pytest.mark.parametrize(("heading", "y"), [(40, 380), (-40, 420), (140, 420), (220, 380), (52, 435), (-52, 365)])
def test_the_hull_turns_whichever_way_raises_the_incidence(start_match, heading, y):
    match, _, enemy = start_match(at(300, 400, heading), at(1220, 60), tree="ricochet-angle")
    launch(enemy, 900, y, 180)
    assert kinds(play(match, 50)) == ["ricochet"]


def test_a_watched_dodge_gives_its_reason(start_match):
    match, _, enemy = start_match(at(300, 400, 0), at(1220, 60), tree="dodge")
    launch(enemy, 600, 400, 180)
    match.brains["a"].watch()
    match.step()
    reasons = [step.reason for step in match.brains["a"].trace if step.kind is TraceEventKind.REASON]
    assert any(re.fullmatch(r"full ahead is hit in \d+ ticks, full astern is hit in \d+ ticks", r) for r in reasons)


@pytest.mark.parametrize(
    ("units", "tables"),
    [
        ([], {"obstacle": [{"position": [350, 400], "size": [40, 40]}]}),
        ([], {"bonus": [{"type": "medikit", "position": [350, 400]}]}),
        ([at(350, 400, 90, hull=0)], {}),
        ([at(350, 400, 90, team="a")], {}),
    ],
    ids=["obstacle", "bonus", "wreck", "friend"],
)
def test_a_covered_enemy_is_passed_over_for_one_in_the_open(start_match, units, tables):
    match, *_ = start_match(at(200, 400), at(500, 400), at(600, 700), *units, tree="shoot", **tables)
    assert [event.units for event in play(match, 120)] == [("c", "a")]


@pytest.mark.parametrize(("x", "hull"), [(500, 165), (1000, 180)])
def test_premium_shells_are_kept_for_short_range(start_match, x, hull):
    match, _, target = start_match(at(200, 400, premium_shells=1), at(x, 400), tree="shoot")
    play(match, 80)
    assert target.hull == hull


def test_the_aim_allows_for_the_hulls_own_spin(start_match):
    match, hero, _ = start_match(at(200, 400), at(1100, 400), tree="shoot")
    hero.reload_left, hero.spin = 100, 0.015
    play(match, 10)
    assert abs(hero.angle + hero.turret) < 0.001 < hero.angle


@pytest.mark.parametrize("kind", ["medium", "heavy", "destroyer"])
def test_every_type_finishes_off_an_enemy_behind_an_obstacle(start_match, kind):
    block = [{"position": [640, 400]}]
    match, _, enemy = start_match(at(90, 90, 45, type=kind), at(900, 560, hull=40), obstacle=block)
    while enemy.alive and match.tick < 1500:
        match.step()
    assert not enemy.alive
