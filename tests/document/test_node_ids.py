import os
import subprocess
import sys

import pytest

import bt_ai
from bt_ai import Document
from bt_ai.authoring.save_as import save_copy
from bt_ai.authoring.workspace import Workspace
from bt_ai.document.document_cache import DocumentCache
from bt_ai.testing.scenario_test import run_test

TEXT = """<root BTCPP_format="4" main_tree_to_execute="main">
  <BehaviorTree ID="main">
    <Fallback>
      <Sequence><Script code="a := 1"/><Sleep msec="5"/></Sequence>
      <Sequence><Script code="b := 'é'"/><Sleep name="nap" msec="6"/><AlwaysSuccess/><AlwaysSuccess/></Sequence>
      <Repeat num_cycles="2"><SubTree ID="other"/></Repeat>
    </Fallback>
  </BehaviorTree>
  <BehaviorTree ID="other"><Sleep msec="5"/></BehaviorTree>
</root>
"""


def ids(document):
    return [element.id for element in document.root.walk()]


def test_the_same_text_gives_the_same_ids_in_every_process_and_at_any_path(write):
    program = "import sys, bt_ai; print([node.key for node in bt_ai.load(sys.argv[1]).outline.nodes])"
    keys = [node.key for node in bt_ai.load(Document.parse(TEXT)).outline.nodes]
    assert len(set(keys)) == len(keys)
    for seed, name in enumerate(["a.xml", "elsewhere/b.xml"]):
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        printed = subprocess.check_output(
            [sys.executable, "-c", program, write(name, TEXT)], env=environment, text=True
        )
        assert printed.strip() == str(keys)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "<!-- a comment -->\r\n"),
        ("<Fallback>", "<Fallback><New/>"),
        ("<Fallback>", "<Fallback><Sequence><New/></Sequence>"),
        ("<Fallback>", '<Fallback _skipIf="false">'),
        ("</Fallback>", '<Sleep msec="5" _new=""/></Fallback>'),
        ('<Sleep msec="5"/></Seq', '<New/><Sleep msec="5"/></Seq'),
        ('name="nap" msec="6"', 'msec="7" name="nap"'),
        ('<Sleep name="nap" msec="6"/>', '<Inverter><Sleep name="nap" msec="6"/></Inverter>'),
        ('num_cycles="2"', 'num_cycles="3"'),
        ('<BehaviorTree ID="main">', '<BehaviorTree ID="new"><Sleep msec="5"/></BehaviorTree><BehaviorTree ID="main">'),
    ],
)
def test_an_edit_elsewhere_leaves_a_nodes_id_as_it_is(old, new):
    before, after = Document.parse(TEXT), Document.parse(TEXT.replace(old, new))
    assert after.text != TEXT
    assert [each for each in ids(after) if each in ids(before)] == ids(before)


def test_an_open_document_keeps_its_ids_through_edits_and_never_reuses_one():
    document = Document.parse(TEXT)
    before, fallback = ids(document), document.trees[0].children[0]
    script, sleep = fallback.children[0].children
    document.retag(script, "ScriptCondition")
    document.move(script, fallback)
    assert sorted(ids(document)) == sorted(before)
    document.remove(sleep)
    added = document.add(fallback.children[0], "Sleep", {"msec": "5"})
    assert added.id not in before and added.id > 0
    after = ids(document)
    while document.undo():
        pass
    assert ids(document) == before
    while document.redo():
        pass
    assert ids(document) == after


def test_files_that_are_open_together_share_no_id(write):
    opener = DocumentCache()
    first, second = opener(write("a.xml", TEXT)), opener(write("b.xml", TEXT))
    assert ids(first) == ids(Document.parse(TEXT))
    for document in (first, second):
        document.add(document.trees[0].children[0], "New")
    assert not set(ids(first)) & set(ids(second))


def test_the_files_of_a_workspace_share_no_id(write, folder):
    workspace = Workspace()
    documents = [workspace.open(write(name, TEXT)) for name in ("a.xml", "b.xml")]
    documents += [workspace.create(TEXT), save_copy(workspace, documents[0], folder / "c.xml")]
    assert len({each for document in documents for each in ids(document)}) == 4 * len(ids(documents[0]))


@pytest.mark.parametrize("source", [str, lambda path: bt_ai.Match(bt_ai.Scenario.open(path))], ids=["file", "match"])
def test_a_debugger_tells_the_nodes_of_a_file_from_those_of_its_copy(write, source):
    units = "".join(f'[[unit]]\nname = "{name}"\nteam = "{name}"\ntree = "{name}.xml"\n' for name in "ab")
    write("a.xml", TEXT), write("b.xml", TEXT)
    with bt_ai.Debugger.start(source(write("copies.toml", f'world = "tanks"\n{units}'))) as debugger:
        first, second = ({node.key for node in debugger.recording.tree(tree).outline.nodes} for tree in (0, 1))
    assert not first & second


def test_a_key_finds_one_node_where_two_files_have_equal_trees_without_ids(write):
    write("inner.xml", "<root><BehaviorTree><Sequence><AlwaysSuccess/></Sequence></BehaviorTree></root>")
    body = '<Sequence><AlwaysSuccess/><SubTree ID="inner"/></Sequence>'
    outer = write("outer.xml", f'<root><include path="inner.xml"/><BehaviorTree>{body}</BehaviorTree></root>')
    outline = bt_ai.load(outer).outline
    assert all(outline.at(node.key) == [node] for node in outline.nodes)


def test_the_recording_of_a_failed_test_tells_the_nodes_of_a_file_from_those_of_its_copy(write):
    units = "".join(f'[[unit]]\nname = "{name}"\nteam = "{name}"\ntree = "{name}.xml"\n' for name in "ab")
    write("a.xml", TEXT), write("b.xml", TEXT)
    test = write("test_copies.toml", f'world = "tanks"\nticks = 2\n{units}[[expect]]\nunit = "a"\nat_end = "x < 0"\n')
    recording = test.with_suffix(".btrec")
    assert run_test(test, recording=recording).failures
    with bt_ai.Debugger.open(recording) as debugger:
        first, second = ({node.key for node in debugger.recording.tree(tree).outline.nodes} for tree in (0, 1))
    assert not first & second
