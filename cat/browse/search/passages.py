"""Everything in an entry that a search can find, cut into passages that each lie on one page."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, chain, islice, pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cat.browse import labels
from cat.browse.folding import fold
from cat.browse.labels import Label
from cat.browse.pieces import pieces
from cat.browse.places import Places, page_turns
from cat.browse.plain import BETWEEN_BLOCKS, PlainText, joined, plain
from cat.browse.records import Described, described
from cat.browse.texts import holds_heading, own_heading, source_text, with_paths
from cat.entry.content import Content
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.locations import TITLE_OFFSET, Location
from rungs.document.blocks import AnyBlock, Heading, Table

LONGEST = 5000
"""About a full page. Words further apart than this have little to do with each other."""
SEAM = 300
"""How far a quotation may reach on either side of a cut through a paragraph."""
FEWEST_CONTENTS_LINES = 5

Kind = Literal["title", "section", "caption", "summary", "description", "headers", "row", "member", "outline"]

_CONTENTS = re.compile(r"(?:table of )?contents|index|list of (?:figures|tables)", re.IGNORECASE)
_LEADER = re.compile(r"(?:\. ?){4} ?\d")


class Passage(Struct, gc=False, omit_defaults=True):
    kind: Kind
    body: PlainText
    opening: int = 0
    """The length of the heading with which the text begins."""
    above: str = ""
    """The headings straight above its own, which have no text but this."""
    context: str = ""
    """The other headings over it, and the caption and head of a table that it continues."""
    onward: str = ""
    """How its last paragraph or sentence goes on in the next passage."""
    labels: list[Label] = []
    tables: list[tuple[int, int, str]] = []
    """The start and end of each table's rows, and its head."""
    minor: bool = False
    """A bare heading, a contents page or a title, which only points to text."""
    section: str | None = None
    heading: str | None = None
    cited_heading: str | None = None
    """Empty where ingest made the heading up."""
    location: Location | None = None
    state: str | None = None
    """For what somebody wrote about the source: draft, confirmed or stale."""
    in_bulk: bool = False

    def locate(self, offset: int) -> Location | None:
        origin = self.body.origin_at(offset)
        if origin is None or self.location is None or self.location.unit == "section":
            return self.location
        return replace(self.location, line=origin.line, box=origin.box)


def passages(entry: Entry) -> list[Passage]:
    """The title comes first, and then the text in reading order. A dataset's rows are in `rows.py`."""
    return list(each_passage(entry))


def each_passage(entry: Entry) -> Iterator[Passage]:
    """The same, without holding them all, unless the entry lists captions that must be looked for in them."""
    record, places = described(entry), Places(entry)
    facts = [value for key, value in record.identity.items() if key != "title" and isinstance(value, str)]
    identity = " · ".join([*facts, entry.source.get("file") or entry.slug])
    title = Passage("title", PlainText(f"{entry.title}\n{identity}"), len(entry.title), minor=True)
    rest = _Sections(entry, places).passages()
    text = list(rest) if record.figures else []
    captions = list(_captions(record, text, places))
    return chain([title], text, rest, captions, _listed(record, places), _written(entry, places))


class _Sections:
    def __init__(self, entry: Entry, places: Places) -> None:
        self._entry, self._places, self._content = entry, places, Content(entry)
        self._titles = {_without_numbers(section.title) for section in entry.sections} - {""}

    def passages(self) -> Iterator[Passage]:
        bare: list[str] = []
        for section, path in with_paths(self._entry):
            rest = self._section(section, path[:-1])
            if not (found := list(islice(rest, 2))):
                continue
            first, bare = found[0], [heading for heading in bare if heading in path[:-1]]
            if first.opening < len(first.body.text) or len(found) > 1:
                opener = first if first.opening < len(first.body.text) else found[1]
                opener.above, bare = "\n".join([*bare, "" if opener is first else first.body.text]).strip(), []
            else:
                bare.append(section.heading)
            yield from chain(found, rest)

    def _section(self, section: SectionInfo, parents: list[str]) -> Iterator[Passage]:
        stretches = self._content.stretches(section, source_text(self._entry, section))
        yield from self._cut(section, parents, self._headed(section, next(stretches)), opens=True)
        for blocks in stretches:
            yield from self._cut(section, parents, blocks, opens=False)

    def _cut(self, section: SectionInfo, parents: list[str], blocks: list[AnyBlock], opens: bool) -> Iterator[Passage]:
        heading = own_heading(section)
        parts = list(map(plain, blocks))
        starts = [0, *accumulate(len(part.text) + len(BETWEEN_BLOCKS) for part in parts)]
        whole = joined(parts)
        opening = len(parts[0].text) if opens and heading and isinstance(blocks[0], Heading) else 0
        for start, end, body in _stretches(whole):
            first, last = bisect_right(starts, start) - 1, bisect_left(starts, end)
            passage = Passage("section", body, max(min(opening, end) - start, 0), section=section.id)
            passage.heading, passage.cited_heading = section.heading, heading
            passage.location = self._content.locator.among(body.origins, section, body.text, 0)
            if end < starts[last] - len(BETWEEN_BLOCKS) or body.text[-1] not in ".?!。":
                passage.onward = whole.text[end : end + SEAM]
            context = [*parents, heading] if start or not opens else list(parents)
            for block, at in zip(blocks[first:last], starts[first:last], strict=True):
                passage.labels += labels.of_block(block) if at >= start else []
                if isinstance(block, Table) and block.header_rows:
                    head = block.text[: block.text.find("\n")]
                    passage.tables.append((at + len(head) - start, at + len(block.text) - start, head))
                    context += [block.caption or "", head] if at < start else []
            if opens and not start and section.number and not self._entry.is_deck:
                kinds = ("appendix", "annex") if section.number.isalpha() else ("chapter",)
                passage.labels += [Label(kind, section.number.lower()) for kind in (*kinds, "section")]
            passage.labels += self._page_labels(passage.location)
            passage.context = "\n".join(context)
            passage.minor = (passage.opening == len(body.text) and not self._entry.is_deck) or self._is_contents(
                passage
            )
            yield passage

    def _headed(self, section: SectionInfo, blocks: list[AnyBlock]) -> list[AnyBlock]:
        """The section's blocks, led by its heading whether or not its file holds that."""
        if not (heading := own_heading(section)) or holds_heading(section, blocks):
            return blocks
        placed = [one for one in self._content.locator.origins(section) if one.offset == TITLE_OFFSET]
        return [Heading(heading, origins=[replace(one, offset=0) for one in placed[:1]]), *blocks]

    def _page_labels(self, location: Location) -> list[Label]:
        if location.unit not in ("page", "slide") or location.page_end:
            return []
        ends = [
            name for name, page in (("first", 1), ("last", self._entry.source.get("pages"))) if page == location.page
        ]
        return [
            Label("page", name.lower()) for name in dict.fromkeys([str(location.page), location.label, *ends]) if name
        ]

    def _is_contents(self, passage: Passage) -> bool:
        text = passage.body.text
        if passage.opening and _CONTENTS.fullmatch(text, 0, passage.opening):
            return True
        if ".." in text.replace(" ", "") and len(_LEADER.findall(text)) >= FEWEST_CONTENTS_LINES:
            return True
        lines = list(filter(None, text.split("\n")))
        numbered = [line for line in lines if line[-1].isdigit()]
        if len(numbered) < max(FEWEST_CONTENTS_LINES, len(lines) / 2):
            return False
        return sum(_without_numbers(line) in self._titles for line in numbered) >= max(3, len(numbered) / 3)


