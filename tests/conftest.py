import os
import signal
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

from bt_ai.cli import main

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# A shell's background job ignores Ctrl-C, and the programs that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder with an awkward name. The user's own state is kept in another."""
    path = tmp_path / "my gäme 游戏"
    path.mkdir()
    monkeypatch.chdir(path)
    monkeypatch.setenv("BT_AI_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield path
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__") or "").startswith(str(path)):
            del sys.modules[name]


@pytest.fixture
def write(folder):
    """Write a file into the working folder. A tree may be given as just its top node."""

    def write(name, text):
        text = textwrap.dedent(text).lstrip("\n")
        if name.endswith(".xml") and "<root" not in text:
            body = textwrap.indent(text.rstrip(), "    ")
            tree = f'  <BehaviorTree ID="{Path(name).stem}">\n{body}\n  </BehaviorTree>'
            text = f'<root BTCPP_format="4">\n{tree}\n</root>\n'
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli(folder, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run
