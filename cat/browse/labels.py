"""The names that a document gives its parts, such as "Table 3" or "page 12", in one spelling however they are typed."""

import re

from msgspec import Struct

from rungs.document.blocks import AnyBlock, Caption, Formula, Heading, Paragraph, Table
from rungs.lexicon import CAPTION_KINDS

CAPTIONED = frozenset(CAPTION_KINDS.values())
_KINDS: dict[str, str] = {
    **CAPTION_KINDS,
    **{kind: kind for kind in ("appendix", "annex", "chapter", "section", "equation", "page")},
    "eq": "equation",
    "eqn": "equation",
    "sec": "section",
    "slide": "page",
    "p": "page",
}
_CARDINALS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_NUMBERS = {word: str(number) for words in (_CARDINALS, _ORDINALS) for number, word in enumerate(words, 1)}

_WORD = "|".join(kind for kind in _KINDS if kind != "p")
_NUMBER = r"(?:[A-Z][.-]?)?\d+(?:[.-]\d+)*[a-z]?|[IVXL]+|[ivx]+|[A-Z]"
_NAMED = rf"(?P<word>(?i:{_WORD})|p(?=\.))(?:\.\s*|\s+|(?=\d))\(?(?P<number>{_NUMBER}|(?i:{'|'.join(_CARDINALS)}))\b\)?"
_LABEL = re.compile(rf"\b{_NAMED}")
_COUNTED = re.compile(
    rf"\b(?:(?P<number>{'|'.join(_ORDINALS)}|last|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)?\s+(?P<word>page|slide|table|figure)"
    r"|cover page|(?<=on the )cover|title page)\b",
    re.IGNORECASE,
)
# "Table 3 shows" opens a sentence, and "Table 3: Sales" or "Table 3 Sales" a caption.
_AFTER_A_CAPTIONS_LABEL = re.compile(r"\s*(?:[.:|—–-]|\(?[^\W\da-z]|\(cont|$)")
_TAG = re.compile(r"\\tag\*?\{([^{}]+)\}")


class Label(Struct, frozen=True):
    kind: str
    number: str
    """In lower case. A PDF's end pages are also "first" and "last", whatever they print."""

    @property
    def token(self) -> str:
        """One word for an index, which no text can fold to."""
        return "·".join([self.kind, *re.findall(r"[^\W_]+", self.number)])

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} {self.number.upper()}"


def mentioned(text: str) -> list[tuple[int, int, Label]]:
    """Each label in a query, with its start and end."""
    found = [*_LABEL.finditer(text), *_COUNTED.finditer(text)]
    return [(*one.span(), _label(one)) for one in found]


def grammar() -> dict[str, object]:
    """What `mentioned` goes by, for the site's search to go by too."""
    patterns = [[one.pattern.replace("(?P<", "(?<"), "gi" if one.flags & re.I else "g"] for one in (_LABEL, _COUNTED)]
    return {"patterns": patterns, "kinds": _KINDS, "numbers": _NUMBERS}


def named(name: str) -> Label | None:
    """The label that is the whole of `name`."""
    found = _LABEL.fullmatch(name.strip().rstrip(".:"))
    return _label(found) if found else None


def page_asked(name: str, label: Label) -> str:
    """As `--page` takes it, where "p. 4" is the printed number."""
    return name if name.strip().lower().startswith("p.") else label.number


def leading(text: str) -> Label | None:
    """The label with which a caption or heading opens."""
    found = _LABEL.match(text)
    return _label(found) if found and _AFTER_A_CAPTIONS_LABEL.match(text, found.end()) else None


def of_block(block: AnyBlock) -> list[Label]:
    """An entry that an earlier release or another tool wrote has its captions as paragraphs."""
    if isinstance(block, Formula):
        return [Label("equation", tag.lower()) for tag in _TAG.findall(block.text)]
    if isinstance(block, Caption) and (found := _LABEL.match(block.text)):
        return [_label(found)]
    text = block.caption if isinstance(block, Table) else block.text if isinstance(block, Paragraph | Heading) else None
    label = leading(text or "")
    return [label] if label and (label.kind in CAPTIONED or isinstance(block, Heading)) else []


def _label(found: re.Match[str]) -> Label:
    kind, number = _KINDS.get((found["word"] or "page").lower(), "figure"), (found["number"] or "first").lower()
    return Label(kind, number if (kind, number) == ("page", "first") else _NUMBERS.get(number, number))
