"""An entry's title: the first of its authorities that has one. A guess from page 1 is never among them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePath

import msgspec
from msgspec import Struct

from cat.entry import shapes
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.errors import DamagedFileError
from cat.files import load_json, shown
from rungs.document.characters import one_line
from rungs.facts import Deck, Naming, Paged
from rungs.reading import Reading

CORRECTION = "title-correction.json"

_JUNK = re.compile(
    r"(?:untitled|sans titre|unbenannt|sin título|senza titolo|без названия|无标题|未命名|title|do[ck]ument)[ -]?\d*"
    r"|untitled (?:document|presentation)|no title|unknown|(?:slide|folie|diapositi(?:va|ve)|layout|presentation) ?\d+"
    r"|powerpoint[ -]pr[eä]sentation|pr[eé]senta(?:tion|ción de) powerpoint|.*\bword output"
    r"|(?:microsoft (?:word|powerpoint|excel) -|arxiv:).*"
    r"|.*\.(?:docx?|pptx?|xlsx?|pdf|tex|dvi|indd|odt|rtf|txt|qx[dp]|pmd|cdr|eps|fm|wpd|vsdx?)",
    re.S,
)


class Title(Struct):
    text: str
    source: str
    origin: str | None = None
    """The file and field that it was read from."""


class Proposal(Struct):
    """A printed title that nothing else bears out. It is shown as such until a person confirms it."""

    text: str
    page: int
    basis: str
    """What marks it as the title on that page."""


def resolve(entry: Entry, library: Library) -> Title:
    return next(candidates(entry, library))


def candidates(entry: Entry, library: Library) -> Iterator[Title]:
    """Every usable title, in order of authority. The last is always the slug."""
    metadata: Json = entry.structure.get("metadata") or {}
    if corrected := (metadata.get("title_correction") or {}).get("title"):
        yield Title(corrected, "editorial", "structure.json metadata.title_correction")
    if corrected := entry.shaped(CORRECTION, shapes.Titled).get("title"):
        yield Title(corrected, "editorial", f"{CORRECTION} title")
    yield from _catalogued(entry.slug, library.home)
    if entry.kind == "referenced" and (given := entry.description.get("identity", {}).get("title")):
        yield Title(given, "referenced", "referenced.json identity.title")
    for title in _self_declared(entry, metadata):
        # A printed title may well be the file's name too: that is what bears it out.
        names = ("", "") if title.source == "corroborated" else (entry.source.get("file", ""), entry.slug)
        if not is_junk(title.text, *names):
            yield title
    yield Title(entry.slug, "slug")


def proposal(entry: Entry) -> Proposal | None:
    """None once the entry has a title from any authority."""
    metadata: Json = entry.structure.get("metadata") or {}
    evidence = _evidence(metadata)
    if not (evidence.page and (text := metadata.get("title_raw"))) or entry.title != entry.slug:
        return None
    return Proposal(text, evidence.page, evidence.basis)


def stated(entry: Entry, field: str) -> str | None:
    """The Title or Author in the source's properties, unless the document contradicts it."""
    metadata: Json = entry.structure.get("metadata") or {}
    return None if field in _evidence(metadata).contradicted else (metadata.get("docinfo") or {}).get(field)


def naming_keys(naming: Naming | None) -> Json:
    """For a PDF's `metadata`. Its `title` is set only when a second source agrees."""
    if not naming or not (naming.title or naming.contradicted):
        return {}
    evidence = _Evidence(naming.page if naming.title else None, naming.basis, naming.agrees_with, naming.contradicted)
    keys: Json = {"title_raw": naming.title} if naming.title else {}
    if naming.agrees_with:
        keys |= {"title": naming.title, "title_verified": True, "title_source": "text"}
    return keys | {"title_evidence": msgspec.to_builtins(evidence)}


