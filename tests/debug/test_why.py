import random

import pytest

import bt_ai
from bt_ai import Breakpoint, shapes
from bt_ai.debug.answer import AnswerLink
from bt_ai.debug.why import nearby_events, overview, why


def answer(debugger, tick, node):
    debugger.play(tick)
    return debugger.why(node)


@pytest.mark.parametrize(
    ("tick", "node", "words"),
    [
        (3, "charge", "charge did not run: 'late enough' failed, because tick > 5 with tick = 3."),
        (6, "charge", "charge started."),
        (6, "wait", "wait was halted by 'decide': 'attack', which has priority, took over ('charge' started)."),
        (7, "wait", "wait was not reached: 'attack', which has priority, was running ('charge' was running)."),
    ],
)
def test_a_node_is_explained_by_the_one_that_decided(debug, tick, node, words):
    assert answer(debug(), tick, node).splitlines()[0] == words


MEMORY = """<Sequence name="plan"><ScriptCondition name="early" code="tick == 0"/><Wait name="stay"/></Sequence>"""
COOLING = """<Cooldown msec="1000"><AlwaysSuccess name="shout"/></Cooldown>"""
TIMED = """<Timeout msec="50"><Wait name="linger"/></Timeout>"""
GUARDED = """<Wait name="rest" _while="tick &lt; 2"/>"""
SKIPPING = """<Sequence><Wait name="rest" _skipIf="bold"/><Wait/></Sequence>"""
QUEUED = """<Sequence><Wait name="first"/><Wait name="second"/></Sequence>"""
RACED = """<Parallel success_count="1" name="both"><Wait name="slow"/><Sleep name="quick" msec="30"/></Parallel>"""


@pytest.mark.parametrize(
    ("tree", "tick", "node", "words"),
    [
        (MEMORY, 40, "early", "'plan' remembers its place, and went on at 'stay'. At tick 0, 'early' succeeded"),
        (COOLING, 30, "shout", "failed, because it cools down for 0.50 s more"),
        (TIMED, 3, "linger", "because its 50 ms ran out"),
        (GUARDED, 2, "rest", 'rest was halted, because of "while tick < 2" with tick = 2'),
        (SKIPPING, 0, "rest", 'rest was skipped, because of "skip if bold" with bold = true'),
        (QUEUED, 1, "second", "'first', which comes before it, was still running"),
        (RACED, 2, "slow", "slow was halted by 'both': 'quick' succeeded"),
    ],
)
@pytest.mark.parametrize("engine", ["compiled", "py-trees"])
def test_memory_timers_guards_and_halts_are_explained(scenario, engine, tree, tick, node, words):
    with bt_ai.Debugger.start(bt_ai.Match(bt_ai.Scenario.open(scenario(tree)), engine=engine)) as debugger:
        assert words in answer(debugger, tick, node)


def test_an_answer_links_to_its_nodes_and_to_the_tick_at_which_the_node_last_ran(debug):
    debugger = debug()
    debugger.play(40)
    outline = debugger.look.outline
    words = why(debugger.look, outline.require("wait")[0].index).paragraphs
    links = [word for paragraph in words for word in paragraph if isinstance(word, AnswerLink)]
    assert AnswerLink("'charge'", outline.require("charge")[0].key) in links
    assert AnswerLink("tick 6", tick=6) in links


def test_a_failure_leads_back_to_the_last_tick_that_ran_differently(debug):
    debugger = debug("rts-chain")
    debugger.choose("d")
    now, then = answer(debugger, 70, "relay-help").splitlines()
    assert now == "relay-help failed: 'hears a call' failed, because hears_call = false."
    assert then.startswith(
        "It last ran differently at tick 53, when it failed: 'go or stay' failed: 'within help range'"
    )


