"""A literal means the same on a port, and handed to that port through subtrees."""

from collections import deque
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from random import Random
from typing import Annotated, Literal, NamedTuple
from xml.sax.saxutils import quoteattr

import pytest
from py_trees.behaviour import Behaviour

import bt_ai
from bt_ai import In, Out, Status
from bt_ai.nodes.conversion import AtLeast
from tests.spies import ENGINES, build, run, spies, start, wrap


class Gait(Enum):
    WALK = 1
    RUN = 2


class Pair(NamedTuple):
    x: "float"
    y: "float"


@dataclass
class Spot:
    x: int
    y: float = 0.5


KINDS = [
    *(str, int, float, bool, Path, Gait, Pair, Spot, dict, Literal["4", "up"], Annotated[int, AtLeast(3)]),
    *(list[int], list[str], list[float], list, tuple[int, str], tuple[float, ...], deque[int]),
    *(int | None, str | None, int | str, list[int] | None),
]
TEXTS = [
    *("2.10", "4", "007", "+4", "-0", "1e3", "1.", ".50", "0x1F", " 4", "1_000", "76561197960287931", "9" * 30),
    *("true", "TRUE", "0", "1", "yes", "none", "", " ", "up", "RUN", "run", "nan", "inf", "größe", "a b", "1 == 1"),
    *("1;2", "1;2;", "4;up", "a,b", "1, 2", 'json:["a"]', "json:[1, 2]", 'json:"4"', "json:4", "json:null", "json:["),
    *('json:{"x": 1, "y": 2}', "json:true"),
]


def readers(kind, has_default):
    """A node of each style with one port `v` of that type, which logs what it is given."""
    nodes = bt_ai.Nodes()

    def value(actor, v):
        actor.log.append(v)
        return True

    def handle(actor, v):
        actor.log.append(v.get())
        return True

    class Constructed(Behaviour):
        def __init__(self, name, agent, v):
            super().__init__(name)
            agent.log.append(v)

        def update(self):
            return Status.SUCCESS

    for code, annotation in ((value, kind), (handle, In[kind]), (Constructed.__init__, kind)):
        code.__annotations__["v"], code.__defaults__ = annotation, (5,) if has_default else None
    for code in (value, handle, Constructed):
        nodes.action(code)
    return nodes


def received(body, engine, nodes, watched, **parts):
    try:
        brain = start(body, engine, nodes, **parts)
        brain.watch(watched)
        run(brain)
    except bt_ai.Error as error:
        return "refused during a tick" if isinstance(error, bt_ai.TickError) else "refused"
    return [(type(value), repr(value)) for value in brain.agent.log]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_any_literal_reaches_any_port_through_subtrees_as_it_does_directly(kind):
    random, accepted = Random(str(kind)), 0
    for text in TEXTS:
        nodes, tag = readers(kind, random.random() < 0.5), random.choice(["Value", "Handle", "Constructed"])
        engine, watched, depth = random.choice(ENGINES), random.random() < 0.5, random.randint(1, 3)
        root, mark = random.choice([('BTCPP_format="4"', ""), ("", ' memory="true"')])
        passes = ['v="{v}"', 'v="{=}"', *(['_autoremap="true"'] if root else [])]
        trees = {f"s{n}": f'<SubTree ID="s{n + 1}" {random.choice(passes)}/>' for n in range(1, depth)}
        trees[f"s{depth}"] = f'<{tag} v="{{v}}"/>'
        direct = received(wrap(f"Sequence{mark}", f"<{tag} v={quoteattr(text)}/>"), engine, nodes, watched, root=root)
        call = wrap(f"Sequence{mark}", f'<SubTree ID="s1" v={quoteattr(text)}/>')
        assert received(call, engine, nodes, watched, root=root, **trees) == direct, (text, tag, root, trees)
        accepted += direct != "refused"
    assert accepted


def model(tree, **ports):
    lines = "".join(f'<input_port name="{name}" {rest}/>' for name, rest in ports.items())
    return f'<TreeNodesModel><SubTree ID="{tree}">{lines}</SubTree></TreeNodesModel>'


def test_scripts_see_a_subtrees_literal_as_a_number_and_the_game_sees_an_ordinary_one():
    brain = start('<SubTree ID="s" v="2.10" n="4"/>', s='<Script code="@sum := v + n; @copy := n"/>')
    run(brain)
    assert [(type(value), value) for value in brain.values().values()] == [
        (float, 6.1),
        (int, 4),
        (float, 2.1),
        (int, 4),
    ]


@pytest.mark.parametrize("declared_by", ["outer", "inner"])
def test_a_declared_type_counts_at_any_depth(declared_by):
    inner = wrap("Sequence", '<Note value="{v}"/><Script code="v *= 0.5"/><Note value="{v}"/>')
    rest = model(declared_by, v='type="double"')
    brain = start('<SubTree ID="outer" v="1"/>', rest=rest, outer='<SubTree ID="inner" v="{v}"/>', inner=inner)
    run(brain)
    assert repr(brain.agent.log) == "[1.0, 0.5]"


def test_a_key_declared_as_text_stays_text_and_a_wrong_literal_is_refused():
    brain = start('<SubTree ID="s" v="3"/>', rest=model("s", v='type="std::string"'), s="<Script code=\"v += '!'\"/>")
    run(brain)
    assert brain.values() == {"s/v": "3!"}
    with pytest.raises(bt_ai.Error, match="v of the subtree 's': 'far' is not a number"):
        build('<SubTree ID="s" v="far"/>', rest=model("s", v='type="double"'), s="<AlwaysSuccess/>")


