"""Gathering the model's blocks from what word processors, decks and web pages have in common."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rungs.document import marking
from rungs.document.blocks import (
    AnyBlock,
    Caption,
    Code,
    Comment,
    Doubt,
    Figure,
    Footnote,
    Formula,
    Heading,
    ListItem,
    Paragraph,
    Table,
)
from rungs.document.characters import BAR, clean, one_line
from rungs.document.marking import CLOSE, MATH, SUB, SUP, marked, unmarked

Blocks = list[AnyBlock]

SUPERSCRIPT = (SUP, CLOSE)
SUBSCRIPT = (SUB, CLOSE)
STRUCK = (marking.STRUCK, CLOSE)
UNKNOWN = "\ufffd"
UNKNOWN_SYMBOL = Doubt("glyph", "A character could not be identified, and stands as \ufffd.")

_SEAM = re.compile(f"([{SUP}{SUB}])([^{SUP}{SUB}{CLOSE}]*){CLOSE}\\1")
_NEEDLESS_MARK = re.compile(
    rf"(?<=\d){SUP}(st|nd|rd|th|e|er)(\s*){CLOSE}|(?<=[^\W\d]){SUB}(\d+\s*){CLOSE}|[{SUP}{SUB}]([\s®™]*){CLOSE}"
)
"""1st and CO2 read rightly without their marks, and that is how people search for them."""
_RAISED_NOTE = re.compile(rf"{SUP}[\[( ]*((?:{marking.NOTE}[^{CLOSE}]*{CLOSE}[, ]*)+)[\]) ]*{CLOSE}")
_DISPLAYED = re.compile(rf"({MATH}[^{CLOSE}]+{CLOSE})([.,;]?)(?:\s+\((\w{{0,3}}[\d.-]*\d[a-z]?)\))?")
"""A formula with nothing beside it but a stop and its number."""
_UNSEEN = re.compile("[\u00ad\u200b]")
_SPACES = re.compile("  +")
_LINE_ENDS = re.compile(r" ?\n\s*")
_NOT_AN_ADDRESS = re.compile(r"\s*(#|$|(javascript|vbscript|data):)", re.I)


class Look(NamedTuple):
    bold: bool
    size: float
    """In points; 0 where the file does not say."""
    underlined: bool = False
    italic: bool = False


class Line:
    """A paragraph being gathered, with the notes, links, pictures and boxes that are anchored in it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.anchored: Blocks = []
        self.doubts: list[Doubt] = []
        self.runs: list[tuple[Look, str]] = []

    def mark(self, start: int, marks: tuple[str, str]) -> None:
        """Wrap what was added since `parts` had the length `start`."""
        if len(self.parts) > start:
            self.parts[start] = marks[0] + self.parts[start]
            self.parts[-1] += marks[1]

    def link(self, start: int, target: str) -> None:
        # The address of a name that was blacked out would give it away.
        if target and BAR not in (words := "".join(self.parts[start:])):
            self.anchored += link(words, target)

    def note(self, label: str, body: Blocks) -> None:
        self.parts.append(marked("note", target=label))
        self.anchored += footnote(label, body)

    def formula(self, latex: str) -> None:
        if latex:
            self.parts.append(marked("math", latex))

    def unread_formula(self, reason: str, remains: str = "") -> None:
        """Without a mark, the sentence would read as if nothing were missing."""
        self.parts.append(f"[formula not read: {remains}]" if remains else "[formula not read]")
        self.doubts.append(Doubt("formula", reason))

    def text(self) -> str:
        text = clean("".join(self.parts))
        if not text.isascii():
            text = unicodedata.normalize("NFC", _UNSEEN.sub("", text).replace("\u00a0", " "))
        if CLOSE in text:
            while _SEAM.search(text):
                text = _SEAM.sub(r"\1\2", text)
            text = _NEEDLESS_MARK.sub(lambda found: "".join(filter(None, found.groups())), text)
            text = _RAISED_NOTE.sub(r"\1", text)
        return text

    def prose(self) -> str:
        """The text without runs of spaces, which defeat grep, or the indents and blank lines that Markdown reads."""
        text = _SPACES.sub(" ", self.text().strip())
        if CLOSE in text and not unmarked(text).strip() and marking.NOTE not in text:
            return ""
        return _LINE_ENDS.sub("\n", text) if "\n" in text else text

    def ended(self, block: AnyBlock | None) -> Blocks:
        """`block`, which was made of this line's text, and then what is anchored in it."""
        if block is None or not (block.text or isinstance(block, Code)):
            return self.anchored
        block.doubts = self.doubts
        return [block, *self.anchored]


def plain(text: str) -> str:
    """On one line and without marks, as a title is."""
    return one_line(marking.plain(text))


def link(words: str, target: str) -> Blocks:
    """A link's target is a note without a label: it follows the text, so that grep finds each sentence whole."""
    words, target = one_line(unmarked(words)), one_line(target)
    return [] if _NOT_AN_ADDRESS.match(target) or words == target else [Footnote(f"{target}\t{words}", "")]


