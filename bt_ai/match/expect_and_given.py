"""A scenario's `[[expect]]` tables, which only a test reads, and its `[[given]]` tables, which every match obeys."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

Count = Annotated[int, Meta(ge=0)]


class Expect(Struct, kw_only=True, forbid_unknown_fields=True):
    """An `[[expect]]` table: assertions about one unit over a range of ticks."""

    unit: str = ""
    runs: str | None = None
    succeeds: str | None = None
    fails: str | None = None
    never_runs: str | None = None
    never_succeeds: str | None = None
    never_fails: str | None = None
    always: str | None = None
    eventually: str | None = None
    at_end: str | None = None
    happens: str | None = None
    never_happens: str | None = None
    winner: str | None = None
    other: str = ""
    """The second unit of an event."""
    times: Annotated[int, Meta(ge=1)] | None = None
    first: Count | None = field(default=None, name="from")
    within: Count | None = None
    at: Count | None = None


class Given(Struct, kw_only=True, forbid_unknown_fields=True):
    """A `[[given]]` table: a debugger's change to a unit, made just before its tree is ticked in `tick`."""

    unit: str = ""
    tick: Count = 0
    set: dict[str, Any] = {}
    force: str = ""
    to: Literal["SUCCESS", "FAILURE"] | None = None
    once: bool = False
    release: str = ""
    order: tuple[float, float] | None = None
