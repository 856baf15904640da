import os
import random
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import pytest

import bt_ai
from bt_ai import Status
from bt_ai.attach import auth, discovery
from bt_ai.attach.channel import Channel, with_length
from bt_ai.attach.messages import ClientHello, ClientProof, FlowControl, ServerChallenge, Subscribe
from bt_ai.attach.session import MAX_TICKS_AHEAD
from tests.attach.playing import PATIENCE, step, until

STUDIO_AT_A_BREAKPOINT = """
import sys, bt_ai
from tests.attach.playing import run_to_hit, step
debugger = bt_ai.connect()
step(debugger)
debugger.force("nap", bt_ai.Status.FAILURE)
debugger.add_breakpoint(bt_ai.Breakpoint("failure", "nap", agent="tom"))
print(run_to_hit(debugger).text, flush=True)
sys.stdin.read()
"""


def open_socket(game):
    return socket.create_connection((discovery.LOOPBACK, game.port), PATIENCE)


def is_dropped(connection):
    with suppress(ConnectionError):
        while connection.recv(4096):
            pass
    return True


def test_a_studio_that_is_killed_at_a_breakpoint_frees_the_game_and_another_can_come(game, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment}
    with subprocess.Popen([sys.executable, "-c", STUDIO_AT_A_BREAKPOINT], **pipes) as studio:
        assert "fails" in studio.stdout.readline()
        game.tell("frames")
        with pytest.raises(bt_ai.Error, match="another studio"):
            bt_ai.connect()
        assert game.silent
        studio.kill()
    game.answer()
    assert game.ask("[cats['tom'].forced, cats['tom'].watched, cats['tom'].hook]") == [{}, False, None]
    with bt_ai.connect() as debugger:
        step(debugger)
        assert "napping" in debugger.why("nap")


def test_a_studio_that_freezes_while_the_game_is_paused_is_disconnected(game):
    game.ask("setattr(sys.modules['bt_ai.attach.channel'], 'SILENCE_SECONDS', 2)")
    with closing(Channel(open_socket(game))) as channel:
        auth.authenticate_to_game(channel, discovery.GameAddress("cats", game.port), 0, 0)
        channel.send_handshake(FlowControl(0, 1))
        channel.send_handshake(Subscribe(["tom"], [], []))
        until(lambda: b"Tick" in channel._read(2**20))
        assert game.ask("listener.attached") is False


def test_a_studio_finds_a_restarted_game_and_keeps_its_past_but_not_its_forces(start, game, debugger):
    step(debugger)
    debugger.force("nap", Status.FAILURE)
    step(debugger, 2)
    game.kill()
    until(lambda: "has gone" in debugger.course.take_update().text)
    with pytest.raises(bt_ai.Error, match="cats is not running"):
        debugger.step()
    start()
    until(lambda: "Attached" in debugger.course.take_update().text)
    step(debugger, 2)
    assert "napping" in debugger.why("nap") and not debugger.course.forced("tom", debugger.tick)
    debugger.seek(3)
    assert "forced" in debugger.why("nap")


def test_a_slow_studio_misses_ticks_and_the_game_goes_on(game, debugger):
    step(debugger)
    debugger.set_pace(True)
    game.until(f"frames > {game.ask('frames') + MAX_TICKS_AHEAD + 50}")
    game.ask("cats['tom'].blackboard.update(hungry=True)")
    until(lambda: debugger.course.backlog() == MAX_TICKS_AHEAD)
    step(debugger, MAX_TICKS_AHEAD + 1)
    assert "fell behind" in debugger.course.take_update().text
    assert debugger.look.blackboard()["hungry"].value is True


def test_garbage_and_silence_on_the_port_keep_neither_game_nor_studio_waiting(game):
    garbage = [
        b"GET / HTTP/1.1\r\n\r\n",
        b"\xff" * 64,
        random.Random(1).randbytes(5000),
        with_length([[]] * 9),
        bytes(4),
    ]
    for data in garbage:
        with open_socket(game) as connection:
            connection.sendall(data)
            assert is_dropped(connection)
    with ExitStack() as stack:
        silent = [stack.enter_context(open_socket(game)) for _ in range(40)]
        assert is_dropped(silent[0])
        with bt_ai.connect() as debugger:
            step(debugger)
            assert debugger.look