def test_an_event_is_attributed_to_the_tick_that_led_to_it(debug):
    debugger = debug("rts-chain")
    debugger.add_breakpoint(Breakpoint("event", "refusal"))
    debugger.play()
    assert str(nearby_events(debugger.look)).startswith("After tick 53: d hears c")
    assert str(nearby_events(debugger.look.earlier())).startswith("After this tick: d hears c")


def test_a_call_without_an_alarm_says_why_it_fails(debug, write):
    write("early.xml", "<CallForHelp/>")
    debugger = debug(write("early.toml", 'world = "rts"\n[[unit]]\ntree = "early.xml"\nposition = [5, 5]'))
    assert debugger.why("CallForHelp") == "Call for help failed, because it is in no alarm, and so has nothing to tell."


def test_the_overview_names_what_runs_and_why_each_subtree_failed(debug):
    lines = str(overview(debug("tanks-duel").look)).splitlines()
    assert lines[0] == "dodge failed: 'a shell will hit' failed, because no shell is on course to hit."
    assert any(" started" in line for line in lines)


def test_the_dodge_weighs_both_ways_and_draws_two_ghosts(debug):
    debugger = debug("tanks-6x1")
    debugger.add_breakpoint(Breakpoint("start", "ahead or astern is missed"))
    debugger.play()
    text = debugger.why("ahead or astern is missed")
    assert "because full ahead is" in text and "full astern is" in text
    assert len([shape for shape in debugger.look.drawings() if isinstance(shape, shapes.Box) and shape.dashed]) >= 2
    assert debugger.look.drawings(upto=1) == []


def test_a_guard_that_stays_says_how_far_the_call_was(debug):
    debugger = debug("rts-chain")
    debugger.add_breakpoint(Breakpoint("start", "RefuseCall"))
    assert debugger.play().agent == "d"
    assert "call_distance <= call_range with call_distance = 9, call_range = 7" in debugger.why("AnswerCall")


def test_a_dead_agent_is_said_to_be_dead_and_one_without_a_tree_to_have_none(debug):
    debugger = debug("rts-lure")
    debugger.add_breakpoint(Breakpoint("event", "death"))
    hit = debugger.play()
    assert f"{hit.agent} is dead, since tick {hit.tick}: " in debugger.why("Stand")
    debugger.seek(hit.tick - 1)
    assert "is dead" not in debugger.why("Stand")
    idle = debug()
    idle.choose("idle")
    with pytest.raises(bt_ai.Error, match="idle has no tree"):
        idle.why("charge")


def test_the_end_of_the_match_is_not_taken_for_a_death(debug):
    assert "The match is over" in answer(debug(ticks=3), 3, "charge")


@pytest.mark.parametrize("name", ["tanks-duel", "rts-leash"])
def test_every_node_of_the_shipped_trees_has_an_answer_at_any_tick(debug, name):
    debugger, rng = debug(name), random.Random(1)
    debugger.play(250)
    for tick in rng.sample(range(250), 5):
        debugger.seek(tick)
        view = debugger.look
        for node in view.outline.nodes:
            text = str(why(view, node.index, look_back=20))
            assert text.startswith(f"{node.title} ") and text.endswith(".") and "{" not in text.replace(node.title, "")


def test_a_running_node_says_since_when(debug):
    debugger = debug()
    debugger.play(40)
    assert debugger.why("charge").endswith("It has been running since tick 6.")


def test_the_overview_tells_what_is_new_in_a_tick(debug):
    debugger = debug()
    debugger.play(6)
    answer = overview(debugger.look)
    assert [answer.paragraphs[number][0].text for number in answer.changed] == ["charge"]
    debugger.step()
    assert not overview(debugger.look).changed


def test_a_guard_says_whether_an_enemy_is_within_its_reaction_radius(debug):
    debugger = debug("rts-chain")
    assert "no enemy is within its reaction radius of 5" in debugger.why("NoticesEnemy")
    debugger.step_decision()
    assert "away, and its reaction radius is 5" in debugger.why("NoticesEnemy")
