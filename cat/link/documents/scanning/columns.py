"""Which column of a table or sheet names its rows, and the marks of each row."""

import re
from collections.abc import Iterator, Sequence

from cat.link.documents import clauses, codes
from cat.link.documents.marks import ID, Mark, Spelling
from cat.link.documents.vocabulary import ID_NAME, POINTING

Row = Sequence[str]

FILLED = 0.6
"""The share of a key column's cells that are identifiers. The rest are subheadings and totals."""
DISTINCT = 0.8
"""The share of them that differ. A column that repeats more is citing."""
ABOUT = 300

_DRESSING = re.compile(r"</?\w[^<>]*>|\*|^\[(?=[^\]]*\]$)")
_NUMBERED = re.compile(r"(?i)(item|pos|position|ref|part)\b\W*(?:no|nr|number)?\W*")
_LOCAL = re.compile(r"(?i)\b(?:exhibit|annex|appendix|schedule|note|pin)\b")
"""A header over numbers that each document gives afresh."""
_DESCRIPTION = re.compile(r"(?<![\w-])[^\W\d_]{3,}(?![\w-])")


def bare(cell: str) -> str:
    """Without tags, asterisks or enclosing brackets."""
    text = _DRESSING.sub("", cell).strip(" .:")
    return text.removesuffix("]") if "[" not in text else text


def defined(rows: Sequence[Row]) -> Iterator[dict[int, Mark]]:
    """For each row, the header too, what it defines, by column."""
    header = [bare(cell) for cell in rows[0]]
    keys = _key_columns(header, rows)
    for number, row in enumerate(rows):
        marks = {column: mark for column, found in keys.items() if (mark := found[number])}
        others = [cell for column, cell in enumerate(row) if column not in marks and _DESCRIPTION.search(cell)]
        # A table of one row under `ID` is a field. In any other, a row that says nothing of its identifier cites it.
        alone = len(rows) == 2 and number == 1
        for column, mark in marks.items():
            named = alone and column < len(header) and header[column].casefold() == "id"
            mark.form = "field" if named else "row" if others else None
            mark.about, mark.context = "".join(others[:1])[:ABOUT], " | ".join(others)[:ABOUT]
        yield {column: mark for column, mark in marks.items() if mark.form}


def _key_columns(header: list[str], rows: Sequence[Row]) -> dict[int, list[Mark | None]]:
    """The first column of codes and the first of clause numbers, each with a mark for every cell that holds one."""
    keys: dict[str, tuple[int, list[Mark | None]]] = {}
    for column, name in enumerate(header):
        named = bool(ID_NAME.fullmatch(name))
        if "code" in keys or POINTING.search(name.replace("_", " ")) or not (named or _leads(column, rows)):
            continue
        values = [bare(row[column]) if column < len(row) else "" for row in rows]
        marks = [_mark(value, name if named else "", column) for value in values]
        found = [mark for mark in marks if mark]
        enough = found and len(found) >= FILLED * sum(map(bool, values[1:]))
        if enough and len({mark.key for mark in found}) >= DISTINCT * len(found):
            keys.setdefault(found[len(found) // 2].kind, (column, marks))
    return dict(keys.values())


def _leads(column: int, rows: Sequence[Row]) -> bool:
    """Whether it is the first, or has only a count or a tick before it."""
    return column == 0 or (
        column == 1 and 2 * sum(bool(_DESCRIPTION.search(row[0])) for row in rows[1:]) < len(rows) - 1
    )


def _mark(cell: str, header: str, column: int) -> Mark | None:
    """Bare numbers are identifiers only under a header that says so."""
    clause = clauses.leading(cell, 0, heading=False)
    if clause and clause[0] == len(cell) and not cell[0].isupper():
        return clause[1] if header or (column == 0 and cell.count(".") > 1) else None
    if spellings := codes.whole(cell):
        lettered = any(map(str.isalpha, cell))
        word_and_number = re.match(r"[^\W\d_]*[a-z]{2} ", cell)
        return (
            Mark(spellings[:1], label=ID if header and not _LOCAL.search(header) else "")
            if header or (lettered and not word_and_number)
            else None
        )
    if cell.isdecimal() and (label := _NUMBERED.fullmatch(header)):
        return Mark([Spelling(cell, codes.key(f"{label[1]} {cell}"))], label=ID)
    return None


def cited(cell: str, header: str) -> Iterator[tuple[int, int, list[Spelling]]]:
    """The codes in a cell. A number alone is a value, unless its column holds identifiers."""
    if any(map(str.isalpha, cell)) or ID_NAME.fullmatch(header) or POINTING.search(header):
        yield from codes.find(cell)
