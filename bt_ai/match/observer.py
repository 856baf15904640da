"""The base class of objects that follow a match tick by tick."""


class MatchObserver:
    """Callbacks for `Match.play` and `Match.run`. Override those that you need.

    Call the world or a sense only inside `match.observing()`, so that the match stays the same.
    """

    records_errors = False
    """If true, a node's exception goes into `match.errors`, and the other brains still tick."""

    def before_tick(self) -> None:
        """Called when the world has reached `match.tick`, before that tick's `[[given]]` changes are made."""

    def before_brains(self) -> None:
        """Called after those changes, just before the brains tick."""

    def after_brains(self) -> None:
        """Called when the brains have ticked, before the world steps."""

    def at_end(self) -> None:
        """Called in place of the others for the final state, in which no brain ticks."""
