"""Titles and licences for an editor to choose among, so that nothing need be typed. None is ever used unchosen."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from msgspec import Struct

from cat.entry import title
from cat.entry.entry import FRONT_MATTER, Entry
from cat.entry.library import Library
from cat.entry.structure import NO_TEXT, UNREAD
from rungs.document.characters import one_line

OPENING_LINES = 3
HEADINGS = 2
LONGEST_SUGGESTION = 200
QUOTED_CHARACTERS = 60
"""On each side of the words that name a licence."""

COMMON_LICENCES = (
    *("CC-BY-4.0", "CC-BY-SA-4.0", "CC-BY-NC-4.0", "CC-BY-NC-SA-3.0-IGO", "CC0-1.0", "MIT", "Apache-2.0"),
    *("LicenseRef-Public-Domain", "LicenseRef-All-Rights-Reserved"),
)
_CREATIVE_COMMONS = re.compile(
    r"(?:\bCC[ -]|creativecommons\.org/licenses/|Creative Commons )"
    r"(?P<terms>(?:BY|Attribution)(?:[ -]+(?:NC|ND|SA|Non-?Commercial|No-?Deriv\w+|Share[ -]?Alike))*)"
    r"[ /-]+(?P<version>\d\.\d)(?:[ /-](?P<igo>IGO))?",
    re.I,
)
_CONDITIONS = {"NC": "nc|commercial", "ND": r"\bnd|deriv", "SA": r"\bsa|alike"}
_NAMED = {
    "CC0-1.0": r"\bCC0\b|creativecommons\.org/publicdomain/zero",
    "MIT": r"\bMIT Licen[cs]e",
    "Apache-2.0": r"Apache Licen[cs]e,? (?:Version )?2\.0",
    "OGL-UK-3.0": r"Open Government Licence v(?:ersion )?3",
    "LicenseRef-All-Rights-Reserved": r"All rights reserved",
}


class Suggestion(Struct):
    value: str
    basis: str


def titles(library: Library, entry: Entry) -> list[Suggestion]:
    distinct: dict[str, Suggestion] = {}
    for text, basis in _title_candidates(library, entry):
        plain = one_line(text.strip("#*_| "))
        if len(plain) <= LONGEST_SUGGESTION and not title.is_junk(plain, "", ""):
            distinct.setdefault(plain.casefold(), Suggestion(plain, basis))
    return list(distinct.values())


def _title_candidates(library: Library, entry: Entry) -> Iterator[tuple[str, str]]:
    if proposed := title.proposal(entry):
        yield proposed.text, f"{proposed.basis}, on page {proposed.page}"
    yield from ((one.text, one.origin) for one in title.candidates(entry, library) if one.origin)
    yield entry.title if entry.title != entry.slug else "", "the manifest"
    opening = (entry.text(entry.sections[0]) or "") if entry.sections else ""
    lines = [line for line in opening.splitlines() if line.strip() not in ("", NO_TEXT, UNREAD)][:OPENING_LINES]
    yield from ((line, "a line at the start of the text") for line in lines)
    if len(lines) > 1:
        yield f"{lines[0].strip('#* ')} {lines[1].strip('#* ')}", "the first two lines of the text"
    if "granularity" not in entry.structure:
        headings = (section.title for section in entry.sections if section.id != FRONT_MATTER)
        yield from ((heading, "a heading") for heading in islice(headings, HEADINGS))
    words = re.sub(r"[_-]+", " ", PurePath(entry.source.get("file", "")).stem)
    yield words[:1].upper() + words[1:], "the file's name"


def licences(entry: Entry) -> list[Suggestion]:
    """Each licence that the text names, with the words that name it. They may be about something else."""
    found: dict[str, Suggestion] = {}
    for section in entry.sections:
        text = one_line(entry.text(section) or "")
        named = [(_creative_commons(match), match) for match in _CREATIVE_COMMONS.finditer(text)]
        named += [(name, match) for name, words in _NAMED.items() if (match := re.search(words, text, re.I))]
        for name, match in named:
            quoted = text[max(0, match.start() - QUOTED_CHARACTERS) : match.end() + QUOTED_CHARACTERS]
            found.setdefault(name, Suggestion(name, f'{section.path} says: "{quoted}"'))
    return list(found.values())


def _creative_commons(match: re.Match[str]) -> str:
    conditions = [code for code, words in _CONDITIONS.items() if re.search(words, match["terms"], re.I)]
    return "-".join(["CC-BY", *conditions, match["version"], *(["IGO"] if match["igo"] else [])])
