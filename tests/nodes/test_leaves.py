"""What a signature gives a leaf, and what its result means."""

import functools
from enum import Enum
from typing import Literal, NamedTuple

import numpy as np
import pytest

import bt_ai
from bt_ai import Context, In, Out, Status
from tests.spies import ENGINES, Actor, build, do, run, spies, start, wrap

each_engine = pytest.mark.parametrize("engine", ENGINES)


class Gait(Enum):
    WALK = 1
    TROT = 2


class Point(NamedTuple):
    x: float
    y: float


def only(code, kind="action", **options):
    nodes = bt_ai.Nodes(spies)
    getattr(nodes, kind)(code, name="It", **options)
    return nodes


def received(kind, text, blackboard=None):
    def leaf(actor, value: kind):
        actor.log.append(value)
        return True

    brain = start(f"<It value='{text}'/>", nodes=only(leaf), blackboard=blackboard)
    run(brain)
    return brain.agent.log[0]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (float, " 1e3", 1000.0),
        (int, "9007199254740993", 9007199254740993),
        (bool, "TRUE", True),
        (str, "{a} and {b}", "{a} and {b}"),
        (list[int], "1;2", [1, 2]),
        (list[str], "", []),
        (tuple[float, float], "1;2", (1.0, 2.0)),
        (Point, "1;2", Point(1.0, 2.0)),
        (Gait, "TROT", Gait.TROT),
        (Literal["up", "down"], "up", "up"),
        (float | None, "2", 2.0),
        (dict, 'json:{"a": 1}', {"a": 1}),
    ],
)
def test_a_literal_or_a_key_that_holds_text_arrives_in_the_ports_type(kind, text, expected):
    sources = [(text, None)] if text.startswith("json:") else [(text, None), ("{k}", {"k": text})]
    for source in sources:
        value = received(kind, *source)
        assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("kind", "text", "complaint"),
    [
        (float, "1,5", "decimal point"),
        (float, "nan", "not a number"),
        (int, "1.5", "not a whole number"),
        (bool, "yes", "neither true nor false"),
        (Gait, "TROTT", "did you mean TROT"),
        (Point, "1;2;3", "takes 2 values"),
        (dict, "json:{", "JSON cannot be read"),
        (Actor, "bob", "connect a key"),
    ],
)
def test_a_literal_of_the_wrong_type_is_refused_at_load(kind, text, complaint):
    with pytest.raises(bt_ai.Error, match=complaint) as caught:
        received(kind, text)
    assert not isinstance(caught.value, bt_ai.TickError)
    assert (caught.value.line, caught.value.column) == (3, 5)


def test_an_attribute_that_groot_left_blank_takes_the_default():
    def leaf(actor, result: Out[int], speed: float = 2.0, word: str = "hi"):
        actor.log += [speed, word]
        result.set(1)
        return True

    brain = start('<It speed="" result="" word=""/>', nodes=only(leaf))
    assert (run(brain), brain.agent.log, brain.values()) == ("S", [2.0, ""], {})


@each_engine
def test_a_literal_list_is_fresh_on_each_tick(engine):
    brain = start('<It path="1;2"/>', engine, only(_pop))
    assert (run(brain, 2), brain.agent.log) == ("SS", [2, 2])


def _pop(actor, path: list[int]) -> bool:
    actor.log.append(path.pop())
    return True


@each_engine
def test_a_generator_reads_a_plain_port_once_and_an_in_port_when_it_asks(engine):
    def follow(actor, first: int, now: In[int], total: Out[int]):
        while True:
            total.set(first + now.get())
            yield

    brain = start('<It first="{k}" now="{k}" total="{sum}"/>', engine, only(follow), {"k": 1})
    run(brain)
    brain.blackboard["k"] = 10
    run(brain)
    assert brain.blackboard["sum"] == 11


