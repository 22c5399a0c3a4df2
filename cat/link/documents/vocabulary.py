"""The ordinary words by which documents label, cite and define. Families of identifiers are learned, not listed."""

import re
import unicodedata
from functools import lru_cache

from cat.wording import word_set
from rungs.lexicon import CAPTION_KINDS, REFERENCES

FUNCTION_WORDS = word_set(
    "a about above after all also an and any are as at be been before below between both but by can each every for "
    "from has have if in into is it its least may more most must no not of on only or over per see shall should than "
    "that the then these this those to under until up use used using was were when which will with within "
    "das der des die ein für mit und von de du et la le les pour el los por"
)
MONTHS = word_set("january february march april may june july august september october november december")
LOCAL_LABELS = (CAPTION_KINDS.keys() - {"map", "plate", "rys", "obr"}) | word_set(
    "case col column copyright corollary day definition diagram eq equation example exercise footnote lemma level line "
    "note option page pages phase plate pp proposition question release remark rev revision row seite slide stage step "
    "theorem version vol volume week year"
)
"""They number what each document counts afresh."""
CLAUSE_KINDS = {
    word: kind
    for kind, words in {
        "article": "art article articles artikel artículo",
        "chapter": "chapter chapters kapitel chapitre capítulo",
        "paragraph": "para paragraph paragraphs",
        "section": "clause clauses sec sect section sections subclause subsection abschnitt ziffer apartado sección",
    }.items()
    for word in words.split()
}
CLAUSE_WORDS = frozenset(CLAUSE_KINDS)
ANNEX_WORDS = word_set("annex annexe annexes anexo anhang anlage appendices appendix")
SCHEDULE_WORDS = word_set("attachment attachments exhibit exhibits schedule schedules")
"""A contract may have an A or a 1 of each. Without a capital, they are ordinary words."""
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
    rf"(?i)(?:[\w.]+ +){{0,2}}(?:{REFERENCES}|see also|further reading"
    r"|(?:applicable|related|referenced) (?:documents|standards))(?: and \w+)?:?"
)
"""The whole heading of a list of works."""
CONTENTS = re.compile(r"(?i)(?:table of )?contents:?|inhalt(?:sverzeichnis)?|sommaire")
NORMATIVE = re.compile(r"(?i)\b(?:shall|must|should|verify that|muss|doit)\b")
DEFINING_DOCUMENT = re.compile(
    r"(?i)\b(?:requirements?|spec(?:ification)?s?|parts|catalog(?:ue)?|register|schedule|bill|bom|standard|controls)\b"
)
INDEX = re.compile(r"(?i)\b(?:checklist|index|matrix|traceability|summary|overview|mapping|coverage|status)\b")
USING_DOCUMENT = re.compile(
    r"(?i)\b(?:test(?:s|ing)?|manual|guide|report|change ?log"
    r"|readme|orders?|invoices?|notes|minutes|plan|design|errata)\b"
)
AMENDING_DOCUMENT = re.compile(
    r"(?i)\b(?:amendment|addendum|variation|change order|errat(?:a|um)|corrigendum|side letter|modification|rider"
    r"|supplement(?:al|ary) agreement|nachtrag|änderungs(?:vereinbarung|vertrag)|avenant|adenda)\b"
)
QUOTING_DOCUMENT = re.compile(
    rf"{AMENDING_DOCUMENT.pattern}(?<!order)|\b(?:reminder|overdue|dispute|complaint|notes|minutes|memo(?<!credit memo)"
    r"|letter|review|audit|summary|confirmation|acknowledge?ment|remittance|statement(?! of work)|termination"
    r"|cancellation|\w*mahnung|\w*erinnerung|\w*bestätigung|relance)\b|^(?:re|fwd?|subject|dear)\b"
)
"""It is about another document, whose number it may well print at its head."""
TECHNICAL_TERM = re.compile(
    r"(?:(?:hmac)?sha(?:[123]|224|256|384|512)|aes(?:128|192|256)|rsa(?:1024|2048|3072|4096)|crc(?:16|32))(?!\d).*"
    r"|md[245]|[hx]26\d|mpeg[124]|mp[34]|vp[89]|av1|utf(?:8|16|32)\w*|base(?:32|64)|x509"
    r"|x86.*|arm(?:v\d|64).*|ipv[46]"
    r"|(?:usb|tls|ssl|http|hdmi|pcie|wifi|oauth|html|(?:lp)?ddr)v?[1-7](?:\.\d)?|rs(?:232|422|485)|i2[cs]\d?|rj45"
    r"|(?:us?art|spi|gpio)\d\D*|ip6[5-9]|covid19|sarscov2|h\dn\d|co2|h2o|pm2\.5|cat[5-8][ae]?|soc[123]|(?:es|fy)20\d\d"
)
PUBLIC_NUMBER = re.compile(
    r"(?:(?:iso|iec|isoiec|ieee|din|astm|ansi|fips|nistsp|rfc|cve|cwe|milstd|nfpa|ecma|ul)[1-9]|(?:en|bs)[1-9]\d"
    r"|ifrs|ias)\d.*"
)
"""Keys that belong to everyone. A heading or a table that holds one does not define it."""

_WORD = re.compile(r"[^\W\d_]{3,}")
STEM = 6


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, cut so that a plural meets its singular."""
    return frozenset(
        word.removesuffix("s")[:STEM] for word in _WORD.findall(text.casefold()) if word not in FUNCTION_WORDS
    )


def names_the_same(line: str, name: str, code: str) -> bool:
    """Whether a line has two of the words by which a thing is defined, or one of only two."""
    words = stems(name) - stems(code)
    shared = len(words & stems(line))
    return shared > 1 or 2 * shared >= len(words) > 0


def squeezed(text: str) -> str:
    """Letters and digits alone, without case or accents, so that neither hyphenation nor style tells."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def plain(text: str) -> str:
    """Lower-case words and numbers, a space between each."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
