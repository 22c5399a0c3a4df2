"""Normal forms: what is left of a value when the ways of writing it are taken out. Empty means no value."""

import html
import re

from anyascii import anyascii

from cat.wording import word_set

# `Na`, `Nan` and `Null` are names, so only the spellings that programs write count as no value.
NO_VALUE = frozenset(
    ["NA", "NULL", "null", "NaN", "nan", "\\N", "#N/A"]
    + [case(word) for word in ("n/a", "none", "unknown", "tbd") for case in (str.lower, str.upper, str.title)]
)
# Mailboxes that reach a desk, not a person (RFC 2142 and their usual kin).
DESKS = word_set(
    "abuse accounts admin billing contact enquiries hello help hostmaster hr info inquiries jobs kontakt mail "
    "marketing no-reply noemail none noreply office orders post postmaster press reception sales service support "
    "team webmaster"
)
# By spelling: the unit that a quantity is brought to, and how many of those it is.
UNITS = {
    spelling: (unit, times)
    for unit, times, spellings in [
        ("ml", 1, "ml millilitre milliliter"),
        ("ml", 10, "cl"),
        ("ml", 1000, "l ltr litre liter"),
        ("g", 1, "g gr gram gramm"),
        ("g", 1000, "kg kilo kilogram"),
        ("mm", 1, "mm"),
        ("mm", 10, "cm"),
        ("mm", 1000, "m metre meter"),
        ("gb", 1, "gb gig gigabyte"),
        ("gb", 1000, "tb terabyte"),
        ("w", 1, "watt"),
        ("w", 1000, "kw"),
        ("v", 1, "volt"),
        ("oz", 1, "ounce"),
        ("lb", 1, "lb pound"),
        ("in", 1, "inch inche"),
        ("pack", 1, "pk pc piece ct"),
    ]
    for spelling in spellings.split()
}
NUMERALS = {
    word: str(number)
    for series in (
        "- ii iii iv - vi vii viii ix - xi xii xiii xiv xv xvi xvii xviii xix xx "  # One letter may be no numeral.
        "xxi xxii xxiii xxiv xxv xxvi xxvii xxviii xxix",
        "erste zweite dritte vierte funfte sechste siebte achte neunte zehnte",
        "one two three four five six seven eight nine ten",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th",
    )
    for number, word in enumerate(series.split(), 1)
}
# What tells two products apart, and would be lost with the punctuation.
SIGNS = {
    r"\bc\+\+": "cpp",
    r"\bc#": "csharp",
    r"(?<=\+ )[45]g\b|\blte\b": "cellular",
    r'(?<=\d)"': " in ",
    r"(?<=\w)\+(?!\w)| \+$| \+(?=\d+\.\d)": " plus ",
    r" -(?=\d+\.\d)": " minus ",
    r"\b(?:x|extra)[ -]?large\b": "xl",
    r"\bxx[ -]?large\b": "xxl",
    r"\b(?:x|extra)[ -]?small\b": "xs",
}
STREET_WORDS = dict(
    pair.split("=")
    for pair in word_set(
        "street=st avenue=ave av=ave road=rd drive=dr boulevard=blvd lane=ln place=pl court=ct highway=hwy suite=ste "
        "north=n south=s east=e west=w first=1st second=2nd third=3rd fourth=4th fifth=5th strasse=str"
    )
)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
LONGEST_PHRASE = 400  # Characters. The rest of a long text costs time and tells little more.
PHONE_DIGITS = 9  # The end of a number is the same with and without its country code or trunk zero.

WORD = re.compile(r"[a-z0-9]+")
NUMBER = re.compile(r"\d+")
JOINER_IN_CODE = re.compile(r"(?<=[a-z])[-/](?=[a-z]*\d)|(?<=\d)[-/](?=[a-z])|'")
PART_NUMBER = re.compile(r"\b\d+-\d{5,}(?:-\d+)*\b")  # As 910-000692. Years and pages are shorter.
MEASURE = re.compile(rf"(?<![\w.,])(\d{{1,9}}(?:[.,]\d{{1,3}})?)[ -]?({'|'.join(UNITS)})s?\b")
THOUSANDS = re.compile(r"(?<=[1-9]),(?=\d{3})|(?<=\d0),(?=\d{3})")
DOTTED = re.compile(r"(?<=\b[a-z])\.(?=[a-z]\b)")
QUANTITY = re.compile(r"\b(\d+)(?!(?:st|nd|rd|th)\b)(?=[a-z]+\b)")
SIGN = re.compile("|".join(f"({pattern})" for pattern in SIGNS))
NUMBER_SIGN = re.compile(r"\b(?:no|nr|number|v|version) ?(?=\d+\b)")
POINT_ZERO = re.compile(r"(?<=\d)\.0(?![\d.])")
EXTENSION = re.compile(r"(?<=\d)[ ,]*(?:x|ext\.?|extension)\s*(\d+)$")
WEB_PREFIX = re.compile(r"^(?:[a-z]+://)?(?:www\.)?")
TIME = re.compile(r"[t ]\d\d?:\d\d.*")
DATE_PART = re.compile(r"\d+|" + "|".join(MONTHS))


