"""The language of a page, from its commonest words, and the Tesseract pack that reads it."""

import re
from functools import cache

from anyascii import anyascii
from stop_words import get_stop_words  # type: ignore[import-untyped]

from rungs.pdf.measures import SHORT_WORD

NAMES = {
    "eng": "English",
    "deu": "German",
    "fra": "French",
    "spa": "Spanish",
    "ita": "Italian",
    "por": "Portuguese",
    "nld": "Dutch",
    "pol": "Polish",
    "ces": "Czech",
    "slk": "Slovak",
    "swe": "Swedish",
    "dan": "Danish",
    "nor": "Norwegian",
    "fin": "Finnish",
    "hun": "Hungarian",
    "ron": "Romanian",
    "tur": "Turkish",
    "cat": "Catalan",
    "vie": "Vietnamese",
    "rus": "Russian",
    "ukr": "Ukrainian",
    "bul": "Bulgarian",
}
CYRILLIC = ("rus", "ukr", "bul")
LATIN = tuple(code for code in NAMES if code not in CYRILLIC)
BY_SCRIPT = {
    "Latin": LATIN,
    "Cyrillic": (*CYRILLIC, "srp", "bel", "mkd", "kaz"),
    "Fraktur": ("frk", "deu_latf", "deu"),
    "Han": ("chi_sim", "chi_tra", "jpn"),
    "Arabic": ("ara", "fas", "urd"),
    "Devanagari": ("hin", "mar", "nep"),
    **dict.fromkeys(("Japanese", "Katakana", "Hiragana"), ("jpn",)),
    **dict.fromkeys(("Korean", "Hangul"), ("kor",)),
    "Greek": ("ell", "grc"),
    "Hebrew": ("heb",),
    "Thai": ("tha",),
    "Bengali": ("ben",),
    "Tamil": ("tam",),
    "Telugu": ("tel",),
    "Kannada": ("kan",),
    "Malayalam": ("mal",),
}
"""By the name that Tesseract gives a script, its packs, the most used first."""
LEAST_WORDS, LEAST_SHARE = 3, 0.06
"""Different stop words, and their share of the text. Prose has 15 to 40%, and a list of names next to none."""
LEAD = 1.3
"""Kindred languages share many stop words, so another must have this many times more than the one in use."""
_COMMONEST_ENGLISH = frozenset(
    re.findall(r"\w+", "the and of to that with for from this are not be by it which have has were their you or at")
)
_WORD = re.compile(r"(?<![\w-])[^\W\d_]{2,}(?![\w-])")


def language_of(text: str, used: str) -> str | None:
    """Of text read with the packs `used`. None if it has too few words to tell, or is in another script."""
    words = _WORD.findall(text.lower())
    is_cyrillic = 2 * sum("а" <= word[0] <= "џ" for word in words) > len(words)
    # The wrong pack drops or confuses accents.
    words = [anyascii(word) for word in words]
    hits = {
        code: [word for word in words if word in _stop_words(code)] for code in (CYRILLIC if is_cyrillic else LATIN)
    }
    in_use = used.split("+")
    best = max(hits, key=lambda code: len(hits[code]) * (LEAD if code in in_use else 1))
    return best if len(set(hits[best])) >= LEAST_WORDS and len(hits[best]) >= LEAST_SHARE * len(words) else None


def likeliest(text: str, choices: tuple[str, ...]) -> str | None:
    """For a form or an invoice, which has too few stop words to be sure by: the choice that has most."""
    words = {anyascii(word) for word in _WORD.findall(text.lower()) if len(word) > SHORT_WORD}
    hits = {code: len(words & _stop_words(code)) for code in choices if code in LATIN and code != "eng"}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else None


def packs_for(code: str, installed: tuple[str, ...]) -> str:
    """Pages in other scripts nearly always have some words in Latin letters too."""
    return f"{code}+eng" if code not in LATIN and "eng" in installed else code


@cache
def _stop_words(code: str) -> frozenset[str]:
    """Common words of the language. The full English list is not used: its abbreviations match any language."""
    if code == "eng":
        return _COMMONEST_ENGLISH
    return frozenset(map(anyascii, get_stop_words(NAMES[code].lower()))) - set(get_stop_words("english"))
