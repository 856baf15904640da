"""One file with all that it includes: the scope in which tree IDs are looked up."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from bt_ai import files
from bt_ai.document.dialect import is_include
from bt_ai.document.document import Document
from bt_ai.document.element import Element
from bt_ai.errors import Error, Place, Problem, Speller, choices
from bt_ai.nodes.declaration import NodeType
from bt_ai.plan.models import read_models

MAX_INCLUDE_DEPTH = 64
Opener = Callable[[Path], Document]
Finder = Callable[[str, Path, Place], Path]


class Definition(NamedTuple):
    name: str
    element: Element
    document: Document


class Library:
    """`opener` supplies included files, so that an editor can offer text that is not saved yet."""

    def __init__(self, document: Document, opener: Opener = Document.open, finder: Finder = files.find_tree) -> None:
        self.document = document
        self.documents: list[Document] = []
        self.trees: dict[str, Definition] = {}
        self.models: dict[str, NodeType] = {}
        self.subtree_models: dict[str, NodeType] = {}
        self.problems: list[Problem] = []
        self.complete = True
        """False where an include is missing, so that a tree which is not here may well exist."""
        self._opener, self._finder = opener, finder
        self._speller = Speller()
        self._seen: set[Path] = set()
        self._read(document, [])

    def main(self, name: str | None = None) -> Definition:
        """The tree that `name` or the file names, or the file's only one."""
        root = self.document.root
        if name := name or root.get("main_tree_to_execute"):
            return self.named(name, self.document)
        candidates, place = self.own_trees(), self.document.place(root)
        if not candidates:
            raise Error("the file holds no tree", place, 'add <BehaviorTree ID="main">')
        if len(candidates) > 1:
            hint = f"set main_tree_to_execute on <root> to one of {', '.join(tree.name for tree in candidates[:20])}"
            raise Error("the file does not say which tree is the main one", place, hint)
        return candidates[0]

    def named(self, name: str, asker: Document) -> Definition:
        if name not in self.trees:
            place = asker.place(asker.root, "main_tree_to_execute")
            raise Error(f"there is no tree '{name}'", place, choices(name, self.trees, "the trees"))
        return self.trees[name]

    def own_trees(self) -> list[Definition]:
        """The file's own trees or, for a project file that has none, all that it includes."""
        return [tree for tree in self.trees.values() if tree.document is self.document] or list(self.trees.values())

    def learn(self, models: Iterable[NodeType]) -> None:
        for model in models:
            (self.subtree_models if model.kind == "subtree" else self.models).setdefault(model.tag, model)

    def _read(self, document: Document, chain: list[Path]) -> None:
        if document.path:
            chain = [*chain, document.path.resolve()]
            self._seen.add(chain[-1])
        self.documents.append(document)
        self.learn(read_models(document))
        for element in document.root.children:
            if is_include(element):
                try:
                    self._include(document, element, chain)
                except Error as error:
                    self.problems += error.problems
                    self.complete = False
            elif element.tag not in ("BehaviorTree", "TreeNodesModel"):
                self._pass_over(document, element)
        trees = document.trees
        for element in trees:
            self._define(document, element, len(trees))

    def _pass_over(self, document: Document, element: Element) -> None:
        if hint := self._speller.suggest(element.tag, ["BehaviorTree", "TreeNodesModel", "include"]):
            self.problems.append(Problem(f"<{element.tag}> is ignored", document.place(element), hint, "warning"))

    def _include(self, document: Document, element: Element, chain: list[Path]) -> None:
        place = document.place(element)
        name = element.get("path") or element.get("src") or element.get("file")
        if not name:
            raise Error(f"<{element.tag}> names no file", place, 'add path="other.xml"')
        if package := element.get("ros_pkg"):
            raise Error(f"cannot look inside the ROS package '{package}'", place, "give a path from this file")
        path = self._finder(name, document.path.parent if document.path else Path(), place)
        if (real := path.resolve()) in chain:
            cycle = " -> ".join(link.name for link in [*chain[chain.index(real) :], real])
            raise Error(f"these files include each other in a cycle: {cycle}", place, "remove one of the includes")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise Error(f"includes are nested beyond the limit of {MAX_INCLUDE_DEPTH} files", place)
        if real not in self._seen:
            self._seen.add(real)
            self._read(self._opener(path), chain)

    def _define(self, document: Document, element: Element, trees_in_file: int) -> None:
        place: Place = document.place(element)
        name = element.get("ID")
        if not name:
            if trees_in_file > 1:
                self.problems.append(Problem("this tree has no ID", place, 'add ID="name"'))
            name = (document.path.stem if document.path else "main") + (f":{place.line}" if trees_in_file > 1 else "")
        if first := self.trees.get(name):
            hint = f"the first is at {first.document.place(first.element)}"
            self.problems.append(Problem(f"there are two trees with the ID '{name}'", place, hint))
        else:
            self.trees[name] = Definition(name, element, document)
