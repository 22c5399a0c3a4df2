"""How one member of a series is told from the next: by a number, a model code, a size, a colour or another word."""

import re
from collections import Counter
from collections.abc import Container
from functools import lru_cache
from itertools import product

from rapidfuzz import fuzz
from rapidfuzz.distance import Hamming, Postfix, Prefix

from cat.link.records.values import names, normal
from cat.wording import word_set

MODEL_CODE = re.compile(r"\b(?=\w{5})[a-z]+\d\w+|\b\d+[a-z]+\d\w+|\b\d{6,}\b")
NUMBERS_BETWEEN_WORDS = re.compile(r"(?<![a-z])([a-z]*) ?(\d[\d ]*)(?=([a-z]*))")
YEAR = re.compile(r"(?:19|20)\d\d")
PARTNERSHIP = re.compile(r"\b(gmbh|mbh|ag|se|ug|ltd|bv|stiftung) (?:\w+ ){0,3}(?:co ?)?(?:kg|kgaa|ohg)\b")
NEGATED = re.compile(r"(\w{4,}) (?:un|de|non|in|ent)\1|(\w+) \2(?:less|out|free|frei)|(?:with )?(?:non?|free|without)")
STOCK_NUMBER = 5  # Digits. A shop's own number for an item stands anywhere in its name.
ONE_WORD = 70  # Percent of letters in common, from which two words are one misspelt.
MARK = 2  # Characters. So short a word is a grade or a size, and one digit makes another.
MOST_REPLACED = 2  # Words. Names that differ in more were written apart, and not one from the other.
LETTER_NUMERALS = {"i": "1", "v": "5", "x": "10"}

# A thing is one of each line. `=` joins the spellings of one choice.
CHOICES = {
    "size": "xxs xs s=small=sm m=medium=med l=large=lg xl xxl=2xl xxxl=3xl",
    "battery": "aa aaa aaaa",
    "flavour": "strawberry raspberry blueberry blackberry cranberry cherry vanilla chocolate lemon lime",
    "sign": "plus minus",
    "language": "cpp csharp",
    "bed": "single=twin double queen king",
    "sex": "men=mens=man=male=m=herren=heren=homme=hombre=uomo "
    "women=womens=woman=female=f=ladies=damen=dames=femme=mujer=donna boys=boy girls=girl kids",
    "colour": "black=blk=schwarz=noir=negro=nero=zwart=preto white=wht=weiss=blanc=blanco=bianco=wit=branco "
    "red=rot=rouge=rojo=rosso=rood blue=blau=bleu=azul=blu=blauw green=grun=vert=verde=groen "
    "yellow=gelb=jaune grey=gray=grau=gris silver gold pink purple orange brown beige navy "
    "cyan magenta",
    "side": "left=lh=links=gauche right=rh=rechts=droit",
    "end": "front rear=back",
    "height": "upper lower",
    "direction": "north=nord south=sud east=ost west",
    "law": "gmbh ag kg bv nv sa sas sarl srl spa oy ab ltd=limited=inc=corp=corporation=llc=plc",
    "member of a group": "holdings=holding trading operations finance investments properties",
    "fund": "onshore offshore master feeder",
    "country": "uk us=usa=america=americas europe=emea asia=apac canada ireland france germany=deutschland australia",
    "generation": "sr=senior=snr=sen=pere=padre=elder=da=st jr=junior=jnr=jun=fils=hijo=filho=younger=dj=ml neto "
    "i ii=2nd iii=3rd iv=4th v vi",
}
MEANINGS = {
    kind: {word: choice for choice in line.split() for word in choice.split("=")} for kind, line in CHOICES.items()
}
SLIGHT = names.LEGAL_FORMS | word_set("an and at by de for in of on the to with")
# Added to a name, these make it another thing's.
EDITIONS = word_set(
    "2 3 4 acoustic cellular decaf diet instrumental kg lite live max mini pack plus pro refill refurbished remix "
    "ultra upgrade xl xxl zero"
)


def core(text: str) -> str:
    """Without the order of its words, or those that come and go, such as `the` and `Ltd`."""
    return " ".join(sorted(set(text.split()) - SLIGHT))


def numbers(text: str) -> str:
    return " ".join(sorted(normal.NUMBER.findall(text)))


def numbers_conflict(one: str, other: str) -> bool:
    ours, theirs = Counter(numbers(one).split()), Counter(numbers(other).split())
    return not (ours <= theirs or theirs <= ours)


@lru_cache(50_000)
def model_codes(text: str) -> str:
    return " ".join(MODEL_CODE.findall(text))


def share_a_code(one: str, other: str, common: Container[str] = ()) -> bool:
    """Whether all the model codes of one are in the other, even if spaces break them there.

    One in common is not enough: a cartridge names the printers that it fits. A `common` word, such as `win98` or
    a shop's name, is no model's.
    """
    return any(
        codes and all(code in text.replace(" ", "") and re.search(rf"\b{' ?'.join(code)}\b", text) for code in codes)
        for coded, text in ((one, other), (other, one))
        for codes in [[code for code in model_codes(coded).split() if code not in common]]
    )


