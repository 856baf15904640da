"""Confidence intervals and a paired test. scipy is slow to import, so each function that needs it imports it."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from statistics import NormalDist

from msgspec import Struct

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_EXACT_UP_TO = 16
_RESAMPLES = 20_000
_VALUES_IN_MEMORY = 1_000_000


class Estimate(Struct, frozen=True):
    """A value with its confidence interval. What cannot be estimated from so few matches is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    def format_value(self, form: str) -> str:
        return "-" if self.value is None else format(self.value, form)

    def format_interval(self, form: str) -> str:
        return "-" if self.low is None else f"{self.low:{form}} to {self.high:{form}}"


class Mean:
    """A running mean. Its sums are exact, so the order of the values cannot change the last digit."""

    def __init__(self, values: Iterable[float] = ()) -> None:
        self._count, self._sum, self._squares = 0, Fraction(), Fraction()
        for value in values:
            self.add(value)

    def add(self, value: float) -> None:
        self._count += 1
        self._sum += Fraction(value)
        self._squares += Fraction(value) ** 2

    def estimate(self) -> Estimate:
        """The mean, with Student's interval."""
        from scipy import stats

        if (count := self._count) < 2:
            return Estimate(float(self._sum) if count else None)
        mean, variance = float(self._sum / count), (self._squares - self._sum**2 / count) / (count - 1)
        margin = float(stats.t.ppf((1 + CONFIDENCE) / 2, count - 1)) * math.sqrt(variance / count)
        return Estimate(mean, mean - margin, mean + margin)


def proportion(hits: float, count: int) -> Estimate:
    """A proportion with Wilson's interval. `hits` may be fractional, which scipy's `binomtest` does not allow.

    >>> proportion(0, 20).format_interval(".0%")
    '0% to 16%'
    """
    if not count:
        return Estimate()
    centre, margin = hits + _Z**2 / 2, _Z * math.sqrt(hits * (count - hits) / count + _Z**2 / 4)
    low, high = ((centre + sign * margin) / (count + _Z**2) for sign in (-1, 1))
    return Estimate(hits / count, low if hits else 0.0, high if hits < count else 1.0)


def change_of_proportion(changes: Sequence[float]) -> Estimate:
    """The mean of paired changes from -1 to 1. Its interval counts one more each way, so it is never a point."""
    padded = Mean([*changes, 1, -1]).estimate()
    if not changes or padded.low is None or padded.high is None:
        return Estimate()
    return Estimate(Mean(changes).estimate().value, max(padded.low, -1), min(padded.high, 1))


def paired_p_value(differences: Sequence[float]) -> float:
    """The two-sided p-value of a permutation test: how often random signs give a sum at least as far from 0.

    It assumes no distribution. All patterns of signs are tried if they are few, and else a seeded random sample.

    >>> paired_p_value([3, 1, 2, 0])
    0.25
    """
    import numpy as np
    from scipy import stats

    values = np.array([difference for difference in differences if difference], float)
    if len(values) < 2:
        return 1.0
    test = stats.permutation_test(
        [values / np.abs(values).sum()],
        lambda signed, axis: np.abs(signed.sum(axis)).round(9),  # so that rounding errors do not break a tie
        permutation_type="samples",
        alternative="greater",
        n_resamples=np.inf if len(values) <= _EXACT_UP_TO else _RESAMPLES,
        batch=math.ceil(_VALUES_IN_MEMORY / len(values)),
        random_state=np.random.default_rng(0),
    )
    return float(test.pvalue)
