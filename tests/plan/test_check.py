import pytest

import bt_ai
from bt_ai import Document, Out
from bt_ai.checker import check as checker
from bt_ai.plan.library import Library
from tests.spies import do, file_text, spies, wrap

nodes = bt_ai.Nodes(spies)
nodes.sense(lambda _: 1.0, name="health")


@nodes.action
def spot(actor, enemy: Out[str], count: Out[int], reach: float = 1.0):
    pass


def found(body, **parts):
    """Each problem as text, without the name of the file."""
    library = Library(Document.parse(file_text(body, **parts), "t"))
    return [str(problem).removeprefix("t:") for problem in checker.check_library(library, nodes)]


def model(*entries):
    return wrap("TreeNodesModel", *entries)


def row(*children):
    return wrap("Sequence", *children)


NAP, FOREIGN = '<Sleep msec="5"/>', model('<Action ID="Cpp"><inout_port name="p"/></Action>')
READ = '<Note value="{target}"/>'


@pytest.mark.parametrize(
    ("body", "parts", "expected"),
    [
        ("<Genrate/>", {}, "3:1: unknown node Genrate; did you mean Generate?"),
        ('<Spot raech="1"/>', {}, "3:7: Spot has no port 'raech'; did you mean reach?"),
        ('<Spot reach="far"/>', {}, "3:7: reach of Spot: 'far' is not a number"),
        ('<Spot enemy="{health}"/>', {}, "is a sense, and cannot be written"),
        ('<Spot enemy="bob"/>', {}, 'write enemy="{bob}"'),
        ("<Sleep/>", {}, "Sleep needs msec"),
        (wrap("Inverter", NAP, NAP), {}, "Inverter takes 1 child, but has 2"),
        (wrap('Parallel success_count="3"', NAP), {}, "only 1 children"),
        ('<SubTree ID="iner"/>', {"inner": NAP}, "unknown subtree 'iner'; did you mean inner?"),
        ('<SubTree ID="main"/>', {}, "cycle: main -> main"),
        ('<SubTree ID="a"/>', {"a": '<SubTree ID="b"/>', "b": '<SubTree ID="a"/>'}, "cycle: a -> b -> a"),
        (do("a", more='_onSucess="x := 1"'), {}, "warning: _onSucess is ignored; did you mean _onSuccess?"),
        ('<ScriptCondition code="helth > 1"/>', {}, "3:18: unknown name 'helth'; did you mean health?"),
        (READ, {}, "3:7: warning: 'target' is read, but never written; if the game gives it, declare"),
        ('<Script code="n += 1"/>', {}, "warning: 'n' is read, but never written; create it with :="),
        (
            row('<Spot enemy="{targets}"/>', READ),
            {},
            "warning: 'target' is read, but never written; did you mean targets?",
        ),
        ('<SubTree ID="a"/>', {"a": READ}, "5:28: unknown name 'target'; the subtree has its own blackboard"),
        ('<SubTree ID="a" target="{foe}"/>', {"a": READ}, "3:17: warning: 'foe' is read"),
        ('<SetBlackboard value="1" output_key="{k}"/>', {}, 'leave the braces out: output_key="k"'),
        (row('<Cpp p="{targets}"/>', READ), {"rest": FOREIGN}, "did you mean targets?"),
        (wrap("Fallback", wrap("ForceSuccess", do("a")), "\n" + NAP), {}, "4:1: warning: Sleep can never run"),
        (row(wrap("KeepRunningUntilFailure", do("a")), NAP), {}, "KeepRunningUntilFailure at line 3 never succeeds"),
        (row('<SubTree ID="a"/>', NAP), {"a": wrap('Repeat num_cycles="-1"', do("a"))}, "a at line 3 never succeeds"),
        (wrap("IfThenElse", '<Script code="x := 1"/>', NAP, do("b")), {}, "Do can never run"),
        (wrap('Switch2 variable="{health}" case_1="a" case_2="a"', NAP * 3), {}, "an earlier case is also 'a'"),
        (wrap("ReactiveSequence", NAP, do("b")), {}, "warning: Sleep takes several ticks"),
        (wrap("ReactiveSequence", '<Generate who="a"/>', do("b")), {}, "so it keeps halting Do"),
        (wrap("ReactiveFallback", wrap("Inverter", NAP), do("b")), {}, "under a Fallback"),
    ],
)
def test_a_mistake_is_reported_once_with_its_place_and_a_hint(body, parts, expected):
    problems = found(body, **parts)
    assert len(problems) == 1, problems
    assert expected in problems[0]


@pytest.mark.parametrize(
    ("body", "parts"),
    [
        (row(READ, '<Spot enemy="{target}"/>'), {}),
        (READ, {"rest": model('<SubTree ID="main"><input_port name="target"/></SubTree>')}),
        (row('<Spot enemy="{target}"/><SubTree ID="a" _autoremap="true"/>'), {"a": READ}),
        (row('<SubTree ID="a" out="{target}"/>', READ), {"a": '<Spot enemy="{out}"/>'}),
        (row('<SubTree ID="a"/>', READ), {"a": '<Script code="@target := 1"/>'}),
        ('<SubTree ID="a" target="bob"/>', {"a": READ}),
        (row("<Cpp/>", READ), {"rest": FOREIGN}),
        ('<SubTree ID="a"/>', {"a": row("<Cpp/>", READ), "rest": FOREIGN}),
        (row('<Behave who="a"/>', READ), {}),
        (wrap("Fallback", '<AlwaysSuccess _skipIf="health"/>', NAP), {}),
        (wrap("ReactiveSequence", wrap("Fallback", '<Ask who="a"/><Generate who="b"/>'), do("c")), {}),
        (wrap("ReactiveSequence", '<Call who="a"/>', do("b"), NAP), {}),
        (wrap("ReactiveSequence", NAP, '<Ask who="a"/>'), {}),
        (wrap("ReactiveFallback", '<Generate who="a"/>', do("b")), {}),
        (wrap('Cooldown hz="1"', NAP), {"rest": model('<Decorator ID="Cooldown"><input_port name="hz"/></Decorator>')}),
    ],
)
def test_a_correct_tree_draws_no_comment(body, parts):
    assert found(body, **parts) == []


