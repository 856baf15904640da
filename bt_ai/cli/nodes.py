"""The `nodes` command."""

from pathlib import Path
from typing import Annotated

import typer

from bt_ai.cli.options import Force, NodeFiles
from bt_ai.cli.output import echo, print_table
from bt_ai.errors import Error, SourceLocation


def nodes(
    world: Annotated[str | None, typer.Option(help="Only this world's nodes, beside the built-in ones.")] = None,
    files: NodeFiles = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write a TreeNodesModel for Groot2 (.xml) or a reference (.md)."),
    ] = None,
    force: Force = False,
) -> None:
    """List the nodes and senses that trees can use."""
    from bt_ai import overwrite_guard
    from bt_ai.export.node_reference import markdown, models, reference_sections
    from bt_ai.files import write_bytes
    from bt_ai.match import plugins

    worlds = {name: plugins.find_world(name).nodes for name in ([world] if world else plugins.installed_worlds())}
    sections = reference_sections(worlds, plugins.nodes_in(files or ()))
    formats = {".xml": (models, overwrite_guard.NODE_MODEL), ".md": (markdown, overwrite_guard.NODE_REFERENCE)}
    if output is None:
        for section in sections:
            rows = [(sense.name, "sense", _first_sentence(sense.description)) for sense in section.senses]
            rows += [(node.tag, node.kind, _first_sentence(node.description)) for node in section.nodes]
            print_table([f"[{section.title}]", "", ""], rows)
            echo()
    elif output.suffix.lower() in formats:
        writer, kind = formats[output.suffix.lower()]
        overwrite_guard.require_replaceable(output, kind, force)
        write_bytes(output, writer(sections).encode())
    else:
        raise Error("cannot tell which kind of file to write", SourceLocation(str(output)), "end it in .xml or .md")


def _first_sentence(text: str) -> str:
    return text.split("\n")[0].split(". ")[0].removesuffix(".")
