"""Requirements on the record that each kind of source must have."""

import re

from cat.entry.entry import Json
from cat.entry.referenced import REFERENCED
from cat.gate.finding import Subject, Verdict, met, nothing_to_check, unmet
from cat.wording import some

_WORKBOOK = re.compile(r"spreadsheet|ms-excel|text/(csv|tab-separated)")
_ARCHIVE = re.compile(r"application/(x-)?(zip|gzip|tar|bzip2|xz|7z-compressed|zstd)$")
_RECORDING = re.compile(r"(audio|video)/")


def _absent(subject: Subject, types: re.Pattern[str], record: str, what: str) -> Verdict:
    """A source of one of `types` must have its record, unless none of it may be held."""
    mimetype = subject.entry.source.get("mimetype_sniffed")
    if subject.entry.kind == "referenced":
        return nothing_to_check("the source is referenced, not held")
    if types.search(str(mimetype)):
        return unmet(f"the source is {what} ({mimetype}), and {record} is missing; {subject.again}")
    return nothing_to_check(f"not {what} ({mimetype or 'type not recorded'})")


def tabular(subject: Subject) -> Verdict:
    if record := subject.valid("tabular.jsonld", "tabular-records"):
        if record["n_sheets"] != len(record["sheets"]):
            return unmet(f"n_sheets is not the number of sheets listed; {subject.again}")
        return met(f"{record['n_sheets']} sheets, {len(record['header_vocabulary'])} distinct headers")
    if record := subject.entry.json("tabular.csvw.json", Json):
        if record.get("$schema") != "folio-tabular-csvw/v1":
            return unmet(f"tabular.csvw.json is not tagged folio-tabular-csvw/v1; {subject.again}")
        return met("a CSVW record, of which only the tag is checked")
    return _absent(subject, _WORKBOOK, "tabular.jsonld", "a table")


def archive(subject: Subject) -> Verdict:
    if (record := subject.valid("contents.jsonld", "archive-contents")) is None:
        return _absent(subject, _ARCHIVE, "contents.jsonld", "an archive")
    if record["n_entries"] != len(record["entries"]):
        return unmet(f"n_entries is not the number of members listed; {subject.again}")
    unread = sum(member.get("mimetype_source") == "unreadable" for member in record["entries"])
    return met(f"{record['n_entries']} members listed, {unread} of them unreadable")


def transcripts(subject: Subject) -> Verdict:
    entry = subject.entry
    if not entry.json("recording.json", Json):
        return _absent(subject, _RECORDING, "recording.json", "a recording")
    names = [name for name in entry.names("transcript") if name.endswith(".json")]
    if not names or not all(entry.json(f"transcript/{name}", Json) for name in names):
        return unmet("the recording has no transcript/<lang>.json with content; restore it from git")
    return met(f"transcripts: {some(names)}")


def referenced(subject: Subject) -> Verdict:
    subject.valid(REFERENCED, "referenced")
    if copies := [f"{name}/" for name in ("sections", "blocks", "images", "ocr", "tables") if subject.entry.has(name)]:
        return unmet(f"{some(copies)} would be the copy that a referenced entry must not hold; remove it")
    return met("the source is recorded, and none of its text is held")


def technical_metadata(subject: Subject) -> Verdict:
    source = subject.entry.source
    published = source.get("kind") == "published"
    needed = ("canonical", "version") if published else ("file", "sha256", "bytes", "mtime", "mimetype_source")
    if missing := [key for key in needed if key not in source]:
        return unmet(f"source lacks {', '.join(missing)}; run `cat ingest FILE --refresh-meta` on the source")
    return met(
        f"{source['canonical']} {source['version']}" if published else f"{source['file']}, {source['bytes']} bytes"
    )


def errata(subject: Subject) -> Verdict:
    return _optional(subject, "errata.json")


def footnotes(subject: Subject) -> Verdict:
    return _optional(subject, "footnotes.json")


def _optional(subject: Subject, name: str) -> Verdict:
    if (record := subject.entry.json(name, Json)) is None:
        return nothing_to_check(f"there is no {name}")
    if (named := record.get("entry") or record.get("doc_id")) != subject.entry.slug:
        return unmet(f"{name} is for {named or 'no entry'}, not this one; correct it or move it out")
    return met(f"{name} names this entry")
