"""Whether a mention and a definition with one key are alike by design or by chance."""

import re

from cat.link.documents.marks import Spot
from cat.link.documents.vocabulary import stems


def shared_words(mention: Spot, definition: Spot) -> int:
    """How many of the words by which the thing is defined stand in the mention's line."""
    return len(stems(mention.line.text) & stems(definition.mark.about) - stems(definition.mark.text))


def letters_of(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def doubt(written: str, defined: str, same_case: bool, same_digits: bool) -> str:
    """Why the likeness could be chance; empty if it could not."""
    letters, digits = letters_of(written), sum(map(str.isdigit, written))
    if not letters:
        return "a bare number may be a value" if written.isdigit() or re.fullmatch(r"[\d.]+", written) else ""
    if not digits:
        if same_case and (defined[0].isupper() or "~" in defined):
            return ""
        return "it may be an ordinary name"
    if not same_case and re.match(r"v\d|p\.|a ", written):
        return "it may be a version, a page or a quantity"
    if re.fullmatch(r"[^\W\d_]*[a-z]{2} ?\d{1,2}", written):
        return "a word and a small number are common"
    if len(letters) == 1 and (not same_digits or (digits < 3 and "." not in written)):
        return "so short a code is common"
    return "so short a code is common" if len(letters) == 2 and written.isalnum() and digits == 1 else ""
