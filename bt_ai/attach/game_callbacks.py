"""The functions that a game gives to `listen`, and the frame that is made from them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec import Raw

from bt_ai.captured_values import error_text
from bt_ai.debug.serialization import encode
from bt_ai.engine.hooks import WatchableBrain
from bt_ai.engine.random_guard import random_state_restored
from bt_ai.shapes import NOWHERE, UNIT, Frame

NO_FRAME = Raw(encode(None))


class GameCallbacks(NamedTuple):
    frame: Callable[[], Frame] | None
    position: Callable[[Any], tuple[float, float, float] | None] | None
    while_held: Callable[[], object] | None

    def encoded_frame(self, brains: Iterable[WatchableBrain | None], report: Callable[[str], None]) -> Raw:
        """The game's frame, with each agent's position. Exceptions go to `report`, since they must not end the game."""
        if self.frame is None:
            return NO_FRAME
        with random_state_restored():
            try:
                if isinstance(frame := self.frame(), Frame) and self.position is not None:
                    frame = Frame(frame.size, frame.shapes, b"".join(self._packed(each, report) for each in brains))
                return Raw(encode(frame))
            except Exception as error:
                report(f"the game's frame raised {error_text(error)}")
                return NO_FRAME

    def _packed(self, brain: WatchableBrain | None, report: Callable[[str], None]) -> bytes:
        try:
            if brain is not None and self.position is not None and (circle := self.position(brain.agent)) is not None:
                return UNIT.pack(*circle)
        except Exception as error:
            report(f"the game's position raised {error_text(error)}")
        return UNIT.pack(*NOWHERE)
