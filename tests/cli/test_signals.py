"""However a command is told to stop, it leaves no process and no scratch file, and keeps the old outputs."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these signals are POSIX's")
SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"]
NODES = """
import sys, threading
import bt_ai
nodes = bt_ai.Nodes()

@nodes.condition
def announce(agent, context: bt_ai.Context, hang: bool = False) -> bool:
    if context.ticks == 1:
        print("playing", file=sys.stderr, flush=True)
    while hang:
        threading.Event().wait(0.05)
    return True
"""
SCENARIO = 'world = "tanks"\nticks = 9999999\n[[unit]]\nname = "a"\ntree = "main.xml"\n[[unit]]\n'
OLD = {"m.csv": "seed,winner,ticks,digest,fault\n1,,0,,\n", "s.csv": "tick,unit,x,y\n0,a,0,0\n"}
COMMANDS = {
    "run": ["run", "duel.toml", "--states", "s.csv"],
    "batch": ["batch", "duel.toml", "--workers", "1", "--matches", "m.csv", "--coverage", "c.btcov"],
    "compare": ["compare", "main.xml", "main.xml", "--scenario", "duel.toml", "--workers", "1"],
    "test": ["test", "test_duel.toml"],
    "studio": ["studio", "duel.toml"],
}


@pytest.fixture
def stop(write, folder, tmp_path):
    """Start a command, send it signals once its match plays, and give its status and what it left behind."""

    def stop(command, *names, hang=True, ignored=None):
        write("game.py", NODES)
        write("main.xml", f'<Announce hang="{str(hang).lower()}"/>')
        write("duel.toml", SCENARIO)
        write("test_duel.toml", SCENARIO + '[[expect]]\nunit = "a"\nat_end = "hull > 0"\n')
        for name, text in OLD.items():
            write(name, text)
        (scratch := tmp_path / "scratch").mkdir()
        before = set(folder.iterdir())

        def in_child():
            for name in SIGNALS:
                signal.signal(signal.Signals[name], signal.SIG_IGN if name == ignored else signal.SIG_DFL)

        with subprocess.Popen(
            [sys.executable, "-m", "bt_ai", *COMMANDS[command], "--nodes", "game.py"],
            stderr=subprocess.PIPE,
            env=os.environ | {"TMPDIR": str(scratch), "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=in_child,
        ) as process:
            try:
                assert b"playing\n" in process.stderr
                for name in names:
                    process.send_signal(signal.Signals[name])
                process.communicate(timeout=60)  # it ends only once the workers, which share the pipe, are gone too
            finally:
                process.kill()
        assert {name: Path(name).read_text() for name in OLD} == OLD
        left = [*scratch.iterdir(), *set(folder.iterdir()) - before, *(tmp_path / "home").glob("drafts/*")]
        return process.returncode, left

    return stop


@pytest.mark.parametrize("name", SIGNALS)
@pytest.mark.parametrize("command", COMMANDS)
def test_a_stopped_command_leaves_nothing_behind(stop, command, name):
    assert stop(command, name, hang=command != "studio") == (128 + signal.Signals[name], [])


def test_the_studio_stops_even_while_a_node_never_returns(stop):
    assert stop("studio", "SIGTERM") == (143, [])


def test_a_batch_under_nohup_goes_on_after_a_hangup(stop):
    assert stop("batch", "SIGHUP", "SIGTERM", ignored="SIGHUP") == (143, [])


def test_a_batch_whose_terminal_closes_still_writes_what_has_finished(write):
    write("game.py", NODES)
    write("main.xml", "<Announce/>")
    write("duel.toml", SCENARIO)
    terminal, line = os.openpty()
    options = ["--nodes", "game.py", "--ticks", "2", "--seeds", "1-999999"]
    with subprocess.Popen(
        [sys.executable, "-m", "bt_ai", *COMMANDS["batch"], *options], preexec_fn=lambda: os.login_tty(line)
    ) as process:
        os.close(line)
        shown = b""
        while shown.count(b"playing") < 3:
            shown += os.read(terminal, 4096)
        os.close(terminal)
    assert process.returncode == 129
    assert len(Path("m.csv").read_text().splitlines()) > 1 and Path("c.btcov").exists()
