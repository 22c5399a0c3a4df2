"""What takes the place of a line's end where text only wrapped: a space, or nothing."""

from rungs.document.marking import CLOSE
from rungs.pdf.lines import addresses
from rungs.pdf.lines.characters import is_unspaced
from rungs.pdf.lines.hyphens import HYPHENS, Spelling


def wrapped(above: str, below: str, spelling: Spelling) -> str:
    """`above`, as it is to be written before `below`."""
    last, word = above[-1], above[above.rfind(" ") + 1 :]
    if last == "\xad":
        return spelling.join_soft(above, below)
    if word and addresses.has_address(word + below[:3]):
        return above if addresses.goes_on(word, below, spelling) else above + " "
    if last == CLOSE and below[0] in ",.;)]":
        return above  # A formula that ran on to the next line was written whole on this one.
    if last in HYPHENS:
        return spelling.join(above, below)
    if last in "—–\u2011/_@" and above[-2:-1] != " ":
        return above
    if "가" <= last <= "힣" and spelling.is_cut(above, below):
        return above  # Korean has spaces, but may be wrapped after any syllable.
    return above if is_unspaced(last) and is_unspaced(below[0]) else above + " "
