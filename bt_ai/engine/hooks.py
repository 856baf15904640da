"""How an attached studio gets a turn on the game's own thread."""

from typing import Any, Protocol


class Hook(Protocol):
    def before_tick(self, brain: Any) -> None: ...

    def after_tick(self, brain: Any, error: Exception | None) -> None: ...
