"""The names by which one document cites another: its number, its citation label, its title and its file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import PurePath

from cat.link.documents import codes
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.marks import Mark, Scan, Spelling
from cat.link.documents.vocabulary import FUNCTION_WORDS, plain

ELSEWHERE = ""
"""In place of a slug: a document is named, and the library does not hold it."""
MOST_WORDS = 10

_ITSELF = re.compile(r"(?i)(?:this|these|the present|dieses|dieser|ce|cette)\b")
_LABEL = re.compile(r"\[([^\]]+)\]")
_QUOTED = re.compile(r'["“]([^"”]+)["”]')
_KIND_OF_DOCUMENT = re.compile(
    r"(?i)(?:that|its|their)\b|(?:[\w-]+ ){0,4}(?:specification|standard|manual|guide|document|contract|agreement"
    r"|regulations?|act|directive|report|list|code|paper)\b"
)


class Names:
    def __init__(self, scans: list[Scan], catalogue: Catalogue) -> None:
        self._scans, self._catalogue = scans, catalogue
        self.numbers = {spot.slug: spot for spot in catalogue.defined.values() if spot.mark.form == "own"}

    @cached_property
    def _full(self) -> dict[str, set[str]]:
        slugs = defaultdict(set)
        for scan in self._scans:
            for name in PurePath(scan.file).stem, scan.title:
                slugs[plain(name)].add(scan.slug)
        return slugs

    @cached_property
    def _partial(self) -> dict[str, set[str]]:
        slugs = defaultdict[str, set[str]](set)
        for name, named in self._full.items():
            for part in _parts(name.split()[:MOST_WORDS]):
                slugs[part] |= named
        return slugs

    def meant(self, scan: Scan, mark: Mark) -> str | None:
        """The slug of the document that the words around a mark name, ELSEWHERE, or None if they name none."""
        if mark.of and (slug := self._following(scan, mark.of)) is not None:
            return slug
        return self._preceding(scan, mark.after) if mark.after else None

    def cited(self, scan: Scan, label: str) -> str:
        """The document that a bibliography lists under `label`."""
        work = scan.bibliography.get(label, "")
        for text in label, _QUOTED.sub("", work):
            for _, _, spellings in codes.find(text):
                if slug := self._numbered(spellings[:1]):
                    return slug
                if spellings[0].family in self._catalogue.families:
                    return ELSEWHERE
        title = _QUOTED.search(work)
        return _only(self._full.get(plain(title[1] if title else work), set()))

    def titled(self, name: str, other_than: str) -> str:
        return _only(self._full.get(name, set()) - {other_than}) or _only(self._partial.get(name, set()) - {other_than})

    def _numbered(self, spellings: list[Spelling]) -> str:
        exact = (self._catalogue.unpadded.get(codes.unpadded(spelling.key), []) for spelling in spellings)
        owners = next((spots for spots in exact if any(spot.mark.kind == "document" for spot in spots)), [])
        if not owners and (editions := self._catalogue.editions(spellings)):
            owners = editions[1]
        return _only({spot.slug for spot in owners if spot.mark.kind == "document"})

    def _following(self, scan: Scan, text: str) -> str | None:
        if _ITSELF.match(text):
            return scan.slug
        text = re.sub(r"(?i)^the ", "", text)
        label = _LABEL.search(text)
        if label and label[1] in scan.bibliography and not re.search(r"\b(?:and|or)\b", text[: label.start()]):
            return self.cited(scan, label[1])
        code = next(codes.find(text), None)
        if code and code[0] < 3 and (slug := self._numbered(code[2][:1])):
            return slug
        words = plain(text).split()[:MOST_WORDS]
        for length in range(len(words), 0, -1):
            name = " ".join(words[:length])
            if named := self._whole_name(scan, name, words[length:], text):
                return named
        if re.match(r"(?:Section|Chapter|Appendix|Annex|Table|Figure)\b", text):
            return None
        return ELSEWHERE if not text[0].islower() or _KIND_OF_DOCUMENT.match(text) else None

    def _whole_name(self, scan: Scan, name: str, rest: list[str], text: str) -> str | None:
        """`the Building Regulations` is not `building.pdf`: a name that runs on is another name."""
        runs_on = rest and (rest[0].isdigit() or re.search(rf"(?<=\w )(?=[A-Z])(?i:{re.escape(rest[0])})\b", text))
        if runs_on or (len(name) < 3):
            return None
        if scan.slug in self._full.get(name, ()):
            return scan.slug
        return self.titled(name, scan.slug) or None

    def _preceding(self, scan: Scan, text: str) -> str | None:
        if text.endswith("]") and (labels := _LABEL.findall(text)):
            return self.cited(scan, labels[-1])
        for _, end, spellings in codes.find(text):
            if end == len(text) and spellings[0].text[:2].isupper() and any(map(str.isdigit, spellings[0].text)):
                is_part = any(spelling.key in self._catalogue.owners for spelling in spellings)
                return self._numbered(spellings) or (None if is_part else ELSEWHERE)
        words = plain(re.sub(r"\.\w{2,4}\W*$", "", text)).split()
        if text.endswith(".") or not words:
            return None
        endings = (" ".join(words[first:]) for first in range(len(words)))
        return next(filter(None, (_only(self._full.get(name, set())) for name in endings)), None)


def _parts(words: list[str]) -> Iterable[str]:
    """`Technical specification for the school` is also `the specification` and `the technical specification`."""
    for first in range(len(words)):
        for last in range(first, min(first + 4, len(words))):
            if not {words[first], words[last]} & FUNCTION_WORDS and not words[first].isdigit():
                yield " ".join(words[first : last + 1])


def _only(slugs: set[str]) -> str:
    return next(iter(slugs)) if len(slugs) == 1 else ELSEWHERE
