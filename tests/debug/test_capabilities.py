import pytest

import bt_ai
from bt_ai.debug.recording import Recording
from bt_ai.debug.target import Capabilities, DebugTarget


class StatusesOnly(DebugTarget):
    capabilities = Capabilities()
    can_extend = False

    def extend(self, breakpoints, senses):
        return False


@pytest.fixture
def limited(debug):
    debug().save("run.btrec")
    with bt_ai.Debugger(StatusesOnly(Recording.open("run.btrec"))) as debugger:
        yield debugger


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda debugger: debugger.evaluate("bold"), "cannot report values"),
        (lambda debugger: debugger.add_watch("bold"), "cannot report values"),
        (lambda debugger: debugger.set_value("bold", 1), "cannot set values"),
        (lambda debugger: debugger.force("wait", bt_ai.Status.SUCCESS), "cannot force"),
        (lambda debugger: debugger.order(1, 1), "take no orders"),
        (lambda debugger: debugger.reload(), "cannot reload"),
        (lambda debugger: debugger.play_on(), "only a scenario"),
    ],
)
def test_a_command_that_the_target_cannot_do_is_refused(limited, call, words):
    with pytest.raises(bt_ai.Error, match=words):
        call(limited)
    assert not (limited.course.pending or limited.course.branch_wanted or limited.watches)


def test_why_says_when_the_target_gives_no_reasons(limited):
    assert limited.why("wait") == "wait started.\nThis program does not report its nodes' reasons."
