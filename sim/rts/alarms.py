"""Delivers calls for help and keeps alarms up to date. The trees decide whether to call, answer or give up."""

from collections import deque

import numpy as np

from bt_ai.match.world import Event

from .arrays import NOBODY
from .match_state import Battlefield, Call, Soldier
from .move_modes import STAND
from .scenario import TICKS_PER_SECOND
from .spatial_queries import nearest_callers

_MAX_RECENT_CALLS = 2000
_CALL_MEMORY_TICKS = 8 * TICKS_PER_SECOND
_CAUSES = {"leash": "the leash ran out", "patience": "patience ran out"}


class AlarmSystem:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self._pending: list[Call] = []
        self.recent: deque[Call] = deque(maxlen=_MAX_RECENT_CALLS)

    def collect_events(self) -> list[Event]:
        """Return the events for this tick's alarms, answers, refusals and break-offs, and clear the pending calls."""
        field = self._field
        events = [
            Event("alarm", (a.caller.name, a.target.name), f"{a.caller.name} notices {a.target.name}")
            for a in field.raised
        ]
        for call in self._pending:
            listener, names = call.listener, (call.listener.name, call.caller.name)
            listener.call = None
            if call.answered:
                events.append(Event("answer", names, f"{names[0]} answers {names[1]}"))
            else:
                reason = "on its way home" if listener.last_return_tick == field.tick else "did not answer"
                call.refusal = call.refusal or ("has orders" if listener.order else reason)
                events.append(Event("refusal", names, f"{names[0]} hears {names[1]}: {call.refusal}"))
        for unit, alarm, cause in field.departures:
            alarm.has_leader &= unit is not alarm.caller
            if cause:
                events.append(Event("break-off", (unit.name,), f"{unit.name} breaks off: {_CAUSES[cause]}"))
                if alarm.caller.alarm is not alarm:
                    alarm.called_off = alarm.called_off or cause
        self._pending, field.raised, field.departures = [], [], []
        return events

    def deliver_calls(self) -> None:
        """Give this tick's calls to the friends in their radius that are in no alarm, unless the alarm has ended."""
        field = self._field
        while self.recent and self.recent[0].tick < field.tick - _CALL_MEMORY_TICKS:
            self.recent.popleft()
        callers = sorted(i for i, alarm in field.callers.items() if alarm.target.health and not alarm.called_off)
        if callers:
            free = [i for i in field.living.tolist() if field.units[i].alarm is None and i not in field.callers]
            radii = np.array([field.units[index].stats.help_radius for index in callers], float)
            positions, listeners = field.movement.positions, np.array(free, int)
            heard = nearest_callers(positions, field.teams, np.array(callers), radii, listeners)
            for listener, caller in zip(free, heard.tolist(), strict=True):
                if caller != NOBODY:
                    self._deliver(field.units[caller], field.units[listener])
        field.callers = {}

    def _deliver(self, caller: Soldier, listener: Soldier) -> None:
        line = (*caller.position, *listener.position)
        listener.call = Call(self._field.callers[caller.index], caller, listener, self._field.tick, line)
        self._pending.append(listener.call)
        self.recent.append(listener.call)

    def update_pursuits(self) -> None:
        """Update each alarm's walked distance, progress and leader from its members' moves."""
        field, movement = self._field, self._field.movement
        moved = np.flatnonzero(movement.walked > 1e-6)
        steps = zip(moved.tolist(), movement.walked[moved].tolist(), movement.advanced[moved].tolist(), strict=True)
        for index, walked, advanced in steps:
            if alarm := field.units[index].alarm:
                if advanced:
                    alarm.last_progress_tick = field.tick
                if alarm.caller.index == index:
                    alarm.walked += walked
                    alarm.has_leader = True
        stuck = (movement.last_modes != STAND) & movement.no_path
        for index in np.flatnonzero(stuck).tolist():
            if (alarm := field.units[index].alarm) and alarm.caller.index == index:
                alarm.has_leader = False
