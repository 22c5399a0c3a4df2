"""Every stretch of text that could be a heading, found by cheap tests that turn most lines away."""

import re

from msgspec import Struct

from rungs.pdf.headings.locating import Place, Wanted
from rungs.pdf.headings.folding import fold
from rungs.pdf.headings.numbering import Number, read_number
from rungs.pdf.headings.typography import Style, Typography
from rungs.pdf.headings.vocabulary import CAPTION
from rungs.pdf.page import Line, Page, Span

MOST_LINES = 4
MOST_CHARACTERS = 220
PLAIN_CHARACTERS = 70
"""The longest that a heading may be when nothing but the space around it sets it off."""
HEADING_TAGS = {"H", "H1", "H2", "H3", "H4", "H5", "H6"}
_TWO_LETTERS = re.compile(r"[^\W\d_]\W?[^\W\d_]")
_FOOTNOTE_MARK = re.compile(r"\^\S+$")
_BULLETS = "•◦▪■□●○‣·–—-*➢✓\uf0b7\uf0a7"


class Candidate(Struct, gc=False):
    place: Place
    text: str
    wanted: Wanted
    number: Number | None
    style: Style
    first: Line
    last: Line
    capitals: bool
    offset: int = 0
    """How many lines of the document come before it."""
    listed_indent: float | None = None
    """Where the contents page lists it: how far in."""
    run: int = -1
    """Candidates that are numbered one after another share this."""
    in_run: bool = False
    has_parent: bool = False
    has_child: bool = False
    in_running_head: bool = False
    centred: bool = False
    space_above: float = 0.0
    confidence: float = 0.0


def find_candidates(page: Page, typography: Typography) -> list[Candidate]:
    found = []
    lines = page.lines
    body = typography.body
    small = 0.78 * body.size
    step = typography.leading * 1.18
    tolerance = typography.tolerance
    resume = 0
    for index, line in enumerate(lines):
        if index < resume or line.size < small or not line.upright:
            continue
        if index > resume:
            above = lines[index - 1]
            if (
                0 < line.y1 - above.y1 < step * line.size
                and abs(line.size - above.size) <= tolerance * line.size
                and ((line.font == above.font and line.color == above.color) or _is_mid_sentence(line, above))
                and not _may_open_unspaced(line, above)
            ):
                continue
        if (
            line.text[0].islower()
            and line.font == body.font
            and line.size < 1.1 * body.size
            and line.text[1:2] not in ".)"
        ):
            continue
        if place := _run_in(page, index, typography) or _whole_lines(page, index, typography):
            resume = place.line + place.length + bool(place.run_in)
            if candidate := describe(page, place, typography):
                found.append(candidate)
    return _join_labels(found, page, typography)


def describe(page: Page, place: Place, typography: Typography) -> Candidate | None:
    lines = page.lines[place.line : place.line + place.length + bool(place.run_in)]
    text = place.text(page)
    number = read_number(text)
    only_number = number is not None and number.end == len(text)
    if not only_number and (not _TWO_LETTERS.search(text) or CAPTION.match(text)):
        return None
    title = text[number.end :] if number and not only_number else text
    whole = fold(_FOOTNOTE_MARK.sub("", text) if "^" in text else text)
    wanted = Wanted(whole, whole[len(fold(text[: len(text) - len(title)])) :] or whole)
    style = typography.style(_title_style(lines[-1], place.run_in))
    if number and number.division and lines[0].size > 1.1 * style.size:
        style = style._replace(size=typography.size(lines[0].size))
    return Candidate(place, text, wanted, number, style, lines[0], lines[-1], title.isupper() and len(title) > 4)


def _is_mid_sentence(line: Line, above: Line) -> bool:
    """Whether a line is in another style only because an emphasised phrase fills most of it."""
    return (
        bool(line.spans or above.spans) and above.text[-1] not in ".:。?!)" and len(above.text) > 45 and not line.bold
    )


def _may_open_unspaced(line: Line, above: Line) -> bool:
    """Whether a line that looks like the one above, and follows it closely, may still start a heading."""
    text = line.text
    if line.tag in HEADING_TAGS:
        return above.tag != line.tag
    if text[0].islower() or line.mono:
        return False
    if above.x1 > line.x1 and len(text) > PLAIN_CHARACTERS and not line.spans:
        return False
    if line.spans and line.spans[0].font != line.font:
        return above.text[-1] in ".:。"
    if text.isupper():
        return not above.text.isupper()
    return (text[0].isdigit() or text[0] > "\u2e7f" or text[1:2] == ".") and read_number(text) is not None


