"""The number before a title: 2.1, IV., (b), Chapter Three, 第五章."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rungs.lexicon import ROMAN_VALUES

Division = Literal["", "part", "chapter", "appendix", "section", "article"]

HAN_START = "\u2e7f"
"""Characters above this are Chinese, Japanese or Korean."""

_DIVISION_WORDS: dict[Division, str] = {
    "part": "part book volume title unit module teil buch titel partie livre titre parte libro livro título titulo "
    "titolo deel część část del osa rész часть раздел книга частина μέρος kısım bagian phần",
    "chapter": "chapter lesson lecture kapitel chapitre capítulo capitulo capitolo hoofdstuk rozdział kapitola "
    "kapittel luku fejezet глава розділ κεφάλαιο bölüm bab chương",
    "appendix": "appendix annex annexure függelék attachment schedule exhibit addendum anhang anlage annexe "
    "appendice anexo apéndice apêndice allegato bijlage załącznik příloha bilaga bilag liite приложение додаток "
    "παράρτημα lampiran",
    "section": "section abschnitt sección seccion seção secção sezione afdeling",
    "article": "article item note rule clause artikel artículo articulo artigo articolo art статья стаття άρθρο §",
}
_DIVISIONS = {word: division for division, words in _DIVISION_WORDS.items() for word in words.split()}
_MERE_LABELS = {"part", "chapter", "section", "appendix", "annex", "kapitel", "глава"}
_HAN_DIVISIONS: dict[str, Division] = {
    **dict.fromkeys(("部", "部分", "篇", "编", "編", "卷", "편", "부"), "part"),
    **dict.fromkeys("章장", "chapter"),
    **dict.fromkeys("节節절", "section"),
    **dict.fromkeys("条條조", "article"),
}
_NUMBER_WORDS = {
    word: value
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
        "eighteen nineteen twenty",
        "primero segundo tercero cuarto quinto sexto séptimo octavo noveno décimo",
        "premier",
    )
    for value, word in enumerate(words.split(), 1)
}
_ALPHABETS = ("abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуф", "αβγδεζηθικλμ")
_LETTERS = {letter: value for alphabet in _ALPHABETS for value, letter in enumerate(alphabet, 1)}
LARGEST_ROMAN = 99
"""A C in a heading is a letter."""
ROMANS = {written: value for written, value in ROMAN_VALUES.items() if value <= LARGEST_ROMAN}
_HAN_DIGITS = "一二三四五六七八九"

_FIRST_WORD = re.compile(r"[A-Z][a-z]+(?= )")
_COUNTER = r"(?:\d{1,3}|[IVXL]{1,7}|[ivxl]{1,7}|[^\W\d_])"
_PATH = rf"(?P<path>{_COUNTER}(?:[.\-]\d{{1,3}}|\.[A-Za-z](?![^\W\d_])){{0,6}})"
# A title may touch its number, but the digit of "3D" or "2.4GHz" is part of a word.
_UNSPACED = r"(?<=[.)）、．])(?=[^\W\da-z_]\D)|(?<=\d)(?=[^\W\da-z_][^\W\dA-Z_])"
_BARE = re.compile(rf"(?P<open>[(（])?{_PATH}(?P<close>\.?[)）]|[.:、．]|)(?:\s+|$|{_UNSPACED})")
_NAMED = re.compile(
    rf"(?P<word>[^\W\d_]{{3,11}}|§)\.?\s*(?<![^\W\d_])(?:{_PATH}[A-Dªº]?|(?P<spelt>[^\W\d_]{{3,9}}))"
    r"(?P<close>\s*[.:\-–—]+\s*|\s+|$)"
)
_ORDINAL = re.compile(
    r"(?P<path>\d{1,2}|[IVX]{1,4}|[A-H])\. ?"
    r"(?P<word>(?i:fejezet|függelék|rész|bölüm|kapitel|teil|abschnitt))(?:[.:] |$| (?=[A-Z]))"
)
_SPACED_OUT = re.compile(r"[^\W\d] [^\W\d]{1,2} [^\W\d]{1,2} [^\W\d]\b")
_HAN = re.compile(
    r"(?:[第제]\s*(?P<named>[一二三四五六七八九十\d]{1,3})\s*(?P<word>部分|[部篇编編卷章节節条條편부장절조])"
    r"|(?P<open>[(（])?(?P<bare>[一二三四五六七八九十]{1,3})[、)）.．]"
    r"|(?:附录|附錄|付録|附件)\s*(?P<annex>[A-Z\d一二三四五六七八九]))\s*"
)


class Number(Struct, frozen=True, gc=False):
    text: str
    """As printed, without the mark that closes it."""
    end: int
    """Where the title starts."""
    division: Division
    form: str
    """What numbers of one series share: how the first counter is written, and any brackets."""
    path: tuple[int, ...]
    word: str = ""
    """The division's name as printed, in small letters."""
    as_letter: int = 0
    """I, V and X may be letters rather than numerals; this is then their place in the alphabet."""


