import importlib
import operator
import random

import py_trees
import pytest
from py_trees import behaviours, composites, decorators
from py_trees.common import OneShotPolicy, ParallelPolicy

import bt_ai
from bt_ai import Status
from bt_ai.py_trees_bridge.xml_export import walk

DEMOS = [
    "blackboard",
    "context_switching",
    "display_modes",
    "dot_graphs",
    "either_or",
    "eternal_guard",
    "logging",
    "pick_up_where_you_left_off",
    "selector",
    "sequence",
    "stewardship",
]


@pytest.fixture(autouse=True)
def clean_blackboard():
    yield
    py_trees.blackboard.Blackboard.clear()


class Spy(py_trees.behaviour.Behaviour):
    def __init__(self, name, calls, results):
        super().__init__(name)
        self.calls, self.results = calls, results

    def initialise(self):
        self.calls.append((self.name, "initialise", self.status))

    def update(self):
        self.calls.append((self.name, "update", self.status))
        return self.results()

    def terminate(self, new_status):
        self.calls.append((self.name, "terminate", self.status, new_status))


class Backwards(composites.Composite):
    def tick(self):
        for child in reversed(self.children):
            yield from child.tick()
        self.current_child, self.status = self.children[0], self.children[0].status
        yield self


class Announcing(composites.Sequence):
    def initialise(self):
        self.calls.append((self.name, "initialise"))


def random_tree(seed, calls):
    rng = random.Random(seed)
    names = map(str, range(10**6))

    def grow(depth):
        name, own = next(names), random.Random(rng.random())
        if not depth or rng.random() < 0.15:
            weights = [rng.random() + 0.1 for _ in range(3)] + [0.03]
            return Spy(name, calls, lambda: own.choices(list(Status), weights)[0])
        if rng.random() < 0.35:
            child = grow(depth - 1)
            plain = "Inverter RunningIsFailure RunningIsSuccess FailureIsSuccess FailureIsRunning SuccessIsFailure "
            plain += "SuccessIsRunning PassThrough Count"
            makers = [lambda kind=kind: getattr(decorators, kind)(name, child) for kind in plain.split()]
            makers += [
                lambda: decorators.Repeat(name, child, 2),
                lambda: decorators.Retry(name, child, 2),
                lambda: decorators.Timeout(name, child, -1),
                lambda: decorators.Condition(name, child, Status.FAILURE),
                lambda: decorators.OneShot(name, child, rng.choice(list(OneShotPolicy))),
                lambda: decorators.EternalGuard(name, child, lambda: own.choice([True, Status.SUCCESS, False])),
            ]
            return rng.choice(makers)()
        children, memory = [grow(depth - 1) for _ in range(rng.randint(1, 4))], rng.random() < 0.5
        policies = [ParallelPolicy.SuccessOnAll(memory), ParallelPolicy.SuccessOnOne()]
        policies.append(ParallelPolicy.SuccessOnSelected(children[::2], memory))
        kind = rng.choice(
            [composites.Sequence, composites.Selector] * 4 + [composites.Parallel] * 2 + [Backwards, Announcing]
        )
        if kind is Backwards:
            return Backwards(name, children)
        node = kind(name, rng.choice(policies) if kind is composites.Parallel else memory, children)
        node.calls = calls
        return node

    return grow(4)


def state(root):
    return [
        (each.name, each.status, each.feedback_message, getattr(getattr(each, "current_child", None), "name", None))
        for each in walk(root)
    ]


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in (0, 100, 200)])
def test_random_trees_make_the_same_calls_as_under_py_trees_whether_watched_or_not(seeds):
    for seed in seeds:
        their_calls, our_calls = [], []
        theirs, ours = random_tree(seed, their_calls), random_tree(seed, our_calls)
        brain = bt_ai.from_py_trees(ours).spawn(None)
        for tick in range(24):
            brain.watch(seed % 10 == 0 and tick % 6 > 3)
            theirs.tick_once()
            assert brain.tick(0.1) is theirs.status
            assert (our_calls, state(ours)) == (their_calls, state(theirs)), (seed, tick)


def demo_tree(name):
    py_trees.blackboard.Blackboard.clear()
    random.seed(1)
    module = importlib.import_module(f"py_trees.demos.{name}")
    return (
        module.create_tree("all")
        if name == "dot_graphs"
        else (getattr(module, "create_root", None) and module.create_root()) or module.create_tree()
    )


