"""The forced results that are in effect at a tick, worked out from the records of a run."""

from collections.abc import Iterable

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import Force, Intervention, NodeKey, Reload
from bt_ai.outline import Outline
from bt_ai.trace import TraceEventKind, has_kind


class ForcedResults:
    """Finds the forces in effect. One lasts until it is released, the tree is reloaded or, with `once`, it is used."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._searched: dict[tuple[str, NodeKey, int], tuple[int, bool]] = {}
        """For each force with `once`: the last tick that was searched, and whether the force was used in it."""

    def after(self, agent: str, tick: int, outline: Outline, pending: Iterable[Intervention]) -> dict[NodeKey, str]:
        """The status that each node is forced to in the tick after this one."""
        header = self.recording.header
        changes = [(c.tick, c) for c in header.interventions if c.tick <= tick] + [(tick + 1, c) for c in pending]
        own = {each.first_tree for each in header.agents if each.name == agent} if changes else set()
        active: dict[NodeKey, tuple[int, Force]] = {}
        for since, change in sorted(changes, key=lambda entry: entry[0]):
            if isinstance(change, Reload) and change.first_tree in own:
                active = {}
            elif isinstance(change, Force) and change.agent == agent:
                keys = [node.key for node in outline.at(change.node)]
                active |= dict.fromkeys(keys, (since, change))
        return {
            node: force.status
            for node, (since, force) in active.items()
            if force.status and not (force.once and self._used(agent, node, since, tick))
        }

    def _used(self, agent: str, node: NodeKey, since: int, tick: int) -> bool:
        last, used = self._searched.get((agent, node, since), (since - 1, False))
        while not used and last < tick:
            last += 1
            view = AgentView.at(self.recording, agent, last)
            if view and has_kind(view.record.log, TraceEventKind.FORCED):
                forced = (event.node for event in view.trace if event.kind is TraceEventKind.FORCED)
                used = any(view.outline.nodes[index].key == node for index in forced)
        self._searched[agent, node, since] = last, used
        return used and last <= tick
