from contextlib import ExitStack

import pytest

import bt_ai
from tests.attach.playing import CAT, Game


@pytest.fixture
def start(write):
    write("cat.xml", CAT)
    with ExitStack() as stack:

        def start(name="cats"):
            stack.callback((game := Game(name)).kill)
            return game

        yield start


@pytest.fixture
def game(start):
    return start()


@pytest.fixture
def debugger(game):
    with bt_ai.connect() as debugger:
        yield debugger
