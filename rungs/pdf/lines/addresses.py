"""A web address may be broken at any character, with no hyphen. The next line's first word says whether it was."""

import re

from rungs.pdf.lines.hyphens import Spelling

_STOPS = ".,;:!?)]>\"'”’»"
_START = re.compile(r"(?:\w+:)?(?:https?:|ftp:|www\.)")
_UNFINISHED = ("-", "_", "=", "&", "?", "%", "#", ":", "://", "www.")
_ONLY_IN_ADDRESSES = re.compile(r"^[-/.~].|[/_=%&?#]|\w\.[a-z]{2,5}$")
_ALSO_IN_PROSE = re.compile(r"[^\W\d]+[/&][^\W\d]+|\d+/\d+(?:/\d+)?|[\d.]+%|#\d+|[/&]")
"""And/or, R&D, dates, percentages and the like."""
_LAST_LETTERS, _LETTERS = re.compile(r"[a-z]+$"), re.compile(r"[a-z]+")


def has_address(text: str) -> bool:
    return "://" in text or "www." in text


def goes_on(address: str, below: str, spelling: Spelling) -> bool:
    """Whether the line `below` starts with the rest of `address`. Doubt leaves them apart."""
    word, _, more = below.partition(" ")
    rest = word.rstrip(_STOPS)
    if not rest or rest[0] in "([<\"'“‘«" or address[-1] in ",;>]":
        return False
    if _START.match(rest):
        return address.endswith(("://", "="))
    if address.endswith(_UNFINISHED) or ("<" in address and ">" in word):
        return True
    if address[-1] in ".)" and not rest[0].islower():
        return rest[0].isdecimal() and (_is_address_like(rest, address) or ("doi.org" in address and "." in rest))
    if _is_address_like(rest, address):
        return True
    if address[-1] in "/.":
        return rest.isascii() and (rest.isdecimal() or not _is_prose(word, more))
    head = _LAST_LETTERS.search(address[-30:])
    return bool(head and _LETTERS.fullmatch(rest) and not _is_prose(word, more) and spelling.knows(head[0] + rest))


def _is_address_like(rest: str, address: str) -> bool:
    is_slug = rest.count("-") > 1 and "-" in address
    return rest[0].isascii() and (
        is_slug or bool(_ONLY_IN_ADDRESSES.search(rest) and not _ALSO_IN_PROSE.fullmatch(rest))
    )


def _is_prose(word: str, more: str) -> bool:
    """Whether a sentence goes on from `word`, where an address would be followed by a stop or a bracket."""
    return word[-1] not in _STOPS and more[:1] not in ("", "(", "[")
