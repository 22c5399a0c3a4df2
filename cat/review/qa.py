"""What a librarian would want to look at: doubtful titles, duplicates, unknown licences and orphaned verdicts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from cat.entry import title, verdicts
from cat.entry.authored import LICENCE, embedded_records
from cat.entry.entry import Entry, Json
from cat.entry.library import VERDICTS, Library
from cat.entry.staging import Staging
from cat.errors import DamagedFileError
from cat.wording import some
from rungs.document.characters import one_line

LONGEST_TITLE = 300
"""Characters. Past this it is a status block or an abstract."""
AUTHORITIES = ("editorial", "dc-record", "referenced", "pdf-info", "text-heading", "corroborated", "slug")
TAKEN_AS_WRITTEN = AUTHORITIES[:3]


class Finding(Struct):
    library: str
    entry: str
    kind: str
    detail: str


class Report(NamedTuple):
    checked: int
    findings: list[Finding]


def findings(entries: list[tuple[Library, Entry]]) -> list[Finding]:
    found = []
    sharing: dict[tuple[str, str, str], list[tuple[Library, Entry]]] = defaultdict(list)
    for library, entry in entries:
        try:
            derived = title.resolve(entry, library)
            doubts = [*title_doubts(entry, derived), *licence_doubts(entry)]
            for mark in _marks(entry, derived):
                sharing[mark].append((library, entry))
        except DamagedFileError as error:
            doubts = [("unreadable", str(error))]
        found += [Finding(library.name, entry.slug, *doubt) for doubt in doubts]
    for (kind, what, _), group in sharing.items():
        (library, entry), *others = group
        if others:
            names = some([f"{home.name}/{other.slug}" for home, other in others])
            found.append(Finding(library.name, entry.slug, kind, f"it has the same {what} as {names}"))
    return sorted(found, key=lambda finding: (finding.library, finding.entry))


def verdict_findings(library: Library, staging: Staging) -> list[Finding]:
    try:
        orphans = verdicts.orphans(library, staging)
    except DamagedFileError as error:
        return [Finding(library.name, VERDICTS, "unreadable", str(error))]
    return [Finding(library.name, slug, "verdict-orphaned", detail) for slug, detail in orphans.items()]


def title_doubts(entry: Entry, derived: title.Title) -> Iterator[tuple[str, str]]:
    """The manifest's claim is checked against the entry's files, never believed."""
    manifest = entry.manifest
    stated, claimed = manifest.get("title"), (manifest.get("meta") or {}).get("title_source")
    if derived.source == "slug":
        yield "title-missing", f"nothing better than the slug is known; `cat library:title {entry.slug}` records one"
    if stated != derived.text or (claimed in AUTHORITIES and claimed != derived.source):
        differs = f"the manifest has {stated!r} ({claimed}), but the files give {derived.text!r} ({derived.source})"
        yield "title-implausible", f"{differs}; run `cat library:jsonld`, or `cat library:title {entry.slug}`"
    elif fault := title_fault(derived):
        yield "title-implausible", f"{fault}; `cat library:title {entry.slug}` corrects it"


def title_fault(derived: title.Title) -> str | None:
    fault = derived.source not in (*TAKEN_AS_WRITTEN, "slug") and _fault(derived.text)
    return f"{derived.text[:80]!r} {fault}" if fault else None


def _fault(text: str) -> str | None:
    words = text.casefold().split()
    half = len(words) // 2
    if len(text) > LONGEST_TITLE:
        return "is too long to be a title"
    if half and words[:half] == words[half:]:
        return "says the same thing twice"
    if half and (words[-1] in ("and", "or", "of", "to", "the", "for", "with") or text.endswith((",", ":", "-"))):
        return "seems to break off"
    if "\ufffd" in text or "://" in text or "\\" in text or (not half and "_" in text):
        return "looks like an address, a file's name or garbled text"
    return None


def licence(entry: Entry) -> Json:
    return entry.json(LICENCE, Json) or embedded_records(entry).get(LICENCE, {})


def licence_doubts(entry: Entry) -> Iterator[tuple[str, str]]:
    held = licence(entry)
    if not (held.get("status") == "stated" and held.get("id") and held.get("basis")):
        state = "none was found where somebody looked" if held.get("searched") else "none is recorded with its basis"
        yield "licence-unknown", f"{state}; `cat library:licence {entry.slug}` records one"


def _marks(entry: Entry, derived: title.Title) -> Iterator[tuple[str, str, str]]:
    """What no two entries should share."""
    metadata = entry.structure.get("metadata") or {}
    marks = {
        ("duplicate", "slug"): entry.slug,
        ("duplicate", "source bytes"): entry.source.get("sha256"),
        ("duplicate", "DOI"): metadata.get("doi"),
        ("duplicate", "arXiv id"): (metadata.get("arxiv") or {}).get("id"),
        ("title-duplicate", "title"): derived.source != "slug" and one_line(derived.text),
    }
    return ((kind, what, str(value).casefold()) for (kind, what), value in marks.items() if value)