def test_all_mistakes_come_in_one_pass_in_the_order_of_lines():
    problems = found(row('\n<Note value="{helth}"/>\n<Nope/>\n<Script code="1 +"/>'), spare="<Sleep/>")
    assert [problem.split(":")[0] for problem in problems] == ["4", "5", "6", "8"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(**texts):
        for name, text in texts.items():
            path = tmp_path / name.replace("__", "/").replace("_", ".")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)

    return write


def messages(*arguments):
    return [f"{problem.place.file}: {problem.message}" for problem in bt_ai.check(*arguments)]


def tree(name, body):
    return f'<root BTCPP_format="4"><BehaviorTree ID="{name}">{body}</BehaviorTree></root>'


def test_a_wrong_main_tree_is_an_error(project):
    project(a_xml=file_text(NAP).replace('execute="main"', 'execute="mian"'))
    assert messages("a.xml") == ["a.xml: there is no tree 'mian'"]


def test_a_folder_is_searched_and_other_kinds_of_xml_are_passed_over(project):
    project(a_xml=tree("a", "<Nope/>"), package_xml="<package/>", deep__b_xml="<root>", empty__notes_txt="")
    assert messages(".") == ["a.xml: unknown node Nope", "deep/b.xml: <root> is never closed"]
    assert messages("empty") == ["empty: this folder holds no tree files"]
    assert len(messages(["package.xml", "absent.xml"])) == 2


def test_models_are_pooled_and_the_nearest_file_wins(project):
    def models(port):
        return wrap("root", model(f'<Action ID="Cpp"><input_port name="{port}"/></Action>'))

    project(old__m_xml=models("a"), old__t_xml=tree("t", '<Cpp a="1"/>'))
    project(new__m_xml=models("b"), new__t_xml=tree("t", '<Cpp b="1"/>'))
    assert messages(".") == []
    assert messages(["old/t.xml", "new/m.xml"]) == ["old/t.xml: Cpp has no port 'a'"]


def test_an_included_file_is_checked_in_the_scope_of_the_one_that_includes_it(project):
    includes = '<include path="a.xml"/><include path="b.xml"/><include path="spare.xml"/>'
    project(main_xml=file_text('<SubTree ID="a" target="bob"/>', includes), spare_xml=tree("spare", "<Nope/>"))
    project(a_xml=tree("a", row(READ, '<SubTree ID="b"/>')), b_xml=tree("b", NAP), all_btproj=wrap("root", includes))
    assert messages(["a.xml", "b.xml", "main.xml", "spare.xml"], nodes) == ["spare.xml: unknown node Nope"]
    assert messages("main.xml", nodes) == []
    assert messages("a.xml", nodes) == ["a.xml: unknown subtree 'b'"]
    assert messages("all.btproj", nodes) == [
        "a.xml: 'target' is read, but never written",
        "spare.xml: unknown node Nope",
    ]


def test_each_file_is_checked_against_the_set_of_nodes_that_fits_it(project):
    other = bt_ai.Nodes()
    other.sense(lambda _: 1, name="health")
    other.sense(lambda _: 1, name="mana")
    project(
        a_xml=tree("a", do("a", more='_while="health"')), b_xml=tree("b", '<ScriptCondition code="health > mana"/>')
    )
    assert messages(".", [nodes, other]) == messages(".", [other, nodes]) == []
    assert checker.best_nodes(Library(Document.open("b.xml")), [nodes, other]) is other


def test_a_chain_of_trees_is_expanded_once_in_whatever_order_it_is_written(monkeypatch):
    plans, build_plan = [], checker.build_plan
    monkeypatch.setattr(checker, "build_plan", lambda *arguments: plans.append(1) or build_plan(*arguments))
    trees = {"t99": NAP} | {f"t{n}": f'<SubTree ID="t{n + 1}"/>' for n in reversed(range(99))}
    assert (found('<SubTree ID="t0"/>', **trees), len(plans)) == ([], 1)


def test_forty_trees_that_each_call_the_next_twice_are_refused_once_and_still_checked():
    trees = {f"t{n}": row(f'<SubTree ID="t{n + 1}"/>' * 2) for n in range(40)} | {"t40": "<Nope/>"}
    too_large, unknown = found('<SubTree ID="t0"/>', **trees)
    assert "limit of 100,000 nodes" in too_large
    assert "unknown node Nope" in unknown


def test_a_key_that_a_plain_assignment_or_a_script_from_a_key_creates_is_known():
    assert found('<SubTree ID="s"/>', s=row('<Script code="n = 2"/>', '<Sleep msec="{n}"/>')) == []
    assert found('<SubTree ID="s" c="target := 1"/>', s=row('<Script code="{c}"/>', READ)) == []
