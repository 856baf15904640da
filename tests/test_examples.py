import importlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

import bt_ai

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture
def game(folder, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.syspath_prepend(EXAMPLES / "heist")
    yield importlib.import_module("game")
    del sys.modules["game"], sys.modules["guards"]


def test_a_guard_who_sees_the_thief_brings_the_others_and_catches_them(game):
    heist = game.Heist(bt_ai.load(EXAMPLES / "heist" / "guard.xml", game.nodes), seed=1)
    heist.thief.update(heist.guards[0].position + game.Vector2(-150, 0))
    heist.guards[0].facing, far = 180, heist.guards[2].position.distance_to(heist.thief)
    for _ in range(60):
        heist.update(1 / 60, game.Vector2())
    assert heist.outcome == "Caught!"
    assert heist.guards[2].position.distance_to(heist.thief) < far - 100


def test_guards_search_give_up_and_patrol(game):
    heist = game.Heist(bt_ai.load(EXAMPLES / "heist" / "guard.xml", game.nodes), seed=1)
    heist.thief.update(-1000, -1000)
    heist.radio.update(alarm=True, last_seen=(400, 300))
    for _ in range(1500):
        heist.update(1 / 60, game.Vector2())
    assert not heist.radio["alarm"] and len({tuple(guard.position) for guard in heist.guards}) == 3


def test_the_game_s_window_runs_and_the_keys_move_the_thief(game, monkeypatch):
    pygame, draw, seen = game.pygame, game.draw, []

    def draw_and_count(screen, font, heist):
        draw(screen, font, heist)
        seen.append((heist.thief.x, screen.get_at(tuple(map(int, heist.thief)))))
        if len(seen) == 5:
            pygame.event.post(pygame.Event(pygame.QUIT))

    monkeypatch.setattr(game, "draw", draw_and_count)
    monkeypatch.setattr(
        pygame.key, "get_pressed", lambda: {k: k == pygame.K_d for ks in game.KEYS.values() for k in ks}
    )
    game.main()
    assert seen[-1][0] > seen[0][0] and seen[-1][1] == pygame.Color("#5cc98b")


def test_a_heist_that_nobody_plays_starts_again_so_that_a_studio_has_something_to_watch(game, monkeypatch):
    outcomes = []

    def catch_at_once(screen, font, heist):
        outcomes.append(heist.outcome)
        heist.thief.update(heist.guards[0].position)
        if len(outcomes) == 3:
            game.pygame.event.post(game.pygame.Event(game.pygame.QUIT))

    monkeypatch.setattr(game, "draw", catch_at_once)
    monkeypatch.setattr(game, "SECONDS_BETWEEN_ROUNDS", -1)
    game.main()
    assert outcomes == ["", "Caught!", ""]


def test_the_meadow_is_a_whole_world_in_under_150_lines(cli):
    meadow = EXAMPLES / "meadow"
    assert len((meadow / "meadow.py").read_text(encoding="utf-8").splitlines()) < 150
    results = [
        json.loads(cli("run", meadow / "hunt.toml", "--json", "--ticks", 600, "--engine", engine).out)
        for engine in ("compiled", "py-trees")
    ]
    assert results[0]["digest"] == results[1]["digest"] and min(results[0]["scores"].values()) > 0
    assert cli("test", meadow).status == 0
    with bt_ai.Debugger.start(meadow / "hunt.toml") as debugger:
        debugger.add_breakpoint(bt_ai.Breakpoint("event", "caught"))
        assert "catches" in debugger.play().text and debugger.world_tick.frame.shapes


def test_a_new_project_checks_plays_and_passes_its_test(cli, folder, monkeypatch):
    assert cli("new", "my bots/游戏").status == 0
    monkeypatch.chdir("my bots/游戏")
    assert cli("check", "trees/hero.xml", "--nodes", "nodes.py", "--json").out.strip() == "[]"
    assert json.loads(cli("run", "scenarios/duel.toml", "--ticks", 300, "--json").out)["ticks"] == 300
    assert cli("test", "tests").status == 0
    tree = Path("trees/hero.xml")
    tree.write_text(tree.read_text(encoding="utf-8").replace('distance="300"', 'distance="1"'), encoding="utf-8")
    assert cli("test", "tests").status == 1


def test_a_new_project_replaces_no_file(cli, write, folder):
    write("nodes.py", "mine")
    outcome = cli("new", ".")
    assert outcome.status == 1 and "nodes.py" in outcome.err
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("nodes.py", "mine")]
    assert "cannot make this folder" in cli("new", "nodes.py").err


def test_a_game_that_embeds_bt_ai_loads_no_window_physics_or_scipy(folder):
    program = (
        "import sys, bt_ai; from bt_ai import *\n"
        "load(Document.parse('<root><BehaviorTree ID=\"a\"><AlwaysSuccess/></BehaviorTree></root>')).spawn(0).tick(1)\n"
        "listen(); print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "py_trees" in loaded and not {"PySide6", "pymunk", "scipy", "numpy"} & set(loaded)
    assert Path(bt_ai.__file__).with_name("py.typed").exists()
