"""The command that judges scenarios: `test`."""

import os
from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from bt_ai.cli.exporting import spare_trees
from bt_ai.cli.options import Engine, NodeFiles
from bt_ai.errors import Error, Place


def test(
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="[FOLDER|FILE]...", help="By default the present folder.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE.xml", help="Write the results as JUnit XML.")] = None,
    recordings: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep the recordings of failures here, not beside the tests.")
    ] = None,
    engine: Engine = "compiled",
    nodes: NodeFiles = None,
) -> None:
    """Play the scenarios that state expectations. The exit status is 1 unless all pass."""
    from bt_ai.files import common_folder, write_bytes
    from bt_ai.trials.junit import junit_xml
    from bt_ai.trials.testing import RECORDING_ENDING, run_test

    if junit:
        spare_trees(junit)
    tests, verdicts = _find(sources or [Path()]), []
    top = common_folder(tests) if recordings else ""
    try:
        for real, path in tests.items():
            kept = recordings and recordings / real.relative_to(top).with_name(real.stem + RECORDING_ENDING)
            verdicts.append(verdict := run_test(path, nodes or (), engine, kept))
            print(f"{verdict.status if verdict.status == 'passed' else verdict.status.upper():6}  {path}", flush=True)
            if verdict.report:
                print(indent(verdict.report, "    "), flush=True)
    finally:
        counts = Counter(verdict.status for verdict in verdicts)
        tally = {"passed": counts["passed"], "failed": counts["failed"], "could not be judged": counts["error"]}
        tally["not played"] = len(tests) - len(verdicts)
        print(", ".join(f"{count} {word}" for word, count in tally.items() if count) + ".")
        if junit:
            write_bytes(junit, junit_xml(verdicts))
    raise typer.Exit(int(counts["passed"] < len(tests)))


def _find(sources: list[Path]) -> dict[Path, Path]:
    """Each test once: by its real path, the path that the user knows."""
    from bt_ai.trials.discovery import tests_in

    found: dict[Path, Path] = {}
    for source in sources:
        if not os.path.exists(source):  # noqa: PTH110 - Path.exists raises on a name that is too long
            raise Error("there is no such file or folder", Place(str(source)))
        if not (paths := list(tests_in(source)) if source.is_dir() else [source]):
            raise Error("this folder holds no test", Place(str(source)), "a test is a scenario with [[expect]] tables")
        found |= {path.resolve(): path for path in paths}
    return found
