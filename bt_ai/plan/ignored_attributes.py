"""Warnings for attributes that have no effect, although they look as if they should."""

from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache

from bt_ai.document.dialect import CONDITIONS
from bt_ai.plan.plan import PlanNode

AUTOREMAPS = ("_autoremap", "__autoremap", "__shared_blackboard")
_RATINGS = {"_score": "a UtilityFallback", "_weight": "a RandomFallback"}
_KNOWN = (*CONDITIONS, "_autoremap", "_description", *_RATINGS)
_PLAUSIBLE_PORTS = ("_while", "_post", "_description", *_RATINGS)
"""Without their underscore these are ordinary words, which a subtree may well have as ports."""


def why_ignored(node: PlanNode, name: str) -> str:
    """A hint for an attribute that starts with `_` and that the node does not read. Empty if it is no mistake."""
    if name == "_description" or (name in AUTOREMAPS and node.type.kind == "subtree"):
        return ""
    rating = node.parent.type.rated_by if node.parent else ""
    meant = nearest(name, (*_KNOWN, rating) if rating else _KNOWN)
    if meant in _RATINGS and meant != rating:
        return f"this node's parent reads {rating}" if rating else f"only a child of {_RATINGS[meant]} has {meant}"
    if meant == "_autoremap" and node.type.kind != "subtree":
        return "only a SubTree has _autoremap"
    return meant and f"did you mean {meant}?"


def lacks_underscore(name: str) -> str:
    """The attribute that a SubTree's port `name` spells without its underscore, if any."""
    return next((known for known in _KNOWN if known not in _PLAUSIBLE_PORTS and _stem(known) == _stem(name)), "")


@lru_cache(maxsize=1024)
def nearest(name: str, known: Collection[str]) -> str:
    """The known attribute that `name` is a near miss of: another case, a dropped or added ending, a few letters.

    >>> [nearest(name, _KNOWN) for name in ("_onPost", "_onFail", "_skip", "_whlie", "_collapsed")]
    ['_post', '_onFailure', '_skipIf', '_while', '']
    """
    stem, stems = _stem(name[:100]), {_stem(attribute): attribute for attribute in known}
    for word in dict.fromkeys([stem, stem.removeprefix("on"), f"on{stem}"]):
        for other, attribute in stems.items():
            longer = word.startswith(other.removesuffix("if"))
            if longer or (len(word.removeprefix("on")) > 2 and other.startswith(word)):
                return attribute
    return next((stems[close] for close in get_close_matches(stem, stems, n=1, cutoff=0.7)), "")


def _stem(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()
