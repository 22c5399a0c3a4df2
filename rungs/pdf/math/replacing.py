"""Put the rows that hold formulas or corrected glyphs in the place of the lines that MuPDF made of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rungs.document.doubts import flagged
from rungs.document.marking import marked
from rungs.pdf.math.atoms import AXIS, BUILT, UNKNOWN, WORD, Atom
from rungs.pdf.math.found import Display, Formula, Setting, box_of
from rungs.pdf.math.rows import Row
from rungs.pdf.math.scripts import terms_of
from rungs.pdf.math.tolerances import SAME_BASELINE, SAME_PLACE
from rungs.pdf.measures import SAME_ROW_EM
from rungs.pdf.page import Line, Page, Word
from rungs.pdf.text.fonts import BOLD_FLAG, ITALIC_FLAG, MONO_FLAG, Face
from rungs.pdf.text.lines import ASCENT, DESCENT, Raw, read_lines
from rungs.pdf.text.spacing import LETTER_GAP
from rungs.pdf.text.unknown import UNKNOWN_GLYPH
from rungs.reading import Box

SPACE = 0.125
"""Ems. A wider gap between two glyphs is a space."""
SPACE_BEFORE_STOP = 0.22
"""The same before punctuation, where TeX leaves room for an italic letter to lean."""
_STOPS = frozenset(",.;)")
SPREAD_LETTERS = 3
"""So many narrow gaps between single letters in one row are no word spaces."""
BREAK = 0.8
"""Ems. At a wider gap MuPDF starts a new line, and the search for tables and columns counts on that."""
SAMPLED_WORDS = 4
"""Of each row, to find the commonest font. A line of prose may be one atom."""
NOT_READ = "formula not read"
_PARTS = re.compile("[\ue000-\ue007]")

Unit = Setting | Display


def replace_lines(
    page: Page, settings: Sequence[Setting], displays: Sequence[Display]
) -> tuple[list[Line], list[Word]]:
    """Returns the lines that were taken out, and the words of those put in."""
    display_of = {setting: display for display in displays for setting in display.settings}
    rows_of = _rows_under(page.lines, settings)
    changed = {setting for setting in settings if setting.formulas or setting in display_of or _is_corrected(setting)}
    if page.unmapped:
        changed.update(*[rows_of[index] for index, line in enumerate(page.lines) if UNKNOWN_GLYPH.search(line.text)])
    lines_of: dict[Setting, list[int]] = defaultdict(list)
    for index, under in enumerate(rows_of):
        for setting in under:
            lines_of[setting].append(index)
    # A line that is taken out may hold some of another row, which must then be written again too.
    dropped: set[int] = set()
    waiting = list(changed)
    while waiting:
        for index in lines_of.get(waiting.pop(), ()):
            dropped.add(index)
            waiting += rows_of[index] - changed
            changed |= rows_of[index]
    starts: dict[int, list[Unit]] = defaultdict(list)
    placed: set[Unit] = set()
    for setting in settings:
        unit = display_of.get(setting, setting)
        own = (
            (lines_of[setting] if setting in changed else [])
            if setting in lines_of
            else _around(setting, page.lines, dropped)
        )
        if own and unit not in placed:
            placed.add(unit)
            starts[own[0]].append(unit)
    writer = _Writer(page, settings)
    old, page.lines = page.lines, []
    for index, line in enumerate(old):
        page.lines += (
            [new for unit in starts.get(index, ()) for new in writer.lines(unit, line)] if index in dropped else [line]
        )
    return [old[index] for index in dropped], writer.words


def _is_corrected(setting: Setting) -> bool:
    for atom in setting.row.atoms:
        for placed in atom.placed:
            if placed[0].is_corrected:
                return True
    return False


def _rows_under(lines: Sequence[Line], settings: Sequence[Setting]) -> list[set[Setting]]:
    """For each line, the rows that have a glyph on its baseline."""
    by_baseline: dict[int, list[tuple[float, float, float, Setting]]] = defaultdict(list)
    for setting in settings:
        extents: dict[float, tuple[float, float]] = {}
        row = setting.row
        extents[row.axis + AXIS * row.size] = row.x0, row.x1
        for atom in [
            atom
            for atom in row.atoms
            if atom.axis != row.axis or atom.floats or atom.kind == BUILT or atom.size != row.size
        ]:
            for _, x0, x1, baseline, _ in atom.placed if atom.kind != WORD else (atom.placed[0], atom.placed[-1]):
                left, right = extents.get(baseline) or (x0, x1)
                extents[baseline] = (x0 if x0 < left else left, x1 if x1 > right else right)
        for baseline, (x0, x1) in extents.items():
            by_baseline[int(baseline)].append((baseline, x0, x1, setting))
    under = []
    for line in lines:
        own = line.y1 - DESCENT * line.size
        near = [entry for step in (-1, 0, 1) for entry in by_baseline.get(int(own) + step, ())] if line.upright else []
        slack = 0.3 if line.x1 - line.x0 > 1 else -1
        under.append(
            {
                setting
                for baseline, x0, x1, setting in near
                if abs(baseline - own) < SAME_BASELINE and x0 < line.x1 - slack and line.x0 + slack < x1
            }
        )
    return under


def _around(setting: Setting, lines: Sequence[Line], dropped: set[int]) -> list[int]:
    """A row on no line's baseline is either within one of them, or was clipped away and is not printed."""
    row = setting.row
    return sorted(
        [
            index
            for index in dropped
            if lines[index].x0 - 1 < (row.x0 + row.x1) / 2 < lines[index].x1 + 1
            and lines[index].y0 - SAME_ROW_EM * row.size < row.axis < lines[index].y1 + SAME_ROW_EM * row.size
        ]
    )


