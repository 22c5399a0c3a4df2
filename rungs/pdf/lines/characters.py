"""Turn the glyphs that a PDF draws into the characters that a person would type."""

import re
import unicodedata

from rungs.document.characters import clean
from rungs.document.marking import marked

_ACCENTS = dict(
    zip("¨´`ˆ˜ˇ˘˙˚˝¯¸", "\u0308\u0301\u0300\u0302\u0303\u030c\u0306\u0307\u030a\u030b\u0304\u0327", strict=True)
)
# A grave accent is also a quotation mark, and an acute one an apostrophe, so those count only before a vowel in a word.
_LOOSE_ACCENT = re.compile(r"([¨ˆ˜ˇ˘˙˚˝¯¸]|´(?=[aeiouyıAEIOU])|(?<=[a-z])`(?=[aeiouı]))([A-Za-zı])")
# Latin ligatures, Hebrew and Arabic presentation forms, and the radicals that some fonts map ideographs to.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_SWAPPED_LIGATURE = re.compile("[\u6600\u7200\u7400][\u6600\u6900\u6a00\u6c00\u7400]{1,2}")
"""Some writers map fi, ft or tt with the bytes of each letter the wrong way round, which gives Chinese nonsense."""
_INVISIBLE = re.compile("\u200b|(?<=[ -])\xad\u2010?")
_PRINTED_SOFT_HYPHEN = re.compile("\xad(?!\\s*$)")
"""Within a line, a soft hyphen is what a font calls its ordinary one."""
_SUSPECT = re.compile("[¨´`ˆ˜ˇ˘˙˚˝¯¸\xad\u0300-\u036f\u200b\u2f00-\u2fd5\ufb00-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_UNRAISED = re.compile(r"st|nd|rd|th|er|re|ère|ème|TM|\W+")
"""Ordinal endings and signs, which read the same on the line."""
_UNRAISED_LETTER = re.compile(r"(?:(?<![\d.,])\d+\.?|\b[IVXL]+|\b[NnM])[eo]$|LA$")
"""So do 2e, XIXe, No and the A of LaTeX. After anything else, a raised letter is the mark of a note."""
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def mend(text: str) -> str:
    text = _SWAPPED_LIGATURE.sub(lambda letters: letters[0].encode("utf-16-le").decode("utf-16-be"), clean(text))
    if not _SUSPECT.search(text):
        return text
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    text = _PRINTED_SOFT_HYPHEN.sub("-", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _LOOSE_ACCENT.sub(_accented, text))


def _accented(match: re.Match[str]) -> str:
    """TeX draws an accent as a glyph of its own, before its letter."""
    letter = unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])
    return letter if len(letter) == 1 else match[0]


def raised(text: str, before: str) -> str:
    """A superscript, written so that 10 cubed never reads as 103."""
    mark = text.strip()
    if not mark or _UNRAISED.fullmatch(mark) or (len(mark) == 1 and _UNRAISED_LETTER.search(before + mark)):
        return text
    written = marked("sup", mark)
    return written + " " if text[-1] == " " else written


def lowered(text: str, before: str) -> str:
    """A subscript stays on the line, as in H2O, unless it would run into a number: 101₂ is not 1012."""
    return text.translate(_SUBSCRIPTS) if before[-1:].isdecimal() and text.strip().isdecimal() else text


def is_unspaced(character: str) -> bool:
    """Whether it belongs to a script that puts no spaces between words: Chinese, Japanese or Thai."""
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef" or "\u0e00" <= character <= "\u0eff"


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)
