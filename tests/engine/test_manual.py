import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["tree-files.md", "writing-nodes.md", "checking.md"])
def test_the_examples_of_a_page_run_and_their_assertions_hold(page):
    blocks = re.findall(r"^```python\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    assert any("assert" in block for block in blocks)
    exec(compile("\n".join(blocks), page, "exec"), {})
