import pytest

import bt_ai
from bt_ai.authoring.scenario_draft import ScenarioDraft
from bt_ai.match.scenario import Scenario


def test_a_saved_scenario_has_its_new_tables_and_its_old_comments(folder):
    draft = ScenarioDraft(Scenario.open("rts-wall"))
    wall, unit = draft.add("wall", (5, 20, 2, 18)), draft.add("unit", (30, 3, 30, 3), like=("unit", 0))
    draft.move(wall, 1, 0)
    draft.set(unit, "health", "55")
    draft.save(folder / "mine.toml")
    saved = Scenario.open(folder / "mine.toml")
    assert list(saved.setup.wall[-1].box) == [3, 18, 6, 20]
    added = saved.setup.unit[-1]
    assert (added.name, added.tree, added.health, list(added.position)) == ("blue-1", "rts/alert-guard", 55, [30, 3])
    assert saved.file.text.startswith("# The wide call")


@pytest.mark.parametrize(("key", "text"), [("heading", "north"), ("tree", "nowhere.xml"), ("name", "blue-1")])
def test_a_value_that_the_world_refuses_leaves_the_draft_as_it_was(key, text):
    draft = ScenarioDraft(Scenario.open("tanks-duel"))
    with pytest.raises(bt_ai.Error):
        draft.set(("unit", 0), key, text)
    assert not draft.modified


def test_every_change_of_a_scenario_can_be_undone_and_redone():
    draft = ScenarioDraft(Scenario.open("tanks-duel"))
    draft.move(("unit", 0), 0, 50)
    draft.remove(("unit", 1))
    edited = draft.text
    for step, text in ((draft.undo, draft.saved_text), (draft.redo, edited)):
        step()
        step()
        assert draft.text == text
