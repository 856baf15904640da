"""Runs py_trees Behaviours as leaves. Each agent has its own instance, which uses that agent's blackboard."""

import inspect
from collections import ChainMap
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from py_trees.behaviour import Behaviour
from py_trees.blackboard import Blackboard

from bt_ai.engine.port_handles import connect
from bt_ai.engine.py_trees_blackboard import Tables, active_tables, bind_clients, call_with, install_routing
from bt_ai.engine.py_trees_tracing import feedback_of
from bt_ai.engine.tick_errors import raise_tick_error
from bt_ai.errors import Error
from bt_ai.nodes.ports import Port
from bt_ai.nodes.py_trees_ports import has_ports
from bt_ai.plan.plan import PlanNode
from bt_ai.plan.scope import Address, Constant
from bt_ai.status import RUNNING, Status

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain


def host(brain: "Brain", nodes: Sequence[PlanNode]) -> list["HostedBehaviour"]:
    """Construct a brain's Behaviours. If a constructor raises, those that were already built are shut down."""
    metadata, clients, hosted = dict[str, Any](), dict[Any, str](), list[HostedBehaviour]()
    try:
        for node in nodes:
            hosted.append(HostedBehaviour(brain, node, Tables(_AgentStorage(brain, node), metadata, clients)))
    except BaseException:
        for behaviour in hosted:
            with suppress(Error):
                behaviour.close()
        raise
    return hosted


def construct(kind: type[Behaviour], name: str, agent: Any, arguments: dict[str, Any]) -> Behaviour:
    """Call a constructor, with the name and the agent if it takes them."""
    accepted = inspect.signature(kind).parameters
    if "name" in accepted or any(p.kind in (p.VAR_KEYWORD, p.VAR_POSITIONAL) for p in accepted.values()):
        arguments = {**arguments, "name": name}
    return kind(**arguments, **({"agent": agent} if "agent" in accepted else {}))


def _port_key(node: PlanNode, port: str) -> str:
    return f"/ports/{node.index}/{port}"


class _AgentStorage(MutableMapping[str, Any]):
    """An agent's top blackboard, where `/hp` is `hp`, and one node's ports, as py_trees' storage."""

    def __init__(self, brain: "Brain", node: PlanNode) -> None:
        self._brain, self._node = brain, node
        self._ports = {_port_key(node, name): port for name, port in node.type.ports.items() if port.form != "value"}
        self._handles = {
            key: connect(brain, node, port, node.bindings[port.name])
            for key, port in self._ports.items()
            if port.name in node.bindings
        }
        self._unconnected: dict[str, Any] = {}

    def _handle(self, key: str) -> Any:
        """The handle behind a key, or None for a port that the file does not connect."""
        if key not in self._handles and key not in self._ports:
            address = Address(key.removeprefix("/"), top=True)
            self._handles[str(key)] = connect(self._brain, self._node, Port(address.key), address)
        return self._handles.get(key)

    def _writable_handle(self, key: str) -> Any:
        return None if key in self._ports and not self._ports[key].writes else self._handle(key)

    def __contains__(self, key: Any) -> bool:
        handle = self._handle(key)
        return bool(handle.version) if handle else key in self._unconnected

    def __getitem__(self, key: str) -> Any:
        handle = self._handle(key)
        return handle.get() if handle and handle.version else self._unconnected[key]

    def __setitem__(self, key: str, value: Any) -> None:
        if handle := self._writable_handle(key):
            handle.set(value)
        else:
            self._unconnected[key] = value

    def __delitem__(self, key: str) -> None:
        if (handle := self._writable_handle(key)) and handle.version:
            handle.unset()
        else:
            del self._unconnected[key]

    def __iter__(self) -> Iterator[str]:
        return iter([f"/{key}" for key in self._brain.blackboard if isinstance(key, str)])

    def __len__(self) -> int:
        return len(list(iter(self)))


class HostedBehaviour:
    """A py_trees Behaviour as one agent's leaf. It leaves nothing in py_trees' global tables."""

    def __init__(self, brain: "Brain", node: PlanNode, tables: Tables) -> None:
        self._brain, self._node, self._tables = brain, node, tables
        self._clients, self._routed_storage = tables.clients, install_routing()
        defaults: dict[str, Any] = {}  # what the constructor writes does not replace a value that the agent has
        try:
            while_constructing = tables._replace(storage=ChainMap(defaults, tables.storage))
            self.behaviour: Behaviour = call_with(while_constructing, self._construct)
            for key, value in defaults.items():
                if key not in tables.storage:
                    tables.storage[key] = value
        except Exception as error:
            raise_tick_error(brain, error, node)
        self._bind_clients()
        self._has_default_tick = (
            type(self.behaviour).tick is Behaviour.tick and type(self.behaviour).stop is Behaviour.stop
        )
        brain._state[brain.tree.slots.own[node.index, "_instance"]] = self.tick

    def _construct(self) -> Any:
        node = self._node
        arguments = {
            node.type.ports[name].parameter: connect(self._brain, node, node.type.ports[name], binding).get()
            for name, binding in node.bindings.items()
            if isinstance(binding, Constant) and node.type.ports[name].form == "value"
        }
        behaviour: Any = construct(node.type.code, node.name, self._brain.agent, arguments)
        if has_ports(behaviour):
            ports = [name for name, port in node.type.ports.items() if port.form != "value"]
            behaviour.setup_ports({name: _port_key(node, name) for name in ports})
        return behaviour

    def _bind_clients(self) -> None:
        self._known_clients = len(self._clients)
        bind_clients((*self.behaviour.blackboards, *vars(self.behaviour).values()), self._tables)

    def tick(self) -> Any:
        behaviour = self.behaviour
        if Blackboard.storage is not self._routed_storage:
            self._routed_storage = install_routing()
        token = active_tables.set(self._tables)  # `call_with`, written out for speed
        try:
            if self._has_default_tick:
                if behaviour.status is not RUNNING:
                    behaviour.initialise()
                if (status := behaviour.update()) is not RUNNING and isinstance(status, Status):
                    behaviour.terminate(status)
                behaviour.status = status
            else:
                behaviour.tick_once()
        finally:
            active_tables.reset(token)
        if len(self._clients) != self._known_clients:
            self._bind_clients()
        if self._brain.watched and (message := feedback_of(behaviour)):
            self._brain.because("{message}", message=message)
        return behaviour.status

    def halt(self) -> None:
        call_with(self._tables, self.behaviour.stop, Status.INVALID)

    def setup(self, options: Mapping[str, Any]) -> None:
        self._call_between_ticks(self.behaviour.setup, options)
        self._bind_clients()

    def close(self) -> None:
        self._call_between_ticks(self.behaviour.shutdown, {})

    def _call_between_ticks(self, method: Any, options: Mapping[str, Any]) -> None:
        try:
            call_with(self._tables, method, **options)
        except Exception as error:
            raise_tick_error(self._brain, error, self._node)
