"""py_trees Behaviours as leaves: one instance for each agent, with blackboard keys of its own."""

import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard, Client
from py_trees.common import Access
from py_trees.ports import PortsMixin

from bt_ai.engine.faults import blame
from bt_ai.engine.handles import connect
from bt_ai.nodes.ports import REQUIRED, Port
from bt_ai.plan.plan import PlanNode
from bt_ai.plan.scope import Address, Constant
from bt_ai.status import RUNNING, Status

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain

_serial = itertools.count(1)


def host(brain: "Brain", nodes: Sequence[PlanNode]) -> list["HostedBehaviour"]:
    namespace = f"/bt_ai/{next(_serial)}"
    return [HostedBehaviour(brain, node, namespace) for node in nodes]


class _Namespaced(dict[str, str]):
    """A client's table of remappings, which leads every key that it registers into one agent's namespace."""

    def __init__(self, namespace: str, on_register: Callable[[str], None]) -> None:
        self._namespace, self._on_register = namespace, on_register

    def __setitem__(self, key: str, target: str) -> None:
        super().__setitem__(key, self._namespace + target)
        self._on_register(self[key])


class HostedBehaviour:
    """py_trees' blackboard is global, so each agent's keys move under a namespace. Around each call they are kept in
    step with the agent's own blackboard, where `/hp` is `hp`, and with whatever the file connects to the ports."""

    def __init__(self, brain: "Brain", node: PlanNode, namespace: str) -> None:
        self._brain, self._node, self._namespace = brain, node, namespace
        self._clients: dict[int, Client] = {}
        self._links: dict[str, tuple[Any, bool, bool]] = {}
        self._given: dict[str, Any] | None = None
        """During a call: the values that the behaviour was handed."""
        shared, Blackboard.storage = Blackboard.storage, {}
        try:
            self.behaviour = self._construct()
            self._adopt_clients()
            written = Blackboard.storage
        except Exception as error:
            blame(brain, error, node)
        finally:
            Blackboard.storage = shared
        for key, value in written.items():
            if not (handle := self._link(self._namespace + key)[0]).version:
                handle.set(value)
        vars(self.behaviour)["attach_blackboard_client"] = self._attach_client
        self._stock = type(self.behaviour).tick is Behaviour.tick and type(self.behaviour).stop is Behaviour.stop
        brain._state[brain.tree.slots.own[node.index, "_instance"]] = self.tick

    def _construct(self) -> Behaviour:
        node = self._node
        accepted = inspect.signature(node.type.code).parameters
        arguments = {
            node.type.ports[name].parameter: connect(self._brain, node, node.type.ports[name], binding).get()
            for name, binding in node.bindings.items()
            if isinstance(binding, Constant) and node.type.ports[name].form == "value"
        }
        if "name" in accepted or any(p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL) for p in accepted.values()):
            arguments["name"] = node.name
        if "agent" in accepted:
            arguments["agent"] = self._brain.agent
        behaviour: Behaviour = node.type.code(**arguments)
        if isinstance(behaviour, PortsMixin):
            ports = {name: port for name, port in node.type.ports.items() if port.form != "value"}
            keys = {name: f"/ports/{node.index}/{name}" for name in ports}
            for name, port in ports.items():
                handle = connect(self._brain, node, port, node.bindings.get(name))
                goes_in = port.form == "in" and name in node.bindings
                self._links[self._namespace + keys[name]] = handle, goes_in, port.form == "out"
            behaviour.setup_ports(keys)
        return behaviour

    def _attach_client(self, name: str | None = None, namespace: str | None = None) -> Client:
        client = type(self.behaviour).attach_blackboard_client(self.behaviour, name, namespace)
        self._adopt_clients()
        return client

    def _adopt_clients(self) -> None:
        for client in (*self.behaviour.blackboards, *vars(self.behaviour).values()):
            if isinstance(client, Client) and id(client) not in self._clients:
                self._clients[id(client)] = client
                grants = {
                    Access.READ: client.read,
                    Access.WRITE: client.write,
                    Access.EXCLUSIVE_WRITE: client.exclusive,
                }
                wanted = [(key, access, client.remappings[key]) for access, keys in grants.items() for key in keys]
                required = set(client.required)
                client.unregister_all_keys(clear=False)
                object.__setattr__(client, "remappings", _Namespaced(self._namespace, self._hand_over))
                for key, access, target in wanted:
                    client.register_key(key, access, required=key in required, remap_to=target)

    def _link(self, stored: str) -> tuple[Any, bool, bool]:
        """The agent's own end of a py_trees key, and whether values go in and out by it."""
        if stored not in self._links:
            address = Address(stored.removeprefix(self._namespace + "/"), top=True)
            self._links[stored] = connect(self._brain, self._node, Port(address.key), address), True, True
        return self._links[stored]

    def _hand_over(self, stored: str) -> None:
        if self._given is None or stored in self._given:
            return
        handle, goes_in, _ = self._link(stored)
        value = self._given[stored] = handle.get() if goes_in and handle.version else REQUIRED
        if value is not REQUIRED:
            Blackboard.storage[stored] = value

    def _call(self, method: Any, /, *arguments: Any, **options: Any) -> None:
        """The values stand in py_trees' storage only for as long as the call lasts."""
        given = self._given = {}
        try:
            for client in self._clients.values():
                for stored in client.remappings.values():
                    self._hand_over(stored)
            method(*arguments, **options)
        finally:
            self._given = None
            for stored, before in given.items():
                handle, _, comes_out = self._links[stored]
                if (value := Blackboard.storage.pop(stored, REQUIRED)) is not before and comes_out:
                    handle.unset() if value is REQUIRED else handle.set(value)

    def tick(self) -> Any:
        behaviour = self.behaviour
        if self._clients or behaviour.status is not RUNNING:  # initialise() may attach the first client
            self._call(self._update)
        else:
            self._update()
        if self._brain.watched and behaviour.feedback_message:
            self._brain.because("{message}", message=behaviour.feedback_message)
        return behaviour.status

    def _update(self) -> None:
        behaviour = self.behaviour
        if not self._stock:
            behaviour.tick_once()
            return
        if behaviour.status is not RUNNING:
            behaviour.initialise()
        if (status := behaviour.update()) is not RUNNING and isinstance(status, Status):
            behaviour.terminate(status)
        behaviour.status = status

    def _adopt_late_clients(self) -> None:
        """A client that `setup` made by itself has already written to the global blackboard."""
        known = set(self._clients)
        self._adopt_clients()
        for client in (client for identity, client in self._clients.items() if identity not in known):
            for stored in client.remappings.values():
                key = stored.removeprefix(self._namespace)
                if key in Blackboard.storage and key not in Blackboard.metadata:
                    self._link(stored)[0].set(Blackboard.storage.pop(key))

    def halt(self) -> None:
        self._call(self.behaviour.stop, Status.INVALID)

    def setup(self, options: Mapping[str, Any]) -> None:
        try:
            self._call(self.behaviour.setup, **options)
            self._adopt_late_clients()
        except Exception as error:
            blame(self._brain, error, self._node)

    def close(self) -> None:
        try:
            self._call(self.behaviour.shutdown)
        except Exception as error:
            blame(self._brain, error, self._node)
        finally:
            for client in self._clients.values():
                client.unregister(clear=False)