@pytest.mark.parametrize(("text", "expected"), [("2.10", 2.1), ("4", 4), ("007", "007"), ("json:[1]", [1])])
def test_a_port_without_a_type_gets_a_subtrees_number_as_a_number(text, expected):
    brain = start(f'<SubTree ID="s" v="{text}"/>', s='<Note value="{v}"/>')
    run(brain)
    assert [(type(value), value) for value in brain.agent.log] == [(type(expected), expected)]


def test_the_games_own_value_is_never_taken_for_a_default_that_equals_it():
    parts = {"rest": model("main", v='default="+4"'), "nodes": readers(str, False)}
    given, default = (start('<Value v="{v}"/>', blackboard=board, **parts) for board in ({"v": 4}, None))
    assert (run(given), run(default), given.agent.log, default.agent.log) == ("S", "S", ["4"], ["+4"])
    assert type(default.blackboard["v"]) is int


def test_a_copy_by_set_blackboard_is_a_number_that_keeps_its_spelling_for_a_text_port():
    inner = '<SetBlackboard value="{v}" output_key="w"/><Value v="{w}"/><ScriptCondition code="w + 1 == 3.1"/>'
    brain = start('<SubTree ID="s" v="2.10"/>', nodes=readers(str, False), s=wrap("Sequence", inner))
    assert (run(brain), brain.agent.log) == ("S", ["2.10"])


def test_each_agent_gets_a_copy_of_a_list_that_a_subtree_is_given():
    brain = start(
        '<SubTree ID="s" v="json:[[1], [2]]"/>', nodes=readers(tuple[list, list], False), s='<Value v="{v}"/>'
    )
    run(brain)
    brain.agent.log[0][0].clear()
    run(brain)
    assert brain.agent.log[1] == ([1], [2])


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (Spot, "1;2", Spot(1, 2.0)),
        (Spot, "1", Spot(1)),
        (Spot, 'json:{"x": 1.0}', Spot(1)),
        (Pair, "1;2", Pair(1.0, 2.0)),
        (Pair, "json:[1, 2]", Pair(1.0, 2.0)),
        (list[Spot], 'json:[{"x": 3}]', [Spot(3)]),
        (list[float], "json:[1, 2]", [1.0, 2.0]),
        (int, "76561197960287931", 76561197960287931),
    ],
)
def test_a_literal_fills_a_record_or_a_list_with_items_of_their_own_types(kind, text, expected):
    assert received(f"<Value v={quoteattr(text)}/>", "compiled", readers(kind, False), False) == [
        (type(expected), repr(expected))
    ]


@pytest.mark.parametrize(
    ("kind", "text", "complaint"),
    [(Spot, "1;2;3", "1 to 2 values, not 3; write x;y"), (Spot, "a", "not a number"), (list[int], 'json:["a"]', "'a'")],
)
def test_a_literal_that_does_not_fit_is_refused_at_load(kind, text, complaint):
    with pytest.raises(bt_ai.Error, match=complaint):
        build(f"<Value v={quoteattr(text)}/>", nodes=readers(kind, False))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_default_in_braces_is_a_key_and_a_script_ports_default_is_a_script(engine):
    nodes = bt_ai.Nodes()

    @nodes.action
    def say(
        actor, msg: str = "{words}", n: In[int] = "{=}", said: Out[str] = "{@said}", when: bt_ai.Expression = "n > 1"
    ):
        said.set(f"{msg} {n.get()} {when.holds()}")
        return True

    @nodes.action
    def greet(actor, text: str = "{name} waves", sign: str = "="):
        actor.log += [text, sign]
        return True

    brain = start(wrap("Sequence", '<Say n=""/><Greet/>'), engine, nodes, {"words": "hi", "n": 2})
    assert (run(brain), brain.blackboard["said"], brain.agent.log) == ("S", "hi 2 True", ["{name} waves", "="])
    assert brain.tree.outline.nodes[1].keys == {"words": "words", "n": "n", "@said": "said"}


def test_version_3_names_an_outputs_key_without_braces():
    nodes = bt_ai.Nodes(spies)

    @nodes.action
    def find(_, found: Out[str]):
        found.set("mouse")
        return True

    brain = start('<Find found="prey"/>', nodes=nodes, root='BTCPP_format="3"')
    assert (run(brain), dict(brain.blackboard)) == ("S", {"prey": "mouse"})
    with pytest.raises(bt_ai.Error, match="an output needs a key"):
        build('<Find found="prey"/>', nodes=nodes)


@pytest.mark.parametrize("value", ["{route}", "north"])
def test_both_mistakes_in_a_behaviours_argument_get_the_same_advice(value):
    with pytest.raises(bt_ai.Error, match="INPUT_PORTS and connect a key, or give it a value in a subclass"):
        build(f'<Constructed v="{value}"/>', nodes=readers(Random, False))


@pytest.mark.parametrize(("declared", "text"), [("bool", "1"), ("bool", "TRUE"), ("double", "04"), ("int", "4.0")])
@pytest.mark.parametrize("kind", [str, list[str], list[int], bool, float])
def test_a_declared_type_does_not_change_what_a_typed_port_gets(declared, text, kind):
    nodes, parts = readers(kind, False), {"rest": model("s", v=f'type="{declared}"'), "s": '<Value v="{v}"/>'}
    direct = received(f'<Value v="{text}"/>', "compiled", nodes, False)
    assert received(f'<SubTree ID="s" v="{text}"/>', "compiled", nodes, False, **parts) == direct


def test_a_port_without_a_type_gets_an_ordinary_value_from_a_copy():
    inner = wrap("Sequence", '<SetBlackboard value="{v}" output_key="w"/><Note value="{w}"/>')
    brain = start('<SubTree ID="s" v="true"/>', rest=model("s", v='type="bool"'), s=inner)
    run(brain)
    assert brain.agent.log[0] is True
