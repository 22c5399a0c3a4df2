"""A sheet's cells as they are read, and as text."""

import datetime
from collections.abc import Sequence

from rungs import decoding

Filled = tuple[int, Sequence[object]]
"""A non-empty row: its number on the sheet, and its cells up to the last filled one."""


class Formatted(float):
    """A number with the text that its cell's format makes of it."""

    __slots__ = ("text",)
    text: str

    @classmethod
    def of(cls, number: float, text: str) -> "Formatted":
        cell = cls(number)
        cell.text = text
        return cell


def trimmed(cells: Sequence[object]) -> Sequence[object]:
    if cells and (type(last := cells[-1]) is not str or last.strip()):
        return cells
    width = len(cells)
    while width and isinstance(last := cells[width - 1], str) and not last.strip():
        width -= 1
    return cells if width == len(cells) else cells[:width]


def value_text(cell: object) -> str:
    """The stored value, whatever its format."""
    match cell:
        case str():
            return cell
        case bool():
            return "TRUE" if cell else "FALSE"
        case float():
            # Spreadsheets show 15 digits; past that is the noise of binary fractions.
            return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"
        case datetime.date() | datetime.time():
            return cell.isoformat()
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(getattr(cell, "value", cell))


def shown_texts(cells: Sequence[object]) -> list[str]:
    texts = [
        cell.strip() if type(cell) is str else cell.text if type(cell) is Formatted else value_text(cell)
        for cell in cells
    ]
    return texts if "".join(texts).isprintable() else list(map(decoding.plain, texts))


def column_name(column: int) -> str:
    """A, B ... Z, AA, from 0."""
    rounds, place = divmod(column, 26)
    return (column_name(rounds - 1) if rounds else "") + chr(ord("A") + place)
