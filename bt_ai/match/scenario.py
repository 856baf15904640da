"""A scenario file, read and checked, with the world and the nodes that it names."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from weakref import WeakKeyDictionary

import msgspec

from bt_ai import files
from bt_ai.class_caches import forget_classes
from bt_ai.document.document import Document
from bt_ai.engine.tree import Tree, compile_tree
from bt_ai.errors import Error
from bt_ai.match import plugins
from bt_ai.match.process_state import Sandbox
from bt_ai.match.project import Imports, imports_of, project_folder, project_imports
from bt_ai.match.project_modules import ProjectModules
from bt_ai.match.toml_file import TomlFile
from bt_ai.match.world import Setup, SetupError, World
from bt_ai.nodes.registry import Nodes
from bt_ai.plan.file_set import library_in_folder
from bt_ai.plan.library import Opener

Consent = Callable[[list[Path]], bool]
_CONSENT_HINT = "agree when the studio asks or, from Python, give consent=lambda files: True"
_Code = tuple[str | Path, ...]
"""A world's name and the Python files that go with it."""
_sandboxes: dict[_Code, Sandbox] = {}
"""The latest sandbox of each, so that reading a scenario again after an edit does not import its files again."""
_origins: WeakKeyDictionary[Nodes, _Code] = WeakKeyDictionary()


class Scenario:
    """A scenario file: a world, its units and their trees. Get one with `open` or `parse`, and play it with `Match`.

    Reading it imports the Python files that it names, and raises an `Error` with the line of any mistake. `setup` has
    its tables, `world_type` its world's class, `nodes` all that its trees can use, and `path` its file.
    """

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
            raise file.error(("nodes",), "the scenario's Python files were not allowed to run", _CONSENT_HINT)
        self._code: _Code = (self.imports.world, *(path.resolve() for path in python_files))
        self._paths = [path.absolute() for path in (self.imports.world_folder, *self.imports.nodes, *self.extra_nodes)]
        self.sandbox: Sandbox | None = None
        """Where its Python files were imported, if it has any."""
        if python_files:
            known = _sandboxes.get(self._code)
            self.sandbox = known if known and not (known.taken or known.modules.is_outdated()) else Sandbox()
            if self.sandbox is not known:
                forget_classes()
        self._load(self.imports.world_folder, self.imports.nodes, self.extra_nodes)
        if self.sandbox:
            _sandboxes[self._code], _origins[self.nodes] = self.sandbox, self._code

    def _load(self, world_folder: Path, nodes: Iterable[Path], extra_nodes: Iterable[Path]) -> None:
        imports, modules = self.imports, self.sandbox.modules if self.sandbox else None
        with self.sandbox or nullcontext():
            self.world_type: type[World] = plugins.find_world(
                imports.world, world_folder, imports.world_location, modules
            )
            own = plugins.nodes_in(nodes, imports.nodes_location, modules)
            self.nodes = Nodes(self.world_type.nodes, own, plugins.nodes_in(extra_nodes, modules=modules))
            self.setup: Setup = self.file.convert(self.file.data, self.world_type.setup_type)
        self._name_units()
        self._setup_as_read = copy.deepcopy(self.setup) if self.sandbox else None

    def unused(self) -> "Scenario":
        """This scenario or, if a world has been built from its Python files, a copy that imports the same code anew."""
        if self.sandbox is None or not self.sandbox.used:
            return self
        forget_classes()
        other, (world_folder, *nodes), own = copy.copy(self), self._paths, len(self.imports.nodes)
        other.sandbox = Sandbox(ProjectModules(self.sandbox.modules.compiled))
        other._load(world_folder, nodes[:own], nodes[own:])
        if self.setup != self._setup_as_read:  # the program has changed it
            other.setup = msgspec.convert(self.setup, other.world_type.setup_type, from_attributes=True)
        _origins[other.nodes] = self._code
        return other

    def replaces(self, nodes: Nodes) -> bool:
        """Whether those are this scenario's nodes from another import of its Python files."""
        return nodes is not self.nodes and _origins.get(nodes) == self._code

    @classmethod
    def open(cls, source: files.PathLike, nodes: Iterable[Path] = (), consent: Consent | None = None) -> "Scenario":
        """Read a file, or the shipped scenario of that name, such as `tanks-duel`.

        `nodes` are more Python files that declare nodes. `consent` is called with the Python files that would run,
        and refuses them by returning false.
        """
        return cls(TomlFile.open(files.find_scenario(source)), nodes, consent)

    @classmethod
    def parse(cls, text: str, path: files.PathLike = "scenario.toml", nodes: Iterable[Path] = ()) -> "Scenario":
        """Read TOML text. Its paths are relative to the folder of `path`, which need not exist."""
        return cls(TomlFile(text, Path(path)), nodes)

    @property
    def name(self) -> str:
        """The name of its file, without the ending."""
        return self.path.stem

    def tree_path(self, name: str) -> Path:
        """The file that a unit's `tree` names: a path relative to the scenario, or a shipped name."""
        try:
            return files.find_tree(name, self.path.parent)
        except Error as error:
            unit = next((index for index, unit in enumerate(self.setup.unit) if unit.tree == name), 0)
            raise self.file.error(("unit", unit, "tree"), error.message, error.hint) from None

    def load_tree(self, path: Path, engine: str = "compiled", opener: Opener = Document.open) -> Tree:
        """The main tree of a file. It can call the other trees of its project or, outside one, of its folder."""
        library = library_in_folder(opener(path), project_folder(path.parent), opener)
        return compile_tree(library, "", self.nodes, engine)

    def build_world(self, setup: Setup) -> World:
        """A world in its starting state, with no trees. Building it does not disturb a match of this scenario."""
        scenario = self.unused() if self.sandbox and self.sandbox.taken else self
        return scenario.build_world_in(scenario.sandbox, setup)

    def build_world_in(self, sandbox: Sandbox | None, setup: Setup) -> World:
        """Build the world inside that sandbox, with the global random generators seeded. `Match` calls this."""
        if sandbox:
            sandbox.used = True
            sandbox.seed(setup.seed)
        try:
            with sandbox or nullcontext():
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
                hint = f"the first is at line {self.file.location(('unit', first, 'name')).line}"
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
