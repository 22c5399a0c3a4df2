"""What takes the place of a line's end where text only wrapped: a space, or nothing."""

from rungs.pdf.prose import addresses
from rungs.pdf.prose.hyphens import HYPHENS, Spelling
from rungs.pdf.text.characters import is_unspaced


def wrapped(above: str, below: str, spelling: Spelling) -> str:
    """`above`, as it is to be written before `below`."""
    last, word = above[-1], above[above.rfind(" ") + 1 :]
    if last == "\xad":
        return spelling.join_soft(above, below)
    if word and addresses.has_address(word + below[:3]):
        return above if addresses.goes_on(word, below, spelling) else above + " "
    if last in HYPHENS:
        return spelling.join(above, below)
    if last in "—–/_@" and above[-2:-1] != " ":
        return above
    return above if is_unspaced(last) and is_unspaced(below[0]) else above + " "
