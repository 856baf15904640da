"""`Context` and `Child`: the objects that a node's code gets besides its agent and its ports."""

from collections.abc import Callable
from random import Random
from typing import Any

from bt_ai.captured_values import PLAIN, capture, key_text
from bt_ai.shapes import Shape
from bt_ai.status import Status
from bt_ai.trace import DRAWING, REASON

TIME_TOLERANCE = 1e-6
"""Timers allow this many seconds of rounding, so that one second is 30 ticks of 1/30."""


class Context:
    """The agent's clock, random stream and debug output. A node gets it by declaring a parameter of this type."""

    __slots__ = ("_log", "_random", "agent", "dt", "name", "seed", "ticks", "time", "watched")

    agent: Any
    name: str
    seed: int
    dt: float
    """The seconds of game time that this tick added."""
    time: float
    """The agent's game clock in seconds, this tick included."""
    ticks: int
    """How many ticks have begun, this one included."""
    watched: bool
    """Whether a trace is being made. If not, work that only feeds `because` or `draw` can be left out."""
    _log: list[Any]
    _random: Random | None

    @property
    def random(self) -> Random:
        """A random stream that depends on the agent's seed and name alone."""
        if self._random is None:
            self._random = Random(f"{self.seed}/{self.name}")
        return self._random

    def because(self, template: str, /, **values: Any) -> None:
        """Give the debugger a reason, as in `because("the shell hits in {ticks} ticks", ticks=12)`."""
        if self.watched:
            for name, value in values.items():
                if type(value) not in PLAIN:
                    values[name] = capture(value)
            self._log.append((REASON, template if type(template) is str else key_text(template), values))

    def draw(self, *shapes: Shape) -> None:
        """Show shapes from `bt_ai.shapes` in the world for this tick."""
        if self.watched:
            self._log.append((DRAWING, "", shapes))


class Child:
    """A child node, as given to a control or decorator. If it still runs when its parent ends, it is halted."""

    __slots__ = ("tick",)

    tick: Callable[[], Status]
    """Tick the child. The result may be `bt_ai.SKIPPED`."""

    @property
    def running(self) -> bool:
        """Whether the child's last tick returned RUNNING, and it has not been halted since."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        """The child's `name` in the file, or else its tag."""
        raise NotImplementedError

    def halt(self) -> None:
        """Stop the child if it is running."""
        raise NotImplementedError

    def rating(self) -> float | None:
        """The value of the script that the parent declared as `rated_by`, or None where this child has none."""
        raise NotImplementedError
