"""Footnotes: small print below the text that starts with a mark which the page cites."""

import re
from collections.abc import Mapping
from statistics import median_high

from msgspec import Struct

from rungs.document.blocks import Origin
from rungs.document.marking import CLOSE, SUP, marked
from rungs.pdf.measures import AS_LARGE, LARGER, PROSE_CHARACTERS, SAME_SIZE_POINTS
from rungs.pdf.page import Line, Page
from rungs.pdf.prose.group import Group
from rungs.pdf.prose.joints import ends_sentence

NOTE_SLACK = 1.05
"""Times a note's size. Text below it that is no larger is another note, not the body."""

_CITED = re.compile(rf"(?<=[^[]){SUP}(\d{{1,4}}(?:,\d{{1,4}})*|[a-z]{{1,4}}){CLOSE}")
_LABEL = re.compile(rf"{SUP}?(\d{{1,4}}){CLOSE}?(?:[.)]? +|(?=[^\W\d]))|{SUP}([a-z]{{1,4}}){CLOSE} *(?=\S)")


class Footnote(Struct):
    label: str
    cited_at: int
    """Index into Page.lines."""
    lines: range

    def group(self, page: Page, origins: list[Origin]) -> Group:
        own = slice(self.lines.start, self.lines.stop)
        marker = _LABEL.match(page.lines[own.start].text)
        return Group("note", page.lines[own], origins[own], marker[0] if marker else "", label=self.label)


def find_footnotes(page: Page, headings: set[int], labels: set[str], run_ins: Mapping[int, int] = {}) -> list[Footnote]:
    """Find them, and turn the superscript that cites each into a note mark. `headings` are indices of lines.

    `run_ins` has the length of the heading on each line that goes on with text.
    `labels` gathers those in use. Markdown needs each once, so one that comes again gets its page's number.
    """
    lines = page.lines
    cited: dict[str, int] = {}
    for index in [index for index, line in enumerate(lines) if SUP in line.text]:
        for marks in _CITED.findall(lines[index].text):
            for label in marks.split(","):
                # Of several, prefer a mark after a word to an exponent.
                if label not in cited or not _follows_word(lines[cited[label]], label):
                    cited[label] = index
    if not cited:
        return []
    starts: dict[int, str] = {}
    raised = {found[1] for line in lines if line.text[0] == SUP and (found := _LABEL.match(line.text))}
    for index, line in enumerate(lines):
        if (found := _LABEL.match(line.text)) and (label := found[1] or found[2]) in cited and index not in headings:
            citing = lines[cited[label]]
            # A heading is larger than the body too, where "2." opens an item of a list.
            size = _usual_size(lines) if cited[label] in headings else citing.size
            is_small = line.text[0] == SUP or (line.size < AS_LARGE * size and label not in raised)
            if is_small and line.y0 > citing.y1 and label not in starts.values() and _is_at_foot(line, citing, lines):
                starts[index] = label
    notes = [
        Footnote(label, cited[label], range(start, _end(lines, start, {*starts, *headings})))
        for start, label in starts.items()
    ]
    unique = {note.label: f"{note.label}-p{page.number}" if note.label in labels else note.label for note in notes}
    labels.update(unique)
    for note in notes:
        if note.cited_at not in headings or note.cited_at in run_ins:
            _cite(lines[note.cited_at], note.label, unique, run_ins.get(note.cited_at, 0))
        note.label = unique[note.label]
    return notes


def rest_of(note: Group, lines: list[Line], notes: list[Footnote]) -> range:
    """The lines, above the page's own `notes`, that finish the last note of the page before."""
    size, stop = note.lines[-1].size, min([own.lines.start for own in notes], default=len(lines))
    start = stop
    while start and abs(lines[start - 1].size - size) < SAME_SIZE_POINTS:
        start -= 1
    if not 0 < start < stop or lines[start].size > AS_LARGE * lines[start - 1].size or lines[start].text[0] == SUP:
        return range(0)
    first, is_cut = lines[start], not ends_sentence(note.lines[-1])
    is_rest = (
        first.text[0].islower() and is_cut
        if not notes
        else first.text[0].islower() or (is_cut and not _LABEL.match(first.text))
    )
    return range(start, _end(lines, start, {stop})) if is_rest and first.y0 > lines[start - 1].y1 else range(0)


def _usual_size(lines: list[Line]) -> float:
    return median_high([line.size for line in lines])


def _follows_word(line: Line, label: str) -> bool:
    return bool(re.search(rf"(?:[^\W\d]{{3}}|[.,;:”’\"]){SUP}{label}[,{CLOSE}]", line.text))


def _is_at_foot(note: Line, citing: Line, lines: list[Line]) -> bool:
    """Whether no body text lies below it in its column."""
    larger = max(AS_LARGE * citing.size, NOTE_SLACK * note.size)
    return not any(
        line.y0 > note.y1
        and line.size > larger
        and len(line.text) > PROSE_CHARACTERS
        and line.x0 < note.x1
        and note.x0 < line.x1
        for line in lines
    )


def _end(lines: list[Line], start: int, stops: set[int]) -> int:
    end, size = start + 1, lines[start].size
    while end < len(lines) and end not in stops:
        line = lines[end]
        if not (0 < line.y1 - lines[end - 1].y1 < 2 * size and line.size < LARGER * size and line.text[0] != SUP):
            break
        end += 1
    return end


def _cite(line: Line, label: str, unique: dict[str, str], start: int) -> None:
    for found in reversed(list(_CITED.finditer(line.text, start))):
        if label in (labels := found[1].split(",")):
            # A number with no note on the page, such as an author's affiliation, stays as it is printed.
            cites = "".join([marked("note", target=unique[each]) for each in labels if each in unique])
            cites += marked("sup", rest) if (rest := ",".join([each for each in labels if each not in unique])) else ""
            line.text = line.text[: found.start()] + cites + line.text[found.end() :]
            return
