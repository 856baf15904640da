"""Saves the debugger's current tick as a scenario test."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

import tomlkit
from tomlkit.exceptions import ConvertError

from bt_ai.authoring.key_usage import rename_in_script
from bt_ai.authoring.references import include_name
from bt_ai.authoring.scenario_draft import ScenarioDraft
from bt_ai.debug.agent_view import AgentView
from bt_ai.debug.debugger import Debugger
from bt_ai.debug.records import Force, NodeKey, Order, Reload, SetValue, StoredTree
from bt_ai.document.document import Document
from bt_ai.errors import Error
from bt_ai.match.scenario import Scenario
from bt_ai.outline import Outline, OutlineNode
from bt_ai.plan.library import Library
from bt_ai.testing.assertions import results_that
from bt_ai.testing.unit_values import OWN_NAMES

Table = dict[str, Any]


def save_as_test(debugger: Debugger, path: Path, selected: Sequence[NodeKey] = ()) -> str:
    """Write a test that expects the selected unit's actions, the selected nodes' results and the watches of this tick.

    Return a warning if the test may not play the match that the debugger shows, and otherwise "".
    """
    target, header = debugger.course, debugger.recording.header
    if not target.capabilities.simulating:
        raise Error("only a scenario's match can become a test, and an attached game has no scenario")
    scenario = target.scenario
    if path.resolve() == scenario.path.resolve():
        raise Error("the test would replace the scenario that it is made from", hint="give it another name")
    numbers = {agent.name: target.tree_number(agent.name, debugger.tick) for agent in header.agents}
    trees = {name: debugger.recording.tree(number) for name, number in numbers.items() if number >= 0}
    document: Any = tomlkit.parse(scenario.file.text)
    document.update(seed=header.seed, ticks=header.ticks)
    _name_files(document, scenario, trees)
    added = {
        "given": list(_givens(debugger, trees)),
        "expect": list(_expectations(debugger, selected, scenario.world_type.columns)),
    }
    for key in added:
        document.pop(key, None)
    try:
        tables = tomlkit.dumps({key: listed for key, listed in added.items() if listed})
    except ConvertError:
        raise Error("a key was set to none, which a test file cannot express") from None
    draft = ScenarioDraft(scenario)
    draft.replace_text(f"{tomlkit.dumps(document).rstrip()}\n\n{tables}")
    draft.save(path)
    sources = {source.file: source.text for tree in trees.values() for source in tree.sources}
    if unsaved := [file for file, text in sources.items() if Document.open(file).text != text]:
        return f"It will play {PurePath(unsaved[0]).name} as it is on disk, which is not how it is here."
    if any(isinstance(change, Reload) and change.tick <= debugger.tick for change in header.interventions):
        return "It has the edited tree from tick 0, so its match may differ. Restart, and save it again."
    return ""


def _name_files(document: Any, scenario: Scenario, trees: dict[str, StoredTree]) -> None:
    """Put into the document the nodes that came from the command line, and the trees that came from the editor."""
    folder = scenario.path.resolve().parent
    if scenario.extra_nodes:
        document["nodes"] = [
            include_name(f.resolve(), folder) for f in (*scenario.imports.nodes, *scenario.extra_nodes)
        ]
    tables = {id(unit): table for unit, table in zip(scenario.setup.unit, document["unit"], strict=True)}
    names: dict[int, str] = {}
    for member in scenario.build_world(scenario.setup).members:
        if tree := trees.get(member.name):
            file = Path(tree.sources[0].file)
            if id(member.unit) not in names:
                _require_main(file, tree.outline.name)
                names[id(member.unit)] = tables[id(member.unit)]["tree"] = include_name(file, folder)
            elif names[id(member.unit)] != include_name(file, folder):
                raise Error(
                    f"{member.name} has another tree than the rest of its [[unit]], which a file cannot express"
                )


def _require_main(file: Path, tree: str) -> None:
    if not file.is_file():
        raise Error(f"the tree '{tree}' is in no file for a test to name", hint="save it first")
    if Library(Document.open(file)).main().name != tree:
        raise Error(f"a scenario can name only a file's main tree, and '{tree}' is not that of {file.name}")


def _givens(debugger: Debugger, trees: dict[str, StoredTree]) -> Iterator[Table]:
    for change in debugger.recording.header.interventions:
        if isinstance(change, Reload) or change.tick > debugger.tick:
            continue
        table: Table = {"unit": change.agent, "tick": change.tick}
        match change:
            case SetValue():
                yield table | {"set": {change.key: change.value}}
            case Order():
                yield table | {"order": [change.x, change.y]}
            case Force():
                outline = trees[change.agent].outline
                for name in (name_of(outline, node) for node in outline.at(change.node)):
                    forced = {"force": name, "to": change.status} | ({"once": True} if change.once else {})
                    yield table | (forced if change.status else {"release": name})


def _expectations(debugger: Debugger, selected: Sequence[NodeKey], columns: Sequence[str]) -> Iterator[Table]:
    header, where = debugger.recording.header, {"unit": debugger.agent, "at": debugger.tick}
    if header.dead_since(debugger.agent, debugger.tick) is not None:
        yield where | {"always": "!state_alive"}
    elif header.outcome and debugger.tick == header.last_tick:
        assert debugger.world_tick is not None
        team = next(agent.team for agent in header.agents if agent.name == debugger.agent)
        yield where | {"always": f"state_alive && state_score == {debugger.world_tick.scores.get(team, 0)}"}
    else:
        view = debugger.require_view()
        keys = [*sorted(view.decision()), *selected] or [view.outline.nodes[0].key]
        nodes = {node.index: node for key in keys for node in view.outline.at(key)}
        assertions = dict.fromkeys(_assertion_for(view, name_of(view.outline, node)) for node in nodes.values())
        yield from (where | {verb: name} for verb, name in assertions)
        for script in debugger.watches:
            if isinstance(value := _value(debugger, script), bool):
                script = _mark_keys(script, {"x", "y", *OWN_NAMES, *columns} - {"tick"}, view)
                yield where | {"always": script if value else f"!({script})"}


def _mark_keys(script: str, state_names: set[str], view: AgentView) -> str:
    """The script with an `@` before each key that is named like a part of the unit's state, as a test needs."""
    return rename_in_script(
        script, lambda name: f"@{name}" if name in state_names and name in view.blackboard() else name
    )


def _value(debugger: Debugger, script: str) -> Any:
    try:
        return debugger.evaluate(script)
    except Error:
        return None


def _assertion_for(view: AgentView, name: str) -> tuple[str, str]:
    for verb in ("succeeds", "fails", "runs"):
        if any(view.has(node.index, kind) for node in view.outline.named(name) for kind in results_that(verb, node)):
            return verb, name
    return "never_runs", name


def name_of(outline: Outline, node: OutlineNode) -> str:
    """The simplest name that matches this node and as few others as possible."""
    above = [outline.nodes[index].title for index in outline.ancestors(node.index)]
    own = (node.title, f"{PurePath(node.file).name}:{node.line}")
    names = [f"{prefix}{name}" for name in own for prefix in ("", *(f"{title}/" for title in above))]
    meanings = {name: [each.index for each in outline.named(name)] for name in names}
    return min(names, key=lambda name: (node.index not in meanings[name], len(meanings[name])))
