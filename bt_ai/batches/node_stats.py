"""The coverage counts and processor time of one node."""

from typing import NamedTuple

from msgspec import Struct


class Example(NamedTuple):
    """A seed, tick and unit at which something happened, so that it can be played again."""

    seed: int
    tick: int
    unit: str

    def __str__(self) -> str:
        return f"seed {self.seed}, {self.unit}, tick {self.tick}"


class NodeStats(Struct, omit_defaults=True):
    """One node's statistics. The counts are of ticks, summed over units and matches."""

    reached: int = 0
    succeeded: int = 0
    failed: int = 0
    in_control: int = 0
    """It was running, or it succeeded and so did an action in it."""
    switches: int = 0
    """How often it changed between its branches as part of a rapid back and forth."""
    seconds: float = 0.0
    """Spent in the node itself, without its children. Estimated from a sample of the ticks."""
    examples: dict[str, Example] = {}
    """The earliest for `reached`, `failed`, `in_control` and `switches`."""

    def add(self, other: "NodeStats") -> None:
        self.reached += other.reached
        self.succeeded += other.succeeded
        self.failed += other.failed
        self.in_control += other.in_control
        self.switches += other.switches
        self.seconds += other.seconds
        for what, example in other.examples.items():
            self.examples[what] = min(example, self.examples.get(what, example))
