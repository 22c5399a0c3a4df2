"""Wrap a document's text to the width of the terminal."""

import shutil
import textwrap

WIDEST = 100
"""Columns. Longer lines are hard to read."""


def wrapped(text: str, indent: str, lines: int | None = None) -> list[str]:
    """Every line is indented, so that nothing in a draft or a document can pass for a number or a key."""
    width = max(min(shutil.get_terminal_size().columns, WIDEST) - len(indent) - 1, 20)
    parts = (textwrap.wrap(one, width, max_lines=lines, placeholder="…") for one in text.splitlines())
    return [indent + line for part in parts for line in part]


def labelled(label: str, text: str, lines: int | None = None) -> list[str]:
    """`text` after a short label, and under it."""
    first, *rest = wrapped(" ".join(text.split()), " " * len(label), lines) or [""]
    return [label + first[len(label) :], *rest]
