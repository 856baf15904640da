"""Watched, unwatched, attached and py-trees runs agree, whatever the blackboard holds."""

import enum
import gc
import random
import sys
import threading
import weakref
from collections import defaultdict, deque
from dataclasses import dataclass
from types import SimpleNamespace

import numpy
import py_trees
import pytest
from msgspec import msgpack

import bt_ai
from bt_ai import Breakpoint, Status
from bt_ai.captured_values import capture, same, show, text_of
from bt_ai.debug.serialization import encode, restore
from bt_ai.debug.why import overview
from bt_ai.shapes import Circle, Frame, Line
from tests.attach.playing import step, until
from tests.spies import ENGINES, Actor, build, do, run, spies, wrap

nodes = bt_ai.Nodes(spies)
Threat = nodes.enum(enum.IntEnum("Threat", "LOW HIGH"))
Flags = enum.Flag("Flags", "A B")
TICKS = 12


def hostile(calls, base=object, *arguments):
    """An object whose every method notes the call, and raises."""

    def refuse(*_):
        calls.append(base)
        raise RuntimeError("do not touch")

    names = "getattribute getattr repr str format eq bool len iter getitem int float index hash"
    members = {f"__{name}__": refuse for name in names.split()} | {"name": property(refuse), "items": refuse}
    return type("Hostile", (base,), members)(*arguments)


@dataclass
class Box:
    content: object


def awkward_values(calls):
    endless = []
    endless.append(endless)
    dotted = {"__getattr__": dict.__getitem__}
    values = [hostile(calls), *(hostile(calls, base) for base in (dict, list, tuple, int, float, str, set, Exception))]
    values += [Box(values[0]), SimpleNamespace(inner=values[0]), deque(values), {1: values[0]}, endless]
    values += [type("Dotted", (dict,), dotted)(a=1), type("Growing", (defaultdict,), dotted)(lambda: calls.append(0))]
    values += [weakref.proxy(Box(0)), weakref.ref(Box(0)), (calls.append(n) for n in range(3)), map(calls.append, "ab")]
    values += [numpy.float32(0.5), numpy.uint64(2**63), numpy.True_, numpy.longdouble(1), numpy.str_("a")]
    values += [numpy.zeros((9, 9)), numpy.array([Box(values[0])]), numpy.datetime64("2020"), 1j, b"\xff"]
    values += [2**64, -(10**5000), {"n": 10**5000}, float("nan"), [float("nan")], "\ud800", {"\udfff": 1}]
    return [*values, Threat.LOW, Flags(0), Flags.A | Flags.B, Status.SUCCESS, Box, lambda: 0]


@nodes.sense
def oddity(actor):
    return actor.values[len(actor.log) % len(actor.values)]


@nodes.action
def handle(actor, context: bt_ai.Context, value, copy: bt_ai.Out) -> bool:
    copy.set(value)
    context.because("it holds {value}, or {value:.1f}", value=value)
    context.because(value)
    context.draw(Circle(1, 2, 3), Line(value))
    context.draw(value)
    actor.log.append("handled")
    return True


@nodes.action
class Report(py_trees.behaviour.Behaviour):
    def __init__(self, name, agent):
        super().__init__(name)
        self.actor = agent

    def update(self):
        self.feedback_message = oddity(self.actor)
        py_trees.blackboard.Blackboard.set("reported", self.feedback_message)
        return Status.SUCCESS


def random_tree(rng, count):
    def grow(depth):
        if depth:
            tag = rng.choice(["Sequence", "ReactiveSequence", "ReactiveFallback", "ParallelAll"])
            return wrap(tag, *(grow(depth - 1) for _ in range(3)))
        key = rng.choice(["oddity", f"k{rng.randrange(count)}"])
        spy = do(str(rng.random()), "".join(rng.choices("SFR", k=8)), '_skipIf="threat >= HIGH"')
        return rng.choice([f'<Handle value="{{{key}}}" copy="{{out}}"/>', "<Report/>", spy])

    every = [f'<Handle value="{{k{index}}}" copy="{{out}}"/>' for index in range(count)]
    return wrap("ReactiveSequence", *every, grow(2))


def spawn(seed, engine, calls):
    actor = Actor()
    actor.values = awkward_values(calls)
    board = {f"k{index}": value for index, value in enumerate(actor.values)} | {"threat": Threat.LOW, 7: "seven"}
    return build(random_tree(random.Random(seed), len(actor.values)), engine, nodes).spawn(actor, "odd", 0, board)


def play_attached(tick, ticks, inspect, **callbacks):
    """Tick on another thread, one tick for each step of a debugger. Return the results."""
    results = []
    with bt_ai.listen(name="awkward", **callbacks), bt_ai.connect("awkward") as debugger:
        debugger.choose("odd")
        debugger.set_pace(False)
        until(lambda: tick.__self__.hook)
        game = threading.Thread(target=lambda: results.extend(tick(0.1) for _ in range(ticks)))
        game.start()
        for _ in range(ticks):
            step(debugger)
            inspect(debugger)
    game.join()
    return results


