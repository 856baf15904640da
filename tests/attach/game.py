"""A game to attach to. Between its frames it evaluates each line of its input, and prints the result as JSON."""

import json
import queue
import sys
import threading

import py_trees

import bt_ai
from bt_ai import Status
from bt_ai.shapes import Circle, Frame

nodes = bt_ai.Nodes()


class Cat:
    def __init__(self, x):
        self.x, self.age, self.doing, self.sick = x, 0, "", False


@nodes.sense
def age(cat: Cat) -> int:
    return cat.age


@nodes.action
def do(cat: Cat, what: str, context: bt_ai.Context) -> Status:
    """Keep doing one thing."""
    if cat.sick:
        cat.sick = False
        raise ValueError("a hairball")
    cat.doing = what
    context.because("it feels like {what}", what=what)
    return Status.RUNNING


class Drain(py_trees.behaviour.Behaviour):
    def __init__(self):
        super().__init__("drain")
        self.board = self.attach_blackboard_client()
        self.board.register_key("battery", py_trees.common.Access.WRITE)
        self.board.battery = 1_000_000

    def update(self):
        self.board.battery -= 1
        self.feedback_message = f"{self.board.battery} left"
        return Status.RUNNING


def spawn(name):
    cats[name] = tree.spawn(Cat(10 * len(cats) + 10), name, blackboard={"hungry": False})


def resting(brain):
    return False


def picture():
    return Frame((100, 100), shapes)


def listen():
    for line in sys.stdin:
        questions.put(line)
    questions.put("sys.exit()")


tree, cats, frames, errors, shapes = bt_ai.load("cat.xml", nodes), {}, 0, [], [Circle(50, 50, 5, "#ffffff")]
spawn("tom")
spawn("kit")
root = py_trees.composites.Selector("robot", False, [py_trees.behaviours.Failure("docked"), Drain()])
robot, questions = py_trees.trees.BehaviourTree(root), queue.SimpleQueue()
listener = bt_ai.listen(robot, name=sys.argv[1], frame=picture, position=lambda cat: (getattr(cat, "x", 0), 5, 2))
threading.Thread(target=listen, daemon=True).start()
print(listener.port, flush=True)
while True:
    frames += 1
    for brain in [each for each in cats.values() if not resting(each)]:
        brain.agent.age += 1
        try:
            brain.tick(1 / 50)
        except bt_ai.TickError as error:
            errors.append(str(error))
    robot.tick()
    try:
        print(json.dumps(eval(questions.get(timeout=0.0005))), flush=True)
    except queue.Empty:
        continue