@lru_cache(maxsize=8192)  # A title is read in the contents, as a line, as a candidate and as a heading.
def read_number(text: str) -> Number | None:
    """The number that `text` starts with."""
    if (start := _FIRST_WORD.match(text)) and start[0].lower() not in _DIVISIONS:
        return None  # Most lines end here.
    if text[:1] > HAN_START and (match := _HAN.match(text)):
        return _han(match)
    if "." in text[1:5] and (match := _ORDINAL.match(text)) and (division := _DIVISIONS.get(match["word"].lower())):
        return _counted(match["path"], text[: match.end("word")], match.end(), division, "")
    if match := _BARE.match(text):
        # Alone, "A" and "I" are words far more often than numbers, and a small letter always is.
        if not match["close"] and match["path"].isalpha() and not match["path"].isupper():
            return None
        if not match["close"] and _SPACED_OUT.match(text):
            return None
        brackets = "()" if match["open"] else ")" if match["close"][-1:] in (")", "）") else ""
        printed = match[0].strip() if brackets else match["path"]
        return _counted(match["path"], printed, match.end(), "", brackets)
    if (match := _NAMED.match(text)) and (division := _DIVISIONS.get(match["word"].lower())):
        printed = text[: match.start("close")]
        counter = match["path"] or str(_NUMBER_WORDS.get(match["spelt"].lower(), ""))
        if counter and (number := _counted(counter, printed, match.end(), division, "")):
            return replace(number, word=match["word"].lower())
    return None


def split_title(text: str, counted: bool = False, apart: bool = False) -> tuple[str | None, str]:
    """A heading's number and title.

    A number that names the thing, as Article 5 or Exhibit B does, stays in the title unless it is printed `apart`.
    A bare capital is a number only if it is `counted` in a run.
    """
    number = read_number(text)
    if not number or not (title := text[number.end :].strip()):
        return None, text
    if number.division and not (apart or number.word in _MERE_LABELS):
        return None, text
    if _is_word_like(number, text) and not counted:
        return None, text
    return number.text, title


def starts_with_number(text: str) -> bool:
    number = read_number(text)
    return number is not None and not _is_word_like(number, text)


def _is_word_like(number: Number, text: str) -> bool:
    """Whether the number is a bare capital, as in "A New Start"."""
    return number.text.isalpha() and len(number.text) == 1 and text[1:2].isspace()


def _counted(path: str, printed: str, end: int, division: Division, brackets: str) -> Number | None:
    first, *others = path.replace("-", ".").split(".")
    rest = tuple(int(part) if part.isdecimal() else _LETTERS.get(part.lower(), 0) for part in others)
    if first.isdecimal():
        # Word numbers its chapters 1.0, 2.0 in many templates.
        return Number(printed, end, division, "1" + brackets, (int(first), *(() if rest == (0,) else rest)))
    small = first.lower()
    letter = _LETTERS.get(small, 0)
    if small in ROMANS and small != "l":
        return Number(
            printed,
            end,
            division,
            ("I" if first.isupper() else "i") + brackets,
            (ROMANS[small], *rest),
            as_letter=letter,
        )
    if letter:
        return Number(printed, end, division, ("A" if first.isupper() else "a") + brackets, (letter, *rest))
    return None


def _han(match: re.Match[str]) -> Number:
    printed = match[0].strip().rstrip("、.．")
    if counter := match["annex"]:
        return Number(printed, match.end(), "appendix", "A", (_LETTERS.get(counter.lower()) or _han_value(counter),))
    if match["word"]:
        return Number(printed, match.end(), _HAN_DIVISIONS[match["word"]], "1", (_han_value(match["named"]),))
    return Number(printed, match.end(), "", "一()" if match["open"] else "一", (_han_value(match["bare"]),))


def _han_value(digits: str) -> int:
    if digits.isdecimal():
        return int(digits)
    tens, ten, units = digits.rpartition("十")
    high = (_HAN_DIGITS.find(tens) + 1 if tens else 1) if ten else 0
    return 10 * high + (_HAN_DIGITS.find(units) + 1 if units else 0)
