"""A stretch of text that could be a heading, and what is known of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable

from msgspec import Struct

from rungs.document.marking import SUP
from rungs.pdf.headings.folding import fold
from rungs.pdf.headings.locating import Place, Wanted
from rungs.pdf.headings.numbering import Number, read_number
from rungs.pdf.headings.typography import Style, Typography
from rungs.pdf.headings.vocabulary import CAPTION
from rungs.pdf.measures import LARGER
from rungs.pdf.page import Line, Page, Span

HEADING_TAGS = {"H", "H1", "H2", "H3", "H4", "H5", "H6"}
TWO_LETTERS = re.compile(r"[^\W\d_]\W?[^\W\d_]")
SET_OFF = 0.3
"""Lines of space above, beyond a paragraph's own, that the eye sees as a break."""
LONGEST_ACRONYM = 4
"""Letters. A title such as "HTTP" is in capitals by its spelling, not by its style."""
SIZE_SLACK = 0.08
"""The share by which a span may differ in size from the title's letters and still be in their style."""
_SMALL_CAPITALS = re.compile(r"Caps|CSC|(?:-|[a-z])SC\d*$")
_FOOTNOTE_MARK = re.compile(rf"{SUP}\S+$")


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
    """In lines of body text."""
    confidence: float = 0.0

    @property
    def is_listed(self) -> bool:
        return self.listed_indent is not None

    @property
    def title(self) -> str:
        return (self.number and self.text[self.number.end :]) or self.text

    def is_just_before(self, other: "Candidate") -> bool:
        return other.offset == self.offset + self.place.length


def kind(candidate: Candidate) -> Hashable:
    """Candidates of one kind are nearly always all headings, and of one level, or none is."""
    number = candidate.number
    series = (number.word or number.division, number.form, len(number.path)) if number else None
    return candidate.style, candidate.capitals, bool(candidate.place.run_in), series


def spaced_kind(candidate: Candidate) -> Hashable:
    """Parts italic headings, say, from italic quotations."""
    return kind(candidate), candidate.number is not None or candidate.space_above > SET_OFF


def grouped(candidates: list[Candidate], key: Callable[[Candidate], Hashable]) -> list[list[int]]:
    """The indexes of the candidates that share each key."""
    groups = defaultdict(list)
    for index, candidate in enumerate(candidates):
        groups[key(candidate)].append(index)
    return list(groups.values())


def describe(page: Page, place: Place, typography: Typography) -> Candidate | None:
    """None for a caption, or for what has no words."""
    lines = page.lines[place.line : place.lines.stop]
    text = " ".join(" ".join(place.parts(page)).split())
    number = read_number(text)
    only_number = number is not None and number.end == len(text)
    if not only_number and (not TWO_LETTERS.search(text) or CAPTION.match(text)):
        return None
    title = text[number.end :] if number and not only_number else text
    whole = fold(_FOOTNOTE_MARK.sub("", text) if SUP in text else text)
    wanted = Wanted(whole, whole[len(fold(text[: len(text) - len(title)])) :] or whole)
    style = typography.style(_title_style(lines[-1], place.run_in))
    if number and number.division and lines[0].size > LARGER * style.size:
        style = style._replace(size=typography.size(lines[0].size))
    capitals = (title.isupper() and len(title) > LONGEST_ACRONYM) or bool(_SMALL_CAPITALS.search(style.font))
    return Candidate(place, text, wanted, number, style, lines[0], lines[-1], capitals)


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
            abs(span.size - size) < SIZE_SLACK * size,
            span.bold,
            not (line.mono and span.font == line.font),
            len(span.text),
        ),
    )
