"""Reads a TOML file into typed tables, with a line and a hint for each mistake."""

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
    """The text and data of a TOML file, which can make an error at the line of any key."""

    def __init__(self, text: str, path: Path) -> None:
        self.text, self.path = text, path
        try:
            self.data = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            # Before Python 3.14, tomllib gives the position in its message alone.
            found = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", str(error), re.DOTALL)
            if not found:
                raise Error(
                    "the file is nested too deeply, or holds too long a number", SourceLocation(str(path), 1)
                ) from None
            location = SourceLocation(str(path), int(found[2] or text.count("\n") + 1), int(found[3] or 0))
            hint = _syntax_hint(text.split("\n")[location.line - 1])
            raise Error(f"this is not valid TOML: {found[1][0].lower()}{found[1][1:]}", location, hint) from None
        for where, value in _leaves(self.data):
            if isinstance(value, float) and not math.isfinite(value):
                raise self.error(where, f"{_name(where)} is {value}", "give a finite number")

    @classmethod
    def open(cls, path: Path) -> "TomlFile":
        return cls(files.decode(files.read_bytes(path), "utf-8-sig", str(path)), path)

    def location(self, where: KeyPath) -> SourceLocation:
        return SourceLocation(str(self.path), line_of(self.text, where))

    def error(self, where: KeyPath, message: str, hint: str = "") -> Error:
        return Error(message, self.location(where), hint)

    def convert(self, data: Any, kind: type[T]) -> T:
        """The data as an instance of `kind`, or an `Error` at the line of the value that does not fit."""
        try:
            return msgspec.convert(data, kind)
        except msgspec.ValidationError as error:
            # msgspec gives the path in its message alone, in a form that it documents.
            message, _, location = str(error).partition(" - at `$")
            where: KeyPath = tuple(int(i) if i else name for name, i in re.findall(r"\.(\w+)|\[(\d+)\]", location))
            raise self._explain(message, where, *_value_and_type(data, kind, where)) from None

    def _explain(self, message: str, where: KeyPath, value: Any, expected: Any) -> Error:
        """The error for a value that does not fit its type. The common mistakes are told from those two alone."""
        if isinstance(value, dict) and hasattr(expected, "fields"):
            required = {field.encode_name: field.required for field in expected.fields}
            for key in value if getattr(expected, "forbid_unknown_fields", False) else ():
                if key not in required and key != expected.tag_field:
                    return self.error((*where, key), f"unknown key '{key}'", choices(key, required, "the keys here"))
            for key in required:
                if required[key] and key not in value:
                    return self.error(where, f"{_name(where)} needs {key}", f"add {key} = ...")
        if type(value) in map(type, allowed := _allowed_values(expected)):
            return self.error(where, f"{_name(where)} cannot be '{value}'", choices(str(value), map(str, allowed)))
        needs_list = isinstance(value, dict) and isinstance(expected, inspect.CollectionType | inspect.TupleType)
        hint = f"write [[{_name(where)}]]" if needs_list else ""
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


def _value_and_type(value: Any, kind: Any, where: KeyPath) -> tuple[Any, Any]:
    """The value at a path and msgspec's description of its type. Either is None where it cannot be followed."""
    info = _bare(inspect.type_info(kind), value)
    for part in where:
        try:
            value = value[part]
        except (LookupError, TypeError):  # the path leaves out the keys of a dict
            return None, None
        parts = {field.encode_name: field.type for field in getattr(info, "fields", ())}
        parts |= enumerate(getattr(info, "item_types", ()))
        info = _bare(parts.get(part) or getattr(info, "item_type", None), value)
    return value, info


def _bare(info: Any, value: Any) -> Any:
    """The type without its metadata. Of a union, the struct whose tag the value has, or else the first member."""
    if isinstance(info, inspect.Metadata):
        return _bare(info.type, value)
    if not isinstance(info, inspect.UnionType):
        return info
    tables = [each for each in info.types if isinstance(each, inspect.StructType) and isinstance(value, dict)]
    tagged = (each for each in tables if value.get(each.tag_field) == each.tag)
    return _bare(next(tagged, None if tables else info.types[0]), value)


def _allowed_values(info: Any) -> list[Any]:
    if isinstance(info, inspect.EnumType):
        return [member.value for member in info.cls]
    return list(getattr(info, "values", ()))
