"""A project's own Python modules, kept apart from those of every other project in the process.

Python has one table of modules, so it holds those of one project at a time: the project whose code ran last.
"""

import hashlib
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar, NamedTuple

_SITE_FOLDERS = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))


class CompiledFile(NamedTuple):
    module: str
    source: bytes
    code: CodeType


class ProjectModules:
    """Inside `with`, an import finds the project's files before all others except installed packages.

    `compiled` has each file as it was first read, so that importing the project again runs the same code.
    """

    current: ClassVar["ProjectModules | None"] = None

    def __init__(self, compiled: dict[str, CompiledFile] | None = None) -> None:
        self.compiled = {} if compiled is None else compiled
        self._folders: list[str] = []
        self._files: dict[Path, ModuleType] = {}
        self._stashed: dict[str, ModuleType] = {}
        """The project's modules that are not in `sys.modules` at present."""
        self._clashes: set[str] = set()
        """Names under which the host program has other modules. Those are hidden only while the project's code runs."""
        self._host_names: set[str] = set()
        self._added_to_path: list[str] = []
        self._module_count = -1
        self._entered = False

    def __enter__(self) -> None:
        if ProjectModules.current is not self:
            self._become_current()
        if self._module_count != len(sys.modules):
            stashed = {name for name in self._stashed if name in sys.modules}
            self._clashes = stashed | self._clashes | self._loaded_from_elsewhere(self._folders)
        self._hidden = _remove(self._clashes)
        sys.modules.update(self._stashed)
        self._outer_path, self._entered = list(sys.path), True

    def __exit__(self, *_: object) -> None:
        if sys.path != self._outer_path:
            added = self._new_path_entries()
            self._added_to_path += added
            self._folders += [folder for folder in map(os.path.realpath, added) if folder not in self._folders]
        self._stashed = _remove(self._clashes)
        sys.modules.update(self._hidden)
        self._module_count, self._entered = len(sys.modules), False

    def _become_current(self) -> None:
        if previous := ProjectModules.current:
            previous._withdraw()
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        ProjectModules.current, self._host_names, self._module_count = self, set(sys.modules), -1
        self._added_to_path = [folder for folder in self._folders if folder not in sys.path]
        sys.path += self._added_to_path

    def _withdraw(self) -> None:
        new = {name: sys.modules[name] for name in sys.modules.keys() - self._host_names}
        own = {name for name, module in new.items() if "." not in name and _folder_of(module) in self._folders}
        # A package with an extension module cannot be imported twice.
        native = (n for n, module in new.items() if isinstance(_spec_of(module).loader, ExtensionFileLoader))
        self._stashed |= _remove(own - {name.partition(".")[0] for name in native})
        sys.path[:] = [entry for entry in sys.path if entry not in self._added_to_path]

    def _new_path_entries(self) -> list[str]:
        return [e for e in sys.path if e not in self._outer_path and not str(e).startswith(_SITE_FOLDERS)]

    def _loaded_from_elsewhere(self, folders: Sequence[str]) -> set[str]:
        """The names that these folders offer, but under which a module from another folder is loaded."""
        loaded = _names_in(folders) & sys.modules.keys()
        return {name for name in loaded if _folder_of(sys.modules[name]) not in folders and not _is_installed(name)}

    def load(self, path: Path) -> ModuleType:
        """Run the file at this resolved path, once. Call it inside `with`."""
        if path in self._files:
            return self._files[path]
        folder = str(path.parent)
        if folder not in sys.path:
            sys.path.append(folder)
        importlib.invalidate_caches()
        folders, self._folders = self._folders, [folder, *self._folders]
        others = _remove(clashes := self._loaded_from_elsewhere([folder]))
        try:
            self._files[path] = self._run(path)
        finally:
            self._folders = list(dict.fromkeys([*folders, folder]))
            hosts = {name: module for name, module in others.items() if name.partition(".")[0] in self._host_names}
            self._hidden |= {name: module for name, module in hosts.items() if name not in self._hidden}
            self._clashes |= clashes & self._host_names
            _remove(clashes - self._host_names)
            sys.modules.update({name: module for name, module in others.items() if name not in hosts})
        return self._files[path]

    def _run(self, path: Path) -> ModuleType:
        name = path.stem
        if not name.isidentifier() or _is_installed(name) or path.with_suffix("").joinpath("__init__.py").exists():
            name = f"{name.replace('.', '_')}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
        if name in sys.modules:
            return sys.modules[name]
        spec = importlib.util.spec_from_file_location(name, path, loader=_Loader(name, str(path), self.compiled))
        assert spec is not None and spec.loader is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            for failed in [key for key, file in self.compiled.items() if file.module not in sys.modules]:
                del self.compiled[failed]  # so that it is read again once it has been fixed
            raise
        return module

    def find(self, name: str, package_path: Sequence[str] | None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if not self._entered or (package_path and _folder_of(sys.modules.get(top)) not in self._folders):
            return None
        added = [entry for entry in self._new_path_entries() if entry not in self._folders]
        spec = PathFinder.find_spec(name, package_path or [*added, *self._folders])
        if spec is None or not spec.origin or type(spec.loader) is not SourceFileLoader or _is_installed(top):
            return None
        spec.loader = _Loader(name, spec.origin, self.compiled)
        return spec

    def is_outdated(self) -> bool:
        """Whether a file has changed since it was read."""
        with suppress(OSError):
            return any(Path(path).read_bytes() != file.source for path, file in self.compiled.items())
        return True


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ProjectModules.current.find(name, path) if ProjectModules.current else None


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, compiled: dict[str, CompiledFile]) -> None:
        super().__init__(name, path)
        self._compiled = compiled

    def get_code(self, fullname: str) -> CodeType:
        if self.path not in self._compiled:
            source = self.get_data(self.path)
            self._compiled[self.path] = CompiledFile(fullname, source, self.source_to_code(source, self.path))
        return self._compiled[self.path].code


def _remove(packages: Collection[str]) -> dict[str, ModuleType]:
    """Take these top-level modules, with their submodules, out of `sys.modules`."""
    names = [name for name in sys.modules if name.partition(".")[0] in packages] if packages else []
    return {name: sys.modules.pop(name) for name in names}


def _spec_of(module: object) -> ModuleSpec:
    return getattr(module, "__spec__", None) or ModuleSpec("", None)


def _folder_of(module: object) -> str:
    """The entry of `sys.path` in which a top-level module was found."""
    spec = _spec_of(module)
    location = next(iter(spec.submodule_search_locations or ()), spec.origin)
    return str(Path(location).parent.resolve()) if location else ""


def _names_in(folders: Iterable[str]) -> set[str]:
    names = set()
    for folder in map(Path, folders):
        with suppress(OSError):
            entries = [entry for entry in folder.iterdir() if entry.stem in sys.modules]
            names |= {entry.stem for entry in entries if entry.suffix == ".py" or any(entry.glob("*.py"))}
    return names


def _is_installed(name: str) -> bool:
    if name in sys.stdlib_module_names or name in ("bt_ai", "__main__"):
        return True
    spec = PathFinder.find_spec(name, _SITE_FOLDERS[:-1])
    return bool(spec and spec.origin)
