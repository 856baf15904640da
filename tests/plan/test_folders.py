"""Trees and models that a file takes from the other files of its folder or project."""

from pathlib import Path

import pytest

import bt_ai
from bt_ai.authoring.renaming import rename_tree
from bt_ai.authoring.workspace import Workspace
from bt_ai.debug import stored_trees
from bt_ai.match import plugins
from bt_ai.plan.file_set import open_library
from bt_ai.plan.node_models import write_models


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("AMENT_PREFIX_PATH", raising=False)

    def write(name, rest="", **trees):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True, parents=True)
        body = "".join(f'<BehaviorTree ID="{tree}">{node}</BehaviorTree>' for tree, node in trees.items())
        path.write_text(f'<root BTCPP_format="4">{body}{rest}</root>' if name[-11:] != "package.xml" else rest)

    return write


YES = "<AlwaysSuccess/>"


def call(name):
    return f'<SubTree ID="{name}"/>'


def model(tag, *ports, kind="Action"):
    listed = "".join(f"<input_port {port}/>" for port in ports)
    return f'<TreeNodesModel><{kind} ID="{tag}">{listed}</{kind}></TreeNodesModel>'


def messages(*sources):
    return [problem.message for problem in bt_ai.check(sources, plugins.node_sets(bt_ai.Nodes()))]


def in_the_studio(project, file):
    workspace = Workspace()
    workspace.project = Path(project).resolve()
    return workspace.library(workspace.open(file))


def home(library, tree):
    return Path(library.trees[tree].document.file).resolve().relative_to(Path.cwd()).as_posix()


def test_trees_of_one_folder_call_each_other_without_an_include(write):
    write("a.xml", a=call("b"))
    write("deep/b.xml", b=call("c"))
    write("c.xml", c=YES)
    assert messages(".") == []
    for library in (open_library(".", "a"), open_library("."), in_the_studio(".", "a.xml")):
        assert (library.main().name, home(library, "c"), library.problems) == ("a", "c.xml", [])
    assert messages("a.xml") == ["unknown subtree 'b'"]


def test_the_nearest_of_two_trees_with_one_id_is_called(write):
    for folder in ("old", "new"):
        write(f"{folder}/main.xml", **{folder: call("part")})
        write(f"{folder}/parts/part.xml", part=YES)
    assert messages(".") == []
    for library in (open_library(".", "old"), in_the_studio(".", "old/main.xml")):
        assert home(library, "part") == "old/parts/part.xml"


def test_two_trees_that_are_equally_near_are_an_error_unless_a_project_lists_one(write):
    write("a.xml", a=call("part"))
    write("b.xml", part=YES)
    write("c.xml", part=YES)
    assert messages(".") == ["'part' is a tree of both b.xml and c.xml"]
    with pytest.raises(bt_ai.Error, match="both"):
        open_library(".", "part")
    write("all.btproj", '<include path="a.xml"/><include path="c.xml"/>')
    assert messages(".") == []
    for library in (open_library(".", "a"), open_library("all.btproj"), in_the_studio("all.btproj", "a.xml")):
        assert (home(library, "part"), library.problems) == ("c.xml", [])


def test_a_neighbours_tree_never_calls_the_callers_tree_in_place_of_its_own(write):
    write("a.xml", a=call("b"), helper=YES, spare=YES)
    write("b.xml", b=call("helper"), helper="<AlwaysFailure/>", spare=YES)
    assert [problem.message for problem in open_library(".", "a").problems] == [
        "there are two trees with the ID 'helper'"
    ]


def test_an_unreadable_file_counts_only_where_it_may_hold_the_tree(write):
    write("a.xml", a=call("b"))
    write("b.xml", b=YES)
    write("old/b.xml", b=YES)
    write("junk.xml", "<")
    assert open_library(".", "a").problems == []
    write("b.xml", "<", b=YES)
    assert "b.xml" in [problem.place.file for problem in open_library(".", "a").problems]
    with pytest.raises(bt_ai.Error, match="junk"):
        open_library(".", "absent")


def test_a_subtrees_ports_come_from_the_project_but_not_from_a_namesake(write):
    write("a.xml", a=call("b"))
    write("b.xml", b=YES)
    write("far/b.xml", model("b", 'name="theirs"', kind="SubTree"), b=YES)
    assert open_library(".", "a").subtree_models == {}
    write("models.xml", model("b", 'name="n" default="2"', kind="SubTree"))
    library = open_library(".", "a")
    assert list(library.subtree_models["b"].ports) == ["n"]
    assert [document.file for document in library.documents] == ["a.xml", "b.xml", "models.xml"]


def test_the_studio_takes_the_model_that_check_takes(write):
    write("@old/nodes/models.xml", model("Spin", 'name="old"'))
    write("nodes/models.xml", model("Spin", 'name="new"'))
    write("trees/t.xml", t='<Spin new="1"/>')
    assert messages(".") == []
    assert list(in_the_studio(".", "trees/t.xml").models["Spin"].ports) == ["new"]


def test_a_virtual_environment_is_not_searched(write):
    write("a.xml", a=YES)
    write("venv/lib/a.xml", a="<Nope/>")
    Path("venv/pyvenv.cfg").touch()
    assert messages(".") == []


def sequence(*nodes):
    return f"<Sequence>{''.join(nodes)}</Sequence>"


