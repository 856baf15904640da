"""The time that `tank/ace` adds to a match. With `--wins MATCHES`, its win rate against `tank/classic`."""

from argparse import ArgumentParser
from collections import Counter
from functools import partial
from itertools import cycle

import bt_ai
from benchmarks.timing import Row, best_of, duration, report
from bt_ai.batches.executor import LocalExecutor, play
from bt_ai.batches.job import LoadedJob, MatchSpec
from bt_ai.comparison.lineups import Lineups

CROWD = "tanks-6x1"
PERCENT_TO_WIN = {CROWD: 200 / 3, "tanks-duel": 95, "tanks-2x3": 95}
FIRST_SEED = 10_001
"""The ace is tuned on seeds below 1000."""


def measure() -> list[Row]:
    """One match from each seat, against the same seeds with `classic` in that seat."""
    lineups = _lineups(CROWD)
    job, ticks = LoadedJob(lineups.job), dict[str, int]()

    def play_round(version: str) -> None:
        specs = (MatchSpec(seed, getattr(seat, version)) for seed, seat in enumerate(lineups.seats, FIRST_SEED))
        ticks[version] = sum(job.match(spec).run().ticks for spec in specs)

    old, new = best_of({version: partial(play_round, version) for version in ("old", "new")}, rounds=2).values()
    old_tick, new_tick = old / ticks["old"], new / ticks["new"]
    return [
        Row(f"{CROWD}: a match with one ace, to one without", new / old, at_most=3, note=_note(new, old)),
        Row(f"{CROWD}: a tick with one ace, to one without", new_tick / old_tick, note=_note(new_tick, old_tick)),
    ]


def wins(scenario: str, matches: int, first_seed: int = FIRST_SEED) -> list[Row]:
    """Each match has a seed of its own, and the ace's team moves on by one seat."""
    lineups = _lineups(scenario)
    seats = dict(zip(range(first_seed, first_seed + matches), cycle(lineups.seats)))
    won: Counter[str] = Counter()
    for outcome in play(LocalExecutor(lineups.job), (MatchSpec(seed, seat.new) for seed, seat in seats.items())):
        if outcome.failure:
            raise bt_ai.Error(f"{scenario}, seed {outcome.seed}: {outcome.failure.text}")
        won[seats[outcome.seed].team] += outcome.winner == seats[outcome.seed].team
    played = Counter(seat.team for seat in seats.values())
    counts = {"all seats": (won.total(), matches)} | {team: (won[team], played[team]) for team in played}
    return [
        Row(f"{scenario}: {seat}", 100 * count / of, "%", at_least=PERCENT_TO_WIN[scenario], note=f"{count} of {of}")
        for seat, (count, of) in counts.items()
    ]


def _lineups(scenario: str) -> Lineups:
    return Lineups(bt_ai.Scenario.open(scenario), "tank/classic", "tank/ace")


def _note(new: float, old: float) -> str:
    return f"{duration(new)} / {duration(old)}"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--wins", type=int, metavar="MATCHES", help="how many matches to play in each scenario")
    parser.add_argument("--scenario", choices=PERCENT_TO_WIN, action="append", help="by default, all")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    options = parser.parse_args()
    if options.wins:
        for name in options.scenario or PERCENT_TO_WIN:
            report(wins(name, options.wins, options.first_seed))
    else:
        report(measure())
