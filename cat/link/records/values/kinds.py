"""Choose the normal form and the scale for a column, from its role and from what its values look like."""

import re
from collections.abc import Callable, Sequence

from cat.link.records.engine import scales
from cat.link.records.engine.fields import Field, encode
from cat.link.records.engine.levels import Scale
from cat.link.records.values import names, normal, variants

Column = Sequence[str]
Form = Callable[[str], str]

SAMPLE = 500
KNOWN_WORDS = 0.3
OFTEN = 0.05  # Of the names. So many are a source's way of writing them, and no chance.
NAME_PARTS = re.compile(r" [-–] | \(|\)$")
DECIMAL = re.compile(r"\D{0,4}\d[\d,. ]*[.,](\d\d|[1-9])\D{0,4}")
ONE_OF = re.compile(
    r"(shoe |item |product |pack )?(size|colou?r)|variant\w?|flavou?r|taille|couleur|talla|grosse|groesse"
    r"|farbe|taglia|colore|maat|kleur|tamanho|cor|storlek|farg|rozmiar|kolor|razmer|tsvet"
    r"|option ?\d?( value)?|pack|material|finish|capacity|\w+ (mm|cm|ml|kg)"
)
STREET = re.compile(r"\d{1,5}[a-z]? .*[a-z]{2}.*|[a-z ]{5,} \d{1,3}[a-z]?( .*)?")
COMPACT_DATE = re.compile(r"(1[5-9]|20)\d\d[01]\d[0-3]\d")


KEYS: dict[str, tuple[Form, Scale]] = {
    "key:email": (normal.email, scales.EMAIL),
    "key:phone": (normal.phone, scales.PHONE),
    "key:web": (normal.web, scales.KEY),
    "key:handle": (normal.handle, scales.KEY),
    "key:code": (normal.code, scales.KEY),
}


def sample(column: Column) -> list[str]:
    """Values from all through a column."""
    filled = [text for text in column[:: len(column) // (20 * SAMPLE) + 1] if normal.fold(text)]
    return filled[:: len(filled) // SAMPLE + 1]


def share(values: Sequence[str], test: Callable[[str], object]) -> float:
    return sum(1 for text in values if test(text)) / max(len(values), 1)


def words_in(column: Column) -> set[str]:
    """Those of a sample. Numbers are left out, since any two columns share some."""
    return {word for text in sample(column) for word in normal.words(text).split() if word.isalpha()}


def has_words_of(column: Column, known: set[str]) -> bool:
    words = words_in(column)
    return len(words & known) > KNOWN_WORDS * len(words)


def is_date(text: str) -> bool:
    return bool(len(text) < 36 and (COMPACT_DATE.fullmatch(text.strip()) or normal.date_parts(text)))


def are_streets(values: Sequence[str]) -> bool:
    return share(values, lambda text: STREET.fullmatch(normal.words(text))) > 0.6


def name_fields(given: Column, family: Column) -> list[Field]:
    vocabulary, codes = encode([["" if text.lower() in names.TITLES else text for text in given], family], names.bare)
    labels = "given name", "family name"
    return [Field(label, scales.NAME, vocabulary, codes[row : row + 1], True) for row, label in enumerate(labels)]


def field(label: str, role: str, columns: Sequence[Column]) -> Field:
    """One field from the columns that hold its first value, its second, and so on."""
    form, scale = KEYS.get(role) or _by_values(sample(columns[0]))
    if role == "name" and scale in (scales.PHRASE, scales.ADDRESS):
        form, scale = normal.title, scales.TITLE
    choice = _choice(sample(columns[0])) if role == "context" else None
    if choice:
        form, scale = choice, scales.CHOICE
    found = Field(label, scale, *encode(columns, form), identifies=role.startswith(("name", "key:")))
    found.exclusive = role == "key:code" or bool(choice) or bool(ONE_OF.fullmatch(label))
    return found


def _choice(values: list[str]) -> Form | None:
    """The normal form of a column of quantities, sizes, colours, sexes or the like."""
    if share(values, lambda text: normal.MEASURE.fullmatch(normal.fold(text))) > 0.8:
        return normal.title
    words = list(map(normal.code, values))
    fitting = (meanings for meanings in variants.MEANINGS.values() if share(words, meanings.__contains__) > 0.8)
    meanings = next(fitting, None)
    return (lambda text: meanings.get(normal.code(text), "")) if meanings else None


def take_out_of_names(titles: list[str], others: Sequence[list[str]]) -> None:
    """Move to its own column the artist in `Artist - Song`, or the album in `Song (Album)`.

    Left in the name, it would make all of an album's songs alike.
    """
    parted = {row: parts for row, title in enumerate(titles) if len(parts := NAME_PARTS.split(title)) > 1}
    for column in others if len(parted) > OFTEN * len(titles) else ():
        known = {text.casefold() for text in column if not any(map(str.isdigit, text))} - {""}
        found = {row: part for row, parts in parted.items() for part in parts if part.casefold() in known}
        for row, part in found.items() if len(found) > OFTEN * len(titles) else ():
            rest = [other for other in parted[row] if other and other != part]
            if rest and column[row].casefold() in ("", part.casefold()):
                titles[row], column[row], parted[row] = " ".join(rest), part, rest


def _by_values(values: list[str]) -> tuple[Form, Scale]:
    if share(values, is_date) > 0.8:
        return normal.date, scales.DATE
    if share(values, DECIMAL.fullmatch) > 0.4:
        return normal.amount, scales.AMOUNT
    if share(values, lambda text: 2 * sum(map(str.isdigit, text)) >= len(normal.code(text))) > 0.8:
        return normal.code, scales.NUMBER
    if are_streets(values):
        return normal.address, scales.ADDRESS
    if share(values, lambda text: " " in normal.words(text)) > 0.2:
        return normal.words, scales.PHRASE
    return normal.words, scales.WORD