def _whole_lines(page: Page, index: int, typography: Typography) -> Place | None:
    lines = page.lines
    line = lines[index]
    body = typography.body
    larger = line.size > (1.04 + typography.tolerance) * body.size
    if not larger and (line.text[0] in _BULLETS or (line.mono and not line.bold and not line.text[0].isdigit())):
        return None
    stop = index + 1
    while stop < len(lines) and _continues(lines[stop - 1], lines[stop], typography):
        stop += 1
        if stop - index > MOST_LINES:
            return None
    length = sum(len(each.text) for each in lines[index:stop])
    if length > MOST_CHARACTERS:
        return None
    styled = larger or line.bold > body.bold or line.italic > body.italic or line.color != body.color
    if not (styled or line.tag in HEADING_TAGS or line.text.isupper()):
        ends_sentence = lines[stop - 1].text[-1] in ".,;:。，；"
        if read_number(line.text):
            if ends_sentence and length > PLAIN_CHARACTERS:
                return None
        elif ends_sentence or (length > PLAIN_CHARACTERS and line.font == body.font) or line.size < 0.9 * body.size:
            return None
    return Place(page.number, index, stop - index)


def _continues(line: Line, following: Line, typography: Typography) -> bool:
    """Whether `following` carries on the title, or the paragraph, that `line` is part of."""
    size = line.size
    if abs(following.size - size) > typography.tolerance * size or following.color != line.color:
        return False
    leading = (
        max(1.55, 1.15 * typography.leading) if size < 1.5 * typography.body.size else max(1.75, typography.leading)
    )
    if not 0.5 * size < following.y1 - line.y1 < leading * size or following.x0 > line.x1 or following.x1 < line.x0:
        return False
    if following.font != line.font and not (line.bold and following.bold) and size < 1.15 * typography.body.size:
        return False
    if line.tag != following.tag and (line.tag in HEADING_TAGS or following.tag in HEADING_TAGS):
        return False
    if following.text[0].islower() and following.text[1:2] not in ".)":
        return True
    if line.text.isupper() > following.text.isupper() and len(line.text) > 6 and not line.spans:
        return False
    if (number := read_number(following.text)) and (
        number.division or not following.text[1:2].isspace() or number.form == "1"
    ):
        return False
    # A line that stops far short of the next was not broken for want of room.
    room = following.x1 - line.x1
    return size > 1.3 * typography.body.size or room < 0.45 * (following.x1 - following.x0)


def _run_in(page: Page, index: int, typography: Typography) -> Place | None:
    """A heading in bold or italics that its paragraph follows on the same line."""
    line = page.lines[index]
    if not line.spans or line.size > 1.12 * typography.body.size:
        return None
    body = typography.body
    lead = ""
    emphasised = False
    for span in line.spans:
        if span.bold > body.bold or span.italic > body.italic or (not emphasised and "Caps" in span.font):
            emphasised = emphasised or bool(_TWO_LETTERS.search(span.text))
        elif emphasised and span.font == body.font and _TWO_LETTERS.search(span.text):
            break
        elif not emphasised and len(lead) + len(span.text) > 10:
            return None
        lead += span.text
    else:
        return None
    lead = lead.strip()
    rest = line.text[len(lead) :].lstrip(" .:：—–-")
    if not rest or not line.text.startswith(lead) or lead[0] in _BULLETS:
        return None
    taken = line.text[: len(line.text) - len(rest)].rstrip()
    if taken[-1] not in ".:：—–-?" and (rest[0].islower() or not read_number(lead)) and not rest[0].isupper():
        return None
    return Place(page.number, index, 0, len(taken))


def _title_style(line: Line, run_in: int) -> Line | Span:
    """The style of the title's own words, whatever code, symbols or paragraph text share its line."""
    if not line.spans:
        return line
    spans = []
    start = 0
    for span in line.spans:
        if run_in and start >= run_in - 2:
            break
        start += len(span.text)
        spans.append(span)
    if not spans:
        return line
    # Small capitals are often made of two sizes, of which the larger is the style's.
    size = max((span.size for span in spans if any(map(str.isalpha, span.text))), default=line.size)
    return max(
        spans,
        key=lambda span: (
            abs(span.size - size) < 0.08 * size,
            span.bold,
            not (line.mono and span.font == line.font),
            len(span.text),
        ),
    )


def _join_labels(candidates: list[Candidate], page: Page, typography: Typography) -> list[Candidate]:
    """Join "Chapter 3" to the title beneath it, and drop the bare numbers that are left."""
    joined: list[Candidate] = []
    for candidate in candidates:
        if joined and _labels(joined[-1], candidate):
            label = joined.pop().place
            place = Place(page.number, label.line, label.length + candidate.place.length)
            candidate = describe(page, place, typography) or candidate
        joined.append(candidate)
    return [each for each in joined if not each.number or each.number.division or each.number.end < len(each.text)]


def _labels(label: Candidate, title: Candidate) -> bool:
    number = label.number
    if not number or number.end < len(label.text) or label.place.run_in or title.place.run_in:
        return False
    if label.place.line + label.place.length != title.place.line:
        return False
    if title.number and (title.number.division or not title.text[1:2].isspace() or title.number.form == "1"):
        return False
    size = max(label.style.size, title.style.size)
    if not -2 * size < title.first.y0 - label.last.y1 < 5 * size:
        return False
    if number.division:
        return title.style.size > 0.45 * label.style.size and (
            number.division != "article" or title.style.bold or title.capitals
        )
    return label.style.size >= 0.95 * title.style.size
