"""Senses that say how the match stands."""

from math import ceil

from bt_ai.nodes.registry import Nodes

from ..tank import Tank

nodes = Nodes()


@nodes.sense
def score_lead(tank: Tank) -> int:
    """This team's score less that of the best other team."""
    scores = tank.arena.scores
    return scores[tank.team] - max((score for team, score in scores.items() if team != tank.team), default=0)


@nodes.sense
def hits_to_die(tank: Tank) -> int:
    """How many hits can kill the tank, by the heaviest shell that an enemy carries."""
    rules = tank.arena.rules
    shell = rules.premium if any(enemy.premium_shells for enemy in tank.enemies) else rules.regular
    return ceil(min(tank.crew, tank.hull) / max(shell.damage, 1))
