"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

ScenarioName = Annotated[str, Argument(metavar="SCENARIO", help="A TOML file, or a shipped name such as tanks-6x1.")]
NodeFiles = Annotated[
    list[Path] | None, Option("--nodes", metavar="FILE.py", help="A Python file that declares nodes. May be repeated.")
]
Engine = Annotated[Literal["compiled", "py-trees"], Option(help="Both play the same match.")]
Ticks = Annotated[int | None, Option(min=0, help="Stop after this many ticks, in place of the scenario's limit.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[
    bool, Option("--force", help="Let an output replace a file that is not an earlier output of its kind.")
]
