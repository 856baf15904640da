"""The `export` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bt_ai.cli.options import Force, NodeFiles
from bt_ai.cli.output import echo
from bt_ai.cli.why import open_recording
from bt_ai.errors import Error, SourceLocation, raise_errors


def export(
    source: Annotated[str, typer.Argument(metavar="FILE", help="A tree, shipped name, folder, recording or coverage.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .svg, .pdf or .dot file, or a folder.")],
    tree: Annotated[str | None, typer.Option(metavar="ID", help="The tree to draw, in place of the main one.")] = None,
    expand: Annotated[bool, typer.Option("--expand/--fold", help="Draw what is inside subtrees.")] = True,
    theme: Literal["light", "dark"] = "light",
    direction: Literal["auto", "top-down", "left-right"] = "auto",
    kind: Annotated[Literal["png", "svg", "pdf", "dot"], typer.Option("--format", help="For a folder.")] = "png",
    unit: Annotated[str | None, typer.Option(help="For a recording or a coverage: whose tree.")] = None,
    tick: Annotated[int | None, typer.Option(help="For a recording: the tick whose statuses to show.")] = None,
    show: Annotated[
        Literal["findings", "control", "time"] | None, typer.Option(help="For a coverage: what the colours mean.")
    ] = None,
    nodes: NodeFiles = None,
    force: Force = False,
) -> None:
    """Draw a tree, each tree file of a folder, or a unit's tree at one tick of a recording."""
    from bt_ai import overwrite_guard
    from bt_ai.checker.node_set_choice import best_nodes
    from bt_ai.debug.recording import is_recording
    from bt_ai.debug.tick_picture import picture_of
    from bt_ai.export.colors import DARK, LIGHT
    from bt_ai.export.picture import FORMATS, TreePicture
    from bt_ai.export.tree_selection import outlines_of
    from bt_ai.files import make_folder
    from bt_ai.match import plugins
    from bt_ai.plan.file_set import FileSet, open_library
    from bt_ai.plan.library import Library

    def save(picture: TreePicture, target: Path) -> None:
        overwrite_guard.require_replaceable(target, overwrite_guard.PICTURE, force)
        picture.save(target)
        echo(target)

    scheme = DARK if theme == "dark" else LIGHT
    if show or Path(source).suffix.lower() == ".btcov":
        from bt_ai.batches.coverage_file import Coverage
        from bt_ai.batches.coverage_findings import TreeCoverage

        coverage = Coverage.open(Path(source))
        tree_coverage = TreeCoverage(coverage, coverage.find_tree(tree, unit))
        save(tree_coverage.picture(show or "findings", scheme, direction), output)
        return
    if is_recording(Path(source)) or Path(source).suffix.lower() == ".btrec" or unit is not None or tick is not None:
        with open_recording(Path(source), unit, tick, nodes) as debugger:
            save(picture_of(debugger.require_view(), scheme, direction), output)
        return
    alternatives = plugins.node_sets(plugins.nodes_in(nodes or ()))

    def draw(library: Library, target: Path) -> None:
        picture = TreePicture(outlines_of(library, best_nodes(library, alternatives), tree, expand), scheme, direction)
        make_folder(target.parent)
        save(picture, target)

    def target_for(file: Path) -> Path:
        inside = folder.is_dir() and file.is_relative_to(folder)
        return output / (file.relative_to(folder) if inside else Path(file.name)).with_suffix(f".{kind}")

    folder = Path(source)
    names_a_picture = output.suffix.lower()[1:] in FORMATS and not output.is_dir()
    if not folder.is_dir() or tree or names_a_picture:
        library = open_library(source, tree)
        into_folder = output.is_dir() or (folder.is_dir() and not names_a_picture)
        draw(library, target_for(Path(library.document.file)) if into_folder else output)
        return
    sources = FileSet([folder])
    problems = list(sources.problems)
    if not (documents := [document for document in sources.documents if document.trees]) and not problems:
        raise Error("this folder holds no tree files", SourceLocation(source), "their names end in .xml")
    for document in documents:
        try:
            draw(sources.library(document), target_for(Path(document.file)))
        except Error as error:
            problems += error.problems
    raise_errors(problems)
