"""structure.json in each of its variants, and the matching front matter of each section."""

from collections.abc import Iterator, Mapping

from msgspec import to_builtins

from cat.entry.entry import Json
from cat.entry.section_file import Fields
from cat.entry.slugs import ascii_slug, folded, unicode_slug
from cat.entry.title import naming_keys, own_title
from rungs.facts import Deck, Notebook, Paged, Prose, Text
from rungs.reading import Cells, Lines, Pages, Reading, Section, Slide

NO_TEXT = "*(no text on this page)*"
UNREAD = "*(this page could not be read)*"
SHORT_DIGEST = 16


def section_ids(reading: Reading) -> list[str]:
    ids: list[str] = []
    taken: set[str] = set()
    headings = 0
    for position, section in enumerate(reading.sections, 1):
        if isinstance(reading.facts, Text | Notebook):
            name = f"s{position:03}-{ascii_slug(section.title)}"
        elif section.unit == "page":
            name = f"page-{unicode_slug(label)}" if (label := _supplied_label(section)) else f"page-{position:03}"
        elif section.unit == "slide":
            name = f"slide-{position:03}"
        elif section.unit == "front-matter":
            name = "sec-front-matter"
        else:
            words = "document" if section.unit == "document" else f"{section.number or ''} {section.title}"
            name = f"sec-{headings:03}-{unicode_slug(words)}"
            headings += 1
        ids.append(f"{name}-{position}" if folded(name) in taken else name)
        taken.add(folded(ids[-1]))
    return ids


def _supplied_label(section: Section) -> str | None:
    """A page is named by its label only where the caller said how the pages are numbered."""
    label = section.place.label_start if isinstance(section.place, Pages) else None
    return label if section.unit == "page" and section.title == f"p. {label}" else None


def describe(slug: str, reading: Reading, texts: Mapping[str, str], source: Json) -> Json:
    """`texts` has each section's Markdown, by id."""
    facts = reading.facts
    rows = [_row(*row, section, reading) for row, section in zip(texts.items(), reading.sections, strict=True)]
    note = {"structure_note": reading.note} if reading.note else {}
    if isinstance(facts, Paged | Deck):
        own = _paged(facts, reading, source) if isinstance(facts, Paged) else _deck(facts, reading, source)
        return {"_schema": "pdf-structure/v1", "doc_id": slug, **own, **note, "sections": rows}
    if isinstance(facts, Text):
        variant, undivided = "text", "files"
        digest = "file" if len(facts.files) == 1 else "listing"
        source = source | {"digest": digest, "files": to_builtins(facts.files), "upstream": source.get("upstream")}
    else:
        variant, undivided = "notebook" if isinstance(facts, Notebook) else "prose", "none"
        source = source | to_builtins(facts)
    divided = "inferred" if reading.headings_inferred else "headings"
    return {
        "_schema": f"{variant}-structure/v1",
        "doc_id": slug,
        "source": source,
        "metadata": {"title": reading.title},
        "toc_source": divided if any(section.unit == "heading" for section in reading.sections) else undivided,
        **note,
        "sections": rows,
    }


def _paged(facts: Paged, reading: Reading, source: Json) -> Json:
    recognised = [{"page": page.page, "reason": page.reason} for page in facts.ocr_pages]
    source = source | {"pages": facts.pages, "text_source": "ocr" if 2 * len(recognised) > facts.pages else "embedded"}
    source |= {"extractor": "pymupdf"} if source["mimetype_sniffed"] == "application/pdf" else {}
    optional = {
        "granularity": "page" if reading.sections[0].unit == "page" else None,
        "toc_undetermined_reason": facts.toc_undetermined_reason,
        "diagnostics": facts.diagnostics,
        "toc": facts.toc,
        "pages": facts.labels,
    }
    return {
        "source": source | ({"ocr_pages": recognised} if recognised else {}),
        "metadata": {"title": None, "docinfo": facts.docinfo, "arxiv": to_builtins(facts.arxiv), "doi": facts.doi}
        | naming_keys(facts.naming),
        "toc_source": facts.toc_source,
        **{key: to_builtins(value) for key, value in optional.items() if value},
        "figures": to_builtins(facts.captions),
    }


