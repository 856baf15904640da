import random
from xml.etree import ElementTree

import pytest

import bt_ai
from bt_ai.authoring import port_declarations, renaming, structure, subtrees
from bt_ai.authoring.outline_cache import OutlineCache
from bt_ai.builtin import BUILTIN
from bt_ai.plan.outline_builder import outline_of
from tests.authoring.test_structure import TREE
from tests.authoring.test_subtrees import CALLER, PART

TEXTS = ["", "{sum}", "a < b & 'c' \"d\"", "游戏\n", "\x00", "spare := 2", "true"]


def edit(tree, rng):
    workspace, plan = tree.workspace, tree.plan
    if not plan.nodes:
        return structure.add(workspace, structure.point_at_top(plan), "Sequence")
    node, other = rng.choice(plan.nodes), rng.choice(plan.nodes)
    some = [node, *rng.sample(plan.nodes, rng.random() < 0.3)]
    point = rng.choice([structure.point_inside(other), structure.point_beside(other, rng.random() < 0.5)])
    kind, name = rng.choice(list(BUILTIN.values())), f"name{rng.randrange(20)}"
    called = rng.choice(list(plan.library.trees.values()))
    attribute = rng.choice(["name", "code", "_while", "sum", "_autoremap"])
    edits = [
        lambda: structure.add(workspace, point, kind.tag),
        lambda: structure.paste(workspace, point, structure.copy(some)),
        lambda: structure.paste(workspace, point, TREE),
        lambda: structure.remove(workspace, [each for each in some if each.parent]),
        lambda: structure.move(workspace, some, point),
        lambda: structure.wrap(workspace, some, kind),
        lambda: structure.unwrap(workspace, node),
        lambda: structure.change_type(workspace, node, kind),
        lambda: structure.set_attribute(workspace, node, attribute, rng.choice(TEXTS)),
        lambda: structure.set_disabled(workspace, some, rng.random() < 0.5),
        lambda: subtrees.extract(workspace, plan, some, name),
        lambda: subtrees.inline(workspace, plan, node),
        lambda: renaming.rename_tree(workspace, called, name),
        lambda: renaming.rename_key(workspace, called, tree.nodes, rng.choice(["sum", "spare", "total"]), name),
        lambda: port_declarations.declare(
            workspace, port_declarations.for_tree(plan, called), f"{name} = 1, spare = {{total}}"
        ),
        workspace.undo,
        workspace.redo,
    ]
    return rng.choice(edits)()


@pytest.mark.parametrize("seed", range(3))
def test_a_random_run_of_edits_stays_well_formed_and_can_all_be_undone(project, write, seed):
    write("part.xml", PART)
    tree, rng, cache = project(CALLER), random.Random(seed), OutlineCache()
    workspace, documents = tree.workspace, tree.plan.library.documents

    def texts():
        return [document.text for document in documents]

    original = texts()
    for _ in range(80):
        before = texts()
        try:
            edit(tree, rng)
        except bt_ai.Error:
            assert texts() == before, "a refused edit left a trace"
        for text in texts():
            ElementTree.fromstring(text)
        assert cache.outline_of(plan := tree.plan) == outline_of(plan)
    last, steps = texts(), len(workspace.undo_stack)
    assert steps > 15
    while workspace.undo():
        pass
    assert texts() == original
    for _ in range(steps):
        workspace.redo()
    assert texts() == last
