"""The differences between two versions of a tree, as pictures and as text."""

from difflib import SequenceMatcher, unified_diff
from itertools import takewhile
from pathlib import Path

from msgspec import structs

from bt_ai.captured_values import capture, show
from bt_ai.document.element import Element
from bt_ai.document.id_matching import carry_ids
from bt_ai.engine.tree import Tree
from bt_ai.export.colors import LIGHT, ColorScheme
from bt_ai.export.picture import NodeHighlight, TreePicture
from bt_ai.outline import Outline, OutlineNode


class TreeDiff:
    """The new tree, with what was removed put back where it stood. A branch without changes is folded into its top."""

    def __init__(self, old: Tree, new: Tree) -> None:
        self._old, self._new = old.outline, new.outline
        self._elements = _elements(old), _elements(new)
        carry_ids(self._elements[0][0], self._elements[1][0])
        by_id = {element.id: index for index, element in enumerate(self._elements[0])}
        self._old_index = {index: by_id[each.id] for index, each in enumerate(self._elements[1]) if each.id in by_id}
        self._new_index = {before: index for index, before in self._old_index.items()}
        self._changes: dict[int, tuple[str, str]] = {}
        """For a node of the new tree: added, changed or moved, and in what way."""
        self._removed: dict[int, list[tuple[int, int]]] = {}
        """Below a node of the new tree: each child that it has lost, and before which position."""
        for node in self._new.nodes:
            self._compare(node)

    def _compare(self, node: OutlineNode) -> None:
        if node.index not in self._old_index:
            self._changes[node.index] = "added", ""
            return
        before = self._old.nodes[self._old_index[node.index]]
        old, new = self._elements[0][before.index], self._elements[1][node.index]
        words = [f"{old.tag} → {new.tag}"] * (old.tag != new.tag)
        words += [
            f"{key}: {old.get(key, 'not set')} → {new.get(key, 'not set')}"
            for key in old.attributes | new.attributes
            if old.attributes.get(key) != new.attributes.get(key)
        ]
        if words:
            self._changes[node.index] = "changed", "; ".join(words) + ", and moved" * (node.index in self._changes)
        kept = [self._old_index.get(child, -1) for child in node.children]
        for how, start, end, first, last in SequenceMatcher(None, before.children, kept, False).get_opcodes():
            if how != "equal":
                self._changes |= dict.fromkeys(node.children[first:last], ("moved", ""))
                lost = [(child, first) for child in before.children[start:end] if child not in self._new_index]
                self._removed.setdefault(node.index, []).extend(lost)

    def pictures(self, scheme: ColorScheme = LIGHT) -> list[TreePicture]:
        """A picture for each tree or subtree that has a change of its own, however often it is called."""
        nodes, known = self._new.nodes, {node.tree for node in self._old.nodes}
        touched = {*self._changes, *(index for index, lost in self._removed.items() if lost)}
        tops: dict[str, int] = {}
        opened = {index for index in touched if self._removed.get(index) or index not in self._old_index}
        for index in sorted(touched):
            path = [index, *takewhile(lambda above: not nodes[above].tree, self._new.ancestors(index))]
            opened.update(path[1:])
            call = nodes[path[-1]].parent
            if call < 0 or call in self._old_index or nodes[call].tree not in known:
                tops.setdefault(nodes[call].tree if call >= 0 else self._new.name, path[-1])
        return [self._picture(name, top, opened, scheme) for name, top in (tops or {self._new.name: 0}).items()]

    def _picture(self, name: str, top: int, opened: set[int], scheme: ColorScheme) -> TreePicture:
        colors = {"added": scheme.good, "changed": scheme.warning, "moved": scheme.accent}
        nodes: list[OutlineNode] = []
        highlights = {}
        waiting = [(self._new.nodes[top], False, -1)]
        while waiting:
            node, removed, parent = waiting.pop()
            index, below = len(nodes), []
            if removed:
                highlights[index] = NodeHighlight(scheme.bad, "removed")
                below = [(self._old.nodes[child], True) for child in node.children if child not in self._new_index]
            elif node.index in opened or node.index == top:
                below = [(self._new.nodes[child], False) for child in node.children]
                for child, position in reversed(self._removed.get(node.index, [])):
                    below.insert(position, (self._old.nodes[child], True))
            if not removed and node.index in self._changes:
                kind, words = self._changes[node.index]
                highlights[index] = NodeHighlight(colors[kind], words or kind)
            details = node.details if removed or node.index not in self._old_index else []
            nodes.append(structs.replace(node, index=index, parent=parent, children=[], details=details))
            if parent >= 0:
                nodes[parent].children.append(index)
            waiting += [] if node.tree else [(*each, index) for each in reversed(below)]
        return TreePicture([Outline(name, nodes)], scheme, "left-right", highlights)


def _elements(tree: Tree) -> list[Element]:
    """An element for each node, with subtrees in place. A call also has the port defaults of its model."""
    defaults: dict[str, dict[str, str]] = {}
    for key, value in (tree.top_values | tree.local_values).items():
        scope, slash, name = key.rpartition("/")
        defaults.setdefault(scope + slash, {})[name] = show(capture(value))
    elements: list[Element] = []
    for node in tree.plan.nodes:
        given = defaults.get(node.children[0].scope.path, {}) if node.type.kind == "subtree" and node.children else {}
        own = {key: value for key, value in node.element.attributes.items() if key != "_description"}
        elements.append(Element(node.type.tag, attributes=({} if node.parent else defaults.get("", {})) | given | own))
        if node.parent:
            elements[node.parent.index].children.append(elements[-1])
    return elements


def text_difference(old: Tree, new: Tree) -> list[str]:
    """A unified diff of the main files, and of the included files of one name."""

    def texts(tree: Tree) -> dict[str, tuple[str, str]]:
        main, *included = tree.plan.library.documents
        found = {"": (Path(main.file).name, main.text)}
        for document in included:
            name = Path(document.file).name
            found[name] = name, found.get(name, ("", ""))[1] + document.text
        return found

    before, after, lines = texts(old), texts(new), list[str]()
    for key in before | after:
        (old_name, old_text), (new_name, new_text) = before.get(key, (key, "")), after.get(key, (key, ""))
        lines += unified_diff(old_text.splitlines(), new_text.splitlines(), old_name, new_name, n=2, lineterm="")
    return lines
