"""Requirements on an entry's folder, its structure and its text."""

from cat.entry.authored import is_as_written
from cat.entry.entry import MANIFEST, MARKERS, Entry
from cat.files import file_sha256
from cat.gate.finding import Subject, Verdict, met, not_derivable, nothing_to_check, unmet
from cat.wording import some

_FOLDERS = {"sections", "sheets", "blocks", "images", "ocr", "figures", "transcript", "figure-data", "tables"}
_SIDECARS = (
    *("images", "vector-labels", "vector-figures", "summaries", "keywords", "licence", "values", "accessibility"),
    *("title-correction", "separation-proposal", "docx-structure", "pdf-line-map", "smart-kg-l1"),
    *("smart-kg-l1-dak-references", "errata", "footnotes", "formula-regions", "candidates", "extraction"),
)
_PERMITTED = {*_FOLDERS, *MARKERS, MANIFEST, "context.jsonld", "smart-kg-l1-library.jsonld", "cover.png"}
_PERMITTED |= {f"{name}.json" for name in _SIDECARS}
_OWN_SCHEMAS = {"licence.json": "licence", "title-correction.json": "title-correction"}
_VARIANTS = ("pdf", "notebook", "text", "prose")


def permitted_children(subject: Subject) -> Verdict:
    entry = subject.entry
    names = [name for name in entry.names() if not name.startswith(".")]
    # Asking for each path is what refuses a link.
    paths = {name: entry.file(name) for name in names}
    if unexpected := [name for name in paths if not is_permitted(entry, name)]:
        return unmet(f"{some(unexpected)}: not part of an entry; move it out, or start its name with a dot")
    for name, schema in _OWN_SCHEMAS.items():
        subject.valid(name, schema)
    return met(f"{len(names)} files and folders, all permitted")


def is_permitted(entry: Entry, name: str) -> bool:
    return name in _PERMITTED or _is_excused(entry, name)


def _is_excused(entry: Entry, name: str) -> bool:
    """A sub-graph's README or folder, or the entry's own source."""
    if name == "README.md" or entry.file(name).is_dir():
        readme = entry.read_text(name if name == "README.md" else f"{name}/README.md")
        return "<!-- kg:subgraph:begin -->" in (readme or "")
    return name == entry.source.get("file") and file_sha256(entry.file(name)) == entry.source.get("sha256")


def structure(subject: Subject) -> Verdict:
    entry = subject.entry
    if entry.kind != "paged":
        return unmet(f"structure.json is missing; {subject.again}")
    tag = entry.structure.get("_schema")
    if tag not in [f"{variant}-structure/v1" for variant in _VARIANTS]:
        return unmet(f"structure.json has the unknown _schema {tag!r}; {subject.again}")
    subject.valid("structure.json", tag.removesuffix("/v1"))
    subject.valid("tables/index.json", "tables")
    if not entry.sections:
        return unmet(f"structure.json lists no sections; {subject.again}")
    if len({section.id for section in entry.sections}) < len(entry.sections):
        return unmet(f"structure.json uses a section id twice; {subject.again}")
    for section in entry.sections:
        ranges = ((section.page_start, section.page_end), (section.cell_start, section.cell_end))
        if any((end or 0) < (start or 0) for start, end in (*ranges, (section.line_start, section.line_end))):
            return unmet(f"{section.id} ends before it starts; {subject.again}")
    return met(f"{tag}, {len(entry.sections)} sections, toc_source {entry.structure['toc_source']}")


def structure_note(subject: Subject) -> Verdict | None:
    described = subject.entry.structure
    if described.get("sections") or described.get("structure_note"):
        return None
    return unmet(f"there are no sections and no structure_note to say why; {subject.again}")


def sections(subject: Subject) -> Verdict:
    entry = subject.entry
    held = {name.removesuffix(".md") for name in entry.names("sections") if name.endswith(".md")}
    listed = {section.id: section for section in entry.sections}
    if not held:
        return unmet(f"sections/ is missing or empty; {subject.again}")
    if missing := [section.path for key, section in listed.items() if key not in held]:
        return unmet(f"{some(missing)}: listed in structure.json but missing; {subject.again}")
    if (record := entry.record) is None:
        return met(f"{len(listed)} section files; another tool wrote them, so there are no digests to show an edit")
    if edited := [s.path for key, s in listed.items() if not is_as_written(entry, s.path, record.sections.get(key))]:
        return unmet(f"{some(edited)}: edited after ingest, so no longer the source's text; {subject.again}")
    if unlisted := [f"sections/{key}.md" for key in sorted(held - listed.keys())]:
        return unmet(f"{some(unlisted)}: not listed in structure.json; move it out")
    return met(f"{len(listed)} section files, each as it was written")


def text_coverage(subject: Subject) -> Verdict:
    entry = subject.entry
    if (record := entry.record) is None:
        if entry.structure.get("_schema", "pdf-structure/v1") != "pdf-structure/v1":
            return nothing_to_check("the source has no pages")
        return not_derivable("another tool wrote this entry, and did not record unread pages; ingest the source again")
    if failed := [item for item in record.unread if item.coverage == "unmet"]:
        where = some([item.where for item in failed])
        return unmet(f"{where}: no text was read ({failed[0].why}); mend that and ingest again, or waive text-coverage")
    if skipped := [item.where for item in record.unread if item.coverage]:
        return not_derivable(f"{some(skipped)}: ink but no text, and OCR was off; ingest again without --ocr never")
    left = f"; not read: {some([item.where for item in record.unread])}" if record.unread else ""
    if "pages" not in entry.source:
        return nothing_to_check(f"the source has no pages{left}")
    return met(f"every page with ink was read{left}")
