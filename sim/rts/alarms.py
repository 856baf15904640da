"""Carrying calls and remembering alarms. Whether to call, answer or break off is for the trees to say."""

from collections import deque

import numpy as np

from bt_ai.match.world import Event

from .field import Field
from .gaits import STAND
from .neighbours import NOBODY, nearest_callers
from .scenario import TICKS_PER_SECOND
from .unit import Call, Soldier

_CALLS_KEPT = 2000
_CALL_MEMORY_TICKS = 8 * TICKS_PER_SECOND
_CAUSES = {"leash": "the leash ran out", "patience": "patience ran out"}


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
        for unit, alarm, cause in field.departures:
            alarm.led &= unit is not alarm.caller
            if cause:
                events.append(Event("break-off", (unit.name,), f"{unit.name} breaks off: {_CAUSES[cause]}"))
                if alarm.caller.alarm is not alarm:
                    alarm.called_off = alarm.called_off or cause
        self._ringing, field.raised, field.departures = [], [], []
        return events

    def carry_calls(self) -> None:
        """A call is heard in the next tick by the friends within its radius that are in no alarm, unless it is over."""
        field = self._field
        while self.recent and self.recent[0].tick < field.tick - _CALL_MEMORY_TICKS:
            self.recent.popleft()
        callers = sorted(i for i, alarm in field.callers.items() if alarm.target.health and not alarm.called_off)
        if callers:
            free = [i for i in field.living.tolist() if field.units[i].alarm is None and i not in field.callers]
            radii = np.array([field.units[index].stats.help_radius for index in callers], float)
            positions, listeners = field.marching.positions, np.array(free, int)
            heard = nearest_callers(positions, field.teams, np.array(callers), radii, listeners)
            for listener, caller in zip(free, heard.tolist(), strict=True):
                if caller != NOBODY:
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
        steps = zip(moved.tolist(), marching.walked[moved].tolist(), marching.advanced[moved].tolist(), strict=True)
        for index, walked, advanced in steps:
            if alarm := field.units[index].alarm:
                if advanced:
                    alarm.stirred = field.tick
                if alarm.caller.index == index:
                    alarm.walked += walked
                    alarm.led = True
        stuck = (marching.last_gaits != STAND) & marching.lost
        for index in np.flatnonzero(stuck).tolist():
            if (alarm := field.units[index].alarm) and alarm.caller.index == index:
                alarm.led = False
