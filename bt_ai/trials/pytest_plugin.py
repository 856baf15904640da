"""Lets pytest collect scenario tests. The engine is imported only when one of them runs."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from bt_ai.trials.discovery import is_test


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScenarioFile | None":
    return ScenarioFile.from_parent(parent, path=file_path) if is_test(file_path) else None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator["ScenarioTest"]:
        yield ScenarioTest.from_parent(self, name=self.path.stem)


class ScenarioTest(pytest.Item):
    def runtest(self) -> None:
        from bt_ai.trials.testing import run_test

        if (verdict := run_test(self.path)).status != "passed":
            raise pytest.fail.Exception(verdict.report, pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None) -> str:
        return str(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
