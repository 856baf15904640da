"""A comparison as one HTML page, which needs no other file and runs no script."""

import html
from base64 import b64encode
from collections.abc import Iterable, Sequence
from statistics import fmean

from bt_ai.batches.statistics import CONFIDENCE
from bt_ai.comparison import plots
from bt_ai.comparison.paired_results import LEVEL, Comparison, ComparisonResult, Measure, Play
from bt_ai.comparison.tree_diff import TreeDiff, text_difference
from bt_ai.document.element import printable
from bt_ai.errors import Error
from bt_ai.export.colors import LIGHT
from bt_ai.export.picture import TreePicture

_MOST_FAULTS = 50
_COLORS = ("ground", "panel", "card", "line", "text", "faint", "accent", "good", "bad", "warning")
_STYLE = """
body { margin: 0; background: var(--ground); color: var(--text); font: 15px/1.5 system-ui, sans-serif }
main { max-width: 1000px; margin: auto; padding: 28px 20px 48px; overflow-wrap: anywhere }
h1 { font-size: 24px; margin: 0 } h2 { font-size: 17px; margin: 32px 0 10px } h3 { font-size: 14px; margin: 0 0 4px }
h1 small { font-size: 12px; color: var(--faint); letter-spacing: .06em }
p { margin: 6px 0 } .note, th, figcaption { color: var(--faint); font-size: 13px; font-weight: 400 }
.card { background: var(--card); border: 1px solid var(--panel); border-radius: 8px; padding: 14px 18px; margin: 0 }
.card { overflow-x: auto } details.card { margin-top: 12px } summary { cursor: pointer }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(300px, 1fr)); gap: 14px; margin-top: 14px }
.verdict { margin-top: 18px; border-left: 6px solid var(--faint) } .verdict strong { font-size: 19px }
.better { border-left-color: var(--good) } .worse { border-left-color: var(--bad) }
.mixed { border-left-color: var(--warning) }
.big { font-size: 26px; font-weight: 600 } .big span { font-size: 18px; margin-left: 10px }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: 5px 10px; text-align: right; overflow-wrap: normal } td { border-top: 1px solid var(--panel) }
th:first-child, td:first-child, .words td, .words th { text-align: left }
.gain { color: var(--good); fill: var(--good) } .loss { color: var(--bad); fill: var(--bad) }
.level { color: var(--faint); fill: var(--faint) }
svg { width: 100% } circle, rect { fill-opacity: .75 }
svg text { font-size: 12px; fill: var(--faint); stroke: var(--card); stroke-width: 4; paint-order: stroke }
.grid { stroke: var(--panel) } .even { stroke: var(--faint); stroke-dasharray: 4 4 }
.mean { stroke: var(--text); stroke-width: 2; fill: var(--text); fill-opacity: 1 }
.tree { background: var(--ground) } img { display: block; max-width: 100% }
pre { font-size: 12.5px; margin: 8px 0 0; white-space: pre-wrap }
"""


def html_report(result: ComparisonResult, comparison: Comparison) -> str:
    """There must be at least one seed that both versions finished."""
    colors = "; ".join(f"--{name}: {getattr(LIGHT, name)}" for name in _COLORS)
    seats = "as" if len(result.seats) == 1 else "in turn as"
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(result.new)} against {_text(result.old)}</title>
<style>:root {{ {colors} }}{_STYLE}</style></head><body><main>
<h1><small>OLD</small> {_text(result.old)} → <small>NEW</small> {_text(result.new)}</h1>
<p class="note">{_text(result.scenario)}: {result.matches:,} matches on {result.seeds_compared:,} seeds
({_text(result.seeds)}), {seats} {_text(", ".join(result.seats))}.</p>
<div class="card verdict {result.verdict}"><strong>{_text(result.headline)}</strong>
{"".join(f"<p>{_text(remark)}</p>" for remark in result.remarks)}</div>
<div class="pair">{_figure("Win rate", result.win_rate, ".1%")}{_figure("Score", result.score, ".1f")}</div>
<div class="pair">
<figure class="card"><h3>Each seed's score</h3>{plots.scatter(comparison.pairs)}</figure>
<figure class="card"><h3>The change, seed by seed</h3>{plots.histogram(comparison.pairs, result.score.change)}</figure>
</div>
<h2>What changed in the tree</h2>{_trees(comparison)}
<h2>The seeds that changed most</h2>{_seeds(comparison)}
<h2>By seat</h2>{_seats(comparison)}{_faults(result)}
<h2>Method</h2>
<p class="note">Both versions played the same seeds from the same seats against the scenario's other trees. A seed's
seats are averaged, and the seeds are the sample. Intervals are at {CONFIDENCE:.0%}: Wilson's for a win rate, and else
Student's, with one seed added each way for a change in win rate. p comes from a paired
permutation test, and since there are two measures, a difference counts as real where p is below {LEVEL:g}. It says
nothing of other scenarios or opponents.</p>
</main></body></html>
"""


def _text(value: object) -> str:
    return html.escape(printable(str(value)))


def _signed(value: float, form: str, direction: float | None = None) -> str:
    direction = value if direction is None else direction
    return f'<span class="{plots.side(direction)}">{value:+{form}}</span>'


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], role: str = "") -> str:
    """The cells are HTML already."""
    lines = ["".join(f"<th>{title}</th>" for title in header), *("".join(f"<td>{c}</td>" for c in row) for row in rows)]
    return f'<div class="card {role}"><table>{"".join(f"<tr>{line}</tr>" for line in lines)}</table></div>'


def _figure(title: str, measure: Measure, form: str) -> str:
    change = _signed(measure.change.value or 0, form, measure.direction)
    verdict = "real" if measure.direction else "within chance"
    return f"""<div class="card"><h3>{title}</h3>