def test_a_client_without_the_secret_gets_nothing(game, monkeypatch):
    with closing(Channel(open_socket(game))) as channel:
        channel.send_handshake(ClientHello(1, b"nonce"))
        challenge = channel.receive_handshake(ServerChallenge)
        channel.send_handshake(ClientProof(challenge.proof, 0, 0))
        with pytest.raises(ConnectionError):
            channel.receive_handshake(object)
    monkeypatch.setenv("BT_AI_SECRET", "wrong")
    with pytest.raises(bt_ai.Error, match="another secret"):
        bt_ai.connect(port=game.port)
    assert not game.ask("listener.attached")


def test_a_studio_elsewhere_needs_the_port_and_the_secret(game, monkeypatch, tmp_path):
    monkeypatch.setenv("BT_AI_SECRET", auth.user_secret().decode())
    monkeypatch.setenv("BT_AI_HOME", str(tmp_path / "another machine"))
    with pytest.raises(bt_ai.Error, match="no game is listening"):
        bt_ai.connect()
    monkeypatch.chdir(tmp_path)
    with bt_ai.connect(port=game.port) as debugger:
        step(debugger)
        assert debugger.look


def test_another_version_is_named(game, monkeypatch):
    monkeypatch.setattr(auth, "VERSION", 99)
    with pytest.raises(bt_ai.Error, match=r"version 2 .* version 99"):
        bt_ai.connect()


def test_games_are_selected_by_name(start):
    start("cats"), start("dogs")
    for name, expected in (("", "dogs"), ("cats", "cats")):
        with bt_ai.connect(name) as debugger:
            assert debugger.recording.header.title == expected
    with pytest.raises(bt_ai.Error, match=r"no game called 'cat'.*cats"):
        bt_ai.connect("cat")


def test_it_listens_on_loopback_alone_keeps_its_secret_private_and_leaves_nothing(folder):
    with bt_ai.listen(name="first") as first, bt_ai.listen(name="second") as second:
        assert second._server.getsockname()[0] == "127.0.0.1" and first._server.fileno() == -1
        (address,) = discovery.listening_games()
        assert address == discovery.GameAddress("second", second.port)
        assert os.name == "nt" or address.file.with_name("secret").stat().st_mode & 0o077 == 0
    assert not discovery.listening_games()


def test_a_port_in_use_and_a_wrong_argument_are_explained(folder):
    with (
        socket.create_server((discovery.LOOPBACK, 0)) as taken,
        pytest.raises(bt_ai.Error, match="cannot listen on port"),
    ):
        bt_ai.listen(port=taken.getsockname()[1])
    with pytest.raises(bt_ai.Error, match="not str"):
        bt_ai.listen("my game")


def test_the_command_says_when_no_game_listens(cli):
    outcome = cli("attach")
    assert outcome.status == 1 and "bt_ai.listen()" in outcome.err


def test_a_studio_refuses_a_challenge_relayed_from_another_port(game):
    with closing(Channel(open_socket(game))) as channel, pytest.raises(ConnectionError, match="another port"):
        auth.authenticate_to_game(channel, discovery.GameAddress("cats", game.port + 1), 0, 0)


def test_a_force_ends_with_its_studio_even_if_the_next_one_comes_before_the_brain_ticks(game):
    game.ask("globals().update(resting=lambda brain: brain.forced and brain.hook._session.ended.is_set())")
    with bt_ai.connect() as first:
        step(first)
        first.force("nap", Status.FAILURE)
        step(first)
    assert game.ask("len(cats['tom'].forced)") == 1
    with bt_ai.connect() as second:
        step(second)
        assert "napping" in second.why("nap")


def test_a_game_that_was_killed_is_not_listed(start):
    start("cats")
    start("dogs").kill()
    with pytest.raises(bt_ai.Error, match=r"no game called 'mice' is listening; the games are cats$"):
        bt_ai.connect("mice")
    start("owls").kill()
    assert [address.name for address in discovery.listening_games()] == ["cats"]
