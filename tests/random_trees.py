"""Seeded random trees, for the tests that hold two implementations equal."""

import itertools

from tests.spies import wrap

MANY = (1, 4)
CORE = dict.fromkeys(["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"], MANY)
CORE |= dict.fromkeys(["Inverter", "ForceSuccess", "ForceFailure"], (1, 1))
"""The opening of each parent, with the least and the most children to give it."""

CPP = CORE | {
    "AsyncSequence": MANY,
    "AsyncFallback": MANY,
    "SequenceWithMemory": MANY,
    'Parallel success_count="-1"': MANY,
    'Parallel success_count="1" failure_count="-1"': MANY,
    'Parallel success_count="2" failure_count="2"': (2, 4),
    'Parallel success_count="-2"': (2, 4),
    "ParallelAll": MANY,
    'ParallelAll max_failures="2"': (2, 4),
    "IfThenElse": (2, 3),
    "WhileDoElse": (2, 3),
    'Switch2 variable="{n}" case_1="1" case_2="2"': (3, 3),
    'Repeat num_cycles="2"': (1, 1),
    'Repeat num_cycles="-1"': (1, 1),
    'RetryUntilSuccessful num_attempts="3"': (1, 1),
    "KeepRunningUntilFailure": (1, 1),
    "RunOnce": (1, 1),
    'RunOnce then_skip="false"': (1, 1),
    'Precondition if="n != 1"': (1, 1),
    'Precondition if="n &lt; 2" else="SKIPPED"': (1, 1),
    'LoopInt queue="1;2" value="{item}"': (1, 1),
}

PY_TREES = {f'{tag} memory="{memory}"': MANY for tag in ("Sequence", "Selector") for memory in ("true", "false")}
PY_TREES |= {'Parallel policy="success_on_all"': MANY, 'Parallel policy="success_on_one"': MANY}
PY_TREES |= dict.fromkeys(
    [
        *(f"{old}Is{new}" for old, new in itertools.permutations(["Success", "Failure", "Running"], 2)),
        *["Inverter", "PassThrough", "Count", 'Repeat num_success="2"', 'Retry num_failures="2"'],
        *['OneShot policy="ON_COMPLETION"', 'OneShot policy="ON_SUCCESSFUL_COMPLETION"'],
        *['Condition status="FAILURE"', 'Timeout duration="1000"'],
    ],
    (1, 1),
)

EVERY = CPP | PY_TREES
EVERY |= {'TryCatch catch_on_halt="true"': (2, 3), "TryCatch": (2, 3), "SequenceStar": MANY, "Race": MANY}
EVERY |= {"RandomFallback": MANY, 'UtilityFallback hysteresis="0.5"': MANY}
EVERY |= {'Parallel policy="success_on_selected" selected="0" synchronise="false"': MANY}
EVERY |= {
    f'Switch{count} variable="{{n}}" ' + " ".join(f'case_{case + 1}="{case}"' for case in range(count)): (count + 1,)
    * 2
    for count in range(3, 7)
}
EVERY |= dict.fromkeys(
    [
        *['Timeout msec="250"', 'Timeout duration="0.25"', 'Delay delay_msec="100"', 'Throttle msec="250"'],
        *['Cooldown msec="200"', 'Cooldown msec="200" starts="on_start" reset="on_leave"', 'Limit count="2"'],
        *['SkipUnlessUpdated entry="n"', 'WaitValueUpdate entry="n"', 'EternalGuard condition="n != 2"'],
        *['StatusToBlackboard variable_name="status"', 'ForEach source_key="items" target_key="each"'],
        *(f'Loop{kind} queue="1;0"' for kind in ("Bool", "Double", "String")),
        *(f'BlackboardCheck{kind} value_A="{{n}}" value_B="0"' for kind in ("Int", "Double", "String", "Bool")),
    ],
    (1, 1),
)

CONDITIONS = [
    '_skipIf="n == 1"',
    '_while="n != 2"',
    '_failureIf="n == 0"',
    '_successIf="n == 3"',
    '_onSuccess="won += 1"',
    '_onFailure="lost += 1"',
    '_onHalted="halted += 1"',
    '_post="n = (n == 3 ? 0 : n + 1)"',
]


def blackboard():
    return {"n": 0, "won": 0, "lost": 0, "halted": 0, "items": [1, 2]}


def results(random, letters="SSFFRRR"):
    return "".join(random.choices(letters, k=12))


def grow(random, parents, leaf, conditions=(), depth=4):
    """`leaf(who)` gives the opening of a leaf."""
    numbers = itertools.count()

    def node(levels):
        extras = [extra for extra in conditions if random.random() < 0.05]
        if not levels or (levels < depth and random.random() < 0.25):
            return f"<{' '.join([leaf(f'l{next(numbers)}'), *extras])}/>"
        opening = random.choice(list(parents))
        children = [node(levels - 1) for _ in range(random.randint(*parents[opening]))]
        if opening in ("IfThenElse", "WhileDoElse"):
            children[0] = f'<Ask who="l{next(numbers)}" gives="{results(random, "SF")}"/>'
        return wrap(" ".join([opening, *extras]), *children)

    return node(depth)