def footnote(label: str, body: Blocks) -> Blocks:
    text, loose = flatten(body)
    return [Footnote(text, label, doubts=doubts_of(body)), *loose]


def doubts_of(blocks: Iterable[AnyBlock]) -> list[Doubt]:
    return list(dict.fromkeys(doubt for block in blocks for doubt in block.doubts))


def flatten(blocks: Iterable[AnyBlock]) -> tuple[str, Blocks]:
    """The text as one line, for a cell or a note, and the blocks that cannot be part of a line."""
    words: list[str] = []
    loose: Blocks = []
    for block in blocks:
        match block:
            case Paragraph(text) | Code(text) | Caption(text):
                words.append(text)
            case Formula(text):
                words.append(marked("math", text))
            case ListItem(text, _, "-"):
                words.append(f"• {text}" if words else text)
            case Heading(text, number=marker) | ListItem(text, _, marker):
                words.append(f"{marker or ''} {text}")
            case Table(text):
                words.append("; ".join(", ".join(filter(None, row.split("\t"))) for row in text.split("\n")))
            case _:
                loose.append(block)
    return one_line(" ".join(words)), loose


def aside(blocks: Iterable[AnyBlock]) -> Blocks:
    """A heading in a box or margin does not head the body text that follows it."""
    return [Paragraph(flatten([block])[0]) if isinstance(block, Heading) else block for block in blocks]


def labelled(label: str, body: Iterable[AnyBlock], kind: type[Paragraph | Comment] = Paragraph) -> Blocks:
    text, loose = flatten(body := list(body))
    return [kind(f"{label}: {text}", doubts=doubts_of(body)), *loose] if text else loose


def comment(author: str, body: Iterable[AnyBlock]) -> Blocks:
    return labelled(f"Comment by {one_line(author)}" if author.strip() else "Comment", body, Comment)


def displayed(text: str) -> Formula | None:
    """The formula that is all of `text`, if there is one."""
    if not (found := _DISPLAYED.fullmatch(text)):
        return None
    return Formula(unmarked(found[1]) + found[2] + (rf"\tag{{{found[3]}}}" if found[3] else ""))


def arranged(blocks: Iterable[AnyBlock]) -> Blocks:
    """As a section holds them: the body, then its footnotes, then the targets of its links."""
    blocks = list(blocks)
    return body(blocks) + endmatter(blocks)


def body(blocks: Iterable[AnyBlock]) -> Blocks:
    found: Blocks = []
    for block in blocks:
        if isinstance(block, Code) and found and isinstance(found[-1], Code):
            # A word processor has a paragraph for each line of a listing.
            found[-1] = Code(f"{found[-1].text}\n{block.text}", found[-1].language, origins=found[-1].origins)
        elif isinstance(block, Paragraph) and block.text[:1] == MATH and (formula := displayed(block.text)):
            formula.doubts, formula.origins = block.doubts, block.origins
            found.append(formula)
        elif not isinstance(block, Footnote) and not (isinstance(block, Figure) and block.image is None):
            found.append(block)
    for block in found:
        if isinstance(block, Code):
            block.text = block.text.strip("\n").rstrip()
        elif UNKNOWN in block.text and UNKNOWN_SYMBOL not in block.doubts:
            block.doubts = [*block.doubts, UNKNOWN_SYMBOL]
    found = [block for block in found if block.text or isinstance(block, Figure)]
    _attach_captions(found)
    return found


def _attach_captions(blocks: Blocks) -> None:
    """Tables usually have theirs above, and figures below; so those are tried first."""
    taken: set[int] = set()
    for kind, side in ((Table, "above"), (Figure, "below"), (Table, "below"), (Figure, "above")):
        for upper, lower in pairwise(blocks):
            caption, owner = (upper, lower) if side == "above" else (lower, upper)
            if isinstance(caption, Caption) and id(caption) not in taken and isinstance(owner, Table | Figure):
                if isinstance(owner, kind) and owner.caption is None:
                    owner.caption = plain(caption.text)
                    taken.add(id(caption))
                if isinstance(owner, Table) and id(caption) in taken:
                    owner.caption_source = "above" if side == "above" else "below"


def endmatter(blocks: Iterable[AnyBlock]) -> Blocks:
    notes: dict[str, AnyBlock] = {}
    links: dict[str, str] = {}
    for block in blocks:
        if isinstance(block, Footnote) and block.label:
            notes[block.label] = block
        elif isinstance(block, Footnote):
            target, _, words = block.text.partition("\t")
            links[target] = words or links.get(target, "")
    listed: Blocks = [ListItem(marked("link", words or "link", target)) for target, words in links.items()]
    return [*notes.values(), Paragraph("Links:"), *listed] if listed else [*notes.values()]
