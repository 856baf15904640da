import pytest

from bt_ai import Debugger
from tests.debug.games import CHARGER, crowd, scenario  # noqa: F401


@pytest.fixture
def debug(scenario):  # noqa: F811
    """`debug()` starts a debugger on the two tanks. It also takes a path, a shipped name, or a tree's text."""
    started = []

    def start(source=CHARGER, **options):
        source = scenario(source, **options) if "<" in str(source) else source
        started.append(Debugger.open(source) if str(source).endswith(".btrec") else Debugger.start(source))
        return started[-1]

    yield start
    for debugger in started:
        debugger.close()
