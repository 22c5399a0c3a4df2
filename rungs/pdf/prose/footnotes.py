"""Footnotes: small print below the text that starts with a mark which the page cites."""

import re

from msgspec import Struct

from rungs.pdf.page import Line, Page
from rungs.pdf.prose.block import Block
from rungs.reading import Origin

SMALL = 0.95
"""Times the size of the line that cites the note."""
_CITED = re.compile(r"(?<=[^[])\^(\d{1,4}(?:,\d{1,4})*|[a-z]{1,4})(?!\w)")
_LABEL = re.compile(r"\^?(\d{1,4})(?:[.)]? +|(?=[^\W\d]))|\^([a-z]{1,4}) +")


class Footnote(Struct):
    label: str
    cited_at: int
    """Index into Page.lines."""
    lines: range

    def block(self, page: Page, origins: list[Origin]) -> Block:
        lines = page.lines[self.lines.start : self.lines.stop]
        label = _LABEL.match(lines[0].text)
        return Block("note", lines, origins[self.lines.start : self.lines.stop], label[0] if label else "")


def label_of(marker: str) -> str:
    return marker.strip("^.) ")


def find_footnotes(page: Page, headings: set[int]) -> list[Footnote]:
    """Also rewrites each citation of a note found, from ^3 to [^3]. `headings` are indices of lines."""
    lines = page.lines
    cited: dict[str, int] = {}
    for index in [index for index, line in enumerate(lines) if "^" in line.text]:
        for marks in _CITED.findall(lines[index].text):
            for label in marks.split(","):
                # Of several, prefer a mark after a word to an exponent.
                if label not in cited or not _follows_word(lines[cited[label]], label):
                    cited[label] = index
    if not cited:
        return []
    starts: dict[int, str] = {}
    for index, line in enumerate(lines):
        if (found := _LABEL.match(line.text)) and (label := found[1] or found[2]) in cited and index not in headings:
            citing = lines[cited[label]]
            is_small = line.size < SMALL * citing.size or line.text[0] == "^"
            if is_small and line.y0 > citing.y1 and label not in starts.values() and _is_at_foot(line, citing, lines):
                starts[index] = label
    notes = [
        Footnote(label, cited[label], range(start, _end(lines, start, {*starts, *headings})))
        for start, label in starts.items()
    ]
    for note in notes:
        if note.cited_at not in headings:
            _bracket(lines[note.cited_at], note.label)
    return notes


def _follows_word(line: Line, label: str) -> bool:
    return bool(re.search(rf"(?:[^\W\d]{{3}}|[.,;:”’\"])\^{label}(?!\w)", line.text))


def _is_at_foot(note: Line, citing: Line, lines: list[Line]) -> bool:
    """Whether no body text lies below it in its column."""
    larger = max(SMALL * citing.size, 1.05 * note.size)
    return not any(
        line.y0 > note.y1 and line.size > larger and len(line.text) > 30 and line.x0 < note.x1 and note.x0 < line.x1
        for line in lines
    )


def _end(lines: list[Line], start: int, stops: set[int]) -> int:
    end, size = start + 1, lines[start].size
    while end < len(lines) and end not in stops:
        line = lines[end]
        if not (0 < line.y1 - lines[end - 1].y1 < 2 * size and line.size < 1.1 * size and line.text[0] != "^"):
            break
        end += 1
    return end


def _bracket(line: Line, label: str) -> None:
    for found in reversed(list(_CITED.finditer(line.text))):
        if label in (labels := found[1].split(",")):
            cites = "".join([f"[^{each}]" for each in labels])
            line.text = line.text[: found.start()] + cites + line.text[found.end() :]
            return
