import re
from importlib.resources import files

import pytest
import tomlkit

import bt_ai


@pytest.fixture
def start_match(tmp_path):
    """Start a match in which the first unit runs `tree`, with the subtree or leaf `without` taken out."""

    def start(hero, *others, tree="classic", without="", rules=None, **tables):
        for file in files("bt_ai.trees").joinpath("tank").iterdir():
            text = re.sub(f'<(SubTree ID="{without}"|{without} )[^>]*/>', "", file.read_text(encoding="utf-8"))
            (tmp_path / file.name).write_text(text, encoding="utf-8")
        for name, leaf in (("gunner", "<Fire/>"), ("runner", '<Drive left="1" right="1"/>')):
            text = f'<root BTCPP_format="4"><BehaviorTree ID="{name}">{leaf}</BehaviorTree></root>'
            (tmp_path / f"{name}.xml").write_text(text)
        units = [{**hero, "tree": f"{tree}.xml"}, *others]
        units = [{"name": name, "team": name, **unit} for name, unit in zip("abcdefg", units, strict=False)]
        setup = {"world": "tanks", "rules": {"bonuses": False, "play_on": True, **(rules or {})}, "unit": units}
        (tmp_path / "match.toml").write_text(tomlkit.dumps(setup | tables))
        match = bt_ai.Match(bt_ai.Scenario.open(tmp_path / "match.toml"))
        return match, *match.world.arena.tanks

    return start
