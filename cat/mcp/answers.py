"""What the tools answer. An agent pays for every character, so a field that says nothing is left out."""

from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, Field

from cat.entry.slugs import section_key
from cat.entry.status import Status

if TYPE_CHECKING:
    from cat.api import results
    from cat.entry.locations import Location
    from rungs.document.blocks import Doubt

MOST_DOUBTS = 12


def doubt_lines(doubts: "list[Doubt]") -> list[str]:
    lines = (f"{one.kind}{f', page {one.page}' if one.page else ''}: {one.reason}" for one in doubts)
    return first_few(list(dict.fromkeys(lines)))


def numbered_doubts(doubts: "list[Doubt]") -> list[str]:
    """With the names that `read` and `picture` take."""
    return first_few([f"doubt {number}: {doubt_lines([one])[0]}" for number, one in enumerate(doubts, 1)])


def first_few(lines: list[str], most: int = MOST_DOUBTS) -> list[str]:
    return lines[:most] + [f"and {len(lines) - most} more"] * (len(lines) > most)


class Cited(BaseModel):
    entry: str
    citation: str
    section: str | None = None
    page: int | None = Field(default=None, description="The PDF's page or the slide, as `read` and `picture` take it.")
    sheet: str | None = None
    row: int | None = None
    status: list[str] = Field(default=[], description="withheld, out of date or source gone.")
    doubts: list[str] = Field(default=[], description="Why this text may have been misread; check it in a picture.")


def _cited(found: "results.Hit | results.Place") -> dict[str, Any]:
    at: Location | None = found.location
    return {
        "entry": found.entry,
        "citation": found.citation,
        "section": found.section and section_key(found.section),
        "page": at.page if at and at.unit in ("page", "slide") else None,
        "sheet": at and at.sheet,
        "row": at.line if at and at.unit == "row" else None,
        "status": Status(found.withheld, found.source_state).labels,
        "doubts": doubt_lines(found.doubts),
    }


class Hit(Cited):
    snippet: str = ""
    kind: str = Field(
        default="section", description="A summary or description is about the source, and is not its words."
    )
    state: str | None = None
    table_header: str | None = None
    partial: bool = Field(default=False, description="It lacks some of the query's words.")
    count: int = Field(default=1, description="How often the words stand in the passage.")

    @classmethod
    def of(cls, hit: "results.Hit") -> Self:
        state = f"{hit.state} in bulk" if hit.in_bulk else hit.state
        own = {"snippet": hit.snippet, "kind": hit.kind, "state": state, "table_header": hit.table_header}
        return cls.model_validate(
            _cited(hit) | own | {"partial": hit.partial, "count": 1 if hit.partial else hit.count}
        )


class Hits(BaseModel):
    hits: list[Hit]
    total: int | None = Field(default=None, description="How many passages have every word.")
    more: bool = False
    notes: list[str] = []


class Text(BaseModel):
    citation: str
    text: str
    status: list[str] = []
    doubts: list[str] = []
    subsections: list[str] = []
    next: int | None = Field(default=None, description="The text was cut; give this as `start` to go on.")
    length: int | None = None
    note: str | None = None

    @classmethod
    def of(cls, answer: "results.Section | results.Excerpt") -> Self:
        return cls(
            citation=answer.citation,
            text=answer.with_page_marks(),
            status=Status(answer.withheld, answer.source_state).labels,
            doubts=doubt_lines(answer.doubts),
            subsections=[row_line(row) for row in answer.subsections] if answer.kind == "section" else [],
            next=answer.next,
            length=None if answer.next is None else answer.length,
            note=answer.note,
        )


class Place(Cited):
    text: str = Field(description="The source's own words.")
    line: int | None = None
    box: tuple[float, float, float, float] | None = None

    @classmethod
    def of(cls, place: "results.Place") -> Self:
        at = place.location
        return cls.model_validate(_cited(place) | {"text": place.text, "line": at and at.line, "box": at and at.box})


class Difference(BaseModel):
    quoted: str
    source: str


class Check(BaseModel):
    found: bool
    places: list[Place] = []
    more: bool = False
    nearest: Place | None = None
    differences: list[Difference] = []
    notes: list[str] = []


class Listed(BaseModel):
    entry: str
    title: str | None = None
    proposed_title: str | None = Field(
        default=None, description="Printed on the document, and not confirmed as its title."
    )
    kind: str = "paged"
    counts: dict[str, int] = {}
    status: list[str] = []

    @classmethod
    def of(cls, row: "results.Listed", several_libraries: bool = False) -> Self:
        return cls(
            entry=f"{row.library}/{row.slug}" if several_libraries else row.slug,
            title=None if row.title == row.slug else row.title,
            proposed_title=None if row.withheld else row.proposed_title,
            kind=row.kind,
            counts={name: number for name, number in row.counts.items() if name != "words"},
            status=[*Status(row.withheld, row.source_state).labels, *filter(None, [row.problem])],
        )


class Contents(BaseModel):
    entries: list[Listed]
    parts: list[str] = Field(
        default=[], description="The entry's sections as `[name] heading (place)`, or its sheets or files."
    )
    doubts: list[str] = []
    unread: list[str] = Field(default=[], description="Parts of the source that the library lacks, and why.")
    next: int | None = Field(default=None, description="The list was cut; give this as `start` to go on.")
    note: str | None = None


def row_line(row: "results.Row") -> str:
    about = row.place if row.id else ", ".join(filter(None, [row.place, row.detail]))
    parts = [row.id and f"[{section_key(row.id)}]", " ".join(row.heading.split()), about and f"({about})"]
    return " " * row.depth + " ".join(filter(None, parts))


class Queue(BaseModel):
    tasks: list[dict[str, Any]]
    notes: list[str] = []


class DraftArguments(BaseModel):
    source_hash: str
    text: str | None = None
    block: str | None = Field(default=None, description="For a summary.")
    entry: str | None = Field(default=None, description="For all but a summary.")
    image: str | None = None
    role: str | None = Field(default=None, description="For an image: figure, logo, decorative or page-scan.")
    saw: str | None = Field(default=None, description="For an image: what you saw, in a few words.")
    basis: str | None = Field(default=None, description="For a title or licence: the document's words that show it.")


class Recorded(BaseModel):
    recorded: int
    state: str
