"""The table of commands, from which the menus, shortcuts, toolbars and the command palette are made."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bt_ai.status import FAILURE, SUCCESS

from .assembly import Parts

Handler = Callable[[], object]


class Command(NamedTuple):
    id: str
    """Code refers to a command by this, and never by its label."""
    label: str
    run: Handler
    shortcut: str = ""
    icon: str = ""
    on_canvas: bool = False
    """Its shortcut works only while the canvas has the focus, since text fields need that key."""
    keeps_focus: bool = False
    """It leaves the focus in a text field. Every other command gives it to the canvas first."""


def menus(parts: Parts, close: Handler, pick_command: Handler, switch_theme: Handler) -> dict[str, list[list[Command]]]:
    """Each menu's groups of commands."""
    file, export, edit, refactor = parts.file_actions, parts.export_actions, parts.edit_actions, parts.refactor_actions
    run, debug, canvas, speed = parts.run_actions, parts.debug_actions, parts.canvas, parts.playback_bar.change_speed
    trees, playback, session = parts.model.trees, parts.model.playback, parts.model.session
    step, decision, prompt = playback.step_node, playback.step_decision, edit.prompt_attribute
    node, typing = partial(Command, on_canvas=True), partial(Command, keeps_focus=True)
    expand_all, fold_all = partial(canvas.fold_subtrees, False), partial(canvas.fold_subtrees, True)
    return {
        "&File": [
            [
                Command("file.new", "New tree", file.new, "Ctrl+N", "file-plus-outline"),
                Command("file.open", "Open…", file.browse, "Ctrl+O", "folder-open-outline"),
                Command("file.open_folder", "Open folder…", partial(file.browse, folder=True), "Ctrl+Shift+O"),
                Command("file.open_recent", "Open recent…", file.pick_recent, "Ctrl+R"),
            ],
            [
                typing("file.save", "Save", file.save_all, "Ctrl+S", "content-save-outline"),
                Command("file.save_as", "Save as…", file.save_as, "Ctrl+Shift+S"),
                Command("file.save_copy", "Make my own copy…", file.make_own_copy),
                Command("file.save_recording", "Save the recording…", export.save_recording),
                Command("file.save_test", "Save as test…", export.save_test, "Ctrl+T"),
                Command("file.save_coverage", "Save the coverage…", export.save_coverage),
            ],
            [
                Command("file.export_picture", "Export a picture…", export.save_picture),
                typing("file.copy_picture", "Copy a picture", export.copy_picture, "Ctrl+Shift+C"),
            ],
            [
                Command("file.close_tab", "Close tab", file.close_tab, "Ctrl+W"),
                Command("file.quit", "Quit", close, "Ctrl+Q"),
            ],
        ],
        "&Edit": [
            [
                typing("edit.undo", "Undo", edit.undo, "Ctrl+Z", "undo"),
                typing("edit.redo", "Redo", partial(edit.undo, True), "Ctrl+Shift+Z; Ctrl+Y", "redo"),
            ],
            [
                node("edit.cut", "Cut", edit.cut, "Ctrl+X"),
                node("edit.copy", "Copy", edit.copy, "Ctrl+C"),
                node("edit.paste", "Paste", edit.paste, "Ctrl+V"),
                node("edit.duplicate", "Duplicate", edit.duplicate, "Ctrl+D"),
                node("edit.delete", "Delete", edit.delete, "Del; Backspace"),
                node("edit.select_all", "Select all", lambda: trees.select(trees.indexes, reveal=False), "Ctrl+A"),
            ],
            [
                typing("edit.search", "Search the project…", refactor.search, "Ctrl+F"),
                typing("edit.commands", "All commands…", pick_command, "Ctrl+P; Ctrl+Shift+P"),
            ],
        ],
        "&Node": [
            [
                node("node.add", "Add a node…", edit.pick_node, "Tab; Ins", "plus"),
                node("node.add_after", "Add after…", partial(edit.pick_node, 1), "A"),
                node("node.add_before", "Add before…", partial(edit.pick_node, -1), "Shift+A"),
            ],
            [
                node("node.open", "Open", edit.open_selected, "Return; F12"),
                node("node.name", "Name…", partial(prompt, "name", "Name this node"), "F2"),
                node("node.note", "Note…", partial(prompt, "_description", "A note on this node"), "N"),
                node("node.condition", "Condition…", edit.pick_condition, "C"),
                node("node.change_type", "Change type…", edit.pick_type, "T"),
                node("node.wrap", "Wrap in…", edit.pick_wrapper, "W"),
                node("node.unwrap", "Unwrap", edit.unwrap, "U"),
                node("node.disable", "Disable or enable", edit.toggle_disabled, "D"),
            ],
            [
                node("node.move_earlier", "Move earlier", partial(edit.shift, -1), "Alt+Up"),
                node("node.move_later", "Move later", partial(edit.shift, 1), "Alt+Down"),
                node("node.move_in", "Move into the node before", partial(edit.nest, True), "Alt+Right"),
                node("node.move_out", "Move out of its parent", partial(edit.nest, False), "Alt+Left"),
            ],
        ],
        "&Tree": [
            [
                node("tree.extract", "Extract a subtree…", refactor.extract, "E"),
                node("tree.inline", "Inline the subtree", refactor.inline, "Shift+E"),
            ],
            [
                Command("tree.new", "New tree in this file…", refactor.new_tree),
                Command("tree.find_callers", "Find callers…", refactor.find_callers, "Shift+F12"),
                Command("tree.rename", "Rename the tree…", refactor.rename_tree),
                Command("tree.rename_key", "Rename a key or port…", refactor.rename_key, "Shift+F2"),
                Command("tree.declare_ports", "Declare ports…", refactor.declare_ports),
            ],
            [
                Command("tree.make_main", "Make this the main tree", refactor.make_main),
                Command("tree.delete", "Delete this tree", refactor.delete_tree),
            ],
        ],
        "&View": [
            [
                node("view.fit", "Zoom to fit", canvas.fit, "F", "fit-to-screen-outline"),
                typing("view.zoom_in", "Zoom in", partial(canvas.zoom_by, 1.25), "Ctrl++; Ctrl+="),
                typing("view.zoom_out", "Zoom out", partial(canvas.zoom_by, 0.8), "Ctrl+-"),
            ],
            [
                node("view.fold", "Fold or unfold", lambda: canvas.fold(trees.selected), "X"),
                node("view.expand_all", "Expand all subtrees", expand_all, "Shift+X", "arrow-expand-all"),
                node("view.fold_all", "Fold all subtrees", fold_all, "Ctrl+Shift+X", "arrow-collapse-all"),
            ],
            [
                Command(
                    "view.direction", "Top-down or left-right layout", canvas.switch_direction, "Ctrl+L", "file-tree"
                ),
                typing("view.theme", "Light or dark theme", switch_theme, "", "brightness-6"),
                Command("view.next_tab", "Next tab", parts.tabs.next, "Ctrl+Tab"),
                Command("view.canvas", "Go to the canvas", canvas.setFocus, "Ctrl+1"),
                Command("view.palette", "Go to the palette", parts.palette.start_search, "Ctrl+2"),
                Command("view.xml", "Show the XML", partial(parts.show_panel, "xml"), "Ctrl+3"),
                Command("view.next_problem", "Next problem", parts.problems.go_to_next, "F8"),
            ],
        ],
        "&Run": [
            [
                Command("run.tree", "Run this tree", run.run_tree, "F5", "rocket-launch-outline"),
                Command("run.tree_in", "Run this tree in…", partial(run.pick_scenario, with_tree=True), "Shift+F5"),
                Command("run.scenario", "Play a scenario…", partial(run.pick_scenario, with_tree=False)),
                Command("run.attach", "Attach to a game…", run.pick_game),
                Command("run.edit_scenario", "Edit the scenario", partial(parts.show_panel, "scenario")),
                Command("run.coverage", "Measure coverage", parts.coverage.measure),
            ],
            [
                Command("run.play", "Play or pause", lambda: playback.play(not playback.playing), "Space", "play"),
                Command("run.restart", "Restart", session.restart, "Ctrl+F5", "restart"),
                Command("run.next_seed", "Restart with the next seed", partial(session.restart, next_seed=True)),
                Command("run.play_on", "Play on from here", session.play_on, "Ctrl+Space", "source-branch"),
                Command("run.faster", "Faster", partial(speed, 1), "]"),
                Command("run.slower", "Slower", partial(speed, -1), "["),
            ],
        ],
        "&Debug": [
            [
                Command(
                    "decision.back", "Previous change of decision", partial(decision, True), "Ctrl+,", "skip-previous"
                ),
                Command("tick.back", "Previous tick", playback.step_back, ",", "step-backward"),
                Command("tick.next", "Next tick", playback.step, ".", "step-forward"),
                Command("decision.next", "Next change of decision", decision, "Ctrl+.", "skip-next"),
                Command("tick.go_to", "Go to tick…", debug.prompt_tick, "Ctrl+G"),
            ],
            [
                Command("step.into", "Step into", partial(step, "into"), "F11", "debug-step-into"),
                Command("step.over", "Step over", partial(step, "over"), "F10", "debug-step-over"),
                Command("step.out", "Step out", partial(step, "out"), "Shift+F11", "debug-step-out"),
                Command(
                    "step.back_into", "Step back into", partial(step, "into", True), "Ctrl+F11", "arrow-u-left-top"
                ),
                Command("step.back_over", "Step back over", partial(step, "over", True), "Ctrl+F10"),
                Command("step.back_out", "Step back out", partial(step, "out", True), "Ctrl+Shift+F11"),
            ],
            [
                Command("breakpoint.toggle", "Toggle breakpoint", debug.toggle_breakpoint, "F9"),
                Command("breakpoint.add", "Add a breakpoint…", debug.pick_breakpoint, "Shift+F9"),
            ],
            [
                Command("force.success_once", "Force success once", partial(debug.force, SUCCESS, True)),
                Command("force.failure_once", "Force failure once", partial(debug.force, FAILURE, True)),
                Command("force.success", "Force success", partial(debug.force, SUCCESS)),
                Command("force.failure", "Force failure", partial(debug.force, FAILURE)),
                Command("force.release", "Release the forced result", partial(debug.force, None)),
            ],
        ],
    }


# Groups of command IDs.
TOOLBAR = [
    ["file.new", "file.open", "file.save"],
    ["edit.undo", "edit.redo", "node.add"],
    ["view.fit", "view.expand_all", "view.fold_all", "view.direction", "view.theme"],
    ["run.tree"],
]
PLAYBACK_BAR = [
    ["run.restart", "decision.back", "tick.back", "run.play", "tick.next", "decision.next"],
    ["step.back_into", "step.into", "step.over", "step.out"],
    ["run.play_on"],
]
CONTEXT_MENU = [
    [
        "node.add",
        "node.open",
        "node.name",
        "node.note",
        "node.condition",
        "node.change_type",
        "node.wrap",
        "node.unwrap",
        "node.disable",
    ],
    ["edit.cut", "edit.copy", "edit.paste", "edit.duplicate", "edit.delete"],
    ["view.fold", "tree.extract", "tree.inline", "tree.find_callers"],
    ["breakpoint.toggle", "breakpoint.add", "force.success", "force.failure", "force.release"],
]
