"""Which of the title and author in a PDF's properties the document itself contradicts.

They are often a template's, a typist's or a program's.
"""

import re

from rungs.pdf.page import Page
from rungs.pdf.title.printed import Printed
from rungs.pdf.title.wording import PART_OF_ANY_DOCUMENT, SHARED, agree, squeezed, words

OPENING, CLOSING = 5, 2
"""The pages on which a document names itself and its authors."""
PHRASE = 4
"""Fewer words than this are found in any text by chance."""
TITLE_PAGE = 400
"""Characters, at most."""
LONGEST = 300
ENOUGH_TEXT = 2000
"""Characters. In so many, some word of a true title comes up."""

_MACHINE_TITLE = re.compile(
    r"adobe (?:photoshop|illustrator|indesign|acrobat)(?: \w+)? pdf|print|book ?\d*|report|(?:new |blank )?document"
    r"|(?:scan(?:ned)?|image|img|doc|binder|sheet|microsoft \w+)(?: document| image)?[\W\d_]*|pdf(?: document| file)?"
    r"|.*\btemplate|(?:paper|document|insert|your|enter) title\b.*|title (?:of|goes) .*|full page (?:photo|fax).*"
    r"|\S*_\S*|.*_.*_.*|(?:\w:|\\)\\.*|\w+://.*|.*\.(?:jpe?g|png|tiff?|ps|ai|psd|html?|xml|pages|key|qxd|book|dwg)",
    re.I,
)
_ACCOUNT = re.compile(
    r"admin\w*|(?:\w+ )*(?:user|utilisateur|benutzer|usuario|utente|customer)(?: ?\d+)?|owner|author|unknown|anonymous"
    r"|guest|default|pc|home|office|hp|dell|lenovo|acer|asus|microsoft|python-docx|администратор|пользователь|.*用户",
    re.I,
)


def contradicted(info: dict[str, str], printed: Printed | None, pages: list[Page], heads: list[str]) -> dict[str, str]:
    """The reason, by the field's name."""
    reasons = {}
    if (title := info.get("Title")) and (reason := _against_title(title, printed, pages, heads)):
        reasons["Title"] = reason
    if (author := info.get("Author")) and (reason := _against_author(author, printed, pages)):
        reasons["Author"] = reason
    return reasons


def _against_title(title: str, printed: Printed | None, pages: list[Page], heads: list[str]) -> str | None:
    if printed and squeezed(title) == squeezed(printed.text) and "_" not in title:
        return None
    if _MACHINE_TITLE.fullmatch(title) or PART_OF_ANY_DOCUMENT.fullmatch(title) or len(title) > LONGEST:
        return "it is a program's default, a file's name or a heading that any document has"
    if printed and agree(title, printed.text):
        return None
    own = {word for word in words(title) if len(word) > 2 or not word.isascii()}
    if not printed:
        text = _text(pages[:OPENING])
        is_foreign = len(text) > ENOUGH_TEXT and own.isdisjoint(words(text))
        return "none of its words is in the opening pages" if is_foreign else None
    front = _text(pages[: printed.page])
    if len(own) < PHRASE:
        large = [line.text for page in pages[:OPENING] for line in page.lines if line.size >= printed.size]
        bare = [page for page in pages[:OPENING] if len(_text([page])) < TITLE_PAGE]
        places = [printed.text, *heads, *large, *_text(bare).splitlines(), *front.splitlines()]
        is_printed = any(squeezed(place).startswith(squeezed(title)) for place in places)
    else:
        is_printed = len(own.intersection(words(f"{front} {' '.join(heads)}"))) >= SHARED * len(own) - 1
        is_printed = is_printed or squeezed(title) in squeezed(_text(pages[:OPENING]))
    return None if is_printed else f"page {printed.page} prints another title"


def _against_author(author: str, printed: Printed | None, pages: list[Page]) -> str | None:
    if _ACCOUNT.fullmatch(author):
        return "it is the name of a computer's account"
    if not printed:
        return None
    text = squeezed(_text(pages[:OPENING] + pages[OPENING:][-CLOSING:]))
    names = [word for word in words(author) if len(word) > 2 or not word.isascii()]
    return None if sum(name in text for name in names) > len(names) / 2 else "the document does not name this author"


def _text(pages: list[Page]) -> str:
    lines = [line.text for page in pages for line in (*page.lines, *page.furniture)]
    return "\n".join(lines + [" ".join(row) for page in pages for table in page.tables for row in table.rows])
