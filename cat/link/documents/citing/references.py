"""Split an entry's reference lists into works, and find the works that it cites outside any list."""

import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import pairwise

from msgspec import Struct

from cat.link.documents.citing import fields
from cat.link.documents.marks import Line, Mark, Reference, Spelling
from cat.link.documents.scanning.passages import QUOTED, Passage
from cat.link.documents.vocabulary import CITING, NORMATIVE, squeezed

LONGEST = 4000
"""Characters. A reference may list a hundred authors."""
MOST_MISSES = 3
"""Where no heading closes a list, this many paragraphs in a row that are no works do."""
INDENT = 4
"""Points. A hanging indent is deeper, and the jitter of a margin less."""

_LABEL = re.compile(
    r"\s*(?:\[(?P<label>[^\W_][^\[\]\n,]{0,40})\](?![(:])|\(?(?P<number>\d{1,3})(?:[.)]\s|\s(?=[A-Z])))\s*"
)
_SURNAME_FIRST = re.compile(r"\s*(?:[a-z]{2,3} )*[A-ZÀ-Þ][\w'’-]+,? [A-Z]{1,3}[.,( ]")
_AUTHOR_OR_TITLE = re.compile(r'\b[A-Z]\.|["“]')
_AFTER_THE_LIST = re.compile(r"(?i)(?:appendix|acknowledge?ments?|supplementary)\b.{0,60}")


class Listed(Struct):
    """A reference, and how marks in the text may call it."""

    passages: list[Passage]
    start: int
    text: str
    label: str = ""
    position: int = 0
    """Of its first passage, among the entry's."""


def listed(passages: list[Passage]) -> list[Listed]:
    """The works of every list. Their passages are marked as citing."""
    positions = {id(passage): position for position, passage in enumerate(passages)}
    found = []
    for run in _lists(passages):
        misses = 0
        for work in _split(run):
            is_work = _is_work(work)
            misses = 0 if is_work else misses + 1
            if misses >= MOST_MISSES and not work.passages[0].citing:
                break
            if is_work:
                work.position, work.text = positions[id(work.passages[0])], " ".join(work.text.split())
                found.append(work)
    for work in found:
        for passage in work.passages:
            passage.citing = True
    return found


def unlisted(passages: list[Passage]) -> Iterator[Listed]:
    """A footnote that quotes a title and gives a year, and any line with a DOI or an arXiv id."""
    for passage in passages:
        if passage.citing or passage.kind == "heading":
            continue
        if passage.kind == "note":
            for part in re.finditer(r"[^;]+", passage.text):
                text = re.sub(r"^(?:See(?: also)?|Cf\.?),? (?:e\.g\.,? )?", "", " ".join(part[0].split()))
                if any(fields.identifiers(text)) or fields.cites_in_full(text):
                    yield Listed([passage], part.start(), text)
        elif "10." in passage.text or "arxiv" in passage.text.lower():
            for start, name in fields.named_works(passage.text):
                yield Listed([passage], start, name)


def described(work: Listed, earlier: Reference | None) -> Reference:
    """`earlier` is the work before it, whose authors a dash stands for."""
    first = work.passages[0]
    addresses = (
        " ".join(mark.target for one in work.passages for mark in one.marks("link"))
        if work.label or first.citing
        else ""
    )
    doi, arxiv = fields.identifiers(work.text)
    if not (doi or arxiv) and len(first.text) <= 2 * len(work.text):
        doi, arxiv = fields.identifiers(addresses)
    authors, title = fields.authors_and_title(work.text)
    if earlier and not authors and re.match(r"[-–—_,]", work.text):
        authors = earlier.authors
    years = fields.years(work.text)
    name = f"[{work.label}]" if work.label else f"{fields.surname(authors)} {''.join(years[:1])}".strip()
    # Known by its words and not by its number, so that a decision outlasts a renumbering.
    key = "ref-" + sha256(squeezed(work.text).encode()).hexdigest()[:12]
    mark = Mark([Spelling(name if authors or work.label else doi or arxiv or title[:60] or name, key)], "reference")
    text = (
        work.text
        if first.citing or first.kind == "note"
        else first.quote(first.line_starts(), work.start, work.start + 1)
    )
    quoted = text[:QUOTED] + "…" * (len(text) > QUOTED)
    return Reference(Line(quoted, first.place(work.start), [mark]), work.text, authors, title, years, doi, arxiv)


def _lists(passages: list[Passage]) -> Iterator[list[Passage]]:
    """A list begins at its title, which may be a mere line, or at a work with a label in brackets."""
    run: list[Passage] | None = None
    for passage in passages:
        is_title = len(passage.text) < QUOTED and CITING.fullmatch(passage.text.strip()) and not passage.in_contents
        if is_title or passage.kind == "heading" or _AFTER_THE_LIST.fullmatch(passage.text):
            yield run or []
            run = [] if is_title or (passage.kind == "heading" and passage.citing) else None
        elif passage.kind == "note":
            continue
        elif run is not None:
            run.append(passage)
        elif passage.citing or _opens_a_list(passage.text):
            run = [passage]
    yield run or []