def play(name, ticker):
    root = demo_tree(name)
    if name == "blackboard":
        py_trees.blackboard.Blackboard.set("/parameters/default_speed", 30.0)
    root.setup_with_descendants()
    tick, ticks = ticker(root), []
    for _ in range(20):
        tick()
        ticks.append((state(root), {key: str(value) for key, value in py_trees.blackboard.Blackboard.storage.items()}))
    return ticks


def compiled(root):
    brain = bt_ai.from_py_trees(root).spawn(None)
    return lambda: brain.tick(0.1)


def watched_in_place(root):
    from bt_ai.py_trees_bridge.tracing import WatchedBehaviourTree

    class Watching:
        def before_tick(self, brain):
            brain.watch()

        def after_tick(self, brain, error):
            assert brain.trace.statuses()[0].name == root.status.name

    tree = py_trees.trees.BehaviourTree(root)
    WatchedBehaviourTree(tree).intercept(Watching())
    return tree.tick


@pytest.mark.parametrize("way", [compiled, watched_in_place])
@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_of_py_trees_runs_tick_for_tick_as_it_does_there(name, way):
    assert play(name, way) == play(name, lambda root: root.tick_once)


@pytest.mark.parametrize("name", DEMOS)
def test_each_demo_gives_a_document_without_errors_and_draws_every_node(name, tmp_path):
    root = demo_tree(name)
    tree = bt_ai.from_py_trees(root)
    tree.document.save(tmp_path / "demo.xml")
    tree.export(tmp_path / "demo.dot")
    errors = [problem for problem in bt_ai.check(tmp_path / "demo.xml") if problem.severity == "error"]
    assert [problem for problem in errors if name != "eternal_guard"] == []
    assert [node.name for node in tree.outline.nodes] == [each.name for each in walk(root)]
    assert (tmp_path / "demo.dot").read_text(encoding="utf-8").count("->") >= len(list(walk(root))) - 1


def test_a_saved_tree_loads_again_and_gives_the_same_results(tmp_path):
    def build():
        count = [behaviours.TickCounter(f"count {n}", n, Status.SUCCESS) for n in (1, 3)]
        both = composites.Parallel('a "pair"', ParallelPolicy.SuccessOnSelected(count[1:]), count)
        late = decorators.Retry("again", behaviours.TickCounter("late", 1, Status.FAILURE), 2)
        return composites.Sequence("root: <1>", True, [both, decorators.Inverter("not", late)])

    bt_ai.from_py_trees(build()).save(tmp_path / "saved.xml")
    nodes = bt_ai.Nodes()
    nodes.action(behaviours.TickCounter)
    brain, root = bt_ai.load(tmp_path / "saved.xml", nodes).spawn(None), build()
    results = [(brain.tick(0.1), root.tick_once() or root.status) for _ in range(12)]
    assert all(ours is theirs for ours, theirs in results)
    assert (Status.SUCCESS, Status.SUCCESS) in results


def test_a_halt_calls_terminate_while_the_status_is_still_running():
    calls = []
    brain = bt_ai.from_py_trees(composites.Sequence("s", True, [Spy("a", calls, lambda: Status.RUNNING)])).spawn(None)
    brain.tick(0.1)
    brain.halt()
    assert calls[-1] == ("a", "terminate", Status.RUNNING, Status.INVALID)


def test_it_spawns_once():
    tree = bt_ai.from_py_trees(behaviours.Success("a"))
    tree.spawn(None)
    with pytest.raises(bt_ai.Error, match="spawns once"):
        tree.spawn(None)


def test_children_that_are_added_or_removed_later_count_from_the_next_tick():
    root = composites.Selector("root", False, [running := behaviours.Running("runs")])
    brain = bt_ai.from_py_trees(root).spawn(None)
    assert brain.tick(0.1) is Status.RUNNING
    root.prepend_child(first := behaviours.Success("first"))
    assert (brain.tick(0.1), running.status) == (Status.SUCCESS, Status.INVALID)
    root.remove_child(first)
    assert brain.tick(0.1) is Status.RUNNING


