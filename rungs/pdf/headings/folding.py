"""The form in which titles are compared."""

import unicodedata


class _Folding(dict[int, str | None]):
    def __missing__(self, code: int) -> str | None:
        parts = unicodedata.normalize("NFKD", chr(code)).casefold()
        # TeX sets an accent as a modifier letter of its own, which counts as alphanumeric.
        self[code] = "".join(part for part in parts if part.isalnum() and not "\u02b0" <= part <= "\u02ff") or None
        return self[code]


_FOLDING = _Folding()


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return text.translate(_FOLDING)


def folded_prefix_length(text: str, folded: int) -> int:
    """How many characters of `text` fold to its first `folded`."""
    for index, character in enumerate(text):
        folded -= len(_FOLDING[ord(character)] or "")
        if folded <= 0:
            return index + 1
    return len(text)
