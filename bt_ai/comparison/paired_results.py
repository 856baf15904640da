"""The statistics and verdict of a comparison.

The matches of one seed share their random events, so each seed is one sample: its seats are averaged first.
"""

from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from bt_ai.batches.job import Outcome
from bt_ai.batches.statistics import CONFIDENCE, Estimate, Mean, change_of_proportion, paired_p_value, proportion
from bt_ai.batches.summary import failure_summary
from bt_ai.comparison.lineups import Lineups

SIGNIFICANCE = round(1 - CONFIDENCE, 6) / 2
"""Two measures are tested, so each must clear half the usual level."""
_MIN_SEEDS = next(count for count in range(1, 64) if 2 / 2**count < SIGNIFICANCE)
_MAX_CHANGED = 10
Verdict = Literal["better", "worse", "mixed", "unclear", "same"]


class SeatResult(NamedTuple):
    """How a version did in one seat."""

    score: float
    won: bool


def mean_score(results: Iterable[SeatResult]) -> float:
    return fmean(result.score for result in results)


class Pair(Struct):
    """The results of both versions on one seed, by seat."""

    seed: int
    old: list[SeatResult]
    new: list[SeatResult]

    @property
    def change(self) -> float:
        return mean_score(self.new) - mean_score(self.old)

    def most_changed_seat(self) -> tuple[int, float]:
        """The index of the seat whose score changed most, and that change."""
        changes = (new.score - old.score for old, new in zip(self.old, self.new, strict=True))
        return max(enumerate(changes), key=lambda entry: abs(entry[1]))


class Measure(Struct):
    """The win rate or the score of both versions, with the change and its p-value."""

    old: Estimate
    new: Estimate
    change: Estimate
    p: float

    @property
    def p_text(self) -> str:
        return "<0.001" if self.p < 0.001 else f"{self.p:.3f}"

    @property
    def direction(self) -> int:
        """1 for a real gain, -1 for a real loss, and else 0."""
        return 0 if self.p >= SIGNIFICANCE or not self.change.value else 1 if self.change.value > 0 else -1


class ComparisonResult(Struct):
    """The figures and verdict that `bt-ai compare` prints."""

    old: str
    new: str
    scenario: str
    seeds: str
    seats: list[str]
    seeds_compared: int
    matches: int
    verdict: Verdict
    real: bool
    headline: str
    remarks: list[str]
    win_rate: Measure
    score: Measure
    most_changed: list[int]
    interrupted: bool
    failures: list[dict[str, Any]] = field(name="faults")

    def table(self) -> list[list[str]]:
        rows = [["", "OLD", "NEW", "change", f"{CONFIDENCE:.0%} interval", "p"]]
        for title, measure, form in (("win rate", self.win_rate, ".1%"), ("score", self.score, ".1f")):
            rows.append(
                [
                    title,
                    measure.old.format_value(form),
                    measure.new.format_value(form),
                    measure.change.format_value(f"+{form}"),
                ]
            )
            rows[-1] += [measure.change.format_interval(f"+{form}"), measure.p_text]
        return rows


