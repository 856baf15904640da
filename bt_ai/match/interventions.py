"""Timed changes to a match, which come from a scenario's `[[given]]` tables or from the debugger."""

import copy
from collections.abc import Iterator
from typing import Any, Protocol

from msgspec import Struct

from bt_ai.captured_values import show
from bt_ai.engine.brain import Brain
from bt_ai.errors import Error, choices
from bt_ai.match.expect_and_given import Given
from bt_ai.match.scenario import Scenario
from bt_ai.match.world import World
from bt_ai.status import Status

NodeKey = tuple[int, ...]


class MatchState(Protocol):
    """The part of a `Match` that interventions need."""

    scenario: Scenario
    world: World
    brains: dict[str, Brain]
    ticks: int

    def unit_named(self, name: str) -> str: ...

    def keys_of(self, unit: str) -> set[str]: ...


class TimedChange(Struct, tag=True, kw_only=True):
    """A change at a tick. Recordings store these, so a change to a subclass needs a new version of their format."""

    tick: int = 0
    """It is applied just before the brains tick."""


class SetValue(TimedChange):
    agent: str
    key: str
    value: Any

    def __str__(self) -> str:
        return f"{self.key} of {self.agent} is set to {show(self.value)}"


class Force(TimedChange):
    agent: str
    node: NodeKey
    status: str
    """SUCCESS or FAILURE, or empty to release the node."""
    once: bool = False

    def __str__(self) -> str:
        return f"a node of {self.agent} is {f'forced to {self.status}' if self.status else 'released'}"


class Order(TimedChange, tag="Command"):
    agent: str
    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.agent} is ordered to ({self.x:.0f}, {self.y:.0f})"


UnitChange = SetValue | Force | Order


def apply(match: MatchState, change: UnitChange) -> None:
    """Make a change now."""
    if isinstance(change, SetValue):
        match.brains[change.agent].write(change.key, copy.deepcopy(change.value))
    elif isinstance(change, Force):
        brain = match.brains[change.agent]
        for node in brain.tree.outline.at(change.node):
            brain.force(node.index, Status[change.status] if change.status else None, change.once)
    else:
        match.world.order([member.name for member in match.world.members].index(change.agent), change.x, change.y)


def read_given(match: MatchState) -> list[UnitChange]:
    """The changes that the scenario's `[[given]]` tables ask for."""
    scenario, found = match.scenario, list[UnitChange]()
    for index, table in enumerate(scenario.setup.given):
        try:
            found += _changes(match, table)
        except Error as error:
            raise scenario.file.error(("given", index), error.message, error.hint) from None
    return found


def _changes(match: MatchState, table: Given) -> Iterator[UnitChange]:
    unit, tick = match.unit_named(table.unit), table.tick
    if tick >= (ticks := max(match.ticks, match.scenario.setup.ticks)):
        raise Error(f"tick {tick} never comes, with ticks = {ticks}", hint="raise ticks")
    if not (table.set or table.force or table.release or table.order):
        raise Error("this gives nothing", hint="add set, force, release or order")
    if bool(table.force) != bool(table.to) or (table.once and not table.force):
        raise Error("a forced node needs both its name and its result", hint='write force = "..." and to = "SUCCESS"')
    for key, value in table.set.items():
        if key not in (keys := match.keys_of(unit)):
            raise Error(f"{unit} has no key '{key}'", hint=choices(key, sorted(keys), "its keys"))
        yield SetValue(unit, key, value, tick=tick)
    for name, status in ((table.release, ""), (table.force, table.to or "")):
        if name and unit not in match.brains:
            raise Error(f"{unit} has no tree")
        for node in match.brains[unit].tree.outline.require(name) if name else ():
            yield Force(unit, node.key, status, table.once, tick=tick)
    if table.order:
        yield Order(unit, *table.order, tick=tick)
