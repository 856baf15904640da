"""The axes, points and bars of a comparison's plots. `templates/plots.html` draws them."""

import math
from collections import Counter
from collections.abc import Sequence

from bt_ai.batches.statistics import Estimate
from bt_ai.comparison.paired_results import Pair, mean_score

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 440, 16, 292
_MAX_DOTS = 2000


class _Axis:
    """Maps values to coordinates, over a span that starts and ends at round numbers."""

    def __init__(self, values: Sequence[float], start: float, end: float, whole: bool = False) -> None:
        low, high = min(values), max(values)
        if high - low <= 1e-9 * max(abs(high), 1):
            low, high = low - max(abs(low) / 10, 1), high + max(abs(low) / 10, 1)
        rough = max((high - low) / 7, whole)
        power = 10.0 ** math.floor(math.log10(rough))
        self.step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        self.grid = [n * self.step for n in range(math.floor(low / self.step), math.ceil(high / self.step) + 1)]
        self.start, self.end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self.grid[0]) / (self.grid[-1] - self.grid[0])
        return round(self.start + share * (self.end - self.start), 1)


class Scatter:
    """A point for each seed: the seed, the old version's score and the new version's."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        shown = pairs[:: math.ceil(len(pairs) / _MAX_DOTS)]
        self.points = [(pair.seed, mean_score(pair.old), mean_score(pair.new)) for pair in shown]
        scores = [score for _, *both in self.points for score in both]
        self.x, self.y = _Axis(scores, _LEFT, _RIGHT), _Axis(scores, _BOTTOM, _TOP)


class Histogram:
    """Bars of the change in score, each as its lower edge, its upper edge and a number of seeds."""

    def __init__(self, pairs: Sequence[Pair], mean: Estimate) -> None:
        changes = [pair.change for pair in pairs]
        self.x = _Axis([0, *changes, mean.low or 0, mean.high or 0], _LEFT, _RIGHT)
        width = self.x.step / (2 if len(pairs) < 100 else 4)
        # Bins count outwards from zero. Seeds without a change have a thin bar of their own, which is drawn last.
        bins = Counter(int(math.copysign(math.ceil(abs(change) / width), change)) for change in changes)
        self.y = _Axis([0, max(bins.values()) * 1.25], _BOTTOM, _TOP, whole=True)
        self.bars: list[tuple[float, float, int]] = []
        for number, count in sorted(bins.items(), key=lambda entry: entry[0] == 0):
            low, high = (number - (number > 0), number + (number < 0)) if number else (-0.12, 0.12)
            self.bars.append((low * width, high * width, count))
