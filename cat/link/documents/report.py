"""What a run of link:documents tells its caller."""

from collections import Counter
from collections.abc import Container

from msgspec import Struct, field

from cat.entry.links import CITING, Kind
from cat.link.documents.marks import Spot
from cat.link.documents.resolving.link import Link
from rungs.document.blocks import Box


class End(Struct, gc=False):
    entry: str
    file: str
    section: str | None
    page: int | None
    line: int | None
    box: Box | None
    line_text: str


class Reported(Struct, gc=False):
    identifier: str
    """As the defining document writes it."""
    span: str
    kind: Kind
    relation: str
    state: str
    confidence: float
    basis: str
    reason: str
    source: End = field(name="from")
    to: End


class Undefined(Struct, gc=False):
    """Written like a family's members, and defined nowhere."""

    span: str
    source: End = field(name="from")


class Missing(Struct, gc=False):
    """A work that is cited and not in the library. What its references do not tell is empty."""

    title: str
    author: str
    """The first one's surname."""
    year: str
    doi: str
    arxiv: str
    cited_by: list[str]


class Report(Struct):
    gate: float
    libraries: list[str] = []
    entries: int = 0
    entries_read: int = 0
    definitions: int = 0
    families: dict[str, int] = {}
    """How many identifiers are defined with each prefix."""
    waiting: int = 0
    model_requests: int = 0
    model_tokens: int = 0
    links: list[Reported] = []
    undefined: list[Undefined] = []
    missing: list[Missing] = []
    """The most cited first."""
    notes: list[str] = []
    problems: list[str] = []
    """What could not be read or asked. The rest of the run stands."""


def end(spot: Spot, withheld: Container[str]) -> End:
    place, text = spot.line.place, "" if spot.slug in withheld else spot.line.text
    return End(spot.slug, spot.scan.file, place.section, place.page, place.line, place.box, text)


def name(spot: Spot, written: str, withheld: Container[str]) -> str:
    """A withheld entry's codes are given. Its cells, its title and the works that it cites are its text."""
    is_text = spot.scan.tabular or spot.mark.kind in CITING
    return "" if is_text and spot.slug in withheld else written


def reported(link: Link, withheld: Container[str]) -> Reported:
    defined = link.definition.mark
    return Reported(
        name(link.definition, defined.text, withheld),
        name(link.mention, link.spelling.text, withheld),
        link.mention.mark.kind if link.mention.mark.kind in CITING else defined.kind,
        link.relation,
        link.state,
        link.confidence,
        link.basis,
        link.reason,
        end(link.mention, withheld),
        end(link.definition, withheld),
    )


def combined(reports: list[Report]) -> Report:
    """Of several libraries, as one."""
    whole, families = Report(reports[0].gate), Counter[str]()
    for one in reports:
        families.update(one.families)
        for key in set(Report.__struct_fields__) - {"gate", "families"}:
            setattr(whole, key, getattr(whole, key) + getattr(one, key))
    whole.missing.sort(key=lambda work: -len(work.cited_by))
    whole.families = dict(families)
    return whole
