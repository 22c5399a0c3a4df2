"""<slug>.doc.json: what the Document panel shows of an entry with sections."""

from collections import defaultdict

from msgspec import Struct

from cat.browse.texts import own_heading
from cat.browse.viewer.reading import Reading
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.summaries import Summaries

EXTRACT_CHARACTERS = 420
_CHECKS = {
    "toc_alignment": "tocAlignment",
    "figure_sequence_gaps": "figureSequenceGaps",
    "page_label_conflicts": "pageLabelConflicts",
}


class Branch(Struct):
    row: Json
    children: list["Branch"]


def describe(entry: Entry, reading: Reading | None, keywords: Json | None) -> Json:
    """Without a `reading` the entry is withheld."""
    structure, summaries = entry.structure, Summaries(entry)
    diagnostics = structure.get("diagnostics") or {}
    by_section = (keywords or {}).get("sections", {})
    document = {
        "$schema": "folio-library-document/v1",
        "id": entry.slug,
        "title": entry.title,
        "variant": structure.get("_schema", "pdf").partition("-")[0],
        "pages": entry.source.get("pages") or 0,
        "tocSource": structure.get("toc_source"),
        "tocMethod": diagnostics.get("toc_inferred_method"),
        "withheld": reading is None,
        "toc": _toc(entry),
        "sections": [
            _section(section, summaries, by_section.get(section.id, [])) | _extract(section, reading)
            for section in entry.sections
        ],
        "checks": _checks(diagnostics, quoting=reading is not None),
    }
    if keywords:
        document["keywords"] = _keywords(keywords["document"])
    if structure.get("pages") is not None:
        document["pageLabels"] = [_only(page, "physical label source confidence") for page in structure["pages"]]
    if structure.get("figures") is not None:
        document["figures"] = [
            _only(caption, "kind number title page confidence evidence") | {"pageLabel": caption.get("page_label")}
            for caption in structure["figures"]
        ]
    return document


def _only(record: Json, keys: str) -> Json:
    return {key: record.get(key) for key in keys.split()}


def _keywords(scored: list[Json]) -> list[Json]:
    return [{"term": one["term"], "heading": "heading" in one["evidence"]} for one in scored]


def _checks(diagnostics: Json, quoting: bool) -> Json:
    checks = {name: diagnostics[key] for key, name in _CHECKS.items() if diagnostics.get(key) is not None}
    if not quoting and "tocAlignment" in checks:
        # A line that was only taken for a heading may be body text.
        checks["tocAlignment"] = {
            key: {"count": found["count"], "items": []} for key, found in checks["tocAlignment"].items()
        }
    return checks


def _section(section: SectionInfo, summaries: Summaries, keywords: list[Json]) -> Json:
    block = summaries.of(section) if summaries.records else None
    standing = block and block.status in ("draft", "confirmed", "stale") and block.narrative
    return {
        "id": section.id,
        "number": section.number,
        "title": section.title,
        "level": section.level,
        "pageStart": section.page_start,
        "pageEnd": section.page_end,
        "labelStart": section.label_start,
        "labelEnd": section.label_end,
        "words": section.n_words,
        "summary": {"text": standing["text"], "status": block.status} if block and standing else None,
        "keywords": _keywords(keywords),
    }


def _extract(section: SectionInfo, reading: Reading | None) -> Json:
    text = reading.sections[section.id].plain if reading else ""
    if len(text) <= EXTRACT_CHARACTERS:
        return {"extract": text or None, "extractCut": False}
    # In a script without spaces, the last one may be far back.
    space = text.rfind(" ", EXTRACT_CHARACTERS // 2, EXTRACT_CHARACTERS + 1)
    return {"extract": text[: space if space > 0 else EXTRACT_CHARACTERS], "extractCut": True}


def _toc(entry: Entry) -> list[Json]:
    source = entry.structure.get("toc_source")
    if source == "headings" or (source == "inferred" and "toc" not in entry.structure):
        return [row_of(section, source) for section in entry.sections if own_heading(section)]
    if source not in ("outline", "inferred"):
        return []  # Headings that were not trusted are no contents, and may be body text.
    titled: defaultdict[tuple[str, str | None], list[SectionInfo]] = defaultdict(list)
    covering: dict[int, SectionInfo] = {}
    for section in entry.sections:
        titled[section.title, section.number].append(section)
        covering |= dict.fromkeys(range(section.page_start or 0, (section.page_end or 0) + 1), section)
    rows = []
    for listed in entry.structure.get("toc") or []:
        page, namesakes = listed.get("page"), titled[listed["title"], listed.get("number")]
        own = min(namesakes, key=lambda one: abs((one.page_start or 0) - (page or 0)), default=None)
        if own:
            namesakes.remove(own)
        target = own or covering.get(page)
        place = {"pageLabel": listed.get("page_label"), "section": target.id if target else None}
        rows.append(_only(listed, "level title number page confidence evidence source") | place)
    return rows


def row_of(section: SectionInfo, source: str) -> Json:
    """A section as a row of the contents."""
    number = section.number if section.heading != section.title else None
    place = {"page": section.page_start, "pageLabel": section.label_start, "section": section.id}
    known = {"level": section.level, "title": section.title, "number": number}
    return known | {"confidence": None, "evidence": None, "source": source} | place


def tree(rows: list[Json]) -> list[Branch]:
    top: list[Branch] = []
    above: list[Branch] = []
    for row in rows:
        while above and above[-1].row["level"] >= row["level"]:
            above.pop()
        branch = Branch(row, [])
        (above[-1].children if above else top).append(branch)
        above.append(branch)
    return top
