"""One table of all that the studio can do. Menus, shortcuts, buttons and the command palette are made from it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from bt_ai.status import FAILURE, SUCCESS

from ..controllers import export_actions

if TYPE_CHECKING:
    from .main_window import Studio


class Command(NamedTuple):
    text: str
    run: Callable[[], object]
    shortcut: str = ""
    icon: str = ""
    on_canvas: bool = False
    """Its shortcut works only while the canvas has the keyboard, since text fields need that key."""
    keeps_focus: bool = False
    """Whoever is typing in a field can go on after it. Every other command gives the keyboard to the canvas first."""


def menus(studio: "Studio") -> dict[str, list[list[Command]]]:
    """Each menu's groups of commands."""
    filing, edit, trees, debug = studio.filing, studio.editing, studio.refactoring, studio.debugging
    player, canvas, interfere = studio.player, studio.canvas, studio.interfering
    node, aside = partial(Command, on_canvas=True), partial(Command, keeps_focus=True)
    return {
        "&File": [
            [
                Command("New tree", filing.new, "Ctrl+N", "file-plus-outline"),
                Command("Open…", filing.browse, "Ctrl+O", "folder-open-outline"),
                Command("Open folder…", partial(filing.browse, folder=True), "Ctrl+Shift+O"),
                Command("Open recent…", filing.pick_recent, "Ctrl+R"),
            ],
            [
                aside("Save", filing.save_all, "Ctrl+S", "content-save-outline"),
                Command("Save as…", filing.save_as, "Ctrl+Shift+S"),
                Command("Make my own copy…", filing.make_own_copy),
                Command("Save the recording…", debug.save_recording),
                Command("Save as test…", studio.proving.save_test, "Ctrl+T"),
                Command("Save the coverage…", studio.proving.save),
            ],
            [
                Command("Export a picture…", partial(export_actions.export, studio)),
                aside("Copy a picture", partial(export_actions.copy, studio), "Ctrl+Shift+C"),
            ],
            [Command("Close tab", filing.close_tab, "Ctrl+W"), Command("Quit", studio.close, "Ctrl+Q")],
        ],
        "&Edit": [
            [
                aside("Undo", edit.undo, "Ctrl+Z", "undo"),
                aside("Redo", partial(edit.undo, True), "Ctrl+Shift+Z; Ctrl+Y", "redo"),
            ],
            [
                node("Cut", edit.cut, "Ctrl+X"),
                node("Copy", edit.copy, "Ctrl+C"),
                node("Paste", edit.paste, "Ctrl+V"),
                node("Duplicate", edit.duplicate, "Ctrl+D"),
                node("Delete", edit.delete, "Del; Backspace"),
                node(
                    "Select all",
                    lambda: canvas.select((each.key for each in canvas.scene.nodes), reveal=False),
                    "Ctrl+A",
                ),
            ],
            [
                aside("Search the project…", trees.search, "Ctrl+F"),
                aside("All commands…", studio.pick_command, "Ctrl+P; Ctrl+Shift+P"),
            ],
        ],
        "&Node": [
            [
                node("Add a node…", edit.pick_node, "Tab; Ins", "plus"),
                node("Add after…", partial(edit.pick_node, 1), "A"),
                node("Add before…", partial(edit.pick_node, -1), "Shift+A"),
            ],
            [
                node("Open", trees.open_selected, "Return; F12"),
                node("Name…", partial(edit.prompt_attribute, "name", "Name this node"), "F2"),
                node("Note…", partial(edit.prompt_attribute, "_description", "A note on this node"), "N"),
                node("Condition…", edit.pick_condition, "C"),
                node("Change type…", edit.pick_type, "T"),
                node("Wrap in…", edit.pick_wrapper, "W"),
                node("Unwrap", edit.unwrap, "U"),
                node("Disable or enable", edit.toggle_disabled, "D"),
            ],
            [
                node("Move earlier", partial(edit.shift, -1), "Alt+Up"),
                node("Move later", partial(edit.shift, 1), "Alt+Down"),
                node("Move into the node before", partial(edit.nest, True), "Alt+Right"),
                node("Move out of its parent", partial(edit.nest, False), "Alt+Left"),
            ],
        ],
        "&Tree": [
            [node("Extract a subtree…", trees.extract, "E"), node("Inline the subtree", trees.inline, "Shift+E")],
            [
                Command("New tree in this file…", trees.new_tree),
                Command("Find callers…", trees.find_callers, "Shift+F12"),
                Command("Rename the tree…", trees.rename_tree),
                Command("Rename a key or port…", trees.rename_key, "Shift+F2"),
                Command("Declare ports…", trees.declare_ports),
            ],
            [Command("Make this the main tree", trees.make_main), Command("Delete this tree", trees.delete_tree)],
        ],
        "&View": [
            [
                node("Zoom to fit", canvas.fit, "F", "fit-to-screen-outline"),
                aside("Zoom in", partial(canvas.zoom_by, 1.25), "Ctrl++; Ctrl+="),
                aside("Zoom out", partial(canvas.zoom_by, 0.8), "Ctrl+-"),
            ],
            [
                node("Fold or unfold", lambda: canvas.fold(canvas.selected), "X"),
                node("Expand all subtrees", partial(canvas.fold_subtrees, False), "Shift+X", "arrow-expand-all"),
                node("Fold all subtrees", partial(canvas.fold_subtrees, True), "Ctrl+Shift+X", "arrow-collapse-all"),
            ],
            [
                Command(
                    "Top-down or left-right", lambda: canvas.set_sideways(not canvas.sideways), "Ctrl+L", "file-tree"
                ),
                aside("Light or dark", studio.switch_theme, "", "brightness-6"),
                Command("Next tab", studio.tabs.next, "Ctrl+Tab"),
                Command("Go to the canvas", canvas.setFocus, "Ctrl+1"),
                Command("Go to the palette", studio.nodes.enter, "Ctrl+2"),
                Command("Show the XML", lambda: studio.details.setCurrentWidget(studio.source), "Ctrl+3"),
                Command("Next problem", studio.problems.visit_next, "F8"),
            ],
        ],
        "&Run": [
            [
                Command(
                    "Run this tree",
                    lambda: debug.try_tree(studio.designer.scenario_in_use),
                    "F5",
                    "rocket-launch-outline",
                ),
                Command("Run this tree in…", partial(debug.pick_scenario, with_tree=True), "Shift+F5"),
                Command("Play a scenario…", partial(debug.pick_scenario, with_tree=False)),
                Command("Attach to a game…", studio.attaching.pick),
                Command("Edit the scenario", lambda: studio.details.setCurrentWidget(studio.designer)),
                Command("Measure coverage", studio.findings.measure),
            ],
            [
                Command("Play or pause", lambda: player.play(not player.playing), "Space", "play"),
                Command("Restart", debug.restart, "Ctrl+F5", "restart"),
                Command("Restart with the next seed", debug.next_seed),
                Command("Play on from here", debug.play_on, "Ctrl+Space", "source-branch"),
                Command("Faster", partial(studio.transport.change_speed, 1), "]"),
                Command("Slower", partial(studio.transport.change_speed, -1), "["),
            ],
        ],
        "&Debug": [
            [
                Command("Previous change of decision", partial(player.step_decision, True), "Ctrl+,", "skip-previous"),
                Command("Previous tick", lambda: player.seek(player.require().tick - 1), ",", "step-backward"),
                Command("Next tick", player.step, ".", "step-forward"),
                Command("Next change of decision", player.step_decision, "Ctrl+.", "skip-next"),
                Command("Go to tick…", debug.prompt_tick, "Ctrl+G"),
            ],
            [
                Command("Step into", partial(player.step_node, "into"), "F11", "debug-step-into"),
                Command("Step over", partial(player.step_node, "over"), "F10", "debug-step-over"),
                Command("Step out", partial(player.step_node, "out"), "Shift+F11", "debug-step-out"),
                Command("Step back into", partial(player.step_node, "into", True), "Ctrl+F11", "arrow-u-left-top"),
                Command("Step back over", partial(player.step_node, "over", True), "Ctrl+F10"),
                Command("Step back out", partial(player.step_node, "out", True), "Ctrl+Shift+F11"),
            ],
            [
                Command("Breakpoint here", interfere.toggle_breakpoint, "F9"),
                Command("Stop when…", interfere.pick_breakpoint, "Shift+F9"),
            ],
            [
                Command("Force success once", partial(interfere.force, SUCCESS, True)),
                Command("Force failure once", partial(interfere.force, FAILURE, True)),
                Command("Force success", partial(interfere.force, SUCCESS)),
                Command("Force failure", partial(interfere.force, FAILURE)),
                Command("Release", partial(interfere.force, None)),
            ],
        ],
    }


# Commands by their text, in groups.
TOOLBAR = [
    ["New tree", "Open…", "Save"],
    ["Undo", "Redo", "Add a node…"],
    ["Zoom to fit", "Expand all subtrees", "Fold all subtrees", "Top-down or left-right", "Light or dark"],
    ["Run this tree"],
]
TRANSPORT = [
    [
        "Restart",
        "Previous change of decision",
        "Previous tick",
        "Play or pause",
        "Next tick",
        "Next change of decision",
    ],
    ["Step back into", "Step into", "Step over", "Step out"],
    ["Play on from here"],
]
CONTEXT_MENU = [
    ["Add a node…", "Open", "Name…", "Note…", "Condition…", "Change type…", "Wrap in…", "Unwrap", "Disable or enable"],
    ["Cut", "Copy", "Paste", "Duplicate", "Delete"],
    ["Fold or unfold", "Extract a subtree…", "Inline the subtree", "Find callers…"],
    ["Breakpoint here", "Stop when…", "Force success", "Force failure", "Release"],
]
