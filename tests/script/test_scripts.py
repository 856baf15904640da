import math
from contextlib import suppress
from enum import Enum
from xml.sax.saxutils import quoteattr

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bt_ai
from tests.spies import ENGINES, do, run, spies, start

nodes = bt_ai.Nodes(spies)


@nodes.enum
class Mood(Enum):
    CALM = 1
    CROSS = 2


@nodes.sense
def hunger(actor) -> float:
    actor.log.append("hunger")
    return 0.75


def after(code, watched=False, **blackboard):
    brain = start(f"<Script code={quoteattr(code)}/>", nodes=nodes, blackboard=blackboard)
    brain.watch(watched)
    run(brain)
    return brain


def value(expression, watched=False, **blackboard):
    return after(f"result := {expression}", watched, **blackboard).blackboard["result"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("10 - 3 - 2", 5),
        ("8 / 2 / 2", 2),
        ("1 - 2 + 3 * 2", 5),
        ("7 / 2", 3.5),
        ("- -2 * -three", -6),
        ("0x1F + 1e1 + .5", 41.5),
        ("1 / 0", math.inf),
        ("1 || 0 && 0", True),
        ("!three", False),
        ("1 < three <= 3 != 4", True),
        ("0.1 + 0.2 == 0.3", True),
        ("'3' == three && '10' > 9", True),
        ("'a' < 'b'", True),
        ("6 & 3 | 8 ^ 1", 11),
        ("~0", -1),
        ("'a' + 'b' .. three .. 0.5", "ab30.5"),
        ("three > 5 ? 'big' : three > 1 ? 'some' : 'none'", "some"),
        ("mood == CROSS && mood == 'CROSS' && mood != 1", True),
        ("@three + hunger", 3.75),
    ],
)
def test_an_expression_has_this_value(expression, expected):
    assert value(expression, three=3, mood=Mood.CROSS) == expected


def test_assignment_keeps_the_type_of_an_entry():
    board = after("n += 1; x = 2; s += '!'; new := n", n=1, x=0.5, s="hi").blackboard
    assert [(entry, type(entry)) for entry in board.values()] == [(2, int), (2.0, float), ("hi!", str), (2, int)]


def test_the_right_side_of_and_is_left_out_only_where_it_assigns_nothing():
    assert after("false && hunger > 0").agent.log == []
    assert after("false && (n := 1); true || (m := 2)").values() == {"n": 1, "m": 2}


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("a and b", "write &&"),
        ("not a", "write !"),
        ("a.__class__", "no member access"),
        ("__import__('os')", "no calls"),
        ("{a} > 1", "without braces"),
        ("(a + ", "ends too early"),
        ("a := 'open", "closing quote"),
        ("hunger = 1", "is a sense"),
        ("CALM := 1", "is a constant"),
        (" ", "is empty"),
        ("(" * 257 + "1" + ")" * 257, "limit of 256 levels"),
        ("!" * 5000 + "a", "limit of 256 levels"),
        ("a;" * 10_001, "limit of 20,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_in_a_script_is_refused_at_load_with_a_hint(code, complaint):
    with pytest.raises(bt_ai.Error, match=complaint) as caught:
        after(code)
    assert (type(caught.value), caught.value.line) == (bt_ai.Error, 3)


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("fresh = 1", "create it with :="),
        ("n = 0.5", "holds a whole number"),
        ("s = 1", "holds text"),
        ("n := s * 1000000000", "not a number"),
        ("n := things * 1000000000", "not a number"),
        ("s += s;" * 40, "limit of 65,536 characters"),
        ("n += 1;" + "n *= n;" * 40, "holds a whole number"),
        ("s ? 1 : 0", "neither true nor false"),
    ],
    ids=lambda text: text[:20],
)
def test_a_script_that_cannot_go_on_stops_the_tick_and_never_grows_without_bound(code, complaint):
    with pytest.raises(bt_ai.TickError, match=complaint):
        after(code, n=1, s="text", things=[1])


@pytest.mark.parametrize("watched", [False, True])
def test_scripts_at_the_limits_run(watched):
    assert value("(n + " * 255 + "n" + ")" * 255, watched, n=1) == 256
    assert value("n ? " * 255 + "7" + " : 0" * 255, watched, n=1) == 7
    assert value("+".join("n" * 9000), watched, n=1) == 9000


def test_conditions_are_checked_in_their_order_and_only_while_is_checked_again():
    def result(more):
        return run(start(do("a", "R", more), blackboard={"n": 0}), 3)

    assert result('_skipIf="true" _successIf="true" _failureIf="true"') == "FFF"
    assert result('_skipIf="true" _successIf="true"') == "SSS"
    assert result('_failureIf="(n += 1) > 1"') == "RRR"
    assert result('_while="(n += 1) != 2"') == "RKR"


