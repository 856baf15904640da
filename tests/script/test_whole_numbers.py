import operator
from enum import IntEnum
from random import Random

import numpy as np
import pytest

import bt_ai
from tests.script.test_scripts import after, value
from tests.spies import run, start

BIG = 76561197960287930
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "|": operator.or_, "&": operator.and_}
SIGNS |= {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


@pytest.mark.parametrize("watched", [False, True])
def test_random_sums_of_whole_numbers_are_exact(watched):
    random = Random(7)

    def term(depth, keys):
        if not depth:
            number = random.choice([0, 3, BIG, 2**53, 10**15, 2**31]) + random.randint(-2, 2)
            if random.random() < 0.4:
                return str(number), number
            keys[name := f"k{len(keys)}"] = random.choice([int, np.int64])(number)
            return name, number
        sign = random.choice(list(SIGNS) if depth == 1 else "+-*")
        (left, a), (right, b) = term(depth - 1, keys), term(random.randrange(depth), keys)
        return f"({left} {sign} {right})", SIGNS[sign](a, b)

    for _ in range(200):
        text, expected = term(random.randint(1, 3), keys := {})
        assert value(text, watched, **keys) == expected, (text, keys)


def test_large_whole_numbers_survive_assignment_text_enums_and_division():
    ids = IntEnum("ids", {"FRIEND": BIG + 1})
    board = after("a += 1; x = a; d := a * 6 / 3; m := -a; s := '' .. a", a=BIG, x=0.0).blackboard
    assert dict(board) == {"a": BIG + 1, "x": BIG + 1, "d": 2 * BIG + 2, "m": -BIG - 1, "s": str(BIG + 1)}
    assert value("a != s && a != e && s == e && a < s", a=BIG, s=str(BIG + 1), e=ids.FRIEND)
    assert value("18446744073709551615 & 0xFFFFFFFFFFFFFFFE") == 2**64 - 2


def test_small_results_are_floats_so_a_key_made_from_one_takes_fractions():
    assert after("x := 2 * 3; x /= 4").blackboard["x"] == 1.5


def test_a_sense_that_gives_numpys_numbers_does_not_overflow():
    nodes = bt_ai.Nodes()

    @nodes.sense
    def gold(_) -> int:
        return np.int8(100)

    brain = start('<Script code="a := gold + gold; b := (gold > 1) + (gold > 2)"/>', nodes=nodes)
    run(brain)
    assert dict(brain.blackboard) == {"a": 200, "b": 2}


def test_digits_with_an_underscore_are_text():
    assert not value("id == 112", id="11_2")


@pytest.mark.parametrize("code", ["x := 1e9 * 1e9; x = 0.5", "x := 0.0; x = 1e9 * 1e9; x = 2.0; x /= 4"])
def test_a_key_that_held_a_large_product_of_floats_still_takes_fractions(code):
    assert after(code).blackboard["x"] == 0.5
