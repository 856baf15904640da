import pytest

import bt_ai
from bt_ai import Breakpoint


def stop(debugger, *arguments, **options):
    debugger.add_breakpoint(Breakpoint(*arguments, **options))
    return debugger.play()


@pytest.mark.parametrize(
    ("kind", "target", "text"),
    [
        ("start", "charge", "tick 6, a: 'charge' starts"),
        ("success", "late enough", "tick 6, a: 'late enough' succeeds"),
        ("failure", "attack", "tick 0, a: 'attack' fails"),
        ("halt", "wait", "tick 6, a: 'wait' is halted"),
        ("key", "charged", "tick 6, a: charged becomes 1"),
    ],
)
def test_each_kind_stops_at_its_tick_and_trace_event(debug, kind, target, text):
    debugger = debug()
    hit = stop(debugger, kind, target)
    assert str(hit) == text
    node = debugger.look.outline.nodes[debugger.look.trace.events[debugger.position].node]
    assert (debugger.tick, node.key) == (hit.tick, hit.node)


def test_playing_again_leaves_a_stop_in_the_first_tick(debug):
    debugger = debug()
    assert stop(debugger, "failure", "attack", condition="crew > 0").tick == 0
    assert debugger.play().tick == 1


def test_a_stop_for_another_agent_selects_it(debug):
    debugger = debug()
    assert stop(debugger, "start", "charge", agent="b").agent == debugger.agent == "b"


def test_the_earliest_of_two_stops_in_a_tick_is_shown(debug):
    debugger = debug()
    debugger.add_breakpoint(Breakpoint("start", "charge"))
    assert stop(debugger, "success", "late enough").text == "'late enough' succeeds"


def test_a_condition_reads_keys_and_senses_that_the_tree_never_reads(debug):
    assert stop(debug(), "success", "count", condition="charged == 4 && crew > 0").tick == 9


def test_a_hit_count_passes_the_first_hits_also_when_they_are_played_again(debug):
    debugger = debug()
    assert stop(debugger, "success", "count", agent="a", from_hit=3).tick == 8
    debugger.seek(0)
    assert debugger.play().tick == 8
    assert (debugger.breakpoints[0].hits, len(debugger.log)) == (3, 1)


def test_a_breakpoint_can_just_log(debug):
    debugger = debug(ticks=9)
    assert stop(debugger, "success", "count", agent="b", log_only=True) is None
    assert [(hit.tick, hit.agent) for hit in debugger.log] == [(6, "b"), (7, "b"), (8, "b")]


def test_a_disabled_breakpoint_does_nothing(debug):
    assert stop(debug(ticks=9), "start", "charge", enabled=False) is None


@pytest.mark.parametrize(
    ("name", "event", "words"), [("tanks-duel", "hit", "hull -"), ("rts-chain", "alarm", "a notices")]
)
def test_a_world_event_stops_and_selects_the_agent_that_it_concerns(debug, name, event, words):
    debugger = debug(name)
    hit = stop(debugger, "event", event)
    (happened,) = [each for each in debugger.world_tick.events if each.text == hit.text]
    assert words in hit.text
    assert debugger.agent == happened.units[0]


def test_a_breakpoint_for_any_agent_finds_one_that_was_not_followed(debug, crowd):
    debugger = debug(crowd)
    hit = stop(debugger, "success", "AnswerCall")
    assert debugger.agent == hit.agent
    assert "called it to" in debugger.why("AnswerCall")


LATE_KEY = (
    """<Sequence><Script name="note" code="mood := 2" _skipIf="tick &lt; 4"/><AlwaysSuccess name="go"/></Sequence>"""
)


def test_a_condition_on_a_key_that_is_not_set_yet_waits_for_it(debug):
    assert str(stop(debug(LATE_KEY), "success", "go", condition="mood == 2")) == "tick 4, a: 'go' succeeds"


def test_a_misspelt_name_is_distinguished_from_an_unset_key(debug):
    debugger = debug(LATE_KEY)
    hit = stop(debugger, "success", "go", condition="mood == 2 && crwe > 0")
    assert hit.text.endswith("cannot be evaluated: no key or sense is called 'crwe'; did you mean crew?")


def test_a_condition_on_a_sense_that_the_past_did_not_read_says_so(debug):
    debugger = debug()
    debugger.play(10)
    debugger.seek(1)
    assert "'crew' was not read in this tick" in stop(debugger, "start", "charge", condition="crew < 0").text


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (("strat", "charge"), {}, "did you mean start"),
        (("start", "chrage"), {}, "did you mean charge"),
        (("event", "hti"), {}, "no event 'hti'"),
        (("start", "charge"), {"agent": "c"}, "no unit 'c'"),
        (("start", "charge"), {"condition": "bold = 1"}, "write == to compare"),
        (("start", "charge"), {"condition": "blod", "agent": "a"}, "did you mean bold"),
    ],
)
def test_a_breakpoint_that_could_never_stop_is_refused(debug, arguments, options, words):
    with pytest.raises(bt_ai.Error, match=words):
        debug().add_breakpoint(Breakpoint(*arguments, **options))


RAISING_LEAF = """
    import bt_ai
    nodes = bt_ai.Nodes()
    @nodes.condition
    def divide(tank, context: bt_ai.Context) -> bool:
        return 1 / (4 - context.ticks) > 0
"""


def test_an_exception_in_a_leaf_stops_the_match_at_that_leaf(debug):
    debugger = debug("<Sequence><AlwaysSuccess/><Divide/></Sequence>", python=RAISING_LEAF)
    hit = debugger.play()
    assert (hit.tick, hit.node, "brain.xml:3" in hit.text) == (3, debugger.look.outline.nodes[2].key, True)
    assert debugger.why("Divide").startswith("Divide was cut short by an error")