_OPERANDS = st.sampled_from(["0", "1", "2", "-3", "0.5", "true", "false", "'2'", "'a'", "''"])
_SIGNS = st.sampled_from(["+", "-", "*", "/", "..", "<", ">=", "==", "!=", "&&", "||", "&", "|"])
_TOKENS = st.recursive(
    _OPERANDS.map(lambda operand: [operand]),
    lambda inner: st.one_of(
        st.tuples(inner, _SIGNS, inner).map(lambda parts: ["(", *parts[0], parts[1], *parts[2], ")"]),
        st.tuples(inner, _SIGNS, inner).map(lambda parts: [*parts[0], parts[1], *parts[2]]),
        st.tuples(st.sampled_from("!-~"), inner).map(lambda parts: [parts[0], *parts[1]]),
    ),
    max_leaves=6,
)
_KEYS = {"0": 0, "1": 1, "2": 2, "-3": -3, "0.5": 0.5, "true": True, "false": False, "'2'": "2", "'a'": "a", "''": ""}


@settings(derandomize=True, deadline=None, max_examples=250, database=None)
@given(_TOKENS)
def test_literals_give_what_keys_of_the_same_values_give(tokens):
    """The compiler takes short cuts where it knows a type, and none where it does not."""
    names = {text: f"k{number}" for number, text in enumerate(_KEYS)}
    outcomes = []
    for words in (tokens, [names.get(token, token) for token in tokens]):
        outcomes.append("refused")
        with suppress(bt_ai.TickError):
            result = value(" ".join(words), **{names[text]: entry for text, entry in _KEYS.items()})
            outcomes[-1] = result if result == result else "nan"
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("watched", [False, True])
def test_each_assignment_counts_as_a_write_even_of_the_same_value(watched):
    assert after("n := 1; n = 1; n = 1; x := 0.5; x += 1", watched).blackboard.writes == {"n": 3, "x": 2}


def test_a_float_equals_a_whole_number_within_the_precision_of_a_cpp_float():
    assert value("x == 3 && y != 3 && x == z", x=3 + 1e-9, y=3.001, z=3.0)


@pytest.mark.parametrize("name", ["größe", "速度", "गति", "cafe\u0301"])
def test_a_name_may_be_in_any_alphabet(name):
    assert after(f"{name} := 2; @{name} += 1").values() == {name: 3}
    own = bt_ai.Nodes()
    own.sense(lambda _: 3, name=name)
    assert run(start(f'<ScriptCondition code="{name} == 3"/>', nodes=own)) == "S"


def test_a_plain_assignment_creates_a_key_that_a_port_is_connected_to():
    repeat = f'<Repeat num_cycles="{{k}}">{do("a")}</Repeat>'
    assert run(start('<Sequence><Script code="n = 2"/><SubTree ID="s" k="{n}"/></Sequence>', s=repeat), 2) == "RS"


def test_a_key_that_a_port_takes_as_a_float_can_hold_fractions():
    brain = start('<Sequence><Script code="n = 1; n /= 4"/><Sleep msec="{n}"/></Sequence>')
    assert (run(brain), brain.blackboard["n"]) == ("R", 0.25)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("watched", [False, True])
def test_a_port_for_a_script_can_take_the_script_from_a_key(engine, watched):
    body = '<Script code="{step}"/><ScriptCondition code="{go}"/><SubTree ID="s" cond="@n &lt; 3"/>'
    guarded = f'<Precondition if="{{cond}}">{do("a")}</Precondition>'
    brain = start(f"<Sequence>{body}</Sequence>", engine, blackboard={"step": "n += 1", "go": True, "n": 0}, s=guarded)
    brain.watch(watched)
    assert run(brain, 3) == "SSF"
    brain.blackboard.update(step="n = 0", go="n == 1")
    assert (run(brain), brain.blackboard["n"], brain.agent.story) == ("F", 0, "a+ aS a+ aS")
    for script, complaint in {"n +": "ends too early", "nn > 1": "'nn' has no value"}.items():
        brain.blackboard["step"] = script
        with pytest.raises(bt_ai.TickError, match=complaint):
            run(brain)


def test_a_mistake_in_a_script_that_a_subtree_is_given_is_refused_at_load():
    with pytest.raises(bt_ai.Error, match="write &&") as caught:
        start('<SubTree ID="s" cond="a and b"/>', s='<ScriptCondition code="{cond}"/>')
    assert type(caught.value) is bt_ai.Error
