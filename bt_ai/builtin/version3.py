"""The nodes that BehaviorTree.CPP had in version 3 only."""

from typing import Any

from bt_ai.builtin.core import SequentialControl
from bt_ai.builtin.decorators import StatusName
from bt_ai.nodes.context import Child
from bt_ai.nodes.ports import In
from bt_ai.nodes.registry import Nodes
from bt_ai.script.operators import equal
from bt_ai.status import Status

nodes = Nodes()


@nodes.control(icon="→", may_run=False)
class SequenceStar(SequentialControl):
    """A Sequence that goes on from the child that failed when it is next ticked. A halt makes it forget its place."""

    keeps_place = True

    def halt(self) -> None:
        self.index = self.skipped = 0


def _declare_check(tag: str, kind: Any) -> None:
    def check(
        child: Child, value_A: In[kind], value_B: In[kind], return_on_mismatch: StatusName = StatusName.FAILURE
    ) -> Status:
        """Compares two values on every tick, and runs its child while they are equal.

        Args:
            return_on_mismatch: The result where they differ, or where one is missing.
        """
        if value_A.version and value_B.version and equal(value_A.get(), value_B.get()):
            return child.tick()
        return return_on_mismatch._value_

    nodes.decorator(check, name=tag, icon="◇", label="While {value_A} == {value_B}", may_skip=True, may_run=False)


for _name, _kind in {"Int": int, "Double": float, "String": str, "Bool": bool}.items():
    _declare_check(f"BlackboardCheck{_name}", _kind)