def _opens_a_list(text: str) -> bool:
    title, _, rest = text.partition("\n")
    if rest and len(title) < QUOTED and CITING.fullmatch(title.strip()):
        return True
    label = _LABEL.match(text)
    return bool(
        label
        and label["label"]
        and fields.years(text)
        and _AUTHOR_OR_TITLE.search(text[:QUOTED])
        and not NORMATIVE.search(text)
    )


def _split(run: list[Passage]) -> list[Listed]:
    """Paragraphs are not trusted: one may hold several works, and a page's end or a change of font may cut one."""
    labels = (_LABEL.match(passage.text, start) for passage in run[:MOST_MISSES] for start in passage.line_starts()[:2])
    labelled = any(label and (label["label"] or label["number"] == "1") for label in labels)
    labelled |= any(passage.marker[:1].isdigit() for passage in run[:MOST_MISSES])
    works: list[Listed] = []
    number = 0
    for passage in run:
        for line, outdented in zip(passage.lines(), _outdented(passage), strict=True):
            text, last = passage.text[line.start : line.stop], works[-1] if works else None
            label, skipped = _label(passage, line, number) if labelled else ("", 0)
            number = int(label) if label.isdecimal() else number
            if label or not last or _begins_another(last, text, line.start == 0, outdented and not labelled):
                works.append(Listed([passage], line.start, text[skipped:], label))
            elif len(last.text) <= LONGEST:
                in_address = re.search(r"(?:://|\b10\.\d{4,9}/)\S*[-/_]\s*$", last.text[-QUOTED:])
                last.text = (
                    last.text.rstrip() + text.lstrip() if in_address else last.text + " " * (line.start == 0) + text
                )
                last.passages += [passage] if passage is not last.passages[-1] else []
    return works


def _label(passage: Passage, line: range, number: int) -> tuple[str, int]:
    """The label that opens a line, and its length. `number` is the last one's."""
    if line.start == 0 and passage.marker[:1].isdigit():
        return passage.marker[:-1], 0
    if not (found := _LABEL.match(passage.text, line.start)):
        return "", 0
    label = found["label"] or found["number"]
    if label.isdecimal():
        fits = int(label) == number + 1 or (line.start == 0 and (found["label"] or label == "1"))
    else:
        fits = line.start == 0 or (not number and not passage.text[found.end() : found.end() + 1].islower())
    return (label, found.end() - line.start) if fits and label.casefold() != "online" else ("", 0)


def _outdented(passage: Passage) -> list[bool]:
    """For each line, whether it stands out to the left as the first of a work does."""
    lines = passage.lines()
    boxes = [passage.place(line.start).box for line in lines] if len(lines) > 1 else []
    if boxes and all(boxes):
        lefts = [box[0] for box in boxes if box]
        if max(lefts) - min(lefts) > INDENT:
            hangs = lefts[0] == min(lefts)
            steps = pairwise(lefts)
            return [False, *(INDENT < a - b < 10 * INDENT or (hangs and abs(b - lefts[0]) < 1) for a, b in steps)]
    return [bool(_SURNAME_FIRST.match(passage.text, line.start)) for line in lines]


def _begins_another(last: Listed, text: str, opens_paragraph: bool, outdented: bool) -> bool:
    written = last.text.strip()
    if not written or re.match(r"\s*(?:https?:|www\.|doi\b|DOI\b|URL\b|arXiv\b|In\b|Available\b|\d)", text):
        return False
    dated = bool(fields.years(written))
    if not opens_paragraph:
        return outdented and (dated or bool(CITING.fullmatch(written))) and not written.endswith((",", "&", " and"))
    if last.label:
        return (written.endswith(".") and dated and not text[:1].islower()) or len(text) > QUOTED
    runs_on = written.endswith((",", "-", "&", " and", " In", " of")) or (not dated and written.endswith("."))
    return not (runs_on or (text[:1].islower() and not _SURNAME_FIRST.match(text))) or (
        not dated and bool(_SURNAME_FIRST.match(text)) and written.endswith(".")
    )


def _is_work(work: Listed) -> bool:
    text = work.text.strip()
    if not text or len(text) > LONGEST:
        return False
    if work.label and (
        work.passages[0].citing or not work.label.isdecimal() or "[" in work.passages[0].text[: work.start + 3]
    ):
        return True
    if any(fields.identifiers(text)):
        return True
    return bool(fields.years(text) and (text[0] in '"“‘-–—_' or fields.authors_and_title(" ".join(text.split()))[0]))
