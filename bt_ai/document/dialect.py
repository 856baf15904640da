"""Detecting the library that a file was written for, and spelling nodes as that library does."""

import re
from collections.abc import Mapping
from enum import Flag, auto

from bt_ai.document.element import Element

PRECONDITIONS = ("_failureIf", "_successIf", "_skipIf", "_while")
POSTCONDITIONS = ("_onSuccess", "_onFailure", "_post", "_onHalted")
CONDITIONS = PRECONDITIONS + POSTCONDITIONS
EXPLICIT_TAGS = ("Action", "Condition", "Control", "Decorator")
KEY = re.compile(r"\s*\{([^{}]+)\}\s*")


class Dialect(Flag):
    """A variant of the XML format. A file that fits several has all their flags."""

    V4 = auto()
    V3 = auto()
    PY_TREES = auto()
    CPP = V4 | V3


def _table(**words: str) -> dict[str, Dialect]:
    return {word: Dialect[dialect] for dialect, listing in words.items() for word in listing.split()}


_DIALECT_OF_TAG = _table(
    V4="Script ScriptCondition Precondition SequenceWithMemory AsyncSequence AsyncFallback ParallelAll RunOnce",
    V3="RetryUntilSuccesful BlackboardCheckInt BlackboardCheckDouble BlackboardCheckString BlackboardCheckBool",
    CPP="ReactiveSequence ReactiveFallback ForceSuccess ForceFailure RetryUntilSuccessful SequenceStar TreeNodesModel "
    "KeepRunningUntilFailure IfThenElse WhileDoElse SetBlackboard AlwaysSuccess AlwaysFailure",
    PY_TREES="Selector Import Retry OneShot RunningIsFailure RunningIsSuccess FailureIsSuccess FailureIsRunning "
    "SuccessIsFailure SuccessIsRunning StatusToBlackboard PassThrough ForEach",
)
_DIALECT_OF_ATTRIBUTE = _table(
    V4=" ".join(CONDITIONS) + " _autoremap Parallel.success_count Parallel.failure_count",
    V3="__shared_blackboard __autoremap Parallel.threshold Parallel.success_threshold Parallel.failure_threshold",
    CPP="Repeat.num_cycles Timeout.msec include.path Action.ID Condition.ID Control.ID Decorator.ID",
    PY_TREES="Sequence.memory Fallback.memory Parallel.policy Repeat.num_success Timeout.duration "
    "Include.src Include.file include.src include.file",
)


def dialect_of(root: Element) -> Dialect:
    """The dialects that the file may be in. `BTCPP_format` settles it; conflicting evidence allows all."""
    if version := root.get("BTCPP_format").strip():
        return Dialect.V3 if version == "3" else Dialect.V4
    possible = anything = ~Dialect(0)
    evidence = set()
    for tag, names in {(element.tag, tuple(element.attributes)) for element in root.walk()}:
        evidence.add(_DIALECT_OF_TAG.get(tag, anything))
        evidence.update(
            _DIALECT_OF_ATTRIBUTE.get(name) or _DIALECT_OF_ATTRIBUTE.get(f"{tag}.{name}", anything) for name in names
        )
    for dialects in evidence:
        possible &= dialects
    return possible or anything


def type_name(element: Element) -> str:
    """The node type that an element names, in the compact or the explicit form."""
    return element.attributes["ID"] if element.tag in EXPLICIT_TAGS and "ID" in element.attributes else element.tag


def is_call(element: Element) -> bool:
    return element.tag.lower() in ("subtree", "subtreeplus")


def is_include(element: Element) -> bool:
    return element.tag.lower() in ("include", "import")


_SPELLINGS: dict[Dialect, dict[str, tuple[str, dict[str, str]]]] = {
    Dialect.PY_TREES: {
        "Sequence": ("Sequence", {"memory": "true"}),
        "ReactiveSequence": ("Sequence", {"memory": "false"}),
        "Fallback": ("Selector", {"memory": "true"}),
        "ReactiveFallback": ("Selector", {"memory": "false"}),
        "Parallel": ("Parallel", {"policy": "success_on_all"}),
        "ForceSuccess": ("FailureIsSuccess", {}),
        "ForceFailure": ("SuccessIsFailure", {}),
        "RetryUntilSuccessful": ("Retry", {}),
    },
    Dialect.V3: {"SequenceWithMemory": ("SequenceStar", {}), "SubTree": ("SubTreePlus", {})},
}
_PORT_SPELLINGS = {
    Dialect.PY_TREES: {"Repeat.num_cycles": "num_success", "RetryUntilSuccessful.num_attempts": "num_failures"},
    Dialect.V3: {
        "Parallel.success_count": "success_threshold",
        "Parallel.failure_count": "failure_threshold",
        "SubTree._autoremap": "__autoremap",
    },
}


def spell(tag: str, attributes: Mapping[str, str], dialect: Dialect) -> tuple[str, dict[str, str]]:
    """A node that is given in v4 terms, as `dialect` writes it."""
    if tag == "Parallel" and attributes.keys() & {"success_count", "failure_count"} and dialect is Dialect.PY_TREES:
        return tag, dict(attributes)
    new_tag, implied = _SPELLINGS.get(dialect, {}).get(tag, (tag, {}))
    ports = _PORT_SPELLINGS.get(dialect, {})
    return new_tag, implied | {ports.get(f"{tag}.{name}", name): value for name, value in attributes.items()}
