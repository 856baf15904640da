"""Tracing a node's result, halt or absence to its cause in one tick's visits."""

from collections.abc import Iterator
from itertools import pairwise

from bt_ai.captured_values import show
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.answer import Answer, AnswerLink, Words
from bt_ai.debug.node_visits import NodeVisit, visits_of
from bt_ai.outline import condition_words
from bt_ai.trace import ENTRIES, RESULTS, EventFilter, TraceEventKind

MOST_CAUSES = 4
_VERBS = {
    TraceEventKind.SUCCESS: "succeeded",
    TraceEventKind.FAILURE: "failed",
    TraceEventKind.RUNNING: "was running",
    TraceEventKind.SKIPPED: "was skipped",
    None: "was cut short by an error",
}


class Explainer:
    def __init__(self, look: AgentView, look_back: int, brief: bool = False) -> None:
        self._brief = brief
        self._look, self._nodes, self._look_back = look, look.outline.nodes, look_back
        visits = list(visits_of(look.trace).walk())[1:]
        self._ticks = {visit.node: visit for visit in visits if not visit.is_halt}
        self._halts = {visit.node: visit for visit in visits if visit.is_halt}

    def answer(self, node: int) -> Answer:
        subject = AnswerLink(self._nodes[node].title, self._nodes[node].key)
        paragraphs: list[Words] = []
        if visit := self._ticks.get(node):
            paragraphs.append([subject, *self._outcome(visit), "."])
            if visit.result is TraceEventKind.FAILURE and (other := self._last_unlike(node)):
                paragraphs.append(["It last went otherwise at ", other._when(), ", when it"])
                paragraphs[-1] += [*other._outcome(other._ticks[node]), "."]
            if (
                visit.entry is TraceEventKind.RESUME
                and visit.result is TraceEventKind.RUNNING
                and (start := self._start(node))
            ):
                paragraphs.append(
                    ["It has been running since ", AnswerLink(f"tick {start.tick}", tick=start.tick), "."]
                )
        if halt := self._halts.get(node):
            paragraphs.append([subject, *self._halting(halt), "."])
        if not paragraphs:
            paragraphs.append([subject, *self._absence(node), "."])
            if (last := self._last_seen(node)) and not any(
                isinstance(word, AnswerLink) and word.tick for word in paragraphs[0]
            ):
                then = last.answer(node).paragraphs[-2 if last._look.thought.error else -1]
                paragraphs.append(["It was last touched at ", last._when(), ", when it", *then[1:]])
        if self._look.thought.error:
            paragraphs.append([self._look.thought.error])
        return Answer(paragraphs)

    def overview(self) -> Answer:
        paragraphs: list[Words] = []
        waiting = [self._ticks[0]] if 0 in self._ticks else []
        before, fresh = self._look.earlier(), set()
        while waiting:
            visit = waiting.pop()
            node = self._nodes[visit.node]
            if self._is_headline(visit):
                if before and before.thought.tree == self._look.thought.tree:
                    results = self._results_under(visit.node)
                    if results.find(before.thought.log) != results.find(self._look.thought.log):
                        fresh.add(len(paragraphs))
                paragraphs.append([AnswerLink(node.title, node.key), *self._outcome(visit), "."])
            else:
                waiting += reversed(visit.ticked)
        return Answer(paragraphs, frozenset(fresh)) if paragraphs and not self._look.thought.error else self.answer(0)

    def _is_headline(self, visit: NodeVisit) -> bool:
        if visit.result is TraceEventKind.RUNNING:
            return not visit.ticked
        calls = [each for each in visit.walk() if self._nodes[each.node].kind == "subtree"]
        return calls[0] is visit if calls else visit.result is TraceEventKind.FAILURE

    def _name(self, node: int) -> AnswerLink:
        return AnswerLink(f"'{self._nodes[node].title}'", self._nodes[node].key)

    def _when(self) -> AnswerLink:
        return AnswerLink(f"tick {self._look.tick}", tick=self._look.tick)

    def _outcome(self, visit: NodeVisit) -> Words:
        """What follows the node's name: its result, and the deepest cause of it."""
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
        for decider in deciders[:MOST_CAUSES]:
            words += ["; ", *self._cause(decider)]
        more = len(deciders) - MOST_CAUSES
        return [*words[1:], *([f"; and {more} more did likewise"] if more > 0 else [])]

    def _deciders(self, visit: NodeVisit) -> list[NodeVisit]:
        """All children of a failed fallback had a say, as had the running ones of a parallel. Else the last one."""
        node, ticked = self._nodes[visit.node], visit.ticked
        if (
            node.flow == "fallback" and visit.result is TraceEventKind.FAILURE
        ) or visit.result is TraceEventKind.RUNNING:
            return [child for child in ticked if child.result is visit.result] or ticked[-1:]
        if node.flow == "sequence" and visit.result is TraceEventKind.SUCCESS:
            return ticked
        return [child for child in ticked if child.result is visit.result][-1:] or ticked[-1:]

    def _own_cause(self, visit: NodeVisit) -> str:
        node = self._nodes[visit.node]
        if visit.noted(TraceEventKind.FORCED):
            return ", because the debugger forced it to"
        if guards := visit.noted(TraceEventKind.GUARD):
            rule = f"{condition_words(guards[0].key)} {node.conditions.get(guards[0].key, '')}"
            disabled = node.disabled and guards[0].key == "_skipIf"
            return ", because it is disabled" if disabled else f', because of "{rule}"{self._values(visit)}'
        if reasons := visit.noted(TraceEventKind.REASON):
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
        reads = {names.get(read.key, read.key): read.value for read in visit.noted(TraceEventKind.READ)}
        return f" with {', '.join(f'{name} = {show(value)}' for name, value in reads.items())}" if reads else ""

    def _halting(self, halt: NodeVisit) -> Words:
        while halt.parent and halt.parent.is_halt:
            halt = halt.parent
        by = halt.parent
        if by is None or by.node < 0:
            return [" was halted from outside the tree"]
        words: Words = [" was halted by ", self._name(by.node)] if by.node != halt.node else [" was halted"]
        if own := self._own_cause(by):
            return [*words, own]
        before = [visit for visit in by.inner[: by.inner.index(halt)] if not visit.is_halt and visit.node != halt.node]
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

    def _absence(self, node: int) -> Words:
        path = [node, *self._look.outline.ancestors(node)]
        branch, gate = next(
            ((below, self._ticks[above]) for below, above in pairwise(path) if above in self._ticks),
            (node, None),
        )
        if gate is None:
            return [" did not run: the tree was not ticked"]
        parent, ticked = self._nodes[gate.node], gate.ticked
        if not ticked or (not parent.flow and self._own_cause(gate)):
            return [" did not run: ", self._name(gate.node), *self._outcome(gate)]
        last = ticked[-1]
        if parent.flow and last.node < branch:
            if parent.flow == "fallback":
                return [" was not reached: ", *self._priority(last, _VERBS.get(last.result, "ended"))]
            if last.result is TraceEventKind.RUNNING:
                return [" was not reached: ", self._name(last.node), ", which comes before it, was still running"]
            return [" did not run: ", *self._cause(last)]
        if (
            gate.entry is TraceEventKind.RESUME
            and (then := self._last_seen(branch, within=gate.node))
            and branch in then._ticks
        ):
            memory: Words = [" remembers its place, and went on at ", self._name(ticked[0].node)]
            words: Words = [
                self._name(gate.node),
                *(memory if ticked[0].node > branch else [" is done with that branch"]),
            ]
            return [" was passed over: ", *words, ". At ", then._when(), ", ", *then._cause(then._ticks[branch])]
        if parent.flow:
            return [
                " was passed over: ",
                self._name(gate.node),
                " remembers its place, and went on at ",
                self._name(ticked[0].node),
            ]
        return [
            " did not run: ",
            self._name(gate.node),
            f" went another way{self._values(gate)}, as ",
            *self._cause(ticked[0]),
        ]

    def _last_unlike(self, node: int) -> "Explainer | None":
        """The last earlier tick in which the node was ticked, and it or one below it had another result."""
        results = self._results_under(node)
        now = results.find(self._look.thought.log)
        other = next((look for look in self._past() if (then := results.find(look.thought.log)) and then != now), None)
        return Explainer(other, 0) if other else None

    def _start(self, node: int) -> AgentView | None:
        return next((look for look in self._past() if look.has(node, TraceEventKind.START)), None)

    def _results_under(self, node: int) -> EventFilter:
        """A filter for the results of the node and of all nodes below it."""
        end = node
        while self._nodes[end].children:
            end = self._nodes[end].children[-1]
        return EventFilter(range(node, end + 1), RESULTS)

    def _past(self) -> Iterator[AgentView]:
        for back in range(1, self._look_back + 1):
            look = self._look.earlier(back)
            if look is None or look.thought.tree != self._look.thought.tree:
                return
            yield look

    def _last_seen(self, node: int, within: int | None = None) -> "Explainer | None":
        """The last earlier tick that ticked or halted the node, going no further back than the start of `within`."""
        for look in self._past():
            if any(look.has(node, kind) for kind in (*ENTRIES, TraceEventKind.HALTING)):
                return Explainer(look, 0)
            if within is not None and look.has(within, TraceEventKind.START):
                break
        return None
