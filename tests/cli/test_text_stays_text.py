"""Names and docstrings neither command the terminal nor become markup."""

import random
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from bt_ai.export.markdown import inline, paragraphs

TEAM = r"\u001b]0;title\u0007\u009b31m\r"
NODES = '''
import bt_ai
nodes = bt_ai.Nodes()

@nodes.condition
def shout(agent, text: str = "<img src=x>") -> bool:
    """Loud\\x1b[2J <script>alert(1)</script> and `<Shout/>`."""
    raise ValueError("\\x1b[2J")
'''


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "duel.toml"],
        ["run", "loud.toml"],
        ["batch", "duel.toml", "--seeds", 1],
        ["batch", "duel.toml", "--seeds", 1, "--csv"],
        ["batch", "loud.toml", "--seeds", 1],
        ["check", "odd.xml"],
        ["nodes", "--nodes", "loud.py"],
        ["run", "\x1b[2J.toml"],
    ],
)
def test_escape_codes_are_spelled_out(cli, write, arguments):
    write("loud.py", NODES)
    write("loud.xml", "<Shout/>")
    write("odd.xml", '<SubTree ID="&#x9b;2J"/>')
    write("duel.toml", f'world = "tanks"\nticks = 2\n[[unit]]\nteam = "{TEAM}"\n[[unit]]\n')
    write("loud.toml", 'world = "tanks"\nnodes = ["loud.py"]\n[[unit]]\ntree = "loud.xml"\n[[unit]]\n')
    _, out, err = cli(*arguments)
    assert (out + err).replace("\n", "").isprintable()
    assert "\\x1b" in out + err or "\\x9b" in out + err


def test_html_in_a_declaration_is_text_in_the_reference(cli, write, folder):
    assert cli("nodes", "--nodes", write("loud.py", NODES), "-o", "nodes.md").status == 0
    page = MarkdownIt().enable("table").render((folder / "nodes.md").read_text(encoding="utf-8"))
    for shown in ("&lt;script&gt;alert(1)", "<code>&lt;Shout/&gt;</code>", "<td>&lt;img src=x&gt;</td>"):
        assert shown in page


def test_no_mix_of_markup_gives_html_a_link_or_a_heading():
    pieces = ["<b>", "`", "``", "```", "\n```\n", "~~~", "\\", "\n", "\n\n", "    ", " ", "\t", "- ", "1. ", "> ", "# "]
    pieces += ["[a](b)", "[a]: b", "![a]", "a", "===", "---", "*", "_"]
    chance, parser = random.Random(1), MarkdownIt()
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        blocks = parser.parse(f"Action. {paragraphs(text)}\n\nPort {inline(text)}")
        kinds = {token.type for block in blocks for token in (block, *(block.children or ()))}
        assert not kinds & {"html_block", "html_inline", "link_open", "image", "heading_open"}, text
        assert blocks[-2].content.startswith("Port"), text


def test_exporting_a_picture_prints_only_its_name(folder):
    command = [sys.executable, "-m", "bt_ai", "export", "tank/dodge", "-o", "a.png"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("a.png\n", "")
