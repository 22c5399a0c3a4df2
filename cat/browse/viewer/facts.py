"""What is said of an entry of any kind: its particulars and its gate verdicts."""

from cat import gate
from cat.browse.viewer.records import Identified, Metadata, Record
from cat.entry import datasets, narrative, title
from cat.entry.entry import Entry, Json
from cat.files import shown
from cat.gate.finding import Finding
from rungs import sniff

_KINDS = {"tabular": "Dataset", "archive": "Archive", "referenced": "Reference", "recording": "Recording"}
_VARIANTS = {"notebook": "Notebook", "text": "Text"}


def kind_name(entry: Entry, record: Record) -> str:
    if entry.kind != "paged":
        return _KINDS.get(entry.kind, "Entry")
    if entry.is_deck:
        return "Slides"
    if record.source.mimetype_sniffed in (sniff.MESSAGE, sniff.MBOX, sniff.OUTLOOK):
        return "Mail"
    return _VARIANTS.get(record.variant, "Document")


def authors(entry: Entry, record: Record) -> str | None:
    named = record.identity.get("authors") or title.stated(entry, "Author")
    names = named if isinstance(named, list) else str(named or "").split(";")
    return "; ".join(filter(None, (str(name).strip() for name in names))) or None


def particulars(entry: Entry, record: Record) -> dict[str, object]:
    """None stands for what was not recorded. What only some sources have is left out of the others."""
    source, metadata = record.source, record.metadata or Metadata()
    licence: Identified = entry.json("licence.json", Identified) or Identified()
    if source.kind == "published":
        always = {"Canonical address": source.canonical}
    else:
        size = None if source.bytes is None else f"{source.bytes:,} bytes"
        always = {"Source file": source.file, "Size": size, "SHA-256": source.sha256}
    sometimes = {
        "Type": source.mimetype_sniffed,
        "Text": "Recognised by OCR, so it may hold errors" if source.text_source == "ocr" else None,
        "DOI": metadata.doi,
        "arXiv": metadata.arxiv and metadata.arxiv.id,
    }
    known = {name: value for name, value in sometimes.items() if value}
    return {"Entry": entry.slug, **always, **known, "Licence": licence.id or licence.status}


def description(entry: Entry) -> Json | None:
    """What somebody wrote about a dataset, unless a person has rejected it. Of a stale one, only that it is stale."""
    written = narrative.leading(entry.description.get("narrative"))
    if written is None or written["state"] == "rejected":
        return None
    status = "stale" if datasets.is_stale(entry, written) else narrative.standing(written)
    return {"text": "" if status == "stale" else written["text"], "status": status}


def verdicts(entry: Entry, withheld: bool) -> list[Finding]:
    """A detail may quote the entry, and names its files from wherever the command was run."""
    findings, named = gate.check(entry), shown(entry.folder)
    for finding in findings:
        finding.detail = "Withheld" if withheld else finding.detail.replace(named, entry.slug)
        finding.detail = finding.detail.replace(entry.folder, entry.slug)
    return findings
