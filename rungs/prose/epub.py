"""EPUB books: the chapters of the spine, in order, as one document."""

import re
from collections.abc import Iterator
from functools import cache, partial
from urllib.parse import unquote

import turbohtml
from turbohtml import Document, escape

from rungs.decoding import decode
from rungs.document.blocks import (
    Heading,
)
from rungs.facts import Prose
from rungs.office.blocks import Blocks
from rungs.office.ledger import Ledger
from rungs.office.package import Package, open_package, resolve
from rungs.office.xml import DamagedError, Element, attribute, child, children, descendant, descendants, text_of
from rungs.prose import html_notes, sections
from rungs.prose.html import Web, parse, shown_body
from rungs.prose.html_text import HtmlText
from rungs.reading import Reading
from rungs.refusal import RefusalError
from rungs.request import Request

Contents = dict[str, dict[str, Heading]]
"""The book's own table of contents, by chapter file and then by anchor."""

_ENCRYPTION = "META-INF/encryption.xml"
_ABSOLUTE = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_SELF_CLOSED = re.compile(r"<(?!br\b)([\w:-]+)((?:\s[^<>]*)?)/>")
"""XHTML may write <title/>, which an HTML parser would leave open to the end of the chapter."""
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S)
_PREFIX = re.compile(r"(</?)(?:m|mml|svg):")


def read(request: Request) -> Reading:
    ledger = Ledger(request)
    with open_package(request) as package:
        path = resolve("", attribute(descendant(package.xml("META-INF/container.xml"), "rootfile"), "full-path"))
        book = package.xml(path)
        items = {attribute(item, "id"): item for item in children(child(book, "manifest"))}
        spine = [items.get(attribute(entry, "idref")) for entry in children(child(book, "spine"), "itemref")]
        chapters = {
            resolve(path, attribute(item, "href")): attribute(item, "media-type") for item in spine if item is not None
        }
        if None in spine:
            ledger.miss("spine", "it lists a chapter that the book does not hold")
        _refuse_protected(package, set(chapters))
        contents: Contents = {}
        with ledger.attempt("table of contents"):
            for target, heading in _contents(package, path, list(items.values())):
                contents.setdefault(target[0], {}).setdefault(target[1], heading)
        blocks = _chapters(package, ledger, chapters, contents)
    title, language = (text_of(descendant(child(book, "metadata"), key)) for key in ("title", "language"))
    return sections.reading(Prose("epub"), blocks, ledger, title, language)


def _refuse_protected(package: Package, chapters: set[str]) -> None:
    """Embedded fonts are often scrambled in books that anyone may read, so only encrypted chapters count."""
    if _ENCRYPTION in package:
        encrypted = descendants(package.xml(_ENCRYPTION), "CipherReference")
        if chapters & {resolve("", attribute(entry, "URI")) for entry in encrypted}:
            raise RefusalError("it is protected by DRM; ingest a DRM-free copy, or record it with --reference")


def _chapters(package: Package, ledger: Ledger, chapters: dict[str, str], contents: Contents) -> Blocks:
    bodies: dict[str, turbohtml.Element | None] = {}
    for path, media_type in chapters.items():
        ledger.place = path
        with ledger.attempt(""):
            is_picture = media_type.startswith("image/") and "svg" not in media_type
            bodies[path] = None if is_picture else shown_body(_parse(package, path), ledger)
    if not bodies:
        raise DamagedError("none of its chapters can be read")
    notes = _notes({path: body for path, body in bodies.items() if body is not None})
    blocks: Blocks = []
    for path, body in bodies.items():
        ledger.place = path
        if body is None:
            blocks += ledger.packed_picture(package, path)
        else:
            blocks += _Chapter(package, ledger, path).blocks(body, contents.get(path, {}), notes)
    return blocks


def _notes(bodies: dict[str, turbohtml.Element]) -> dict[str, turbohtml.Element]:
    """Books often gather every chapter's notes in a file of their own."""
    targets = cache(lambda path: html_notes.targets(bodies[path]) if path in bodies else {})

    def find(part: str, address: str) -> turbohtml.Element | None:
        path, anchor = _target(part, address)
        return targets(part if address.startswith("#") else path).get(f"#{anchor}")

    notes: dict[str, turbohtml.Element] = {}
    for path, links in [(path, html_notes.references(body)) for path, body in bodies.items()]:
        html_notes.take(links, partial(find, path), notes)
    return notes


class _Chapter:
    def __init__(self, package: Package, ledger: Ledger, path: str) -> None:
        self._package = package
        self._ledger = ledger
        self._path = path

    def blocks(
        self, body: turbohtml.Element, listed: dict[str, Heading], notes: dict[str, turbohtml.Element]
    ) -> Blocks:
        """A chapter that marks no headings takes those that the table of contents gives it."""
        if body.select_one("h1, h2, h3, h4, h5, h6") is not None:
            listed = {}
        found = HtmlText(self, self._ledger, listed, notes).blocks(body)
        opening = listed.get("") or listed.get(body.attr("id") or "")
        return [opening, *found] if opening and found else found

    def link(self, address: str) -> str:
        return address if _ABSOLUTE.match(address) else ""

    def picture(self, address: str, alt: str, decorative: bool) -> Blocks:
        if not address or _ABSOLUTE.match(address):
            return Web(self._ledger).picture(address, alt, decorative)
        return self._ledger.packed_picture(self._package, resolve(self._path, address), alt, decorative)


def _parse(package: Package, path: str) -> Document:
    """As HTML, because many books are not the well-formed XML that they claim to be."""
    data = package.read(path)
    try:
        markup = decode(data)
    except RefusalError as error:
        raise DamagedError(f"{path} is not text") from error
    markup = _CDATA.sub(lambda found: escape(found[1]), markup)
    return parse(_PREFIX.sub(r"\1", _SELF_CLOSED.sub(r"<\1\2></\1>", markup)))


def _contents(package: Package, book: str, items: list[Element]) -> Iterator[tuple[tuple[str, str], Heading]]:
    """From EPUB 3's navigation document, then from EPUB 2's NCX."""
    for item in sorted(items, key=lambda item: not attribute(item, "properties")):
        path = resolve(book, attribute(item, "href"))
        if "nav" in attribute(item, "properties").split():
            for link in _parse(package, path).select('nav[epub\\:type~="toc"] a[href]'):
                level = sum(getattr(above, "tag", "") == "li" for above in link.ancestors)
                yield _target(path, link.attr("href") or ""), Heading(link.text, max(level, 1))
        elif attribute(item, "media-type") == "application/x-dtbncx+xml":
            for point in descendants(package.xml(path), "navPoint"):
                level = 1 + sum(1 for _ in point.iterancestors("{*}navPoint"))
                target = _target(path, attribute(child(point, "content"), "src"))
                yield target, Heading(text_of(child(point, "navLabel")), level)


def _target(part: str, address: str) -> tuple[str, str]:
    return resolve(part, address), unquote(address.partition("#")[2])
