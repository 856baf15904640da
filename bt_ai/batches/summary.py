"""The totals of a batch, and the CSV file of its matches. Only sums are kept, so memory use does not grow."""

import csv
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bt_ai import files
from bt_ai.batches.job import Outcome
from bt_ai.batches.statistics import CONFIDENCE, Mean, proportion
from bt_ai.export.states_csv import cell

_INTERVAL = ("", "_low", "_high")


class BatchSummary:
    """Each team's wins and mean score, and the matches that did not finish."""

    def __init__(self, teams: Sequence[str]) -> None:
        self.matches = self.draws = 0
        """Matches that were played to their end, and those of them that had no winner."""
        self.wins = dict.fromkeys(teams, 0)
        self.scores = {team: Mean() for team in teams}
        self.unfinished: list[Outcome] = []
        self._digests: set[str] = set()

    def add(self, outcome: Outcome) -> None:
        if outcome.failure:
            outcome.failure.text = sys.intern(outcome.failure.text)
            self.unfinished.append(outcome)
            return
        self.matches += 1
        for team, score in outcome.scores.items():
            self.scores.setdefault(team, Mean()).add(score)
            self.wins.setdefault(team, 0)
        if outcome.winner is None:
            self.draws += 1
        else:
            self.wins[outcome.winner] = self.wins.get(outcome.winner, 0) + 1
        if len(self._digests) < 2:
            self._digests.add(outcome.digest)

    @property
    def all_alike(self) -> bool:
        """Whether every seed gave the same match, so that the matches are one sample and not many."""
        return self.matches > 1 and len(self._digests) == 1

    def json_fields(self) -> dict[str, Any]:
        return {
            "matches": self.matches,
            "wins": self.wins,
            "draws": self.draws,
            "confidence": CONFIDENCE,
            "win_rates": {team: proportion(wins, self.matches) for team, wins in self.wins.items()},
            "scores": {team: mean.estimate() for team, mean in self.scores.items()},
            "all_alike": self.all_alike,
            "faults": [failure_summary(outcome) for outcome in self.unfinished],
        }

    def table(self) -> list[list[str]]:
        """The rows to print: a header, and then the teams with the most wins first."""
        rows = [["team", "wins", "win rate", f"{CONFIDENCE:.0%} interval", "score", f"{CONFIDENCE:.0%} interval"]]
        for team in sorted(self.scores, key=lambda team: -self.wins[team]):
            rate, score = proportion(self.wins[team], self.matches), self.scores[team].estimate()
            rows.append([team, str(self.wins[team]), rate.format_value(".1%"), rate.format_interval(".1%")])
            rows[-1] += [score.format_value(".1f"), score.format_interval(".1f")]
        return rows

    def csv_rows(self) -> Iterator[list[Any]]:
        yield ["team", "matches", "wins", *(f"{m}{end}" for m in ("win_rate", "score") for end in _INTERVAL)]
        for team, mean in self.scores.items():
            estimates = proportion(self.wins[team], self.matches), mean.estimate()
            yield [cell(team), self.matches, self.wins[team], *(n for e in estimates for n in (e.value, e.low, e.high))]


def failure_summary(outcome: Outcome) -> dict[str, Any]:
    assert outcome.failure is not None
    return {
        "seed": outcome.seed,
        "kind": outcome.failure.kind,
        "tick": outcome.failure.tick,
        "text": outcome.failure.text,
    }


@contextmanager
def matches_file(path: Path, teams: Sequence[str]) -> Iterator[Callable[[Outcome], None]]:
    """Yield a function that writes the CSV row of one match. `path` is replaced at the end, if there is a row."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as rows:
        writer = csv.writer(rows)
        writer.writerow(["seed", "winner", "ticks", "digest", "fault", *(f"score {team}" for team in teams)])
        header_end = rows.tell()

        def write(outcome: Outcome) -> None:
            if outcome.failure:
                writer.writerow([outcome.seed, "", outcome.failure.tick, "", outcome.failure.kind, *[""] * len(teams)])
            else:
                scores = map(outcome.scores.get, teams)
                writer.writerow([outcome.seed, cell(outcome.winner), outcome.ticks, outcome.digest, "", *scores])

        yield write
        if rows.tell() > header_end:
            rows.seek(0)
            with files.replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
                shutil.copyfileobj(rows, file)
