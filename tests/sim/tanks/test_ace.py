"""Each skill of `ace` shows in a real match."""

from cmath import phase
from functools import partial
from math import asin, degrees, pi, radians, sin

import pytest

import bt_ai
from bt_ai.cli.studio import DEMO
from bt_ai.sim.tanks.ace.rollouts import FORWARD, REVERSE, STEP, Rollouts, plan, position
from bt_ai.trace import TraceEventKind
from tests.sim.tanks.field import at, build, kinds, launch, play, with_and_without

KINDS = ["medium", "heavy", "destroyer"]
NEVER = 10_000
FAR_OFF = at(1220, 60, 90)
STAY = """<root BTCPP_format="4" main_tree_to_execute="stay">
  <include path="ace-drive.xml"/>
  <BehaviorTree ID="stay">
    <Sequence>
      <Here spot="{goal}"/>
      <NearestEnemy enemy="{target}"/>
      <Script code="haste := 0.1; caution := 2.0"/>
      <SubTree ID="ace-drive" _autoremap="true"/>
    </Sequence>
  </BehaviorTree>
</root>"""


@pytest.fixture
def ace(start_match):
    return partial(start_match, tree="ace")


@pytest.fixture
def unarmed(ace):
    """An ace whose gun is never loaded, so that only its driving shows."""

    def start(*units, **options):
        match, hero, *others = ace(*units, **options)
        hero.reload_left = NEVER
        return match, hero, *others

    return start


def bonus(kind, x, y):
    return [{"type": kind, "position": [x, y]}]


def events_of(match, ticks):
    return [(event.kind, *event.units) for event in play(match, ticks)]


@pytest.mark.parametrize("kind", KINDS)
def test_a_plan_leads_where_its_rollout_predicts(kind):
    world = build(at(640, 400, 30, type=kind))
    (tank,) = world.arena.tanks
    steps = plan(((1.0, -1.0), 16), (REVERSE, 12), then=FORWARD)
    rollouts = Rollouts(tank, steps[:, :, None])
    for tracks in steps:
        play(world, STEP, partial(tank.drive, *tracks))
    assert abs(rollouts.positions[-1, 0] - position(tank)) < 1
    assert rollouts.angles[-1, 0] == pytest.approx(tank.angle)


@with_and_without("AvoidShells")
def test_two_shells_are_dodged_at_once(unarmed, without, works):
    match, hero, enemy = unarmed(at(640, 400), FAR_OFF, without=without)
    launch(enemy, 1250, 760, 211)
    launch(enemy, 30, 30, 27)
    play(match, 70)
    assert (hero.hull == 200) == works


def test_a_dodge_goes_away_from_the_wall(unarmed):
    match, hero, enemy = unarmed(at(300, 60, 90), FAR_OFF)
    launch(enemy, 1100, 75, 180)
    assert not play(match, 70)
    assert hero.y > 110


@with_and_without("AvoidShells")
def test_a_shell_too_near_to_dodge_glances_off(unarmed, without, works):
    match, _, enemy = unarmed(at(500, 400, 33), at(500, 60), without=without)
    launch(enemy, 880, 395, 180)
    assert kinds(play(match, 30)) == (["ricochet"] if works else ["hit"])


@with_and_without("ace-parry")
def test_a_shell_that_cannot_be_dodged_is_shot_down(ace, without, works):
    match, hero, enemy = ace(at(300, 400), at(300, 740), without=without)
    launch(enemy, 620, 420, 184, "premium")
    play(match, 40)
    assert (hero.hull == 200) == works


@with_and_without("AvoidGuns")
@pytest.mark.parametrize(("distance", "least", "most"), [(650, 84, 90), (250, 25, 50)])
def test_the_ace_stands_side_on_to_a_far_gun_and_corner_on_to_a_near_one(
    unarmed, tmp_path, distance, least, most, without, works
):
    (tmp_path / "stay.xml").write_text(STAY)
    match, hero, gun = unarmed(at(400, 400, 76), at(400 + distance, 400, 180), tree="stay", without=without)
    play(match, 130)
    aspect = degrees(asin(abs(sin(phase(position(gun) - position(hero)) - hero.angle))))
    assert (least < aspect <= most) == works


@pytest.mark.parametrize("kind", KINDS)
def test_the_hull_helps_the_turret_round(ace, kind):
    match, hero, enemy = ace(at(500, 400, 170, type=kind), at(850, 400, 90))
    while not hero.reload_left and match.tick < 400:
        match.step()
    assert match.tick < (400 if hero.turret_arc < pi else 0.8 * radians(170) / hero.turret_speed)
    assert ("hit", enemy.name, hero.name) in events_of(match, 50)


