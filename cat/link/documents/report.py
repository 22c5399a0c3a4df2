"""What a run of link:documents tells its caller."""

from collections import Counter

from msgspec import Struct, field

from cat.entry.links import Kind
from cat.link.documents.marks import Spot
from cat.link.documents.resolving.link import Link
from rungs.reading import Box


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


class Report(Struct):
    gate: float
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
    notes: list[str] = []
    problems: list[str] = []
    """What could not be read or asked. The rest of the run stands."""


def end(spot: Spot) -> End:
    place = spot.line.place
    return End(spot.slug, spot.scan.file, place.section, place.page, place.line, place.box, spot.line.text)


def reported(link: Link) -> Reported:
    defined = link.definition.mark
    return Reported(
        defined.text,
        link.spelling.text,
        defined.kind,
        link.relation,
        link.state,
        link.confidence,
        link.basis,
        link.reason,
        end(link.mention),
        end(link.definition),
    )


def combined(reports: list[Report]) -> Report:
    """Of several libraries, as one."""
    whole, families = Report(reports[0].gate), Counter[str]()
    for one in reports:
        families.update(one.families)
        for name in set(Report.__struct_fields__) - {"gate", "families"}:
            setattr(whole, name, getattr(whole, name) + getattr(one, name))
    whole.families = dict(families)
    return whole
