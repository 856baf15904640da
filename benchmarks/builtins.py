"""Each built-in node that behaviortreepy also has, over the same Python leaves.

A tick holds ten of the node, so that the cost of a call from Python into C++ does not decide the result.
"""

from collections.abc import Callable

import behaviortreepy as cpp

import bt_ai
from benchmarks.timing import Row, best_of, duration
from bt_ai import Status

COPIES, TICKS = 10, 50
YES, NO, BUSY = "<Yes/>", "<No/>", "<Busy/>"
CASES = {
    "Sequence": YES * 3,
    "Fallback": NO * 2 + YES,
    "ReactiveSequence": YES * 2 + BUSY,
    "ReactiveFallback": NO * 2 + BUSY,
    "AsyncSequence": YES * 3,
    "AsyncFallback": NO * 2 + YES,
    "SequenceWithMemory": YES * 3,
    "Parallel": YES * 3,
    "ParallelAll": YES * 3,
    "IfThenElse": YES * 3,
    "WhileDoElse": YES + BUSY * 2,
    **{
        f'Switch{n} variable="{{n}}" ' + " ".join(f'case_{c}="{c}"' for c in range(1, n + 1)): YES * (n + 1)
        for n in range(2, 7)
    },
    "Inverter": NO,
    "ForceSuccess": NO,
    "ForceFailure": YES,
    'Repeat num_cycles="3"': YES,
    'RetryUntilSuccessful num_attempts="3"': NO,
    "KeepRunningUntilFailure": YES,
    'Timeout msec="100000000"': BUSY,
    'Delay delay_msec="100000000"': YES,
    'RunOnce then_skip="false"': YES,
    'Precondition if="n == 2"': YES,
    **{f'Loop{kind} queue="1;0;1" value="{{item}}"': YES for kind in ("Int", "Bool", "Double", "String")},
    'SkipUnlessUpdated entry="n"': YES,
    'WaitValueUpdate entry="n"': YES,
    'SubTree ID="inner"': "",
    "AlwaysSuccess": "",
    "AlwaysFailure": "",
    'Script code="m := n * 2 + 1"': "",
    'ScriptCondition code="n &gt; 1"': "",
    'SetBlackboard value="on" output_key="mode"': "",
    'UnsetBlackboard key="mode"': "",
    'Sleep msec="100000000"': "",
    'WasEntryUpdated entry="n"': "",
}


def xml(opening: str, children: str) -> str:
    """The copies stand in a ParallelAll, which ticks them whatever they give, and whose share is in both figures."""
    node = f"<{opening}>{children}</{opening.split()[0]}>"
    row = f'<ParallelAll max_failures="{COPIES}">{node * COPIES}</ParallelAll>'
    main = f'<Sequence><Script code="n := 2"/>{row}</Sequence>'
    trees = f'<BehaviorTree ID="a">{main}</BehaviorTree><BehaviorTree ID="inner">{YES}</BehaviorTree>'
    return f'<root BTCPP_format="4" main_tree_to_execute="a">{trees}</root>'


def ours(text: str) -> Callable[[], None]:
    nodes, running = bt_ai.Nodes(), Status.RUNNING
    nodes.condition(lambda _: True, name="Yes")
    nodes.condition(lambda _: False, name="No")
    nodes.action(lambda _: running, name="Busy")
    brain = bt_ai.load(bt_ai.Document.parse(text), nodes).spawn(None)

    def loop() -> None:
        for _ in range(TICKS):
            brain.tick(0.001)

    return loop


def theirs(text: str) -> Callable[[], None]:
    factory = cpp.BehaviorTreeFactory()
    success, failure, running = cpp.NodeStatus.SUCCESS, cpp.NodeStatus.FAILURE, cpp.NodeStatus.RUNNING
    factory.register_simple_condition("Yes", lambda _: success)
    factory.register_simple_condition("No", lambda _: failure)
    factory.register_simple_stateful_action("Busy", lambda _: running, lambda _: running)
    tick = factory.create_tree_from_text(text).tick_exactly_once

    def loop() -> None:
        for _ in range(TICKS):
            tick()

    return loop


def measure() -> list[Row]:
    rows = []
    for opening, children in CASES.items():
        text = xml(opening, children)
        took = best_of({"bt-ai": ours(text), "behaviortreepy": theirs(text)}, rounds=9, least=0.005)
        our_time, their_time = (seconds / TICKS / COPIES for seconds in took.values())
        note = f"{duration(their_time)} / {duration(our_time)}"
        rows.append(
            Row(f"{opening.split()[0]}: speed against behaviortreepy", their_time / our_time, at_least=1, note=note)
        )
    return rows
