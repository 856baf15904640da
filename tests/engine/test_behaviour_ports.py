from typing import ClassVar

import pytest

pytest.importorskip("py_trees.version", minversion="2.6", reason="its ports and XML parser are those of 2.6")

from py_trees.ports import BehaviourWithPorts, PortInformation

import bt_ai
from bt_ai import Status
from tests.spies import ENGINES, run, spies, start, wrap

pytestmark = pytest.mark.parametrize("engine", ENGINES)
nodes = bt_ai.Nodes(spies)


@nodes.action
class Scale(BehaviourWithPorts, register=False):
    INPUT_PORTS: ClassVar = {"value": PortInformation(float), "factor": PortInformation(float, default_value=2.0)}
    OUTPUT_PORTS: ClassVar = {"result": PortInformation(float)}

    def update(self):
        self._set_output("result", self.get_input("value") * self.get_input("factor"))
        return Status.SUCCESS


def test_ports_take_literals_keys_and_defaults_also_in_a_subtree(engine):
    body = wrap("Sequence", '<Scale value="3" result="{a}"/><SubTree ID="inner" x="{a}" y="{b}"/>')
    brain = start(body, engine, nodes, inner='<Scale value="{x}" factor="10" result="{y}"/>')
    assert (run(brain), dict(brain.blackboard)) == ("S", {"a": 6, "b": 60})
    brain.close()
