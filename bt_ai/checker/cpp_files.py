"""Checks of `--cpp` for includes, models, tree IDs and the rest of a file outside its nodes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from bt_ai import files
from bt_ai.builtin import BUILTIN
from bt_ai.checker.cpp_names import is_standard, name_problem, tree_id
from bt_ai.document.dialect import is_include
from bt_ai.document.document import Document
from bt_ai.document.element import COMMENT, Element
from bt_ai.errors import Problem, SourceLocation
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.library import Library

_DECLARATIONS = re.compile(r"\ufeff?(?:\s*<\?.*?\?>)*", re.DOTALL)
_PORT_TAGS = ("input_port", "output_port", "inout_port")


def file_problems(library: Library, nodes: Nodes) -> Iterator[Problem]:
    registered = {*nodes.types, *library.models, *(tag for tag, node in BUILTIN.items() if is_standard(node))}
    for document in library.documents:
        yield from _text_problems(document)
        yield from _model_problems(document)
        for element in filter(is_include, document.root.children):
            yield from _include_problems(document, element)
        for tree in document.trees:
            name, place = tree.get("ID"), document.location(tree, "ID")
            if reason := name_problem(name, registered):
                hint = f"rename it to {tree_id(name, registered)}"
                yield Problem(f"BehaviorTree.CPP refuses the tree ID '{name}', which {reason}", place, hint)
            elif not name and len(document.root.children) > 1:
                yield Problem("BehaviorTree.CPP needs an ID on this tree", place, 'add ID="name"')
    root, included = library.document.root, any(map(is_include, library.document.root.children))
    if included and len(library.document.trees) == 1 < len(library.trees) and not root.get("main_tree_to_execute"):
        message = "BehaviorTree.CPP 4.8 cannot tell the main tree from the included ones"
        yield Problem(message, library.document.location(root), "set main_tree_to_execute on <root>", "warning")


def _text_problems(document: Document) -> Iterator[Problem]:
    text = document.text
    if "<".encode(document.encoding) != b"<":
        yield Problem(
            f"BehaviorTree.CPP cannot read {document.encoding}", SourceLocation(document.file, 1), "save it as UTF-8"
        )
    start = _DECLARATIONS.match(text).end()  # type: ignore[union-attr]
    for found in re.compile(r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|=\s*"[^"]*"|(<\?)""", re.DOTALL).finditer(text, start):
        if found[1]:
            place = SourceLocation(document.file, text.count("\n", 0, found.start()) + 1)
            yield Problem("BehaviorTree.CPP reads <?...?> only at the very start of a file", place, "move it there")
    tail = COMMENT.sub("<!>", document.tail).rstrip("\0").strip()
    if tail and not tail.endswith(">"):
        place = SourceLocation(document.file, text.rstrip().count("\n") + 1)
        yield Problem("BehaviorTree.CPP refuses text after </root>", place, "remove it")


def _model_problems(document: Document) -> Iterator[Problem]:
    sections = [child for child in document.root.children if child.tag == "TreeNodesModel"]
    for section in sections[1:]:
        yield Problem("BehaviorTree.CPP takes one TreeNodesModel in a file", document.location(section), "join them")
    for entry in (entry for section in sections for entry in section.children if entry.tag == "SubTree"):
        if "ID" not in entry.attributes:
            yield Problem("BehaviorTree.CPP needs an ID on this model", document.location(entry), 'add ID="name"')
        for port in (port for port in entry.children if port.tag in _PORT_TAGS):
            name, place = port.get("name"), document.location(port, "name")
            if not name or name[0].isdigit() or name in ("name", "ID") or name_problem(name).startswith("has"):
                hint = "start it with a letter, and use letters, digits and underscores"
                yield Problem(f"BehaviorTree.CPP refuses the port name '{name}'", place, hint)


def _include_problems(document: Document, element: Element) -> Iterator[Problem]:
    name, place = element.get("path"), document.location(element)
    beside = (document.path.parent if document.path else Path()) / files.with_slashes(name)
    if element.tag != "include" or not name:
        yield Problem("BehaviorTree.CPP does not read this kind of include", place, 'write <include path="file.xml"/>')
    elif element.get("ros_pkg"):
        yield Problem("BehaviorTree.CPP reads ros_pkg only where it was built with ROS", place, severity="warning")
    elif not os.path.lexists(beside) and (shipped := files.shipped_trees().get(name.removesuffix(".xml"))):
        hint = f"copy {shipped.name} into the project, and include it by its path"
        yield Problem(f"BehaviorTree.CPP cannot find the shipped tree '{name}'", place, hint)
    elif "\\" in name:
        yield Problem("BehaviorTree.CPP finds a path with \\ only on Windows", place, "write /")
