"""Senses for the ace's score lead and its risk of dying."""

from math import ceil

from bt_ai.nodes.registry import Nodes

from ..entities import Tank

nodes = Nodes()


@nodes.sense
def score_lead(tank: Tank) -> int:
    """The team's score minus the score of the best other team."""
    scores = tank.arena.scores
    return scores[tank.team] - max((score for team, score in scores.items() if team != tank.team), default=0)


@nodes.sense
def hits_to_die(tank: Tank) -> int:
    """The fewest hits that can kill the tank, with the strongest shell that any enemy carries."""
    rules = tank.arena.rules
    shell = rules.premium if any(enemy.premium_shells for enemy in tank.enemies) else rules.regular
    return ceil(min(tank.crew, tank.hull) / max(shell.damage, 1))
