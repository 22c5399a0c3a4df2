"""The ordinary words by which documents label, cite and define. No identifier family is listed here."""

import re

from cat.wording import word_set

FUNCTION_WORDS = word_set(
    "a about above after all also an and any are as at be been before below between both but by can each every for "
    "from has have if in into is it its least may more most must no not of on only or over per see shall should than "
    "that the then these this those to under until up use used using was were when which will with within "
    "das der des die ein für mit und von de du et la le les pour el los por"
)
MONTHS = word_set("january february march april may june july august september october november december")
LOCAL_LABELS = word_set(
    "algorithm box case chart col column copyright corollary day definition diagram eq equation example exercise "
    "fig figure footnote lemma level line listing note option page pages phase photo plate pp proposition question "
    "release remark rev revision row slide stage step tab table theorem version vol volume week year abb abbildung "
    "seite tabelle"
)
"""They number what each document counts afresh."""
CLAUSE_WORDS = word_set(
    "art article articles chapter chapters clause clauses para paragraph paragraphs sec sect section sections "
    "subclause subsection abschnitt artikel kapitel ziffer chapitre apartado artículo capítulo sección"
)
ANNEX_WORDS = word_set("annex annexe annexes anexo anhang anlage appendices appendix")
ITEM_WORDS = word_set("control item no point pos position ref req requirement requirements rule")
"""Before a dotted number, they cite a clause too."""

UNIT = re.compile(
    r" ?(?:[%°€$£]|(?:[kcmµn]?m[²³23]?|[km]?g|[kMG]?(?:W|Wh|Hz|B|Pa|N)|[km]?V|mA|ms|ml|bar|dB|rpm|EUR|USD|GBP"
    r"|bits?|bytes?|hours?|days?)(?![\w-]))"
)
ID_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:#|u?id|identifier|code|key|no|nr|num|number|ref|sku|tag|item|part|pos|position|control|req"
    r"|requirement|clause|rule|p/n|\w*nummer)\.?"
)
"""A column or field that holds identifiers."""
POINTING = re.compile(
    r"(?i)\b(?:cover(?:s|ed|age)|depend\w*|parents?|child(?:ren)?|relate[ds]|refines|satisf\w+|implement(?:s|ed)"
    r"|verifie[sd]|trace[sd]|replace[sd]|supersede[sd]|obsoletes|see|links?|derived|maps?|mapped|partof|addresse[sd])\b"
)
"""A label or header over identifiers that are defined elsewhere."""
CITING = re.compile(
    r"(?i)(?:[\w.]+ ){0,2}(?:references|bibliography|see also|further reading|literatur\w*"
    r"|(?:applicable|related|referenced) (?:documents|standards|work))(?: and \w+)?:?"
)
"""The whole heading of a list of works."""
CONTENTS = re.compile(r"(?i)(?:table of )?contents|inhalt(?:sverzeichnis)?|sommaire")
NORMATIVE = re.compile(r"(?i)\b(?:shall|must|should|verify that|muss|doit)\b")
DEFINING_DOCUMENT = re.compile(
    r"(?i)\b(?:requirements?|spec(?:ification)?s?|parts|catalog(?:ue)?|register|schedule|bill|bom|standard|controls)\b"
)
INDEX = re.compile(r"(?i)\b(?:checklist|index|matrix|traceability|summary|overview|mapping|coverage|status)\b")
USING_DOCUMENT = re.compile(
    r"(?i)\b(?:test(?:s|ing)?|manual|guide|report|change ?log"
    r"|readme|orders?|invoices?|notes|minutes|plan|design|errata)\b"
)

_WORD = re.compile(r"[^\W\d_]{3,}")
STEM = 6


def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, cut so that a plural meets its singular."""
    return frozenset(
        word.removesuffix("s")[:STEM] for word in _WORD.findall(text.casefold()) if word not in FUNCTION_WORDS
    )


def plain(text: str) -> str:
    """Lower-case words and numbers, a space between each."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
