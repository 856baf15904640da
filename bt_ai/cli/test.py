"""The `test` command."""

import os
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from bt_ai.cli.options import Engine, Force, NodeFiles
from bt_ai.cli.output import echo
from bt_ai.errors import Error, SourceLocation


def test(
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="[FOLDER|FILE]...", help="By default the current folder.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE.xml", help="Write the results as JUnit XML.")] = None,
    recordings: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the recordings of failures here, not beside the tests.")
    ] = None,
    engine: Engine = "compiled",
    nodes: NodeFiles = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="A test hangs if one tick takes this long.")] = 30,
    force: Force = False,
) -> None:
    """Play the scenarios that state expectations. The exit status is 1 unless all pass."""
    from bt_ai import overwrite_guard
    from bt_ai.files import common_folder, write_bytes
    from bt_ai.testing.junit import junit_xml
    from bt_ai.testing.scenario_test import RECORDING_ENDING
    from bt_ai.testing.suite_runner import SuiteRunner

    if junit:
        overwrite_guard.require_output(junit, overwrite_guard.JUNIT, force)
    found, results = _find(sources or [Path()]), []
    tests: dict[Path, Path | None] = dict.fromkeys(found.values())
    if recordings:
        top = common_folder(found)
        for real, path in found.items():
            tests[path] = kept = recordings / real.relative_to(top).with_name(real.stem + RECORDING_ENDING)
            overwrite_guard.require_replaceable(kept, overwrite_guard.RECORDING, force)
    runner = SuiteRunner(nodes or (), engine, timeout, force)
    try:
        for path, recording in tests.items():
            results.append(result := runner.run(path, recording))
            echo(f"{result.status if result.status == 'passed' else result.status.upper():6}  {path}", flush=True)
            if result.report:
                echo(indent(result.report, "    "), flush=True)
    finally:
        runner.close()
        counts = Counter(result.status for result in results)
        tally = {"passed": counts["passed"], "failed": counts["failed"], "could not be run": counts["error"]}
        tally["not played"] = len(tests) - len(results)
        echo(", ".join(f"{count} {word}" for word, count in tally.items() if count) + ".")
        if junit and results:
            write_bytes(junit, junit_xml(results))
    raise typer.Exit(int(counts["passed"] < len(tests)))


def _find(sources: list[Path]) -> dict[Path, Path]:
    """The tests among the sources, each once: from its resolved path to the path as the user gave it."""
    from bt_ai.testing.discovery import tests_in

    found: dict[Path, Path] = {}
    for source in sources:
        if not os.path.exists(source):  # noqa: PTH110 - Path.exists raises on a name that is too long
            raise Error("there is no such file or folder", SourceLocation(str(source)))
        if not (paths := list(tests_in(source)) if source.is_dir() else [source]):
            raise Error(
                "this folder holds no test", SourceLocation(str(source)), "a test is a scenario with [[expect]] tables"
            )
        found |= {path.resolve(): path for path in paths}
    return found
