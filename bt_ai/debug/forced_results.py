"""Which results are being dictated, worked out from the records of a run."""

from collections.abc import Iterable

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.recording import Recording
from bt_ai.debug.records import Force, Intervention, NodeKey, Reload
from bt_ai.outline import Outline
from bt_ai.trace import TraceEventKind, has_kind


class ForcedResults:
    """A force lasts until it is released or the tree is reloaded. One for a single time lasts until it is used."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._searched: dict[tuple[str, NodeKey, int], tuple[int, bool]] = {}
        """For a force of a single time: the last tick that was looked at, and whether it was used in that one."""

    def after(self, agent: str, tick: int, outline: Outline, pending: Iterable[Intervention]) -> dict[NodeKey, str]:
        header = self.recording.header
        changes = [(c.tick, c) for c in header.interventions if c.tick <= tick] + [(tick + 1, c) for c in pending]
        own = {each.first_tree for each in header.agents if each.name == agent} if changes else set()
        standing: dict[NodeKey, tuple[int, Force]] = {}
        for since, change in sorted(changes, key=lambda entry: entry[0]):
            if isinstance(change, Reload) and change.first_tree in own:
                standing = {}
            elif isinstance(change, Force) and change.agent == agent:
                keys = [node.key for node in outline.at(change.node)]
                standing |= dict.fromkeys(keys, (since, change))
        return {
            node: force.status
            for node, (since, force) in standing.items()
            if force.status and not (force.once and self._used(agent, node, since, tick))
        }

    def _used(self, agent: str, node: NodeKey, since: int, tick: int) -> bool:
        last, used = self._searched.get((agent, node, since), (since - 1, False))
        while not used and last < tick:
            last += 1
            look = AgentView.at(self.recording, agent, last)
            if look and has_kind(look.thought.log, TraceEventKind.FORCED):
                used = any(
                    s.happening is TraceEventKind.FORCED and look.outline.nodes[s.node].key == node for s in look.trace
                )
        self._searched[agent, node, since] = last, used
        return used and last <= tick
