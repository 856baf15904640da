import re
from pathlib import Path

import py_trees
import pytest

ROOT = Path(__file__).parents[1]
PAGES = ["tree-files", "writing-nodes", "checking", "own-game", "from-py-trees", "debugger"]


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{page}.md" for page in PAGES)])
def test_the_examples_of_a_page_run_and_their_assertions_hold(page, write, monkeypatch):
    monkeypatch.setattr(py_trees.blackboard.Blackboard, "storage", {})
    text = (ROOT / page).read_text(encoding="utf-8")
    for name, tree in re.findall(r"^```xml\n<!-- (\S+) -->\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        write(name, tree)
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert any("assert" in block for block in blocks)
    exec(compile("\n".join(blocks), page, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
