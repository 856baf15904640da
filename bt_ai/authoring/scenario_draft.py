"""A scenario that is being edited, for any world. Edits keep the file's comments."""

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

TableRef = tuple[str, int]
"""One table of a scenario: the name of its array, such as `unit` or `wall`, and its index."""
Area = tuple[float, float, float, float]


class ScenarioDraft:
    """A scenario's text with undo history. A table is placed by its `position` and `size`, `box` or `area`."""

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
    def placeable_tables(self) -> dict[str, list[str]]:
        """The names of the arrays of tables that can be placed on the map, each with its keys."""
        keys = {name: [field.name for field in fields] for name, fields in self._table_fields().items()}
        return {name: listed for name, listed in keys.items() if name == "unit" or {"position", "box"} & set(listed)}

    def values(self, piece: TableRef) -> dict[str, tuple[str, str]]:
        """For each key of a table: its TOML text in the file, or "" if it is not set, and its effective value."""
        written, table = self.scenario.file.data[piece[0]][piece[1]], getattr(self.scenario.setup, piece[0])[piece[1]]
        values = structs.asdict(table).items()
        return {key: (_toml_text(written.get(key)), _toml_text(value)) for key, value in values}

    def choices(self, piece: TableRef, key: str) -> list[str]:
        """The possible values of a boolean or literal key. For `team`, the teams in use."""
        if key == "team":
            return sorted({unit.team for unit in self.scenario.setup.unit})
        kind = next(field.type for field in self._table_fields()[piece[0]] if field.name == key)
        kinds = getattr(kind, "types", [kind])
        if any(isinstance(each, inspect.BoolType) for each in kinds):
            return ["true", "false"]
        return [_toml_text(value) for each in kinds for value in getattr(each, "values", ())]

    def _table_fields(self) -> dict[str, Any]:
        """The msgspec fields of each array of tables in the world's setup type."""
        setup: Any = inspect.type_info(self.scenario.world_type.setup_type)
        items: Any = {f.name: getattr(getattr(f.type, "type", f.type), "item_type", None) for f in setup.fields}
        return {name: item.fields for name, item in items.items() if hasattr(item, "fields")}

    def bounds(self) -> dict[TableRef, Area]:
        """The bounding box of each table on the map. For units, it holds the positions that the world gave them."""
        found: dict[TableRef, Area] = {}
        units = {id(unit): index for index, unit in enumerate(self.scenario.setup.unit)}
        for member, (x, y, *_) in zip(self.world.members, self.world.states(), strict=True):
            left, top, right, bottom = found.get(piece := ("unit", units[id(member.unit)]), (x, y, x, y))
            found[piece] = min(left, x), min(top, y), max(right, x), max(bottom, y)
        for kind in self.placeable_tables.keys() - {"unit"}:
            for index, table in enumerate(getattr(self.scenario.setup, kind)):
                if hasattr(table, "box"):
                    xs, ys = table.box[::2], table.box[1::2]
                    found[kind, index] = min(xs), min(ys), max(xs), max(ys)
                else:
                    (x, y), (width, height) = table.position, getattr(table, "size", (0, 0))
                    found[kind, index] = x - width / 2, y - height / 2, x + width / 2, y + height / 2
        return found

    def set(self, piece: TableRef, key: str, text: str) -> None:
        """Set a key to a TOML value, or to a string if the text is not TOML. Empty text removes the key."""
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

    def move(self, piece: TableRef, dx: float, dy: float) -> None:
        left, top, right, bottom = self.bounds()[piece]
        with self._editing() as document:
            table = document[piece[0]][piece[1]]
            key = next((key for key in ("box", "area") if key in table), "position")
            numbers = table.get(key) or [(left + right) / 2, (top + bottom) / 2]
            table[key] = [_rounded(number + (dy if index % 2 else dx)) for index, number in enumerate(numbers)]

    def add(self, kind: str, area: Area, like: TableRef | None = None) -> TableRef:
        """Add a table in that area. Its other values are copied from `like`, or from the last table of its kind."""
        (left, right), (top, bottom), keys = sorted(area[::2]), sorted(area[1::2]), self.placeable_tables[kind]
        others = self.scenario.file.data.get(kind, [])
        model = others[like[1] if like and like[0] == kind else -1] if others else self._required_values(kind)
        values = {key: value for key, value in model.items() if key not in ("position", "area", "count", "box", "size")}
        if "name" in values:
            taken = {member.name for member in self.world.members} | {unit.name for unit in self.scenario.setup.unit}
            values["name"] = next(name for n in count(1) if (name := f"{values.get('team', kind)}-{n}") not in taken)
        if "box" in keys:
            values["box"] = [_rounded(number) for number in (left, top, right, bottom)]
        elif "position" in keys:
            values["position"] = [_rounded((left + right) / 2), _rounded((top + bottom) / 2)]
            if "size" in keys and left < right and top < bottom:
                values["size"] = [_rounded(right - left), _rounded(bottom - top)]
        with self._editing() as document:
            table = tomlkit.table()
            table.update({key: _inline(value) for key, value in values.items()})
            document.setdefault(kind, tomlkit.aot()).append(table)
        return kind, len(others)

    def _required_values(self, kind: str) -> dict[str, Any]:
        required = (field for field in self._table_fields()[kind] if field.required)
        return {field.name: field.type.values[0] for field in required if hasattr(field.type, "values")}

    def remove(self, piece: TableRef) -> None:
        with self._editing() as document:
            del document[piece[0]][piece[1]]

    def replace_text(self, text: str) -> None:
        before = self.text
        self._load(text)
        self._done.append(before)
        self._undone.clear()

    def reload(self) -> None:
        """Load the file's text as an undoable edit."""
        self.replace_text(text := TomlFile.open(self.scenario.path).text)
        self.saved_text = text

    def set_base(self, text: str) -> None:
        """Treat the current text as an unsaved edit of `text`, which is empty if the original is not known."""
        self.saved_text, self._done = text, [text] if text else []

    def undo(self) -> None:
        self._step_history(self._done, self._undone)

    def redo(self) -> None:
        self._step_history(self._undone, self._done)

    def save(self, path: Path) -> None:
        """Write the scenario to `path`. Relative paths in it are rewritten so that they still find their files."""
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
        self._load(text, path)
        self.saved_text = text

    @contextmanager
    def _editing(self) -> Iterator[Any]:
        yield (document := tomlkit.parse(self.text))
        if (text := tomlkit.dumps(document)) != self.text:
            self.replace_text(text)

    def _load(self, text: str, path: Path | None = None) -> None:
        """Switch to this text. If the world rejects it, raise an `Error` and leave the draft unchanged."""
        scenario = self._read(text, path or self.scenario.path)
        for unit in scenario.setup.unit:
            if unit.tree:
                scenario.tree_path(unit.tree)
        self.world, self.scenario = scenario.build_world(scenario.setup), scenario

    def _step_history(self, source: list[str], target: list[str]) -> None:
        if not source:
            raise Error("there is nothing more to undo or redo in the scenario")
        before = self.text
        self._load(source[-1])
        source.pop()
        target.append(before)


def _rounded(number: float) -> float:
    rounded = round(number, 1)
    return int(rounded) if rounded == int(rounded) else rounded


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(item) for key, item in value.items()})
    return table


def _toml_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return str(tomlkit.item(_inline(list(value) if isinstance(value, tuple) else value)).as_string())
