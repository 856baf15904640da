"""Turns an exception in a tick into an error that names the agent, the tick, the node and its line."""

from traceback import walk_tb
from typing import TYPE_CHECKING, NoReturn

from bt_ai.captured_values import error_text
from bt_ai.engine.port_handles import MissingKey
from bt_ai.errors import Error, SourceLocation, TickError, suggest
from bt_ai.plan.plan import PlanNode

if TYPE_CHECKING:
    from bt_ai.engine.brain import Brain


def _nodes_in_traceback(brain: "Brain", error: BaseException) -> list[PlanNode]:
    """The nodes whose code was running, from the outermost to the innermost."""
    writer = brain._program.writer
    lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is writer.names]
    return [node for line in lines if (node := writer.lines[line - 1][1])]


def raise_tick_error(brain: "Brain", error: BaseException, node: PlanNode | None = None) -> NoReturn:
    """Raise `error` as a `TickError`. Without `node`, it is found in the traceback, which costs a tick nothing."""
    if isinstance(error, TickError) or not isinstance(error, Exception):
        raise error
    node = node or next(reversed(_nodes_in_traceback(brain, error)), None)
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    if type(error) is KeyError and frames and "__code_writer__" in frames[-1].f_globals:
        error = MissingKey(error.args[0])
    where = f"{brain.name}, tick {max(brain.ticks - 1, 0)}" + (f", {_title(node)}" if node else "")
    place = node.location if node else SourceLocation(brain.tree.plan.definition.document.file)
    if isinstance(error, Error):
        hint = _missing_key_hint(brain, error.key) if isinstance(error, MissingKey) else error.hint
        raise TickError(f"{where}: {error.message}", place, hint) from None
    raise TickError(f"{where}: {error_text(error)}", place) from error


def _title(node: PlanNode) -> str:
    return node.name if node.name == node.type.tag else f"{node.type.tag} '{node.name}'"


def _missing_key_hint(brain: "Brain", key: str) -> str:
    scope, _, name = key.rpartition("/")
    if scope and name in brain.blackboard:
        return f'the subtree has its own blackboard: pass {name}="{{{name}}}" to it, or read @{name}'
    near = [other.rpartition("/")[2] for other in brain._local] if scope else brain.blackboard
    known = {*near, *brain.tree.plan.declared.senses, *brain.tree.plan.declared.constants} - {name}
    return suggest(name, sorted(known), "no sense has that name, and nothing has written that key")
