"""The senses of the tank world: values that scripts and ports read by name."""

from math import degrees, hypot

from bt_ai.nodes.registry import Nodes

from .entities import Tank

nodes = Nodes()


@nodes.sense
def tick(tank: Tank) -> int:
    """The number of this tick. The first is 0."""
    return tank.arena.tick


@nodes.sense
def crew(tank: Tank) -> int:
    """The crew's health. The tank is dead at 0."""
    return tank.crew


@nodes.sense
def hull(tank: Tank) -> int:
    """The hull's health. The tank is dead at 0."""
    return tank.hull


@nodes.sense
def speed(tank: Tank) -> float:
    """The tank's speed in pixels a tick, in any direction."""
    return hypot(tank.vx, tank.vy)


@nodes.sense
def heading(tank: Tank) -> float:
    """Where the hull points, in degrees clockwise from the right: -180 to 180."""
    return degrees(tank.angle)


@nodes.sense
def loaded(tank: Tank) -> bool:
    """Whether the gun can fire in this tick."""
    return not tank.reload_left


@nodes.sense
def reload_left(tank: Tank) -> int:
    """The ticks until the gun can fire."""
    return tank.reload_left


@nodes.sense
def premium_shells(tank: Tank) -> int:
    """How many premium shells the tank carries."""
    return tank.premium_shells


@nodes.sense
def turret_arc(tank: Tank) -> float:
    """How many degrees the gun turns to either side of straight ahead: 180 if it goes all the way round."""
    return tank.type.turret_arc


@nodes.sense
def enemies_alive(tank: Tank) -> int:
    """How many tanks of other teams are alive."""
    return len(tank.enemies)


@nodes.sense
def friends_alive(tank: Tank) -> int:
    """How many other tanks of this team are alive."""
    return sum(other.alive and other.team == tank.team and other is not tank for other in tank.arena.tanks)


@nodes.sense
def score(tank: Tank) -> int:
    """The score of the tank's team."""
    return tank.arena.scores[tank.team]
