"""The names and keys of all records, and the records that a span of text may name."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import msgspec
from rapidfuzz.distance import OSA

from cat.link.records.engine.blocking import STOP_KEY
from cat.link.records.pools import Pool
from cat.link.records.reading.records import Records
from cat.link.records.text import keys
from cat.link.records.values import names, normal

EACH_SOURCE = 10
"""The most candidates of one mention from keys, and the most from neighbours."""
NEIGHBOURS = 50
HOPS = 2
REMEMBERED = 50_000

# What the ways of naming count for, in bits, against the 6 of someone who has no record. These are set and not
# learned: a family name alone is doubtful, with an initial or a neighbour it passes the usual gate.
NOBODY = 6.0
FAMILY, GIVEN, SHORT_FORM, INITIAL, PET_NAME, TYPO = 7.0, 4.5, 3.5, 2.0, 1.0, -1.0
WHOLE_NAME, ONE_WORD_NAME, FIRST_WORDS = 11.0, 8.5, 6.0
NEIGHBOUR = 4.5
STRONG_KEY, DESK, DOMAIN = 20.0, 6.0, 10.0


class Fit(msgspec.Struct, frozen=True, gc=False):
    record: int
    finding: str
    bits: float
    near: bool = False

    @property
    def total(self) -> float:
        return self.bits + self.near * NEIGHBOUR


class Gazetteer:
    def __init__(self, records: Records, pools: Sequence[Pool]) -> None:
        self._records = records
        self._by_name = lru_cache(REMEMBERED)(self._people_by_name)
        self._holders: dict[str, list[int]] = {}
        self._people = {sheet.name for pool in pools if pool.kind == "person" for sheet in pool.sheets}
        for pool in pools:
            for sheet in pool.sheets:
                for row in range(len(sheet)):
                    for key in {key for own in keys.own_mentions(sheet, row, pool.kind) for key in own.block_keys()}:
                        self._holders.setdefault(key, []).append(sheet.first + row)

    @property
    def has_people(self) -> bool:
        return bool(self._people)

    def holders(self, key: str) -> list[int]:
        holders = self._holders.get(key, [])
        return holders if len(holders) <= STOP_KEY else []

    def starts_a_name(self, word: str) -> bool:
        return f"start:{word}" in self._holders

    def near(self, record: int) -> set[int]:
        """The nearest records within two hops, such as the people of the deal that a note is about."""
        reached, frontier = {record: None}, [record]
        for _ in range(HOPS):
            steps = (other for one in frontier for other in self._records.neighbours.get(one, [])[:NEIGHBOURS])
            frontier = [other for other in dict.fromkeys(steps) if other not in reached][
                : NEIGHBOURS + 1 - len(reached)
            ]
            reached |= dict.fromkeys(frontier)
        return set(reached) - {record}

    def by_key(self, kind: str, span: str, near: set[int]) -> list[Fit]:
        value = keys.FORMS[kind](span)
        holders = self.holders(f"{kind}:{value}")
        if kind == "email" and normal.is_desk(value):
            fits = [Fit(one, "a shared address", DESK if self._is_person(one) else STRONG_KEY) for one in holders]
            owners = (one for one in self.holders(f"web:{normal.domain(value)}") if not self._is_person(one))
            return _best(fits + [Fit(one, "an address at its domain", DOMAIN) for one in owners], near)
        if kind == "phone" and not holders:
            holders = self.holders(f"code:{normal.code(span)}")
        return _best([Fit(one, f"the same {kind}", STRONG_KEY) for one in holders], near)

    def things(self, words: list[str], capital: bool, near: set[int]) -> list[Fit]:
        """`words` are in the form of `keys.thing_words`."""
        if (capital or len(words) > 1) and (whole := self.holders(f"title:{' '.join(words)}")):
            bits = WHOLE_NAME if len(words) > 1 else ONE_WORD_NAME
            return _best([Fit(one, "the whole name", bits) for one in whole], near)
        begun = self.holders(f"start:{words[0]}") if capital else []
        fitting = (one for one in begun if _thing_words(self._name(one))[: len(words)] == words)
        return _best([Fit(one, "the start of the name", FIRST_WORDS + 2 * (len(words) > 1)) for one in fitting], near)

    def people(self, words: list[str], near: set[int]) -> list[Fit]:
        return _best({*self._by_name(tuple(words)), *self._fits(tuple(words), filter(self._is_person, near))}, near)

    def _people_by_name(self, words: tuple[str, ...]) -> list[Fit]:
        """By the keys of the name, and of those that it may be short for; failing that, by the sound of every word."""
        narrow = ("name:", "initial:") if len(words) > 1 else "part:"
        spellings = ([first, *words[1:]] for first in (words[0], *names.nicknames().get(words[0], ())))
        block_keys = {key for spelt in spellings for key in keys.person_keys(spelt) if key.startswith(narrow)}
        if fits := self._fits(words, {one for key in block_keys for one in self.holders(key)}):
            return fits
        sounds = [set(self.holders(key)) for key in keys.person_keys(list(words)) if key.startswith("sound:")]
        return self._fits(words, set.intersection(*sounds)) if sounds else []

    def _fits(self, words: tuple[str, ...], people: Iterable[int]) -> list[Fit]:
        return [fit for one in people if (fit := self._person_fit(words, one))]

    def _is_person(self, record: int) -> bool:
        return self._records.place(record)[0].name in self._people

    def _name(self, record: int) -> str:
        sheet, row = self._records.place(record)
        return sheet.names[row]

    def _person_fit(self, words: tuple[str, ...], record: int) -> Fit | None:
        """Each word must be a different word of the record's name, though a middle initial may be extra."""
        sheet, row = self._records.place(record)
        given, family = sheet.name_parts
        unused = [*_name_words(given[row], False), *_name_words(family[row], True)]
        counted: dict[bool, tuple[float, str]] = {}
        for place, word in sorted(enumerate(words), key=lambda item: len(item[1]) == 1):
            options = [(found, part) for part in unused if (found := _word_fit(word, *part, alone=len(words) == 1))]
            if options:
                found, part = max(options)
                unused.remove(part)
                counted[part[1]] = max(found, counted.get(part[1], found))
            elif not (len(word) == 1 and 0 < place < len(words) - 1):
                return None
        bits, findings = zip(*(counted[part] for part in sorted(counted)), strict=True)
        return Fit(record, " and ".join(findings), sum(bits)) if any(len(word) > 1 for word in words) else None


