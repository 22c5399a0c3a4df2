"""What is said of an entry of any kind: its particulars and its gate verdicts."""

from cat import gate
from cat.entry import datasets, narrative, title
from cat.entry.entry import Entry, Json
from cat.files import shown
from cat.gate.finding import Finding

_KINDS = {"tabular": "Dataset", "archive": "Archive", "referenced": "Reference", "recording": "Recording"}
_VARIANTS = {"notebook-structure/v1": "Notebook", "text-structure/v1": "Text"}


def kind_name(entry: Entry) -> str:
    if entry.kind != "paged":
        return _KINDS.get(entry.kind, "Entry")
    if entry.is_deck:
        return "Slides"
    return _VARIANTS.get(entry.structure.get("_schema", ""), "Document")


def authors(entry: Entry) -> str | None:
    stated = (entry.description.get("identity") or {}).get("authors")
    named = stated or title.stated(entry, "Author")
    names = named.split(";") if isinstance(named, str) else named or []
    return "; ".join(filter(None, map(str.strip, names))) or None


def particulars(entry: Entry) -> dict[str, object]:
    """None stands for what was not recorded. What only some sources have is left out of the others."""
    source, metadata = entry.source, entry.structure.get("metadata") or {}
    licence = entry.json("licence.json", Json) or {}
    if source.get("kind") == "published":
        always = {"Canonical address": source.get("canonical")}
    else:
        size = source.get("bytes")
        always = {
            "Source file": source.get("file"),
            "Size": None if size is None else f"{size:,} bytes",
            "SHA-256": source.get("sha256"),
        }
    sometimes = {
        "Type": source.get("mimetype_sniffed"),
        "Text": "Recognised by OCR, so it may hold errors" if source.get("text_source") == "ocr" else None,
        "DOI": metadata.get("doi"),
        "arXiv": (metadata.get("arxiv") or {}).get("id"),
    }
    known = {name: value for name, value in sometimes.items() if value}
    return {"Entry": entry.slug, **always, **known, "Licence": licence.get("id") or licence.get("status")}


def description(entry: Entry) -> Json | None:
    """What somebody wrote about a dataset, unless a person has rejected it."""
    written = narrative.leading(entry.description.get("narrative"))
    if written is None or written["state"] == "rejected":
        return None
    return {"text": written["text"], "status": datasets.status(entry)}


def verdicts(entry: Entry, withheld: bool) -> list[Finding]:
    """A detail may quote the entry, and names its files from wherever the command was run."""
    findings = gate.check(entry)
    for finding in findings:
        finding.detail = "" if withheld else finding.detail.replace(shown(entry.path), entry.slug)
        finding.detail = finding.detail.replace(str(entry.path), entry.slug)
    return findings
