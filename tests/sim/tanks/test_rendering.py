import zlib
from struct import iter_unpack

import msgspec

from bt_ai.shapes import Frame, Group, Text
from tests.sim.tanks.field import at, build, play


def battle():
    units = at(200, 200), at(900, 200, type="heavy"), at(200, 600, type="destroyer"), at(900, 600, hull=0)
    return build(*units, rules={"bonuses": True}, obstacle=[{"position": [640, 400]}])


def test_a_frame_names_every_tank_and_says_where_to_click():
    frame = battle().frame()
    parts = [part for shape in frame.shapes if isinstance(shape, Group) for part in shape.parts]
    assert [part.text for part in parts if isinstance(part, Text)] == ["a", "b", "c", "d"]
    assert [unit[:2] for unit in iter_unpack("<3f", frame.units)] == [(200, 200), (900, 200), (200, 600), (900, 600)]


def test_drawing_changes_nothing_and_frames_store_small():
    drawn, plain, frames = battle(), battle(), []

    def fight(world):
        for tank in world.arena.tanks:
            tank.drive(1, 0.5)
            tank.fire()

    play(plain, 300, lambda: fight(plain))
    play(drawn, 300, lambda: (fight(drawn), drawn.overlay(0), drawn.overlay(3), frames.append(drawn.frame())))
    assert drawn.states() == plain.states()
    stored = msgspec.msgpack.encode(frames)
    assert len(msgspec.msgpack.decode(stored, type=list[Frame])) == 300
    assert len(zlib.compress(stored)) / 300 < 500
