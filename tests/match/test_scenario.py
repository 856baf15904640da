from enum import Enum
from pathlib import Path

import pytest

import bt_ai
from bt_ai.match.toml_file import TomlFile
from bt_ai.match.world import Table

DUEL = """world = "tanks"
ticks = 10

[rules]
bonuses = false

[[unit]]
name = "a"
tree = "tank/classic"

[[unit]]
name = "b"
heading = 90
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("ticks", "tciks", 2, "unknown key 'tciks'; did you mean ticks?"),
        ("bonuses", "bonusses", 5, "did you mean bonuses?"),
        ("heading", "haeding", 13, "did you mean heading?"),
        ("heading = 90", 'heading = "up"', 13, "heading: expected a number, got text"),
        ("heading = 90", "heading = nan", 13, "finite"),
        ("heading = 90", 'type = "haevy"', 13, "did you mean heavy?"),
        ("heading = 90", "position = [-500, 0]", 13, ""),
        ("heading = 90", "blackboard = { tick = 1 }", 13, "is a sense"),
        ("ticks = 10", "ticks = -1", 2, ">= 0"),
        ('"b"', '"a"', 12, "two units called 'a'; the first is at line 8"),
        ("tank/classic", "tank/clasic", 9, "did you mean tank/classic?"),
        ('"tanks"', '"tank"', 1, "did you mean tanks?"),
        ("world", "wolrd", 1, "did you mean world?"),
        ('"tanks"', "tanks", 1, "quotes"),
        ('"b"', "\u201cb\u201d", 12, "straight quotes"),
        ("ticks = 10", 'nodes = ["gone.py"]', 2, "no Python file"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_a_hint(old, new, line, words):
    with pytest.raises(bt_ai.Error) as refusal:
        bt_ai.Match(bt_ai.Scenario.parse(DUEL.replace(old, new), "duel.toml"))
    assert (refusal.value.file, refusal.value.line) == ("duel.toml", line)
    assert words in str(refusal.value)


class Circle(Table, tag="circle"):
    radius: float


class Square(Table, tag="square"):
    side: float
    fill: Enum("Fill", {"SOLID": "solid"}) | None = None


class Drawing(Table):
    shape: list[Circle | Square]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[shape]]|type = "square"', "1: shape needs side; add side = ..."),
        ('[[shape]]|type = "square"|sied = 1', "3: unknown key 'sied'; did you mean side?"),
        ('[[shape]]|type = "square"|side = 1|fill = "soild"', "4: fill cannot be 'soild'; did you mean solid?"),
        ('[shape]|type = "square"', "1: shape: expected a list, got a table; write [[shape]]"),
    ],
)
def test_a_mistake_in_a_worlds_own_tables_is_explained_from_their_types(text, message):
    file = TomlFile("\n".join(text.split("|")), Path("a.toml"))
    with pytest.raises(bt_ai.Error) as refusal:
        file.convert(file.data, Drawing)
    assert str(refusal.value) == f"a.toml:{message}"


def test_a_file_saved_by_notepad_plays_the_same_match(folder):
    (folder / "duel.toml").write_bytes(b"\xef\xbb\xbf" + DUEL.replace("\n", "\r\n").encode())
    saved, clean = bt_ai.Scenario.open("duel.toml"), bt_ai.Scenario.parse(DUEL)
    assert bt_ai.Match(saved).run().digest == bt_ai.Match(clean).run().digest


def test_the_nearest_project_file_supplies_the_world_and_the_nodes(write):
    write("bt-ai.toml", 'world = "tanks"\nnodes = ["code/mine.py"]')
    write("code/mine.py", "import bt_ai\nnodes = bt_ai.Nodes()\nnodes.condition(lambda tank: True, name='Mine')")
    write("matches/a.xml", "<Mine/>")
    scenario = write("matches/one.toml", '[[unit]]\ntree = "a.xml"')
    assert bt_ai.Match(bt_ai.Scenario.open(scenario), ticks=3).run().ticks == 3


def test_no_python_runs_without_the_consent_that_was_asked_for(write, folder):
    write("mine.py", "open('ran', 'w').close()")
    scenario = write("one.toml", DUEL.replace("ticks = 10", 'nodes = ["mine.py"]'))
    with pytest.raises(bt_ai.Error, match="not allowed"):
        bt_ai.Scenario.open(scenario, consent=lambda files: False)
    assert not (folder / "ran").exists()


def test_each_match_starts_from_the_scenarios_own_blackboard():
    scenario = bt_ai.Scenario.parse(DUEL.replace('name = "a"', 'name = "a"\nblackboard = { seen = [1] }'))
    bt_ai.Match(scenario).brains["a"].blackboard["seen"].append(2)
    assert bt_ai.Match(scenario).brains["a"].blackboard["seen"] == [1]


@pytest.mark.parametrize(("play_on", "ends_early"), [("false", True), ("true", False)])
def test_a_match_ends_with_its_last_team_unless_it_plays_on(play_on, ends_early):
    text = DUEL.replace("heading = 90", "hull = 1").replace("bonuses = false", f"play_on = {play_on}")
    assert (bt_ai.Match(bt_ai.Scenario.parse(text), ticks=400).run().ticks < 400) is ends_early
