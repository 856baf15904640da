"""A whole world plug-in: rabbits graze, foxes hunt, and each team scores what it eats."""

import cmath
import random
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

import bt_ai
from bt_ai import Context, Status
from bt_ai.match.world import team_colors
from bt_ai.shapes import UNIT, Circle, Frame

WIDTH, HEIGHT, REACH = 600, 400, 10
SPEEDS = {"rabbit": 3.0, "fox": 3.3}
FOOD = {"rabbit": ("clover", 1), "fox": ("rabbit", 10)}
"""What each kind eats, and the points for it."""
Kind = Literal["clover", "rabbit", "fox"]
nodes = bt_ai.Nodes()


class AnimalTable(bt_ai.Unit, kw_only=True):
    kind: Literal["rabbit", "fox"] = "rabbit"
    position: tuple[Annotated[float, Meta(ge=0, le=WIDTH)], Annotated[float, Meta(ge=0, le=HEIGHT)]] | None = None


class MeadowSetup(bt_ai.Setup, kw_only=True):
    clover: Annotated[int, Meta(ge=0, le=1000)] = 30
    unit: tuple[AnimalTable, ...] = ()


@dataclass(eq=False)
class Organism:
    name: str
    kind: str
    position: complex
    neighbours: list["Organism"]
    alive: bool = True
    heading: complex = 0j
    """This tick's command. The world applies it, and forgets it."""

    def offset_to(self, kind: str) -> complex | None:
        offsets = [each.position - self.position for each in self.neighbours if each.alive and each.kind == kind]
        return min(filter(None, offsets), key=abs, default=None)


@nodes.condition(label="A {kind} within {distance}")
def near(animal: Organism, context: Context, kind: Kind, distance: float = 100) -> bool:
    """Whether one of that kind is within that distance."""
    offset = animal.offset_to(kind)
    context.because("the nearest is {gap:.0f} away" if offset else "there is none", gap=abs(offset or 0))
    return offset is not None and abs(offset) <= distance


@nodes.action(label="Run {direction} the nearest {kind}")
def run(animal: Organism, kind: Kind, direction: Literal["to", "from"] = "to") -> Status:
    """Run at full speed. It fails if there is none of that kind."""
    if (offset := animal.offset_to(kind)) is None:
        return Status.FAILURE
    animal.heading = offset if direction == "to" else -offset
    return Status.RUNNING


@nodes.action
def roam(animal: Organism, context: Context) -> Generator[None, None, Status]:
    """Run in a random direction for a second."""
    heading = cmath.rect(1, context.random.uniform(0, cmath.tau))
    for _ in range(Meadow.rate):
        animal.heading = heading
        yield
    return Status.SUCCESS


class Meadow(bt_ai.World):
    nodes = nodes
    rate = 30
    setup_type = MeadowSetup
    columns = ("alive",)
    event_kinds = ("caught",)

    def __init__(self, setup: MeadowSetup) -> None:
        self._random, self._points = random.Random(setup.seed), Counter[str]()
        self._all: list[Organism] = []
        for unit in setup.unit:
            position = complex(*unit.position) if unit.position else self._random_position()
            self._all.append(Organism(unit.name, unit.kind, position, self._all))
        self.members = [bt_ai.Member(u.name, u.team, being, u) for u, being in zip(setup.unit, self._all, strict=True)]
        self._all += [Organism("clover", "clover", self._random_position(), []) for _ in range(setup.clover)]

    def _random_position(self) -> complex:
        return complex(self._random.uniform(0, WIDTH), self._random.uniform(0, HEIGHT))

    def step(self) -> list[bt_ai.Event]:
        events = []
        for _, team, animal, _ in self.members:
            if animal.alive and animal.heading:
                to = animal.position + animal.heading / abs(animal.heading) * SPEEDS[animal.kind]
                animal.position, animal.heading = complex(min(max(to.real, 0), WIDTH), min(max(to.imag, 0), HEIGHT)), 0j
            food, points = FOOD[animal.kind]
            for meal in self._all if animal.alive else ():
                if meal.alive and meal.kind == food and abs(meal.position - animal.position) < REACH:
                    self._points[team] += points
                    if food == "clover":
                        meal.position = self._random_position()
                    else:
                        meal.alive = False
                        events.append(
                            bt_ai.Event("caught", (meal.name, animal.name), f"{animal.name} catches {meal.name}")
                        )
        return events

    def alive(self) -> list[bool]:
        return [member.agent.alive for member in self.members]

    def scores(self) -> dict[str, float]:
        return {member.team: self._points[member.team] for member in self.members}

    def states(self) -> list[tuple[float, float, int]]:
        return [(each.agent.position.real, each.agent.position.imag, int(each.agent.alive)) for each in self.members]

    def frame(self) -> Frame:
        colors, states = team_colors(self.members), self.states()
        shapes = [Circle(each.position.real, each.position.imag, 3, "#3f7d4e") for each in self._all[len(states) :]]
        for member, (x, y, alive) in zip(self.members, states, strict=True):
            shapes.append(Circle(x, y, 7, colors[member.team] if alive else "", colors[member.team]))
        return Frame((WIDTH, HEIGHT), shapes, b"".join(UNIT.pack(x, y, 7) for x, y, _ in states))