def fold(text: str) -> str:
    """Lower-case ASCII, with other scripts transliterated and HTML entities resolved."""
    text = text.strip()
    if text in NO_VALUE:
        return ""
    if "&" in text:
        text = html.unescape(text)
    return (text if text.isascii() else anyascii(text)).lower()


def words(text: str) -> str:
    """Words and numbers, a space apart. `PS-LX350` and `O'Hara` are one word each."""
    folded = fold(text)[:LONGEST_PHRASE]
    return folded if folded.isalnum() else " ".join(WORD.findall(JOINER_IN_CODE.sub("", folded)))


def title(text: str) -> str:
    """As `words`, with `1.5L` as `1500 ml`, and `No. 2`, `v2`, `II` and `2.0` as `2`."""
    signed = SIGN.sub(lambda sign: [*SIGNS.values()][(sign.lastindex or 1) - 1], fold(text)[:LONGEST_PHRASE])
    signed = PART_NUMBER.sub(lambda number: number[0].replace("-", ""), signed)
    plain = words(POINT_ZERO.sub("", MEASURE.sub(_in_one_unit, DOTTED.sub("", signed))))
    return " ".join(NUMERALS.get(word, word) for word in NUMBER_SIGN.sub("", QUANTITY.sub(r"\1 ", plain)).split())


def _in_one_unit(measure: re.Match[str]) -> str:
    unit, times = UNITS[measure[2]]
    return f"{float(THOUSANDS.sub('', measure[1]).replace(',', '.')) * times:.10g} {unit}"


def address(text: str) -> str:
    return " ".join(STREET_WORDS.get(word, word) for word in words(text).split())


def code(text: str) -> str:
    """Letters and digits only. A whole number that went through a float has gained `.0`."""
    return "".join(WORD.findall(fold(text).removesuffix(".0")))


def phone(text: str) -> str:
    """The end of the number, and its extension. Fewer than five digits, or one digit repeated, is a filler."""
    number, *extension = EXTENSION.split(fold(text).removesuffix(".0"))
    digits = "".join(NUMBER.findall(number))[-PHONE_DIGITS:]
    return digits + "".join(extension) if len(digits) > 4 and len(set(digits)) > 1 else ""


def email(text: str) -> str:
    """The address alone, out of `Name <address>` or `mailto:address`."""
    return fold(text).rpartition("<")[2].removeprefix("mailto:").strip("> ")


def mailbox(address: str) -> str:
    return address.partition("@")[0]


def domain(address: str) -> str:
    return address.partition("@")[2]


def is_desk(address: str) -> bool:
    return mailbox(address) in DESKS


def web(text: str) -> str:
    return WEB_PREFIX.sub("", fold(text)).rstrip("/")


def handle(text: str) -> str:
    return fold(text).rstrip("/").rpartition("/")[2].removeprefix("@")


def date_parts(text: str) -> tuple[str, str, str] | None:
    """The year and the two other numbers of a date. The month is first of those wherever the writing tells."""
    parts = DATE_PART.findall(TIME.sub("", fold(text)))
    if len(parts) != 3:
        return None
    year = parts.pop(0 if len(parts[0]) == 4 else 2)
    if len(year) != 4 or any(len(part) > 2 for part in parts if part not in MONTHS):
        return None
    numbers = [str(MONTHS.index(part) + 1) if part in MONTHS else part for part in parts]
    if parts[1] in MONTHS or int(numbers[0]) > 12 >= int(numbers[1]):
        numbers.reverse()
    return year, numbers[0].zfill(2), numbers[1].zfill(2)


def date(text: str) -> str:
    """YYYYMMDD. `01/02/2024` is not resolved: dates are compared with day and month either way round."""
    parts = date_parts(text)
    return "".join(parts) if parts else code(text)


def amount(text: str) -> str:
    """A decimal number without its currency or thousands marks; the last mark before one or two digits is the point."""
    found = re.search(r"\d[\d.,]*", text)
    if not found:
        return ""
    whole, *fraction = re.split(r"[.,](?=\d\d?$)", found[0])
    return repr(float(".".join(["".join(NUMBER.findall(whole)), *fraction])))
