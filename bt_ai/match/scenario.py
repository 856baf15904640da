"""A scenario file: which world, which units, which trees."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from bt_ai import files, plugins
from bt_ai.errors import Error
from bt_ai.match.project import Imports, imports_of, project_imports
from bt_ai.match.tables import TomlFile
from bt_ai.match.world import Setup, SetupError, World
from bt_ai.nodes.registry import Nodes

Consent = Callable[[list[Path]], bool]


class Scenario:
    """Reading one imports the Python files that it names. `consent`, if given, is asked first."""

    def __init__(self, file: TomlFile, nodes: Iterable[Path] = (), consent: Consent | None = None) -> None:
        self.file, self.path, self.extra_nodes = file, file.path, tuple(nodes)
        shipped = files.shipped_folder() in file.path.resolve().parents
        self.imports: Imports = imports_of(file, None if shipped else project_imports(file.path.parent))
        if not self.imports.world:
            worlds = ", ".join(plugins.installed_worlds())
            file.convert({key: None for key in file.data if key.lower().startswith("wo")}, Setup)
            raise file.error((), "the scenario names no world", f'add world = "..." at the top, one of {worlds}')
        python_files = [*self.imports.python_files, *self.extra_nodes]
        if consent and python_files and not consent(python_files):
            raise file.error(("nodes",), "the scenario's Python files were not allowed to run")
        world = plugins.find_world(self.imports.world, self.imports.world_folder, self.imports.world_place)
        self.world_type: type[World] = world
        own = plugins.nodes_in(self.imports.nodes, self.imports.nodes_place)
        self.nodes = Nodes(world.nodes, own, plugins.nodes_in(self.extra_nodes))
        self.setup: Setup = file.convert(file.data, world.setup_type)
        self._name_units()

    @classmethod
    def open(cls, source: files.PathLike, nodes: Iterable[Path] = (), consent: Consent | None = None) -> "Scenario":
        """Read a file, or the shipped scenario of that name. `nodes` are more Python files that declare nodes."""
        return cls(TomlFile.open(files.find_scenario(source)), nodes, consent)

    @classmethod
    def parse(cls, text: str, path: files.PathLike = "scenario.toml", nodes: Iterable[Path] = ()) -> "Scenario":
        """Read TOML from memory, as if it stood at `path`."""
        return cls(TomlFile(text, Path(path)), nodes)

    @property
    def name(self) -> str:
        return self.path.stem

    def tree_path(self, name: str) -> Path:
        """The file that a unit's `tree` means."""
        try:
            return files.find_tree(name, self.path.parent)
        except Error as error:
            unit = next((index for index, unit in enumerate(self.setup.unit) if unit.tree == name), 0)
            raise self.file.error(("unit", unit, "tree"), error.message, error.hint) from None

    def build_world(self, setup: Setup) -> World:
        try:
            world = self.world_type(setup)
        except SetupError as error:
            raise self.file.error(error.path, error.message, error.hint) from None
        if not hasattr(world, "members"):
            raise Error(f"{self.world_type.__name__}.__init__ did not set members", hint="list a Member for each unit")
        return world

    def _name_units(self) -> None:
        if not self.setup.unit:
            raise self.file.error((), "the scenario has no unit", "add a [[unit]] table")
        taken: dict[str, int] = {}
        for index, unit in enumerate(self.setup.unit):
            if unit.name and (first := taken.setdefault(unit.name, index)) != index:
                hint = f"the first is at line {self.file.place(('unit', first, 'name')).line}"
                raise self.file.error(("unit", index, "name"), f"there are two units called '{unit.name}'", hint)
            for key in unit.blackboard.keys() & self.nodes.senses.keys():
                raise self.file.error(("unit", index, "blackboard", key), f"'{key}' is a sense, and cannot be a key")
        counts: Counter[str] = Counter()
        for index, unit in enumerate(self.setup.unit):
            stem = unit.team or "unit"
            while not unit.name:
                counts[stem] += 1
                if taken.setdefault(name := f"{stem}-{counts[stem]}", index) == index:
                    unit.name = name
            unit.team = unit.team or unit.name
