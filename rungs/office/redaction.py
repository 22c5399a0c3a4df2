"""Words in the colour of their own background, which is how people black a name out in a word processor."""

import re

from rungs.document.blocks import Doubt
from rungs.document.characters import BAR
from rungs.office.ledger import HIDDEN, Ledger

BLACK, WHITE = "000000", "ffffff"
_NAMES = {"black": BLACK, "white": WHITE}
_HEX = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")
_RGB = re.compile(r"rgb\((\d{1,3}), ?(\d{1,3}), ?(\d{1,3})\)")
_DOUBT = Doubt("hidden-text", "Hidden text was left out: it is transparent or in the colour of its background.")


def colour(stated: str) -> str | None:
    """As six hexadecimal digits. None if it is automatic, transparent or not understood."""
    stated = stated.strip().lower()
    if found := _HEX.fullmatch(stated):
        return found[1] or "".join([2 * digit for digit in found[2]])
    if found := _RGB.fullmatch(stated):
        return "".join([f"{int(channel):02x}" for channel in found.groups()])
    return _NAMES.get(stated)


def hiding_colour(ink: str, ground: str) -> str | None:
    """The colour of both, if they have the same."""
    return shade if ground and (shade := colour(ground)) == colour(ink) else None


def redacted(text: str, shade: str, ledger: Ledger, before: str = "") -> str:
    """What shows of `text`: a bar, unless it is white or goes on from one `before` it."""
    if not text.strip():
        return text
    ledger.left_out.add(HIDDEN)
    if _DOUBT not in ledger.doubts:
        ledger.doubts.append(_DOUBT)
    opening, closing = " " * text[0].isspace(), " " * text[-1].isspace()
    return opening + ("" if shade == WHITE or before.rstrip().endswith(BAR) else BAR) + closing
