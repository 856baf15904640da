"""Why a node did or did not run, in plain words."""

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.answer import Answer, Words, tick_link
from bt_ai.debug.explainer import MAX_CAUSES, Explainer
from bt_ai.debug.recording import Recording

LOOK_BACK_TICKS = 3000


def why(view: AgentView, node: int, look_back: int = LOOK_BACK_TICKS) -> Answer:
    """Why the node at that index gave its result, was halted or was not visited."""
    return Explainer(view, look_back).answer(node)


def overview(view: AgentView) -> Answer:
    """What the agent does and why, and why each other branch that it tried failed."""
    return Explainer(view, 0, brief=True).overview()


def why_no_record(recording: Recording, agent: str, tick: int) -> Answer:
    """Why the recording has no record of that agent in that tick."""
    header = recording.header
    words: Words = [f"{agent} did not tick, or was not being recorded."]
    if (death := header.dead_since(agent, tick)) is not None:
        words = [f"{agent} is dead, since ", tick_link(death)]
        world_tick = recording.world_tick(death)
        causes = [event.text for event in world_tick.events if agent in event.units[:1]] if world_tick else []
        words += [f": {'; '.join(causes[-MAX_CAUSES:])}." if causes else "."]
        words += [" It last ticked at ", tick_link(death - 1), "."] if death else []
    elif header.outcome and tick == header.last_tick:
        words = [f"The match is over: {header.outcome}."]
        words += [" The agents last ticked at ", tick_link(tick - 1), "."] if tick else []
    elif header.scenario and any(each.name == agent and each.first_tree < 0 for each in header.agents):
        words = [f"{agent} has no tree."]
    return Answer([words])


def nearby_events(view: AgentView) -> Answer:
    """The world's events that concern the agent, from the steps just before and just after this tick."""
    paragraphs: list[Words] = []
    before: Words = ["After ", tick_link(view.tick - 1), ": "]
    for tick, opening in ((view.tick, before), (view.tick + 1, ["After this tick: "])):
        world_tick = view.recording.world_tick(tick)
        if world_tick and (texts := [event.text for event in world_tick.events if view.agent in event.units]):
            paragraphs.append([*opening, "; ".join(texts[:MAX_CAUSES]), "."])
    return Answer(paragraphs)


def why_named(view: AgentView, name: str) -> str:
    """The answer for each node of that name. Where there are several, each starts with the node's location."""
    nodes, answers = view.outline.require(name), []
    visited = view.trace.statuses()

    def distance(index: int) -> int:
        return sum(each not in visited for each in (index, *view.outline.ancestors(index)))

    for node in sorted(nodes, key=lambda node: distance(node.index)):
        where = f"In {node.scope.rstrip('/') or view.outline.name}, line {node.line}: " if len(nodes) > 1 else ""
        answers.append(f"{where}{why(view, node.index)}")
    return "\n\n".join(answers)
