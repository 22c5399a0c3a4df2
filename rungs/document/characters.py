"""Text without the characters that no reader of it can see."""

import re

BAR = "█"
"""Stands for words blacked out of a line, so that the rest is not read as a whole sentence."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def clean(text: str) -> str:
    """Without control characters, other than tab and line feed."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    return clean(" ".join(text.split()))
