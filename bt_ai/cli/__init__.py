"""The `bt-ai` command. Each command imports what it needs when it runs, so that the others start quickly."""

import io
import sys

import typer

from bt_ai import files
from bt_ai.cli import attach, batch, check, compare, export, new, nodes, run, studio, test, why
from bt_ai.cli.output import report
from bt_ai.errors import Error
from bt_ai.signals import exit_on_stop_signal

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(studio.demo)
for _module in (studio, run, check, export, nodes, why, test, batch, compare, attach, new):
    app.command()(getattr(_module, _module.__name__.rpartition(".")[2]))  # a module's command has its name


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        with exit_on_stop_signal():
            app(arguments, prog_name="bt-ai")
    except Error as error:
        report(error)
        sys.exit(1)
    except OSError as error:  # a folder that may not be entered, a name that is too long, a full disk
        report(files.explain(error))
        sys.exit(1)