def _deck(facts: Deck, reading: Reading, source: Json) -> Json:
    return {
        "source": source | {"pages": len(reading.sections), "text_source": "embedded"},
        "metadata": {"title": None, "docinfo": ({"Title": reading.title} if reading.title else {}) | facts.docinfo},
        "toc_source": "none",
        "granularity": "slide",
    }


def _row(section_id: str, text: str, section: Section, reading: Reading) -> Json:
    row: Json = {"id": section_id, "number": section.number, "title": section.title, "level": section.level}
    match section.place:
        case Pages(start, end, first, last):
            row |= {"page_start": start, "page_end": end}
            row |= {"label_start": first, "label_end": last} if first or last else {}
        case Slide(number):
            row |= {"number": str(number), "page_start": number, "page_end": number}
        case Cells(start, end, code_cells):
            row |= {"cell_start": start, "cell_end": end, "code_cells": code_cells}
        case Lines(file, start, end):
            row |= {"file": file, "line_start": start, "line_end": end, "unit": _text_unit(section)}
    # These two variants count as JavaScript does, in UTF-16 units.
    wide = isinstance(reading.facts, Text | Notebook)
    characters = len(text.encode("utf-16-le")) // 2 if wide else len(text)
    return row | {"n_chars": characters, "n_words": len(text.split())}


def _text_unit(section: Section) -> str:
    return "file" if section.unit == "file" else "heading"


def section_files(
    slug: str, reading: Reading, texts: Mapping[str, str], source: Json
) -> Iterator[tuple[str, Fields, str]]:
    """Each section's id, front matter and text."""
    facts = reading.facts
    title = own_title(reading, source["file"], slug)
    digests = {file.path: file.sha256 for file in facts.files} if isinstance(facts, Text) else {}
    recognised = {page.page for page in facts.ocr_pages} if isinstance(facts, Paged) else set()
    unread = {item.where for item in reading.unread if item.coverage}
    name, digest = source["file"], source["sha256"][:SHORT_DIGEST]
    for (key, text), section in zip(texts.items(), reading.sections, strict=True):
        fields: Json = {"doc_id": slug, "doc_title": title, "section_id": key, "section_title": section.title}
        match section.place:
            case Pages(start) if section.unit == "page":
                printed = _supplied_label(section) or start
                fields |= {"pages": f"{printed}-{printed}", "pdf_page": start, "source_pdf": name}
                fields |= {"source_sha256": digest, "text_source": "ocr" if start in recognised else "embedded"}
                fields["granularity"] = "page"
                text = text or (UNREAD if f"page {start}" in unread else NO_TEXT)
            case Pages(start, end) if isinstance(facts, Paged):
                fields |= {"section_number": section.number, "pages": f"{start}-{end}", "source_pdf": name}
                fields |= {"source_sha256": digest, "toc_source": facts.toc_source}
            case Slide(number, titled, hidden):
                fields |= {"title_source": "placeholder" if titled else "none", "pages": f"{number}-{number}"}
                fields |= {"slide": number, "hidden": hidden, "source_file": name, "source_sha256": digest}
                fields |= {"text_source": "embedded", "granularity": "slide"}
            case Cells(start, end):
                fields |= {"cells": f"{start}-{end}", "source_notebook": name, "source_sha256": digest}
                fields["granularity"] = "heading"
            case Lines(file, start, end):
                fields |= {"file": file, "lines": f"{start}-{end}", "source_sha256": digests[file][:SHORT_DIGEST]}
                fields["granularity"] = _text_unit(section)
            case None if isinstance(facts, Prose):
                fields |= {"section_number": section.number, "source_file": name, "source_sha256": digest}
                fields["granularity"] = "heading"
        yield key, fields, text
