from collections import Counter

import pytest

from tests.sim.tanks.field import at, build, kinds, play


def on_bonus(kind, **tank):
    world = build(at(500, 400, **tank), at(100, 100), at(100, 700), bonus=[{"type": kind, "position": [555, 400]}])
    return world, world.arena.tanks[0], world.step()


@pytest.mark.parametrize(
    ("kind", "key", "before", "after"),
    [
        ("medikit", "crew", 40, 75),
        ("medikit", "crew", 90, 100),
        ("repair_kit", "hull", 100, 150),
        ("repair_kit", "hull", 190, 200),
        ("ammo_crate", "premium_shells", 1, 4),
    ],
)
def test_a_tank_takes_a_bonus_that_it_touches_up_to_its_maximum(kind, key, before, after):
    world, tank, events = on_bonus(kind, **{key: before})
    assert (getattr(tank, key), kinds(events), world.arena.bonuses) == (after, ["bonus"], [])


@pytest.mark.parametrize(("kind", "lacking"), [("medikit", "crew"), ("repair_kit", "hull")])
def test_a_wreck_pushed_onto_the_kit_that_it_lacks_revives(kind, lacking):
    units = at(500, 400, **{lacking: 0}), at(409, 400), at(100, 700)
    world = build(*units, bonus=[{"type": kind, "position": [600, 400]}])
    events = play(world, 60, lambda: world.arena.tanks[1].drive(1, 1))
    assert kinds(events) == ["bonus", "revive"]
    assert (world.alive(), world.scores()["a"]) == ([True, True, True], 50)


@pytest.mark.parametrize("kind", ["repair_kit", "ammo_crate"])
def test_a_wreck_leaves_any_other_bonus(kind):
    world, wreck, events = on_bonus(kind, crew=0, hull=50)
    assert (wreck.alive, events, len(world.arena.bonuses)) == (False, [], 1)


def test_a_bonus_goes_after_a_thousand_ticks():
    world = build(at(100, 100), bonus=[{"type": "medikit", "position": [600, 400]}])
    play(world, 1000)
    assert world.arena.bonuses
    world.step()
    assert not world.arena.bonuses


def dropped(seed, ticks=1000, bonuses=True):
    obstacle = [{"position": [640, 400], "size": [900, 500]}]
    world = build(at(100, 100), rules={"bonuses": bonuses}, obstacle=obstacle, seed=seed)
    seen = {}
    play(world, ticks, lambda: seen.update(dict.fromkeys(world.arena.bonuses)))
    return world.arena, list(seen | dict.fromkeys(world.arena.bonuses))


def test_nine_bonuses_come_in_each_thousand_ticks_at_free_places():
    arena, bonuses = dropped(1, 2000)
    assert Counter(bonus.kind for bonus in bonuses) == {"medikit": 6, "repair_kit": 8, "ammo_crate": 4}
    for bonus in bonuses:
        assert bonus.within(1280, 800)
        assert not any(map(bonus.overlaps, (*arena.tanks, *arena.obstacles)))


def test_the_seed_decides_when_and_where():
    first, again, other = ([(bonus.x, bonus.expires) for bonus in dropped(seed)[1]] for seed in (1, 1, 2))
    assert first == again != other


def test_a_rule_turns_bonuses_off():
    assert dropped(1, bonuses=False)[1] == []
