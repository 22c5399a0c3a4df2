"""An entry's text as headings, paragraphs, list items, table rows and code, each able to say where it stands."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct

from cat.entry.entry import UNTITLED, Entry, SectionInfo
from cat.entry.locations import TITLE_OFFSET, Locator
from cat.errors import DamagedFileError
from cat.link.documents.marks import Place
from cat.link.documents.vocabulary import CITING, CONTENTS

Kind = Literal["heading", "paragraph", "item", "row", "code"]

QUOTED = 300
"""The most characters of a line that are kept as evidence."""
MARKDOWN = (".md", ".markdown", ".mdx")

_LINE = re.compile(r"[^\n]*\n?")
_HEADING = re.compile(r" {0,3}(?:#{1,6}|={2,6})\s")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s")
_RULE = re.compile(r"\s*+(?:([-=~^*+#])\1{2,}+|[: -]*+\|[|: -]*+)\s*")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[|:\s-]+")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_TARGET = re.compile(r"Link: \S+\s*")


class Body(Struct):
    """One section's text."""

    section: SectionInfo
    text: str
    locator: Locator
    breaks: list[int]
    """Where each line begins, as it was printed or typed."""
    citing: bool
    """Whether it is, or lies under, a list of references."""


class Passage(Struct, gc=False):
    kind: Kind
    text: str
    body: Body
    offset: int
    in_contents: bool = False

    def line_starts(self) -> list[int]:
        if self.offset == TITLE_OFFSET:
            return [0]
        breaks = self.body.breaks
        inner = breaks[bisect_right(breaks, self.offset) : bisect_right(breaks, self.offset + len(self.text) - 1)]
        return [0, *(at - self.offset for at in inner)]

    def place(self, at: int = 0) -> Place:
        body = self.body
        offset = self.offset + at if self.offset >= 0 else TITLE_OFFSET
        origins = body.locator.origins(body.section)
        before = bisect_right(origins, offset, key=lambda origin: origin.offset)
        # Asked for the offset itself, the locator counts the lines up to it each time, which is slow in a long file.
        start = origins[before - 1].offset if before else offset
        found = body.locator.locate(body.section, body.text, start)
        if found.line is not None and found.box is None and start >= 0:
            found.line += bisect_right(body.breaks, offset) - bisect_right(body.breaks, start)
        return Place(body.section.id, None if found.page_end else found.page, found.line, found.box)

    def quote(self, starts: list[int], start: int, end: int) -> str:
        """The line that holds a span, or the two that it runs over."""
        following = bisect_right(starts, end - 1)
        first = starts[bisect_right(starts, start) - 1]
        last = starts[following] if following < len(starts) else len(self.text)
        return excerpt(self.text, first, last, start, end)


def excerpt(text: str, first: int, last: int, start: int, end: int) -> str:
    """`text[first:last]` on one line, cut down around the span if it is long."""
    opening = max(first, min(start - QUOTED // 3, last - QUOTED))
    closing = min(last, max(end, opening + QUOTED))
    return "…" * (opening > first) + " ".join(text[opening:closing].split()) + "…" * (closing < last)


def read(entry: Entry) -> list[Passage]:
    locator, passages = Locator(entry), []
    above: list[SectionInfo] = []
    by_page = entry.structure.get("granularity") == "page"
    for section in entry.sections:
        if (text := entry.text(section)) is None:
            raise DamagedFileError(f"{entry.slug}: {section.path} is missing; restore it from git, or ingest it again")
        above = [*(one for one in above if one.level < section.level), section]
        breaks = {found.end() for found in re.finditer("\n", text)} | {one.offset for one in locator.origins(section)}
        body = Body(section, text, locator, sorted(breaks), any(CITING.fullmatch(one.title) for one in above[-2:]))
        verbatim = section.file is not None or section.cell_start is not None
        if not (verbatim or by_page or section.id in UNTITLED):
            passages.append(Passage("heading", section.heading, body, TITLE_OFFSET))
        passages += _with_contents(_passages(body), section.title)
    return _without_running_heads(passages) if "pages" in entry.source else passages


def _with_contents(passages: Iterator[Passage], title: str) -> Iterator[Passage]:
    """A table of contents runs from its title, which may be a mere line, to the next heading or sentence."""
    within = bool(CONTENTS.fullmatch(title))
    for passage in passages:
        if CONTENTS.fullmatch(passage.text.partition("\n")[0].strip("#*: ")):
            within = True
        elif passage.kind == "heading" or passage.text.endswith("."):
            within = False
        passage.in_contents = within
        yield passage


def _passages(body: Body) -> Iterator[Passage]:
    lines = [found for found in _LINE.finditer(body.text) if found[0]]
    current: Passage | None = None
    end = 0
    for line, kind in zip(lines, _kinds([line[0] for line in lines], body.section), strict=True):
        if current and not (kind == "paragraph" and current.kind in ("paragraph", "item")):
            current.text = body.text[current.offset : end].rstrip()
            yield current
            current = None
        if kind and not current:
            current = Passage(kind, "", body, line.start())
        end = line.end()
    if current:
        current.text = body.text[current.offset : end].rstrip()
        yield current


def _kinds(lines: list[str], section: SectionInfo) -> Iterator[Kind | None]:
    """None for a line that holds none of the document's words."""
    # Elsewhere a fence or an indent shows only that the type is monospaced, not that the text is an example.
    has_examples = section.file.lower().endswith(MARKDOWN) if section.file else section.page_start is None
    fence, in_table = "", False
    last: Kind | None = None
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        marks = _FENCE.match(line)
        in_table = "|" in line and (in_table or bool(_TABLE_RULE.fullmatch(following)))
        kind: Kind | None = "paragraph"
        if marks and has_examples and marks[1].startswith(fence):
            fence, kind = "" if fence else marks[1], None
        elif not line.strip() or _RULE.fullmatch(line) or (section.page_start and _TARGET.fullmatch(line)):
            kind = None
        elif fence or (has_examples and line.startswith(("    ", "\t")) and last in ("code", "paragraph", "heading")):
            kind = "code"
        elif in_table:
            kind = "row"
        elif _HEADING.match(line) or (section.file and _underlines(following, line)):
            kind = "heading"
        elif _ITEM.match(line):
            kind = "item"
        # An indented line under a list item belongs to the list.
        last = last if kind is None or (last == "item" and line[0].isspace()) else kind
        yield kind


def _underlines(rule: str, line: str) -> bool:
    """The `---` that closes front matter, or follows a list, is shorter than the line above it."""
    return bool(_RULE.fullmatch(rule)) and ("=" in rule or len(rule.strip()) >= min(len(line.strip()), 4))


def _without_running_heads(passages: list[Passage]) -> list[Passage]:
    """Ingest takes most of them out. What is left opens or closes over half the pages, and at least three."""
    pages = [list(found) for _, found in groupby(passages, lambda passage: passage.place().page)]
    edges: defaultdict[str, list[Passage]] = defaultdict(list)
    for page in pages:
        for passage in page[:1] + page[1:][-1:]:
            if passage.kind == "paragraph":
                edges[re.sub(r"(?i)(?:page|seite) \d+|^\d+\b", "", passage.text)].append(passage)
    running = {id(one) for same in edges.values() if len(same) > max(2, len(pages) // 2) for one in same[1:]}
    return [passage for passage in passages if id(passage) not in running]
