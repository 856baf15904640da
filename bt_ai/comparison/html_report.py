"""A comparison as one HTML page, which needs no other file and runs no script."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from bt_ai.batches.statistics import CONFIDENCE
from bt_ai.comparison.paired_results import SIGNIFICANCE, Comparison, ComparisonResult, mean_score
from bt_ai.comparison.plots import Histogram, Scatter
from bt_ai.comparison.tree_diff import TreeDiff, text_difference
from bt_ai.document.element import printable
from bt_ai.errors import Error
from bt_ai.export.colors import LIGHT
from bt_ai.export.picture import TreePicture


def html_report(result: ComparisonResult, comparison: Comparison) -> str:
    """The text of the page. There must be at least one seed that both versions finished."""
    environment = Environment(
        loader=PackageLoader("bt_ai.comparison"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"format_as": format, "mean_score": mean_score, "sign_class": _sign_class}
    old, new = comparison.lineups.old, comparison.lineups.new
    return environment.get_template("report.html").render(
        result=result,
        comparison=comparison,
        scatter=Scatter(comparison.pairs),
        histogram=Histogram(comparison.pairs, result.score.change),
        images=[_image(picture) for picture in TreeDiff(old, new).pictures()],
        diff=text_difference(old, new),
        colors=LIGHT,
        confidence=CONFIDENCE,
        significance=SIGNIFICANCE,
    )


def _sign_class(change: float) -> str:
    return "gain" if change > 0 else "loss" if change < 0 else "level"


def _image(picture: TreePicture) -> dict[str, str]:
    """A picture for an `img` element, in which the SVG keeps its styles and IDs to itself."""
    nodes = picture.outlines[0].nodes
    changes = "; ".join(f"{nodes[index].title}: {each.text}" for index, each in picture.highlights.items())
    try:
        return {"changes": changes, "base64": b64encode(picture.render("svg")).decode()}
    except Error as error:
        return {"changes": changes, "error": error.message}
