"""Reading a TOML file into typed tables, with a line and a hint for each mistake."""

import math
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from bt_ai import files
from bt_ai.errors import Error, SourceLocation, choices
from bt_ai.match.toml_lines import KeyPath, line_of

T = TypeVar("T")
_WORDS = {"str": "text", "int": "a whole number", "float": "a number", "bool": "true or false", "array": "a list"}
_WORDS |= {"object": "a table"}


class TomlFile:
    def __init__(self, text: str, path: Path) -> None:
        self.text, self.path = text, path
        try:
            self.data = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            found = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error), re.DOTALL)
            if not found:
                raise Error(
                    "the file is nested too deeply, or holds too long a number", SourceLocation(str(path), 1)
                ) from None
            place = SourceLocation(str(path), int(found[2] or text.count("\n") + 1), int(found[3] or 0))
            hint = _syntax_hint(text.split("\n")[place.line - 1])
            raise Error(f"this is not valid TOML: {found[1][0].lower()}{found[1][1:]}", place, hint) from None
        for where, value in _leaves(self.data):
            if isinstance(value, float) and not math.isfinite(value):
                raise self.error(where, f"{_name(where)} is {value}", "give a finite number")

    @classmethod
    def open(cls, path: Path) -> "TomlFile":
        return cls(files.decode(files.read_bytes(path), "utf-8-sig", str(path)), path)

    def place(self, where: KeyPath) -> SourceLocation:
        return SourceLocation(str(self.path), line_of(self.text, where))

    def error(self, where: KeyPath, message: str, hint: str = "") -> Error:
        return Error(message, self.place(where), hint)

    def convert(self, data: Any, kind: type[T], base: KeyPath = ()) -> T:
        try:
            return msgspec.convert(data, kind)
        except msgspec.ValidationError as error:
            message, _, location = str(error).partition(" - at `$")
            where: KeyPath = tuple(int(i) if i else name for name, i in re.findall(r"\.(\w+)|\[(\d+)\]", location))
            raise self._explain(message, (*base, *where), _type_at(kind, where)) from None

    def _explain(self, message: str, where: KeyPath, expected: Any) -> Error:
        if found := re.fullmatch(r"Object contains unknown field `(.*)`", message, re.DOTALL):
            keys = [field.encode_name for field in getattr(expected, "fields", ())]
            return self.error((*where, found[1]), f"unknown key '{found[1]}'", choices(found[1], keys, "the keys here"))
        if found := re.fullmatch(r"Object missing required field `(.*)`", message):
            return self.error(where, f"{_name(where)} needs {found[1]}", f"add {found[1]} = ...")
        if found := re.fullmatch(r"Invalid enum value '?(.*?)'?", message, re.DOTALL):
            hint = choices(found[1], map(str, getattr(expected, "values", ())))
            return self.error(where, f"{_name(where)} cannot be '{found[1]}'", hint)
        hint = f"write [[{_name(where)}]]" if message == "Expected `array`, got `object`" else ""
        message = re.sub(r"`(\w+)( \| null)?`", lambda word: _WORDS.get(word[1], word[1]), message)
        return self.error(where, f"{_name(where)}: {message[0].lower()}{message[1:]}", hint)


def _syntax_hint(line: str) -> str:
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return "use straight quotes"
    if "\\" in line:
        return "write / in a path"
    if re.search(r"=\s*-?\d+,\d", line):
        return "write a decimal point"
    return "put text in quotes, and write true and false in lower case" if re.search(r"=\s*[^\W\d]", line) else ""


def _name(where: KeyPath) -> str:
    return next((part for part in reversed(where) if isinstance(part, str)), "the file")


def _leaves(data: Any) -> Iterator[tuple[KeyPath, Any]]:
    waiting: list[tuple[KeyPath, Any]] = [((), data)]
    while waiting:
        where, value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += [((*where, k), v) for k, v in (value.items() if isinstance(value, dict) else enumerate(value))]
        else:
            yield where, value


def _type_at(kind: Any, where: KeyPath) -> Any:
    info: Any = _bare(inspect.type_info(kind))
    for part in where:
        fields = {field.encode_name: field.type for field in getattr(info, "fields", ())}
        info = _bare(fields.get(part) or getattr(info, "item_type", None))
    return info


def _bare(info: Any) -> Any:
    if isinstance(info, inspect.Metadata):
        return _bare(info.type)
    return _bare(info.types[0]) if isinstance(info, inspect.UnionType) else info
