"""Where a table's header ends."""

from itertools import takewhile

from rungs.pdf.tables.bands import Band, lines_of, most
from rungs.pdf.tables.cells import Cell, Row, in_order
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.thresholds import HEADER_LINES, INDENT, NEXT_LINE, SENTENCE
from rungs.pdf.tables.wording import is_amount, is_figure


def header_length(bands: list[Band], dividers: list[float], rules: Rules) -> int:
    """How many bands come before the first full-width rule or, where figures come sooner, before the figures."""
    top = bands[: HEADER_LINES + 1]
    broadest = max(bands, key=lambda band: len(band.lines))
    records = [index for index, band in enumerate(top) if has_amounts(band) and _is_labelled(band, top, broadest)]
    record = next(filter(None, records), None)
    least = 1 + next((index for index, band in enumerate(top) if len(band.lines) > 1), 0)
    if least - 1 in records and not _is_set_off(bands, least, dividers):
        return 0
    ruled = next((index for index in range(least, len(top)) if _is_ruled_off(top, index, dividers)), None)
    if ruled and ruled > 2 and all(_is_record_of_words(band, broadest) for band in bands[:ruled]):
        return least  # The rule ends a first group of rows.
    if ruled and (not record or ruled <= _latest_end(bands, record)):
        heads = _before_group_labels(bands[:ruled], least, broadest)
        is_label_apart = bands[heads - 1].lines[0].x0 > broadest.lines[0].x1 or bands[ruled - 1].lines[0].text.endswith(
            ":"
        )
        return heads if is_label_apart or _is_ruled_off(bands, heads, [rule[0] for rule in rules.across]) else ruled
    if record and (records[0] or bands[0].lines[-1].bold):
        return _before_group_labels(bands[:record], least, broadest)
    bold = len(list(takewhile(lambda band: all(piece.bold for piece in band.lines), top)))
    return _before_group_labels(bands[:bold], least, broadest) if least < bold < len(top) else least


def has_amounts(band: Band) -> bool:
    """Mostly figures after its first piece, and not all years, which head columns."""
    figures = [piece.text for piece in band.lines[1:] if is_figure(piece.text)]
    return 2 * len(figures) >= len(band.lines) - 1 and any(map(is_amount, figures))


def _is_set_off(bands: list[Band], length: int, dividers: list[float]) -> bool:
    """Whether a first row of figures is a header all the same: it is bold, or has one of few rules under it."""
    if length == len(bands) or any(piece.text[0] in "$€£¥" for piece in bands[length - 1].lines):
        return False
    if any(piece.x0 > bands[length - 1].lines[0].x1 for piece in lines_of(bands[: length - 1])):
        return True
    is_ruled_off = _is_ruled_off(bands, length, dividers[:1]) and 2 * len(dividers) < len(bands)
    return is_ruled_off or (bands[length - 1].lines[-1].bold and not bands[length].lines[-1].bold)


def _is_record_of_words(band: Band, broadest: Band) -> bool:
    """A label and its values, in different weights, as no line of a header is."""
    return (
        len(band.lines) == len(broadest.lines)
        and band.lines[0].text[0].isupper()
        and band.lines[0].bold != band.lines[-1].bold
    )


def _latest_end(bands: list[Band], record: int) -> int:
    """A band of figures just above a rule may be the headings, unless it is set lighter than those before it."""
    return record if bands[record - 1].lines[-1].bold and not bands[record].lines[-1].bold else record + 1


def _before_group_labels(bands: list[Band], least: int, broadest: Band) -> int:
    """The label of the first group of rows is no heading."""
    length = len(bands)
    while length > least and len(bands[length - 1].lines) == 1 and _is_label(bands[length - 1], broadest):
        if (word := bands[length - 1].lines[0].text.split()[0]).isalpha() and word.islower():
            break  # The rest of the first column's heading.
        length -= 1
    return length


def _is_ruled_off(bands: list[Band], index: int, levels: list[float]) -> bool:
    return any(bands[index - 1].middle < y < bands[index].middle for y in levels)


def _is_labelled(band: Band, bands: list[Band], broadest: Band) -> bool:
    """The label may be in the second column, or of two lines with the figures centred beside it."""
    if bands[0].lines[-1].bold and not any(piece.bold for piece in band.lines) and not is_figure(band.lines[0].text):
        return True
    around = [other for other in bands if 0 < abs(other.middle - band.middle) < NEXT_LINE * band.size]
    return _is_label(band, broadest) or sum(_is_label(other, broadest) for other in around) > 1


def _is_label(band: Band, broadest: Band) -> bool:
    """Whether the band starts in the first column."""
    first = band.lines[0]
    return first.x0 < broadest.lines[0].x1 or first.x1 < broadest.lines[1].x0 - INDENT * first.size


def count_header_rows(rows: list[Row], known: int) -> int:
    """At least `known` rows, and more for as long as the headings are plainly not finished."""
    count = known
    while count < len(rows) - 1 and _is_more_header(rows[:count], rows[count], rows[-1]):
        count += 1
    return count


def _is_more_header(header: list[Row], row: Row, last: Row) -> bool:
    if any(sum([len(piece.text) for piece in cell.pieces]) > 2 * SENTENCE for cell in row.values()):
        return False
    if any(top + cell.height > len(header) for top, above in enumerate(header) for cell in above.values()):
        return 0 not in row or not is_record(row)
    if len(row) < 2:
        return False
    if len(header) == 1 and 0 not in row and not is_record(row) and len(header[0]) < len(row) + min(row):
        return True
    wide = [cell for cell in header[-1].values() if cell.right - cell.left > 1]
    if any(sum(cell.left <= column < cell.right for column in row) > 1 for cell in wide):
        is_open = (
            0 not in header[-1] or len(header[-1]) == 1 or (is_record(last) and not any(map(_has_amount, row.values())))
        )
        return 0 not in row or _is_bold(row) or (not is_record(row) and is_open)
    return _is_bold(row) and _is_bold(header[-1]) and not _is_bold(last) and not is_record(row) and 0 not in header[-1]


def _has_amount(cell: Cell) -> bool:
    return is_amount(cell.text.partition(" (")[0])


def _is_bold(row: Row) -> bool:
    return all(cell.pieces[0].bold for cell in row.values())


def is_record(row: Row) -> bool:
    return most(is_amount(cell.text) for cell in in_order(row)[1:])
