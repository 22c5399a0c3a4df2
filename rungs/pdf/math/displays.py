"""Formulas that stand on lines of their own, with their numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rungs.pdf.math.atoms import BUILT, DIGIT, OPERATOR, RELATION, SCRIPT
from rungs.pdf.math.found import Display, Setting, box_of
from rungs.pdf.math.grids import cells_of, environment
from rungs.pdf.math.rows import Row
from rungs.pdf.math.scripts import Term, atoms_in, terms_of
from rungs.pdf.math.tolerances import EXACT_EM, NEAR_EM, SPACE_EM
from rungs.pdf.math.words import is_prose
from rungs.pdf.math.writing import written, written_terms

PROSE_LINE = 4
"""Words that make a row show where its column's edges are."""
INDENT = 1.2
"""Ems by which a display stands in from its column's edge, at the least."""
LINE_GAP = 0.8
"""Ems of white between the lines of one display. Two displays have more between them."""
FLUSH, DEEP_INDENT = 0.5, 3.0
"""Ems of indent: too little to be meant, and more than a paragraph or a list has."""
MOST_WORDS = 12
"""Words of prose in one line of a numbered display."""
LEADING = 1.33
"""Ems between the baselines of a paragraph, at the most. Those of a display are 1.5 apart."""
OFF_CENTRE = 1.5
"""Ems by which the margins of a centred display may differ."""
TAG_GAP = 0.8
"""Ems between a formula and its number, at the least."""
_TAG = re.compile(r"\(((?:[A-Z]{1,3}[.-]?)?\d{1,3}(?:[.–-]\d{1,3}){0,3}\.?[a-z]?['′∗*]*|[∗*†⋆]{1,3})\)")
_LONGEST_TAG = 12
TAG_LEVEL = 0.4
"""Ems by which a number's axis may miss that of its line."""
TAG_DROP = 1.3
"""Ems. Where there is no room beside a display, its number stands up to a line below it."""
TWO_COLUMNS = 1.6
"""Times the usual width of prose. A wider line is a title or a caption that runs across two columns."""
MOST_FLUSH_WORDS = 3
"""A numbered line that is not indented is a display only if it has fewer words."""
FEW_GLYPHS = 3
"""A formula with no more, alone on its line, is the end of a sentence unless it is centred."""
LEAST_STEP = 0.8
"""Ems between the axes of two lines of a display. What is closer is a script or a limit."""
MOST_STEP = 6
"""And the most, between lines with tall fractions or sums."""
SAME_COLUMN = 5
"""Ems by which the left edge of one column may be judged differently from line to line."""
ALIGNED_GAP = 1.4
"""Times LINE_GAP. Lines whose relations are aligned may stand further apart."""
SAME_CENTRE = 0.5
"""Ems by which the margins of two centred lines may differ."""
_MARKER = re.compile(r"[•∙◦▪–]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.):]")

Column = tuple[float, float]


def find_displays(settings: Sequence[Setting]) -> list[Display]:
    prose = [setting.row for setting in settings if setting.words >= PROSE_LINE and not setting.is_ruled]
    prose = prose or [setting.row for setting in settings]
    tags = {
        setting: tag for setting in settings if len(setting.row.atoms) <= _LONGEST_TAG and (tag := _tag_of(setting))
    }
    displays: list[Display] = []
    taken: set[Setting] = set(tags)
    for setting in settings:
        if setting.formulas and not setting.is_ruled and setting not in taken:
            column = _column(setting.row, prose)
            line = _whole_line(setting, column, settings, taken)
            if display := _display(line, column, tags, settings, displays[-1].lines[-1] if displays else []):
                taken.update(line)
                displays.append(display)
    displays = _with_tags(_stacked(displays, settings), tags, settings)
    for display in displays:
        display.latex = _written(display)
    return displays


def _tag_of(setting: Setting) -> str:
    found = _TAG.fullmatch("".join([atom.text for atom in sorted(setting.row.atoms, key=lambda atom: atom.x0)]))
    return found[1] if found else ""