@pytest.mark.parametrize(
    ("body", "rest", "expected"),
    [
        ('<Wait wait_duration="5"/>', "", ["unknown node Wait"]),
        ('<MoveTo goal="{x}" _skipIf="health > y"/>', "", ["unknown node MoveTo"]),
        (sequence("<Wait/>", "<Grip/>"), "", ["unknown node Wait", "unknown node Grip"]),
        (sequence('<Script code="speed := 1; x := speed"/>', "<Grip/>"), "", ["unknown node Grip"]),
        (sequence("<Wait/>", YES), model("Wait"), []),
        (sequence('<Wait s="1"/>', '<Here spot="{here}"/>', "<Fire/>"), model("Wait", 'name="s"'), []),
        (sequence("<Nope/>", '<Drive left="1" right="1"/>'), "", ["unknown node Nope"]),
        ("<Race><Fire shell='regular'/><Wait s='1'/></Race>", "", ["Wait has no port 's'"]),
        ("<Race><Wait/><Drive speed='1'/></Race>", "", ["unknown node Wait", "unknown node Drive"]),
        ('<Drive lfet="1" right="1"/>', "", ["Drive has no port 'lfet'"]),
    ],
)
def test_a_shipped_world_applies_only_to_its_own_trees_and_a_model_wins(write, body, rest, expected):
    write("t.xml", rest, t=body)
    assert messages("t.xml") == expected


def test_the_exported_model_of_a_world_does_not_hide_that_world(write):
    Path("models.xml").write_text(write_models(plugins.find_world("tanks").nodes.types.values()))
    write("t.xml", t='<Wait _while="hul > 1"/>')
    assert [(p.message, p.severity) for p in bt_ai.check(".", plugins.node_sets(bt_ai.Nodes()))] == [
        ("unknown name 'hul'", "error")
    ]


ROVER = '<include ros_pkg="rover" path="trees/b.xml"/>'
MANIFEST = '<?xml version="1.0"?><?xml-model href="x"?><package format="3"><name> {} </name></package>'


@pytest.mark.parametrize("main", ["ws/src/pkg/rover_dir/a.xml", "ws/src/app/trees/a.xml", "ws/a.xml", "ws/bt/a.xml"])
def test_a_ros_package_is_found_by_its_manifest(write, main):
    write("ws/src/pkg/rover_dir/package.xml", MANIFEST.format("rover"))
    write("ws/src/pkg/rover_dir/trees/b.xml", b=YES)
    write("ws/src/app/package.xml", MANIFEST.format("app"))
    write(main, ROVER, a=call("b"))
    assert messages(main) == messages("ws") == []
    assert bt_ai.load(main).spawn(None).tick(0) is bt_ai.Status.SUCCESS


def test_a_ros_package_is_found_on_the_ament_path(write, monkeypatch):
    write("opt/share/rover/trees/b.xml", b=YES)
    write("app/a.xml", ROVER, a=call("b"))
    assert messages("app") == ["there is no ROS package 'rover'"]
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(Path("opt").resolve()))
    assert messages("app") == []


def test_a_missing_include_says_where_it_was_looked_for(write):
    write("app/a.xml", '<include path="../lib/gone.xml"/><include path="moved.xml"/>', a=YES)
    write("app/some/where/moved.xml", b=YES)
    assert [problem.hint for problem in bt_ai.check("app/a.xml")] == [
        f"it was looked for at {Path('lib/gone.xml')}",
        "did you mean some/where/moved.xml?",
    ]


def test_xml_of_another_kind_is_passed_over_even_where_it_cannot_be_read(write):
    write("a.xml", a=YES)
    Path("robot.xml").write_bytes(b'<!DOCTYPE robot [<!ENTITY a "\xe9">]><robot>')
    assert messages(".") == []
    Path("b.xml").write_text('<Root><BehaviorTree ID="b"/></Root>')
    assert messages(".") == ["the file must have one top element, <root>, but has <Root> here"]


def test_an_unknown_node_or_subtree_is_reported_once_with_its_count(write):
    write("a.xml", a=sequence("<Kick/>", "<Kick/>", call("gone"), call("gone"), "<Sleep/>", "<Sleep/>"))
    write("b.xml", b=sequence('<Action ID="Kick"/>', "<Once/>"), c=sequence(call("b"), call("b")))
    assert messages(".") == [
        "unknown node Kick (3 uses in 2 files)",
        "unknown subtree 'gone' (2 uses)",
        "Sleep needs msec",
        "Sleep needs msec",
        "unknown node Once",
    ]


def test_renaming_a_tree_reaches_the_callers_that_do_not_include_it(write):
    for folder in ("old", "new"):
        write(f"{folder}/main.xml", main=call("part"))
        write(f"{folder}/part.xml", part=YES)
    workspace = Workspace()
    workspace.project = Path.cwd()
    rename_tree(workspace, workspace.library(workspace.open("new/main.xml")).trees["part"], "piece")
    assert {document.path for document in workspace.unsaved} == set(Path.cwd().glob("new/*"))


def test_a_stored_tree_needs_no_ros_package(write):
    write("rover/package.xml", MANIFEST.format("rover"))
    write("rover/trees/b.xml", b=YES)
    write("a.xml", ROVER, a=call("b"))
    stored = stored_trees.store(bt_ai.load("a.xml"))
    Path("rover/package.xml").unlink()
    Path("rover/trees/b.xml").unlink()
    assert len(stored_trees.restore(stored, bt_ai.Nodes(), "compiled").plan.nodes) == 2
