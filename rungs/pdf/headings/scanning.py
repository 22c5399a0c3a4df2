"""Scan a page for candidates, with cheap tests that turn most lines away."""

from rungs.lexicon import BULLETS
from rungs.pdf.headings.candidates import HEADING_TAGS, TWO_LETTERS, Candidate, describe
from rungs.pdf.headings.locating import Place
from rungs.pdf.headings.numbering import HAN_START, read_number, starts_with_number
from rungs.pdf.headings.typography import Style, Typography
from rungs.pdf.measures import AS_LARGE, HEADING_SIZE, LARGER, SAME_ROW_EM, SMALL_PRINT, SMALLER
from rungs.pdf.page import Line, Page

MOST_LINES = 4
"""A longer stretch in one style is a paragraph."""
MOST_CHARACTERS = 220
"""So is one with more characters than this."""
PLAIN_CHARACTERS = 70
"""The longest that a heading may be when nothing but the space around it sets it off."""
SMALLEST = 0.78
"""Of the body's size. Headings in capitals or in a sans-serif are often set a little smaller than the text."""
PARAGRAPH_STEP = 1.18
"""Of the usual leading. A wider step between two lines is a break."""
LONGEST_NUMBER = 10
"""Characters in plain type before the emphasised words of a run-in heading, such as "12.3.4.1"."""
LEAST_LARGER = 1.04
"""Times the body's size, beyond the error of measuring it: the step from 10 pt to 11, but not to 10.5."""
DISPLAY_SIZE = 1.5
"""Times the body's size. Titles from this size up are spaced by eye, not by the body's leading."""
TITLE_STEP_EM = 1.55
"""From baseline to baseline within a title, at most."""
TITLE_STEP = 1.15
"""The same as a multiple of the usual leading, for a document that is widely spaced."""
DISPLAY_STEP_EM = 1.75
"""The same in a title of DISPLAY_SIZE."""
LONGEST_ACRONYM = 6
"""Characters. A longer line in capitals is a title of its own, which lower case does not carry on."""
FREELY_BROKEN_SIZE = 1.3
"""Times the body's size. Larger titles are broken by their sense, however much room is left."""
MOST_ROOM = 0.45
"""Of the next line's width. A line that stops further short of its end did not wrap."""
RUN_IN_TEXT_SIZE = 1.12
"""Times the body's size. What follows a run-in heading is body text, so no larger."""
LABEL_GAP_EM = 5
"""The most space between "Chapter 3" and its title."""
TITLE_UNDER_LABEL = 0.45
"""Times the size of "Chapter 3", which may be set huge. Anything smaller beneath it is its text."""
_BULLETS = BULLETS + "–—-*✓\uf0b7\uf0a7"


def find_candidates(page: Page, typography: Typography) -> list[Candidate]:
    found = []
    lines = page.lines
    body = typography.body
    smallest, step, tolerance = SMALLEST * body.size, PARAGRAPH_STEP * typography.leading, typography.tolerance
    body_font, near_body = body.font, LARGER * body.size
    resume = 0
    for index, line in enumerate(lines):
        size = line.size
        if index < resume or size < smallest or not line.upright:
            continue
        if line.text[0].islower() and line.font == body_font and size < near_body and line.text[1:2] not in ".)":
            continue
        above = lines[index - 1]
        follows_closely = index > resume and 0 < line.y1 - above.y1 < step * size
        if follows_closely and abs(size - above.size) <= tolerance * size and not _opens_unspaced(line, above):
            continue
        if place := (line.spans and _run_in(page, index, typography)) or _whole_lines(page, index, typography):
            resume = place.lines.stop
            if candidate := describe(page, place, typography):
                found.append(candidate)
    return _join_labels(found, page, typography)


def _opens_unspaced(line: Line, above: Line) -> bool:
    """Whether a line may start a heading though it follows one of its own size with no space between."""
    text = line.text
    if line.tag in HEADING_TAGS:
        return above.tag != line.tag
    if line.bold and not (above.bold and line.font == above.font and line.color == above.color):
        return True
    if text[0].islower() or line.mono:
        return False
    if line.spans and (line.spans[0].bold > above.bold or line.spans[0].italic > above.italic):
        return above.text[-1] in ".:。"
    if text.isupper():
        return not above.text.isupper()
    if not (text[0].isdigit() or text[0] > HAN_START or text[1:2] == ".") or not (number := read_number(text)):
        return False
    # 1., 2., 3. in plain type and close together are a list.
    return line.bold or len(number.path) > 1 or bool(number.division) or number.form == "一"


