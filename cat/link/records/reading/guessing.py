"""Propose each column's role: from its values where they tell, and otherwise from its header."""

import re
from collections.abc import Sequence

from cat.link.records.reading.roles import Role, Roles, header_words
from cat.link.records.reading.tables import Table
from cat.link.records.values import kinds, names, normal

Samples = dict[str, list[str]]

BY_VALUES: dict[Role, str] = {
    "key:email": r"[^@\s]+@[^@\s]+\.\w+",
    "key:web": r"(https?://|www\.)\S+",
    "key:phone": r"(\+\d|\(\d{2,4}\))[\d ()./-]{6,}|0\d{1,4}[ /-][\d -]{6,12}|\d{3}[-./]\d{3}[-.]\d{4}",
    "key:code": r"(AT|BE|CHE|DE|DK|ES|FI|FR|GB|IE|IT|NL|NO|PL|PT|SE)[ -]?U?\d[\dA-Z .]{7,30}",  # VAT numbers and IBANs.
}
# Matched against the whole header, as lower-case words. The first that fits decides.
BY_HEADER: dict[Role, str] = {
    "name:given": r"(.+ )?((first|given|fore|f) ?names?( \w?\d)?|vorname|prenoms?( \w+)?|voornaam|roepnaam|forna[mv]n"
    r"|etunimi|imie|imya|jmeno|keresztnev|prenume)|first|given",
    "name:family": r"(.+ )?((last|family|sur|l) ?name( \w?\d)?|(nach|familien)name|apellidos?( \w+)?|cognome|sobrenome"
    r"|achternaam|nazwisko|efterna[mv]n|nom de famille"
    r"|etterna[mv]n|sukunimi|familiya|prijmeni|vezeteknev|soyadi?|apelido)|last|family",
    "key:email": r"(.+ )?e ?mails?( address)?( \d)?",
    "key:phone": r"(.+ )?(phones?|tele(phone|fon[oe]?)|tel|mobile?|movil|cell)( ?number| no|nummer)?( \d)?",
    "key:web": r"(.+ )?(web ?site|web|url|domain|home ?page)",
    "key:handle": r"(.+ )?(handle|twitter|linkedin|github|user ?name)",
    "key:code": r"(.+ )?(ssn|soc sec|vat|tax|isbn|doi|sku|ean|gtin|upc|orcid|passport|duns|lei|iban|ein|abn|nif|cif|dni"
    r"|tva|sire[nt]|kvk|ust|steuer(nummer|nr)?|btw(nummer)?|(partita |p )?iva|codice fiscale|nip|regon|cnpj|cpf"
    r"|cuit|rfc|rut|inn|gst(in)?|tin|cvr|y tunnus|org(anisations)? ?(nr|nummer)"
    r"|moms(nr)?|ico|dic|crn|krs|nipc|hr[ab]|handelsregister(nummer)?|(company|vat) reg(istration)?"
    r"|(company|charity|reg|regist(ration|er|ry))(?= n))( id| idnr)?( no| nr| number| nummer)?",
    "text": r"(.+ )?(notes?|body|text|description|comments?|summary|message|abstract|authors|remarks?)",
    "ignore": r"(created|updated|modified|imported)( at| on| date| by)?",
}
OWN_NAME = re.compile(r"(.+ )?(name|label)|((full|display) ?name)|nom|nombres?|nome|naam|na[mv]n|xingming|shiming|fio")
OTHER_NAME = re.compile(r"(middle|street|city|town|state|country|county|file|company|organi[sz]ation|account) name")
NAME_AT_A_PINCH = re.compile(
    r"title|tit(el|re|ulo)|firma|empresa|(company|organi[sz]ation|account|business|product|vendor|supplier)( name)?"
    r"|produ(kt|it|cto|to)|prodotto|arti[ck](el|le|olo|ulo)|bezeichnung|designation|lieferant|fournisseur|proveedor"
    r"|fornitore|leverancier|ra(gione sociale|zon social|ison sociale)"
)
PLACE = re.compile(r"(.+ )?(city|town|state|country|county|region|place|ort|stadt|ville|ciudad)( name)?")
NAME_WORDS = re.compile(r"[a-z]+( [a-z]+){0,2}")
MOSTLY = 0.7
TEXT_WORDS = 12
LEAST_VALUES = 5  # Fewer say too little to go without a header.
KNOWN_NAMES = 0.4  # Of a column of given names, so many are in our list. Of family names or towns, far fewer.
IN_MAILBOX = 0.4  # So many people put their names in their addresses.
FEW_VALUES = 3  # A column of no more, such as a title or a yes and no, holds neither names nor keys.


def propose(table: Table) -> Roles:
    samples = {column: kinds.sample(values) for column, values in table.columns.items()}
    roles = {column: _by_look(header_words(column), sample) for column, sample in samples.items()}
    _complete_the_name(table, roles, samples)
    if not any(role.startswith("name") for role in roles.values()):
        name = _name_column([column for column, role in roles.items() if role == "context"], samples)
        if parts := _leading_names(roles, samples, name):
            given, family = sorted(parts, key=lambda column: -kinds.share(samples[column], names.is_given))
            roles[given], roles[family] = "name:given", "name:family"
        elif name:
            roles[name] = "name"
    return roles