def own_title(reading: Reading, file_name: str, slug: str) -> str:
    """The title that an entry will have if nobody gives it another."""
    facts = reading.facts
    titles = [reading.title, facts.docinfo.get("Title") if isinstance(facts, Paged | Deck) else None]
    if isinstance(facts, Paged) and (naming := facts.naming):
        titles = [] if "Title" in naming.contradicted else titles
        if naming.title and naming.agrees_with and all(is_junk(title or "", file_name, slug) for title in titles):
            return slug if is_junk(naming.title, "", "") else naming.title
    return next((title for title in titles if title and not is_junk(title, file_name, slug)), slug)


def is_junk(title: str, file_name: str, slug: str) -> bool:
    """Whether a title is a program's default rather than an author's choice."""
    plain = title.strip().casefold()
    if plain.startswith("(") and plain.endswith(")"):
        plain = plain[1:-1].strip()
    own_names = (file_name.casefold(), PurePath(file_name).stem.casefold(), slug.casefold())
    return len(plain) < 3 or not any(map(str.isalpha, plain)) or plain in own_names or bool(_JUNK.fullmatch(plain))


class _Evidence(Struct, omit_defaults=True):
    page: int | None = None
    basis: str = ""
    agrees_with: list[str] = []
    contradicted: dict[str, str] = {}


def _evidence(metadata: Json) -> _Evidence:
    try:
        return msgspec.convert(metadata.get("title_evidence") or {}, _Evidence)
    except msgspec.ValidationError:
        return _Evidence()  # Other tools keep other things there.


def _self_declared(entry: Entry, metadata: Json) -> Iterator[Title]:
    if info := stated(entry, "Title"):
        yield Title(one_line(info), "pdf-info", "structure.json metadata.docinfo.Title")
    if named := metadata.get("title"):
        if entry.structure.get("_schema") != "pdf-structure/v1":
            yield Title(named, "text-heading", "structure.json metadata.title")
        elif metadata.get("title_verified") is True:
            yield Title(named, "corroborated", "structure.json metadata.title")


def _catalogued(slug: str, home: Path) -> Iterator[Title]:
    for title in catalogue_fields(slug, home).get("title", [])[:1]:
        yield Title(title, "dc-record", f"{_reference(slug, home)} dc.title")


class _Value(Struct):
    value: str | int


class _Field(Struct):
    element: str
    values: list[_Value]
    qualifier: str | None = None


class _DublinCore(Struct):
    fields: list[_Field]


def catalogue_fields(slug: str, home: Path) -> dict[str, list[str]]:
    """The values in the entry's Dublin Core record, by names such as `title` and `date.issued`."""
    if not (reference := _reference(slug, home)):
        return {}
    record = (home / reference).resolve()
    try:
        if not record.is_relative_to(home):
            raise ValueError("it lies outside the workspace")
        fields = load_json(record, _DublinCore).fields
    except (OSError, ValueError, DamagedFileError) as error:
        raise DamagedFileError(
            f"{reference}, which {shown(home / 'catalogue' / 'nodes')} names for {slug}, is not a readable Dublin Core "
            f"record ({error}); correct the record or the node's metadataRef"
        ) from None
    found: dict[str, list[str]] = {}
    for field in fields:
        name = f"{field.element}.{field.qualifier}" if field.qualifier else field.element
        found.setdefault(name, []).extend(str(one.value) for one in field.values)
    return found


def _reference(slug: str, home: Path) -> str | None:
    nodes = home / "catalogue" / "nodes"
    return _catalogue(nodes, nodes.stat().st_mtime_ns).get(slug) if nodes.is_dir() else None


@lru_cache(maxsize=4)
def _catalogue(nodes: Path, changed: int) -> dict[str, str]:
    """Each catalogued slug's record. `changed` is only there to retire the cached answer."""
    loaded = (load_json(path, Json) for path in sorted(nodes.glob("*.json"), reverse=True))
    return {
        node["libraryId"]: node["metadataRef"] for node in loaded if node.get("libraryId") and node.get("metadataRef")
    }
