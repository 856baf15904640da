"""The versions and checksums behind a match, with which a replay that differs can name the cause."""

import math
import platform
import struct
import zlib
from contextlib import suppress
from functools import cache
from importlib import metadata

from bt_ai.debug.records import Provenance
from bt_ai.match.scenario import Scenario

_DISTRIBUTIONS = ("bt-ai-runtime", "bt-ai", "numpy", "scipy", "pymunk", "py_trees")
_SAMPLES = 10_000
"""Two maths libraries can agree on all but one result in a thousand."""


def provenance_of(scenario: Scenario) -> Provenance:
    compiled = scenario.sandbox.modules.compiled.values() if scenario.sandbox else ()
    code = {file.module: zlib.crc32(file.source.replace(b"\r\n", b"\n")) for file in compiled}
    return Provenance(_maths_checksum(), _versions(), code)


def cause_of_difference(recorded: Provenance | None, scenario: Scenario) -> str:
    """A hint about why simulating again did not give the recorded match."""
    now = provenance_of(scenario)
    own_code = not scenario.world_type.__module__.startswith("bt_ai.") or scenario.sandbox
    if recorded is None:
        causes = "other versions of the libraries, or a maths library that rounds differently"
        others = f"{'other nodes or another world, ' if own_code else ''}{causes}"
        changed = "Loop, Delay, Throttle, Switch and UnsetBlackboard"
        return f"it was recorded with bt-ai 0.1.0, in which {changed} could act differently, or with {others}"
    found = []
    if edited := [name for name, checksum in recorded.code.items() if now.code.get(name, checksum) != checksum]:
        found.append(f"the Python of {', '.join(edited)} has changed since it was recorded")
    if recorded.maths != now.maths:
        found.append("this machine's maths library rounds differently from the one that it was recorded with")
    for name, version in recorded.versions.items():
        if (here := now.versions.get(name, "not installed")) != version:
            found.append(f"it was recorded with {name} {version} (here it is {here})")
    if found:
        return f"{', and '.join(found)}. It can still be viewed; to play on, record the match again here"
    if own_code:
        return "a node or the world depends on more than the seed, such as the clock, a file or the order of a set"
    return "this machine's processor or libraries round differently from those that it was recorded with"


@cache
def _maths_checksum() -> int:
    inputs = [step * 7 / _SAMPLES for step in range(1, _SAMPLES)]
    functions = math.sin, math.cos, math.tan, math.exp, math.log, lambda x: math.atan2(x, 1.3), lambda x: x**0.37
    results = [result for function in functions for result in map(function, inputs)]
    return zlib.crc32(struct.pack(f"<{len(results)}d", *results))


@cache
def _versions() -> dict[str, str]:
    """The versions of what is installed. The runtime has the same code as bt-ai, so it is listed under that name."""
    versions = {"Python": platform.python_version()}
    for name in _DISTRIBUTIONS:
        with suppress(metadata.PackageNotFoundError):
            versions[name.removesuffix("-runtime")] = metadata.version(name)
    return versions
