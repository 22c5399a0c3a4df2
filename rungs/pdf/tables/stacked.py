"""What stands straight under a table: another if it has headings of its own, and otherwise the rest of the first."""

from itertools import groupby, pairwise, takewhile

from rungs.pdf.page import Line
from rungs.pdf.tables.bands import Band, bands_of, lines_in, lines_of, most
from rungs.pdf.tables.cells import Layout
from rungs.pdf.tables.header import has_amounts
from rungs.pdf.tables.rules import Rules
from rungs.pdf.tables.signs import is_title
from rungs.pdf.tables.thresholds import NEARLY_ALL, RULED_ROW_STEP, SENTENCE
from rungs.pdf.tables.wording import is_figure, is_number


def unstacked(region: list[Band], rules: Rules) -> list[list[Band]]:
    """Cut wherever columns of figures get new headings. The figures below would else stand under the first ones."""
    return [part for bands in _between_sentences(region) for part in _at_new_headings(bands, rules)]


def _between_sentences(region: list[Band]) -> list[list[Band]]:
    """Stripes and rules of one width may hold several tables together with the prose that introduces each."""
    if not any(len(band.lines[0].text) > 2 * SENTENCE for band in region):
        return [region]
    start = min([band.lines[-1].x0 for band in region if len(band.lines) > 1 and _is_record(band)], default=None)
    if start is None:
        return [region]
    parts: list[list[Band]] = [[]]
    is_open = False
    for band in region:
        line = band.lines[0]
        is_long = (
            len(line.text) > 2 * SENTENCE and line.x1 > start and (line.text[-1] in ".:" or line.text[-1].islower())
        )
        if len(band.lines) == 1 and (is_long or (is_open and line.text[0].islower())):
            parts.append([])
            is_open = line.text[-1] not in ".:"
        else:
            parts[-1].append(band)
            is_open = False
    return [part for part in parts if part]


def _at_new_headings(region: list[Band], rules: Rules) -> list[list[Band]]:
    runs = [list(run) for _, run in groupby(region, _is_record)]
    parts: list[list[Band]] = [[]]
    for index, run in enumerate(runs):
        if 0 < index < len(runs) - 1 and not _is_record(run[0]) and _is_header(run, parts[-1], runs[index + 1], rules):
            header = _from_headings(run, runs[index + 1][0])
            parts[-1] += takewhile(lambda band: band.lines[0].text[0].islower(), run[: len(run) - len(header)])
            parts.append(header)
        else:
            parts[-1] += run
    return parts


def _from_headings(run: list[Band], record: Band) -> list[Band]:
    """Without the notes, titles and sentences that stand between the two tables."""
    labels_end = record.lines[0].x1
    is_between = [
        band.lines[0].text[0].islower() or (band.lines[0].x0 < labels_end and band.lines[-1].text.endswith((".", ":")))
        for band in run
    ]
    first = next(
        (index for index, band in enumerate(run) if band.lines[-1].x0 > labels_end and not is_between[index]), 0
    )
    return run[max([index + 1 for index in range(first) if is_between[index]], default=0) :]


def joint_region(above: Layout, below: Layout, lines: list[Line]) -> list[Band]:
    """The bands of both, if `below` has no header and only the labels of groups stand between them."""
    left, right = min(above.box[0], below.box[0]), max(above.box[2], below.box[2])
    shared = min(above.box[2], below.box[2]) - max(above.box[0], below.box[0])
    if below.header_rows or below.strategy == "lines" or shared < NEARLY_ALL * (right - left):
        return []
    between = lines_in((left, above.box[3], right, below.box[1]), lines)
    if any(
        line.x1 > above.edges[2] or len(line.text) > 2 * SENTENCE or is_title(band, above.lines[0].size)
        for band in bands_of(between)
        for line in band.lines
    ):
        return []
    region = bands_of(above.lines + between + below.lines)
    return region if all(low.middle - up.middle < RULED_ROW_STEP * up.size for up, low in pairwise(region)) else []


def _is_record(band: Band) -> bool:
    return len(band.lines) > 1 and has_amounts(band) and any(is_number(line.text) for line in band.lines[1:])


def _is_header(run: list[Band], table: list[Band], records: list[Band], rules: Rules) -> bool:
    """Words over figures, which are bold or ruled off, and are not just one line of the table's own headings again."""
    above = [band for band in table if _is_record(band)]
    if len(above) < 2 or _is_record(table[0]) or _is_ruled_throughout(above, run, rules):
        return False
    figures = [line for band in (above[-1], records[0]) for line in band.lines[1:] if is_figure(line.text)]
    start = min([line.x0 for line in figures])
    heads = [line for line in lines_of(run) if line.x1 > start and line.x0 > records[0].lines[0].x1]
    values = [line for line in records[0].lines[1:] if is_figure(line.text)]
    # Headings are often centred over figures that are set flush right.
    stretches = pairwise([records[0].lines[0].x1, *[value.x1 for value in values]])
    if not most(any(head.x0 < end and head.x1 > start for head in heads) for start, end in stretches):
        return False
    known = {line.text for line in lines_of(table)}
    is_repeated = all(line.text in known for line in heads) and len({round(line.y1) for line in heads}) == 1
    if is_repeated or (len(heads) > 1 and len({line.text for line in heads}) == 1):
        return False
    if len(heads) == 1 and len(run) == 1 and len(run[0].lines) == 1:
        return False  # A group's label, set in the middle.
    first = records[0].lines[-1]
    is_bold = most(line.bold for line in heads) and not all(line.bold for line in lines_of(records))
    return is_bold or (_is_ruled(heads[-1], first, rules) and _is_ruled(above[-1].lines[-1], heads[-1], rules))


def _is_ruled_throughout(records: list[Band], run: list[Band], rules: Rules) -> bool:
    """Where every row is ruled off and none is bold, a row of words is only another row."""
    is_boxed = all(_is_ruled(above.lines[0], below.lines[0], rules) for above, below in pairwise(records))
    return is_boxed and not any(line.bold for line in lines_of(run))


def _is_ruled(above: Line, below: Line, rules: Rules) -> bool:
    return rules.crosses((below.x0 + below.x1) / 2, (above.y0 + above.y1) / 2, (below.y0 + below.y1) / 2)
