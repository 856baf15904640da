import os
import subprocess
import sys
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import pytest

import bt_ai
from bt_ai.export.picture import TreePicture
from bt_ai.export.tree_selection import outlines_of
from bt_ai.plan.library import Library

AWKWARD = [
    "]",
    "a]]b",
    "hp: low",
    "hp: high",
    "twin",
    "twin",
    'say "hi"',
    "a < b & c > d",
    "<b>bold</b>",
    "C:\\new\\N\\G\\",
    "守卫 é",
]
AWKWARD += ["&amp; &#65;", "{a|b}", "]]>", "it's"]


def texts(document, expand=True, **options):
    """Each piece of text in the SVG, with its position."""
    outlines = outlines_of(Library(document), bt_ai.Nodes(), expand=expand)
    svg = ElementTree.fromstring(TreePicture(outlines, **options).render("svg"))
    return [(text.text, float(text.get("x")), float(text.get("y"))) for text in svg.findall(".//{*}text")]


def sequence_of(names):
    leaves = "".join(f"<Leaf name={quoteattr(name)}/>" for name in names)
    return bt_ai.Document.parse(f'<root><BehaviorTree ID="main"><Sequence>{leaves}</Sequence></BehaviorTree></root>')


def test_names_stay_exactly_that_text():
    assert sorted(text for text, _, _ in texts(sequence_of(AWKWARD)) if text in AWKWARD) == sorted(AWKWARD)


@pytest.mark.parametrize(("direction", "axis"), [("top-down", 1), ("left-right", 2)])
def test_children_are_drawn_in_run_order(direction, axis):
    names = ["m", "z", "a", "q", "b"]
    drawn = sorted(texts(sequence_of(names), direction=direction), key=lambda text: text[axis])
    assert [text for text, _, _ in drawn if text in names] == names


def test_subtrees_fold_and_expand():
    classic = bt_ai.Document.open("tank/classic")
    assert "a shell will hit" in [text for text, _, _ in texts(classic)]
    assert "a shell will hit" not in [text for text, _, _ in texts(classic, expand=False)]


def test_what_is_unknown_or_missing_is_drawn_as_such_and_with_no_main_tree_all_are_drawn():
    document = bt_ai.Document.parse(
        '<root><include path="gone.xml"/><BehaviorTree ID="one"><Odd/></BehaviorTree>'
        '<BehaviorTree ID="two"><SubTree ID="lost"/></BehaviorTree></root>'
    )
    assert {text for text, _, _ in texts(document)} >= {"one", "two", "Odd", "unknown node", "lost", "missing subtree"}


@pytest.mark.parametrize(
    ("ending", "mark"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml"), ("dot", b"digraph")]
)
def test_the_ending_chooses_the_format(cli, folder, ending, mark):
    assert cli("export", "tank/dodge", "-o", f"dodge.{ending}").status == 0
    assert (folder / f"dodge.{ending}").read_bytes().startswith(mark)


def test_export_needs_neither_a_utf8_locale_nor_a_system_graphviz(write, folder):
    write("a.xml", '<Leaf name="守卫 é"/>')
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PATH": ""}
    subprocess.run([sys.executable, "-m", "bt_ai", "export", "a.xml", "-o", "a.svg"], env=environment, check=True)
    assert "守卫 é" in (folder / "a.svg").read_text(encoding="utf-8")
