"""An entry's blocks as headings, paragraphs, list items, table rows and examples, each able to say where it stands."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from cat.entry.content import Content
from cat.entry.entry import UNTITLED, Entry, SectionInfo
from cat.errors import DamagedFileError
from cat.link.documents.marks import Place
from cat.link.documents.vocabulary import CITING, CONTENTS
from rungs.document import blocks
from rungs.document.marking import plain, with_marks
from rungs.lexicon import BULLETS, PAGE_WORD

Kind = Literal["heading", "paragraph", "item", "row", "note", "example"]

QUOTED = 300
"""The most characters of a line that are kept as evidence."""
MARKDOWN = (".md", ".markdown", ".mdx")
_KINDS: dict[str, Kind] = {
    "heading": "heading",
    "list-item": "item",
    "footnote": "note",
    "comment": "note",
    "figure": "example",
    "code": "example",
}
_NOT_WORDS = ("math", "sup", "sub", "struck")
_LINK_TARGET = re.compile(r"Link: \S+")
_TYPED_MARKER = rf"(?:[-*+{BULLETS}]|\d{{1,3}}[.)])(?=[ \t])"
_TYPED_RULE = r"(?:[-=~^*+#]{3,}|\|[-=|: ]+)[ \t]*$"
_TYPED = re.compile(
    rf"""^(?:[ \t]*{_TYPED_RULE}
        |(?:\#{{1,6}}|={{2,6}})[ ](?P<heading>.+)
        |[ ]*(?P<underlined>\S.*)\n[ ]*(?:={{3,}}|[-~^]{{4,}})[ ]*$
        |[ ]*\|(?P<row>.+)
        |[ \t]*(?P<marker>{_TYPED_MARKER})?[ \t]*
            (?P<text>\S.*(?:\n[ \t]*+(?!{_TYPED_MARKER}|{_TYPED_RULE}|\|)\S.*)*+)
    )""",
    re.MULTILINE | re.VERBOSE,
)
"""The parts of plain text, which an entry holds as one block."""


class Placed:
    """A block in its section."""

    def __init__(self, content: Content, section: SectionInfo, block: blocks.AnyBlock, is_title: bool = False) -> None:
        self.content, self.section, self.block, self._is_title = content, section, block, is_title

    @cached_property
    def breaks(self) -> list[int]:
        """Where each line begins, as it was printed or typed."""
        typed = {found.end() for found in re.finditer("\n", self.block.text)}
        return sorted(typed | {origin.offset for origin in self.block.origins})

    def place(self, offset: int) -> Place:
        origins = self.block.origins
        before = bisect_right(origins, offset, key=lambda origin: origin.offset)
        # Asked for the offset itself, the locator counts the lines up to it each time, which is slow in a long file.
        start = origins[before - 1].offset if before else offset
        if self._is_title:
            found = self.content.locator.heading(self.section)
        else:
            found = self.content.locate(self.section, self.block, start)
        if found.line is not None and found.box is None:
            found.line += bisect_right(self.breaks, offset) - bisect_right(self.breaks, start)
        return Place(self.section.id, None if found.page_end else found.page, found.line, found.box)


class Passage(Struct, gc=False):
    kind: Kind
    text: str
    """With spaces in place of formulas, scripts and struck words. A row has tabs between its cells."""
    within: Placed
    offset: int = 0
    marker: str = ""
    citing: bool = False
    """Whether it is part of a list of references."""
    in_contents: bool = False

    def line_starts(self) -> list[int]:
        breaks = self.within.breaks
        inner = breaks[bisect_right(breaks, self.offset) : bisect_right(breaks, self.offset + len(self.text) - 1)]
        return [0, *(at - self.offset for at in inner)]

    def lines(self) -> list[range]:
        starts = self.line_starts()
        return list(map(range, starts, [*starts[1:], len(self.text)]))

    def place(self, at: int = 0) -> Place:
        return self.within.place(self.offset + at)

    def marks(self, *kinds: blocks.MarkKind) -> Iterator[blocks.Mark]:
        for mark in self._marks(0, len(self.text)):
            if mark.kind in kinds:
                yield blocks.Mark(mark.kind, mark.start - self.offset, mark.end - self.offset, mark.target)

    def _marks(self, start: int, end: int) -> list[blocks.Mark]:
        """Those that begin in a stretch or shortly before it. A long table or paragraph may have thousands."""
        marks, key = self.within.block.marks, attrgetter("start")
        first = bisect_left(marks, self.offset + max(0, start - QUOTED), key=key)
        return marks[first : bisect_left(marks, self.offset + end, key=key)]

    def is_marked(self, kind: blocks.MarkKind, at: int) -> bool:
        return any(mark.kind == kind and self.offset + at < mark.end for mark in self._marks(at, at + 1))

    def shown(self, start: int, end: int) -> str:
        text = plain(
            with_marks(self.within.block.text, self._marks(start, end), self.offset + start, self.offset + end)
        )
        return " ".join((text.replace("\t", " | ") if self.kind == "row" else text).split())

    def quote(self, starts: list[int], start: int, end: int) -> str:
        """The line that holds a span, or the two that it runs over."""
        following = bisect_right(starts, end - 1)
        first = starts[bisect_right(starts, start) - 1]
        last = starts[following] if following < len(starts) else len(self.text)
        opening, closing = around(first, last, start, end)
        return "…" * (opening > first) + self.shown(opening, closing) + "…" * (closing < last)


def around(first: int, last: int, start: int, end: int) -> tuple[int, int]:
    """As much of a line as is quoted for a span in it."""
    opening = max(first, min(start - QUOTED // 3, last - QUOTED))
    return opening, min(last, max(end, opening + QUOTED))


def read(entry: Entry) -> list[Passage]:
    content, passages = Content(entry), []
    above: list[SectionInfo] = []
    by_page = entry.structure.get("granularity") == "page"
    for section in entry.sections:
        if (text := entry.text(section)) is None:
            raise DamagedFileError(f"{entry.slug}: {section.path} is missing; restore it from git, or ingest it again")
        if section.page_start and section.title.casefold() == "index":
            continue
        above = [*(one for one in above if one.level < section.level), section]
        found = [one for block in content.blocks(section, text) for one in _parts(Placed(content, section, block))]
        if not (section.file is not None or section.cell_start is not None or by_page or section.id in UNTITLED):
            title = Placed(content, section, blocks.Heading(section.heading), is_title=True)
            found.insert(0, Passage("heading", section.heading, title))
        citing, in_contents = any(CITING.fullmatch(one.title) for one in above[-2:]), False
        for passage in found:
            # A table of contents runs from its title, which may be a mere line, to the next heading or sentence.
            ended = passage.kind == "heading" or passage.text.endswith(".")
            in_contents = bool(CONTENTS.fullmatch(passage.text.partition("\n")[0])) or (in_contents and not ended)
            passage.citing, passage.in_contents = citing, in_contents
        passages += found
    return _without_running_heads(passages) if "pages" in entry.source else passages


def _parts(within: Placed) -> Iterator[Passage]:
    block, section, text = within.block, within.section, within.block.text
    if hidden := [mark for mark in block.marks if mark.kind in _NOT_WORDS]:
        characters = list(text)
        for mark in hidden:
            characters[mark.start : mark.end] = " " * len(characters[mark.start : mark.end])
        text = "".join(characters)
    # Elsewhere a block of code shows only that the type is monospaced, not that the text is an example.
    has_examples = section.file.lower().endswith(MARKDOWN) if section.file else section.page_start is None
    # Front matter is no example either, nor is a file without headings, which an entry holds as one block.
    opens = isinstance(block, blocks.Code) and block.language in ("yaml", "text") and block.span and not block.span[0]
    if isinstance(block, blocks.Table):
        yield from (Passage("row", row[0], within, row.start()) for row in re.finditer(".+", text))
    elif isinstance(block, blocks.Code) and ((opens and section.file) or not has_examples):
        yield from _typed(within)
    elif not isinstance(block, blocks.Formula) and not (section.page_start and _LINK_TARGET.fullmatch(text)):
        marker = block.marker if isinstance(block, blocks.ListItem) else ""
        yield Passage(_KINDS.get(block.kind, "paragraph"), text, within, marker=marker)


def _typed(within: Placed) -> Iterator[Passage]:
    text, in_txt = within.block.text, (within.section.file or "").endswith(".txt")
    for found in _TYPED.finditer(text):
        if not (group := found.lastgroup):
            continue
        start, words, marker = found.start(group), found[group].rstrip(), found["marker"] or ""
        apart = text[max(0, found.start() - 2) : found.start()] in ("", "\n\n") and text.startswith("\n\n", found.end())
        if group == "row":
            yield Passage("row", words.removesuffix("|").replace("|", "\t"), within, start)
        elif group != "text":
            yield Passage("heading", words, within, start)
        elif in_txt and apart and marker[:1].isdigit() and "\n" not in words and words[-1] not in ".,:":
            yield Passage("heading", found[0].strip(), within, found.start("marker"))
        else:
            yield Passage("item" if marker else "paragraph", words, within, start, marker)


def _without_running_heads(passages: list[Passage]) -> list[Passage]:
    """Ingest takes most of them out. What is left opens or closes over half the pages, and at least three."""
    pages = [list(found) for _, found in groupby(passages, lambda passage: passage.place().page)]
    edges: defaultdict[str, list[Passage]] = defaultdict(list)
    for page in pages:
        for passage in page[:1] + page[1:][-1:]:
            if passage.kind == "paragraph":
                edges[re.sub(rf"{PAGE_WORD} \d+|^\d+\b", "", passage.text)].append(passage)
    running = {id(one) for same in edges.values() if len(same) > max(2, len(pages) // 2) for one in same[1:]}
    return [passage for passage in passages if id(passage) not in running]
