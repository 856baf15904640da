"""What coverage has to say of a tree: a list of findings, and colours for its nodes."""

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
_LEAST_SHARE = 0.005
_MOST_RANKED = 12


class Finding(NamedTuple):
    kind: str
    node: OutlineNode
    text: str
    example: Example | None
    """For a node that was never reached, a tick in which the nearest node above it was."""


class TreeCoverage:
    """One tree of a coverage."""

    def __init__(self, coverage: Coverage, tree: int) -> None:
        self._coverage, self.outline, self._usage = coverage, coverage.outline(tree), coverage.usage[tree]
        self._ticks = max(self._usage[0].reached, 1)
        self._seconds = [usage.seconds for usage in self._usage]
        for node in reversed(self.outline.nodes[1:]):
            self._seconds[node.parent] += self._seconds[node.index]
        self._all_seconds = self._seconds[0] or 1.0

    @property
    def headline(self) -> str:
        reached, matches = sum(usage.reached > 0 for usage in self._usage), self._coverage.matches
        played = f"{matches:,} match{'es' * (matches != 1)} of {self._coverage.job.name}"
        return f"{reached} of {len(self._usage)} nodes reached in {played}"

    def findings(self, view: View = "findings") -> list[Finding]:
        """Each names only the node that matters: the top of a dead branch, the deepest that always fails."""
        nodes, usage = self.outline.nodes, self._usage
        if view == "findings":
            found = [finding for node in nodes for finding in self._flaws(node) if not self._follows(finding)]
            order = (SWITCHING, NEVER_REACHED, NEVER_SUCCEEDED, NEVER_FINISHED)
            return sorted(found, key=lambda each: (order.index(each.kind), -usage[each.node.index].switches))
        if view == "control":
            doers = [n for n in nodes if n.kind in ("subtree", "action") and usage[n.index].in_control]
            doers.sort(key=lambda node: -usage[node.index].in_control)
            return [self._finding(CONTROL, n, _percent(self._control(n.index)), "in_control") for n in doers]
        dearest = sorted((n for n in nodes if usage[n.index].seconds > 0), key=lambda node: -usage[node.index].seconds)
        return [self._finding(TIME, n, self._cost(usage[n.index].seconds), "reached") for n in dearest[:_MOST_RANKED]]

    def reached(self, index: int) -> int:
        return self._usage[index].reached

    def flaws_inside(self, view: View) -> Counter[int]:
        """For each call of a subtree, how many findings it holds."""
        flaws = [each for each in self.findings() if each.kind != NEVER_FINISHED] if view == "findings" else []
        above = (index for finding in flaws for index in self.outline.ancestors(finding.node.index))
        return Counter(index for index in above if self.outline.nodes[index].kind == "subtree")

    @staticmethod
    def color(kind: str, palette: ColorScheme) -> str:
        colors = {NEVER_REACHED: palette.bad, NEVER_FINISHED: palette.faint, SWITCHING: palette.kinds["decorator"]}
        return palette.busy if kind == CONTROL else colors.get(kind, palette.warning)

    def shades(self, view: View, palette: ColorScheme) -> dict[int, NodeHighlight]:
        if view == "findings":
            flaws = (finding for node in self.outline.nodes for finding in self._flaws(node))
            return {
                node.index: NodeHighlight(self.color(kind, palette), kind, 0.3 if kind == NEVER_FINISHED else 1)
                for kind, node, *_ in flaws
            }
        if view == "control":
            shares = {index: self._control(index) for index, usage in enumerate(self._usage) if usage.in_control}
            return {
                i: NodeHighlight(self.color(CONTROL, palette), _percent(s), _strength(s)) for i, s in shares.items()
            }
        shares = {index: seconds / self._all_seconds for index, seconds in enumerate(self._seconds)}
        return {
            index: NodeHighlight(self.color(TIME, palette), self._cost(self._seconds[index]), _strength(share))
            for index, share in shares.items()
            if share >= _LEAST_SHARE
        }

    def picture(
        self, view: View = "findings", palette: ColorScheme = LIGHT, direction: Direction = "auto"
    ) -> TreePicture:
        marks = self.shades(view, palette)
        return TreePicture([self.outline], palette, direction, marks, f"{VIEWS[view]}. {self.headline}.")

    def _flaws(self, node: OutlineNode) -> Iterator[Finding]:
        usage = self._usage[node.index]
        if not usage.reached:
            above = (self._usage[index] for index in self.outline.ancestors(node.index))
            example = next((each.examples.get("reached") for each in above if each.reached), None)
            yield Finding(NEVER_REACHED, node, "with all below it" if node.children else "", example)
        elif not usage.succeeded and usage.in_control:
            yield self._finding(NEVER_FINISHED, node, f"in control for {usage.in_control:,} ticks", "in_control")
        elif not usage.succeeded:
            text = f"failed {usage.failed:,} times" if usage.failed else f"skipped {usage.reached:,} times"
            yield self._finding(NEVER_SUCCEEDED, node, text, "failed" if usage.failed else "reached")
        if usage.switches:
            yield self._finding(SWITCHING, node, f"{usage.switches:,} times", "switches")

    def _follows(self, finding: Finding) -> bool:
        """Whether another finding has the cause of this one."""
        node = finding.node
        if finding.kind == NEVER_REACHED:
            return node.parent >= 0 and not self._usage[node.parent].reached
        below = (flaw.kind for child in node.children for flaw in self._flaws(self.outline.nodes[child]))
        return finding.kind != SWITCHING and finding.kind in below

    def _finding(self, kind: str, node: OutlineNode, text: str, example: str) -> Finding:
        return Finding(kind, node, text, self._usage[node.index].examples.get(example))

    def _control(self, index: int) -> float:
        return self._usage[index].in_control / self._ticks

    def _cost(self, seconds: float) -> str:
        micro = seconds / self._ticks * 1e6
        return f"{_percent(seconds / self._all_seconds)}, {micro:,.{0 if micro >= 100 else 1}f} µs a tick"


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.095 else f"{share:.1%}" if share >= 0.001 else "<0.1%"


def _strength(share: float) -> float:
    return 0.15 + 0.85 * float(min(max(share, 0), 1) ** 0.5)
