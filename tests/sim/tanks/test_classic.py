"""Each subtree of `classic` does its job in a real match, and the job is left undone without it."""

import json
import re
from importlib.resources import files
from math import hypot

import pytest

import bt_ai
from bt_ai.trace import Happening
from tests.sim.tanks.field import at, kinds, launch

SUBTREES = ["dodge", "ricochet-angle", "retreat-to-corner", "hold-position", "collect-bonus", "shoot"]
BYSTANDERS = [at(1220, 740), at(1220, 60), at(1100, 740)]
"""Enough enemies to keep `classic` in its corner."""
UNARMED = {"regular": {"damage": 0, "mass": 0}}


@pytest.fixture
def stage(tmp_path):
    """Start a match in which the first unit runs `tree`, with every call of the subtree `without` taken out."""

    def start(hero, *others, tree="classic", without="", rules=None, **tables):
        for file in files("bt_ai.trees").joinpath("tank").iterdir():
            text = re.sub(f'<SubTree ID="{without}"[^>]*/>', "", file.read_text(encoding="utf-8"))
            (tmp_path / file.name).write_text(text, encoding="utf-8")
        for name, leaf in (("gunner", "<Fire/>"), ("runner", '<Drive left="1" right="1"/>')):
            text = f'<root BTCPP_format="4"><BehaviorTree ID="{name}">{leaf}</BehaviorTree></root>'
            (tmp_path / f"{name}.xml").write_text(text)
        units = [{**hero, "tree": f"{tree}.xml"}, *others]
        units = [{"name": name, "team": name, **unit} for name, unit in zip("abcdefg", units, strict=False)]
        setup = {"world": "tanks", "rules": {"bonuses": False, "play_on": True, **(rules or {})}, "unit": units}
        (tmp_path / "match.toml").write_text("".join(f"{k} = {toml(v)}\n" for k, v in (setup | tables).items()))
        match = bt_ai.Match(bt_ai.Scenario.open(tmp_path / "match.toml"))
        return match, *match.world.arena.tanks

    return start


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def play(match, ticks):
    return [event for _ in range(ticks) for event in match.step()]


def with_and_without(subtree):
    return pytest.mark.parametrize(("without", "works"), [("", True), (subtree, False)], ids=["with", "without"])


@with_and_without("dodge")
def test_the_dodger_is_missed(stage, without, works):
    match, hero, enemy, *_ = stage(at(65, 65, 90), *BYSTANDERS, without=without)
    launch(enemy, 800, 65, 180)
    play(match, 70)
    assert (hero.hull == 200) == works


@with_and_without("ricochet-angle")
def test_the_angled_shell_glances_off(stage, without, works):
    match, hero, enemy, *_ = stage(at(80, 80, 33), *BYSTANDERS, without=without)
    launch(enemy, 500, 60, 180)
    events = play(match, 35)
    assert kinds(events) == (["ricochet"] if works else ["hit"])
    assert (hero.hull == 200) == works


@with_and_without("retreat-to-corner")
def test_the_corner_is_reached_in_reverse(stage, without, works):
    match, hero, *_ = stage(at(450, 300, 10), *BYSTANDERS, without=without)
    forwards = 0.0
    for _ in range(300):
        match.step()
        forwards = max(forwards, hero.vx * hero.cos + hero.vy * hero.sin)
    assert (hypot(hero.x, hero.y) < 130) == works
    assert forwards < 1


@with_and_without("hold-position")
def test_the_corner_is_held_while_many_enemies_live(stage, without, works):
    crate = [{"type": "ammo_crate", "position": [300, 300]}]
    match, hero, *_ = stage(at(65, 65, 45), *BYSTANDERS, without=without, bonus=crate, rules=UNARMED)
    farthest = 0.0
    for _ in range(300):
        match.step()
        farthest = max(farthest, hypot(hero.x, hero.y))
    assert (farthest < 140) == works


@with_and_without("collect-bonus")
def test_the_needed_bonus_is_fetched_before_a_nearer_one_once_few_enemies_live(stage, without, works):
    kits = [{"type": "repair_kit", "position": [100, 330]}, {"type": "medikit", "position": [450, 200]}]
    match, hero, _ = stage(at(65, 65, 45, crew=30), at(1220, 740), without=without, bonus=kits)
    taken = [event.text for event in play(match, 300) if event.kind == "bonus"]
    assert taken[:1] == (["a takes the medikit"] if works else [])
    assert (hero.crew == 65) == works


