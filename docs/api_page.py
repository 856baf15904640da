"""Writes api.md from the docstrings of the public names. Run it as `python docs/api_page.py`."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import bt_ai
from bt_ai import shapes

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# Python API

The names that `import bt_ai` gives. `docs/api_page.py` generates this page.

A *job* is a generator that does a little of the work each time it is advanced. A colour is the text `#rrggbb` or
`#rrggbbaa`, and an empty one is not painted."""
SECTIONS = {
    "Loading and ticking": "load Tree Brain Blackboard Status SKIPPED Document check Problem Error TickError",
    "Writing nodes": "Nodes Context Child In Out InOut Expression AtLeast",
    "Debugging": "listen connect Debugger Breakpoint",
    "py_trees": "from_py_trees BrainBehaviour",
    "Worlds and matches": "World Setup Unit Rules Table Member Event SetupError Scenario Match",
}
SHAPES = "Frame Circle Box Line Text Dots Segments Group"
INTERNAL = (
    "make_ids_unique match_ids given_error unit_named tick_brains check_first_tick become intercept build_world_in"
)
"""Members that other parts of bt-ai call, and that users' programs should not."""
FROM_PY_TREES = {
    "Status": "py_trees' own `Status`: `SUCCESS`, `FAILURE`, `RUNNING` and `INVALID`.",
    "SKIPPED": "The result of a node that was skipped. It is `Status.INVALID`.",
}


def description(docstring: str | None) -> str:
    """A docstring as running text, without its examples."""
    text = re.split(r"\n\s*>>>", inspect.cleandoc(docstring or ""))[0]
    text, _, arguments = text.partition("Args:\n")
    return " ".join((text + re.sub(r"(?m)^    (\w+):", r"`\1`:", arguments)).split())


def signature(node: ast.FunctionDef) -> str:
    """The parameters with their defaults, as the source spells them."""
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return "(" + re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(node.args)) + ")"


def members(body: list[ast.stmt]) -> Iterator[tuple[str, str]]:
    """The public methods and properties of a class, and the attributes that have a docstring."""
    for node, following in zip(body, [*body[1:], None], strict=True):
        if isinstance(node, ast.FunctionDef):
            decorators = " ".join(map(ast.unparse, node.decorator_list))
            if node.name == "__init__":
                yield from (member for member in members(node.body) if member[1])
            elif not node.name.startswith("_") and not re.search("overload|setter", decorators):
                call = "" if "property" in decorators else signature(node)
                yield node.name + call, description(ast.get_docstring(node))
        elif isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(following, ast.Expr):
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target).removeprefix("self.")
            if isinstance(following.value, ast.Constant) and not name.startswith("_"):
                yield name, description(str(following.value.value))


def entry(name: str, value: Any) -> tuple[str, str, list[tuple[str, str]]]:
    """The heading, the description and the members of one public name."""
    if name in FROM_PY_TREES:
        return name, FROM_PY_TREES[name], []
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(value))).body
    if isinstance(node, ast.FunctionDef):
        return name + signature(node), description(ast.get_docstring(node)), []
    assert isinstance(node, ast.ClassDef)
    heading = name
    if is_dataclass(value) or hasattr(value, "__struct_fields__") or hasattr(value, "_fields"):
        parameters = inspect.signature(value).parameters.values()
        heading += f"({', '.join(str(each.replace(annotation=each.empty)) for each in parameters)})"
    for method in node.body:
        if isinstance(method, ast.FunctionDef) and method.name == "__init__" and name not in ("Tree", "Brain"):
            heading = name + signature(method)
    inherited = [row for base in value.__bases__ if _is_internal(base) for row in entry(base.__name__, base)[2]]
    rows = [row for row in members(node.body) if row[0].partition("(")[0] not in INTERNAL.split()]
    return heading, description(ast.get_docstring(node)), [*rows, *inherited]


def _is_internal(base: type) -> bool:
    """Whether a base class is bt-ai's own but has no entry, so that its members are listed with its subclass."""
    return base.__module__.startswith("bt_ai.") and base.__name__ not in bt_ai.__all__


def entries() -> Iterator[tuple[str, list[tuple[str, str, list[tuple[str, str]]]]]]:
    for title, names in SECTIONS.items():
        yield title, [entry(name, getattr(bt_ai, name)) for name in names.split()]
    yield "Shapes, in `bt_ai.shapes`", [entry(name, getattr(shapes, name)) for name in SHAPES.split()]


def page() -> str:
    lines = [INTRODUCTION]
    for title, found in entries():
        lines += ["", f"## {title}"]
        for heading, text, rows in found:
            lines += ["", f"### `{heading}`", "", textwrap.fill(text, 120, break_on_hyphens=False)]
            if rows:
                lines += ["", "| Member | Description |", "|---|---|"]
                lines += ["| " + " | ".join(c.replace("|", r"\|") for c in (f"`{n}`", t)) + " |" for n, t in rows]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
