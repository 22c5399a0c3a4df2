"""Find captions, weigh the evidence for each, and say which numbers are missing."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from rungs.document.marking import plain
from rungs.facts import Caption, PageLabel
from rungs.lexicon import CONTINUED, ROMAN_VALUES, CaptionKind
from rungs.numerals import numeral
from rungs.pdf.lines.captions import CAPTION, LEADER, NUMBER, caption_starts, kind_of
from rungs.pdf.lines.hyphens import HYPHENS, Spelling
from rungs.pdf.measures import SAME_SIZE_POINTS
from rungs.pdf.page import Line, Page

ENDS_IN_PAGE = re.compile(r"\s\d{1,3}$")
ENDS_CONTINUED = re.compile(rf"{CONTINUED}\W*$")

CAPTION_LINES = 6
"""The most lines of a caption that are kept as its title."""
PROSE_LINE = 40
"""Characters. A longer line above "Figure 3" may be a sentence that wrapped to it."""
GRAPHIC_REACH = 60
"""Points between a caption and what it names: room for an axis title or a note."""
LONGEST_GAP = 20
"""A longer jump starts another numbering; it is not a list of lost captions."""
FEWEST_LISTED = 3
"""Captions on a page that may be a list of figures."""
FEWEST_UNPAGED = 8
"""The same where they have no page numbers. Few pages hold so many figures."""
LINES_PER_ENTRY = 4
"""A page of such a list has no more lines than this to each caption."""
OVERLAP_EM = 0.6
"""The boxes of two lines of one caption overlap by less."""
LINE_GAP_EM = 0.5
"""And they have less space than this between them."""
BESIDE_NUMBER_EM = 1.5
"""A title may start this far above the foot of its number, and so stand beside it."""
THICKEST_RULE = 3
"""Points. A graphic that is no taller is a rule, which says nothing for a caption near it."""


class Opening(Struct, gc=False):
    caption: Caption
    word: str
    marked: bool
    """Punctuation or type sets the number off, as it does not where a sentence mentions a figure."""


def captions(pages: list[Page], labels: list[PageLabel], spelling: Spelling) -> list[Caption]:
    """One caption for each kind and number, in page order."""
    openings: list[Opening] = []
    listed: set[tuple[CaptionKind, str]] = set()
    for page in pages:
        starts = caption_starts(page.lines)
        if starts and _is_list(page, [match for _, match in starts]):
            listed |= {(kind_of(match["word"]), match["number"]) for _, match in starts}
        else:
            openings += filter(None, (_opening(page, index, match, spelling) for index, match in starts))
        openings += _matched_captions(page, spelling)
    if not openings:
        return []
    _corroborate(openings, listed, pages)
    found = _best(openings)
    for caption in found:
        caption.title = plain(caption.title)
        caption.page_label = labels[caption.page - 1].label if labels else None
    return found


def sequence_gaps(found: list[Caption]) -> list[str]:
    """The numbers that a run of captions skips, such as "table 3"."""
    runs: dict[tuple[CaptionKind, str, str], set[int]] = defaultdict(set)
    for caption in found:
        series, value = _position(caption.number)
        runs[caption.kind, series, "I" if _roman(caption.number) else "1"].add(value)
    gaps = []
    for (kind, series, style), values in runs.items():
        previous = 0
        for value in sorted(values):
            skipped = range(previous + 1, value) if value - previous <= LONGEST_GAP else ()
            gaps += [f"{kind} {series}{numeral(missing, style)}" for missing in skipped]
            previous = value
    return gaps


def _is_list(page: Page, starts: list[re.Match[str]]) -> bool:
    """A list of figures or tables: most entries end in a page number, or the page holds little else."""
    if any(LEADER.search(match.string) for match in starts):
        return True
    paged = sum(bool(ENDS_IN_PAGE.search(match["title"])) for match in starts)
    return len(starts) >= FEWEST_LISTED and (
        2 * paged > len(starts) or len(starts) >= max(FEWEST_UNPAGED, len(page.lines) / LINES_PER_ENTRY)
    )


def _opening(page: Page, index: int, match: re.Match[str], spelling: Spelling) -> Opening | None:
    line, title = page.lines[index], match["title"]
    initial = title[:1]
    if initial in (",", ";", ")") or (initial.islower() and not match["mark"]):
        return None
    if index and ":" not in (match["mark"] or "") and _is_mid_sentence(page.lines[index - 1], line):
        return None
    marked = bool(match["mark"] and title) or line.bold or bool(line.spans and line.spans[0].bold)
    title = _whole_title(page.lines, index, title, spelling)
    evidence = ["graphic"] if _beside_graphic(page, line) else []
    return Opening(
        Caption(kind_of(match["word"]), match["number"], title, page.number, 0, evidence), match["word"], marked
    )


def _matched_captions(page: Page, spelling: Spelling) -> Iterator[Opening]:
    """The captions that were matched with a table or a figure."""
    texts = [table.caption or "" for table in page.tables]
    texts += [
        _whole_title(figure.caption, 0, figure.caption[0].text, spelling) for figure in page.figures if figure.caption
    ]
    for text in texts:
        if match := CAPTION.match(" ".join(text.split())):
            caption = Caption(kind_of(match["word"]), match["number"], match["title"], page.number, 0, ["graphic"])
            yield Opening(caption, match["word"], True)


def _is_mid_sentence(above: Line, line: Line) -> bool:
    return len(above.text) > PROSE_LINE and not above.text.endswith((".", ":")) and _runs_on(above, line)


def _runs_on(above: Line, below: Line) -> bool:
    return (
        -OVERLAP_EM * below.size < below.y0 - above.y1 < LINE_GAP_EM * below.size
        and abs(above.size - below.size) < SAME_SIZE_POINTS
        and above.bold == below.bold
        and below.x0 < above.x1
        and above.x0 < below.x1
    )


def _whole_title(lines: list[Line], index: int, title: str, spelling: Spelling) -> str:
    """With the lines that it wraps onto, or the line below a number that stands alone."""
    for above, below in zip(
        lines[index : index + CAPTION_LINES - 1], lines[index + 1 : index + CAPTION_LINES], strict=False
    ):
        starts_below = _is_bare(title) and -BESIDE_NUMBER_EM * above.size < below.y0 - above.y1 < above.size
        if (
            CAPTION.match(below.text)
            or (title.endswith(".") and not _is_bare(title))
            or not (starts_below or _runs_on(above, below))
        ):
            break
        broken = title.endswith(tuple(HYPHENS))
        title = (spelling.join(title, below.text) if broken else f"{title} ".lstrip()) + below.text
    return " ".join(title.replace("\xad ", "").split())


def _is_bare(title: str) -> bool:
    return not title or bool((match := CAPTION.match(title)) and not match["title"])


def _beside_graphic(page: Page, line: Line) -> bool:
    top, bottom = line.y0 - GRAPHIC_REACH, line.y1 + GRAPHIC_REACH
    graphics = (page.pictures, [table.box for table in page.tables], page.curves, page.drawings)
    return any(y0 < bottom and y1 > top and y1 - y0 > THICKEST_RULE for boxes in graphics for _, y0, _, y1 in boxes)


def _corroborate(openings: list[Opening], listed: set[tuple[CaptionKind, str]], pages: list[Page]) -> None:
    found = [opening.caption for opening in openings]
    positions = {(caption.kind, *_position(caption.number)) for caption in found}
    mentions = _mentions({opening.word.lower() for opening in openings}, pages)
    for caption in found:
        name = caption.kind, caption.number
        series, value = _position(caption.number)
        neighbours = {(caption.kind, series, value - 1), (caption.kind, series, value + 1)}
        tests = {"referenced": name in mentions, "in-sequence": neighbours & positions, "listed": name in listed}
        caption.evidence = [evidence for evidence, passed in tests.items() if passed] + caption.evidence


def _mentions(words: set[str], pages: list[Page]) -> set[tuple[CaptionKind, str]]:
    """The captions that the prose refers to. Searching for each word's plain stem is far faster than one pattern."""
    text = "\n".join([line.text for page in pages for line in page.lines])
    found = set()
    for word in words:
        stem = word[1:3] or word
        for match in re.finditer(
            rf"{stem}(?<=(?i:{word[:3]}))[^\W\d]*\.?\s*({NUMBER})(?![0-9A-Z])(?P<next>.?.?)", text
        ):
            opens_line = "\n" in text[max(match.start() - 2, 0) : match.start()]
            if not opens_line or match["next"].strip().islower():
                found |= {(kind_of(word), match[1]), (kind_of(word), match[1].rstrip("abcdefgh"))}
    return found


def _best(openings: list[Opening]) -> list[Caption]:
    best: dict[tuple[CaptionKind, str], Caption] = {}
    for opening in openings:
        caption = opening.caption
        if (opening.marked or caption.evidence) and not ENDS_CONTINUED.search(caption.title):
            caption.confidence = round(min(0.99, 0.4 + 0.2 * opening.marked + 0.13 * len(caption.evidence)), 2)
            rival = best.get((caption.kind, caption.number))
            if rival is None or caption.confidence > rival.confidence:
                best[caption.kind, caption.number] = caption
    return sorted(best.values(), key=lambda caption: caption.page)


def _position(number: str) -> tuple[str, int]:
    """The series and the place in it: "3.2" is second in "3.", and "4b" is fourth in the plain series."""
    if match := re.fullmatch(r"(.*?)(\d+)[a-zA-Z]?", number):
        return match[1], int(match[2])
    return ("", value) if (value := _roman(number)) else (number, 1)


def _roman(number: str) -> int | None:
    """A lone C is a letter."""
    return None if number == "C" else ROMAN_VALUES.get(number.lower())
