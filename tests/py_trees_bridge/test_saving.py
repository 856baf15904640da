"""A saved py_trees tree behaves as the tree did, or `save` names what the file cannot keep."""

import enum
import operator
import random
import threading
import time
import weakref
from typing import ClassVar

import py_trees
import pytest
from py_trees import behaviours, composites, decorators, idioms
from py_trees.behaviour import Behaviour
from py_trees.common import ComparisonExpression, OneShotPolicy, ParallelPolicy

import bt_ai
from bt_ai import Status
from bt_ai.py_trees_bridge.xml_export import walk

Gait = enum.Enum("Gait", "WALK RUN")
seen = []


@pytest.fixture(autouse=True)
def clean():
    yield
    seen.clear()
    py_trees.blackboard.Blackboard.clear()


class Keep(Behaviour):
    def __init__(self, name, speed=None):
        super().__init__(name)
        self._speed, self.lock, self.born, self.ticks = speed, threading.Lock(), time.perf_counter_ns(), 0

    def update(self):
        self.ticks += 1
        seen.append(repr(self._speed))
        return Status.SUCCESS


class Typed(Keep):
    def __init__(self, name, route: list[float], gait: Gait = Gait.WALK):
        super().__init__(name, [route, gait])
        self.waypoints = route
        self.gait = gait


class Sleep(Keep):
    pass


class Doubling(Keep):
    def __init__(self, name, speed: float = 1):
        super().__init__(name)
        self.speed = speed * 2


class Forgetting(Keep):
    def __init__(self, name, seed=0, limit=1):
        super().__init__(name, random.Random(seed).random() * limit)


class Passing(Keep):
    def __init__(self, name, **options):
        super().__init__(name, **options)


class Countdown(Behaviour):
    def __init__(self, name, left: int):
        super().__init__(name)
        self.left = left

    def update(self):
        self.left -= 1
        return Status.RUNNING


class Noisy(composites.Sequence):
    def initialise(self):
        seen.append("noise")


class Own(decorators.Decorator):
    def update(self):
        return Status.SUCCESS


def saved_and_loaded(root, path):
    bt_ai.from_py_trees(root).save(path)
    nodes = bt_ai.Nodes()
    for kind in {type(each) for each in walk(root) if not each.children}:
        nodes.action(kind)
    return bt_ai.load(path, nodes)


def run(tick):
    seen.clear()
    return [tick() for _ in range(12)], list(seen)


def assert_saved_faithfully(root, path, **board):
    brain = saved_and_loaded(root, path).spawn(None, blackboard=board)
    assert run(lambda: brain.tick(0.1)) == run(lambda: root.tick_once() or root.status)


VALUES = [2.5, 0.1 + 0.2, 3, 2**70, True, None, "", "fast", " 3 ", "{key}", "=", "json:1", "a;b,c", 'é\n\t"<&', "\x00"]
VALUES += [[1, 2.5], [], ["a;b", "c"], {"a": [1]}]


@pytest.mark.parametrize("value", VALUES, ids=ascii)
def test_an_argument_that_is_kept_under_another_name_comes_back_exactly(tmp_path, value):
    assert_saved_faithfully(Keep("keep", value), tmp_path / "tree.xml")


@pytest.mark.parametrize(
    "make",
    [
        lambda: Typed("typed", [0.1 + 0.2, 2.5], Gait.RUN),
        lambda: Passing("hands its options on", speed=5),
        lambda: Sleep("has the name of a built-in node", 2),
        lambda: behaviours.Periodic("periodic", 2),
        lambda: behaviours.SuccessEveryN("every", 3),
        lambda: behaviours.StatusQueue("queue", [Status.FAILURE, Status.RUNNING], None),
        lambda: behaviours.StatusQueue("queue", [Status.FAILURE], Status.SUCCESS),
        lambda: behaviours.CheckBlackboardVariableExists("exists", "hp"),
        lambda: decorators.Condition("until", behaviours.Periodic("periodic", 1), Status.FAILURE),
    ],
)
def test_a_saved_tree_behaves_as_the_tree_does(tmp_path, make):
    assert_saved_faithfully(make(), tmp_path / "tree.xml")


def test_ports_stay_connected(tmp_path):
    ports = pytest.importorskip("py_trees.ports")

    class Scale(ports.BehaviourWithPorts, register=False):
        INPUT_PORTS: ClassVar = {"value": ports.PortInformation(float)}
        OUTPUT_PORTS: ClassVar = {"result": ports.PortInformation(float)}
        input_ports = classmethod(lambda cls: cls.INPUT_PORTS)  # py_trees 2.5 asks for methods
        output_ports = classmethod(lambda cls: cls.OUTPUT_PORTS)

        def update(self):
            self._set_output("result", self.get_input("value") * 2)
            seen.append(self.get_last_output("result"))
            return Status.SUCCESS

    first, second = Scale("first"), Scale("second")
    first.setup_ports({"value": "/start", "result": "/middle"})
    second.setup_ports({"value": "/middle"})
    py_trees.blackboard.Blackboard.set("start", 1.5)
    assert_saved_faithfully(composites.Sequence("both", True, [first, second]), tmp_path / "tree.xml", start=1.5)


