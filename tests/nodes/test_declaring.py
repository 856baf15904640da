import functools
import gc

import pytest
from py_trees.behaviours import Success

import bt_ai
from bt_ai import Context, Out
from tests.spies import run, start


def test_signature_and_docstring_describe_a_node():
    nodes = bt_ai.Nodes()

    @nodes.condition
    def food_within(cat: "OnlyForTypeCheckers", context: Context, found: Out[str], distance: "float" = 5.0):  # noqa: F821
        """Whether food
        is near.

        Args:
            distance: In metres,
                as the crow flies.
        """

    node = nodes.types["FoodWithin"]
    assert (node.kind, node.description) == ("condition", "Whether food is near.")
    assert [(p.name, p.type, p.direction, p.required) for p in node.ports.values()] == [
        ("found", str, "output", False),
        ("distance", float, "input", False),
    ]
    assert node.ports["distance"].help == "In metres, as the crow flies."


async def _waits(_):
    pass


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        (lambda: True, "must take the agent"),
        (lambda _, name: True, "cannot have a port called 'name'"),
        (_waits, "cannot be a node"),
        (Success("one"), "register its class"),
    ],
)
def test_what_cannot_be_a_node_is_refused_when_it_is_declared(code, complaint):
    with pytest.raises(bt_ai.Error, match=complaint):
        bt_ai.Nodes().action(code, name="It")


def test_a_name_is_declared_once_also_across_joined_sets():
    first, second = bt_ai.Nodes(), bt_ai.Nodes()
    for nodes in (first, second):
        nodes.action(lambda _: True, name="Eat")
    assert list(bt_ai.Nodes(first, first).types) == ["Eat"]
    with pytest.raises(bt_ai.Error, match="Eat is already declared at"):
        bt_ai.Nodes(first, second)


def test_a_sense_takes_the_agent_alone_and_cannot_be_a_key():
    nodes = bt_ai.Nodes()
    with pytest.raises(bt_ai.Error, match="the agent and nothing else"):
        nodes.sense(lambda cat, other: 1, name="hunger")
    nodes.sense(lambda cat: 1, name="hunger")
    with pytest.raises(bt_ai.Error, match="is a sense"):
        start("<AlwaysSuccess/>", nodes=nodes, blackboard={"hunger": 2})


def test_a_users_node_wins_over_a_built_in_one():
    nodes = bt_ai.Nodes()
    nodes.action(lambda _: False, name="Sleep")
    assert run(start("<Sleep/>", nodes=nodes)) == "F"


async def _waits(_) -> bool: ...


async def _streams(_):
    yield


def _yields(_):
    yield


class _WaitsWhenCalled:
    async def __call__(self, _): ...


@pytest.mark.parametrize("code", [_waits, _streams, _yields, functools.partial(_waits), _WaitsWhenCalled()])
def test_a_sense_that_would_not_give_its_value_at_once_is_refused(code):
    with pytest.raises(bt_ai.Error, match="cannot be async or a generator"):
        bt_ai.Nodes().sense(code, name="sees")


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
def test_a_wrapper_that_hands_on_a_coroutine_is_not_taken_for_true():
    nodes = bt_ai.Nodes()
    nodes.sense(functools.wraps(_waits)(lambda agent: _waits(agent)), name="sees")
    with pytest.raises(bt_ai.TickError, match="coroutine is neither true nor false"):
        run(start('<ScriptCondition code="sees"/>', nodes=nodes))
    gc.collect()


def test_a_clean_up_that_nothing_would_await_is_refused():
    class Walk:
        def tick(self, _): ...

        async def halt(self): ...

    with pytest.raises(bt_ai.Error, match=r"Walk\.halt cannot be async"):
        bt_ai.Nodes().action(Walk)


def test_a_wrapper_runs_as_a_generator_if_it_or_what_it_wraps_is_one():
    def done(_, times: int = 1) -> bool:
        return times == 2

    @functools.wraps(done)
    def after_a_tick(*arguments):
        yield
        return done(*arguments)

    nodes = bt_ai.Nodes()
    nodes.action(after_a_tick)
    nodes.action(functools.wraps(after_a_tick)(lambda *arguments: after_a_tick(*arguments)), name="Logged")
    assert [run(start(f'<{tag} times="2"/>', nodes=nodes), 2) for tag in ("Done", "Logged")] == ["RS", "RS"]


@pytest.mark.parametrize("results", [[], ["RUNNING"], bt_ai.Status.RUNNING, [bt_ai.SKIPPED]])
def test_declared_results_must_be_a_list_of_statuses(results):
    with pytest.raises(bt_ai.Error, match="cannot have the results"):
        bt_ai.Nodes().action(lambda _: True, name="Wait", results=results)
