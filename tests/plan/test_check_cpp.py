"""`check --cpp`, held against BehaviorTree.CPP 4.8.2 itself where that has the rule."""

import pytest
from typer.testing import CliRunner

import bt_ai
from bt_ai.checker.cpp_scripts import problems as script_problems
from bt_ai.cli import app
from tests.spies import file_text, wrap

YES = "<AlwaysSuccess/>"


def with_port(port):
    return {"s": YES, "rest": wrap("TreeNodesModel", wrap('SubTree ID="s"', port))}


def script(code):
    return f'<Script code="{code}"/>'


REFUSED = [
    (wrap('Cooldown msec="5"', YES), {}, "has no node Cooldown"),
    (wrap("Selector", YES), {}, "has no node Selector; write Fallback"),
    (wrap("SequenceStar", YES), {}, "has no node SequenceStar"),
    ('<SubTreePlus ID="s"/>', {"s": YES}, "has no node SubTreePlus"),
    (wrap('Sequence memory="false"', YES), {}, "no port 'memory'"),
    (wrap('Parallel success_threshold="1"', YES), {}, "no port 'success_threshold'"),
    (wrap('Parallel success_count=""', YES), {}, "remove the attribute"),
    (wrap('Repeat num_cycles="+2"', YES), {}, "cannot read '+2'"),
    (wrap('LoopInt queue="1; 2"', YES), {}, "cannot read ' 2'"),
    (wrap('Repeat num_cycles="{n}"', '<Sleep msec="{n}"/>'), {}, "as unsigned too"),
    (wrap("ReactiveSequence", '<Action ID="AlwaysSuccess"/>'), {}, "write <AlwaysSuccess>"),
    (wrap("ReactiveSequence", wrap("AsyncSequence", YES) * 2), {}, "only one AsyncSequence"),
    ('<SubTree ID="s"/>', with_port('<output_port name="p"/>'), "needs the port 'p'"),
    ('<SubTree ID="s"/>', with_port('<input_port name="p" default=""/>'), "needs the port 'p'"),
    (YES, with_port("<input_port/>"), "refuses the port name ''"),
    (YES, {"Sleep": YES}, "is the name of a node"),
    (YES, {"rest": "<TreeNodesModel/>" * 2}, "one TreeNodesModel"),
    (YES, {"rest": '<include path="tank/dodge"/>'}, "the shipped tree 'tank/dodge'"),
    (YES, {"rest": "<?note x?>"}, "very start"),
    ('<AlwaysSuccess _while=""/>', {}, "an empty script"),
    (script("x := .5"), {}, "the number .5"),
    (script("x := 5."), {}, "the number 5."),
    (script("x := 1;"), {}, "warning: BehaviorTree.CPP 4.8 cannot read a ;"),
    (script("x := y := 1"), {}, "4.8 cannot read these operators"),
    (script("x := 1 + 2 | 3"), {}, "4.8 cannot read these operators"),
    (script("x := !0 &amp;&amp; 1 + 2 > 1"), {}, "4.8 cannot read these operators"),
    (script("trueish := 1; x := trueish"), {}, "4.8 cannot read the name 'trueish'"),
    (script("x := 'é'"), {}, "4.8 cannot read text"),
    (wrap("TryCatch", YES, YES), {}, "4.8 has no TryCatch"),
]
REFUSED_SINCE_4_8_4 = [
    (YES, {"go home": YES}, "has a space; rename it to go_home"),
    (YES, {"a.b": YES}, "has '.'"),
    (YES, {"Root": YES}, "is reserved"),
    (YES, with_port('<input_port name="a.b" default="1"/>'), "refuses the port name 'a.b'"),
    (wrap("Sequence", '<SubTree ID="s" name="a"/>' * 2), {"s": YES}, "two SubTree nodes named 'a'"),
]
ACCEPTED = [
    (script("x := (1 + 2) | 3; y := x == 3 ? 'a.' .. 'b' : '(.5'; z := 1.5e-3 * 0x1F"), {}),
    (wrap('LoopDouble queue="1;2.5" value="{v}"', '<Sleep name="a: b" msec="5" _x=""/>'), {}),
    ('<SubTree ID="s" _autoremap="true"/>', with_port('<output_port name="p"/>')),
    (wrap("Sequence", '<SubTree ID="守-卫"/>' * 2), {"守-卫": '<SubTree ID="s" name="a"/>', "s": YES}),
]


@pytest.fixture
def file(tmp_path):
    def write(body, parts):
        (path := tmp_path / "a.xml").write_text(file_text(body, **parts), "utf-8")
        return path

    return write


def added_by_cpp(path):
    return [str(problem) for problem in bt_ai.check(path, cpp=True) if "BehaviorTree.CPP" in problem.message]


@pytest.mark.parametrize(("body", "parts", "expected"), REFUSED + REFUSED_SINCE_4_8_4)
def test_what_behaviortree_cpp_refuses_is_reported_only_on_request(file, body, parts, expected):
    (found,) = added_by_cpp(path := file(body, parts))
    assert expected in found
    assert not [problem for problem in bt_ai.check(path) if "BehaviorTree.CPP" in problem.message]


@pytest.mark.parametrize(("body", "parts", "_"), REFUSED)
def test_behaviortree_cpp_does_refuse_it(file, body, parts, _):
    cpp = pytest.importorskip("behaviortreepy")
    with pytest.raises(Exception, match=r"\w"):
        cpp.BehaviorTreeFactory().create_tree_from_file(str(file(body, parts)))


@pytest.mark.parametrize(("body", "parts"), ACCEPTED)
def test_what_behaviortree_cpp_loads_draws_no_comment(file, body, parts):
    path = file(body, parts)
    assert added_by_cpp(path) == []
    pytest.importorskip("behaviortreepy").BehaviorTreeFactory().create_tree_from_file(str(path))


def test_a_name_that_is_not_ascii_is_reported():
    assert [what for what, _ in script_problems("größe := 'é'")] == ["the name 'größe' in a script"]


def test_an_included_tree_that_nothing_calls_is_read_too(file, tmp_path):
    (tmp_path / "b.xml").write_text(wrap("root", wrap('BehaviorTree ID="b"', wrap("Race", YES))))
    (found,) = added_by_cpp(file(YES, {"rest": '<include path="b.xml"/>'}))
    assert "has no node Race" in found


def test_the_command_fails_on_a_shipped_worlds_nodes(file):
    path = str(file('<Drive left="1" right="1"/>', {}))
    assert CliRunner().invoke(app, ["check", path]).exit_code == 0
    result = CliRunner().invoke(app, ["check", "--cpp", path])
    assert (result.exit_code, "has no node Drive" in result.output) == (1, True)
