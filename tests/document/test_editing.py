from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt_ai
from bt_ai import Document
from bt_ai.checker.check import check_library
from bt_ai.plan.library import Library
from tests.spies import file_text

TEXT = """<root main_tree_to_execute="b" BTCPP_format="4" _zoom="2">
    <BehaviorTree ID="a">
        <Sequence> <!-- inside -->
            <!-- above -->
            <Mystery z="1"
                     a='2'> <!-- within -->
                <Sleep msec="5"/>
            </Mystery> <!-- after -->
            <Fallback/>
        </Sequence>
    </BehaviorTree>
    <BehaviorTree ID="b"><SubTree ID="a" k="{k}"/></BehaviorTree>
</root>
"""


@pytest.fixture
def document():
    return Document.parse(TEXT)


def find(document, tag):
    return next(element for element in document.root.walk() if element.tag == tag)


def shape(element):
    return element.tag, element.attributes, element.line, element.column, [shape(child) for child in element.children]


def test_changing_one_value_changes_nothing_else(document):
    document.set(find(document, "Mystery"), "a", "it's")
    assert document.text == TEXT.replace("a='2'", "a='it&apos;s'")


def test_an_attribute_has_its_own_line_and_column(document):
    places = [document.location(find(document, "Mystery"), name) for name in ("z", "a", "absent")]
    assert [(place.line, place.column) for place in places] == [(5, 22), (6, 22), (5, 13)]


def test_a_draft_with_two_top_nodes_reopens_whole_and_shows_an_error(document):
    document.add(document.trees[1], "AlwaysSuccess")
    reopened = Document.parse(document.to_bytes())
    assert [child.tag for child in reopened.trees[1].children] == ["SubTree", "AlwaysSuccess"]
    assert any("one top node" in problem.message for problem in check_library(Library(reopened), bt_ai.Nodes()))


def test_declaring_a_port_leaves_body_and_callers_alone(document):
    entry = document.add(document.add(document.root, "TreeNodesModel"), "SubTree", {"ID": "a"})
    document.add(entry, "input_port", {"name": "k"})
    assert document.text.startswith(TEXT.removesuffix("</root>\n"))
    assert list(Library(Document.parse(document.text)).subtree_models["a"].ports) == ["k"]