@pytest.mark.parametrize("seed", range(6))
def test_watched_unwatched_attached_and_py_trees_runs_agree(folder, seed):
    calls, runs = [], set()
    for engine in ENGINES:
        for watched in (False, True):
            brain = spawn(seed, engine, calls)
            brain.watch(watched)
            runs.add((run(brain, TICKS), brain.agent.story))
            brain.close()

    def inspect(debugger):
        look = debugger.look
        assert str(overview(look)) and all(show(entry.value) is not None for entry in look.blackboard().values())
        assert debugger.evaluate("threat >= HIGH") is False
        assert not debugger.world_tick.events
        if debugger.tick == 1:
            debugger.add_watch("oddity")
            debugger.add_breakpoint(Breakpoint("key", "out", agent="odd", condition="threat >= HIGH"))

    brain = spawn(seed, ENGINES[seed % 2], calls)
    results = play_attached(brain.tick, TICKS, inspect)
    runs.add(("".join(status.name[0] for status in results).replace("I", "K"), brain.agent.story))
    brain.close()
    assert len(runs) == 1
    assert calls == []


def test_a_captured_value_comes_back_from_a_recording_as_it_was():
    for copy in map(capture, awkward_values([])):
        assert same(copy, restore(msgpack.decode(encode(copy)))) or "\\ud" in ascii(show(copy))


def test_a_captured_value_of_a_subclass_of_a_number_or_of_text_is_plain():
    values = [type("Sub", (kind,), {})(3) for kind in (int, float, str)]
    assert [(type(copy), copy) for copy in map(capture, values)] == [(int, 3), (float, 3.0), (str, "3")]


def test_a_captured_value_shows_stored_data_and_a_tree_gets_the_objects_own_text():
    class Unit:
        def __init__(self):
            self.hp, self.at = 3, Box((1, 2))

        def __repr__(self):
            return "a unit"

    named = SimpleNamespace(name="red")
    live = type("Named", (), {"name": "blue"})()
    values = (Unit(), named, weakref.proxy(live), {2, 1}, 1j)
    assert list(map(capture, values)) == ["Unit(hp=3, at=Box(content=(1, 2)))", "red", "blue", "{1, 2}", "1j"]
    assert text_of(Unit()) == "a unit"


def test_a_py_trees_tree_with_awkward_values_and_messages_is_watched_unharmed(folder, monkeypatch):
    calls, actor = [], Actor()
    actor.values = awkward_values(calls)
    monkeypatch.setattr(py_trees.blackboard.Blackboard, "storage", {f"/{n}": v for n, v in enumerate(actor.values)})
    leaf = Report("odd", actor)
    leaf.attach_blackboard_client().register_key("reported", py_trees.common.Access.WRITE)
    brain = bt_ai.from_py_trees(leaf).spawn(None)
    leaf.initialise = lambda: actor.log.append(0)
    results = play_attached(brain.tick, len(actor.values), lambda debugger: debugger.why("odd"))
    brain.close()
    py_trees.blackboard.Blackboard.clear()
    assert (results, calls) == ([Status.SUCCESS] * len(actor.values), [])


class UnprintableError(Exception):
    def __str__(self):
        raise ValueError


def fail(*_):
    raise UnprintableError


@pytest.mark.parametrize(
    ("frame", "position", "words"),
    [
        (fail, None, "frame raised UnprintableError"),
        (lambda: hostile([]), None, "frame raised RuntimeError"),
        (lambda: Frame((2**70, 1), []), None, "not a Frame"),
        (lambda: Frame((9, 9), []), fail, "position raised UnprintableError"),
        (lambda: Frame((9, 9), []), lambda _: numpy.ones(3), ""),
    ],
)
def test_a_failing_frame_or_position_is_a_notice_and_the_game_goes_on(folder, frame, position, words):
    brain, notices = build(do("a", "R")).spawn(Actor(), "odd"), []
    results = play_attached(
        brain.tick, 2, lambda debugger: notices.extend(debugger.world_tick.events), frame=frame, position=position
    )
    brain.close()
    assert results == [Status.RUNNING] * 2
    assert words in notices[0].text if words else not notices


def test_a_frame_or_a_watched_sense_that_draws_random_numbers_leaves_the_games_stream_alone(folder):
    noisy, noises = bt_ai.Nodes(spies), []
    noisy.sense(lambda _: noises.append(random.random()), name="noise")
    brain, state = build(do("a", "R"), nodes=noisy).spawn(Actor(), "odd"), random.getstate()
    play_attached(
        brain.tick, 3, lambda debugger: debugger.add_watch("noise"), frame=lambda: Frame((random.random(), 1), [])
    )
    brain.close()
    assert noises and random.getstate() == state


def test_a_brain_can_be_closed_and_dropped_while_a_studio_lists_it(folder, monkeypatch):
    unraisable, brains = [], [build(do("a", "R")).spawn(Actor(), "odd")]
    monkeypatch.setattr(sys, "unraisablehook", unraisable.append)
    with bt_ai.listen(name="closing"), bt_ai.connect("closing") as debugger:
        assert "odd" in [agent.name for agent in debugger.recording.header.agents]
        gone = weakref.ref(brains[0])
        brains.pop().close()
        gc.collect()
    assert (gone(), unraisable) == (None, [])
