"""Explanations of a node's result, halt or absence, from the visits of one tick."""

from collections.abc import Iterator
from itertools import pairwise

from bt_ai.captured_values import show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.answer import Answer, AnswerLink, Words, tick_link
from bt_ai.debug.node_visits import NodeVisit, visits_of
from bt_ai.outline import condition_words
from bt_ai.trace import ENTRIES, RESULTS, EventFilter, TraceEventKind

MAX_CAUSES = 4
_VERBS = {
    TraceEventKind.SUCCESS: "succeeded",
    TraceEventKind.FAILURE: "failed",
    TraceEventKind.RUNNING: "was running",
    TraceEventKind.SKIPPED: "was skipped",
    None: "was cut short by an error",
}


class Explainer:
    """Explains the nodes of one tick. It searches up to `look_back` earlier ticks, and `brief` shortens long lists."""

    def __init__(self, view: AgentView, look_back: int, brief: bool = False) -> None:
        self._brief = brief
        self._view, self._nodes, self._look_back = view, view.outline.nodes, look_back
        visits = list(visits_of(view.trace).walk())[1:]
        self._visits = {visit.node: visit for visit in visits if not visit.is_halt}
        self._halts = {visit.node: visit for visit in visits if visit.is_halt}

    def answer(self, node: int) -> Answer:
        """Why the node gave its result, was halted or was not visited."""
        subject = AnswerLink(self._nodes[node].title, self._nodes[node].key)
        paragraphs: list[Words] = []
        if visit := self._visits.get(node):
            paragraphs.append([subject, *self._outcome(visit), "."])
            if visit.result is TraceEventKind.FAILURE and (other := self._last_different(node)):
                paragraphs.append(["It last ran differently at ", other._tick_link(), ", when it"])
                paragraphs[-1] += [*other._outcome(other._visits[node]), "."]
            continues = visit.entry is TraceEventKind.RESUME and visit.result is TraceEventKind.RUNNING
            if continues and (start := self._last_start(node)):
                paragraphs.append(["It has been running since ", tick_link(start.tick), "."])
        if halt := self._halts.get(node):
            paragraphs.append([subject, *self._why_halted(halt), "."])
        if not paragraphs:
            paragraphs.append([subject, *self._why_not_visited(node), "."])
            names_a_tick = any(isinstance(word, AnswerLink) and word.tick for word in paragraphs[0])
            if not names_a_tick and (last := self._last_seen(node)):
                then = last.answer(node).paragraphs[-2 if last._view.record.error else -1]
                paragraphs.append(["It was last visited at ", last._tick_link(), ", when it", *then[1:]])
        if self._view.record.error:
            paragraphs.append([self._view.record.error])
        return Answer(paragraphs)

    def overview(self) -> Answer:
        """A paragraph for each subtree, running leaf and failed branch."""
        paragraphs: list[Words] = []
        waiting = [self._visits[0]] if 0 in self._visits else []
        before, changed = self._view.earlier(), set()
        while waiting:
            visit = waiting.pop()
            node = self._nodes[visit.node]
            if self._is_headline(visit):
                if before and before.record.tree == self._view.record.tree:
                    results = self._results_under(visit.node)
                    if results.find(before.record.log) != results.find(self._view.record.log):
                        changed.add(len(paragraphs))
                paragraphs.append([AnswerLink(node.title, node.key), *self._outcome(visit), "."])
            else:
                waiting += reversed(visit.ticked)
        return Answer(paragraphs, frozenset(changed)) if paragraphs and not self._view.record.error else self.answer(0)

    def _is_headline(self, visit: NodeVisit) -> bool:
        """Whether the overview gives this visit a paragraph, in place of paragraphs for its children."""
        if visit.result is TraceEventKind.RUNNING:
            return not visit.ticked
        calls = [each for each in visit.walk() if self._nodes[each.node].kind == "subtree"]
        return calls[0] is visit if calls else visit.result is TraceEventKind.FAILURE

    def _name(self, node: int) -> AnswerLink:
        return AnswerLink(f"'{self._nodes[node].title}'", self._nodes[node].key)

    def _tick_link(self) -> AnswerLink:
        return tick_link(self._view.tick)

    def _outcome(self, visit: NodeVisit) -> Words:
        """The words after the node's name: its result, and the deepest cause of that."""
        verb = _VERBS.get(visit.result, "ended")
        if visit.result is TraceEventKind.RUNNING and visit.entry is TraceEventKind.START:
            verb = "started"
        if own := self._own_cause(visit):
            return [f" {verb}", own]
        return [f" {verb}", *([": ", *self._causes(visit)] if visit.ticked else [])]

    def _cause(self, visit: NodeVisit) -> Words:
        """A clause about the node that really decided, passing over parents that only hand its result on."""
        while (
            not self._own_cause(visit)
            and len(deciders := self._deciders(visit)) == 1
            and deciders[0].result is visit.result
        ):
            visit = deciders[0]
        return [self._name(visit.node), *self._outcome(visit)]

    def _causes(self, visit: NodeVisit) -> Words:
        deciders, words = self._deciders(visit), []
        if self._brief and len(deciders) > 2:
            return [f"all {len(deciders)} of its children did"]
        for decider in deciders[:MAX_CAUSES]:
            words += ["; ", *self._cause(decider)]
        more = len(deciders) - MAX_CAUSES
        return [*words[1:], *([f"; and {more} more did likewise"] if more > 0 else [])]

    def _deciders(self, visit: NodeVisit) -> list[NodeVisit]:
        """The children that caused the result: all of a failed fallback, all running ones, or else the last one."""
        node, ticked = self._nodes[visit.node], visit.ticked
        all_failed = node.flow == "fallback" and visit.result is TraceEventKind.FAILURE
        if all_failed or visit.result is TraceEventKind.RUNNING:
            return [child for child in ticked if child.result is visit.result] or ticked[-1:]
        if node.flow == "sequence" and visit.result is TraceEventKind.SUCCESS:
            return ticked
        return [child for child in ticked if child.result is visit.result][-1:] or ticked[-1:]

    def _own_cause(self, visit: NodeVisit) -> str:
        node = self._nodes[visit.node]
        if visit.events_of(TraceEventKind.FORCED):
            return ", because the debugger forced it to"
        if guards := visit.events_of(TraceEventKind.GUARD):
            rule = f"{condition_words(guards[0].key)} {node.conditions.get(guards[0].key, '')}"
            disabled = node.disabled and guards[0].key == "_skipIf"
            return ", because it is disabled" if disabled else f', because of "{rule}"{self._values(visit)}'
        if reasons := visit.events_of(TraceEventKind.REASON):
            return f", because {'; '.join(reason.reason for reason in reasons)}"
        if visit.ticked:
            return ""
        script = node.ports.get("code" if node.tag == "ScriptCondition" else "if" if node.children else "")
        script = script or (node.ports.get("condition") if node.tag == "EternalGuard" else "")
        values = self._values(visit)
        if script and values.startswith(f" with {script.strip().lstrip('!')} = "):
            return f", because {values.removeprefix(' with ')}"
        return f", because {script}{values}" if script else values

    def _values(self, visit: NodeVisit) -> str:
        names = {key: name for name, key in self._nodes[visit.node].keys.items()}
        reads = {names.get(read.key, read.key): read.value for read in visit.events_of(TraceEventKind.READ)}
        return f" with {', '.join(f'{name} = {show(value)}' for name, value in reads.items())}" if reads else ""

    def _why_halted(self, halt: NodeVisit) -> Words:
        while halt.parent and halt.parent.is_halt:
            halt = halt.parent
        by = halt.parent
        if by is None or by.node < 0:
            return [" was halted from outside the tree"]
        words: Words = [" was halted by ", self._name(by.node)] if by.node != halt.node else [" was halted"]
        if own := self._own_cause(by):
            return [*words, own]
        before = [
            visit for visit in by.children[: by.children.index(halt)] if not visit.is_halt and visit.node != halt.node
        ]
        if not before:
            return [*words, self._values(by)]
        if self._nodes[by.node].flow == "fallback":
            return [*words, ": ", *self._priority(before[-1], "took over")]
        return [*words, ": ", *self._cause(before[-1])]

    def _priority(self, winner: NodeVisit, verb: str) -> Words:
        cause, name = self._cause(winner), self._name(winner.node)
        if cause[0] != name:
            return [name, f", which has priority, {verb} (", *cause, ")"]
        return [name, f", which has priority, {verb}", *cause[2:]]

    def _why_not_visited(self, node: int) -> Words:
        path = [node, *self._view.outline.ancestors(node)]
        branch, ancestor = next(
            ((below, self._visits[above]) for below, above in pairwise(path) if above in self._visits),
            (node, None),
        )
        if ancestor is None:
            return [" did not run: the tree was not ticked"]
        parent, ticked = self._nodes[ancestor.node], ancestor.ticked
        if not ticked or (not parent.flow and self._own_cause(ancestor)):
            return [" did not run: ", self._name(ancestor.node), *self._outcome(ancestor)]
        last = ticked[-1]
        if parent.flow and last.node < branch:
            if parent.flow == "fallback":
                return [" was not reached: ", *self._priority(last, _VERBS.get(last.result, "ended"))]
            if last.result is TraceEventKind.RUNNING:
                return [" was not reached: ", self._name(last.node), ", which comes before it, was still running"]
            return [" did not run: ", *self._cause(last)]
        name = self._name(ancestor.node)
        resumed: Words = [name, " remembers its place, and went on at ", self._name(ticked[0].node)]
        then = self._last_seen(branch, within=ancestor.node) if ancestor.entry is TraceEventKind.RESUME else None
        if then and branch in then._visits:
            words: Words = resumed if ticked[0].node > branch else [name, " is done with that branch"]
            return [" was passed over: ", *words, ". At ", then._tick_link(), ", ", *then._cause(then._visits[branch])]
        if parent.flow:
            return [" was passed over: ", *resumed]
        return [" did not run: ", name, f" went another way{self._values(ancestor)}, as ", *self._cause(ticked[0])]

    def _last_different(self, node: int) -> "Explainer | None":
        """The last earlier tick in which the node was ticked, and it or one below it had another result."""
        results = self._results_under(node)
        now = results.find(self._view.record.log)
        other = next((view for view in self._past() if (then := results.find(view.record.log)) and then != now), None)
        return Explainer(other, 0) if other else None

    def _last_start(self, node: int) -> AgentView | None:
        return next((view for view in self._past() if view.has(node, TraceEventKind.START)), None)

    def _results_under(self, node: int) -> EventFilter:
        """A filter for the results of the node and of all nodes below it."""
        end = node
        while self._nodes[end].children:
            end = self._nodes[end].children[-1]
        return EventFilter(range(node, end + 1), RESULTS)

    def _past(self) -> Iterator[AgentView]:
        for back in range(1, self._look_back + 1):
            view = self._view.earlier(back)
            if view is None or view.record.tree != self._view.record.tree:
                return
            yield view

    def _last_seen(self, node: int, within: int | None = None) -> "Explainer | None":
        """The last earlier tick that ticked or halted the node, going no further back than the start of `within`."""
        for view in self._past():
            if any(view.has(node, kind) for kind in (*ENTRIES, TraceEventKind.HALTING)):
                return Explainer(view, 0)
            if within is not None and view.has(within, TraceEventKind.START):
                break
        return None
