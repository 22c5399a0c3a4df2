"""Text without the characters that no reader of it can see."""

import re

from rungs.document.marking import without_delimiters

BAR = "█"
"""Stands for words blacked out of a line, so that the rest is not read as a whole sentence."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def clean(text: str) -> str:
    """Without control characters, other than tab and line feed."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


def source_line(text: str) -> str:
    """`one_line` for a source's own string, which has no marks yet and must not forge any."""
    return one_line(without_delimiters(text))


def one_line(text: str) -> str:
    return clean(" ".join(text.split()))