def random_tree(rng, depth):
    name = str(rng.random())
    if not depth:
        queue = rng.choices([Status.SUCCESS, Status.FAILURE, Status.RUNNING], k=4)
        leaves = [Keep(name, rng.choice(VALUES[:15])), behaviours.Periodic(name, rng.randint(1, 3))]
        return rng.choice([*leaves, behaviours.StatusQueue(name, queue, None)])
    flag, kind = rng.random() < 0.5, rng.randrange(7)
    children = [random_tree(rng, depth - 1) for _ in range(3 if kind < 3 else 1)]
    return [
        lambda: composites.Sequence(name, flag, children),
        lambda: composites.Selector(name, flag, children),
        lambda: composites.Parallel(name, ParallelPolicy.SuccessOnSelected(children[1:], flag), children),
        lambda: decorators.Retry(name, *children, 2),
        lambda: decorators.Repeat(name, *children, 2),
        lambda: decorators.OneShot(name, *children, OneShotPolicy.ON_COMPLETION),
        lambda: decorators.RunningIsFailure(name, *children),
    ][kind]()


def test_random_trees_behave_as_their_files_do(tmp_path):
    for seed in range(40):
        assert_saved_faithfully(random_tree(random.Random(seed), 3), tmp_path / "tree.xml")


def changed(behaviour, **attributes):
    vars(behaviour).update(attributes)
    return behaviour


def ticked(behaviour):
    behaviour.tick_once()
    return behaviour


def leaf():
    return behaviours.Success("leaf")


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (lambda: Keep("a", object()), ["'speed'"]),
        (lambda: Keep("a", weakref.proxy(leaf())), ["'speed'"]),
        (lambda: Keep("a", Gait.RUN), ["'speed'"]),
        (lambda: Keep("a", (1, 2)), ["'speed'"]),
        (lambda: Doubling("a", 2), ["'speed'"]),
        (lambda: Forgetting("a", 5), ["'seed'", "'limit'"]),
        (lambda: changed(Keep("a"), ticks=7), ["'ticks'"]),
        (lambda: changed(Keep("a"), update=lambda: Status.FAILURE), ["'update'"]),
        (lambda: ticked(Countdown("a", 5)), ["'left'"]),
        (lambda: composites.Sequence("a", True, [Keep("b", both := []), Keep("c", both)]), ["shares with 'b'"]),
        (lambda: decorators.EternalGuard("a", leaf(), lambda: True), ["'condition'"]),
        (lambda: decorators.StatusToBlackboard("a", leaf(), "robot.status"), ["'variable_name'"]),
        (lambda: idioms.oneshot(leaf()), ["'check'", "'variable_value'"]),
        (lambda: idioms.pick_up_where_you_left_off("a", [leaf()]), ["'check'", "'variable_value'"]),
        (
            lambda: idioms.either_or([ComparisonExpression(key, 1, operator.eq) for key in "ab"], [leaf(), leaf()]),
            ["'checks'", "'operator'", "'check'"],
        ),
        (lambda: Noisy("a", True, [leaf()]), ["'initialise'"]),
        (lambda: Own("a", leaf()), ["Own 'a'", "its class"]),
    ],
)
def test_save_names_what_it_cannot_keep_and_writes_nothing_while_drawing_works(tmp_path, make, names):
    tree = bt_ai.from_py_trees(make())
    with pytest.raises(bt_ai.Error) as caught:
        tree.save(tmp_path / "tree.xml")
    assert [name for name in names if name not in str(caught.value)] == []
    tree.export(tmp_path / "tree.dot")
    assert [path.name for path in tmp_path.iterdir()] == ["tree.dot"]


def test_a_tree_that_has_run_is_saved_as_it_began_and_saving_leaves_the_blackboard_alone(tmp_path):
    root = composites.Sequence("a", True, [Keep("b", 2), behaviours.UnsetBlackboardVariable("c", "key")])
    text = bt_ai.from_py_trees(root).document.text
    clients = dict(py_trees.blackboard.Blackboard.clients)
    bt_ai.from_py_trees(ticked(root)).save(tmp_path / "tree.xml")
    assert ((tmp_path / "tree.xml").read_text(), py_trees.blackboard.Blackboard.clients) == (text, clients)