class _Writer:
    def __init__(self, page: Page, settings: Sequence[Setting]) -> None:
        self._page = page
        self.words: list[Word] = []
        sample = [atom for setting in settings for atom in setting.row.atoms[:SAMPLED_WORDS]]
        self._body = _commonest_face(sample) or sample[0].glyph.face

    def lines(self, unit: Unit, like: Line) -> list[Line]:
        """`like` is a line that it takes the place of."""
        if isinstance(unit, Display):
            return [self._display(unit, like)]
        raws = [
            {"spans": spans, "dir": (1, 0), "bbox": (spans[0]["bbox"][0], 0, spans[-1]["bbox"][2], 0)}
            for spans in self._pieces(unit, like.color)
        ]
        lines = read_lines([{"lines": raws}])
        for line in lines:
            line.block = like.block
        return lines

    def _display(self, display: Display, like: Line) -> Line:
        atoms = [atom for setting in display.settings for atom in setting.row.atoms]
        x0, top, x1, bottom = box = box_of(atoms)
        size = display.size
        top = min(top, display.lines[0][0].axis + (AXIS - ASCENT) * size)
        bottom = max(bottom, display.lines[-1][0].axis + (AXIS + DESCENT) * size)
        text = self._spelled(display, atoms, box)
        self.words.append((x0, top, x1, bottom, text))
        return Line(
            text,
            x0,
            top,
            x1,
            bottom,
            size,
            self._body.name,
            color=like.color,
            block=like.block,
            formula=not display.is_doubtful,
        )

    def _spelled(self, formula: Formula | Display, atoms: list[Atom], box: Box) -> str:
        if formula.is_doubtful:
            self._page.doubt("formula", "a formula could not be rebuilt, so only its characters are given", box)
            return flagged(NOT_READ, _PARTS.sub("", _characters(atoms)))
        return marked("math", formula.latex)

    def _pieces(self, setting: Setting, colour: int) -> Iterator[list[Raw]]:
        """The spans of each line that MuPDF would have made of the row, had it known the formulas."""
        row = setting.row
        baseline = row.axis + AXIS * row.size
        spans: list[Raw] = []
        start = end = row.x0
        space = LETTER_GAP if _is_letter_spaced(row) else SPACE
        for text, x0, x1, level, size, face, has_space in self._runs(setting):
            if spans and x0 - end > BREAK * row.size:
                yield spans
                spans = []
            least = max(space, SPACE_BEFORE_STOP) if text in _STOPS else space
            is_spaced = bool(spans) and (has_space or x0 - end > least * size)
            if is_spaced:
                spans[-1]["text"] += " "
            start = self.words.pop()[0] if spans and not is_spaced else x0
            end = max(x1, end) if spans else x1
            self.words.append((start, baseline - ASCENT * row.size, end, baseline + DESCENT * row.size, text))
            last = spans[-1] if spans else None
            if last and last["face"] is face and last["size"] == size and abs(last["origin"][1] - level) < SAME_PLACE:
                last["text"] += text
                last["bbox"] = (last["bbox"][0], 0, end, 0)
            else:
                flags = ITALIC_FLAG * face.italic | MONO_FLAG * face.mono | BOLD_FLAG * face.bold
                spans.append(
                    {
                        "text": text,
                        "font": face.name,
                        "face": face,
                        "flags": flags,
                        "char_flags": 0,
                        "size": size,
                        "color": colour,
                        "origin": (x0, level),
                        "bbox": (x0, 0, end, 0),
                        "is_decoded": True,
                    }
                )
        if spans:
            yield spans

    def _runs(self, setting: Setting) -> Iterator[tuple[str, float, float, float, float, Face, bool]]:
        row = setting.row
        terms = setting.terms or terms_of(row.atoms)
        within = {index for formula in setting.formulas for index in range(formula.start, formula.end)}
        face = _commonest_face([term.atom for index, term in enumerate(terms) if index not in within]) or self._body
        starts = {formula.start: formula for formula in setting.formulas}
        baseline = row.axis + AXIS * row.size
        for index, term in enumerate(terms):
            if formula := starts.get(index):
                own = terms[index : formula.end]
                atoms = [atom for each in own for atom in each.atoms()]
                text = self._spelled(formula, formula.atoms, box_of(atoms)) if formula.latex else ""
                yield text, term.atom.x0, own[-1].x1, baseline, row.size, face, term.atom.is_spaced
            elif index not in within:
                for atom in term.atoms():
                    level = baseline if atom.floats else atom.baseline
                    yield (
                        _PARTS.sub(UNKNOWN, atom.text),
                        atom.x0,
                        atom.x1,
                        level,
                        atom.size,
                        atom.glyph.face,
                        atom.is_spaced,
                    )


