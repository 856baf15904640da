import pytest

from tests.plan.test_check import found
from tests.spies import do, wrap


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *[(written, "_post") for written in ("_onpost", "_onPost", "_Post", "_postcondition", "__post")],
        *[(written, "_onFailure") for written in ("_onFail", "_onfailure", "_on_failure", "_onFailed", "_onFaliure")],
        *[(written, "_onHalted") for written in ("_onHalt", "_halted")],
        *[(written, "_skipIf") for written in ("_skip", "_SKIPIF", "_skipWhen", "_skpIf")],
        ("_failIf", "_failureIf"),
        ("_succeedIf", "_successIf"),
        ("_onSucess", "_onSuccess"),
        ("_whiel", "_while"),
        ("_desc", "_description"),
    ],
)
def test_a_near_miss_of_a_known_attribute_gets_a_warning(written, meant):
    assert found(do("a", more=f'{written}="true"')) == [f"3:23: warning: {written} is ignored; did you mean {meant}?"]


@pytest.mark.parametrize("name", ["_collapsed", "_uid", "_fullpath", "_x", "_color", "_position", "_description"])
def test_other_tools_attributes_get_none(name):
    assert found(do("a", more=f'{name}="1"')) == []


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        (wrap("RandomFallback", do("a", more='_wieght="2"')), "did you mean _weight?"),
        (wrap("RandomFallback", do("a", more='_score="2"')), "this node's parent reads _weight"),
        (wrap("Fallback", do("a", more='_score="2"')), "only a child of a UtilityFallback has _score"),
        (do("a", more='_autoremap="true"'), "only a SubTree has _autoremap"),
        ('<SubTree ID="s" _autoRemap="true"/>', "did you mean _autoremap?"),
        ('<SubTree ID="s" autoremap="true"/>', "did you mean _autoremap?"),
        ('<SubTree ID="s" skipIf="true"/>', "did you mean _skipIf?"),
    ],
)
def test_a_known_attribute_in_the_wrong_place_gets_a_warning(body, hint):
    (problem,) = found(body, s=do("b"))
    assert "warning" in problem
    assert problem.endswith(hint)


def test_unsetting_a_callers_key_gets_a_warning():
    (problem,) = found('<SubTree ID="s" k="{n}"/>', s='<UnsetBlackboard key="k"/>')
    assert "UnsetBlackboard has no effect: 'k' is the caller's key" in problem
