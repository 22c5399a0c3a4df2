"""Cells for a CSV file that a spreadsheet will show as they are, and never run."""

import re

# A signed number, or a dash for "none", is left as it is.
_FORMULA = re.compile(r"(?![+-]?[\d., ]*%?\Z)(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
