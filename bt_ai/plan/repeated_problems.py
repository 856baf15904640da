"""Merges the repeated reports of one unknown node or subtree into one."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bt_ai.errors import Problem

_MISSING = re.compile(r"unknown node |unknown subtree |BehaviorTree\.CPP has no node |.*, but has no code$")


def fold_repeats(problems: Iterable[Problem]) -> list[Problem]:
    """The problems in their order, with each unknown node or subtree reported at its first use, with its count."""
    groups: dict[Problem | str, list[Problem]] = {}
    for problem in dict.fromkeys(problems):
        groups.setdefault(problem.message if _MISSING.match(problem.message) else problem, []).append(problem)
    return [_counted(group) for group in groups.values()]


def _counted(group: list[Problem]) -> Problem:
    places = {problem.place for problem in group}
    if len(places) == 1:
        return group[0]
    files = len({place.file for place in places})
    return replace(group[0], message=f"{group[0].message} ({len(places)} uses{f' in {files} files' * (files > 1)})")
