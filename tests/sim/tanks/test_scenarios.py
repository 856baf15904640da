import os
import subprocess
import sys
from collections import Counter

import pytest

import bt_ai


def match(name="tanks-6x1", **options):
    return bt_ai.Match(bt_ai.Scenario.open(name), **options)


@pytest.mark.parametrize(("name", "teams", "each"), [("6x1", 6, 1), ("3x2", 3, 2), ("2x3", 2, 3), ("duel", 2, 1)])
def test_a_shipped_scenario_is_fought_to_a_result(name, teams, each):
    battle = match(f"tanks-{name}")
    assert list(Counter(member.team for member in battle.world.members).values()) == [each] * teams
    assert len(battle.world.arena.obstacles) == (name == "2x3")
    result = battle.run()
    assert result.ticks <= 5000
    assert result.scores[result.winner] == max(result.scores.values()) > 0
    assert not all(battle.world.alive())


def test_another_seed_gives_another_match():
    assert match(seed=1, ticks=600).run().digest != match(seed=2, ticks=600).run().digest


def test_neither_the_engine_nor_watching_changes_a_match():
    watched = match(ticks=500)
    for brain in watched.brains.values():
        brain.watch()
    assert watched.run().digest == match(ticks=500).run().digest == match(ticks=500, engine="py-trees").run().digest


def test_another_process_plays_the_same_match():
    code = "import bt_ai; print(bt_ai.Match(bt_ai.Scenario.open('tanks-3x2'), ticks=1500).run().digest)"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    other = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert other.stdout.strip() == match("tanks-3x2", ticks=1500).run().digest


def alone(tmp_path, node):
    (tmp_path / "tree.xml").write_text(f'<root BTCPP_format="4"><BehaviorTree ID="t">{node}</BehaviorTree></root>')
    (tmp_path / "match.toml").write_text('world = "tanks"\n[[unit]]\nname = "solo"\ntree = "tree.xml"\n')
    return match(tmp_path / "match.toml")


def test_the_first_tick_is_number_zero_and_drive_and_fire_keep_running(tmp_path):
    both = '<Parallel success_count="1"><Drive left="1" right="1"/><Fire/></Parallel>'
    battle = alone(tmp_path, f'<Sequence><ScriptCondition code="tick == 0"/>{both}</Sequence>')
    (tank,) = battle.world.arena.tanks
    for _ in range(152):
        battle.step()
    assert (tank.tracks, [shell.kind for shell in battle.world.arena.shells]) == ((1, 1), ["regular"])


def test_a_tree_drives_to_a_point_of_its_own(tmp_path):
    battle = alone(tmp_path, '<Sequence><Point x="300" y="200" spot="{goal}"/><DriveTo goal="{goal}"/></Sequence>')
    for _ in range(400):
        battle.step()
    assert battle.world.states()[0][:2] == pytest.approx((300, 200), abs=30)


def test_a_command_that_is_not_finite_names_the_agent(tmp_path):
    node = '<Sequence><Script code="power := 1e308 * 10"/><Drive left="{power}" right="1"/></Sequence>'
    with pytest.raises(bt_ai.Error, match="solo"):
        alone(tmp_path, node).step()
