"""Places a scenario's tanks, obstacles, bonuses and shells on the field, and rejects those that do not fit."""

from collections.abc import Iterable
from math import atan2, cos, pi, radians, remainder, sin, tau

from bt_ai.errors import choices
from bt_ai.match.world import SetupError

from .entities import Arena, Bonus, Shell, Tank
from .geometry import Solid
from .scenario import TankSetup

MAX_TABLES = 200
"""The limit for each of tanks, obstacles, bonuses and shells. The cost of sensing grows with its square."""


def build_arena(setup: TankSetup) -> Arena:
    for key in ("unit", "obstacle", "bonus", "shell"):
        if len(tables := getattr(setup, key)) > MAX_TABLES:
            message = f"there are {len(tables)} [[{key}]] tables"
            raise SetupError((key, MAX_TABLES), message, f"the tank world takes at most {MAX_TABLES}")
    arena = Arena(setup.rules)
    for index, placed in enumerate(setup.obstacle):
        obstacle = Solid("an obstacle", *placed.position, *placed.size)
        _check_room(arena, obstacle, (), ("obstacle", index, "position"))
        arena.obstacles.append(obstacle)
    for index in range(len(setup.unit)):
        arena.tanks.append(_tank(arena, setup, index))
    for index, crate in enumerate(setup.bonus):
        bonus = Bonus(crate.type, *crate.position, setup.rules, tick=0)
        _check_room(arena, bonus, arena.obstacles, ("bonus", index, "position"))
        arena.bonuses.append(bonus)
    arena.shells += [_shell(arena, setup, index) for index in range(len(setup.shell))]
    arena.scores = {tank.team: 0 for tank in arena.tanks}
    arena.update_enemies_and_cover()
    return arena


def _tank(arena: Arena, setup: TankSetup, index: int) -> Tank:
    unit, rules = setup.unit[index], setup.rules
    centre_x, centre_y = rules.width / 2, rules.height / 2
    if unit.position:
        x, y = unit.position
        angle = atan2(centre_y - y, centre_x - x)
    else:
        bearing = _bearing(setup, index)
        x, y = centre_x + rules.start_radius * cos(bearing), centre_y + rules.start_radius * sin(bearing)
        angle = bearing + pi
    if unit.heading is not None:
        angle = radians(unit.heading)
    tank = Tank(arena, unit.name, unit.team or unit.name, unit.type, float(x), float(y), remainder(angle, tau))

    for key, given, most in (("crew", unit.crew, tank.crew), ("hull", unit.hull, tank.hull)):
        if given is not None and given > most:
            raise SetupError(("unit", index, key), f"{key} is {given}", f"a {unit.type} tank has at most {most}")
    tank.set_health(tank.crew if unit.crew is None else unit.crew, tank.hull if unit.hull is None else unit.hull)
    tank.premium_shells = unit.premium_shells
    tank.vx, tank.vy = unit.velocity

    others = (*arena.obstacles, *arena.tanks)
    if unit.position:
        _check_room(arena, tank, others, ("unit", index, "position"))
    else:
        _check_room(arena, tank, others, ("unit", index), "the starting circle has no room for it: give it a position")
    return tank


def _shell(arena: Arena, setup: TankSetup, index: int) -> Shell:
    placed, tanks = setup.shell[index], {tank.name: tank for tank in arena.tanks}
    if (shooter := tanks.get(placed.shooter or arena.tanks[-1].name)) is None:
        hint = choices(placed.shooter, tanks, "the units")
        raise SetupError(("shell", index, "shooter"), f"there is no unit '{placed.shooter}'", hint)
    shell = Shell(shooter, placed.type, *placed.position, radians(placed.heading))
    shell.last_move = 0.0
    _check_room(arena, shell, (*arena.obstacles, *arena.tanks), ("shell", index, "position"))
    return shell


def _bearing(setup: TankSetup, index: int) -> float:
    """The angle of a unit's default position on the starting circle."""
    team_of = [unit.team or unit.name for unit in setup.unit]
    teams, team = list(dict.fromkeys(team_of)), team_of[index]
    from_middle = team_of[:index].count(team) - (team_of.count(team) - 1) / 2
    return tau * teams.index(team) / len(teams) + from_middle * radians(setup.rules.start_spacing)


def _check_room(
    arena: Arena, solid: Solid, others: Iterable[Solid], path: tuple[str | int, ...], hint: str = ""
) -> None:
    width, height = arena.rules.width, arena.rules.height
    subject = f"{solid.name} at ({solid.x:.6g}, {solid.y:.6g})"
    if not solid.within(width, height):
        raise SetupError(path, f"{subject} is off the field", hint or f"all of it must lie in {width:g} x {height:g}")
    for other in others:
        if solid.overlaps(other):
            raise SetupError(path, f"{subject} overlaps {other.name}", hint or "move one of them")
