"""Recordings of a comparison's matches."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bt_ai.debug.run import Run
from bt_ai.files import make_folder
from bt_ai.trials.comparison import Comparison
from bt_ai.trials.job import Fixture, Stage


def record_most_changed(comparison: Comparison, folder: Path) -> Iterator[Path]:
    """Play both versions again in the seed and seat that changed most. Each recording opens on that seat's unit."""
    for pair in comparison.most_changed()[:1]:
        seating = comparison.seating
        seat, stage = seating.seats[pair.most_changed_seat()[0]], Stage(seating.job)
        make_folder(folder)
        for version, lineup in (("old", seat.old), ("new", seat.new)):
            with closing(stage.match(Fixture(pair.seed, lineup))) as match:
                unit = next(m.name for m in match.world.members if m.team == seat.team and m.name in match.brains)
                run = Run.start(match, path := folder / f"seed-{pair.seed}-{version}.btrec", [unit])
                with run.recording:
                    run.recording.header.opens_at = 0, unit, ()
                    while not run.over:
                        run.step()
            yield path
