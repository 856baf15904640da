"""Lets pytest collect scenario tests. The engine is imported only when one of them runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from bt_ai.testing.discovery import is_clearly_a_test

if TYPE_CHECKING:
    from bt_ai.testing.suite_runner import SuiteRunner

_RUNNER: "pytest.StashKey[SuiteRunner]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("bt_ai_timeout", "A scenario test hangs if one tick takes this many seconds.", default="30")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
    return ScenarioFile.from_parent(parent, path=file_path) if is_clearly_a_test(file_path) else None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator["ScenarioTest"]:
        yield ScenarioTest.from_parent(self, name=self.path.stem)


class ScenarioTest(pytest.Item):
    def runtest(self) -> None:
        from bt_ai.testing import suite_runner

        config = self.config
        if _RUNNER not in config.stash:
            config.stash[_RUNNER] = suite_runner.SuiteRunner(timeout=float(config.getini("bt_ai_timeout")))
            config.add_cleanup(config.stash[_RUNNER].close)
        if (result := config.stash[_RUNNER].run(self.path)).status != "passed":
            raise pytest.fail.Exception(result.report, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        return str(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
