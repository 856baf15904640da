"""Real files by other people, where a copy of them lies beside the checkout."""

from pathlib import Path

import pytest

import bt_ai
from bt_ai import Document
from bt_ai.authoring.workspace import Workspace
from bt_ai.match import plugins
from bt_ai.plan.file_set import FileSet

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
FILES = sorted(path for path in CORPUS.rglob("*") if path.suffix in (".xml", ".btproj"))
pytestmark = pytest.mark.skipif(not FILES, reason="there is no corpus")


def test_each_file_is_saved_byte_for_byte_and_one_changed_value_changes_one_line(tmp_path):
    for path in FILES:
        document = Document.open(path)
        document.save(tmp_path / "copy.xml")
        assert (tmp_path / "copy.xml").read_bytes() == path.read_bytes(), path
        element = [element for element in document.root.walk() if element.attributes][-1]
        document.set(element, next(iter(element.attributes)), "changed")
        lines = zip(path.read_bytes().split(b"\n"), document.to_bytes().split(b"\n"), strict=True)
        assert sum(old != new for old, new in lines) == 1, path


def test_the_checker_warns_only_of_the_one_branch_that_is_really_dead():
    together = [problem for project in CORPUS.iterdir() if project.is_dir() for problem in bt_ai.check(project)]
    alone = [problem for path in FILES for problem in bt_ai.check(path)]
    doubtful = [p for p in together + alone if p.severity == "warning" or p.message.startswith("unknown name")]
    assert {(Path(problem.place.file).name, problem.place.line) for problem in doubtful} == {("show_all.xml", 12)}


def test_a_robots_nodes_are_never_taken_for_a_shipped_worlds():
    own = bt_ai.Nodes()
    sets = plugins.node_sets(own)
    for source in [*(project for project in CORPUS.iterdir() if project.is_dir()), *FILES]:
        assert bt_ai.check(source, sets) == bt_ai.check(source, own), source


def test_the_studio_takes_the_same_trees_and_models_as_the_checker():
    def taken(library):
        ports = {tag: list(model.ports) for tag, model in (library.models | library.subtree_models).items()}
        return ports, {name: Path(tree.document.file).resolve() for name, tree in library.trees.items()}

    for project in (project.resolve() for project in CORPUS.iterdir() if project.is_dir()):
        workspace = Workspace()
        workspace.project = project
        for library in FileSet([project]).libraries():
            assert taken(workspace.library(workspace.open(library.document.file))) == taken(library)
