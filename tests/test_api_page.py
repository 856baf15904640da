import runpy
from pathlib import Path

import bt_ai

generator = runpy.run_path(str(Path(__file__).parents[1] / "docs" / "api_page.py"))


def test_the_api_page_is_up_to_date():
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), "run python docs/api_page.py"


def test_every_public_name_is_listed_and_has_a_docstring():
    assert sorted(" ".join(generator["SECTIONS"].values()).split()) == bt_ai.__all__
    entries = [entry for _, section in generator["entries"]() for entry in section]
    assert [heading for heading, text, _ in entries if not text] == []
    assert [(heading, name) for heading, _, members in entries for name, text in members if not text] == []
