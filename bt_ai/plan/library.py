"""`Library`: the trees and models of one file and of all that it includes."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bt_ai import files
from bt_ai.document.dialect import is_call, is_include
from bt_ai.document.document import Document
from bt_ai.document.element import COMMENT, Element
from bt_ai.errors import Error, Problem, SourceLocation, SpellingSuggester, choices
from bt_ai.nodes.declaration import NodeType
from bt_ai.plan.includes import Finder, included_file
from bt_ai.plan.node_models import models_in

MAX_INCLUDE_DEPTH = 64
Opener = Callable[[Path], Document]


class TreeDefinition(NamedTuple):
    name: str
    element: Element
    document: Document


def tree_name(document: Document, tree: Element) -> str:
    """A tree's ID or, where it has none, a name made from its file."""
    if name := tree.get("ID"):
        return name
    return (document.path.stem if document.path else "main") + (f":{tree.line}" if len(document.trees) > 1 else "")


def calls_in(tree: Element) -> Iterator[Element]:
    return filter(is_call, tree.walk())


class Library:
    """The trees and models that a file can use. `opener` reads included files, so an editor can give unsaved text."""

    def __init__(
        self,
        document: Document,
        opener: Opener = Document.open,
        finder: Finder = files.find_tree,
        projects: Collection[Path] = (),
    ) -> None:
        self.document = document
        self.origin = document.path
        """The file or folder from which `open_library` reads it again."""
        self.documents: list[Document] = []
        """The file, what it includes, and the files of its folder from which it takes trees or their ports."""
        self.neighbours: Collection[str] = ()
        """The IDs of all trees in its folder or project, which it could call."""
        self.borrowed: set[str] = set()
        """The IDs of the trees that it takes from files that it does not include."""
        self.trees: dict[str, TreeDefinition] = {}
        self.models: dict[str, NodeType] = {}
        self.subtree_models: dict[str, NodeType] = {}
        self.problems: list[Problem] = []
        self.complete = True
        """False if an include is missing, in which case an unknown tree may be in that file."""
        self._opener, self._finder, self._projects = opener, finder, projects
        self._speller = SpellingSuggester()
        self._seen: set[Path] = set()
        self._read(document, [])

    def main(self, name: str | None = None) -> TreeDefinition:
        """The tree that `name` or the file names, or the file's only one."""
        root = self.document.root
        if name := name or root.get("main_tree_to_execute"):
            return self.named(name, self.document)
        candidates, place = self.own_trees(), self.document.location(root)
        if not self.document.trees:  # a project file: the files that it lists may say
            named = {document.root.get("main_tree_to_execute") for document in self.documents}
            candidates = [tree for tree in candidates if tree.name in named] or candidates
        if not candidates:
            raise Error("the file holds no tree", place, 'add <BehaviorTree ID="main">')
        if len(candidates) > 1:
            hint = f"set main_tree_to_execute on <root> to one of {', '.join(tree.name for tree in candidates[:20])}"
            raise Error("the file does not say which tree is the main one", place, hint)
        return candidates[0]

    def named(self, name: str, asker: Document) -> TreeDefinition:
        if name not in self.trees:
            place = asker.location(asker.root, "main_tree_to_execute")
            raise Error(f"there is no tree '{name}'", place, choices(name, self.trees, "the trees"))
        return self.trees[name]

    def own_trees(self) -> list[TreeDefinition]:
        """The file's own trees or, for a project file that has none, all that it includes."""
        return [tree for tree in self.trees.values() if tree.document is self.document] or list(self.trees.values())

    def learn(self, models: Iterable[NodeType]) -> None:
        for model in models:
            (self.subtree_models if model.kind == "subtree" else self.models).setdefault(model.tag, model)

    def borrow(self, tree: TreeDefinition, home: "Library") -> None:
        """Take a tree from a file that is not included, with that file's models and mistakes."""
        self.trees[tree.name] = tree
        self.borrowed.add(tree.name)
        self.add_documents(home.documents)
        self.learn(home.models.values())
        if model := home.subtree_models.get(tree.name):
            self.learn([model])
        self.problems += [problem for problem in home.problems if problem not in self.problems]
        self.complete &= home.complete

    def add_documents(self, documents: Iterable[Document]) -> None:
        self.documents = list(dict.fromkeys([*self.documents, *documents]))

    def note_duplicate(self, tree: TreeDefinition) -> None:
        first, place = self.trees[tree.name], tree.document.location(tree.element)
        hint = f"the first is at {first.document.location(first.element)}"
        self.problems.append(Problem(f"there are two trees with the ID '{tree.name}'", place, hint))

    def _read(self, document: Document, chain: list[Path]) -> None:
        if document.path:
            chain = [*chain, document.path.resolve()]
            self._seen.add(chain[-1])
        self.documents.append(document)
        self.learn(models_in(document))
        for element in document.root.children:
            if is_include(element):
                try:
                    self._include(document, element, chain)
                except Error as error:
                    self.problems += error.problems
                    self.complete = False
            elif element.tag not in ("BehaviorTree", "TreeNodesModel"):
                self._warn_of_ignored(document, element)
        self._warn_of_ignored_tail(document)
        trees = document.trees
        for element in trees:
            self._define(document, element, len(trees))

    def _warn_of_ignored(self, document: Document, element: Element) -> None:
        if hint := self._speller.suggest(element.tag, ["BehaviorTree", "TreeNodesModel", "include"]):
            self.problems.append(Problem(f"<{element.tag}> is ignored", document.location(element), hint, "warning"))

    def _warn_of_ignored_tail(self, document: Document) -> None:
        tail = COMMENT.sub(lambda comment: " " * len(comment[0]), document.tail)
        if spare := re.search(r"<(\w[^\s<>/]*)", tail):
            line = document.text.count("\n", 0, len(document.text) - len(tail) + spare.start()) + 1
            message, hint = f"<{spare[1]}> is ignored, since it stands after </root>", "move it inside, or remove it"
            self.problems.append(Problem(message, SourceLocation(document.file, line), hint, "warning"))

    def _include(self, document: Document, element: Element, chain: list[Path]) -> None:
        place = document.location(element)
        path = included_file(document, element, self._finder, self._projects)
        if (real := path.resolve()) in chain:
            cycle = " -> ".join(link.name for link in [*chain[chain.index(real) :], real])
            raise Error(f"these files include each other in a cycle: {cycle}", place, "remove one of the includes")
        if len(chain) > MAX_INCLUDE_DEPTH:
            raise Error(f"includes are nested beyond the limit of {MAX_INCLUDE_DEPTH} files", place)
        if real not in self._seen:
            self._seen.add(real)
            self._read(self._opener(path), chain)

    def _define(self, document: Document, element: Element, trees_in_file: int) -> None:
        if not element.get("ID") and trees_in_file > 1:
            self.problems.append(Problem("this tree has no ID", document.location(element), 'add ID="name"'))
        tree = TreeDefinition(tree_name(document, element), element, document)
        if self.trees.setdefault(tree.name, tree) is not tree:
            self.note_duplicate(tree)