def _leading_names(roles: Roles, samples: Samples, name: str | None) -> list[str]:
    """A list of contacts begins with their given and family names, whatever language it is in."""
    worded = [column for column in roles if kinds.share(samples[column], normal.NUMBER.search) < MOSTLY][:2]
    parts = [
        column
        for column in worded
        if roles[column] == "context" and len(set(samples[column])) >= LEAST_VALUES
        if kinds.share(samples[column], _is_one_name) > MOSTLY and not PLACE.fullmatch(header_words(column))
    ]
    reachable = {"key:phone", "key:email"} & {*roles.values()} or any(map(kinds.are_streets, samples.values()))
    # Things called by one word are each called by another. Family names recur.
    is_part = name in parts and len(set(samples[name])) < MOSTLY * len(samples[name])
    return parts if len(parts) == 2 and reachable and (is_part or not name) else []


def _is_one_name(text: str) -> bool:
    return len({*text.lower().split()} - names.PARTICLES) == 1 and not normal.NUMBER.search(text)


def _by_look(header: str, sample: list[str]) -> Role:
    if not sample:
        return "ignore"
    if kinds.share(sample, kinds.is_date) <= MOSTLY:
        for role, pattern in BY_VALUES.items():
            if kinds.share(sample, re.compile(pattern).fullmatch) > MOSTLY:
                return role
    for role, pattern in BY_HEADER.items():
        if re.fullmatch(pattern, header):
            return "context" if _cannot_be(role, sample) else role
    is_long = sum(text.count(" ") + 1 for text in sample) > TEXT_WORDS * len(sample)
    return "text" if is_long and header not in ("name", "title") else "context"


def _cannot_be(role: Role, sample: list[str]) -> bool:
    """`Last` may head dates, `Tax` amounts, and `Send email` a yes or a no."""
    if role.startswith("name"):
        return kinds.share(sample, normal.NUMBER.search) > MOSTLY
    repeats = len(set(sample)) <= FEW_VALUES < len(sample) / FEW_VALUES
    amounts = role == "key:code" and kinds.share(sample, re.compile(r"\D?\d{1,5}[.,]\d\d").fullmatch) > MOSTLY
    return role.startswith("key:") and (repeats or amounts)


def _complete_the_name(table: Table, roles: Roles, samples: Samples) -> None:
    """Find both parts of a person's name, since by either alone a couple are one person."""
    shaped = [
        column
        for column, role in roles.items()
        if role == "context"
        and not PLACE.fullmatch(header_words(column))
        and not OTHER_NAME.match(header_words(column))
        if kinds.share(samples[column], lambda text: NAME_WORDS.fullmatch(normal.words(text))) > MOSTLY
    ]
    headed = [column for column in shaped if OWN_NAME.fullmatch(header_words(column))]
    varied = [column for column in shaped if len(set(samples[column])) >= LEAST_VALUES]
    single = [column for column in varied if kinds.share(samples[column], lambda text: " " in text.strip()) < 0.5]
    mailboxes = [list(map(normal.mailbox, table.columns[column])) for column in roles if roles[column] == "key:email"]
    mailed = [column for column in single if any(_holds(one, table.columns[column], IN_MAILBOX) for one in mailboxes)]
    if not (parts := [column for column, role in roles.items() if role.startswith("name:")]):
        known = [column for column in single if kinds.share(samples[column], names.is_given) > KNOWN_NAMES]
        known.sort(key=lambda column: -kinds.share(samples[column], names.is_given))
        parts = (known or mailed[: len(mailed) > 1])[:1]
    if len({roles[column] for column in parts}) != 1:
        return
    part, order = parts[0], list(roles)
    beside = [column for column in varied if abs(order.index(column) - order.index(part)) == 1]
    other = next((column for column in headed + mailed + beside[::-1] if column not in parts), None)
    if not other and roles[part] != "context" and kinds.share(samples[part], _is_one_name) < 1 - MOSTLY:
        roles[part] = "name"
    elif other and _holds(table.columns[other], table.columns[part], MOSTLY):
        for column in parts:
            roles[column] = "ignore"
        roles[other] = "name"
    elif other and roles[part] == "name:family":
        roles[other] = "name:given"
    elif other:
        roles[part], roles[other] = "name:given", "name:family"


def _holds(wholes: Sequence[str], parts: Sequence[str], least: float) -> bool:
    step = len(wholes) // kinds.SAMPLE + 1
    rows = [row for row in zip(*(map(normal.code, side[::step]) for side in (wholes, parts)), strict=True) if all(row)]
    return sum(part in whole for whole, part in rows) > least * len(rows)


def _name_column(columns: list[str], samples: Samples) -> str | None:
    headers = {column: header_words(column) for column in columns}.items()
    ranked = [
        *(column for column, header in headers if header == "name"),
        *(column for column, header in headers if OWN_NAME.fullmatch(header) and not OTHER_NAME.match(header)),
        *(column for column, header in headers if names.are_people(samples[column]) and header != "author"),
        *(column for column, header in headers if NAME_AT_A_PINCH.fullmatch(header) and _are_words(samples[column])),
        *(column for column in columns if kinds.share(samples[column], names.has_legal_form) > KNOWN_NAMES),
        *(column for column in columns if column in list(samples)[:2] and _are_titles(samples[column])),
    ]
    return next(iter(ranked), None)


def _are_words(sample: list[str]) -> bool:
    """`Artikel` may head their numbers."""
    return kinds.share(sample, re.compile(r"[^\W\d]{3}").search) > 0.5


def _are_titles(sample: list[str]) -> bool:
    worded = kinds.share(sample, lambda text: text[:1].isalpha() and " " in text and not kinds.is_date(text))
    return len(set(sample)) > max(2 * LEAST_VALUES, len(sample) / 2) and worded > MOSTLY