def _whole_lines(page: Page, index: int, typography: Typography) -> Place | None:
    lines, body = page.lines, typography.body
    line = lines[index]
    text = line.text
    larger = line.size > (LEAST_LARGER + typography.tolerance) * body.size
    if not larger and (text[0] in _BULLETS or (line.mono and not line.bold and not text[0].isdigit())):
        return None
    styled = larger or line.bold > body.bold or line.italic > body.italic or line.color != body.color
    plain = not (styled or line.tag in HEADING_TAGS or text.isupper())
    bare = plain and not read_number(text)
    most = PLAIN_CHARACTERS if bare and line.font == body.font else MOST_CHARACTERS
    stop, length = index + 1, len(text)
    while length <= most and stop < len(lines) and _continues(lines[stop - 1], lines[stop], typography):
        length += len(lines[stop].text)
        stop += 1
        if stop - index > MOST_LINES:
            return None
    if length > most or (bare and line.size < SMALLER * body.size):
        return None
    if plain and lines[stop - 1].text[-1] in ".,;:。，；" and (bare or length > PLAIN_CHARACTERS):
        return None
    return Place(page.number, index, stop - index)


def _continues(line: Line, following: Line, typography: Typography) -> bool:
    """Whether `following` carries on the title, or the paragraph, that `line` is part of."""
    size = line.size
    if abs(following.size - size) > typography.tolerance * size or following.color != line.color:
        return False
    if size < DISPLAY_SIZE * typography.body.size:
        leading = max(TITLE_STEP_EM, TITLE_STEP * typography.leading)
    else:
        leading = max(DISPLAY_STEP_EM, typography.leading)
    if (
        not SAME_ROW_EM * size < following.y1 - line.y1 < leading * size
        or following.x0 > line.x1
        or following.x1 < line.x0
    ):
        return False
    if (
        following.font != line.font
        and not (line.bold and following.bold)
        and size < HEADING_SIZE * typography.body.size
    ):
        return False
    if line.tag != following.tag and (line.tag in HEADING_TAGS or following.tag in HEADING_TAGS):
        return False
    if following.text[0].islower() and following.text[1:2] not in ".)":
        return True
    if line.text.isupper() > following.text.isupper() and len(line.text) > LONGEST_ACRONYM and not line.spans:
        return False
    if starts_with_number(following.text):
        return False
    room = following.x1 - line.x1
    return size > FREELY_BROKEN_SIZE * typography.body.size or room < MOST_ROOM * (following.x1 - following.x0)


def _emphasised_lead(line: Line, body: Style) -> str:
    """The bold or italic words that start a line of body text, with any number before them."""
    lead = ""
    emphasised = False
    for span in line.spans:
        if span.bold > body.bold or span.italic > body.italic or (not emphasised and "Caps" in span.font):
            emphasised = emphasised or bool(TWO_LETTERS.search(span.text))
        elif (
            emphasised
            and span.font == body.font
            and span.size > SMALL_PRINT * body.size
            and TWO_LETTERS.search(span.text)
        ):
            return lead.strip()
        elif not emphasised and len(lead) + len(span.text) > LONGEST_NUMBER:
            break
        lead += span.text
    return ""


def _run_in(page: Page, index: int, typography: Typography) -> Place | None:
    """A heading that its paragraph follows on the same line."""
    line = page.lines[index]
    if line.spans[-1].size > RUN_IN_TEXT_SIZE * typography.body.size or not (
        lead := _emphasised_lead(line, typography.body)
    ):
        return None
    rest = line.text[len(lead) :].lstrip(" .:：—–-")
    if not rest or not line.text.startswith(lead) or lead[0] in _BULLETS:
        return None
    taken = line.text[: len(line.text) - len(rest)].rstrip()
    return Place(page.number, index, 0, len(taken)) if taken[-1] in ".:：—–-?" or rest[0].isupper() else None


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
    if starts_with_number(title.text):
        return False
    size = max(label.style.size, title.style.size)
    if not -2 * size < title.first.y0 - label.last.y1 < LABEL_GAP_EM * size:
        return False
    if number.division:
        return title.style.size > TITLE_UNDER_LABEL * label.style.size and (
            number.division != "article" or title.style.bold or title.capitals
        )
    return label.style.size >= AS_LARGE * title.style.size
