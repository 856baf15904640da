"""Why a node did or did not run, in plain words."""

from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.answer import Answer, AnswerLink, Words
from bt_ai.debug.explainer import MOST_CAUSES, Explainer
from bt_ai.debug.recording import Recording

LOOK_BACK_TICKS = 3000


def why(look: AgentView, node: int, look_back: int = LOOK_BACK_TICKS) -> Answer:
    return Explainer(look, look_back).answer(node)


def overview(look: AgentView) -> Answer:
    """What the agent does and why, and why each branch that it tried came to nothing."""
    return Explainer(look, 0, brief=True).overview()


def why_silent(recording: Recording, agent: str, tick: int) -> Answer:
    """Why there is no thought of that agent in that tick."""
    header = recording.header
    words: Words = [f"{agent} did not think in this tick, or was not being watched."]
    if (death := header.dead_since(agent, tick)) is not None:
        words = [f"{agent} is dead, since ", AnswerLink(f"tick {death}", tick=death)]
        moment = recording.moment(death)
        causes = [event.text for event in moment.events if agent in event.units[:1]] if moment else []
        words += [f": {'; '.join(causes[-MOST_CAUSES:])}." if causes else "."]
        words += [" It last thought at ", AnswerLink(f"tick {death - 1}", tick=death - 1), "."] if death else []
    elif header.outcome and tick == header.last_tick:
        words = [f"The match is over: {header.outcome}."]
        words += [" Its last thoughts were at ", AnswerLink(f"tick {tick - 1}", tick=tick - 1), "."] if tick else []
    elif header.scenario and any(each.name == agent and each.first_tree < 0 for each in header.agents):
        words = [f"{agent} has no tree."]
    return Answer([words])


def happenings(look: AgentView) -> Answer:
    """The agent's events in the world's steps before and after a tick. Those before stem from the tick before."""
    paragraphs: list[Words] = []
    before: Words = ["After ", AnswerLink(f"tick {look.tick - 1}", tick=look.tick - 1), ": "]
    for tick, opening in ((look.tick, before), (look.tick + 1, ["After this tick: "])):
        moment = look.recording.moment(tick)
        if moment and (texts := [event.text for event in moment.events if look.agent in event.units]):
            paragraphs.append([*opening, "; ".join(texts[:MOST_CAUSES]), "."])
    return Answer(paragraphs)


def why_named(look: AgentView, name: str) -> str:
    """The answer for each node of that name. Where there are several, each says where it stands."""
    nodes, answers = look.outline.require(name), []
    touched = look.trace.statuses()

    def distance(index: int) -> int:
        return sum(each not in touched for each in (index, *look.outline.ancestors(index)))

    for node in sorted(nodes, key=lambda node: distance(node.index)):
        where = f"In {node.scope.rstrip('/') or look.outline.name}, line {node.line}: " if len(nodes) > 1 else ""
        answers.append(f"{where}{why(look, node.index)}")
    return "\n\n".join(answers)
