"""Carrying calls and remembering alarms. Whether to call, answer or break off is for the trees to say."""

from collections import defaultdict, deque

import numpy as np

from bt_ai.match.world import Event

from .field import Field
from .neighbours import NOBODY, nearest_callers
from .scenario import TICKS_PER_SECOND
from .unit import Call, Soldier

_CALLS_KEPT = 2000
_CALL_MEMORY_TICKS = 8 * TICKS_PER_SECOND


class Switchboard:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._ringing: list[Call] = []
        self.recent: deque[Call] = deque(maxlen=_CALLS_KEPT)

    def hear_replies(self) -> list[Event]:
        """Note what the units did in this tick about calls and alarms."""
        field = self._field
        events = [
            Event("alarm", (a.caller.name, a.target.name), f"{a.caller.name} notices {a.target.name}")
            for a in field.raised
        ]
        for call in self._ringing:
            listener, names = call.listener, (call.listener.name, call.caller.name)
            listener.call = None
            if call.answered:
                events.append(Event("answer", names, f"{names[0]} answers {names[1]}"))
            else:
                busy = "has orders" if listener.order else "on its way home" if listener.returning == field.tick else ""
                call.refusal = call.refusal or busy or "did not answer"
                events.append(Event("refusal", names, f"{names[0]} hears {names[1]}: {call.refusal}"))
        for unit, alarm, reason in field.abandoned:
            events.append(Event("break-off", (unit.name,), f"{unit.name} breaks off: {reason}"))
            alarm.called_off |= unit is alarm.caller
        self._ringing, field.raised, field.abandoned = [], [], []
        return events

    def carry_calls(self) -> None:
        """Each call is heard in the next tick by the friends that were within its radius and in no alarm."""
        field = self._field
        while self.recent and self.recent[0].tick < field.tick - _CALL_MEMORY_TICKS:
            self.recent.popleft()
        by_team: dict[int, list[int]] = defaultdict(list)
        for index in sorted(field.callers):
            by_team[int(field.teams[index])].append(index)
        free = np.array([i for i in field.living.tolist() if field.units[i].alarm is None] if by_team else [], int)
        for team, callers in by_team.items():
            listeners = np.setdiff1d(free[field.teams[free] == team], callers, assume_unique=True)
            radii = np.array([field.units[index].stats.help_radius for index in callers], float)
            heard = nearest_callers(field.marching.positions, np.array(callers), radii, listeners)
            for listener, caller in zip(
                listeners[heard != NOBODY].tolist(), heard[heard != NOBODY].tolist(), strict=True
            ):
                self._ring(field.units[caller], field.units[listener])
        field.callers = {}

    def _ring(self, caller: Soldier, listener: Soldier) -> None:
        line = (*caller.position, *listener.position)
        listener.call = Call(self._field.callers[caller.index], caller, listener, self._field.tick, line)
        self._ringing.append(listener.call)
        self.recent.append(listener.call)

    def follow_pursuits(self) -> None:
        """Bring each alarm up to date with how its members have moved."""
        field, marching = self._field, self._field.marching
        moved = np.flatnonzero(marching.walked > 1e-6)
        for index, walked in zip(moved.tolist(), marching.walked[moved].tolist(), strict=True):
            unit = field.units[index]
            if alarm := unit.alarm:
                alarm.stirred = field.tick
                if alarm.caller is unit:
                    alarm.walked += walked
                    alarm.led = True
        for index in np.flatnonzero(marching.lost).tolist():
            if (alarm := field.units[index].alarm) and alarm.caller.index == index:
                alarm.led = False
