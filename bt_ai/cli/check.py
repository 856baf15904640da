"""The `check` command."""

import os
import sys
from typing import Annotated

import typer

from bt_ai.cli.options import AsJson, NodeFiles
from bt_ai.cli.output import echo, print_json


def check(
    sources: Annotated[list[str], typer.Argument(metavar="FILE...", help="Tree files, folders or shipped names.")],
    nodes: NodeFiles = None,
    as_json: AsJson = False,
    cpp: Annotated[bool, typer.Option("--cpp", help="Also report what BehaviorTree.CPP would not load.")] = False,
) -> None:
    """Report errors and likely mistakes. The exit status is 1 if there are errors."""
    from bt_ai.checker.check import check as find_problems
    from bt_ai.match import plugins

    own = plugins.nodes_in(nodes or ())
    problems = find_problems(sources, own, cpp) and find_problems(
        sources, plugins.node_sets(own, filter(os.path.exists, sources)), cpp
    )
    errors = sum(problem.severity == "error" for problem in problems)
    if as_json:
        print_json(
            [
                {"file": p.place.file, "line": p.place.line, "column": p.place.column}
                | {"severity": p.severity, "message": p.message, "hint": p.hint}
                for p in problems
            ]
        )
    else:
        for problem in problems:
            echo(problem)
        counts = {"error": errors, "warning": len(problems) - errors}
        summary = " and ".join(f"{count} {word}{'s' * (count > 1)}" for word, count in counts.items() if count)
        print(f"{summary or 'No problems'} found.", file=sys.stderr)
    raise typer.Exit(1 if errors else 0)
