"""Builds an RTS scenario from dicts, plays it as a real match, and records its states and events."""

import math
from itertools import pairwise

import tomlkit

import bt_ai


def guard(name, x, y, kind="relay", **keys):
    return {"name": name, "team": "blue", "tree": f"rts/{kind}-guard", "position": [x, y], **keys}


def enemy(name, x, y, **keys):
    """An enemy unit. Without a tree it stands still."""
    return {"name": name, "team": "red", "position": [x, y], **keys}


def bait(name, x, y, **keys):
    """An enemy that obeys orders, does no damage and cannot be killed."""
    return enemy(name, x, y, **{"tree": "rts/scout", "weapon_range": 0, "health": 1e9, **keys})


def move(unit, x, y, tick=0, do="move"):
    return {"unit": unit, "do": do, "to": [x, y], "tick": tick}


def toml(*units, walls=(), orders=(), size=(100, 100)):
    tables = {"unit": units, "wall": [{"box": box} for box in walls], "order": orders}
    return tomlkit.dumps({"world": "rts", "rules": {"size": size, "play_on": True}, **tables})


class Skirmish:
    def __init__(self, *units, scenario=None, engine="compiled", **tables):
        self.match = bt_ai.Match(scenario or bt_ai.Scenario.parse(toml(*units, **tables)), engine=engine)
        self.world = self.match.world
        self._rows = {member.name: row for row, member in enumerate(self.world.members)}
        self.states, self.events = [self.world.states()], []

    def play(self, ticks):
        for _ in range(ticks):
            tick = self.match.tick
            self.events += [(tick, event) for event in self.match.step()]
            self.states.append(self.world.states())
        return self

    def track(self, name):
        return [state[self._rows[name]][:2] for state in self.states]

    def at(self, name, tick=-1):
        return self.states[tick][self._rows[name]][:2]

    def health(self, name, tick=-1):
        return self.states[tick][self._rows[name]][2]

    def alarm(self, name, tick=-1):
        """The first caller and the target, or None."""
        caller, target = self.states[tick][self._rows[name]][3:]
        return (caller, target) if caller else None

    def ticks_of(self, kind, name):
        return [tick for tick, event in self.events if event.kind == kind and event.units[0] == name]

    def who(self, kind):
        return {event.units[0] for _, event in self.events if event.kind == kind}

    def walked(self, name, since=0, until=None):
        return sum(math.dist(*step) for step in pairwise(self.track(name)[since:until]))

    def is_home(self, name, within=0.05):
        return math.dist(self.at(name), self.at(name, 0)) <= within
