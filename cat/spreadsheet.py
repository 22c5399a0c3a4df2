"""Cells for a CSV file that a spreadsheet will show as they are, and never run."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A signed number, or a dash for "none", is left as it is.
_FORMULA = re.compile(r"(?![+-]?[\d., ]*%?\Z)(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def inert(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_text(rows: Iterable[Sequence[str | None]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([inert(cell or "") for cell in row] for row in rows)
    return text.getvalue()
