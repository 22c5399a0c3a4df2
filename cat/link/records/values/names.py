"""People's names: their parts, their short forms and their sound."""

import re
from functools import cache, lru_cache

from cat.link.records.values import normal
from cat.wording import word_set

TITLES = word_set("dame dr frau herr lady lord miss mme mr mrs ms mx prof rev sir")
SUFFIXES = word_set("esq ii iii iv jnr jr md phd snr sr")
AROUND_A_NAME = TITLES | SUFFIXES
GENERATIONS = re.compile(
    r"\w\.?[ ,(]+([js]n?r|iii?|iv|2nd|3rd|4th|(?:jun|sen)(?=\.)|(?<=the )(?:elder|younger)"
    r"|(?<=\w\w )(?-i:I|V|VI)$|(?-i:d\. ?[ÄJ]|st|ml)(?=\.$)"
    r"|(?:j[uú]nior|s[eê]nior|p[eè]re|fils|padre|hijo|filho|neto)(?=\W*$))\b",
    re.IGNORECASE,
)
PARTICLES = word_set("al bin da de del della den der di dos du el la le st ten ter van von zu")
FEMININE = word_set("a e la le ine ina ette etta")
HER_ENDING, HIS_ENDING = re.compile(r"(a|elle|ette|ine|ique|nne)$"), re.compile(r"[^aehiy]$")
SEXES = dict.fromkeys(("mr", "herr", "herrn", "monsieur", "dhr"), "male") | dict.fromkeys(
    ("mrs", "ms", "miss", "frau", "mme", "madame", "sra", "mevr"), "female"
)
ADDRESSED = re.compile(rf"({'|'.join(SEXES)})\b", re.IGNORECASE)
LEGAL_FORMS = word_set("ab ag bv co company corp corporation gmbh inc incorporated limited llc llp ltd oy plc pty sa")
# Common given names that the English list of nicknames lacks.
GIVEN = word_set(
    "ahmed aisha alejandro alessandro ali amit ana andrea andreas andrzej anja anne antonio bernd birgit camille "
    "carlos carmen chiara claudia cristina diego dirk dmitri elena eva fatima felix fernando francesca francesco "
    "francisco francois giovanni giulia giuseppe hans hassan heike hiroshi ines ingrid isabel isabelle ivan jacques "
    "jan javier jean jens joao jonas jorge jose juan julien jurgen karin katarzyna katrin klaus lars laura laurent "
    "lena luca lucia luis lukas manuel marco maria marie marta mehmet michel miguel mohamed mohammed monika nathalie "
    "nicolas nina olga omar pablo paolo pedro petra philippe pierre pieter pilar piotr priya rahul raj ralf rosa "
    "sabine sergei sofia sophie stefan sven sylvie tobias ursula ute uwe wei wolfgang yuki yusuf"
)

# Pairs of spellings that transliteration leaves to the writer: Jürgen, Juergen; Yusuf, Jusuf; Aleksandr, Alexandr.
SPELLINGS = {"ae": "a", "oe": "o", "ue": "u", "ou": "u", "ph": "f", "ck": "k", "x": "ks", "w": "v", "y": "i", "j": "i"}
SPELLING = re.compile("|".join(SPELLINGS))
DOUBLED = re.compile(r"(.)\1+")
SOUNDS = str.maketrans("bfpvcgjkqsxzdtmn", "bbbbccccccccddnn", "aeiouyhw ")


def split(name: str) -> tuple[str, str]:
    """The given names and the family name in `Dr Ada van Dyke` or `van Dyke, Ada`. One word is a family name."""
    if (found := GENERATIONS.search(name)) and len(name[: found.start(1)].split()) > 1:
        name = name[: found.start(1)].rstrip("( ") + name[found.end(1) :].lstrip(".)")
    parts = [kept for part in name.split(",") if (kept := _without_titles(part.split()))]
    if len(parts) > 1:
        return " ".join(parts[1]), " ".join(parts[0])
    words = parts[0] if parts else []
    family = len(words) - 1
    while family > 1 and words[family - 1].lower() in PARTICLES:
        family -= 1
    return " ".join(words[:family]), " ".join(words[family:])


