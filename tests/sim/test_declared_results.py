import pytest

import bt_ai
from bt_ai.match import plugins
from bt_ai.trace import RESULTS


@pytest.mark.parametrize(
    ("world", "parent", "leaf", "why"),
    [
        ("tanks", "Sequence", "<Wait/>", "never succeeds"),
        ("tanks", "Fallback", '<Drive left="1"/>', "never fails"),
        ("rts", "ReactiveFallback", "<Stand/>", "never fails"),
        ("rts", "Sequence", "<EngageNearest/>", "never succeeds"),
    ],
)
def test_a_branch_after_a_shipped_leaf_that_never_leads_to_it_is_reported(write, world, parent, leaf, why):
    path = write("t.xml", f"<{parent}>{leaf}<AlwaysSuccess/></{parent}>")
    (warning,) = bt_ai.check(path, plugins.find_world(world).nodes)
    assert warning.message.startswith("AlwaysSuccess can never run")
    assert warning.message.endswith(why)


@pytest.mark.parametrize("scenario", ["tanks-ace", "rts-chain", "rts-lure", "rts-leash"])
def test_shipped_leaves_give_only_the_results_that_they_declare(scenario):
    match, seen = bt_ai.Match(bt_ai.Scenario.open(scenario), ticks=300), set()
    for brain in match.brains.values():
        brain.watch()
    while not match.over:
        match.step()
        for brain in match.living_brains:
            for node, result in brain.trace.statuses().items():
                declared = (planned := brain.tree.plan.nodes[node]).type
                if declared.results and result in RESULTS and not planned.scripts:
                    seen.add((declared, result.name))
    assert len(seen) > 3
    assert [(node.tag, name) for node, name in seen if bt_ai.Status[name] not in node.results] == []
