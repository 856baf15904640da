"""Starting `game.py` in a process of its own, and talking to it."""

import json
import queue
import subprocess
import sys
import threading
import time
from pathlib import Path

PATIENCE = 30
CAT = """
<ReactiveFallback>
  <Do name="eat" what="eating" _skipIf="!hungry"/>
  <Sequence name="idle">
    <Script name="count" code="naps := age"/>
    <Do name="nap" what="napping"/>
  </Sequence>
</ReactiveFallback>
"""


class Game:
    def __init__(self, name):
        command = [sys.executable, str(Path(__file__).with_name("game.py")), name]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._answers = queue.SimpleQueue()
        self._reader = threading.Thread(target=lambda: [*map(self._answers.put, self.process.stdout)], daemon=True)
        self._reader.start()
        self.port = self.answer()

    def tell(self, code):
        print(code, file=self.process.stdin, flush=True)

    def answer(self):
        return json.loads(self._answers.get(timeout=PATIENCE))

    def ask(self, code):
        """Only a game that is not held answers."""
        self.tell(code)
        return self.answer()

    def until(self, code):
        until(lambda: self.ask(code))

    @property
    def silent(self):
        return self._answers.empty()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdout.close()
        self.process.stdin.close()


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
    return result


def step(debugger, ticks=1):
    """Return the last step's hit."""
    hit, end = None, debugger.tick + ticks

    def arrived():
        nonlocal hit
        hit = debugger.step()
        return hit or debugger.tick >= end

    until(arrived)
    return hit


def run_to_hit(debugger):
    """Let the game run freely, as the window does."""

    def stopped():
        debugger.set_pace(True)
        return debugger.course.backlog() and debugger.step()

    hit = until(stopped)
    debugger.set_pace(False)
    return hit
