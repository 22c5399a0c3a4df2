"""The one writer: a Reading becomes an entry's files."""

from collections.abc import Mapping

import msgspec

from cat.entry import content, figures, images, section_file, structure, tables
from cat.entry.compact import dump_list
from cat.entry.entry import Json, NewEntry
from cat.entry.record import FURNITURE, RECORD, Record
from cat.files import sha256
from rungs.facts import Archive, Dataset, Deck, Paged
from rungs.reading import Reading


def write_entry(entry: NewEntry, reading: Reading, source: Json, record: Record) -> None:
    """Everything but the nodes. `source` is the common block, with `upstream` for text read at a commit."""
    facts = reading.facts
    record.note = reading.note if isinstance(facts, Dataset | Archive) else None
    if isinstance(facts, Dataset):
        entry.write_node("tabular.jsonld", _dataset(entry, facts, source))
    elif isinstance(facts, Archive):
        entry.write_node("contents.jsonld", _archive(entry, facts, source))
    else:
        ids = structure.section_ids(reading)
        files = images.write_images(entry, reading, record)
        tables.write_tables(entry, reading, ids, source)
        texts = content.write_content(entry, reading, ids, files)
        entry.write_node("structure.json", structure.describe(entry.slug, reading, texts, source))
        record.sections = _write_sections(entry, reading, texts, source)
        if isinstance(facts, Paged):
            _write_page_files(entry, facts, reading, record)
        elif isinstance(facts, Deck):
            entry.write_json("accessibility.json", _accessibility(facts, len(ids), source))
    record.unread, record.language = reading.unread, reading.language
    entry.write_json(RECORD, record)


def _write_sections(entry: NewEntry, reading: Reading, texts: Mapping[str, str], source: Json) -> dict[str, str]:
    digests = {}
    for section_id, fields, text in structure.section_files(entry.slug, reading, texts, source):
        stored = section_file.render(fields, text).encode()
        entry.write(f"sections/{section_id}.md", stored)
        digests[section_id] = sha256(stored)
    return digests


def _write_page_files(entry: NewEntry, facts: Paged, reading: Reading, record: Record) -> None:
    for page in facts.ocr_pages:
        entry.write(f"ocr/page-{page.page:03}.txt", f"{page.text}\n".encode())
    labels: Json = {"$schema": "folio-vector-labels/v1", "doc_id": entry.slug, "pages": None}
    if facts.vector_pages is None:
        labels["undetermined_reason"] = "The source has no text layer to take labels from."
    else:
        labels["pages"] = [msgspec.structs.replace(page, digest="") for page in facts.vector_pages]
        record.images |= {figures.drawing_id(page.page): page.digest for page in facts.vector_pages}
    figures.write_figures(entry, facts.figures, {digest: key for key, digest in record.images.items()}, record)
    entry.write_json("vector-labels.json", labels)
    if reading.furniture:
        entry.write(FURNITURE, dump_list(reading.furniture))


def _accessibility(facts: Deck, slides: int, source: Json) -> Json:
    return {
        "$schema": "folio-slides-accessibility/v1",
        "source": {key: source[key] for key in ("file", "sha256", "mimetype_sniffed")},
        "format": facts.format,
        "slides": slides,
        "checks": facts.checks,
    }


def _dataset(entry: NewEntry, facts: Dataset, source: Json) -> Json:
    return {
        "@id": entry.node_id("tabular"),
        "$schema": "folio-tabular-records/v1",
        "source": source,
        "format": facts.format,
        "sheets": msgspec.to_builtins(facts.sheets),
        "n_sheets": len(facts.sheets),
        "header_vocabulary": sorted({name for sheet in facts.sheets for name in sheet.names() if name.strip()}),
        "narrative": {"text": None, "state": "not-authored"},
    }


def _archive(entry: NewEntry, facts: Archive, source: Json) -> Json:
    files = [member for member in facts.members if member.kind == "file"]
    return {
        "@id": entry.node_id("contents"),
        "$schema": "folio-archive-contents/v1",
        "archive": source,
        "source": source,
        "format": facts.format,
        "entries": msgspec.to_builtins(facts.members),
        "n_entries": len(facts.members),
        "n_files": len(files),
        "n_directories": sum(member.kind == "directory" for member in facts.members),
        "uncompressed_bytes": sum(member.bytes or 0 for member in files),
    }
