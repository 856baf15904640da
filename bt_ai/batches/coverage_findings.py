"""A tree's coverage as a list of findings, and as highlights for its nodes."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bt_ai.batches.coverage_file import Coverage
from bt_ai.batches.node_stats import Example
from bt_ai.export.colors import LIGHT, ColorScheme
from bt_ai.export.picture import Direction, NodeHighlight, TreePicture
from bt_ai.outline import OutlineNode

View = Literal["findings", "control", "time"]
VIEWS: dict[View, str] = {
    "findings": "What was never reached, never succeeded or switched rapidly",
    "control": "Share of the time in control",
    "time": "Share of the tree's processor time, children included",
}
NEVER_REACHED, NEVER_SUCCEEDED, SWITCHING = "never reached", "never succeeded", "rapid switching"
NEVER_FINISHED, CONTROL, TIME = "runs until halted", "in control", "time spent"
_MIN_SHARE = 0.005
_MAX_RANKED = 12


class Finding(NamedTuple):
    kind: str
    node: OutlineNode
    text: str
    example: Example | None
    """For a node that was never reached, a tick in which the nearest node above it was."""


class TreeCoverage:
    """The coverage of one tree of a batch."""

    def __init__(self, coverage: Coverage, tree: int) -> None:
        self._coverage, self.outline, self._stats = coverage, coverage.outline(tree), coverage.usage[tree]
        self._ticks = max(self._stats[0].reached, 1)
        self._seconds = [stats.seconds for stats in self._stats]
        for node in reversed(self.outline.nodes[1:]):
            self._seconds[node.parent] += self._seconds[node.index]
        self._all_seconds = self._seconds[0] or 1.0

    @property
    def headline(self) -> str:
        reached, matches = sum(stats.reached > 0 for stats in self._stats), self._coverage.matches
        played = f"{matches:,} match{'es' * (matches != 1)} of {self._coverage.job.name}"
        return f"{reached} of {len(self._stats)} nodes reached in {played}"

    def findings(self, view: View = "findings") -> list[Finding]:
        """The findings of a view. Each names only its cause: the top of a dead branch, or the deepest failing node."""
        nodes, stats = self.outline.nodes, self._stats
        if view == "findings":
            found = [
                finding for node in nodes for finding in self._findings_of(node) if not self._is_consequence(finding)
            ]
            order = (SWITCHING, NEVER_REACHED, NEVER_SUCCEEDED, NEVER_FINISHED)
            return sorted(found, key=lambda each: (order.index(each.kind), -stats[each.node.index].switches))
        if view == "control":
            acting = [n for n in nodes if n.kind in ("subtree", "action") and stats[n.index].in_control]
            acting.sort(key=lambda node: -stats[node.index].in_control)
            return [self._finding(CONTROL, n, _percent(self._control(n.index)), "in_control") for n in acting]
        slowest = sorted((n for n in nodes if stats[n.index].seconds > 0), key=lambda node: -stats[node.index].seconds)
        return [self._finding(TIME, n, self._cost(stats[n.index].seconds), "reached") for n in slowest[:_MAX_RANKED]]

    def reached(self, index: int) -> int:
        return self._stats[index].reached

    def findings_inside(self, view: View) -> Counter[int]:
        """For each call of a subtree, how many findings it holds."""
        found = [each for each in self.findings() if each.kind != NEVER_FINISHED] if view == "findings" else []
        above = (index for finding in found for index in self.outline.ancestors(finding.node.index))
        return Counter(index for index in above if self.outline.nodes[index].kind == "subtree")

    @staticmethod
    def color(kind: str, scheme: ColorScheme) -> str:
        colors = {NEVER_REACHED: scheme.bad, NEVER_FINISHED: scheme.faint, SWITCHING: scheme.kinds["decorator"]}
        return scheme.busy if kind == CONTROL else colors.get(kind, scheme.warning)

    def highlights(self, view: View, scheme: ColorScheme) -> dict[int, NodeHighlight]:
        if view == "findings":
            found = (finding for node in self.outline.nodes for finding in self._findings_of(node))
            return {
                node.index: NodeHighlight(self.color(kind, scheme), kind, 0.3 if kind == NEVER_FINISHED else 1)
                for kind, node, *_ in found
            }
        if view == "control":
            shares = {index: self._control(index) for index, stats in enumerate(self._stats) if stats.in_control}
            return {i: NodeHighlight(self.color(CONTROL, scheme), _percent(s), _strength(s)) for i, s in shares.items()}
        shares = {index: seconds / self._all_seconds for index, seconds in enumerate(self._seconds)}
        return {
            index: NodeHighlight(self.color(TIME, scheme), self._cost(self._seconds[index]), _strength(share))
            for index, share in shares.items()
            if share >= _MIN_SHARE
        }

    def picture(
        self, view: View = "findings", scheme: ColorScheme = LIGHT, direction: Direction = "auto"
    ) -> TreePicture:
        highlights = self.highlights(view, scheme)
        return TreePicture([self.outline], scheme, direction, highlights, f"{VIEWS[view]}. {self.headline}.")

    def _findings_of(self, node: OutlineNode) -> Iterator[Finding]:
        stats = self._stats[node.index]
        if not stats.reached:
            above = (self._stats[index] for index in self.outline.ancestors(node.index))
            example = next((each.examples.get("reached") for each in above if each.reached), None)
            yield Finding(NEVER_REACHED, node, "with all below it" if node.children else "", example)
        elif not stats.succeeded and stats.in_control:
            yield self._finding(NEVER_FINISHED, node, f"in control for {stats.in_control:,} ticks", "in_control")
        elif not stats.succeeded:
            text = f"failed {stats.failed:,} times" if stats.failed else f"skipped {stats.reached:,} times"
            yield self._finding(NEVER_SUCCEEDED, node, text, "failed" if stats.failed else "reached")
        if stats.switches:
            yield self._finding(SWITCHING, node, f"{stats.switches:,} times", "switches")

    def _is_consequence(self, finding: Finding) -> bool:
        """Whether another finding has the cause of this one."""
        node = finding.node
        if finding.kind == NEVER_REACHED:
            return node.parent >= 0 and not self._stats[node.parent].reached
        below = (each.kind for child in node.children for each in self._findings_of(self.outline.nodes[child]))
        return finding.kind != SWITCHING and finding.kind in below

    def _finding(self, kind: str, node: OutlineNode, text: str, example: str) -> Finding:
        return Finding(kind, node, text, self._stats[node.index].examples.get(example))

    def _control(self, index: int) -> float:
        return self._stats[index].in_control / self._ticks

    def _cost(self, seconds: float) -> str:
        micro = seconds / self._ticks * 1e6
        return f"{_percent(seconds / self._all_seconds)}, {micro:,.{0 if micro >= 100 else 1}f} µs a tick"


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{share:.1%}" if share >= 0.001 else "<0.1%"


def _strength(share: float) -> float:
    return 0.15 + 0.85 * float(min(max(share, 0), 1) ** 0.5)