def are_siblings(one: str, other: str) -> bool:
    """Whether each has its own choice of one kind, or its own number or letter in one place."""
    if _differ_in_a_mark(one, other) or _is_partner_of(one, other) or _is_partner_of(other, one):
        return True
    ours, theirs = _own_words(one, other), _own_words(other, one)
    if NEGATED.fullmatch(" ".join(sorted(ours + theirs, key=len))):
        return True
    if not (ours and theirs):
        return False
    for meanings in MEANINGS.values():
        if not meanings.keys().isdisjoint(ours) and not meanings.keys().isdisjoint(theirs):
            chosen, rivals = ({meanings[word] for word in own if word in meanings} for own in (ours, theirs))
            if chosen - rivals and rivals - chosen:
                return True
    if len(ours) == len(theirs) == 1 and not any(word.isalpha() and len(word) > 1 for word in ours + theirs):
        return len({LETTER_NUMERALS.get(word, word).lstrip("0") for word in ours + theirs}) > 1
    if share_a_code(one, other):
        return False
    one, other = (re.sub(r" [iv]\b", lambda found: " " + LETTER_NUMERALS[found[0][1]], text) for text in (one, other))
    counted, others = Counter(numbers(one).split()), Counter(numbers(other).split())
    codes = product(model_codes(" ".join(ours)).split(), model_codes(" ".join(theirs)).split())
    return bool(_places(one, counted - others) & _places(other, others - counted)) or any(
        len(code) == len(rival) and Hamming.distance(code, rival) == 1 for code, rival in codes
    )


def _is_partner_of(firm: str, partnership: str) -> bool:
    """`X GmbH` manages `X GmbH & Co. KG`, and is another company."""
    found = PARTNERSHIP.search(partnership)
    return bool(found and found[1] in firm.split() and not PARTNERSHIP.search(firm) and "co" not in firm.split())


def _differ_in_a_mark(one: str, other: str) -> bool:
    """Whether they are the same word for word, but for `HB` and `2B`, `8` and `8.5`, or `Fund` and `Fund II`."""
    ours, theirs = one.split(), other.split()
    start = Prefix.similarity(ours, theirs)
    end = Postfix.similarity(ours[start:], theirs[start:])
    short, long = sorted((words[start : len(words) - end] for words in (ours, theirs)), key=len)
    if not start or len(long) > MOST_REPLACED or not any(map(str.isdigit, short + long)):
        return False
    if any(len(word) > MARK or word in SLIGHT or word in LETTER_NUMERALS for word in short + long):
        return False
    if short:
        return sorted("".join(short).lstrip("0")) != sorted("".join(long).lstrip("0"))
    return len(long) == 1 and (ours[start - 1].isdigit() or (not end and long[0] in EDITIONS))


def differ_in_a_word(one: str, other: str) -> bool:
    """Whether one has a word where the other has another, as `still` for `sparkling`, or adds one such as `pro`."""
    ours, theirs = _unexplained(one, other), _unexplained(other, one)
    if not (ours and theirs):
        added = [word for word in ours + theirs if not word.isdigit()] or ours + theirs
        return bool(added) and EDITIONS.issuperset(added)
    return max(len(ours), len(theirs)) <= MOST_REPLACED and not any("".join(own).isdigit() for own in (ours, theirs))


def have_the_same_words(one: str, other: str) -> bool:
    return not (_unexplained(one, other) or _unexplained(other, one))


def _own_words(text: str, other: str) -> list[str]:
    theirs = other.split()
    return [word for word in text.split() if word not in theirs]


@lru_cache(200_000)
def _unexplained(text: str, other: str) -> list[str]:
    """Words that the other has in no form: not misspelt, shortened, split or run together."""
    theirs, unspaced = _own_words(other, text), other.replace(" ", "")
    return [
        word
        for word in _own_words(text, other)
        if word not in SLIGHT and (len(word) < 3 or word not in unspaced)
        if not any(word.startswith(own) or own.startswith(word) or fuzz.ratio(word, own) >= ONE_WORD for own in theirs)
    ]


def _places(text: str, chosen: Counter[str]) -> set[str]:
    return {place for number, place in _placed_numbers(text) if number in chosen}


@lru_cache(50_000)
def _placed_numbers(text: str) -> list[tuple[str, str]]:
    """Each number with the word before it, with the word after it, and as a year if it may be one."""
    placed = []
    for before, run, after in NUMBERS_BETWEEN_WORDS.findall(text):
        for number in run.split():
            length = len(number) * (len(number) >= STOCK_NUMBER)
            places = before and f"{before} {length}", after and f"{length} {after}", YEAR.fullmatch(number) and "year"
            placed += [(number, place) for place in places if place]
    return placed
