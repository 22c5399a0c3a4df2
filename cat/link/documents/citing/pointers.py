"""The marks in a text that point to its references: `[3]`, `[BJ00]`, a raised 3, `(3)` and `Berg et al. (2020)`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from cat.link.documents.citing import fields
from cat.link.documents.citing.references import Listed
from cat.link.documents.marks import Reference
from cat.link.documents.scanning.passages import Passage
from cat.link.documents.vocabulary import squeezed

LONGEST_RANGE = 30
LONGEST_COMMAND = 40
COVERAGE = 0.4
"""Raised or bracketed numbers are powers and equations too. They are citations if they reach this share of a list."""

_DASH = r"\s*[-–—−]\s*"
_NUMBERS = rf"\d{{1,3}}(?:(?:\s*[,;]\s*|{_DASH})\d{{1,3}})*"
_BRACKETS = re.compile(rf"\[([^\[\]]{{1,200}})\](?:{_DASH}\[(\d+)\])?")
_PARENTHESES = re.compile(rf"(?<=[\w)”] )\(({_NUMBERS})\)")
_NO_CITATION = re.compile(r"(?i)(?:\b(?:eqs?|equations?|formula|step|range|interval|array|shape|bits?)\.?|[=∈]) ?$")
_BEFORE_ARGUMENT = re.compile(r"(?:\}|\\[A-Za-z@]+\*?|\w\(\))$")
_BASE_OF_POWER = re.compile(r"(?:\d|(?<![^\W\d])(?:[^\W\d]|[kcmµn]m|ft))$")
_NAME = r"[A-ZÀ-ÞĀ-ſА-Я][\w'’-]+"
_DATES = re.compile(rf"(?<![\w./–-]){fields.YEAR}(?:[,;]\s*{fields.YEAR}|,\s?[a-z](?=[,;)]))*(?![\w–])")
_CLOSING = re.compile(r"(?:[,:][^()\[\];]{1,30})?[)\]]")
_AUTHORS = re.compile(
    rf"(?<![\w-])(?P<names>{_NAME}(?:(?:,\s{_NAME})*,?\s(?:and|&|und|et|y)\s(?:[a-z]{{2,3}}\s)*{_NAME})?)"
    r"(?P<others>,?\set\.?\sal\.?|\sand\scolleagues)?(?:['’]s)?(?P<gap>,?\s[(\[]?)$"
)


class Pointer(Struct, gc=False):
    position: int
    """Of its passage."""
    start: int
    end: int
    reference: Reference
    plain: bool = True
    """False where the same sign could be something else."""


class Pointers:
    def __init__(self, works: list[tuple[Listed, Reference]]) -> None:
        self._labelled: defaultdict[str, list[tuple[int, Reference]]] = defaultdict(list)
        self._dated: defaultdict[tuple[str, str], list[Reference]] = defaultdict(list)
        for work, reference in works:
            if work.label:
                self._labelled[work.label.replace(" ", "")].append((work.position, reference))
            for year in dict.fromkeys(reference.years) if reference.authors else ():
                self._dated[squeezed(fields.surname(reference.authors)), year].append(reference)

    def find(self, passages: list[Passage]) -> list[Pointer]:
        prose = [(at, one) for at, one in enumerate(passages) if not one.citing and one.kind != "example"]
        # A document cites by number in one way only: that which reaches most of its list.
        styles = [
            [pointer for at, one in prose for pointer in style(at, one)] if self._labelled else []
            for style in (self._bracketed, self._raised, self._parenthesised)
        ]
        reach = [len({id(pointer.reference) for pointer in found}) for found in styles]
        numbered = sum(label.isdecimal() for label in self._labelled)
        best = reach.index(max(reach))
        found = styles[best if reach[best] >= COVERAGE * numbered else 0]
        return found + [pointer for at, one in prose if self._dated for pointer in self._by_author(at, one)]

    def _labels(self, position: int, start: int, end: int, written: str, plain: bool) -> list[Pointer]:
        """None if a number is not in the list, as in the interval [0, 1]. Words such as `p. 4` end the labels."""
        labels: list[str] = []
        for part in re.split(r"\s*[,;]\s*", re.sub(r"^(?:see|e\.g\.|cf\.),? ", "", written.strip())):
            ends = re.fullmatch(rf"(\d{{1,4}}){_DASH}(\d{{1,4}})", part)
            if ends and 0 < int(ends[2]) - int(ends[1]) <= LONGEST_RANGE:
                labels += map(str, range(int(ends[1]), int(ends[2]) + 1))
            elif part.isdecimal() or "".join(part.split()) in self._labelled:
                labels.append("".join(part.split()))
            else:
                break
        if not all(label in self._labelled for label in labels):
            return []
        # Where each chapter has a list, a mark means the next one.
        lists = (self._labelled[label] for label in labels)
        meant = (next((one for at, one in works if at > position), works[-1][1]) for works in lists)
        return [Pointer(position, start, end, reference, plain) for reference in meant]

    def _bracketed(self, position: int, passage: Passage) -> Iterator[Pointer]:
        text = passage.text
        for found in _BRACKETS.finditer(text):
            before = text[max(0, found.start() - 12) : found.start()]
            is_index = re.search(r"(?:_\w*|\b[a-z]{1,4}|\b[A-Z])$", before) or _NO_CITATION.search(before)
            is_code = passage.is_marked("code", found.start()) or _is_argument(text, *found.span())
            if not (is_index and found[1][0].isdigit()) and not is_code:
                # With its scripts, which the `+` of [ABC+20] is.
                written = passage.within.block.text[passage.offset + found.start(1) : passage.offset + found.end(1)]
                yield from self._labels(position, *found.span(), f"{written}-{found[2]}" if found[2] else written, True)

    def _raised(self, position: int, passage: Passage) -> Iterator[Pointer]:
        # A line of names has no small words, and its numbers are affiliations.
        for mark in passage.marks("sup") if len(re.findall(r"\b(?!and\b)[a-z]{2,}\b", passage.text)) > 2 else ():
            written = passage.within.block.text[passage.offset + mark.start : passage.offset + mark.end]
            before = passage.text[max(0, mark.start - 12) : mark.start]
            if re.fullmatch(rf"\[?{_NUMBERS}\]?", written) and before.strip() and not _BASE_OF_POWER.search(before):
                yield from self._labels(position, mark.start, mark.end, written.strip("[]"), written[0] == "[")

    def _parenthesised(self, position: int, passage: Passage) -> Iterator[Pointer]:
        for found in _PARENTHESES.finditer(passage.text):
            before = passage.text[max(0, found.start() - 12) : found.start()]
            counts_off = re.search(r"\b(?:and|or|\d+) $", before) or re.match(
                r" (?!and|in|or|to)\w.*\(\d\) \w", passage.text[found.end() :][:200]
            )
            if not (counts_off or _NO_CITATION.search(before)):
                yield from self._labels(position, *found.span(), found[1], False)

    def _by_author(self, position: int, passage: Passage) -> Iterator[Pointer]:
        text = passage.text
        for dates in _DATES.finditer(text):
            if not (authors := _AUTHORS.search(text, max(0, dates.start() - 100), dates.start())):
                continue
            names = list(re.finditer(_NAME, authors["names"]))
            bracketed = authors["gap"][-1] in "([" or re.match(r"\s?[);:\]]|, ", text[dates.end() :][:2])
            year = ""
            for written in re.findall(r"\w+", dates[0]) if bracketed or authors["others"] else ():
                year = written if len(written) > 1 else year[:4] + written
                # A sentence's first word may look like a first author, as in `However, Berg and Li (2020)`.
                for first, name in enumerate(names[: max(1, len(names) - 1)]):
                    if reference := self._one_work([one[0] for one in names[first:]], bool(authors["others"]), year):
                        closing = authors["gap"][-1] in "([" and _CLOSING.match(text, dates.end())
                        end = closing.end() if closing else dates.end()
                        yield Pointer(position, authors.start() + name.start(), end, reference)
                        break

    def _one_work(self, names: list[str], others: bool, year: str) -> Reference | None:
        surname = squeezed(re.sub(r"['’]s$", "", names[0]))
        works = [
            work
            for work in self._dated.get((surname, year), [])
            if all(squeezed(name) in squeezed(work.authors) for name in names[1:])
        ]
        if len(works) > 1:
            works = [work for work in works if work.years[0] == year] or works
        if len(works) > 1:
            wanted = 3 if others else min(3, len(names))
            works = [work for work in works if min(3, _count(work.authors)) == wanted]
        return works[0] if len(works) == 1 else None


def _is_argument(text: str, start: int, end: int) -> bool:
    """Brackets that touch a brace, a command or a call are part of a listing, as in `\\newcommand{\\x}[1]{`."""
    return text.startswith("{", end) or bool(_BEFORE_ARGUMENT.search(text, max(0, start - LONGEST_COMMAND), start))


def _count(authors: str) -> int:
    names = re.split(r"[,;&]| and ", authors)
    return sum(bool(re.search(r"[A-Z][a-z]", name)) for name in names) + 2 * ("et al" in authors)
