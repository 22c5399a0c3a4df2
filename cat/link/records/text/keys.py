"""Block keys of mentions: the normal forms by which a span of text finds the records that it may name."""

from collections.abc import Callable, Iterator

import msgspec

from cat.link.records import pools
from cat.link.records.reading.records import Sheet
from cat.link.records.values import names, normal

FORMS: dict[str, Callable[[str], str]] = {
    "email": normal.email,
    "phone": normal.phone,
    "web": normal.web,
    "handle": normal.handle,
    "code": normal.code,
}


class Own(msgspec.Struct, frozen=True, gc=False):
    """A record's mention of itself: a name or a key."""

    field: str
    span: str
    kind: str
    offset: int = 0

    def block_keys(self) -> list[str]:
        if self.kind in FORMS:
            value = FORMS[self.kind](self.span)
            return [f"{self.kind}:{value}"] if value else []
        if self.kind == "person":
            return person_keys(normal.words(self.span).split())
        words = thing_words(self.span)
        return [f"title:{' '.join(words)}", f"start:{words[0]}"] if words else []


def mention_key(record: str, field: str, span: str, occurrence: int = 0) -> str:
    return f"{record}#{field}#{span}#{occurrence}"


def own_mentions(sheet: Sheet, row: int, kind: str) -> Iterator[Own]:
    if name := sheet.names[row].strip():
        yield Own("+".join(sheet.name_columns), name, kind)
    for column, role in sheet.roles.items():
        text = sheet.columns[column][row].strip()
        if role == "name" and column not in sheet.name_columns and text:
            yield Own(column, text, kind)
        elif role.startswith("key:"):
            for value in filter(None, pools.values_of(text, role)):
                yield Own(column, value, role.removeprefix("key:"), sheet.columns[column][row].index(value))


def person_keys(words: list[str]) -> list[str]:
    """The whole name in any order, each word with another's initial, each word, and its sound."""
    words = [word for word in words if word not in names.TITLES | names.SUFFIXES]
    spelt = [names.spelling(word) for word in words if len(word) > 1 and word not in names.PARTICLES]
    initials = [f"initial:{other[0]} {word}" for word in spelt for other in words if names.spelling(other) != word]
    parts = [key for word in spelt for key in (f"part:{word}", f"sound:{names.sound(word)}")]
    return list(dict.fromkeys([f"name:{' '.join(sorted(spelt))}", *initials, *parts])) if spelt else []


def thing_words(name: str) -> list[str]:
    """Without `The` or a legal form, which people drop when they write of a company."""
    words = normal.words(name).removeprefix("the ").split()
    while len(words) > 1 and words[-1] in names.LEGAL_FORMS:
        words.pop()
    return [names.spelling(word) if word.isalpha() else word for word in words if word != "and"]
