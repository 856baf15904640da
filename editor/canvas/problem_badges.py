"""From the places of the checker's problems to the nodes on the canvas."""

from collections import defaultdict

from ..model.open_trees import Desk
from ..widgets import theme
from .scene import Scene


def problem_flags(desk: Desk, scene: Scene) -> tuple[dict[int, tuple[str, str]], dict[int, str]]:
    """A flag and a remark for each node that has a problem. A fold bears the flags of what it hides."""
    nodes, flags, remarks = defaultdict(list), {}, {}
    for node in desk.plan.nodes if desk.plan and desk.problems else ():
        for line in range(node.element.attribute_text.count("\n") + 1):
            nodes[node.document.file, node.element.line + line].append(node)
    for problem in sorted(desk.problems, key=lambda problem: problem.severity == "error"):
        here = nodes.get((problem.place.file, problem.place.line), [])
        before = [n for n in here if (n.element.line, n.element.column) <= (problem.place.line, problem.place.column)]
        for node in (node for node in before if node.element is before[-1].element):
            color = theme.colors.bad if problem.severity == "error" else theme.colors.warning
            flags[node.index] = flags[scene.shown_for(node.index)] = "!", color
            remarks[node.index] = f"{problem.message}; {problem.hint}" if problem.hint else problem.message
    return flags, remarks