@with_and_without("shoot")
def test_the_moving_target_is_hit(stage, without, works):
    match, _, runner, *_ = stage(at(65, 65, 20), at(600, 60, 90, tree="runner.xml"), *BYSTANDERS, without=without)
    runner.vy = 3.9
    play(match, 110)
    assert runner.vy > 3
    assert (runner.hull < 200) == works


@pytest.mark.parametrize("name", SUBTREES)
def test_a_subtree_runs_alone_under_fire_and_with_no_enemy(stage, name):
    for others in ([at(900, 400, 180, tree="gunner.xml")], []):
        match, *_ = stage(at(400, 400, 60), *others, tree=name, rules={"bonuses": True})
        match.brains["a"].watch()
        play(match, 200)


def test_the_dodge_goes_astern_where_a_wall_is_ahead(stage):
    match, hero, enemy = stage(at(300, 750, 90), at(1220, 60), tree="dodge")
    launch(enemy, 1100, 750, 180)
    assert not play(match, 70)
    assert hero.y < 700


@pytest.mark.parametrize(("heading", "y"), [(40, 380), (-40, 420), (140, 420), (220, 380), (52, 435), (-52, 365)])
def test_the_hull_turns_whichever_way_raises_the_incidence(stage, heading, y):
    match, _, enemy = stage(at(300, 400, heading), at(1220, 60), tree="ricochet-angle")
    launch(enemy, 900, y, 180)
    assert kinds(play(match, 50)) == ["ricochet"]


def test_no_turn_is_wasted_on_a_premium_shell(stage):
    match, hero, enemy = stage(at(300, 400, 40), at(1220, 60), tree="ricochet-angle")
    launch(enemy, 900, 380, 180, "premium")
    play(match, 25)
    assert hero.spin == 0


def test_a_watched_dodge_gives_its_reason(stage):
    match, _, enemy = stage(at(300, 400, 0), at(1220, 60), tree="dodge")
    launch(enemy, 600, 400, 180)
    match.brains["a"].watch()
    match.step()
    reasons = [step.reason for step in match.brains["a"].trace if step.happening is Happening.REASON]
    assert any(re.fullmatch(r"full ahead is hit in \d+ ticks, full astern is hit in \d+ ticks", r) for r in reasons)


def test_a_tank_that_is_jammed_nose_first_in_a_corner_turns_round(stage):
    match, hero, _ = stage(at(1234, 769, 0), at(200, 200), tree="collect-bonus")
    play(match, 400)
    assert hero.x < 1000


def test_the_corner_is_left_at_the_deadline_however_many_enemies_live(stage):
    match, hero, *_ = stage(at(65, 65, 45), *BYSTANDERS, rules=UNARMED)
    play(match, 2100)
    assert hypot(hero.x, hero.y) > 200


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
def test_a_covered_enemy_is_passed_over_for_one_in_the_open(stage, units, tables):
    match, *_ = stage(at(200, 400), at(500, 400), at(600, 700), *units, tree="shoot", **tables)
    assert [event.units for event in play(match, 120)] == [("c", "a")]


@pytest.mark.parametrize(("x", "hull"), [(500, 165), (1000, 180)])
def test_premium_shells_are_kept_for_short_range(stage, x, hull):
    match, _, target = stage(at(200, 400, premium_shells=1), at(x, 400), tree="shoot")
    play(match, 80)
    assert target.hull == hull


def test_the_aim_allows_for_the_hulls_own_spin(stage):
    match, hero, _ = stage(at(200, 400), at(1100, 400), tree="shoot")
    hero.reload_left, hero.spin = 100, 0.015
    play(match, 10)
    assert abs(hero.angle + hero.turret) < 0.001 < hero.angle


@pytest.mark.parametrize("kind", ["medium", "heavy", "destroyer"])
def test_every_type_finishes_off_an_enemy_behind_an_obstacle(stage, kind):
    block = [{"position": [640, 400]}]
    match, _, enemy = stage(at(90, 90, 45, type=kind), at(900, 560, hull=40), obstacle=block)
    while enemy.alive and match.tick < 1500:
        match.step()
    assert not enemy.alive
