"""One entry's contents, or one of its sections, for reading."""

from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from cat.browse.folding import fold
from cat.browse.links import Links, Reference
from cat.browse.listing import Listed, listed
from cat.browse.places import Places, citation
from cat.browse.texts import DAMAGE, damaged_records, own_heading, with_paths
from cat.entry import narrative
from cat.entry.content import Content
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.library import Library
from cat.entry.slugs import section_key
from cat.entry.withheld import Withheld
from cat.errors import CatError, DamagedFileError
from cat.files import shown
from cat.wording import count
from rungs.document.blocks import Doubt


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
    doubts: list[Doubt]


class Summary(Struct):
    text: str
    status: str


class Section(Struct):
    entry: str
    section: str
    headings: list[str]
    citation: str
    path: Path
    withheld: bool
    summary: Summary | None
    text: str
    subsections: list[Row]
    refers_to: list[Reference]
    referred_to_by: list[Reference]


def contents(library: Library, entry: Entry) -> Contents:
    facts, links = listed(entry), Links(library, entry.slug)
    facts.library, facts.withheld = library.name, Withheld(library).covers(entry)
    try:
        keywords = [one["term"] for one in (entry.json("keywords.json", Json) or {}).get("document", [])]
        rows, note = _tree(entry) or _other_rows(entry), _note(entry)
    except DAMAGE:
        raise DamagedFileError(f"{shown(entry.path)}: {damaged_records(entry)}") from None
    outgoing, incoming = links.refers_to(entry.slug), links.referred_to_by(entry.slug)
    return Contents(facts, note, keywords, rows, outgoing, incoming, Content(entry).doubts)


def _note(entry: Entry) -> str | None:
    if entry.kind == "referenced":
        return f"Its text is not held: {entry.description['withheld']['why']}"
    if (described := narrative.leading(entry.description.get("narrative"))) and described["state"] != "rejected":
        from cat.entry.datasets import status

        return f"Description ({status(entry)}): {described['text']}"
    return entry.structure.get("structure_note")


def _tree(entry: Entry) -> list[Row]:
    places = Places(entry)
    return [
        Row(
            section.id, section.heading, len(path) - 1, str(places.whole(section) or ""), count(section.n_words, "word")
        )
        for section, path in with_paths(entry)
    ]


def _other_rows(entry: Entry) -> list[Row]:
    described = entry.description
    if entry.kind == "archive":
        return [Row(None, one["path"], 0, detail=_size(one.get("bytes"), "byte")) for one in described["entries"]]
    if entry.kind == "referenced":
        outline = described.get("outline", [])
        return [
            Row(None, one["title"], one["level"] - 1, f"p. {one['page']}" if one["page"] else "") for one in outline
        ]
    sheets = described.get("sheets", [])
    return [Row(None, one["name"], 0, _size(one["rows"], "row"), " | ".join(one["headers"])) for one in sheets]


def _size(number: int | None, unit: str) -> str:
    return "" if number is None else count(number, unit)


def section(library: Library, entry: Entry, name: str) -> Section:
    found, links = find_section(entry, name), Links(library, entry.slug)
    if (text := entry.text(found)) is None:
        raise DamagedFileError(f"{shown(entry.path)}/{found.path} is missing; restore it from git, or ingest again")
    position = entry.sections.index(found)
    return Section(
        entry=entry.slug,
        section=found.id,
        headings=list(with_paths(entry))[position][1],
        citation=citation(entry.title, own_heading(found), Places(entry).whole(found)),
        path=entry.path / found.path,
        withheld=Withheld(library).covers(entry),
        summary=_summary(entry, found),
        text=text,
        subsections=_beneath(_tree(entry), position),
        refers_to=[link for link in links.refers_to(entry.slug) if link.source.section == found.id],
        referred_to_by=[link for link in links.referred_to_by(entry.slug) if link.target.section == found.id],
    )


def _beneath(rows: list[Row], position: int) -> list[Row]:
    after = rows[position + 1 :]
    return after[: next((n for n, row in enumerate(after) if row.depth <= rows[position].depth), len(after))]


def _summary(entry: Entry, found: SectionInfo) -> Summary | None:
    if not entry.has("summaries.json"):
        return None
    from cat.entry.summaries import Summaries

    block = Summaries(entry).of(found)
    return Summary(block.narrative["text"], block.status) if block.narrative and block.status != "rejected" else None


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
