import tomllib
from pathlib import Path

import bt_ai

ROOT = Path(__file__).parents[1]
FULL, RUNTIME = (tomllib.loads((ROOT / path / "pyproject.toml").read_text()) for path in ("", "packaging/runtime"))


def test_the_full_distribution_lists_every_package():
    folders = [path.parent for top in ("bt_ai", "sim", "editor", "trees") for path in (ROOT / top).rglob("__init__.py")]
    names = {"bt_ai." + ".".join(folder.relative_to(ROOT).parts).removeprefix("bt_ai.") for folder in folders}
    assert set(FULL["tool"]["setuptools"]["packages"]) == names - {"bt_ai.bt_ai"} | {"bt_ai"}


def test_the_runtime_has_the_same_version_and_bounds():
    assert RUNTIME["project"]["version"] == FULL["project"]["version"]
    assert set(RUNTIME["project"]["dependencies"]) < set(FULL["project"]["dependencies"])


def test_each_part_that_the_runtime_leaves_out_says_what_to_install():
    left_out = set(FULL["tool"]["setuptools"]["packages"]) - set(RUNTIME["tool"]["setuptools"]["packages"])
    assert {name.split(".")[1] for name in left_out} == set(bt_ai._MissingPartFinder.parts)
