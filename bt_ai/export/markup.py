"""Users' text in XML and HTML."""

import re

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the characters that XML cannot hold even when they are escaped."""
    return _UNPRINTABLE.sub("\ufffd", text)