def generation(name: str) -> str:
    """`jr` in `Tillery, Robert Jr.` A first word is none: `Sr.` is also Señor, and Junior a given name."""
    found = GENERATIONS.search(name)
    return found[1] if found else ""


def bare(part: str) -> str:
    """A given or family name in normal form, without a title or a suffix."""
    words = normal.words(part)
    return " ".join(_without_titles(words.split())) or words if " " in words else words


def _without_titles(words: list[str]) -> list[str]:
    return [word for word in words if word.lower().replace(".", "") not in AROUND_A_NAME]


@lru_cache(50_000)
def spelling(name: str) -> str:
    """One form for the spellings of a name in normal form."""
    return DOUBLED.sub(r"\1", SPELLING.sub(lambda found: SPELLINGS[found[0]], name.replace(" ", "")))


def sound(name: str) -> str:
    """A coarse key in the manner of Soundex, which a typo after the first letters seldom changes."""
    return name[:1] + DOUBLED.sub(r"\1", name[1:].translate(SOUNDS))[:3]


@cache
def nicknames() -> dict[str, frozenset[str]]:
    """Each English given name's short forms, and each short form's full names."""
    from nicknames import name_triplets

    related: dict[str, set[str]] = {}
    for triplet in name_triplets():
        full, short = normal.words(triplet.name1), normal.words(triplet.name2)
        related.setdefault(full, set()).add(short)
        related.setdefault(short, set()).add(full)
    return {name: frozenset(others) for name, others in related.items()}


def shortens(one: str, other: str) -> bool:
    """Whether either given name is a nickname of the other, or its first three letters or more."""
    short, full = sorted((one, other), key=len)
    return full in nicknames().get(short, ()) or (len(short) > 2 and full.startswith(short))


def are_counterparts(one: str, other: str) -> bool:
    """Whether they are a man's name and the woman's made from it, as Paul and Paula are."""
    short, full = sorted((one, other), key=len)
    known = nicknames()
    return full.removeprefix(short) in FEMININE and short in known and full in known and full not in known[short]


def may_be_two_people(one: str, other: str) -> bool:
    """Of like given names: whether they are as Mario and Maria, or as Juan Carlos and Juan Pablo."""
    ours, theirs = one.split(), other.split()
    if len(ours) > 1 and len(theirs) > 1:
        return ours[-1][0] != theirs[-1][0]
    for his, hers in ((ours[0], theirs[0]), (theirs[0], ours[0])):
        if len(his) > 2 and (hers == f"{his}e" or (HER_ENDING.search(hers) and HIS_ENDING.search(his))):
            return not (hers.startswith(his) and len(hers) > len(his) + 2) and (
                hers.startswith(his) or hers not in nicknames().get(his, ())
            )
    return False


def sex(name: str) -> str:
    """What a form of address such as `Mrs` says, if it is the only one."""
    said = {SEXES[word] for word in normal.words(name).split() if word in SEXES} if ADDRESSED.match(name) else set()
    return said.pop() if len(said) == 1 else ""


def is_given(text: str) -> bool:
    first = normal.words(text).partition(" ")[0]
    return first in GIVEN or first in nicknames()


def has_legal_form(text: str) -> bool:
    return " " in text and normal.words(text.replace(".", "")).rpartition(" ")[2] in LEGAL_FORMS


def are_people(values: list[str], reachable: bool = False) -> bool:
    """Whether nearly all of these have the shape of a person's name, and a fair share a known given name.

    Among those `reachable` by phone or mail, it is enough that first words recur, as given names do in any language.
    """
    parts = [(normal.words(given).split(), normal.words(family).split()) for given, family in map(split, values)]
    shaped = [given for given, family in parts if 0 < len(given) < 4 and all(map(_could_be_name, given + family))]
    known = sum(is_given(given[0]) or len(given[0]) == 1 for given in shaped)
    recur = reachable and 3 < len({given[0] for given in shaped}) < 0.7 * len(set(values))
    return len(shaped) > 0.8 * len(values) and (known > 0.2 * len(values) or recur)


def _could_be_name(word: str) -> bool:
    return word.isalpha() and word not in LEGAL_FORMS and word not in ("and", "for", "of", "the")
