"""Confidence intervals and a paired test."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from statistics import NormalDist

from msgspec import Struct

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_EXACT_UP_TO = 16
_FLIPS = 20_000


class Estimate(Struct, frozen=True):
    """With its confidence interval. What too few matches cannot tell is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def figure(self, form: str) -> str:
        return "-" if self.value is None else format(self.value, form)

    def interval(self, form: str) -> str:
        return "-" if self.low is None else f"{self.low:{form}} to {self.high:{form}}"


class Mean:
    """Its sums are exact, so the order of the values cannot change the last digit."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self._count, self._sum, self._squares = 0, Fraction(), Fraction()
        for value in values:
            self.add(value)

    def add(self, value: float) -> None:
        self._count += 1
        self._sum += Fraction(value)
        self._squares += Fraction(value) ** 2

    def estimate(self) -> Estimate:
        """Student's interval."""
        if (count := self._count) < 2:
            return Estimate(float(self._sum) if count else None)
        mean, variance = float(self._sum / count), (self._squares - self._sum**2 / count) / (count - 1)
        margin = student_factor(count - 1) * math.sqrt(variance / count)
        return Estimate(mean, mean - margin, mean + margin)


def proportion(hits: float, count: int) -> Estimate:
    """Wilson's interval, which stays honest at none and at all.

    >>> proportion(0, 20).interval(".0%")
    '0% to 16%'
    """
    if not count:
        return Estimate()
    centre, margin = hits + _Z**2 / 2, _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4)
    low, high = ((centre + sign * margin) / (count + _Z**2) for sign in (-1, 1))
    return Estimate(hits / count, low if hits else 0.0, high if hits < count else 1.0)


def change_of_proportion(changes: Sequence[float]) -> Estimate:
    """From paired changes of -1 to 1. One is added each way for the interval, so that it never shrinks to a point."""
    padded = Mean([*changes, 1, -1]).estimate()
    if not changes or padded.low is None or padded.high is None:
        return Estimate()
    return Estimate(Mean(changes).estimate().value, max(padded.low, -1), min(padded.high, 1))


def student_factor(freedom: int) -> float:
    """How many standard errors the interval reaches to each side."""
    if freedom > 1000:
        return _Z + (_Z**3 + _Z) / (4 * freedom)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_mass(angle, freedom) < CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _student_mass(angle: float, freedom: int) -> float:
    """The chance that |t| < sqrt(freedom) * tan(angle), which is a finite series in the cosine."""
    odd, cos = freedom % 2, math.cos(angle)
    term, total = cos if odd else 1.0, 0.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos * cos * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def chance_of(differences: Sequence[float]) -> float:
    """The two-sided p-value of paired differences: how often random signs give a sum at least as far from 0.

    It assumes no distribution. All patterns of signs are tried if they are few, and else a fixed random sample.

    >>> chance_of([3, 1, 2, 0])
    0.25
    """
    import numpy as np

    values = np.array([difference for difference in differences if difference], float)
    observed = abs(values.sum()) - 1e-9 * np.abs(values).sum()
    if len(values) <= _EXACT_UP_TO:
        signs = (np.arange(2 ** len(values))[:, None] >> np.arange(len(values)) & 1) * 2 - 1
        return float(np.mean(np.abs(signs @ values) >= observed))
    random, sums = np.random.default_rng(0), np.zeros(_FLIPS)
    for value in values:
        sums += value * (random.integers(0, 2, _FLIPS, np.int8) * 2 - 1)
    return float((1 + np.sum(np.abs(sums) >= observed)) / (1 + _FLIPS))
