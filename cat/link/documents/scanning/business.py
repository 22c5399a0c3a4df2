"""The numbers of invoices, orders and contracts. A document owns the one whose label says what the document is."""

import re
from collections.abc import Iterator

from cat.link.documents import codes
from cat.link.documents.marks import Line, Mark, Spelling
from cat.link.documents.vocabulary import FUNCTION_WORDS, QUOTING_DOCUMENT, squeezed
from cat.wording import word_set

KINDS = {
    "credit note": "credit (?:note|memo)|gutschrift",
    "delivery note": "delivery note|packing (?:slip|list)|lieferschein|bon de livraison|albarán",
    "receipt": "receipt|quittung",
    "invoice": r"invoice|inv\.|rechnungs?|facture|fa[ck]?tura|fattura|factuur",
    "statement of work": "statement of work|sow",
    "change order": "change order",
    "order": r"(?:purchase |sales |work )?order|p\.?o\.?|bestell(?:ung)?|auftrags?|(?:bon de )?commande|pedido|ordine"
    "|orden de compra",
    "quote": "quot(?:e|ation)|estimate|angebots?|devis|presupuesto",
    "contract": r"agreement|contract|lease|\w*vertrags?|\w*vereinbarung|contrat|contrato|contratto",
}
"""The words for each kind, the later in a sale first: an invoice quotes its order, and an order its contract."""
_SIGNS = {
    "invoice": r"amount due|balance due|total due|bill(?:ed)? to|rechnungsbetrag",
    "order": r"ship to|deliver to|please (?:supply|deliver)",
    "contract": r"by and between|the parties (?:hereby )?agree|(?:this|the) agreement is (?:made|entered)",
}
"""What shows the kind of a document that has no title to say it."""
TITLE_WORDS = 6
_BEFORE_KIND = word_set(
    "tax vat commercial proforma pro-forma forma sales service final interim monthly standard blanket customer price "
    "ltd limited inc llc co corp company plc gmbh"
)

_KIND = "|".join(f"(?P<k{index}>{words})" for index, words in enumerate(KINDS.values()))
_NUMBER_WORD = r"(?:(?:number|nummer|numéro|número|num|no|nr|id|ref(?:erence)?)\b\.?|n\.?[°º]|n\.|\#)"
_VALUE = r"(?P<value>(?=[A-Z/._-]{0,20}\d)[A-Z\d]+(?:[-‑/._][A-Z\d]+)*|[A-Z]{2,4} \d{3,}(?:[-/]\d+)*)(?!\w|,\d)"
_LABELLED = re.compile(
    rf"\b(?i:(?:{_KIND})(?P<label>[ -]?{_NUMBER_WORD})?)(?P<gap>[\s:#|]{{1,40}}|(?<=[.#°º]))(?:{_VALUE})"
)
_UNNAMED = re.compile(
    rf"(?:^|\| )(?i:(?:our |document )?{_NUMBER_WORD}(?: d[ei] (?:{'|'.join(KINDS.values())}))?)[\s:|]*{_VALUE}"
)
_TITLE = re.compile(
    rf"(?P<before>.*?)\b(?i:{_KIND})(?:$|\s*[|(–—]|\s-\s|:? (?:(?i:{_NUMBER_WORD})|[A-Z/-]*\d)"
    r"|(?i: (?:for|of|between|to|with|under)\b))"
)
_NAME_WORD = r"(?!(?:The|Between|For|From|To|Dear|Mrs?|Ms|Dr)\b)[A-ZÀ-Þ][^\W\d_]{2,}"
_PARTY = re.compile(
    r"(?i:(?:bill|sold|ship)(?:ed)? to|supplier|vendor|seller|buyer|customer|client|from|kunde|lieferant):\s*"
    rf"(?:\w+\.? )??(?P<labelled>{_NAME_WORD})"
    rf"|\b(?P<firm>{_NAME_WORD})(?: [A-Z&][\w-]*){{0,3}},? "
    r"(?:Ltd|Limited|Inc|LL[CP]|Co|Corp|plc|GmbH|AG|B\.?V|S\.?A|SARL)\b"
)
_AMOUNT_OR_DATE = re.compile(r"\d+\.\d\d?|\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{2,4}|\d\d?")