class Comparison:
    """Collects the outcomes of a comparison's matches, and pairs them by seed."""

    def __init__(self, lineups: Lineups) -> None:
        self.lineups = lineups
        self.pairs: list[Pair] = []
        """The seeds of which every match finished."""
        self.unfinished: list[Outcome] = []
        self._unpaired: dict[int, dict[int, Outcome]] = {}
        self._digests: set[tuple[str, ...]] = set()
        self._differs = False

    def add(self, outcome: Outcome) -> None:
        self.unfinished += [outcome] if outcome.failure else []
        played = self._unpaired.setdefault(outcome.seed, {})
        played[outcome.lineup] = outcome
        if len(played) < len(self.lineups.job.lineups):
            return
        del self._unpaired[outcome.seed]
        if any(each.failure for each in played.values()):
            return
        seats = self.lineups.seats
        old = [_seat_result(played[seat.old], seat.team) for seat in seats]
        new = [_seat_result(played[seat.new], seat.team) for seat in seats]
        self.pairs.append(Pair(outcome.seed, old, new))
        self._differs |= any(played[seat.old].digest != played[seat.new].digest for seat in seats)
        if len(self._digests) < 2:
            self._digests.add(tuple(played[lineup].digest for lineup in sorted(played)))

    def most_changed(self) -> list[Pair]:
        changed = [pair for pair in self.pairs if pair.old != pair.new]
        return sorted(changed, key=lambda pair: (-abs(pair.change), pair.seed))[:_MAX_CHANGED]

    def seat_results(self, seat: int) -> tuple[list[SeatResult], list[SeatResult]]:
        """The old version's results in that seat, and the new version's."""
        return [pair.old[seat] for pair in self.pairs], [pair.new[seat] for pair in self.pairs]

    def result(self, seeds: str, interrupted: bool = False) -> ComparisonResult:
        wins, score = self._wins(), self._scores()
        verdict, headline = self._verdict(wins, score)
        lineups = self.lineups
        return ComparisonResult(
            *lineups.names,
            lineups.job.name,
            seeds,
            [seat.team for seat in lineups.seats],
            len(self.pairs),
            len(self.pairs) * len(lineups.job.lineups),
            verdict,
            verdict in ("better", "worse", "mixed"),
            headline,
            self._remarks(verdict, wins, score, interrupted),
            wins,
            score,
            [pair.seed for pair in self.most_changed()],
            interrupted,
            [failure_summary(outcome) | {"seat": lineups.describe(outcome.lineup)} for outcome in self.unfinished],
        )

    def _samples(self, value: Callable[[SeatResult], float]) -> tuple[list[float], list[float], list[float]]:
        old = [fmean(map(value, pair.old)) for pair in self.pairs]
        new = [fmean(map(value, pair.new)) for pair in self.pairs]
        return old, new, [after - before for before, after in zip(old, new, strict=True)]

    def _scores(self) -> Measure:
        old, new, changes = self._samples(lambda result: result.score)
        return Measure(Mean(old).estimate(), Mean(new).estimate(), Mean(changes).estimate(), paired_p_value(changes))

    def _wins(self) -> Measure:
        old, new, changes = self._samples(lambda result: result.won)
        rates = proportion(sum(old), len(old)), proportion(sum(new), len(new))
        return Measure(*rates, change_of_proportion(changes), paired_p_value(changes))

    def _verdict(self, wins: Measure, score: Measure) -> tuple[Verdict, str]:
        if not self.pairs:
            return "unclear", "No seed was played to the end by both versions."
        if not self._differs:
            return "same", "No difference: every match ended the same with either version."
        words = {1: "wins more often", -1: "wins less often"}.get(wins.direction)
        words = " and ".join(filter(None, (words, {1: "scores more", -1: "scores less"}.get(score.direction))))
        if not words:
            return "unclear", "No real difference was found: random variation could explain these figures."
        if wins.direction * score.direction < 0:
            return "mixed", f"The difference is real, but mixed: NEW {words}."
        verdict: Verdict = "better" if wins.direction + score.direction > 0 else "worse"
        return verdict, f"NEW is {verdict}, and the difference is real: it {words}."

    def _remarks(self, verdict: Verdict, wins: Measure, score: Measure, interrupted: bool) -> list[str]:
        remarks = []
        if len(self._digests) == 1 < len(self.pairs):
            remarks.append("Every seed gave the same matches, so this is one situation and says nothing of others.")
        if verdict == "unclear" and 0 < len(self.pairs) < _MIN_SEEDS:
            remarks.append(f"It takes at least {_MIN_SEEDS} seeds to show a difference.")
        elif verdict == "unclear" and min(wins.p, score.p) < 2 * SIGNIFICANCE:
            remarks.append(
                f"It is close: with two measures, p must be below {SIGNIFICANCE:g}. Fresh seeds would settle it."
            )
        elif verdict == "unclear" and len(self._digests) > 1:
            span = score.change.format_interval("+.1f")
            remarks.append(f"A change in score from {span} is still possible. Four times the seeds halve that span.")
        if left_out := len({outcome.seed for outcome in self.unfinished}):
            subject = "1 seed is" if left_out == 1 else f"{left_out} seeds are"
            remarks.append(f"{subject} left out for a match that did not finish, which may flatter its version.")
        return remarks + ["The comparison was stopped early."] * interrupted


def _seat_result(outcome: Outcome, team: str) -> SeatResult:
    return SeatResult(outcome.scores.get(team, 0.0), outcome.winner == team)
