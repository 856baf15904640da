"""A scenario that is being edited. It keeps the file's comments, and knows no world in particular."""

import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import inspect, structs

from bt_ai import files
from bt_ai.authoring.references import include_name
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario
from bt_ai.match.toml_file import TomlFile
from bt_ai.match.world import World

Piece = tuple[str, int]
"""An array of tables, such as `unit` or `wall`, and a position in it."""
Area = tuple[float, float, float, float]


class ScenarioDraft:
    """A table is placed by its `position` (with a `size`, if it has one), its `box` or its `area`."""

    def __init__(self, scenario: Scenario, read: Callable[[str, Path], Scenario] = Scenario.parse) -> None:
        self.scenario, self._read = scenario, read
        self.world: World = scenario.build_world(scenario.setup)
        self.saved_text = self.text
        self._done: list[str] = []
        self._undone: list[str] = []

    @property
    def text(self) -> str:
        return self.scenario.file.text

    @property
    def path(self) -> Path:
        return self.scenario.path.resolve()

    @property
    def modified(self) -> bool:
        return self.text != self.saved_text

    @property
    def kinds(self) -> dict[str, list[str]]:
        """The arrays of tables that can be placed, each with its keys."""
        fields = {field.name: field.type for field in _fields(self.scenario.world_type.setup_type)}
        tables: dict[str, Any] = {
            name: getattr(getattr(kind, "type", kind), "item_type", None) for name, kind in fields.items()
        }
        keys = {
            name: [field.name for field in table.fields] for name, table in tables.items() if hasattr(table, "fields")
        }
        return {name: listed for name, listed in keys.items() if name == "unit" or {"position", "box"} & set(listed)}

    def values(self, piece: Piece) -> dict[str, tuple[str, str]]:
        """Each key, with its value as TOML if the file sets it, and the value that is in force."""
        written, table = self.scenario.file.data[piece[0]][piece[1]], getattr(self.scenario.setup, piece[0])[piece[1]]
        return {k: (_shown(written[k]) if k in written else "", _shown(v)) for k, v in structs.asdict(table).items()}

    def choices(self, piece: Piece, key: str) -> list[str]:
        """The values that a key can take, where they can be listed. For `team`, those in use."""
        if key == "team":
            return sorted({unit.team for unit in self.scenario.setup.unit})
        kind = next(field.type for field in self._table_fields(piece[0]) if field.name == key)
        kinds = getattr(kind, "types", [kind])
        if any(isinstance(each, inspect.BoolType) for each in kinds):
            return ["true", "false"]
        return [_shown(value) for each in kinds for value in getattr(each, "values", ())]

    def _table_fields(self, kind: str) -> Any:
        listed: Any = next(field.type for field in _fields(self.scenario.world_type.setup_type) if field.name == kind)
        return getattr(listed, "type", listed).item_type.fields

    def extents(self) -> dict[Piece, Area]:
        """Where each piece is. A unit that the world has placed by itself is where the world put it."""
        found: dict[Piece, Area] = {}
        units = {id(unit): index for index, unit in enumerate(self.scenario.setup.unit)}
        for member, (x, y, *_) in zip(self.world.members, self.world.states(), strict=True):
            left, top, right, bottom = found.get(piece := ("unit", units[id(member.unit)]), (x, y, x, y))
            found[piece] = min(left, x), min(top, y), max(right, x), max(bottom, y)
        for kind in self.kinds.keys() - {"unit"}:
            for index, table in enumerate(getattr(self.scenario.setup, kind)):
                if hasattr(table, "box"):
                    found[kind, index] = (
                        min(table.box[::2]),
                        min(table.box[1::2]),
                        max(table.box[::2]),
                        max(table.box[1::2]),
                    )
                else:
                    (x, y), (width, height) = table.position, getattr(table, "size", (0, 0))
                    found[kind, index] = x - width / 2, y - height / 2, x + width / 2, y + height / 2
        return found

    def set(self, piece: Piece, key: str, text: str) -> None:
        """`text` is a TOML value, or else is taken as a string. Empty text removes the key."""
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text.strip()
        with self._editing() as document:
            table = document[piece[0]][piece[1]]
            if not text.strip():
                table.pop(key, None)
            else:
                table[key] = _inline(text.strip() if key in ("name", "team") and not isinstance(value, str) else value)

    def move(self, piece: Piece, dx: float, dy: float) -> None:
        left, top, right, bottom = self.extents()[piece]
        with self._editing() as document:
            table = document[piece[0]][piece[1]]
            key = next((key for key in ("box", "area") if key in table), "position")
            numbers = table.get(key) or [(left + right) / 2, (top + bottom) / 2]
            table[key] = [_tidy(number + (dy if index % 2 else dx)) for index, number in enumerate(numbers)]

    def add(self, kind: str, area: Area, like: Piece | None = None) -> Piece:
        """A new table in that area. It has the other values of `like`, or of the last of its kind."""
        (left, right), (top, bottom), keys = sorted(area[::2]), sorted(area[1::2]), self.kinds[kind]
        others = self.scenario.file.data.get(kind, [])
        model = others[like[1] if like and like[0] == kind else -1] if others else self._required(kind)
        values = {key: value for key, value in model.items() if key not in ("position", "area", "count", "box", "size")}
        if "name" in values:
            taken = {member.name for member in self.world.members} | {unit.name for unit in self.scenario.setup.unit}
            values["name"] = next(name for n in count(1) if (name := f"{values.get('team', kind)}-{n}") not in taken)
        if "box" in keys:
            values["box"] = [_tidy(number) for number in (left, top, right, bottom)]
        elif "position" in keys:
            values["position"] = [_tidy((left + right) / 2), _tidy((top + bottom) / 2)]
            if "size" in keys and left < right and top < bottom:
                values["size"] = [_tidy(right - left), _tidy(bottom - top)]
        with self._editing() as document:
            table = tomlkit.table()
            table.update({key: _inline(value) for key, value in values.items()})
            document.setdefault(kind, tomlkit.aot()).append(table)
        return kind, len(others)

    def _required(self, kind: str) -> dict[str, Any]:
        fields = self._table_fields(kind)
        return {
            field.name: field.type.values[0] for field in fields if field.required and hasattr(field.type, "values")
        }

    def remove(self, piece: Piece) -> None:
        with self._editing() as document:
            del document[piece[0]][piece[1]]

    def replace_text(self, text: str) -> None:
        before = self.text
        self._become(text)
        self._done.append(before)
        self._undone.clear()

    def reload(self) -> None:
        """Take the file's text as an edit, so that undoing brings back what was in the window."""
        self.replace_text(text := TomlFile.open(self.scenario.path).text)
        self.saved_text = text

    def set_base(self, text: str) -> None:
        """Make the present text an unsaved edit of that one, which is empty if it is not known."""
        self.saved_text, self._done = text, [text] if text else []

    def undo(self) -> None:
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._done)

    def save(self, path: Path) -> None:
        """Paths in the file are rewritten, so that they lead from its new place to where they did."""
        document, folder, imports = tomlkit.parse(self.text), path.resolve().parent, self.scenario.imports
        if folder != self.scenario.path.resolve().parent:
            for unit in document.get("unit", []):
                if "tree" in unit:
                    unit["tree"] = include_name(self.scenario.tree_path(str(unit["tree"])).resolve(), folder)
            if imports.nodes:
                document["nodes"] = [include_name(file.resolve(), folder) for file in imports.nodes]
            file, colon, name = imports.world.rpartition(":")
            document["world"] = (
                (include_name((imports.world_folder / file).resolve(), folder) if colon else "") + colon + name
            )
        files.write_bytes(path, (text := tomlkit.dumps(document)).encode())
        if path.resolve() != self.scenario.path.resolve():
            self._done, self._undone = [], []
        self._become(text, path)
        self.saved_text = text

    @contextmanager
    def _editing(self) -> Iterator[Any]:
        yield (document := tomlkit.parse(self.text))
        if (text := tomlkit.dumps(document)) != self.text:
            self.replace_text(text)

    def _become(self, text: str, path: Path | None = None) -> None:
        """A change that the world refuses raises an `Error`, and leaves the draft as it was."""
        scenario = self._read(text, path or self.scenario.path)
        for unit in scenario.setup.unit:
            if unit.tree:
                scenario.tree_path(unit.tree)
        self.world, self.scenario = scenario.build_world(scenario.setup), scenario

    def _travel(self, source: list[str], target: list[str]) -> None:
        if not source:
            raise Error("there is nothing more to undo or redo in the scenario")
        before = self.text
        self._become(source[-1])
        source.pop()
        target.append(before)


def _fields(kind: type) -> Any:
    return getattr(inspect.type_info(kind), "fields", ())


def _tidy(number: float) -> float:
    rounded = round(number, 1)
    return int(rounded) if rounded == int(rounded) else rounded


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _shown(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return str(tomlkit.item(_inline(list(value) if isinstance(value, tuple) else value)).as_string())
