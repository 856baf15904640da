from pathlib import Path

from bt_ai.editor.widgets import theme
from bt_ai.export.colors import LIGHT
from bt_ai.home import home_folder

TREE = "<Sequence><Fallback><AlwaysSuccess/></Fallback><AlwaysFailure/></Sequence>"


def test_folds_view_layout_and_theme_come_back_and_never_touch_the_file(edit_tree):
    user = edit_tree(TREE)
    path, saved, colors = user.document.path, user.document.text, theme.colors
    user.press("Ctrl+L")
    user.select("Fallback")
    user.press("X", "Ctrl++")
    user.drag(user.canvas.rect().topLeft(), user.canvas.rect().center() / 3)
    user.parts.sidebar.parentWidget().setSizes([300, 650, 400])
    user.command("light or dark")
    view = user.canvas.visible().center(), user.canvas.zoom, user.parts.sidebar.width()
    user.press("Ctrl+S", "Ctrl+Q")

    again = edit_tree(path)
    assert (again.canvas.visible().center(), again.canvas.zoom, again.parts.sidebar.width()) == view
    assert (again.canvas.scene.folded, again.canvas.sideways) == ({again.node("Fallback").index}, False)
    assert theme.colors is not colors
    assert path.read_text(encoding="utf-8") == saved


def test_the_settings_of_the_first_release_still_apply(edit_tree, write):
    path = write("main.xml", TREE).resolve()
    stored = Path(__file__).with_name("settings-0.1.0.ini").read_text(encoding="utf-8")
    escaped = str(path).replace("\\", "\\" * 4)  # once for JSON, and once for the INI file
    (home_folder("studio") / "settings.ini").write_text(stored.replace("/game/main.xml", escaped), encoding="utf-8")
    user = edit_tree()
    user.press("Ctrl+R", "Return")
    assert (user.document.path, theme.colors, user.canvas.sideways, user.canvas.zoom) == (path, LIGHT, False, 2.0)
    assert user.canvas.scene.folded == {user.node("Fallback").index}
    assert user.parts.sidebar.width() > user.parts.details.width()  # by default it is the narrower one