def _stretches(whole: PlainText) -> Iterator[tuple[int, int, PlainText]]:
    """The start, end and content of each stretch that lies on one page and is not too long."""
    turns = [origin.offset for origin in page_turns(whole.origins)[1:]]
    for page_start, page_end in pairwise([0, *turns, len(whole.text)]):
        for first, last in pieces(whole.text[page_start:page_end], LONGEST):
            yield page_start + first, page_start + last, whole.between(page_start + first, page_start + last)


def _without_numbers(line: str) -> str:
    return " ".join(word for word in fold(line).split() if word.isalpha())


def _captions(record: Described, text: list[Passage], places: Places) -> Iterator[Passage]:
    """Most captions stand in a section's text, and are found there."""
    by_page: dict[int | None, list[Passage]] = {}
    for passage in text if record.figures else ():
        first, last = (passage.location.page, passage.location.page_end) if passage.location else (None, None)
        for page in range(first, (last or first) + 1) if first else ():
            by_page.setdefault(page, []).append(passage)
    for caption in record.figures:
        label, on_page = Label(caption.kind, caption.number.lower()), by_page.get(caption.page, [])
        if any(label in passage.labels for passage in on_page):
            continue
        if holder := next((one for one in on_page if caption.title in one.body.text.replace("\n", " ")), None):
            holder.labels.append(label)
        else:
            yield Passage("caption", PlainText(str(caption)), labels=[label], location=places.page(caption.page))


def _listed(record: Described, places: Places) -> Iterator[Passage]:
    for sheet in record.sheets:
        headers = [table.headers for table in sheet.tables] or [sheet.headers]
        text = PlainText("\n".join([sheet.name, *map(" | ".join, headers)]))
        yield Passage("headers", text, len(sheet.name), heading=sheet.name, cited_heading=sheet.name)
    for member in record.entries:
        yield Passage("member", PlainText(member.path))
    for clause in record.outline:
        yield Passage("outline", PlainText(clause.title), location=places.page(clause.page) if clause.page else None)


def _written(entry: Entry, places: Places) -> Iterator[Passage]:
    """Summaries and descriptions, unless a person has rejected them."""
    from cat.entry import datasets, narrative
    from cat.entry.pictures import Pictures
    from cat.entry.summaries import Summaries

    def standing(holder: Json) -> list[Json]:
        return [one for one in narrative.written(holder.get("narrative")) if one["state"] != "rejected"]

    summaries = Summaries(entry)
    for section in entry.sections if summaries.records else ():
        for one in standing(summaries.records.get(entry.prose_block(section), {})):
            yield Passage(
                "summary",
                PlainText(one["text"]),
                section=section.id,
                heading=section.heading,
                cited_heading=own_heading(section),
                location=places.whole(section),
                state="stale" if summaries.of(section).status == "stale" else one["state"],
                in_bulk=narrative.in_bulk(one),
            )
    pictures = Pictures(entry)
    for key, row in (pictures.placed | pictures.described_drawings).items():
        for one in standing(row):
            location = places.page(pictures.page(key))
            yield Passage(
                "description",
                PlainText(one["text"]),
                location=location,
                state=one["state"],
                in_bulk=narrative.in_bulk(one),
            )
    for one in standing(entry.description):
        state = "stale" if datasets.is_stale(entry, one) else one["state"]
        yield Passage("description", PlainText(one["text"]), state=state, in_bulk=narrative.in_bulk(one))