def _is_letter_spaced(row: Row) -> bool:
    """As in a listing, which spreads the letters of each word to fill its columns."""
    spread = [
        len(left.text) == len(right.text) == 1 and right.x0 - left.x1 < LETTER_GAP * row.size
        for left, right in pairwise(row.atoms)
        if left.kind == right.kind == WORD and left.axis == right.axis and not left.glyph.face.italic
    ]
    return sum(spread) >= SPREAD_LETTERS


def _characters(atoms: list[Atom]) -> str:
    """In the order of drawing, and parted wherever the next does not follow on, so that 1 over 2 is not 12."""
    glyphs = [placed for atom in sorted(atoms, key=lambda atom: atom.first) for placed in atom.placed]
    text = glyphs[0][0].text
    for (_, _, end, level, _), (glyph, x0, _, baseline, size) in pairwise(glyphs):
        follows_on = abs(x0 - end) < SPACE * size and abs(baseline - level) < SAME_BASELINE
        text += glyph.text if follows_on else " " + glyph.text
    return text


def _commonest_face(atoms: Sequence[Atom]) -> Face | None:
    faces = {id(atom.glyph.face): atom.glyph.face for atom in atoms}
    words = [atom for atom in atoms if atom.kind == WORD and not atom.glyph.is_math]
    counts = Counter([id(atom.glyph.face) for atom in words for _ in atom.text.split()[:SAMPLED_WORDS]])
    return faces[counts.most_common(1)[0][0]] if counts else None
