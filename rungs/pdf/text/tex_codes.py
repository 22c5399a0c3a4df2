"""TeX's bitmap fonts name no characters, so their ligatures, dashes and quotes come as control codes or not at all."""

import re

is_nameless = re.compile(r"[FRT]\d+|(?:Type3|T3Font|Unnamed-T3).*").fullmatch
"""A Type 3 font goes by whatever its page calls it."""

_LIGATURES = ("ff", "fi", "fl", "ffi", "ffl")
_T1 = dict(zip("\x1b\x1c\x1d\x1e\x1f\x10\x11\x13\x14\x15\x16ÿ÷", (*_LIGATURES, *"“”«»–—ßœ"), strict=True))
# TeX's older encoding, OT1, has accents under some of these codes. They stand before a letter, within a word.
_T1_IN_PROSE = re.compile(
    r"[\x1b-\x1f\x11\x15\x16]|(?<![^\s(\[])\x10|[\x13\x14](?![A-Za-z\x10])|(?<=[a-z])ÿ|÷(?=[a-z])"
)
_PROSE = re.compile(r"[a-z]{3}|[a-z]{2}[\x1b-\x1f][a-z]|\d\x15\d")
"""A font of Greek letters or signs has other things under the same codes."""
_BULLET = "\x88"
_CODE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def decoded(text: str) -> str:
    """A run of such a font, in the T1 encoding. A code that could be several things is shown as unknown."""
    if text.isascii() and text.isprintable():
        return text
    if _PROSE.search(text):
        text = _T1_IN_PROSE.sub(lambda code: _T1[code[0]], text)
    return _CODE.sub("\ufffd", text.replace(_BULLET, "•") if text.strip() == _BULLET else text)
