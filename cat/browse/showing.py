"""One entry's contents, or one of its sections, for reading."""

from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

from msgspec import Struct

from cat.browse.folding import fold
from cat.browse.links import Links, Reference
from cat.browse.listing import Listed, listed
from cat.browse.paged_text import PagedText
from cat.browse.places import Places, citation
from cat.browse.reading import Text, Window
from cat.browse.records import Described, Sheet, described
from cat.browse.texts import own_heading, with_paths
from cat.entry.content import Content
from cat.entry.entry import Entry, SectionInfo
from cat.entry.library import Library
from cat.entry.slugs import section_key
from cat.entry.status import Status
from cat.errors import CatError, DamagedFileError
from cat.files import shown
from cat.wording import count
from rungs.document.blocks import Doubt
from rungs.reading import Unread


class Row(Struct):
    """A section, a sheet, an archive's member, or a clause of a referenced source."""

    id: str | None
    heading: str
    depth: int
    place: str = ""
    detail: str = ""


class Contents(Struct):
    entry: Listed
    note: str | None
    keywords: list[str]
    rows: list[Row]
    refers_to: list[Reference]
    referred_to_by: list[Reference]
    cites: list[Reference]
    cited_by: list[Reference]
    doubts: list[Doubt]
    unread: list[Unread]


class Summary(Struct, omit_defaults=True):
    text: str
    status: str
    in_bulk: bool = False


class Section(Text, kw_only=True):
    kind: Literal["section"] = "section"
    section: str
    headings: list[str]
    path: Path
    summary: Summary | None
    subsections: list[Row]
    refers_to: list[Reference]
    referred_to_by: list[Reference]
    cites: list[Reference]
    cited_by: list[Reference]


class _Keyword(Struct):
    term: str


class _Keywords(Struct):
    document: list[_Keyword] = []


def contents(library: Library, entry: Entry, status: Status) -> Contents:
    facts, links, record = listed(entry), Links(library, entry.slug), described(entry)
    facts.library, facts.withheld, facts.source_state = library.name, status.withheld, status.source
    keywords = entry.json("keywords.json", _Keywords) or _Keywords()
    return Contents(
        entry=facts,
        note=_note(entry, record),
        keywords=[one.term for one in keywords.document],
        rows=_tree(entry) or _other_rows(record),
        refers_to=links.refers_to(entry.slug),
        referred_to_by=links.referred_to_by(entry.slug),
        cites=links.cites(entry.slug),
        cited_by=links.cited_by(entry.slug),
        doubts=Content(entry).doubts,
        unread=entry.record.unread if entry.record else [],
    )


def _note(entry: Entry, record: Described) -> str | None:
    if record.withheld:
        return f"Its text is not held: {record.withheld.why}"
    if entry.kind == "tabular":
        from cat.entry import datasets, narrative, sidecars

        written = narrative.leading((sidecars.load(entry, entry.marker or "") or {}).get("narrative"))
        if written and written["state"] != "rejected":
            state = "stale" if datasets.is_stale(entry, written) else narrative.standing(written)
            return f"Description ({state}): {written['text']}"
    return record.structure_note


def _tree(entry: Entry) -> list[Row]:
    places = Places(entry)
    return [
        Row(
            section.id, section.heading, len(path) - 1, str(places.whole(section) or ""), count(section.n_words, "word")
        )
        for section, path in with_paths(entry)
    ]


def _other_rows(record: Described) -> list[Row]:
    return [
        *(Row(None, member.path, 0, detail=_size(member.bytes, "byte")) for member in record.entries),
        *(Row(None, one.title, one.level - 1, f"p. {one.page}" if one.page else "") for one in record.outline),
        *(row for sheet in record.sheets for row in _sheet_rows(sheet)),
    ]


def _sheet_rows(sheet: Sheet) -> list[Row]:
    tables = [Row(None, one.range, 1, _size(one.rows, "row"), " | ".join(one.headers)) for one in sheet.tables]
    return [Row(None, sheet.name, 0, _size(sheet.rows, "row"), "" if tables else " | ".join(sheet.headers)), *tables]


def _size(number: int | None, unit: str) -> str:
    return "" if number is None else count(number, unit)


def section(library: Library, entry: Entry, name: str, window: Window, status: Status) -> Section:
    found, links, places = find_section(entry, name), Links(library, entry.slug), Places(entry)
    if not entry.has(found.path):
        raise DamagedFileError(f"{shown(entry.path)}/{found.path} is missing; restore it from git, or ingest again")
    position = entry.sections.index(found)
    answer = Section(
        entry=entry.slug,
        section=found.id,
        headings=list(with_paths(entry))[position][1],
        citation=citation(entry.title, own_heading(found), places.whole(found)),
        path=entry.path / found.path,
        summary=_summary(entry, found),
        subsections=_beneath(_tree(entry), position),
        refers_to=[link for link in links.refers_to(entry.slug) if link.source.section == found.id],
        referred_to_by=[link for link in links.referred_to_by(entry.slug) if link.target.section == found.id],
        cites=[link for link in links.cites(entry.slug) if link.source.section == found.id],
        cited_by=[link for link in links.cited_by(entry.slug) if link.target.section == found.id],
    )
    answer.fill(PagedText.of_section(Content(entry), found), places.labels, window, status)
    if found.page_start is None:
        answer.page_turns = []
    return answer


def _beneath(rows: list[Row], position: int) -> list[Row]:
    after = rows[position + 1 :]
    return after[: next((n for n, row in enumerate(after) if row.depth <= rows[position].depth), len(after))]


def _summary(entry: Entry, found: SectionInfo) -> Summary | None:
    if not entry.has("summaries.json"):
        return None
    from cat.entry.narrative import in_bulk
    from cat.entry.summaries import Summaries

    block = Summaries(entry).of(found)
    if not block.narrative or block.status == "rejected":
        return None
    return Summary(block.narrative["text"], block.status, in_bulk(block.narrative))


def has_section(entry: Entry, name: str) -> bool:
    """Whether that is the very id or heading of one."""
    words = fold(name).split()
    return any(name == one.id or words == fold(one.heading).split() for one in entry.sections)


def find_section(entry: Entry, name: str) -> SectionInfo:
    """By id, by the start of one, by number or by title. A name that fits several is refused."""
    words = fold(name).split()
    tests: list[Callable[[SectionInfo], bool]] = [
        lambda one: name in (one.id, section_key(one.id)) or name.endswith(one.path),
        lambda one: name.rstrip(".") == (one.number or "").rstrip(".") != "",
        lambda one: bool(words) and words in (fold(one.heading).split(), fold(one.title).split()),
        lambda one: one.id.startswith(f"{name}-") or (name.isdecimal() and one.id == f"page-{name:0>3}"),
        lambda one: bool(words) and f" {' '.join(words)}" in f" {' '.join(fold(one.heading).split())}",
    ]
    fitting = next(filter(None, ([one for one in entry.sections if test(one)] for test in tests)), [])
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        ids = ", ".join(one.id for one in fitting[:5]) + (" and more" if len(fitting) > 5 else "")
        raise CatError(f"{entry.slug}: {name!r} fits {len(fitting)} sections ({ids}); give one's id")
    close = get_close_matches(name, [one.id for one in entry.sections], 1)
    hint = "".join(f" (did you mean {match}?)" for match in close)
    raise CatError(f"{entry.slug} has no section {name!r}{hint}; `cat library:show {entry.slug}` lists them")
