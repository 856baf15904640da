"""Finding the nodes on the canvas that the checker's problems refer to."""

from collections import defaultdict

from ..model import OpenTrees
from ..widgets import basic, theme
from .scene import Scene


def problem_badges(trees: OpenTrees, scene: Scene) -> tuple[dict[int, tuple[str, str]], dict[int, str]]:
    """A badge and a text for each node that has a problem. A folded node gets the badges of those that it hides."""
    nodes, badges, texts = defaultdict(list), {}, {}
    for node in trees.plan.nodes if trees.plan and trees.problems else ():
        for line in range(node.element.attribute_text.count("\n") + 1):
            nodes[node.document.file, node.element.line + line].append(node)
    for problem in sorted(trees.problems, key=lambda problem: problem.severity == "error"):
        here = nodes.get((problem.place.file, problem.place.line), [])
        before = [n for n in here if (n.element.line, n.element.column) <= (problem.place.line, problem.place.column)]
        for node in (node for node in before if node.element is before[-1].element):
            color = theme.colors.bad if problem.severity == "error" else theme.colors.warning
            badges[node.index] = badges[scene.shown_for(node.index)] = "!", color
            texts[node.index] = basic.with_hint(problem)
    return badges, texts
