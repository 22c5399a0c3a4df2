"""The names by which one document cites another: its number, its title and its file."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from pathlib import PurePath

from cat.link.documents import codes
from cat.link.documents.clauses import ACRONYM, LAW
from cat.link.documents.defining.catalogue import Catalogue
from cat.link.documents.marks import Mark, Scan, Spelling
from cat.link.documents.questions import Questions
from cat.link.documents.vocabulary import FUNCTION_WORDS, PUBLIC_NUMBER, plain

ELSEWHERE = ""
"""In place of a slug: a document is named, and the library does not hold it."""
MOST_WORDS = 10

_ITSELF = re.compile(r"(?i)(?:this|these|the present|dieses|dieser|ce|cette)\b")
_DOCUMENT = "specification|standard|manual|handbook|guide|contract|agreement|lease|terms"
_ANOTHER_WORK = re.compile(
    rf"""(?x)(?:
        \b{LAW}(?:\ \(?[A-Z]{{2,}}\)?|\ No\.?|\ of|\ [\d/]+\w*|\ \(n\ \d+\)|\ Part\ \w+)*[,:]?  # Directive 2016/679,
        |\b{ACRONYM}(?:\ (?:v|Part\ )?[\d/.:-]+\w*)*,?|\b(?:[A-Z]\.){{2,}}  # 21 CFR, U.S.C.
        |[a-z,\d]\ (?!(?:Sections?|Chapter|Part|Also|See)$)[A-Z][a-z]+  # under Basel
        |(?:[A-Z][a-z]+-[A-Z][a-z]+|\bTitle\ \d+|\b(?!Part|Chapter|Annex|Appendix)[A-Z][a-z]+\ [IVX]+|\bet\ al\.|://\S+),?
        |\b(?:[Ss]ee|[Cc]f\.)\ (?!Also)[A-Z][a-z]+,|\b(?:its|their)|\w\w['’]s
        |\b(?:{LAW}|(?i:{_DOCUMENT}))(?:\ \d{{4}})?(?:,|\ \()  # the user manual,
        |\],?|\[[^\]]+,|[\d/]*(?:19|20)\d\d[a-z]?\)?,|\d/[\d/A-Z]+,?|(?i:\bibid\.?,?|\(n\ \d+\),?)  # [1, and (2022,
    )$"""
)
"""Words just before a clause which show that it is not this document's."""
_KIND_AND_NUMBER = re.compile(r"(?i)(?:our |your )?(?:agreement|contract|lease|(?:purchase )?order) #?(\S*\d\S*)")
_QUOTED = re.compile(r'["“]([^"”]+)["”]')
_KIND_OF_DOCUMENT = re.compile(
    rf"(?i)(?:that|its|their)\b|(?:[\w-]+ ){{0,4}}(?:{_DOCUMENT}|document"
    r"|regulations?|act|directive|report|list|code|paper|law|treaty|convention)\b|thereof|ibid|http"
)


class Names:
    def __init__(self, scans: list[Scan], catalogue: Catalogue, questions: Questions) -> None:
        self._scans, self._catalogue = scans, catalogue
        self._full = questions.watch("name", lambda name: sorted(self._by_name.get(name, ())))
        self.with_part = questions.watch("part", self._with_part)

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        slugs = defaultdict(set)
        for scan in self._scans:
            for name in PurePath(scan.file).stem, scan.title:
                slugs[plain(name)].add(scan.slug)
        return slugs

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self._by_name:
            for word in set(name.split()[:MOST_WORDS]) - FUNCTION_WORDS:
                names[word].append(name)
        return names

    def _with_part(self, part: str) -> list[str]:
        """`Technical specification for the school` is also `the specification` and `the technical specification`."""
        words = part.split()
        if words[0].isdigit() or words[-1] in FUNCTION_WORDS:
            return []
        names = (name for name in self._by_word.get(words[0], ()) if f" {part} " in f" {name} ")
        return sorted({slug for name in names for slug in self._by_name[name]})

    def meant(self, scan: Scan, mark: Mark) -> str | None:
        """The slug of the document that the words around a mark name, ELSEWHERE, or None if they name none."""
        if mark.of and (slug := self._following(scan, mark.of)) is not None:
            return slug
        return self._preceding(scan, mark.after) if mark.after else None

    @staticmethod
    def is_vague(mark: Mark) -> bool:
        """Whether a common noun is all that names the document, as in `of the specification`."""
        named = re.sub(r"(?i)^the ", "", mark.of)
        return not mark.work and bool(re.match(r"[^\W\d_][a-z]+(?:$|[^\w .-]| [a-z(\[])", named))

    def numbered_work(self, label: str, work: str) -> str:
        """The document whose number a reference gives. A number in its title is only its subject."""
        for text in label, _QUOTED.sub("", work):
            for _, _, spellings in codes.find(text):
                if slug := self._numbered(spellings[:1]):
                    return slug
                if PUBLIC_NUMBER.fullmatch(codes.unpadded(spellings[0].key)):
                    return ELSEWHERE
        return ELSEWHERE

    def filed(self, name: str) -> str:
        return _only(self._full(plain(name)))

    def titled(self, name: str, other_than: str) -> str:
        return _only({*self._full(name)} - {other_than}) or _only({*self.with_part(name)} - {other_than})

    def _numbered(self, spellings: list[Spelling]) -> str:
        match = self._catalogue.match(Mark(spellings))
        return _only({spot.slug for spot in match[1] if spot.mark.kind == "document"}) if match else ELSEWHERE

    def _following(self, scan: Scan, text: str) -> str | None:
        if _ITSELF.match(text):
            return scan.slug
        text = re.sub(r"(?i)^the ", "", text)
        if (number := _KIND_AND_NUMBER.match(text)) and (slug := self._numbered([codes.spelling(number[1])])):
            return slug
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
        if scan.slug in self._full(name) or (
            " " not in name and name in plain(scan.title).split()[-2:] and _KIND_OF_DOCUMENT.match(name)
        ):
            return scan.slug
        return self.titled(name, scan.slug) or None

    def _preceding(self, scan: Scan, text: str) -> str | None:
        before, text = text, text.rstrip(",:( ")
        for _, end, spellings in codes.find(text):
            if end == len(text) and spellings[0].text[:2].isupper() and any(map(str.isdigit, spellings[0].text)):
                is_part = any(self._catalogue.owners(spelling.key) for spelling in spellings)
                return self._numbered(spellings) or (None if is_part else ELSEWHERE)
        words = plain(re.sub(r"\.\w{2,4}\W*$", "", text.rpartition(",")[2])).split()
        # A single word, such as `results`, is a file's name only by chance, unless it is written as one.
        shortest = 1 if re.search(r"\.\w{2,4}$|\b[A-Z]\w+$", text) else 2
        endings = (
            " ".join(words[first:]) for first in range(max(0, len(words) - MOST_WORDS), len(words) - shortest + 1)
        )
        named = next(filter(None, (_only(self._full(name)) for name in endings)), None)
        itself = re.search(r"(?i)\b(?:th(?:is|ese) \w+|the (\w+))(?:,| \()?$", before)
        is_own = itself and (not itself[1] or itself[1].casefold() in plain(scan.title).split())
        return named or (ELSEWHERE if _ANOTHER_WORK.search(before) and not is_own else None)


def _only(slugs: Collection[str]) -> str:
    return next(iter(slugs)) if len(slugs) == 1 else ELSEWHERE
