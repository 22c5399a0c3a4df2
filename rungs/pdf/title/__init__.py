"""What a PDF is called. The printed title is a proposal until a second source agrees with it."""

from collections import Counter
from collections.abc import Iterator

import pymupdf

from rungs.facts import Naming
from rungs.pdf.measures import AS_LARGE
from rungs.pdf.page import Page
from rungs.pdf.source.metadata import docinfo, xmp_title
from rungs.pdf.title import stated
from rungs.pdf.title.printed import Printed, printed_titles
from rungs.pdf.title.wording import agree, squeezed, words

HEAD_PAGES = 30
"""Running heads are looked for on so many pages."""
MOST_WRAPPED_LINES = 3
"""A chapter's title may wrap, but one of its lines holds over a third of it."""


def name(document: pymupdf.Document, pages: list[Page], stem: str) -> Naming:
    """Of pages that are laid out. `stem` is the file's name without its extension."""
    candidates, heads = printed_titles(pages), _running_heads(pages)
    info, naming, title = docinfo(document), Naming(), None
    if candidates:
        declared = {"document information": info.get("Title", ""), "XMP": xmp_title(document)}
        # A masthead or an author's name may be in larger type than the title that the file itself declares.
        title = next((one for one in candidates if any(agree(one.text, text) for text in declared.values())), None)
        title = title or candidates[0]
        naming = Naming(title.text, title.page, title.basis)
        naming.agrees_with = [source for source, text in declared.items() if agree(title.text, text)]
        naming.agrees_with += _other_witnesses(title, document, pages, heads, stem)
    naming.contradicted = stated.contradicted(info, title if title and title.is_clear else None, pages, heads)
    return naming


def _other_witnesses(
    title: Printed, document: pymupdf.Document, pages: list[Page], heads: list[str], stem: str
) -> Iterator[str]:
    if any(_heads_with(title.text, head) for head in heads):
        yield "running head"
    if _is_first_bookmark(title, document, pages):
        yield "first bookmark"
    if agree(title.text, stem):
        yield "file name"


def _running_heads(pages: list[Page]) -> list[str]:
    """Furniture that is on two pages or more after the first, without their page numbers."""
    texts = Counter(line.text.strip("0123456789 |·•–-") for page in pages[1:HEAD_PAGES] for line in page.furniture)
    return [text for text, count in texts.items() if text and count > 1]


def _heads_with(title: str, head: str) -> bool:
    """A running head may add a date or a chapter to the title, or cut it short."""
    whole, short = squeezed(title), squeezed(head)
    if len(words(title)) > 1 and whole in short:
        return True
    return whole == short or (len(words(head)) > 2 and (whole.startswith(short) or whole.endswith(short)))


def _is_first_bookmark(title: Printed, document: pymupdf.Document, pages: list[Page]) -> bool:
    """False if the next bookmark is printed as large, for then both are chapters."""
    first = document.outline
    if not (first and first.this.m_internal and agree(title.text, first.title or "")):
        return False
    if not (second := first.next):
        return True
    chapter = squeezed(second.title or "")
    lines = (line for page in pages[title.page - 1 :] for line in page.lines if line.size >= AS_LARGE * title.size)
    return not any(
        len(text := squeezed(line.text)) > len(chapter) / MOST_WRAPPED_LINES and text in chapter for line in lines
    )