_thing_words = lru_cache(REMEMBERED)(keys.thing_words)


@lru_cache(REMEMBERED)
def _name_words(name: str, is_family: bool) -> tuple[tuple[str, bool], ...]:
    return tuple((word, is_family) for word in normal.words(name).split())


@lru_cache(REMEMBERED)
def _word_fit(word: str, part: str, is_family: bool, alone: bool) -> tuple[float, str] | None:
    bits, what = (FAMILY, "the family name") if is_family else (GIVEN, "the given name")
    if len(word) == 1 or len(part) == 1:
        return (INITIAL, f"the initial of {what}") if word[0] == part[0] and not alone else None
    if names.spelling(word) == names.spelling(part):
        return bits, what
    if not is_family and names.shortens(word, part) and (not alone or word in names.nicknames()):
        return SHORT_FORM, f"a short form of {what}"
    if min(len(word), len(part)) > (6 if alone else 3) and OSA.distance(word, part) == 1:
        return bits + TYPO, f"{what} but for a typo"
    if not (is_family or alone) and word[:2] == part[:2] and len(word) < 6 and word[-1] in "iye":
        return PET_NAME, f"what may be a pet form of {what}"
    return None


def _best(fits: Iterable[Fit], near: set[int]) -> list[Fit]:
    placed = (Fit(fit.record, fit.finding, fit.bits, fit.record in near) for fit in fits)
    return sorted(placed, key=lambda fit: (-fit.total, fit.record))
