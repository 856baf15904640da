"""Names beyond ASCII where the locale has none, and paths that were typed on Windows."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from bt_ai.match.project import project_imports

ASCII = {"LC_ALL": "C"}
WITHOUT_UTF8_MODE = ASCII | {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture
def in_ascii(folder):
    def run(code, *arguments):
        (folder / "игра.py").write_text(textwrap.dedent(code), encoding="utf-8")
        command = [sys.executable, "игра.py", *arguments]
        done = subprocess.run(command, capture_output=True, env=os.environ | ASCII, check=False, timeout=60)
        assert done.returncode == 0, done.stderr.decode(errors="replace")

    return run


def test_a_scenario_is_played_explained_and_read_again_from_its_recording(in_ascii, write):
    write("узлы.py", "import bt_ai\nnodes = bt_ai.Nodes()")
    write("bt-ai.toml", 'world = "tanks"\nnodes = ["узлы.py"]')
    write("герой.xml", '<Wait name="ждать"/>')
    write("duel.toml", 'ticks = 2\n[[unit]]\nname = "герой"\ntree = "герой.xml"\n[[unit]]')
    code = """
        import sys
        import bt_ai
        from bt_ai.cli import app

        sys.stdout.reconfigure(errors="replace")
        app(["run", "duel.toml", "--record", "a.btrec"], standalone_mode=False)
        app(["why", "a.btrec", "--unit", sys.argv[1], "--node", sys.argv[2]], standalone_mode=False)
        with bt_ai.Debugger.open("a.btrec", lambda _: True) as debugger:
            assert debugger.course.scenario.tree_path("герой.xml").is_file()
            assert not debugger.reload()
    """
    in_ascii(code, "герой", "ждать")


def test_a_game_listens_under_its_script_s_name_and_takes_an_edit(in_ascii, write):
    write("кот.xml", '<Sleep msec="1"/>')
    in_ascii("""
        import threading
        from pathlib import Path
        import bt_ai

        def studio():
            with bt_ai.connect("игра") as debugger:
                debugger.step()
                Path("кот.xml").write_bytes(Path("кот.xml").read_bytes().replace(b'"1"', b'"222"'))
                assert debugger.reload()
                while "222" not in brain.tree.plan.library.document.text:
                    debugger.step()

        brain = bt_ai.load("кот.xml").spawn(None)
        with bt_ai.listen():
            (thread := threading.Thread(target=studio)).start()
            while thread.is_alive():
                brain.tick(0.1)
                thread.join(0.001)
        assert "222" in brain.tree.plan.library.document.text
    """)


def test_unsaved_work_is_kept_and_can_be_saved_where_a_dialog_says(in_ascii):
    in_ascii("""
        from pathlib import Path
        from PySide6.QtWidgets import QApplication, QFileDialog
        from bt_ai.authoring import autosave
        from bt_ai.editor.widgets import dialogs

        file = Path("cat.xml").resolve()
        autosave.DraftStore(Path()).sync([draft := autosave.Draft(str(file), "кот")])
        assert [left for _, left in autosave.read_drafts(Path())] == [draft]
        application, QFileDialog.exec = QApplication(["bt-ai"]), lambda _: True
        assert dialogs.file_to_save("", file, "*.xml") == file
        assert dialogs.file_to_save("", file.with_name("who?.png"), "*.png") == file.with_name("who-.png")
    """)


def test_consent_is_asked_for_the_file_that_a_path_with_backslashes_leads_to(write):
    write("bt-ai.toml", r"world = 'other\game.py:World'")
    assert project_imports(Path()).python_files == [Path("other", "game.py")]


def test_batches_comparisons_and_tests_run(in_ascii, write, folder):
    write("узлы.py", "import bt_ai\nnodes = bt_ai.Nodes()")
    write("герой.xml", '<Wait name="ждать"/>')
    write("другой.xml", '<Drive left="1" right="1"/>')
    units = '[[unit]]\nteam = "свои"\ntree = "герой.xml"\n[[unit]]\n[[expect]]\nruns = "ждать"'
    write("бой.toml", f'world = "tanks"\nnodes = ["узлы.py"]\nticks = 2\n{units}')
    code = """
        import sys
        from bt_ai.cli import main
        from bt_ai.batches.coverage_file import Coverage
        from bt_ai.batches.source_bundle import SourceBundle
        from pathlib import Path
        import msgspec

        scenario, old, new, team = sys.argv[1:]
        few = ["--seeds", "1", "--workers", "1"]
        for command in (
            ["batch", scenario, "--coverage", "c.btcov", *few],
            ["compare", old, new, "--scenario", scenario, "--team", team, "--json", *few],
            ["test", scenario, "--junit", "results.xml"],
        ):
            try:
                main(command)
            except SystemExit as end:
                assert not end.code, command
        bundle = SourceBundle.pack(Coverage.open(Path("c.btcov")).job)
        msgspec.msgpack.encode(bundle)
        assert bundle.unpack(Path("far")).python_files[0].is_file()
    """
    in_ascii(code, "бой.toml", "герой.xml", "другой.xml", "свои")
    assert "герой" in (folder / "comparison.html").read_text(encoding="utf-8")
    assert "бой" in (folder / "results.xml").read_text(encoding="utf-8")


def test_the_commands_read_names_as_utf8_even_where_python_would_not(write):
    write("часть.xml", '<Wait name="ждать"/>')
    tree = '<BehaviorTree ID="герой"><SubTree ID="часть"/></BehaviorTree>'
    write("герой.xml", f'<root BTCPP_format="4"><include path="часть.xml"/>{tree}</root>')
    units = '[[unit]]\nname = "герой"\ntree = "герой.xml"\n[[unit]]\n[[expect]]\nruns = "ждать"'
    write("бой.toml", f'world = "tanks"\nticks = 2\n{units}')
    for arguments in (
        ["check", "герой.xml"],
        ["test", "бой.toml"],
        ["run", "бой.toml", "--record", "бой.btrec"],
        ["why", "бой.btrec", "--unit", "герой", "--node", "ждать"],
    ):
        command = [sys.executable, "-m", "bt_ai", *arguments]
        done = subprocess.run(command, capture_output=True, env=os.environ | WITHOUT_UTF8_MODE, check=False)
        assert done.returncode == 0, done.stderr.decode()
    assert "ждать" in done.stdout.decode()
