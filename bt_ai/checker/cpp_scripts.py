"""Checks of `--cpp` for scripts that bt-ai reads and BehaviorTree.CPP does not."""

import re
from collections.abc import Iterator

from bt_ai.document.dialect import KEY

_TEXT = re.compile(r"""'[^']*'|"[^"]*\"""")
_NUMBER = re.compile(r"(?<!\w)(?:0[xX]\w+|(?:\d+(?:\.(?!\.)\d*)?|(?<!\.)\.\d+)(?:[eE][+-]?\d+)?)")
_INNERMOST = re.compile(r"\(([^()]*)\)")
_ASSIGNMENT = re.compile(r"(?<![=!<>])=(?!=)")
_CHOICE_AFTER_COLON = re.compile(r":(?!=).*\?", re.DOTALL)
_FIRST_CHOICE = re.compile(r"\?[^?:]*:(?!=)")
_LOOSE_OPERATOR = re.compile(r"&&|\|\||[-+*/:=!<>]?=|[<>?:]")
_OPERATOR_FAMILIES = [re.compile(pattern) for pattern in (r"[-+*/]", r"[|^&!~]", r"\.\.")]


def problems(script: str) -> Iterator[tuple[str, str]]:
    """The parts of a script that no version of BehaviorTree.CPP reads, each with a hint."""
    if not script.strip():
        yield "an empty script", "remove the attribute"
    code = "" if KEY.fullmatch(script) else _TEXT.sub(" x ", script)
    if name := next((word for word in re.findall(r"[\w\x80-\U0010ffff]+", code) if not word.isascii()), None):
        yield f"the name '{name}' in a script", "its names are ASCII"
    for number in _NUMBER.findall(code):
        if number.startswith(".") or re.search(r"\.(?!\d)", number):
            yield f"the number {number}", "write a digit on each side of the point"
        elif number.isdigit() and (len(number) > 19 or int(number) >= 2**63):
            yield f"the number {number[:30]}", "its whole numbers have 64 bits"


def problems_before_4_9(script: str) -> Iterator[tuple[str, str]]:
    """The parts of a script that BehaviorTree.CPP reads only from version 4.9 on, each with a hint."""
    if KEY.fullmatch(script):
        yield "a script that comes from a key", "write the script out"
        return
    if not "".join(_TEXT.findall(script)).isascii():
        yield "text that is not ASCII in a script", "set it with SetBlackboard"
    code = _NUMBER.sub("x", _TEXT.sub("x", script))
    if name := re.search(r"(?<![\w@])(?:true|false)\w+", code):
        yield f"the name '{name[0]}'", "start it with something other than true or false"
    if code.rstrip().endswith(";"):
        yield "a ; at the end of a script", "remove it"
    parts: list[str] = []
    while inner := _INNERMOST.findall(code):
        parts, code = [*parts, *inner], _INNERMOST.sub("x", code)
    if any(map(_needs_brackets, [*parts, *code.split(";")])):
        yield "these operators side by side", "add brackets"


def _needs_brackets(expression: str) -> bool:
    groups = [*_FIRST_CHOICE.findall(expression), _FIRST_CHOICE.sub(" ", expression)]
    tight = (_LOOSE_OPERATOR.sub(" ", group) for group in groups)
    mixed = any(sum(bool(family.search(group)) for family in _OPERATOR_FAMILIES) > 1 for group in tight)
    return mixed or bool(_CHOICE_AFTER_COLON.search(expression)) or len(_ASSIGNMENT.findall(expression)) > 1
