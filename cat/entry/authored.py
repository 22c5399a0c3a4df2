"""Tell what people and agents added to an entry from what reading its source would bring back."""

import contextlib
import os
import re
from collections import Counter
from pathlib import Path

from cat.entry import narrative, pictures, sidecars
from cat.entry.bindings import STAGED_BINDINGS
from cat.entry.content import DOUBTS, NOTES
from cat.entry.datasets import WRITTEN_FROM
from cat.entry.entry import MANIFEST, MARKERS, Entry, Json, SectionInfo
from cat.entry.figures import FIGURES
from cat.entry.identity import IDENTITY
from cat.entry.nodes import DERIVED
from cat.entry.record import FURNITURE, LOCATIONS, RECORD
from cat.entry.staging import TICKET
from cat.entry.tables import TABLES
from cat.entry.title import CORRECTION
from cat.errors import DamagedFileError
from cat.files import PARTIAL, refuse_conflict, sha256, shown

LICENCE = "licence.json"
KEYWORDS = "keywords.json"

_OURS = {*MARKERS, *sidecars.KINDS, MANIFEST, RECORD, LOCATIONS, FURNITURE, TICKET, STAGED_BINDINGS, WRITTEN_FROM}
_OURS |= {IDENTITY, NOTES, DOUBTS, FIGURES, TABLES, KEYWORDS, "vector-labels.json", "accessibility.json"}
_EXTRACTED = re.compile(r"ocr/page-\d+\.txt|images/img-p\d+-\d+\.\w+")
_NAMES = {
    "summary": ("summary", "summaries"),
    "image": ("image description", "image descriptions"),
    "figure": ("description of a drawn figure", "descriptions of drawn figures"),
    "dataset": ("dataset narrative", "dataset narratives"),
}


def authored_work(entry: Entry) -> list[str]:
    """A line for each kind of work that would go with the entry."""
    lines = [line for name in sidecars.KINDS if (line := _narratives_in(entry, name))]
    lines += [f"{section.path}, edited by hand" for section in edited_sections(entry)]
    return lines + sorted({*added_files(entry), *embedded_records(entry)})


def refuse_conflicts(entry: Entry) -> None:
    """Raise if a merge is unfinished in the entry. A section may hold such markers as its source's own text."""
    names = [name for name in _walk(entry.path, "") if name.endswith((".json", ".jsonld"))]
    for name in names + [section.path for section in edited_sections(entry)]:
        if not (entry.path / name).is_symlink():
            refuse_conflict(entry.read(name) or b"", f"{shown(entry.path)}/{name}")


def _narratives_in(entry: Entry, name: str) -> str | None:
    try:
        rows = sidecars.holders(name, sidecars.load(entry, name)).values()
    except DamagedFileError:
        return f"{name}, which cannot be read"
    states = Counter(one["state"] for row in rows if (one := narrative.leading(pictures.own_narratives(row))))
    if not (total := states.total()):
        return None
    confirmed = f" ({states['confirmed']} confirmed)" if states["confirmed"] else ""
    return f"{total} {_NAMES[sidecars.KINDS[name]][total > 1]}{confirmed}"


def added_files(entry: Entry) -> list[str]:
    """Every file and link that we neither derive nor merge, by its name in the entry."""
    listed = {section.path for section in readable_sections(entry)}
    return [
        name
        for name in sorted(_walk(entry.path, ""))
        if name not in _OURS and name not in listed
        if not (DERIVED.fullmatch(name) or _EXTRACTED.fullmatch(name) or name.endswith(PARTIAL))
    ]


def _walk(folder: Path, prefix: str) -> list[str]:
    names = []
    with os.scandir(folder) as children:
        for child in children:
            name = prefix + child.name
            names += _walk(folder / child.name, f"{name}/") if child.is_dir(follow_symlinks=False) else [name]
    return names


def source_of(entry: Entry) -> Json:
    """Nothing, if the entry is too damaged to say."""
    try:
        return entry.source
    except DamagedFileError:
        return {}


def readable_sections(entry: Entry) -> list[SectionInfo]:
    try:
        return entry.sections
    except DamagedFileError:
        return []


def edited_sections(entry: Entry) -> list[SectionInfo]:
    try:
        record = entry.record
    except DamagedFileError:
        record = None
    edited = []
    for section in readable_sections(entry):
        with contextlib.suppress(DamagedFileError):
            if record is None:
                edited += [section] if _differs_from_its_count(entry, section) else []
            elif entry.has(section.path) and not is_as_written(entry, section.path, record.sections.get(section.id)):
                edited.append(section)
    return edited


def is_as_written(entry: Entry, name: str, digest: str | None) -> bool:
    stored = entry.read(name) or b""
    return sha256(stored) == digest or sha256(stored.replace(b"\r\n", b"\n")) == digest


def _differs_from_its_count(entry: Entry, section: SectionInfo) -> bool:
    """Another tool keeps no digests, only a length, in code points or in UTF-16 units."""
    if (text := entry.text(section)) is None or not section.n_chars:
        return False
    lengths = [(len(form), len(form.encode("utf-16-le")) // 2) for form in (text, text.strip())]
    return all(section.n_chars not in pair for pair in lengths)


def embedded_records(entry: Entry) -> dict[str, Json]:
    """A title correction or licence that another tool kept inside a derived file, by the file that we keep it in."""
    found: dict[str, Json] = {}
    with contextlib.suppress(DamagedFileError):
        manifest = entry.manifest if entry.record is None else {}
        meta = manifest.get("meta") or {}
        if not entry.has(LICENCE) and (licence := manifest.get("licenceRecord") or meta.get("licence")):
            found[LICENCE] = licence
        if not entry.has(CORRECTION) and meta.get("title_source") == "editorial" and manifest.get("title"):
            found[CORRECTION] = {"title": manifest["title"], "basis": "An editor's title in the earlier manifest."}
    with contextlib.suppress(DamagedFileError):
        if correction := (entry.structure.get("metadata") or {}).get("title_correction"):
            found[CORRECTION] = correction
    return found
