"""A workspace with one open file, whose nodes can be looked up by name."""

from bt_ai.authoring.workspace import Workspace
from bt_ai.plan.builder import build_plan
from tests.spies import spies


def shape(element):
    """`top(a b)`: each node by its name, else by its ID, else by its tag."""
    name = element.get("name") or element.get("ID") or element.tag
    return name + (f"({' '.join(map(shape, element.children))})" if element.children else "")


class Project:
    def __init__(self, path, nodes=spies):
        self.workspace, self.nodes = Workspace(), nodes
        self.workspace.project = path.parent
        self.document = self.workspace.open(path)
        self.original = self.document.text

    @property
    def plan(self):
        library = self.workspace.library(self.document)
        return build_plan(library, library.main(), self.nodes)

    @property
    def shape(self):
        return " ".join(map(shape, self.plan.definition.element.children))

    def __getitem__(self, name):
        return next(node for node in self.plan.nodes if node.name == name)

    def all(self, names):
        return [node for node in self.plan.nodes if node.name in names.split()]

    def tree(self, name):
        return self.workspace.library(self.document).trees[name]
