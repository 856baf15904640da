import codecs
import os
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt_ai
from bt_ai import Document, files
from tests.spies import file_text, wrap

TEXT = """<?xml version="1.0" encoding="{encoding}"?>
<!-- by Zoë -- draft -->
<root BTCPP_format = '4'>
\t<BehaviorTree ID="café">
\t\t<Script code="a < b && c" name="&#233;&amp;&nbsp;"_description='say "hi"' ></Script >
\t</BehaviorTree>
</root>
"""
FORMS = {
    "UTF-8": TEXT.format(encoding="UTF-8").encode(),
    "a mark": codecs.BOM_UTF8 + TEXT.format(encoding="UTF-8").encode(),
    "CRLF": TEXT.format(encoding="UTF-8").replace("\n", "\r\n").encode(),
    "CR": TEXT.format(encoding="UTF-8").replace("\n", "\r").encode(),
    "UTF-16 LE": codecs.BOM_UTF16_LE + TEXT.format(encoding="UTF-16").encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + TEXT.format(encoding="UTF-16").encode("utf-16-be"),
    "Latin-1": TEXT.format(encoding="ISO-8859-1").encode("latin-1"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_is_read_and_kept_in_its_own_encoding_and_line_ends(form, tmp_path):
    (path := tmp_path / "a.xml").write_bytes(FORMS[form])
    document = Document.open(path)
    node = document.trees[0].children[0]
    assert document.trees[0].get("ID") == "café"
    assert node.attributes == {"code": "a < b && c", "name": "é&&nbsp;", "_description": 'say "hi"'}
    document.save()
    assert path.read_bytes() == FORMS[form]
    document.set(node, "name", "守卫 <1>")
    assert (node.line, node.column) == (5, 3)
    document.save()
    assert Document.open(path).trees[0].children[0].get("name") == "守卫 <1>"


def test_text_is_saved_in_the_encoding_that_it_declares():
    assert Document.parse(TEXT.format(encoding="ISO-8859-1")).to_bytes() == FORMS["Latin-1"]
    document = Document.parse(FORMS["Latin-1"])
    document.replace_text(TEXT.format(encoding="UTF-8"))
    assert document.to_bytes() == FORMS["UTF-8"]
    document.undo()
    assert document.to_bytes() == FORMS["Latin-1"]


def test_names_are_unchanged_under_a_locale_that_is_not_utf_8(tmp_path):
    (path := tmp_path / "a.xml").write_bytes(file_text('<Wait name="é"/>').encode())
    edit = "d = bt_ai.Document.open(sys.argv[1]); d.set(d.trees[0], 'name', '\\u5b88'); d.save()"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", f"import sys, bt_ai; {edit}", path], env=os.environ | locale, check=True)
    tree = Document.open(path).trees[0]
    assert (tree.get("name"), tree.children[0].get("name")) == ("守", "é")


@pytest.mark.parametrize(
    ("content", "line", "complaint"),
    [
        (b"", 1, "holds no XML"),
        (b"<html/>", 1, "one top element, <root>"),
        (b"<root>\n<A>\n</root>", 3, "<A> from line 2 is still open"),
        (b"<root>\n<A>", 2, "<A> is never closed"),
        (b"<root>\n<A x=1/></root>", 2, 'name="value"'),
        ("<root>\n<A x=\u201c1\u201d/></root>".encode(), 2, "straight quotes"),
        (b'<root>\n<A x="1" x="2"/></root>', 2, "'x' twice"),
        (b"<root>\n<!-- </root>", 2, "never ends"),
        (b"<root>\n<A x='\xe9'/></root>", 2, "not valid UTF-8"),
        (b"<?xml encoding='rot13'?><root/>", 1, "unknown encoding"),
        (b"<?xml encoding='UTF-16'?><root/>", 1, "not saved in it"),
        ("<root/>".encode("utf-16-le"), 1, "without a byte order mark"),
        (b'<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>\n<root x="&b;"/>', 1, "never expanded"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_line(content, line, complaint):
    with pytest.raises(bt_ai.Error, match=complaint) as caught:
        Document.parse(content, "a.xml")
    assert (caught.value.file, caught.value.line) == ("a.xml", line)


def test_each_limit_is_named_when_a_file_is_past_it(tmp_path):
    with pytest.raises(bt_ai.Error, match="limit of 256 levels"):
        Document.parse(file_text("<A>" * 50_000 + "</A>" * 50_000))
    with pytest.raises(bt_ai.Error, match="limit of 200,000 elements"):
        Document.parse(wrap("root", "<A/>" * 200_000))
    (path := tmp_path / "a.xml").write_bytes(b"<root/>" + b" " * files.MAX_FILE_BYTES)
    with pytest.raises(bt_ai.Error, match="limit of 16 MiB"):
        Document.open(path)


def test_a_save_that_fails_leaves_the_old_file_whole(tmp_path, monkeypatch):
    (path := tmp_path / "a.xml").write_bytes(FORMS["UTF-8"])
    document = Document.open(path)
    document.set(document.root, "x", "1")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(bt_ai.Error, match="no space left"):
        document.save()
    assert (list(tmp_path.iterdir()), path.read_bytes(), document.modified) == ([path], FORMS["UTF-8"], True)


_SCRAPS = ["<", ">", "/>", "</", "<!--", "-->", "<?", "?>", '"', "'", "=", "&", "&#0;", "\n", "\r", " ", "<![CDATA["]
_SCRAPS += ["<Sequence>", "</Sequence>", '<SubTree ID="café"/>', '<include path="\0"/>', ' _while="', "{", "}", "/"]
_DAMAGE = st.tuples(
    st.integers(0, 300), st.integers(0, 9), st.sampled_from(_SCRAPS).map(str.encode) | st.binary(max_size=3)
)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.sampled_from(list(FORMS.values())), st.lists(_DAMAGE, max_size=3))
def test_any_input_gives_an_error_or_a_document_that_keeps_every_byte(data, damages):
    for position, length, scrap in damages:
        data = data[:position] + scrap + data[position + length :]
    with suppress(bt_ai.Error):
        document = Document.parse(data)
        document.set(document.root, "touched", "1")
        document.undo()
        assert document.to_bytes() == data
        bt_ai.load(document)


PLAIN = file_text('<Control ID="Sequence"><AlwaysFailure/></Control>')


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "<spare/>\n",
        PLAIN + "<!-- old -->\n" + file_text("<AlwaysSuccess/>"),
        PLAIN + "</root>\n<unfinished",
        PLAIN + "\0\0",
        PLAIN.replace("</Control>", '</Control ID="Sequence">'),
        PLAIN.replace("</BehaviorTree>", "</BehaviorTree\n ID='a > b' >"),
        PLAIN.replace("<Control", "< Control"),
        "<!DOCTYPE root [<!ELEMENT root ANY>]>" + PLAIN.replace("<Control", "<!NOTE x><Control"),
    ],
)
def test_what_behaviortree_cpp_lets_pass_runs_and_is_kept_through_edits(text):
    document = Document.parse(text.encode())
    assert document.to_bytes() == text.encode()
    assert bt_ai.load(document).spawn(None).tick(0) is bt_ai.Status.FAILURE
    document.set(document.trees[0].children[0].children[0], "name", "no")
    assert document.text == text.replace("<AlwaysFailure", '<AlwaysFailure name="no"')


def test_an_element_after_the_root_draws_a_warning_with_its_line(tmp_path):
    (tmp_path / "a.xml").write_text(PLAIN.strip() + "\n<!-- <a/> -->\n<BehaviorTree/>")
    (problem,) = bt_ai.check(tmp_path)
    assert (problem.severity, problem.place.line) == ("warning", PLAIN.strip().count("\n") + 3)
