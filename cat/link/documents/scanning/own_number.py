"""A document's own number, from where its file name, title, running head and first lines agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from msgspec import Struct

from cat.entry.entry import Entry
from cat.entry.record import FURNITURE
from cat.link.documents import codes
from cat.link.documents.marks import Line, Mark, Place, Scan, Spelling
from cat.link.documents.scanning import business
from cat.link.documents.scanning.passages import QUOTED, Passage
from cat.link.documents.vocabulary import QUOTING_DOCUMENT, TECHNICAL_TERM
from rungs.reading import Furniture

HEAD_PASSAGES = 12
HEAD_CHARACTERS = 600
HEAD_LINES = 40
"""An invoice may print two addresses before its number."""
ENOUGH = 2
"""Two witnesses, or one that is beyond doubt."""

_LABEL = re.compile(
    r"(?i)\b(?:(?:doc(?:ument)?|drawing|report|spec(?:ification)?|dokument)\.?[ -]?(?:no|nr|number|nummer|id|ref)\.?"
    r"\s*:?|\bdocument:)\s*$"
)
_NAMED_NUMBER = re.compile(r"\b([A-Z]\w*(?: \w+){0,3}): +(\d{1,6})\b")
_PRODUCT_SHEET = re.compile(r"(?i)\b(?:data|product) ?sheet\b|datenblatt|fiche technique")


class _Witness(Struct):
    source: str
    weight: int
    spelling: Spelling
    line: str
    place: Place = Place()


def head_lines(passages: list[Passage]) -> list[Line]:
    lines = ((passage, line) for passage in passages for line in passage.lines() if passage.kind != "example")
    return [
        Line(
            passage.shown(line.start, min(line.stop, line.start + QUOTED)).replace("**", ""),
            passage.place(line.start),
            [],
        )
        for passage, line in islice(lines, HEAD_LINES)
    ]


def of_business(head: list[Line], kind: str, title: str) -> Line | None:
    if not (found := business.own_number(head, kind) if kind else business.titled_number(head, title)):
        return None
    line, spelling = found
    return Line(line.text, line.place, [Mark([spelling], "document", "own", title, title, label=kind)])


def without_definitions(lines: list[Line]) -> list[Line]:
    """The items of an order or an invoice are somebody else's."""
    for mark in (mark for line in lines for mark in line.marks if mark.kind != "clause"):
        mark.form, mark.kind = None, "code" if mark.kind == "item" else mark.kind
    return lines


def find(entry: Entry, passages: list[Passage], quoted: set[str]) -> Line | None:
    """`quoted` holds the keys of numbers that the document labels as another's."""
    stem = PurePath(entry.source.get("file", entry.slug)).stem
    head = passages[:HEAD_PASSAGES]
    named = list(_in_name(stem))
    witnesses: defaultdict[str, dict[str, _Witness]] = defaultdict(dict)
    for witness in (*_in_head(head, named), *_in_running_heads(entry), *_in_title(entry.title, stem), *named):
        key = witness.spelling.key
        is_subject = key in quoted or TECHNICAL_TERM.fullmatch(key) or _is_about_another(entry.title)
        if witness.source == "label" or (witness.spelling.text[0].isalpha() and not is_subject):
            witnesses[codes.unpadded(witness.spelling.key)].setdefault(witness.source, witness)
    best = max(witnesses.values(), key=_weight, default={})
    if _weight(best) < ENOUGH:
        return None
    first = next(iter(best.values()))
    heading = " ".join(passage.text[:QUOTED] for passage in head[:3])
    if _PRODUCT_SHEET.search(f"{entry.title} {stem.replace('-', ' ')} {heading}") and "label" not in best:
        mark = Mark([first.spelling], "item", "item", " ".join(heading[:QUOTED].split()))
    else:
        mark = Mark([first.spelling], "document", "own", entry.title, entry.title)
    return Line(first.line, first.place, [mark])


def opening_title(title: str) -> Line | None:
    witness = next(_in_title(title, ""), None)
    if not witness or TECHNICAL_TERM.fullmatch(witness.spelling.key) or _is_about_another(title):
        return None
    return Line(title, Place(), [Mark([witness.spelling], "document", "own", title, title)])


