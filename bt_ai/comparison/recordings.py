"""Records the match of a comparison that changed most, once with each version."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bt_ai import overwrite_guard
from bt_ai.batches.job import LoadedJob, MatchSpec
from bt_ai.comparison.paired_results import Comparison
from bt_ai.debug.match_recorder import MatchRecorder
from bt_ai.errors import Error, SourceLocation
from bt_ai.files import make_folder


def require_recordable(folder: Path, force: bool = False) -> None:
    """Raise before the matches are played if `record_most_changed` could be refused after them."""
    if folder.exists() and not folder.is_dir():
        raise Error("this is not a folder", SourceLocation(str(folder)), "--recordings takes a folder")
    for version in ("old", "new"):
        for path in folder.glob(f"seed-*-{version}.btrec"):
            overwrite_guard.require_replaceable(path, overwrite_guard.RECORDING, force)


def record_most_changed(comparison: Comparison, folder: Path, force: bool = False) -> Iterator[Path]:
    """Play both versions again in the seed and seat that changed most. Each recording opens on that seat's unit."""
    for pair in comparison.most_changed()[:1]:
        lineups = comparison.lineups
        seat, loaded_job = lineups.seats[pair.most_changed_seat()[0]], LoadedJob(lineups.job)
        make_folder(folder)
        for version, lineup in (("old", seat.old), ("new", seat.new)):
            path = folder / f"seed-{pair.seed}-{version}.btrec"
            with (
                overwrite_guard.recording_target(path, force) as target,
                closing(loaded_job.match(MatchSpec(pair.seed, lineup))) as match,
            ):
                unit = next(m.name for m in match.world.members if m.team == seat.team and m.name in match.brains)
                recorder = MatchRecorder.start(match, target, [unit])
                with recorder.recording:
                    recorder.recording.header.opens_at = 0, unit, ()
                    match.run(recorder)
            yield path
