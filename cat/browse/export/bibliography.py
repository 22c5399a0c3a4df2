"""What is recorded of each work, as CSL-JSON or BibTeX. What is not recorded is left out, and never guessed."""

import re
from collections.abc import Iterable

from msgspec import Struct

from cat.entry import title
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.files import dump_json

_ISO_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T.*)?")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_TEX = str.maketrans(
    {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    # BibTeX counts braces even after a backslash.
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    | {sign: f"\\{sign}" for sign in "&%$#_"}
)
_NOT_IN_ADDRESS = re.compile(r"[{}\\\s]")


class Work(Struct):
    key: str
    title: str | None
    authors: list[str]
    """As recorded. Splitting one into given and family names would be a guess."""
    date: str | None
    publisher: str | None
    version: str | None
    number: str | None
    doi: str | None
    arxiv: str | None
    url: str | None
    note: str | None


def work(library: Library, entry: Entry) -> Work:
    """A file's creation date is not its date of publication, and is not used."""
    metadata, identity = entry.structure.get("metadata") or {}, entry.description.get("identity") or {}
    arxiv, catalogued = metadata.get("arxiv") or {}, title.catalogue_fields(entry.slug, library.home)
    upstream = ((entry.description.get("materialization") or {}).get("provenance") or {}).get("upstream") or {}

    def first(*values: object) -> str | None:
        return next((" ".join(value.split()) for value in values if isinstance(value, str) and value.strip()), None)

    named = first(metadata.get("authors_raw"), title.stated(entry, "Author"))
    has_title = entry.title != entry.slug
    return Work(
        key=entry.slug,
        title=first(entry.title) if has_title else None,
        authors=catalogued.get("contributor.author") or catalogued.get("creator") or _apart(named),
        date=first(*catalogued.get("date.issued", ()), identity.get("date"), arxiv.get("stamp_date")),
        publisher=first(*catalogued.get("publisher", ()), identity.get("publisher")),
        version=first(identity.get("version"), str(arxiv.get("version") or "")),
        number=first(identity.get("document_number")),
        doi=first(*catalogued.get("identifier.doi", ()), metadata.get("doi")),
        arxiv=first(arxiv.get("id")),
        url=first(*catalogued.get("identifier.uri", ()), upstream.get("url"), entry.source.get("url")),
        note=None if has_title else f"No title is recorded; the file is {entry.source.get('file') or entry.slug}",
    )


def _apart(names: str | None) -> list[str]:
    """Commas part authors only where each part has two words, since "Okafor, Ada" is one."""
    parts = [part.strip() for part in (names or "").split(";") if part.strip()]
    if len(parts) == 1 and "," in parts[0]:
        listed = [part for part in re.split(r"\s*,\s*(?:and )?| and ", parts[0]) if part]
        return listed if len(listed) > 2 and all(" " in part for part in listed) else parts
    return parts


def csl_json(works: Iterable[Work]) -> bytes:
    return dump_json(list(map(_csl, works)))


def _csl(work: Work) -> Json:
    iso = _ISO_DATE.fullmatch(work.date or "")
    issued = {"date-parts": [[int(part) for part in iso.groups() if part]]} if iso else {"literal": work.date}
    item = {
        "id": work.key,
        "type": "article" if work.arxiv else "document",
        "title": work.title,
        "author": [{"literal": name} for name in work.authors],
        "issued": work.date and issued,
        "publisher": work.publisher,
        "version": work.version,
        "number": work.number or (work.arxiv and f"arXiv:{work.arxiv}"),
        "DOI": work.doi,
        "URL": work.url,
        "note": work.note,
    }
    return {key: value for key, value in item.items() if value}


def bibtex(works: Iterable[Work]) -> bytes:
    return "\n".join(map(_bibtex, works)).encode()


def _bibtex(work: Work) -> str:
    year = _YEAR.search(work.date or "")
    texts = {"publisher": work.publisher, "version": work.version, "number": work.number, "note": work.note}
    addresses = {"doi": work.doi, "eprint": work.arxiv, "url": work.url}
    fields = {
        # The inner braces keep a title's capitals, and a name whole.
        "title": work.title and f"{{{work.title.translate(_TEX)}}}",
        "author": " and ".join(f"{{{' '.join(name.split()).translate(_TEX)}}}" for name in work.authors),
        "year": year and year[0],
        **{name: text and text.translate(_TEX) for name, text in texts.items()},
        **{name: _NOT_IN_ADDRESS.sub(_escaped, text or "") for name, text in addresses.items()},
        "archiveprefix": work.arxiv and "arXiv",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    key = re.sub(r"[^\w.:-]", "-", work.key)
    return f"@misc{{{key},\n{lines}}}\n"


def _escaped(found: re.Match[str]) -> str:
    return f"%{ord(found[0]):02X}"