def adopt_series(scans: list[Scan]) -> None:
    """One title that opens with `SHA-256` is about it. `OMX-10` and `OMX-20`, each opening one title, are numbers."""
    known = [line.marks[0] for scan in scans for line in scan.claims[:1] if line.marks[0].form == "own"]
    titled = [(scan, scan.title_code) for scan in scans if scan.title_code]
    marks = known + [line.marks[0] for _, line in titled]
    holders = Counter(mark.key for mark in marks)
    members = Counter(family for family, _ in {(mark.family, mark.key) for mark in marks})
    for scan, line in titled:
        if holders[line.marks[0].key] == 1 and members[line.marks[0].family] > 1:
            scan.claims = [line, *scan.claims]


def _is_about_another(title: str) -> bool:
    """As `ISO 9001 audit notes` is. A longer title may hold such a word by chance."""
    return len(title.split()) <= business.TITLE_WORDS and ":" not in title and bool(QUOTING_DOCUMENT.search(title))


def _weight(witnesses: dict[str, _Witness]) -> int:
    return sum(witness.weight for witness in witnesses.values())


def _in_name(stem: str) -> Iterator[_Witness]:
    for start, end, spellings in codes.find(stem):
        for spelling in spellings:
            # `REQ001` says what it is. `scan001` and `READ_ME` do not.
            plainly = spelling.text == stem and re.fullmatch(r"[A-Z][A-Z_-]+\d[\d.-]*", stem)
            if start == 0 or end == len(stem):
                yield _Witness("name", ENOUGH if plainly else 1, spelling, stem)


def _in_title(title: str, stem: str) -> Iterator[_Witness]:
    if codes.key(title) != codes.key(stem):
        for start, _, spellings in codes.find(title):
            if not title[:start].strip("[( ") and _is_printed_code(spellings[0].text):
                yield _Witness("title", 1, spellings[0], title)


def _in_head(head: list[Passage], named: list[_Witness]) -> Iterator[_Witness]:
    in_name = {codes.unpadded(witness.spelling.key) for witness in named}
    for passage in head:
        text, starts = passage.text[:HEAD_CHARACTERS], passage.line_starts()
        for start, end, spellings in codes.find(text):
            labelled = _LABEL.search(text, 0, start)
            for spelling in spellings[:1] if labelled else spellings:
                if labelled or (codes.unpadded(spelling.key) in in_name and _is_printed_code(spelling.text)):
                    where = passage.quote(starts, start, end), passage.place(start)
                    yield _Witness("label" if labelled else "head", ENOUGH if labelled else 1, spelling, *where)
        for found in _NAMED_NUMBER.finditer(text):
            where = passage.quote(starts, *found.span(2)), passage.place(found.start(2))
            for prefix in _abbreviations(found[1]):
                yield _Witness("head", 1, codes.spelling(f"{prefix} {found[2]}"), *where)


def _is_printed_code(text: str) -> bool:
    return text[:2].isupper() and (any(map(str.isdigit, text)) or "_" in text or "-" in text)


def _abbreviations(label: str) -> Iterator[str]:
    """`Request for Comments: 7515` is RFC 7515, and `PEP: 8` is PEP 8."""
    words = label.split()
    if words[-1].isupper():
        yield words[-1]
    for first in range(len(words) - 1):
        yield "".join(word[0] for word in words[first:]).upper()


def _in_running_heads(entry: Entry) -> Iterator[_Witness]:
    furniture: list[Furniture] = entry.json(FURNITURE, list[Furniture]) or []
    pages: Counter[str] = Counter()
    first: dict[str, _Witness] = {}
    for one in furniture:
        for start, _, (spelling, *_) in codes.find(one.text):
            if _is_printed_code(spelling.text):
                pages[spelling.key] += 1
                line, place = " ".join(one.text.split()), Place(page=one.page, box=one.box)
                weight = ENOUGH if _LABEL.search(one.text, 0, start) else 1
                first.setdefault(spelling.key, _Witness("running head", weight, spelling, line, place))
    return (first[key] for key, count in pages.items() if 2 * count >= entry.source.get("pages", 1))
