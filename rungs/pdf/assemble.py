"""From laid-out pages and their chapter tree to a Reading."""

from itertools import accumulate, chain

import pymupdf
from pymupdf import mupdf

from rungs.document.characters import one_line
from rungs.document.marking import plain
from rungs.facts import Diagnostics, Findings, Naming, OcrPage, Paged, PageLabel, TocEntry
from rungs.pdf.figures import captions, drawn
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.page import Page
from rungs.pdf.prose import sections
from rungs.pdf.source import metadata
from rungs.pdf.source.enclosures import unread_enclosures
from rungs.pdf.source.hidden.echoes import redactor
from rungs.pdf.source.images import list_images, unread_pictures
from rungs.pdf.source.opening import in_catalog
from rungs.pdf.tree import Tree
from rungs.reading import Furniture, Reading
from rungs.request import Options

FEW_CHARACTERS = 20
"""Under this a page counts as without text."""
GAPS_NAMED = 20


def assemble(
    pages: list[Page],
    spelling: Spelling,
    tree: Tree,
    labels: list[PageLabel],
    label_conflicts: list[str],
    recognised: list[OcrPage],
    options: Options,
) -> Reading:
    label_of = {label.physical: label.label for label in labels}
    facts = Paged(
        len(pages),
        tree.source,
        tree.reason if tree.source == "undetermined" else None,
        _toc(tree, label_of),
        labels,
        captions.captions(pages, labels, spelling),
        ocr_pages=recognised,
        vector_pages=drawn.vector_pages(pages),
        figures=drawn.figure_boxes(pages),
    )
    reading = Reading(facts, note=_note(tree), furniture=_furniture(pages))
    reading.unread = [unread for page in pages for unread in page.unread]
    reading.doubts = [doubt for page in pages for doubt in page.doubts]
    reading.declined = [declined for page in pages for declined in page.declined]
    if tree.headings:
        reading.sections = sections.by_heading(pages, tree.headings, label_of, spelling)
    else:
        reading.sections = sections.by_page(pages, label_of, options.first_page_label, spelling)
    facts.diagnostics = _diagnostics(reading, facts, pages, tree, label_conflicts)
    return reading


def describe_file(reading: Reading, document: pymupdf.Document, pages: list[Page], naming: Naming) -> None:
    """Add what the file says about itself, its pictures, and what else it holds."""
    facts = reading.facts
    assert isinstance(facts, Paged)
    first_page = metadata.first_page_text(pages[0])
    redacted = redactor(pages)
    facts.docinfo = {key: redacted(value) for key, value in metadata.docinfo(document).items()}
    facts.naming = naming
    facts.arxiv, facts.doi = metadata.arxiv_stamp(first_page), metadata.doi(pages[0], facts.docinfo)
    facts.web_capture = metadata.is_web_capture(facts.docinfo)
    reading.language = one_line(mupdf.pdf_to_text_string(in_catalog(document, "Lang"))) or None
    pictures = [picture for page in pages for picture in page.placed]
    reading.images = list_images(pictures, facts.web_capture)
    reading.unread += unread_pictures(pictures) + unread_enclosures(document)


def _toc(tree: Tree, label_of: sections.Labels) -> list[TocEntry]:
    return [
        TocEntry(
            heading.level,
            plain(heading.title),
            heading.page,
            "outline" if tree.source == "outline" else "inferred",
            heading.number,
            heading.confidence,
            heading.evidence,
            label_of.get(heading.page),
        )
        for heading in tree.headings
    ]


def _note(tree: Tree) -> str:
    if not tree.headings:
        division = "One section per page; no chapter tree is claimed"
    elif tree.source == "outline":
        division = "Split at the PDF's bookmarks"
    else:
        division = "Split at headings inferred from the pages"
    note = f"{division}: {tree.reason.rstrip('.')}." if tree.reason else f"{division}."
    gaps = list(dict.fromkeys(tree.numbering_gaps))
    more = f" and {len(gaps) - GAPS_NAMED} more" if len(gaps) > GAPS_NAMED else ""
    return f"{note} The heading numbers skip {', '.join(gaps[:GAPS_NAMED])}{more}." if gaps else note


def _furniture(pages: list[Page]) -> list[Furniture]:
    return [Furniture(page.number, plain(line.text), page.place(line.box)) for page in pages for line in page.furniture]


def _diagnostics(reading: Reading, facts: Paged, pages: list[Page], tree: Tree, conflicts: list[str]) -> Diagnostics:
    without_text = sum([not _has_text_layer(page) for page in pages])
    return Diagnostics(
        pages_without_text=without_text,
        likely_scanned=without_text > len(pages) / 2,
        toc_entries=len(facts.toc),
        sections=len(reading.sections),
        chars_total=sum([len(block.text) for block in reading.blocks]),
        toc_inferred_entries=tree.inferred_entries,
        toc_inferred_mean_confidence=tree.mean_confidence,
        toc_inferred_empty_share=tree.empty_share,
        toc_inferred_method=tree.method,
        toc_alignment=tree.alignment,
        figure_entries=len(facts.captions),
        figure_sequence_gaps=captions.sequence_gaps(facts.captions),
        page_label_conflicts=Findings.of(conflicts),
        furniture_lines_stripped=len(reading.furniture),
    )


def _has_text_layer(page: Page) -> bool:
    so_far = accumulate(len(line.text) for line in chain(page.lines, page.furniture))
    return not page.ocr_reason and (bool(page.tables) or any(count >= FEW_CHARACTERS for count in so_far))
