"""A comparison's plots, as SVG that takes its colours from the report's style sheet."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from bt_ai.batches.statistics import Estimate
from bt_ai.comparison.paired_results import Pair

_WIDTH, _HEIGHT = 460, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 440, 16, 292
_MOST_DOTS = 2000


class _Axis:
    """From values to pixels, over a span that starts and ends at round numbers."""

    def __init__(self, values: Sequence[float], start: float, end: float, whole: bool = False) -> None:
        low, high = min(values), max(values)
        if high - low <= 1e-9 * max(abs(high), 1):
            low, high = low - max(abs(low) / 10, 1), high + max(abs(low) / 10, 1)
        rough = max((high - low) / 7, whole)
        power = 10.0 ** math.floor(math.log10(rough))
        self.step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        self.ticks = [n * self.step for n in range(math.floor(low / self.step), math.ceil(high / self.step) + 1)]
        self._start, self._end = start, end

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self._start + share * (self._end - self._start), 1)


def scatter(pairs: Sequence[Pair]) -> str:
    """A dot for each seed, above the diagonal where the new version scored more."""
    shown = pairs[:: math.ceil(len(pairs) / _MOST_DOTS)]
    points = [(pair.seed, *(fmean(play.score for play in plays) for plays in (pair.old, pair.new))) for pair in shown]
    scores = [score for _, *both in points for score in both]
    x, y = _Axis(scores, _LEFT, _RIGHT), _Axis(scores, _BOTTOM, _TOP)
    parts = [_line(_LEFT, _BOTTOM, _RIGHT, _TOP, "even")]
    parts += [
        _text(_LEFT + 8, _TOP + 16, "NEW scored more", "start"),
        _text(_RIGHT - 8, _BOTTOM - 8, "OLD scored more", "end"),
    ]
    parts += [
        f'<circle class="{side(new - old)}" cx="{x(old)}" cy="{y(new)}" r="{4 if len(points) < 200 else 2.5}">'
        f"<title>seed {seed}: {old:.1f} to {new:.1f}</title></circle>"
        for seed, old, new in points
    ]
    return _frame(x, y, "OLD's score", "NEW's score", parts)


def histogram(pairs: Sequence[Pair], mean: Estimate) -> str:
    """How the score changed, with the mean and its interval above the bars."""
    changes = [pair.change for pair in pairs]
    x = _Axis([0, *changes, mean.low or 0, mean.high or 0], _LEFT, _RIGHT)
    width = x.step / (2 if len(pairs) < 100 else 4)
    # Bars count outwards from zero. Seeds without a change have a thin bar of their own.
    bins = Counter(int(math.copysign(math.ceil(abs(change) / width), change)) for change in changes)
    y = _Axis([0, max(bins.values()) * 1.25], _BOTTOM, _TOP, whole=True)
    parts = [_line(x(0), _TOP, x(0), _BOTTOM, "even")]
    for number, count in sorted(bins.items(), key=lambda entry: entry[0] == 0):
        edges = (number - (number > 0), number + (number < 0)) if number else (-0.12, 0.12)
        left, right = (x(edge * width) for edge in edges)
        size = f'width="{right - left - 1:.1f}" height="{_BOTTOM - y(count):.1f}"'
        parts.append(f'<rect class="{side(number)}" x="{left + 0.5}" y="{y(count)}" {size} rx="1.5"/>')
    if mean.low is not None and mean.high is not None and mean.value is not None:
        level = _TOP + 26
        parts.append(_line(x(mean.low), level, x(mean.high), level, "mean"))
        parts.append(f'<circle class="mean" cx="{x(mean.value)}" cy="{level}" r="4"/>')
        parts.append(_text(min(max(x(mean.value), _LEFT + 40), _RIGHT - 40), level - 10, f"mean {mean.value:+.1f}"))
    return _frame(x, y, "NEW's score minus OLD's", "seeds", parts)


def side(change: float) -> str:
    return "gain" if change > 0 else "loss" if change < 0 else "level"


def _frame(x: _Axis, y: _Axis, across: str, up: str, parts: list[str]) -> str:
    grid = [
        _line(_LEFT, y(tick), _RIGHT, y(tick), "grid") + _text(_LEFT - 8, y(tick) + 4, f"{tick:g}", "end")
        for tick in y.ticks
    ]
    grid += [
        _line(x(tick), _TOP, x(tick), _BOTTOM, "grid") + _text(x(tick), _BOTTOM + 18, f"{tick:g}") for tick in x.ticks
    ]
    grid.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 8, across))
    grid.append(f'<g transform="rotate(-90)">{_text(-(_TOP + _BOTTOM) / 2, 13, up)}</g>')
    opening = f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{up} against {across}">'
    return "\n".join([opening, *grid, *parts, "</svg>"])


def _line(x1: float, y1: float, x2: float, y2: float, role: str) -> str:
    return f'<line class="{role}" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'
