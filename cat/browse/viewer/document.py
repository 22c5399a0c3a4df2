"""<slug>.doc.json: what the Document panel shows of an entry with sections."""

from collections import defaultdict

from msgspec import Struct, structs, to_builtins

from cat.browse.keywords.scoring import Keyword
from cat.browse.texts import own_heading
from cat.browse.viewer.keywords import Keywords
from cat.browse.viewer.records import ContentsRow, Counted, Diagnostics, Record
from cat.browse.viewer.text import OPENING_CHARACTERS, FullText
from cat.entry import narrative
from cat.entry.entry import Entry, Json, SectionInfo
from cat.entry.summaries import Summaries


class Branch(Struct):
    row: Json
    children: list["Branch"]


def describe(entry: Entry, record: Record, text: FullText | None, keywords: Keywords | None) -> Json:
    """Without a `text` the entry is withheld."""
    summaries, diagnostics = Summaries(entry), record.diagnostics or Diagnostics()
    by_section = keywords.sections if keywords else {}
    document: Json = {
        "$schema": "folio-library-document/v1",
        "id": entry.slug,
        "title": entry.title,
        "variant": record.variant,
        "pages": record.source.pages or 0,
        "tocSource": record.toc_source,
        "tocMethod": diagnostics.toc_inferred_method,
        "withheld": text is None,
        "toc": _toc(entry, record),
        "sections": [
            _section(section, summaries, by_section.get(section.id, [])) | _extract(section, text)
            for section in entry.sections
        ],
        "checks": _checks(diagnostics, quoting=text is not None),
    }
    if keywords:
        document["keywords"] = _keywords(keywords.document)
    if record.pages is not None:
        document["pageLabels"] = to_builtins(record.pages)
    if record.figures is not None:
        document["figures"] = list(map(_with_page_label, record.figures))
    return document


def _with_page_label(row: Struct) -> Json:
    fields = structs.asdict(row)
    fields["pageLabel"] = fields.pop("page_label")
    return fields


def _keywords(scored: list[Keyword]) -> list[Json]:
    return [{"term": one.term, "heading": "heading" in one.evidence} for one in scored]


def _checks(diagnostics: Diagnostics, quoting: bool) -> Json:
    alignment = diagnostics.toc_alignment
    if alignment and not quoting:
        # A line that was only taken for a heading may be body text.
        alignment = {key: Counted(found.count) for key, found in alignment.items()}
    checks = {
        "tocAlignment": alignment,
        "figureSequenceGaps": diagnostics.figure_sequence_gaps,
        "pageLabelConflicts": diagnostics.page_label_conflicts,
    }
    return {name: to_builtins(found) for name, found in checks.items() if found is not None}


def _summary(section: SectionInfo, summaries: Summaries) -> Json | None:
    """A stale one may quote what the source no longer says, so its words are left out."""
    block = summaries.of(section) if summaries.records else None
    if not (block and block.narrative and block.status in ("draft", "confirmed", "stale")):
        return None
    if block.status == "stale":
        return {"text": "", "status": "stale"}
    return {"text": block.narrative["text"], "status": narrative.standing(block.narrative)}


def _section(section: SectionInfo, summaries: Summaries, keywords: list[Keyword]) -> Json:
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
        "summary": _summary(section, summaries),
        "keywords": _keywords(keywords),
    }


def _extract(section: SectionInfo, text: FullText | None) -> Json:
    opening = text.sections[section.id].opening if text else ""
    if len(opening) <= OPENING_CHARACTERS:
        return {"extract": opening or None, "extractCut": False}
    # In a script without spaces, the last one may be far back.
    space = opening.rfind(" ", OPENING_CHARACTERS // 2, OPENING_CHARACTERS + 1)
    return {"extract": opening[: space if space > 0 else OPENING_CHARACTERS], "extractCut": True}


def _toc(entry: Entry, record: Record) -> list[Json]:
    source = record.toc_source
    if source == "headings" or (source == "inferred" and record.toc is None):
        return [row_of(section, source) for section in entry.sections if own_heading(section)]
    if source not in ("outline", "inferred"):
        return []  # Headings that were not trusted are no contents, and may be body text.
    titled: defaultdict[tuple[str, str | None], list[SectionInfo]] = defaultdict(list)
    covering: dict[int | None, SectionInfo] = {}
    for section in entry.sections:
        titled[section.title, section.number].append(section)
        covering |= dict.fromkeys(range(section.page_start or 0, (section.page_end or 0) + 1), section)
    rows = []
    for listed in record.toc or []:
        target = _take_nearest(titled[listed.title, listed.number], listed) or covering.get(listed.page)
        rows.append(_with_page_label(listed) | {"section": target.id if target else None})
    return rows


def _take_nearest(namesakes: list[SectionInfo], row: ContentsRow) -> SectionInfo | None:
    own = min(namesakes, key=lambda one: abs((one.page_start or 0) - (row.page or 0)), default=None)
    if own:
        namesakes.remove(own)
    return own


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
