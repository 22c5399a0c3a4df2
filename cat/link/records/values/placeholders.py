"""Values that fill a field which could not be left empty. Those who share one have nothing in common."""

import re
from collections.abc import Sequence

import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Flags, distinct, pack
from cat.link.records.engine.fields import MISSING, Field
from cat.link.records.values import normal
from cat.wording import word_set

# A value is a placeholder if it has a word of the first kind, and no word of neither.
TELLING = word_set(
    "anonym anonyme anonimo anonymous available barverkauf client cliente customer deleted desconocido dummy "
    "guest inconnu kunde laufkunde laufkundschaft missing none noname placeholder provided redacted specified test "
    "unbekannt unknown unnamed untitled unspecified user various walk walkin xxx sale sales "
    "anoniem clientes clienti clients comptoir consumer consumidor customers divers diverse diversen diversos fnu "
    "generic generico klant kunden lnu misc miscellaneous mostrador mustermann musterfrau occasionale onbekend "
    "particulier passant publico sconosciuto sundry vari varios visitor "
    "checkout gast klient known kontantkund nn occupant ocasional resident shopper tba tbc withheld"
)
FILLING = word_set(
    "account address cash contado counter de default do en erika final first general given in last max name new no "
    "nombre not one online passage retail sin time use current detaliczny the valued web"
)
PHRASES = ("john doe", "jane doe", "no name", "sin nombre", "do not use", "first last", "first name last name", "n n")
WORDS = TELLING | FILLING | {*" ".join(PHRASES).split()}
# Where spreadsheets, databases and clerks begin and end time.
DATE = re.compile(
    r"(0000|0001|1753|1800|1900|1901|1970|9999)0[01]0[01]|189912(30|31)|19111111|(9999|2099|2999)1231|(\d)\4+"
)
KEY = re.compile(
    r"(no|none|keine?|aucun|sin|sem|geen|noemail|nomail|noreply|n/?a|test|unknown|dummy|refused|declined|x+)@.*"
    r"|[a-z]{0,2}(\d)\2{3,}"
)
COUNTING = re.compile(r"0?1?234567890?")  # Somebody has this number, so it is a filler only where several do.
STRANGERS = 6  # With so many unlike names, and TIMES_USUAL the usual number, a date or a key is nobody's own.
TIMES_USUAL = 10


def blank(fields: Sequence[Field]) -> None:
    """Take them out. The names come first."""
    parts = [field for field in fields if field.scale is scales.NAME]
    if parts:
        words = np.append(parts[0].vocabulary.values, "")
        possible = np.array([WORDS.issuperset(text.split()) for text in words])
        for record in np.flatnonzero(np.all([possible[part.codes[0]] for part in parts], axis=0)):
            name = " ".join(words[part.codes[0, record]] for part in parts)
            for part in parts if _is_filler(name) else ():
                part.codes[0, record] = MISSING
    for field in fields[len(parts) :]:
        pattern = DATE if field.scale is scales.DATE else KEY if field.scale.key else None
        test = pattern.fullmatch if pattern else _is_filler
        void = np.array([bool(test(value)) for value in field.vocabulary.values] + [False])
        if pattern is KEY:
            for code in np.flatnonzero([bool(COUNTING.fullmatch(value)) for value in field.vocabulary.values]):
                void[code] = (field.codes == code).sum() > 1
        if pattern and field is not fields[0] and fields[0].identifies:
            void[:-1] |= _held_by_strangers(field, fields[0])
        field.codes[void[field.codes]] = MISSING


def is_one(text: str) -> bool:
    """Of a value as it was written, in a column of any kind."""
    folded = normal.fold(text)
    dated = normal.date_parts(text) and DATE.fullmatch(normal.date(text))
    return bool(not folded or dated or ("@" in folded and KEY.fullmatch(folded)) or _is_filler(normal.words(text)))


def _is_filler(text: str) -> bool:
    words = text.split()
    if " ".join(words) in PHRASES:
        return True
    return not TELLING.isdisjoint(words) and all(word in TELLING or word in FILLING for word in words)


def _beginning(name: str) -> str:
    return name[:2]


def _held_by_strangers(field: Field, name: Field) -> Flags:
    beginnings = np.append(name.vocabulary.derived(_beginning), MISSING)[name.codes[0]]
    held = (field.codes[0] != MISSING) & (beginnings != MISSING)
    holders = np.bincount(distinct(pack(field.codes[0, held], beginnings[held])) >> 32, minlength=len(field.vocabulary))
    usual = np.median(holders) if len(holders) else 0
    shared: Flags = holders >= max(STRANGERS, TIMES_USUAL * usual * (field.scale is scales.DATE))
    return shared
