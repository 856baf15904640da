"""From a test's `[[given]]` tables to the debugger's interventions."""

from collections.abc import Iterator

from bt_ai.debug.records import Command, Force, Intervention, SetValue
from bt_ai.debug.run import Run
from bt_ai.errors import Error, choices
from bt_ai.match.expectations import Given
from bt_ai.trials.subjects import Subject, placed


def interventions_of(run: Run) -> list[Intervention]:
    scenario, found = run.match.scenario, list[Intervention]()
    for index, table in enumerate(scenario.setup.given):
        with placed(scenario.file, ("given", index)):
            found += _interventions(run, table)
    return found


def _interventions(run: Run, table: Given) -> Iterator[Intervention]:
    subject, tick = Subject(run, table.unit), table.tick
    if tick >= run.match.ticks:
        raise Error(f"tick {tick} never comes, with ticks = {run.match.ticks}", hint="raise ticks")
    if not (table.set or table.force or table.release or table.order):
        raise Error("this gives nothing", hint="add set, force, release or order")
    if bool(table.force) != bool(table.to) or (table.once and not table.force):
        raise Error("a forced node needs both its name and its result", hint='write force = "..." and to = "SUCCESS"')
    for key, value in table.set.items():
        if key not in (keys := subject.keys()):
            raise Error(f"{subject.name} has no key '{key}'", hint=choices(key, sorted(keys), "its keys"))
        yield SetValue(subject.name, key, value, tick=tick)
    for name, status in ((table.release, ""), (table.force, table.to or "")):
        for node in subject.outline.require(name) if name else ():
            yield Force(subject.name, node.key, status, table.once, tick=tick)
    if table.order:
        yield Command(subject.name, *table.order, tick=tick)
