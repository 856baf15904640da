import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULES = [
    ".".join(["bt_ai", *path.relative_to(ROOT).with_suffix("").parts[folder == "bt_ai" :]]).removesuffix(".__init__")
    for folder in ("bt_ai", "sim", "editor")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings_hold(name):
    results = doctest.testmod(import_module(name))
    assert results.attempted and not results.failed