def _kind(found: re.Match[str]) -> str:
    return next(kind for index, kind in enumerate(KINDS) if found[f"k{index}"])


def labelled(text: str) -> Iterator[tuple[int, int, Mark]]:
    """Each number that follows the word for its kind."""
    for found in _LABELLED.finditer(text):
        value = found["value"]
        is_year = re.fullmatch(r"(?:19|20)\d\d", value) and not found["label"] and "#" not in found["gap"]
        if not (is_year or _AMOUNT_OR_DATE.fullmatch(value)):
            spellings = [codes.spelling(value), *codes.whole(value)[1:]]
            yield *found.span("value"), Mark(spellings, label=_kind(found))


def under_header(header: str, cell: str) -> Mark | None:
    return next((mark for start, _, mark in labelled(f"{header}: {cell}") if start > len(header)), None)


def kind_of(head: list[Line], title: str) -> str:
    """What the document says that it is; empty if it is none of these, or only writes about one."""
    for text in (title, *(line.text for line in head)):
        found = _TITLE.match(text)
        if (
            QUOTING_DOCUMENT.search(text)
            and len(text.split()) <= 2 * TITLE_WORDS
            and not re.search(r": \S.*[a-z]$|\.$", text)
        ):
            return ""
        if not found or (text is not title and re.search(r"[:|]\s*\S*\d", text[found.end("before") :])):
            continue
        if _is_title(found):
            return _kind(found)
    text = " ".join(line.text for line in head)
    named = {mark.label for _, _, mark in labelled(text)}
    return next((kind for kind, signs in _SIGNS.items() if kind in named and re.search(signs, text, re.I)), "")


def _is_title(found: re.Match[str]) -> bool:
    """`Norvik Ltd, Tax Invoice 17` is one. `Chased invoice 17` and `Terms of the agreement` are not."""
    before = re.split(r"[|,–—]| - ", found["before"])[-1].split()
    if len(before) >= TITLE_WORDS or ":" in found["before"] or found.string.endswith("."):
        return False
    if _kind(found) == "contract" or not before:
        return not any(word.casefold() in FUNCTION_WORDS for word in before)
    return before[-1].isupper() or before[-1].casefold().strip(".") in _BEFORE_KIND


def own_number(head: list[Line], kind: str) -> tuple[Line, Spelling] | None:
    """The first number with this kind's label, which may stand on the line before; or else one with no kind."""
    for before, line in zip([None, *head], head, strict=False):
        leads_in = f"{before.text} " if before and not re.search(r"[\d|]", before.text) else ""
        for text in (line.text, leads_in + line.text, *_under_headers(before, line)):
            for start, _, mark in labelled(text):
                quoted = re.search(
                    r"(?i)\b(?:your|original|previous|replaces|supersedes|under|to|see|per)\b[^|:.]*$",
                    text[:start].rstrip(":#| ").removesuffix("."),
                )
                if mark.label == kind and not quoted:
                    return line, mark.spellings[0]
    for line in head:
        if (found := _UNNAMED.search(line.text)) and not _AMOUNT_OR_DATE.fullmatch(found["value"]):
            return line, codes.spelling(found["value"])
    return None


def titled_number(head: list[Line], title: str) -> tuple[Line, Spelling] | None:
    """Of any other kind: `Policy Number` is the own number of an `Insurance Policy`."""
    *before, noun = title.split() or [""]
    if noun.isalpha() and len(before) < TITLE_WORDS and FUNCTION_WORDS.isdisjoint(map(str.casefold, before)):
        label = re.compile(rf"(?:^|\| )(?i:{noun}[ns]?[ -]?{_NUMBER_WORD})[\s:|]*{_VALUE}")
        for line in head:
            if (found := label.search(line.text)) and not _AMOUNT_OR_DATE.fullmatch(found["value"]):
                return line, codes.spelling(found["value"])
    return None


def parties(head: list[Line]) -> tuple[str, ...]:
    """The first word of each name that has a legal form, or a label such as `Bill to`."""
    named = (found["labelled"] or found["firm"] for line in head for found in _PARTY.finditer(line.text))
    return tuple(sorted(set(map(squeezed, named))))


def _under_headers(header: Line | None, row: Line) -> Iterator[str]:
    if header and " | " in header.text:
        yield from map(": ".join, zip(header.text.split(" | "), row.text.split(" | "), strict=False))