def test_an_included_file_keeps_its_own_edits(tmp_path):
    texts = {
        "main.xml": file_text('<SubTree ID="b" name="1"/>', '<include path="b.xml"/>'),
        "b.xml": '<root><BehaviorTree ID="b"><AlwaysSuccess name="1"/></BehaviorTree></root>',
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    for document in Library(Document.open(tmp_path / "main.xml")).documents:
        document.set(document.trees[0].children[0], "name", "2")
        document.save()
    for name, text in texts.items():
        assert (tmp_path / name).read_text() == text.replace('name="1"', 'name="2"')


def test_a_condition_on_a_subtree_does_not_come_back_as_a_port(document):
    document.set(find(document, "SubTree"), "_skipIf", "k < 1")
    document.remove(find(document, "Mystery"))
    document.retag(find(document, "Fallback"), "AlwaysSuccess")
    call = bt_ai.load(Document.parse(document.to_bytes())).outline.nodes[0]
    assert (call.ports, call.conditions) == ({"k": "{k}"}, {"_skipIf": "k < 1"})


def test_a_moved_node_takes_its_comments_along_and_is_indented_anew(document):
    document.move(find(document, "Mystery"), find(document, "Fallback"))
    expected = """
        <Sequence> <!-- inside -->
            <Fallback>
                <!-- above -->
                <Mystery z="1"
                         a='2'> <!-- within -->
                    <Sleep msec="5"/>
                </Mystery> <!-- after -->
            </Fallback>
        </Sequence>
"""
    assert expected in document.text


def test_a_copied_node_is_pasted_with_its_comments_and_well_formed(document):
    document.paste(find(document, "Fallback"), find(document, "Mystery").source())
    document.paste(find(document, "Fallback"), '<?xml version="1.0"?><Script code="a < b && c"name="x"/>')
    assert [document.text.count(word) for word in ("above", "within", "after")] == [2, 2, 2]
    assert ElementTree.fromstring(document.text).find(".//Script").get("code") == "a < b && c"


@pytest.mark.parametrize(
    ("top", "added"),
    [
        ('<Selector memory="true">', '<Sequence memory="false"/>'),
        ("<ReactiveFallback>", "<ReactiveSequence/>"),
    ],
)
def test_a_new_node_follows_the_files_dialect_indentation_and_line_ends(top, added):
    closing = f"</{top.strip('<>').split()[0]}>"
    document = Document.parse(f'<root>\r\n\t<BehaviorTree ID="a">\r\n\t\t{top}{closing}</BehaviorTree></root>')
    document.add(document.trees[0].children[0], "ReactiveSequence")
    assert f"{top}\r\n\t\t\t{added}\r\n\t\t{closing}" in document.text


def test_edits_in_a_block_are_one_step_and_one_that_is_refused_leaves_no_mark(document):
    sleep = find(document, "Sleep")
    with document.edit("Both"):
        document.set(sleep, "msec", "6")
        with pytest.raises(bt_ai.Error, match="cannot be a tag"), document.edit("Inner"):
            document.remove(sleep)
            document.add(document.root, "two words")
        document.set(sleep, "name", "nap")
    assert (document.text, document.undo_labels) == (TEXT.replace('"5"', '"6" name="nap"'), ["Both"])


def test_ids_last_through_a_save_by_another_program(tmp_path):
    (path := tmp_path / "a.xml").write_text(TEXT)
    document = Document.open(path)
    before = {element.tag: element.id for element in document.trees[0].walk()}
    changed = TEXT.replace('<Sleep msec="5"/>', "<New/>").replace('z="1"', 'z="9"')
    path.write_text(changed.replace("<Fallback/>", '<Fallback/><Sleep msec="5"/>'))
    assert document.reload()
    after = {element.tag: element.id for element in document.trees[0].walk()}
    assert after.pop("New") not in before.values()
    assert after == before
    assert not document.reload()


_INDEX = st.integers(0, 50)
_NAME = st.sampled_from(["a", "z", "name", "é", "bad name"])
_EDIT = st.tuples(st.integers(0, 8), _INDEX, _INDEX, _NAME, st.text(max_size=4) | st.sampled_from(["<&\"'>", "\r\n"]))


def apply(document, kind, first, second, name, value):
    elements = list(document.root.walk())
    one, other = elements[first % len(elements)], elements[second % len(elements)]
    [
        lambda: document.set(one, name, value),
        lambda: document.set(one, name, None),
        lambda: document.rename_attribute(one, next(iter(one.attributes), "a"), name),
        lambda: document.retag(one, name),
        lambda: document.add(one, "Sleep", {name: value}, second % 3),
        lambda: document.remove(one),
        lambda: document.move(one, other, first % 3),
        lambda: document.paste(one, other.source(), second % 3),
        lambda: document.replace_text(document.text.replace("Sleep", "Nap", 1)),
    ][kind]()


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.sampled_from(["\n", "\r\n", "\r", ""]), st.lists(_EDIT, max_size=8))
def test_any_run_of_edits_reads_back_the_same_and_once_undone_gives_the_original_bytes(newline, edits):
    original = TEXT.replace("\n", newline).encode()
    document = Document.parse(original)
    for edit in edits:
        with suppress(bt_ai.Error):
            apply(document, *edit)
        assert shape(Document.parse(document.to_bytes()).root) == shape(document.root)
        assert ElementTree.fromstring(document.to_bytes()).attrib == document.root.attributes
    edited = document.to_bytes()
    while document.undo():
        pass
    assert document.to_bytes() == original
    while document.redo():
        pass
    assert document.to_bytes() == edited