<div class="big">{measure.old.figure(form)} → {measure.new.figure(form)}{change}</div>
<p>Change: {measure.change.interval(f"+{form}")}, p: {_text(measure.p_text)}, {verdict}</p>
<p class="note">OLD: {measure.old.interval(form)}. NEW: {measure.new.interval(form)}.</p></div>"""


def _trees(comparison: Comparison) -> str:
    old, new = comparison.seating.old, comparison.seating.new
    pictures, lines = TreeDiff(old, new).pictures(), text_difference(old, new)
    summary = "Branches without a change are folded." if any(p.marks for p in pictures) else "Both have the same nodes."
    roles = {"+": "gain", "-": "loss", "@": "level"}
    text = "\n".join(f'<span class="{roles.get(line[:1], "")}">{_text(line)}</span>' for line in lines)
    files = f'<details class="card"><summary>The files, line by line</summary><pre>{text}</pre></details>'
    images = "".join(map(_image, pictures))
    return f'<p class="note">{summary}</p><div class="card tree">{images}</div>{files if lines else ""}'


def _image(picture: TreePicture) -> str:
    """As an image the SVG keeps its styles and IDs to itself."""
    words = _text("; ".join(f"{picture.outlines[0].nodes[i].title}: {mark.text}" for i, mark in picture.marks.items()))
    try:
        return f'<img alt="{words}" src="data:image/svg+xml;base64,{b64encode(picture.render("svg")).decode()}">'
    except Error as error:
        return f"<p>There is no picture: {_text(error.message)}.</p>"


def _both(old: Sequence[Play], new: Sequence[Play]) -> list[str]:
    before, after = (fmean(play.score for play in plays) for plays in (old, new))
    wins = [f"{sum(play.won for play in plays)} of {len(plays)}" for plays in (old, new)]
    return [f"{before:.1f}", f"{after:.1f}", _signed(after - before, ".1f"), *wins]


_BOTH = ("OLD's score", "NEW's score", "change", "OLD won", "NEW won")


def _seeds(comparison: Comparison) -> str:
    if not (pairs := comparison.most_changed()):
        return "<p>No seed's score or winner changed.</p>"
    rows = []
    for pair in pairs:
        seat, change = pair.most_changed_seat()
        team = _text(comparison.seating.seats[seat].team)
        rows.append([str(pair.seed), *_both(pair.old, pair.new), f"{team}: {_signed(change, '.1f')}"])
    hint = "For recordings of one, repeat the command with <code>--seeds SEED --recordings FOLDER</code>."
    return _table(("seed", *_BOTH, "most in the seat"), rows) + f'<p class="note">{hint}</p>'


def _seats(comparison: Comparison) -> str:
    pairs, seats = comparison.pairs, enumerate(comparison.seating.seats)
    rows = ([_text(seat.team), *_both([p.old[at] for p in pairs], [p.new[at] for p in pairs])] for at, seat in seats)
    return _table(("seat", *_BOTH), rows)


def _faults(result: ComparisonResult) -> str:
    rows = [
        [_text(fault[key]) for key in ("seed", "seat", "kind")] + [_text(fault["text"].splitlines()[-1])]
        for fault in result.faults[:_MOST_FAULTS]
    ]
    heading = f"<h2>Matches that did not finish: {len(result.faults):,}</h2>"
    return heading + _table(("seed", "who", "how", "why"), rows, "words") if rows else ""
