"""py_trees Behaviours as leaves."""

import copy
import gc
import threading
import weakref

import pytest
from py_trees.behaviour import Behaviour
from py_trees.behaviours import TickCounter
from py_trees.blackboard import Blackboard, Client
from py_trees.common import Access

import bt_ai
from bt_ai import Status
from tests.spies import ENGINES, Actor, build, run, spies, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)
nodes = bt_ai.Nodes(spies)
nodes.action(TickCounter)


class Counting(Behaviour):
    def connect(self, client):
        self.board = client
        client.register_key("count", Access.EXCLUSIVE_WRITE)
        client.register_key("step", Access.READ)

    def update(self):
        self.board.count = self.board.count + self.board.step if self.board.exists("count") else 0
        return Status.SUCCESS


@nodes.action
class Early(Counting):
    def __init__(self, name):
        super().__init__(name)
        self.connect(self.attach_blackboard_client())


@nodes.action
class InSetup(Counting):
    def setup(self, **options):
        self.connect(Client())


@nodes.action
class Late(Counting):
    def initialise(self):
        if not self.blackboards:
            self.connect(self.attach_blackboard_client())


@nodes.action
class Device(Behaviour):
    def __init__(self, name, agent):
        super().__init__(name)
        self.log = agent.log

    def setup(self, **options):
        self.log.append(options)

    def update(self):
        self.feedback_message = "warming {up}"
        return Status.RUNNING

    def terminate(self, new_status):
        self.log.append(new_status)

    def shutdown(self):
        self.log.append("shutdown")


@nodes.action
class Forgetful(Behaviour):
    def update(self):
        pass


def test_constructor_arguments_are_ports(engine):
    assert run(start('<TickCounter duration="2" completion_status="FAILURE"/>', engine, nodes), 4) == "RRFR"


@pytest.mark.parametrize("tag", ["Early", "InSetup", "Late"])
def test_each_agents_clients_see_that_agents_blackboard_and_closing_frees_them(engine, tag):
    before = [dict(table) for table in (Blackboard.storage, Blackboard.metadata, Blackboard.clients)]
    tree = build(f"<{tag}/>", engine, nodes)
    brains = [tree.spawn(None, blackboard={"step": step, "count": 100}) for step in (1, 10)]
    for brain in brains:
        brain.setup()
    assert {run(brain) for brain in brains * 3} == {"S"}
    assert [brain.blackboard["count"] for brain in brains] == [103, 130]
    for brain in brains:
        brain.close()
    assert [Blackboard.storage, Blackboard.metadata, Blackboard.clients] == before


def test_setup_halt_and_shutdown_each_come_once_and_again_after_a_reload(engine):
    brain = start("<Device/>", engine, nodes)
    brain.setup(method="usb")
    run(brain, 2)
    brain.reload(brain.tree)
    brain.close()
    assert brain.agent.log == [{"method": "usb"}, Status.INVALID, "shutdown", {"method": "usb"}, "shutdown"]


def test_a_feedback_message_is_the_reason_in_the_trace(engine):
    brain = build("<Device/>", engine, nodes).spawn(Actor())
    brain.watch()
    run(brain)
    assert [step.reason for step in brain.trace if step.key] == ["warming {up}"]


def test_an_update_without_a_status_is_an_error(engine):
    with pytest.raises(bt_ai.TickError, match="without returning a status"):
        run(start("<Forgetful/>", engine, nodes))


@nodes.action
class Direct(Counting):
    def initialise(self):
        if not hasattr(self, "board"):
            self.connect(Client())


@nodes.action
class Throwaway(Behaviour):
    def update(self):
        board = Client()
        board.register_key("count", Access.WRITE)
        board.register_key("step", Access.READ)
        board.count += board.step
        return Status.SUCCESS


@nodes.action
class Static(Behaviour):
    def update(self):
        Blackboard.set("count", Blackboard.get("count") + Blackboard.get("/step"))
        return Status.SUCCESS if Blackboard.unset("spare") and not Blackboard.exists("spare") else Status.FAILURE


@pytest.mark.parametrize("tag", ["Early", "Late", "Direct", "Throwaway", "Static"])
def test_agents_share_no_keys_however_a_behaviour_reaches_them_and_dropped_brains_leave_nothing(engine, tag):
    before = [dict(table) for table in (Blackboard.storage, Blackboard.metadata, Blackboard.clients)]
    tree = build(f"<{tag}/>", engine, nodes)
    brains = [tree.spawn(Actor(), blackboard={"step": step, "count": 100, "spare": 0}) for step in (1, 10)]
    assert [run(brain, 3)[0] for brain in brains] == ["S", "S"]
    assert [brain.blackboard["count"] for brain in brains] == [103, 130]
    agent = weakref.ref(brains[0].agent)
    del brains
    gc.collect()
    assert agent() is None
    assert [Blackboard.storage, Blackboard.metadata, Blackboard.clients] == before


@nodes.action
class Threaded(Behaviour):
    """While it is ticked, another thread writes through its client and to the global blackboard."""

    def setup(self):
        self.board = self.attach_blackboard_client()
        self.board.register_key("heard", Access.WRITE)

    def update(self):
        thread = threading.Thread(target=lambda: (self.board.set("heard", 1), Blackboard.set("global", 2)))
        thread.start()
        thread.join()
        return Status.SUCCESS


def test_another_thread_reaches_the_agent_through_its_client_and_else_the_global_blackboard(engine, monkeypatch):
    brain = start("<Threaded/>", engine, nodes)
    brain.setup()
    monkeypatch.setattr(Blackboard, "storage", {})
    monkeypatch.setattr(Blackboard, "metadata", {})
    run(brain)
    assert (dict(brain.blackboard), copy.deepcopy(Blackboard.storage)) == ({"heard": 1}, {"/global": 2})


@nodes.action
class Unbuildable(Forgetful):
    def __init__(self, name):
        raise ValueError("no such device")


def test_a_constructor_that_raises_shuts_down_the_behaviours_before_it(engine):
    actor = Actor()
    with pytest.raises(bt_ai.TickError, match="no such device"):
        build(wrap("Sequence", "<Device/><Unbuildable/>"), engine, nodes).spawn(actor)
    assert actor.log == ["shutdown"]
