"""Comparing titles, and the words that are never one."""

import re
import unicodedata

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+|\d+")
_MARKS = re.compile(r"[\u0300-\u036f]")
_WRAPPING = re.compile(r"^microsoft \w+ - |\.(?:docx?|pptx?|pdf|indd|odt|rtf)$", re.I)
PART_OF_ANY_DOCUMENT = re.compile(
    r"\W*(?:(?:\d+|[ivx]+)\W+)?(?:(?:table of |brief )?contents?|abstract|introduction|preface|foreword|index|summary"
    r"|executive summary|overview|acknowledge?ments?|references|(?:front )?cover(?: page)?|title page|front ?matter"
    r"|(?:chapter|part|section|appendix|page|figure|table)(?: \w{1,4})?|draft|confidential|copyright|notes?"
    r"|(?:original|research|review) (?:article|paper)|article|about (?:\w+ ?){1,4}|open access"
    r"|.*intentionally (?:left )?blank"
    r"|inhalt(?:sverzeichnis)?|einleitung|vorwort|zusammenfassung|sommaire|table des matières|résumé|índice|indice"
    r"|contenido|introducción|содержание|оглавление|введение|аннотация|目\s*[录次錄]|摘\s*要|前\s*言)\W*",
    re.I,
)
SHARED, COVERED = 0.8, 0.5
"""Two titles agree if the longer has this share of the shorter's words, and these are that share of its own."""


def words(text: str) -> list[str]:
    """Without case or accents. Each Chinese or Japanese character counts as one."""
    return _WORD.findall(_MARKS.sub("", unicodedata.normalize("NFKD", text)).casefold())


def squeezed(text: str) -> str:
    return "".join(words(text))


def agree(one: str, other: str) -> bool:
    one, other = _WRAPPING.sub("", one), _WRAPPING.sub("", other)
    shorter, longer = sorted((set(words(one)), set(words(other))), key=len)
    if not shorter:
        return False
    shared = len(shorter & longer)
    if squeezed(one) == squeezed(other):
        return True
    return shared > 1 and shared >= SHARED * len(shorter) and shared >= COVERED * len(longer)
