"""The settings that last between starts. None of them is written into a tree file."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from bt_ai.home import home_folder

from ..widgets import dialogs

_RECENT_FILES = 10
_VIEWS = 200


class Settings:
    def __init__(self) -> None:
        self.file = QSettings(str(home_folder("studio") / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: Any) -> Any:
        try:
            value = json.loads(str(self.file.value(key)))
        except ValueError:
            return default
        return value if type(value) is type(default) else default

    def set(self, key: str, value: Any) -> None:
        self.file.setValue(key, json.dumps(value))

    def add_recent(self, path: Path) -> None:
        path = path.resolve()
        others = [name for name in self.get("recent", []) if name != str(path)]
        self.set("recent", [str(path), *others][:_RECENT_FILES])

    def set_view(self, name: str, view: dict[str, Any]) -> None:
        others = [(other, each) for other, each in self.get("views", {}).items() if other != name]
        self.set("views", dict([*others, (name, view)][-_VIEWS:]))

    def consent(self, python_files: list[Path]) -> bool:
        """Ask before Python from a folder runs for the first time."""
        trusted = self.get("trusted", [])
        unknown = sorted({file.resolve() for file in python_files if str(file.resolve().parent) not in trusted})
        if not unknown:
            return True
        listing = "\n".join(map(str, unknown))
        question = f"This runs Python code, which can do anything that you can:\n\n{listing}\n\nDo you trust it?"
        if dialogs.ask(question, ["Trust this folder", "Do not run it"]) != "Trust this folder":
            return False
        self.set("trusted", sorted({*self.get("trusted", []), *(str(file.parent) for file in unknown)}))
        return True
