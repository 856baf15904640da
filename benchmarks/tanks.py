"""The speed of a whole `tanks-6x1` match, compared with the py-trees engine and with real time."""

from functools import partial

import bt_ai
from benchmarks.timing import Row, best_of, duration

SCENARIO = "tanks-6x1"


def other_type(kind: str) -> Row:
    tanks = "".join(f'[[unit]]\ntype = "{kind}"\ntree = "tank/classic"\n' for _ in range(6))
    result = bt_ai.Match(bt_ai.Scenario.parse(f'world = "tanks"\n{tanks}')).run()
    return Row(f"six of type {kind}: times real time, ticking alone", result.ticks / 60 / result.seconds)


def measure() -> list[Row]:
    """The times include loading the trees and building the world."""
    scenario = bt_ai.Scenario.open(SCENARIO)

    def play(engine: str) -> float:
        match = bt_ai.Match(scenario, engine=engine)
        ticks = match.run().ticks
        match.close()
        return ticks / match.world.rate

    game_seconds = play("compiled")
    ours, theirs = best_of({engine: partial(play, engine) for engine in ("compiled", "py-trees")}, rounds=5).values()
    return [
        Row(
            f"{SCENARIO}: the py-trees engine's time, to ours",
            theirs / ours,
            at_least=4,
            note=f"{duration(theirs)} / {duration(ours)}",
        ),
        Row(f"{SCENARIO}: times real time", game_seconds / ours, at_least=100, note=f"{game_seconds:.0f} s of play"),
        *map(other_type, ("heavy", "destroyer")),
    ]
