"""Leaves that give the results that they are told to, and log all that happens to them.

`gives="RRS"` is what a leaf returns on its first ticks, counted over all its runs. The last letter repeats.
"""

from collections import Counter

from py_trees.behaviour import Behaviour

import bt_ai
from bt_ai import Status

ENGINES = ["compiled", "py-trees"]
STATUSES = {"S": Status.SUCCESS, "F": Status.FAILURE, "R": Status.RUNNING, "K": bt_ai.SKIPPED}
LETTERS = {status: letter for letter, status in STATUSES.items()}
spies = bt_ai.Nodes()


class Actor:
    """The log has `a+` for an entry, `aR`, `aS` or `aF` for a tick, and `a-` for a halt."""

    def __init__(self):
        self.log = []
        self.ticks = Counter()

    def play(self, who, gives):
        letter = gives[min(self.ticks[who], len(gives) - 1)]
        self.ticks[who] += 1
        self.log.append(who + letter)
        return STATUSES[letter]

    @property
    def story(self):
        return " ".join(self.log)

    def open_runs(self):
        """The leaves that have entered and not left. An exit without an entry, or a second entry, fails the test."""
        entered = set()
        for who, what in ((entry[:-1], entry[-1]) for entry in self.log):
            assert (who in entered) != (what == "+"), self.story
            if what != "R":
                entered ^= {who}
        return entered


@spies.action
class Do:
    actor = None

    def tick(self, actor, who: str, gives: str = "S"):
        if self.actor is None:
            self.actor, self.who = actor, who
            actor.log.append(who + "+")
        if (status := actor.play(who, gives)) is not Status.RUNNING:
            self.actor = None
        return status

    def halt(self):
        self.actor.log.append(self.who + "-")
        self.actor = None


@spies.action
def generate(actor, who: str, gives: str = "S"):
    actor.log.append(who + "+")
    try:
        while (status := actor.play(who, gives)) is Status.RUNNING:
            yield
    except GeneratorExit:
        actor.log.append(who + "-")
        raise
    return status


@spies.action
class Behave(Behaviour):
    def __init__(self, name, agent, who: str, gives: str = "S"):
        super().__init__(name)
        self.actor, self.part = agent, (who, gives)

    def initialise(self):
        self.actor.log.append(self.part[0] + "+")

    def update(self):
        return self.actor.play(*self.part)

    def terminate(self, new_status):
        if new_status is Status.INVALID:
            self.actor.log.append(self.part[0] + "-")


@spies.action
def call(actor, who: str, gives: str = "S"):
    """A plain function, which knows nothing of entries and halts."""
    return actor.play(who, gives)


@spies.condition
def ask(actor, who: str, gives: str = "S") -> bool:
    return actor.play(who, gives) is Status.SUCCESS


@spies.action
def note(actor, value) -> bool:
    actor.log.append(value)
    return True


def do(who, gives="S", more=""):
    return f'<Do who="{who}" gives="{gives}" {more}/>'


def wrap(opening, *children):
    """`wrap('Repeat num_cycles="2"', child)` is that element around the child."""
    return f"<{opening}>{''.join(children)}</{opening.split()[0]}>"


def file_text(body, rest="", root='BTCPP_format="4"', **trees):
    others = "".join(f'<BehaviorTree ID="{name}">{tree}</BehaviorTree>\n' for name, tree in trees.items())
    main = f'<BehaviorTree ID="main">\n{body}\n</BehaviorTree>'
    return f'<root {root} main_tree_to_execute="main">\n{main}\n{others}{rest}</root>'


def build(body, engine="compiled", nodes=spies, **parts):
    """The body starts on line 3 of `tree.xml`."""
    return bt_ai.load(bt_ai.Document.parse(file_text(body, **parts), "tree.xml"), nodes, engine)


def start(body, engine="compiled", nodes=spies, blackboard=None, **parts):
    return build(body, engine, nodes, **parts).spawn(Actor(), "ann", blackboard=blackboard)


def run(brain, ticks=1, dt=0.1):
    """The results of some ticks, as letters."""
    return "".join(LETTERS[brain.tick(dt)] for _ in range(ticks))


def condition(gives):
    return f'<Ask who="q" gives="{gives}"/>'


def results_and_log(body, engine, ticks):
    """The results of some ticks, and the log of the leaves."""
    brain = start(body, engine)
    return run(brain, ticks), brain.agent.story
