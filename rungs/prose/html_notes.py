"""Footnotes of web pages and books: a link in the text, and a note that stands elsewhere."""

import re
from collections.abc import Callable, Iterator

from turbohtml import Element, Text

NOTE = "data-note"
"""The attribute of a link that is a note's mark. It holds the key of the note, if that was found."""

_DECLARED = (
    '[epub\\:type~="noteref"], [role="doc-noteref"], [rel="footnote"], [class*="noteref" i], [class*="fnanchor" i], '
    '[class*="footnote-ref" i], a.footnote, a.sdfootnoteanc, a.sdendnoteanc, a[href^="#_ftn"], a[href^="#_edn"]'
)
_MARK = re.compile(r"\s*[\[(]?(\d{1,4}|[a-z]|[ivx]{1,5}|[*†‡§]{1,3})[\])]?\.?\s*")
_NOTE_ADDRESS = re.compile(r"#.*(?:note|fn|ftn)", re.I)
_BACK_LINKS = '[role="doc-backlink"], [epub\\:type~="backlink"], .footnote-back, .footnote-backref, .reversefootnote'
_NOTE_BLOCKS = "aside, li, p, dd, div"
_LONGEST_NOTE = 5000
"""Characters. A link to more than this leads to a chapter, not to a note."""


def references(body: Element) -> list[Element]:
    """The links that are a note's mark. Only a style sheet raises them, so as text they join the word before."""
    links = [link for link in body.select('a[href*="#"]') if _MARK.fullmatch(link.text) and not _opens_block(link)]
    return [link for link in links if link.matches(_DECLARED) or _looks_like_mark(link)]


def targets(body: Element) -> dict[str, Element]:
    """By the address that leads to each, such as #fn1."""
    return {f"#{one.attr('id') or one.attr('name')}": one for one in reversed(body.select("[id], a[name]"))}


def _before(link: Element) -> Iterator[str]:
    """The pieces of text before the link in its paragraph, nearest first."""
    node: Element | None = link
    while node is not None and not node.matches(f"{_NOTE_BLOCKS}, td, th, body, h1, h2, h3, h4, h5, h6"):
        yield from filter(None, (one.text for one in node.previous_siblings))
        node = node.parent if isinstance(node.parent, Element) else None


def _opens_block(link: Element) -> bool:
    return not any(text.strip("[( \t\n") for text in _before(link))


def _looks_like_mark(link: Element) -> bool:
    raised = link.closest("sup") is not None or link.select_one("sup") is not None
    before = next(_before(link), " ")
    # A lone comma parts the numbers of a citation such as [1,2].
    joined = before != "," and before[-1] not in " \t\n\xa0([-–"
    return link.closest("pre, code") is None and (
        joined or (raised and bool(_NOTE_ADDRESS.search(link.attr("href") or "")))
    )


def take(links: list[Element], target: Callable[[str], Element | None], notes: dict[str, Element]) -> None:
    """Move each link's note out of its page and into `notes`, under a key that the link then holds."""
    for link in links:
        note = _note(target(link.attr("href") or ""), link)
        if note is not None and note.attr(NOTE) is None:
            # The mark is kept as printed, unless numbering starts again in each chapter.
            mark = _mark_of(link.text)
            key = (
                mark if mark.isalnum() and mark not in notes else f"{mark if mark.isalnum() else 'n'}-{len(notes) + 1}"
            )
            notes[key] = _without_mark(note.extract(), link.text)
            note.attrs[NOTE] = key
        link.attrs[NOTE] = "" if note is None else note.attr(NOTE) or ""


def _note(target: Element | None, link: Element) -> Element | None:
    note = None if target is None else target.closest(_NOTE_BLOCKS)
    if note is None or note in link.ancestors or len(note.text) > _LONGEST_NOTE or note.select_one("h1, h2, h3"):
        return None
    # An entry in a list of references stays in that list.
    if note.closest(".references, .bibliography, .ref-list, [role=doc-bibliography], [epub\\:type~=bibliography]"):
        return None
    names = " ".join(
        one.attr(key) or "" for one in (link, note) for key in ("href", "class", "role", "epub:type", "id")
    )
    opening = _MARK.match(note.text)
    is_note = re.search("note|fn|ftn|edn", names, re.I) or (opening and opening[1] == _mark_of(link.text))
    return note if is_note else None


def _mark_of(text: str) -> str:
    return found[1] if (found := _MARK.fullmatch(text)) else text


def _without_mark(note: Element, mark: str) -> Element:
    note.remove(_BACK_LINKS)
    for link in note.select('a[href*="#"]'):
        if not link.text.strip("↩\ufe0e\ufe0f↑^ "):
            link.extract()
    texts = [node for node in note.descendants if isinstance(node, Text) and node.data.strip()][:2]
    # The mark stands by itself or has a stop; a note may also just begin "1 March".
    own = re.escape(_mark_of(mark))
    if texts and (found := re.match(rf"\s*[\[(]?{own}(?:[\]).:]+(?:\s|$)|\s*$)", texts[0].data)):
        rest = texts[0].data[found.end() :]
        texts[0].replace_with(Text(rest))
        if not rest and texts[1:]:
            texts[1].replace_with(Text(re.sub(r"^[\]).:]\s", "", texts[1].data)))
    return note