def test_a_sure_shot_is_taken_at_once_and_a_long_one_is_held(ace):
    def fires(enemy):
        match, hero, _ = ace(at(100, 400), enemy)
        play(match, 10)
        return hero.reload_left > 0

    assert fires(at(400, 400, 90))
    assert not fires(at(1100, 400, 90))


def test_a_tank_that_dodges_is_still_hit(ace):
    match, *_ = ace(at(200, 400), at(900, 400, 90, tree="dodge.xml"))
    assert events_of(match, 500).count(("hit", "b", "a")) >= 2


def test_no_shot_goes_through_a_friend(ace):
    match, _, friend, enemy = ace(at(300, 400), at(500, 400, 90, team="a"), at(700, 400, 90))
    play(match, 400)
    assert friend.hull == 200 > enemy.hull


def test_a_sure_shot_gets_a_premium_shell(ace):
    match, _, enemy = ace(at(300, 400, premium_shells=1), at(550, 400, 90))
    play(match, 30)
    assert enemy.hull == 165


def test_the_weaker_of_two_similar_targets_is_finished_first(ace):
    match, *_ = ace(at(400, 400), at(700, 300, 70), at(700, 500, 110, crew=20))
    assert ("kill", "c", "a") in events_of(match, 90)


def test_the_ace_leaves_a_crossfire(unarmed):
    match, hero, *guns = unarmed(at(150, 400), at(70, 70, 75), at(70, 730, -75))
    play(match, 300)
    assert max(map(hero.distance, guns)) > 550


@with_and_without("ace-supply")
def test_a_wounded_crew_fetches_a_medikit(unarmed, without, works):
    match, hero, _ = unarmed(at(500, 400, crew=50), FAR_OFF, bonus=bonus("medikit", 250, 600), without=without)
    play(match, 330)
    assert (hero.crew == 85) == works


@pytest.mark.parametrize(("friend_crew", "taken"), [(100, True), (30, False)])
def test_a_medikit_is_left_to_the_friend_who_needs_it(unarmed, friend_crew, taken):
    friend = at(150, 650, team="a", crew=friend_crew)
    match, hero, *_ = unarmed(at(500, 650, crew=80), friend, FAR_OFF, bonus=bonus("medikit", 320, 650))
    play(match, 150)
    assert (hero.crew == 100) == taken


@with_and_without("ace-deny")
def test_a_medikit_that_an_enemy_would_get_first_is_shot(ace, without, works):
    runner = at(900, 700, -90, crew=30, tree="runner.xml")
    match, *_ = ace(at(200, 400), runner, bonus=bonus("medikit", 900, 400), without=without)
    assert (("bonus", "b") not in events_of(match, 200)) == works


def test_caution_grows_as_death_nears(ace):
    def caution(crew):
        match, *_ = ace(at(200, 400, crew=crew), FAR_OFF)
        match.step()
        return match.brains["a"].blackboard["caution"]

    assert caution(100) < caution(60) < caution(40)


@pytest.mark.parametrize(("tree", "slips"), [("retreat-to-corner.xml", True), ("dodge.xml", False)])
def test_the_ace_moves_out_from_between_two_enemies_that_head_for_the_corners(unarmed, tree, slips):
    neighbours = at(480, 677, -60, tree=tree), at(480, 123, 60, tree=tree)
    match, hero, *_ = unarmed(at(320, 400), *neighbours, at(1220, 740), FAR_OFF)
    play(match, 200)
    assert (hero.x > 400) == slips


@pytest.mark.parametrize("kind", KINDS)
def test_every_type_finishes_off_an_enemy_behind_an_obstacle(ace, kind):
    match, _, enemy = ace(at(300, 300, type=kind), at(900, 480, hull=20), obstacle=[{"position": [640, 400]}])
    while enemy.alive and match.tick < 900:
        match.step()
    assert not enemy.alive


def test_the_demo_is_the_same_match_on_either_engine_and_while_watched():
    plain, watched, other = (
        bt_ai.Match(bt_ai.Scenario.open(DEMO), ticks=400, engine=engine)
        for engine in ("compiled", "compiled", "py-trees")
    )
    first = plain.world.members[0]
    assert first.unit.tree == "tank/ace"
    watched.brains[first.name].watch()
    assert plain.run().digest == watched.run().digest == other.run().digest


def test_a_watched_ace_says_what_its_course_costs(unarmed):
    match, _, enemy = unarmed(at(300, 400, 90), FAR_OFF)
    launch(enemy, 1000, 400, 180)
    match.brains["a"].watch()
    match.step()
    reasons = [step.reason for step in match.brains["a"].trace if step.kind is TraceEventKind.REASON]
    assert any(reason.startswith("it costs") and "for hits" in reason for reason in reasons)
