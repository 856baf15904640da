"""Game AI as behavior trees.

>>> import bt_ai
>>> nodes = bt_ai.Nodes()
>>> @nodes.condition
... def hungry(cat) -> bool:
...     return cat["hunger"] > 0.7
>>> document = bt_ai.Document.parse('<root><BehaviorTree ID="cat"><Hungry/></BehaviorTree></root>')
>>> bt_ai.load(document, nodes).spawn({"hunger": 0.9}).tick(1 / 60)
<Status.SUCCESS: 'SUCCESS'>
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bt_ai.attach.listener import listen as listen
    from bt_ai.attach.remote_target import connect as connect
    from bt_ai.blackboard import Blackboard as Blackboard
    from bt_ai.checker.check import check as check
    from bt_ai.debug.breakpoints import Breakpoint as Breakpoint
    from bt_ai.debug.debugger import Debugger as Debugger
    from bt_ai.document.document import Document as Document
    from bt_ai.engine.brain import Brain as Brain
    from bt_ai.engine.tree import Tree as Tree
    from bt_ai.engine.tree import load as load
    from bt_ai.errors import Error as Error
    from bt_ai.errors import Problem as Problem
    from bt_ai.errors import TickError as TickError
    from bt_ai.match.match import Match as Match
    from bt_ai.match.scenario import Scenario as Scenario
    from bt_ai.match.world import Event as Event
    from bt_ai.match.world import Member as Member
    from bt_ai.match.world import Rules as Rules
    from bt_ai.match.world import Setup as Setup
    from bt_ai.match.world import SetupError as SetupError
    from bt_ai.match.world import Table as Table
    from bt_ai.match.world import Unit as Unit
    from bt_ai.match.world import World as World
    from bt_ai.nodes.context import Child as Child
    from bt_ai.nodes.context import Context as Context
    from bt_ai.nodes.conversion import AtLeast as AtLeast
    from bt_ai.nodes.ports import Expression as Expression
    from bt_ai.nodes.ports import In as In
    from bt_ai.nodes.ports import InOut as InOut
    from bt_ai.nodes.ports import Out as Out
    from bt_ai.nodes.registry import Nodes as Nodes
    from bt_ai.py_trees_bridge.brain_behaviour import BrainBehaviour as BrainBehaviour
    from bt_ai.py_trees_bridge.compiled_tree import from_py_trees as from_py_trees
    from bt_ai.status import SKIPPED as SKIPPED
    from bt_ai.status import Status as Status

# Names load on first use, so that `bt-ai --help` does not wait for py_trees.
_NAMES = {
    "attach.remote_target": ["connect"],
    "attach.listener": ["listen"],
    "blackboard": ["Blackboard"],
    "py_trees_bridge.compiled_tree": ["from_py_trees"],
    "py_trees_bridge.brain_behaviour": ["BrainBehaviour"],
    "debug.breakpoints": ["Breakpoint"],
    "debug.debugger": ["Debugger"],
    "document.document": ["Document"],
    "engine.brain": ["Brain"],
    "engine.tree": ["Tree", "load"],
    "errors": ["Error", "Problem", "TickError"],
    "match.match": ["Match"],
    "match.scenario": ["Scenario"],
    "match.world": ["Event", "Member", "Rules", "Setup", "SetupError", "Table", "Unit", "World"],
    "nodes.conversion": ["AtLeast"],
    "nodes.context": ["Child", "Context"],
    "nodes.ports": ["Expression", "In", "InOut", "Out"],
    "nodes.registry": ["Nodes"],
    "checker.check": ["check"],
    "status": ["SKIPPED", "Status"],
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}


class _MissingPartFinder:
    """The last import hook. It says what to install when a part that bt-ai-runtime leaves out is imported."""

    parts = ("authoring", "batches", "cli", "comparison", "editor", "export", "sim", "starter", "testing")

    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        if name.startswith("bt_ai.") and name.removeprefix("bt_ai.") in self.parts:
            from bt_ai.errors import FULL_INSTALL_HINT

            raise ModuleNotFoundError(f"{name} is not installed; {FULL_INSTALL_HINT}", name=name)


sys.meta_path.append(_MissingPartFinder())

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'bt_ai' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"bt_ai.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