@each_engine
def test_a_context_gives_the_clock_and_a_stream_that_depends_on_seed_and_name(engine):
    def leaf(actor, *, context: "Context"):
        actor.log.append((context.dt, context.time, context.random.random()))
        return True

    tree = build("<It/>", engine, only(leaf))
    brains = [tree.spawn(Actor(), name, seed) for name, seed in [("a", 1), ("a", 1), ("b", 1), ("a", 2)]]
    assert {run(brain, 2, dt=0.5) for brain in brains} == {"SS"}
    logs = [tuple(brain.agent.log) for brain in brains]
    assert logs[0][1][:2] == (0.5, 1.0)
    assert logs[0] == logs[1]
    assert len(set(logs)) == 3


@each_engine
def test_a_reason_reaches_the_trace_with_its_values(engine):
    def leaf(actor, context: Context):
        context.because("{who} is {far:.1f} away, seen: {seen}", who=Gait.WALK, far=np.float32(2.5), seen=np.True_)
        return True

    brain = start("<It/>", engine, only(leaf))
    brain.watch()
    run(brain)
    assert [step.reason for step in brain.trace if step.key] == ["WALK is 2.5 away, seen: true"]


def placed(leaf):
    """The compiler writes a leaf out differently at the root, as a guard and in a row."""
    guarded = wrap("ReactiveSequence", leaf, "<AlwaysSuccess/>")
    return [leaf, guarded, wrap("ReactiveFallback", guarded, "<AlwaysFailure/>")]


@each_engine
@pytest.mark.parametrize(
    ("result", "expected"),
    [(True, "S"), (Status.FAILURE, "F"), (Status.RUNNING, "R"), (np.False_, "F"), ([], "F"), (3, "S")],
)
def test_a_condition_means_its_status_or_else_its_truth(engine, result, expected):
    nodes = only(lambda _: result, "condition")
    assert {run(start(body, engine, nodes)) for body in placed("<It/>")} == {expected}


def _yields_a_result(_):
    yield Status.SUCCESS


def _returns_running(_):
    return Status.RUNNING
    yield


def _just_ends(_):
    yield


@each_engine
@pytest.mark.parametrize(
    ("kind", "code", "complaint"),
    [
        ("action", lambda _: None, "without returning a status"),
        ("condition", lambda _: None, "without returning a status"),
        ("action", lambda _: "SUCCESS", "which is no status"),
        ("action", lambda _: Status.INVALID, "which is no status"),
        ("action", _just_ends, "without returning a status"),
        ("action", _yields_a_result, "use return"),
        ("action", _returns_running, "use yield"),
    ],
)
def test_a_result_that_is_no_status_is_an_error(engine, kind, code, complaint):
    for body in placed("<It/>"):
        with pytest.raises(bt_ai.TickError, match=f"It: .*{complaint}"):
            run(start(body, engine, only(code, kind)), 2)


@each_engine
def test_a_users_control_has_its_running_children_halted_for_it(engine):
    def impatient(children, patience: int):
        for _ in range(patience):
            for child in children:
                child.tick()
            yield
        return Status.FAILURE

    brain = start(wrap('It patience="1"', do("a", "R"), do("b")), engine, only(impatient, "control"))
    assert (run(brain, 2), brain.agent.story) == ("RF", "a+ aR b+ bS a-")


@each_engine
def test_a_decorator_must_declare_that_it_skips(engine):
    body = wrap("Sequence", wrap("It", do("a")), do("b", "F"))
    assert run(start(body, engine, only(lambda _: bt_ai.SKIPPED, "decorator", may_skip=True))) == "F"
    with pytest.raises(bt_ai.TickError, match="may_skip=True"):
        run(start(body, engine, only(lambda _: bt_ai.SKIPPED, "decorator")))


def test_a_method_a_partial_and_a_wrapped_generator_can_be_leaves():
    class Cat:
        def purr(self, volume: int = 1) -> bool:
            return volume > 1

    def logged(function):
        return functools.wraps(function)(lambda *arguments: function(*arguments))

    assert run(build('<It volume="2"/>', nodes=only(Cat.purr)).spawn(Cat())) == "S"
    assert run(build("<It/>", nodes=only(functools.partial(Cat.purr, volume=3))).spawn(Cat())) == "S"
    assert run(start("<It/>", nodes=only(logged(_just_ends)))) == "R"