@pytest.mark.parametrize("kind", [composites.Sequence, composites.Selector])
def test_removing_the_running_child_has_the_same_effect_as_under_py_trees(kind):
    def outcome(ticker):
        root = kind("root", True, [first := behaviours.Running("first"), behaviours.Running("second")])
        (tick := ticker(root))()
        root.remove_child(first)
        try:
            tick()
        except Exception as error:  # as a Sequence does before py_trees 2.6
            return type(error.__cause__ or error)
        return state(root)

    assert outcome(compiled) == outcome(lambda root: root.tick_once)


def test_an_exception_names_the_behaviour_and_halts_what_ran():
    calls = []
    leaves = [Spy("steady", calls, lambda: Status.RUNNING), Spy("failing", calls, lambda: operator.truediv(1, 0))]
    brain = bt_ai.from_py_trees(composites.Parallel("p", ParallelPolicy.SuccessOnAll(), leaves)).spawn(None, "robot")
    with pytest.raises(bt_ai.TickError, match="robot, tick 0, Spy 'failing': ZeroDivisionError") as caught:
        brain.tick(0.1)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert calls[-1] == ("steady", "terminate", Status.RUNNING, Status.INVALID)


def test_deep_and_wide_trees_compile():
    root = composites.Sequence("wide", True, [behaviours.Success(str(number)) for number in range(3000)])
    for level in range(100):
        root = composites.Selector(str(level), False, [behaviours.Failure("no"), decorators.PassThrough("on", root)])
    assert bt_ai.from_py_trees(root).spawn(None).tick(0.1) is Status.SUCCESS


def test_a_closed_brain_has_shut_its_behaviours_down_and_refuses_to_tick():
    leaf, calls = behaviours.Running("a"), []
    leaf.shutdown = lambda: calls.append("shutdown")
    brain = bt_ai.from_py_trees(leaf).spawn(None, blackboard={"hp": 3})
    brain.tick(0.1)
    brain.close()
    assert (calls, leaf.status, py_trees.blackboard.Blackboard.get("hp")) == (["shutdown"], Status.INVALID, 3)
    with pytest.raises(bt_ai.Error, match="closed"):
        brain.tick(0.1)


def test_memory_and_synchronise_may_be_changed_between_ticks():
    for seed in range(60):
        their_calls, our_calls = [], []
        theirs, ours = random_tree(seed, their_calls), random_tree(seed, our_calls)
        brain = bt_ai.from_py_trees(ours).spawn(None)
        for tick in range(12):
            for each in (*walk(theirs), *walk(ours)) if tick % 5 == 4 else ():
                if isinstance(each, composites.Parallel):
                    each.policy.synchronise = not each.policy.synchronise
                elif hasattr(each, "memory"):
                    each.memory = not each.memory
            theirs.tick_once()
            brain.tick(0.1)
            assert our_calls == their_calls, (seed, tick)


@pytest.mark.parametrize("watched", [False, True])
def test_the_visitors_and_handlers_of_a_behaviour_tree_are_called(watched):
    tree, calls = py_trees.trees.BehaviourTree(behaviours.Running("a")), []
    brain = bt_ai.from_py_trees(tree).spawn(None)
    brain.watch(watched)
    brain.tick(0.1)
    tree.add_pre_tick_handler(lambda tree: calls.append(tree.count))
    tree.add_visitor(visitor := py_trees.visitors.SnapshotVisitor())
    assert brain.tick(0.1) is Status.RUNNING
    assert (calls, list(visitor.visited.values())) == ([1], [Status.RUNNING])


@pytest.mark.parametrize("watched", [False, True])
def test_a_tick_that_goes_on_after_yielding_itself_does_so_while_watched(watched):
    class Late(behaviours.Running):
        done = 0

        def tick(self):
            yield from super().tick()
            self.done += 1

    brain = bt_ai.from_py_trees(Late("a")).spawn(None)
    brain.watch(watched)
    brain.tick(0.1)
    assert brain.root.done == 1


@pytest.mark.parametrize("arguments", [("a", Status.SUCCESS), (1, Status.SUCCESS), (0, "SUCCESS")])
def test_forcing_with_a_wrong_argument_is_an_error(arguments):
    with pytest.raises(bt_ai.Error):
        bt_ai.from_py_trees(behaviours.Running("a")).spawn(None).force(*arguments)
