"""A footnote's number after a formula is no exponent."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rungs.pdf.math.atoms import DIGIT, NOTE, PROSE, PUNCTUATION, SCRIPT, WORD, Atom
from rungs.pdf.math.rows import Row


def find_note_marks(rows: Sequence[Row]) -> None:
    """Where a note is cited nowhere in the prose and only one superscript has its number, that one is its mark."""
    labels = set()
    for row in rows:
        if row.atoms[0].kind == DIGIT:
            for start, digits in _raised_numbers(row):
                following = row.atoms[len(digits) : len(digits) + 3]
                if start == 0 and sum([atom.kind == WORD for atom in following]) > 1:
                    labels.add(_text(digits))
    places: dict[str, list[tuple[Atom, list[Atom]]]] = defaultdict(list)
    for row in rows if labels else ():
        for start, digits in _raised_numbers(row):
            if start and _text(digits) in labels:
                places[_text(digits)].append((row.atoms[start - 1], digits))
    for (before, digits), *others in places.values():
        if not others and before.kind not in (PUNCTUATION, PROSE):
            for digit in digits:
                digit.kind = NOTE


def _text(digits: Sequence[Atom]) -> str:
    return "".join([digit.text for digit in digits])


def _raised_numbers(row: Row) -> Iterator[tuple[int, list[Atom]]]:
    """Each superscript that is only digits, with its place in the row."""
    start = 0
    for index, atom in enumerate([*row.atoms, None]):
        if atom and atom.size < SCRIPT * row.size and atom.axis < row.axis:
            continue
        if index > start and all(each.kind == DIGIT for each in row.atoms[start:index]):
            yield start, row.atoms[start:index]
        start = index + 1
