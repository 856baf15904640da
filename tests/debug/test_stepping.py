import pytest

import bt_ai


def where(debugger):
    view = debugger.look
    event = view.trace.events[debugger.position]
    return debugger.tick, view.outline.nodes[event.node].title, event.kind.name


def walk(debugger, move, count, backwards=False):
    stops = []
    for _ in range(count):
        debugger.step_node(move, backwards)
        stops.append(where(debugger))
    return stops


def test_stepping_into_visits_every_node_and_goes_on_into_the_next_tick(debug):
    assert walk(debug(), "into", 7) == [
        (0, "decide", "START"),
        (0, "attack", "START"),
        (0, "late enough", "FAILURE"),
        (0, "attack", "FAILURE"),
        (0, "wait", "RUNNING"),
        (0, "decide", "RUNNING"),
        (1, "decide", "RESUME"),
    ]


def test_stepping_over_passes_a_branch_in_one_move(debug):
    debugger = debug()
    walk(debugger, "into", 2)
    assert walk(debugger, "over", 2) == [(0, "attack", "FAILURE"), (0, "wait", "RUNNING")]


def test_stepping_out_ends_the_parent_and_backwards_goes_to_its_start(debug):
    debugger = debug()
    walk(debugger, "into", 3)
    assert walk(debugger, "out", 1) == [(0, "attack", "FAILURE")]
    assert walk(debugger, "out", 1, backwards=True) == [(0, "decide", "START")]


def test_stepping_backwards_retraces_the_way_forwards_across_ticks_and_halts(debug):
    debugger = debug()
    debugger.play(5)
    forwards = walk(debugger, "into", 16)
    assert (6, "wait", "HALTED") in forwards
    assert walk(debugger, "into", 15, backwards=True) == forwards[-2::-1]


def test_stepping_stays_inside_the_match_at_both_ends(debug):
    debugger = debug(ticks=2)
    for backwards, end in ((False, 2), (True, 0)):
        for _ in range(30):
            debugger.step_node("into", backwards)
        assert debugger.tick == end


def test_a_write_shows_only_once_the_step_has_passed_it(debug):
    debugger = debug()
    debugger.play(8)
    seen = {}
    for _ in range(5):
        debugger.step_node()
        seen[where(debugger)[1]] = debugger.evaluate("charged")
    assert (seen["bold enough"], seen["count"]) == (2, 3)


def test_the_order_of_visits_is_numbered(debug):
    view = debug().look
    order = {view.outline.nodes[index].title: number for index, number in view.visit_order().items()}
    assert order == {"decide": 1, "attack": 2, "late enough": 3, "wait": 4}


def test_the_next_and_the_last_change_of_decision_are_found(debug):
    debugger = debug(ticks=30)
    debugger.step_decision()
    assert debugger.tick == 6
    debugger.play(10)
    debugger.step_decision(backwards=True)
    assert debugger.tick == 6
    debugger.step_decision()
    assert debugger.at_end


@pytest.mark.parametrize("engine", ["compiled", "py-trees"])
@pytest.mark.parametrize("name", ["tanks-duel", "rts-chain"])
def test_watching_changes_no_digest(name, engine):
    scenario = bt_ai.Scenario.open(name)
    plain, watched = (bt_ai.Match(scenario, ticks=160, engine=engine) for _ in range(2))
    with bt_ai.Debugger.start(watched) as debugger:
        debugger.watches += scenario.nodes.senses
        debugger.play()
        assert (debugger.tick, watched.digest()) == (160, plain.run().digest)
    plain.close()
