"""The part of a section that keywords are drawn from."""

import re

from cat.browse.texts import source_text
from cat.entry.entry import Entry, SectionInfo
from rungs.document.blocks import AnyBlock, Formula
from rungs.document.reader import read_markdown
from rungs.lexicon import REFERENCES

_LIST_OF_WORKS = re.compile(rf"[\d. ]*{REFERENCES}:?")


def prose(entry: Entry, section: SectionInfo, longest: int | None = None) -> str:
    """Without formulas and bibliographies, whose LaTeX commands and publishers would pass for topics."""
    if _LIST_OF_WORKS.fullmatch(section.title):
        return ""
    blocks = read_markdown(source_text(entry, section)[:longest])
    return "\n\n".join(_words(block) for block in blocks if not isinstance(block, Formula))


def _words(block: AnyBlock) -> str:
    pieces, done = [], 0
    for mark in block.marks:
        if mark.kind in ("math", "sup") and mark.start >= done:
            pieces.append(block.text[done : mark.start])
            done = mark.end
    return " . ".join([*pieces, block.text[done:]]).replace("\t", " . ")