def _column(row: Row, prose: Sequence[Row]) -> Column:
    """The edges of the nearest prose above and below."""
    middle = (row.x0 + row.x1) / 2
    over = [other for other in prose if other.x0 < row.x1 and row.x0 < other.x1 and other is not row]
    near = sorted(over, key=lambda other: abs(other.axis - row.axis) + (not other.x0 < middle < other.x1) * 50)[:6]
    if not near:
        return min(other.x0 for other in prose), max(other.x1 for other in prose)
    usual = sorted([other.x1 - other.x0 for other in near])[len(near) // 2]
    near = [other for other in near if other.x1 - other.x0 < TWO_COLUMNS * usual]
    return min(other.x0 for other in near), max(other.x1 for other in near)


def _whole_line(setting: Setting, column: Column, settings: Sequence[Setting], taken: set[Setting]) -> list[Setting]:
    """With whatever else its column has at that height."""
    row = setting.row
    return [
        other
        for other in settings
        if abs(other.row.axis - row.axis) < SPACE_EM * row.size
        and (other is setting or (column[0] < (other.row.x0 + other.row.x1) / 2 < column[1] and other not in taken))
    ]


def _display(
    line: list[Setting], column: Column, tags: dict[Setting, str], settings: Sequence[Setting], above: Sequence[Term]
) -> Display | None:
    """`above` is the last line of the display before."""
    row, size = line[0].row, max(setting.row.size for setting in line)
    if any(not setting.formulas and not 0 < setting.words < PROSE_LINE for setting in line):
        return None
    terms = line[0].terms if len(line) == 1 else terms_of([atom for setting in line for atom in setting.row.atoms])
    terms, tag = _without_tag(terms, size, column)
    within = {term.atom for each in line for found in each.formulas for term in each.terms[found.start : found.end]}
    words = [term for term in terms if is_prose(term) and term.atom not in within]
    weight = sum([len(term.atom.placed) + len(term.scripts) for term in terms if term.atom in within])
    ends_sentence = any(left in words and right.atom.text == "." for left, right in pairwise(terms[:-1]))
    if not weight or ends_sentence or _starts_with_marker(terms, size):
        return None
    before, after = (terms[0].atom.x0 - column[0]) / size, (column[1] - terms[-1].x1) / size
    is_centred = min(before, after) > INDENT and abs(before - after) < OFF_CENTRE
    if tag or any(abs(other.row.axis - row.axis) < TAG_LEVEL * size and _is_in(other.row, column) for other in tags):
        is_display = len(words) < MOST_WORDS and (before > FLUSH or len(words) < MOST_FLUSH_WORDS)
    elif weight < 2 * len(words) + 2 or _is_row_of_cells(terms, size):
        is_display = False
    elif (
        above
        and 0 < row.axis - above[0].axis < 2 * size
        and terms[0].atom in within
        and _are_aligned(above, terms, size)
    ):
        is_display = True
    elif words:
        is_display = (is_centred or (before > DEEP_INDENT and terms[0].atom in within)) and _is_set_off(row, settings)
    else:
        is_placed = before > INDENT or ((before > FLUSH or after < 2 * INDENT) and _is_set_off(row, settings, -1))
        is_display = is_centred or (weight > FEW_GLYPHS and is_placed and _is_set_off(row, settings))
    return Display(line, [terms], column, size, tag) if is_display else None


def _is_row_of_cells(terms: Sequence[Term], size: float) -> bool:
    cuts = sum([right.atom.x0 - left.x1 > size for left, right in pairwise(terms)])
    signs = [term for term in terms if term.atom.kind in (RELATION, OPERATOR, BUILT) and not term.scripts]
    return cuts > 1 and not signs and all(term.atom.text != "," for term in terms)


def _is_in(tag: Row, column: Column) -> bool:
    return column[0] - tag.size < tag.x0 and tag.x1 < column[1] + 2 * tag.size


def _is_set_off(row: Row, settings: Sequence[Setting], side: int = 1) -> bool:
    """Farther from the prose above than the next line of a paragraph would be."""
    return not any(
        0 < side * (row.axis - other.row.axis) < LEADING * row.size
        and other.words > bool(other.formulas)
        and other.row.x0 < row.x1
        and row.x0 < other.row.x1
        for other in settings
    )


def _starts_with_marker(terms: Sequence[Term], size: float) -> bool:
    """That of a list's item, or the small number of an algorithm's line."""
    if terms[0].atom.kind == DIGIT and terms[0].atom.size < SCRIPT * size and not terms[0].is_prescript:
        return True
    for count in range(1, min(len(terms), 5)):
        if terms[count].atom.x0 - terms[count - 1].x1 > SPACE_EM * size:
            return (
                bool(_MARKER.fullmatch("".join([term.atom.text for term in terms[:count]])))
                and not terms[0].atom.glyph.is_math
            ) or terms[0].atom.text == "∙"
    return False


def _without_tag(terms: list[Term], size: float, column: Column) -> tuple[list[Term], str]:
    gaps = [(index, (terms[index].atom.x0 - terms[index - 1].x1) / size) for index in range(1, len(terms))]
    # A long formula leaves its number less room, at the column's very edge.
    least = TAG_GAP / 2 if terms[-1].x1 > column[1] - NEAR_EM * size else TAG_GAP
    last = next((index for index, gap in reversed(gaps) if gap > least), len(terms))
    first = next((index for index, gap in gaps if gap > TAG_GAP), 0)
    for own, rest in ((terms[last:], terms[:last]), (terms[:first], terms[first:])):
        if tag := _TAG.fullmatch("".join([atom.text for atom in atoms_in(own)])):
            return rest, tag[1]
    return terms, ""


def _stacked(displays: list[Display], settings: Sequence[Setting]) -> list[Display]:
    """Lines close beneath one another are one formula, unless each has its own number."""
    whole: list[Display] = []
    for display in sorted(displays, key=lambda display: display.lines[0][0].axis):
        above = next((other for other in reversed(whole) if _is_continued(other, display, settings)), None)
        if above:
            above.settings += display.settings
            above.lines += display.lines
            above.tag = above.tag or display.tag
        else:
            whole.append(display)
    return whole


def _is_continued(above: Display, below: Display, settings: Sequence[Setting]) -> bool:
    size, upper, lower = below.size, above.lines[-1], below.lines[0]
    step = lower[0].axis - upper[0].axis
    if not LEAST_STEP * size < step < MOST_STEP * size or abs(above.column[0] - below.column[0]) > SAME_COLUMN * size:
        return False
    # TeX spaces lines as if each were at least as high and deep as a bracket.
    bottom = max(upper[0].axis + 0.6 * size, *[atom.bottom for term in upper for atom in term.atoms()])
    top = min(lower[0].axis - 0.6 * size, *[atom.top for term in lower for atom in term.atoms()])
    lead = lower[0].atom
    goes_on = (lead.kind in (RELATION, OPERATOR) and lead.text != "−") or lead.acts_as == RELATION
    is_aligned = _are_aligned(upper, lower, size)
    if not (goes_on or is_aligned) and _are_centred_equations(upper, lower, size):
        return False
    if top - bottom > (2 if goes_on else ALIGNED_GAP if is_aligned else 1) * LINE_GAP * size:
        return False
    own = above.settings + below.settings
    return not any(
        upper[0].axis < other.row.axis < lower[0].axis
        and other.words
        and other not in own
        and other.row.x0 < below.column[1]
        and below.column[0] < other.row.x1
        for other in settings
    ) and not (_number_beside(above, settings) and _number_beside(below, settings))


def _are_aligned(upper: Sequence[Term], lower: Sequence[Term], size: float) -> bool:
    starts = [term.atom.x0 for term in upper if term.atom.kind == RELATION]
    return any(abs(term.atom.x0 - x) < EXACT_EM * size for term in lower if term.atom.kind == RELATION for x in starts)


def _are_centred_equations(upper: Sequence[Term], lower: Sequence[Term], size: float) -> bool:
    is_centred = abs(upper[0].atom.x0 + upper[-1].x1 - lower[0].atom.x0 - lower[-1].x1) < SAME_CENTRE * size
    return is_centred and all(any(term.atom.kind == RELATION for term in line) for line in (upper, lower))


def _number_beside(display: Display, settings: Sequence[Setting]) -> bool:
    return bool(display.tag) or any(
        any(abs(other.row.axis - line[0].axis) < TAG_LEVEL * display.size for line in display.lines)
        and _is_in(other.row, display.column)
        and _tag_of(other)
        for other in settings
    )


def _with_tags(displays: list[Display], tags: dict[Setting, str], settings: Sequence[Setting]) -> list[Display]:
    """A number stands at the display's height or, where there is no room, just below it."""
    for setting, tag in tags.items():
        row = setting.row
        choices = []
        for index, display in enumerate(displays):
            if not display.tag and (_is_in(row, display.column) or _is_at_margin(row, display, settings)):
                _, top, _, bottom = box_of(display.atoms())
                if top - SPACE_EM * row.size < row.axis < bottom + TAG_DROP * row.size:
                    choices.append((max(row.axis - bottom, 0), index))
        if choices:
            display = displays[min(choices)[1]]
            display.tag = tag
            display.settings.append(setting)
    return displays


def _is_at_margin(tag: Row, display: Display, settings: Sequence[Setting]) -> bool:
    """The nearest lines may all be short, but a full line elsewhere in the column ends as `tag` does."""
    if abs(display.lines[-1][0].axis - tag.axis) > TAG_LEVEL * tag.size:
        return False
    x0, _, x1, _ = box_of(display.atoms())
    rows = [setting.row for setting in settings]
    is_parted = any(abs(row.axis - tag.axis) < tag.size and x1 < row.x0 < tag.x0 for row in rows)
    return not is_parted and any(
        row.x0 < x0 and x1 < tag.x0 and abs(row.x1 - tag.x1) < FLUSH * tag.size for row in rows
    )


def _written(display: Display) -> str:
    lines = display.lines
    if len(lines) == 1:
        body = written_terms(lines[0])
    elif len(
        (cells := cells_of([[atom for term in line for atom in term.atoms()] for line in lines]))[0]
    ) > 1 and not any(term.atom.kind == RELATION for line in lines for term in line):
        body = environment("matrix", [[written(cell) for cell in row] for row in cells])
    elif (edge := _alignment(lines, display.size)) is None:
        body = environment("gathered", [[written_terms(line)] for line in lines])
    else:
        halves = [
            ([term for term in line if term.atom.middle < edge], [term for term in line if term.atom.middle >= edge])
            for line in lines
        ]
        body = environment(
            "aligned", [[" &".join([written_terms(half) if half else "" for half in pair])] for pair in halves]
        )
    tag = display.tag.translate(str.maketrans("∗⋆′", "**'"))
    return f"{body} \\tag{{{tag}}}" if tag else body


def _alignment(lines: Sequence[Sequence[Term]], size: float) -> float | None:
    """Where most lines have a relation, or else where they all start. None if they are centred."""
    starts = [[term.atom.x0 for term in line if RELATION in (term.atom.kind, term.atom.acts_as)] for line in lines]

    def support(x: float) -> int:
        return sum(
            any(abs(x - other) < NEAR_EM * size for other in own) or line[0].atom.x0 > x
            for own, line in zip(starts, lines, strict=True)
        )

    best = max([x for own in starts for x in own], key=support, default=None)
    if best is not None and support(best) == len(lines):
        return best - 0.2 * size
    middles = [(line[0].atom.x0 + line[-1].x1) / 2 for line in lines]
    return None if max(middles) - min(middles) < SPACE_EM * size else min(line[0].atom.x0 for line in lines) - 1
