"""Titles and licences for an editor to choose among, so that nothing need be typed. None is ever used unchosen."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from msgspec import Struct

from cat.entry import title
from cat.entry.content import Content
from cat.entry.entry import UNTITLED, Entry
from cat.entry.library import Library
from cat.entry.locations import Location
from cat.entry.structure import NO_TEXT, UNREAD
from cat.review import spdx
from rungs.document.blocks import Figure, Heading, Paragraph
from rungs.document.characters import one_line
from rungs.document.marking import plain_text

OPENING_LINES = 3
HEADINGS = 2
LONGEST_SUGGESTION = 200
QUOTED_CHARACTERS = 60
"""On each side of the words that name a licence."""

_CREATIVE_COMMONS = re.compile(
    r"(?:\bCC[ -]|creativecommons\.org/licenses/|Creative Commons )"
    r"(?P<terms>(?:BY|Attribution)(?:[ -]+(?:NC|ND|SA|Non-?Commercial|No-?Deriv\w+|Share[ -]?Alike))*)"
    r"[ /-]+(?P<version>\d\.\d)(?:[ /-](?P<igo>IGO))?",
    re.I,
)
_CONDITIONS = {"NC": "nc|commercial", "ND": r"\bnd|deriv", "SA": r"\bsa|alike"}
_GNU = re.compile(
    r"GNU (?P<kind>Free Documentation|(?:Lesser |Affero )?General Public) Licen[cs]e[^.]{0,80}?"
    r"version (?P<version>\d(?:\.\d)?)(?P<later>[^.]{0,50}any later version)?",
    re.I,
)
_GNU_KINDS = {"f": "GFDL", "g": "GPL", "l": "LGPL", "a": "AGPL"}
_NAMED = {
    "CC0-1.0": re.compile(r"\bCC0\b|creativecommons\.org/publicdomain/zero", re.I),
    "MIT": re.compile(r"\bMIT Licen[cs]e", re.I),
    "Apache-2.0": re.compile(r"Apache Licen[cs]e,? (?:Version )?2\.0", re.I),
    "OGL-UK-3.0": re.compile(r"Open Government Licence v(?:ersion )?3", re.I),
    spdx.PUBLIC_DOMAIN: re.compile(r"\bThis [^.]{0,150}\bis (?:in the public domain|not subject to copyright)"),
    spdx.RESERVED: re.compile(r"All rights reserved", re.I),
}
_ON_RIGHTS = re.compile(
    r"licen[cs]|lizenz|copyright|©|rights reserved|public ?domain|creative ?commons|\bcc[ -]by|\bcc0"
)
"""In lower case. A section without these is not parsed."""


class Suggestion(Struct, omit_defaults=True):
    value: str
    basis: str
    page: int | None = None
    drafted_by: str | None = None
    """The model, where an agent drafted it."""


class Passage(Struct):
    text: str
    where: str
    page: int | None


def titles(library: Library, entry: Entry) -> list[Suggestion]:
    distinct: dict[str, Suggestion] = {}
    for one in _possible_titles(library, entry):
        one.value = one_line(one.value)
        if len(one.value) <= LONGEST_SUGGESTION and not title.is_junk(one.value, "", ""):
            distinct.setdefault(one.value.casefold(), one)
    return list(distinct.values())


def _possible_titles(library: Library, entry: Entry) -> Iterator[Suggestion]:
    if proposed := title.proposal(entry):
        yield Suggestion(proposed.text, f"{proposed.basis}, on page {proposed.page}", proposed.page)
    yield from (Suggestion(one.text, one.origin) for one in title.candidates(entry, library) if one.origin)
    yield Suggestion(entry.title if entry.title != entry.slug else "", "the manifest")
    first = entry.sections[0] if entry.sections else None
    if first and first.id not in UNTITLED and entry.structure.get("toc_source") == "headings":
        yield Suggestion(first.title, "the heading that it opens with")
    lines = list(islice(opening(entry, with_titles=False), OPENING_LINES))
    yield from (Suggestion(line, "a line at the start of the text") for line in lines)
    if len(lines) > 1:
        yield Suggestion(" ".join(lines[:2]), "the first two lines of the text")
    if "granularity" not in entry.structure:
        headings = (section.title for section in entry.sections if section.id not in UNTITLED)
        yield from (Suggestion(heading, "a heading") for heading in islice(headings, HEADINGS))
    words = re.sub(r"[_-]+", " ", PurePath(entry.source.get("file", "")).stem)
    yield Suggestion(words[:1].upper() + words[1:], "the file's name")


def opening(entry: Entry, with_titles: bool = True) -> Iterator[str]:
    """The paragraphs and headings, from the start. A section's title may be a bookmark that is not printed."""
    for section, blocks in Content(entry).sections():
        if with_titles and section.id not in UNTITLED and "granularity" not in entry.structure:
            yield section.heading
        texts = (one_line(plain_text(block)) for block in blocks if isinstance(block, Paragraph | Heading))
        yield from (text for text in texts if text not in ("", NO_TEXT, UNREAD))


def on_rights(entry: Entry) -> Iterator[Passage]:
    """The blocks that speak of copyright or a licence, with the addresses that they link to."""
    content = Content(entry)
    for section in entry.sections:
        text = entry.text(section) or ""
        for block in content.blocks(section, text) if _ON_RIGHTS.search(text.lower()) else ():
            said = one_line(plain_text(block))
            links = [mark.target for mark in block.marks if mark.kind == "link" and mark.target not in said]
            said = " ".join([said, *links])
            if not isinstance(block, Figure) and _ON_RIGHTS.search(said.lower()):
                place: Location = content.locate(section, block)
                yield Passage(said, str(place) or section.path, place.page if place.unit == "page" else None)


def licences(entry: Entry) -> list[Suggestion]:
    """Each licence that the text names, with the words that name it. They may be about something else."""
    found: dict[str, Suggestion] = {}
    for passage in on_rights(entry):
        for name, match in _named_in(passage.text):
            if name not in found and spdx.spelt(name):
                found[name] = Suggestion(name, f'{passage.where} says: "{_around(match)}"', passage.page)
    # An open licence is often printed under "All rights reserved", and is what holds.
    return sorted(found.values(), key=lambda one: one.value == spdx.RESERVED)


def _named_in(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for match in _CREATIVE_COMMONS.finditer(text):
        conditions = [code for code, words in _CONDITIONS.items() if re.search(words, match["terms"], re.I)]
        yield "-".join(["CC-BY", *conditions, match["version"], *(["IGO"] if match["igo"] else [])]), match
    for match in _GNU.finditer(text):
        kind, later = _GNU_KINDS[match["kind"][0].lower()], "or-later" if match["later"] else "only"
        yield f"{kind}-{float(match['version'])}-{later}", match
    yield from ((name, found) for name, words in _NAMED.items() if (found := words.search(text)))


def _around(match: re.Match[str]) -> str:
    """Whole words only, with a sign where the passage goes on."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    if len(before) > QUOTED_CHARACTERS:
        before = "…" + before[-QUOTED_CHARACTERS:].partition(" ")[2]
    if len(after) > QUOTED_CHARACTERS:
        after = after[:QUOTED_CHARACTERS].rpartition(" ")[0] + "…"
    return before + match[0] + after
