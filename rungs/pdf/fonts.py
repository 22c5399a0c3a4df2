"""What a font looks like. Many fonts say so only in their names."""

import re
from functools import lru_cache

_ITALIC_FLAG, _MONO_FLAG, _BOLD_FLAG = 2, 8, 16
_BOLD = re.compile(
    r"bold|black|heavy|demi(?!light)|-medi(?:ital)?$|[-.,](?:bd|blk|sb|b)(?:cn|it|i)?$|^(?:cm|sf|ec)s*bx", re.I
)
_ITALIC = re.compile(r"ital|obli|-\w*it$|^(?:cm|sf|ec)(?:bx)?(?:ti|sl)\d", re.I)
_MONO = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|nimbusmon|code(?:pro|-|$)|^(?:cm|sf|ec)(?:i|sl)?tt|^t1?xtt|^txtt",
    re.I,
)
# These have Latin letters of one width, and are what Chinese, Japanese and Korean prose, or an OCR layer, is set in.
_PROSE_OF_FIXED_WIDTH = re.compile(r"sim|song|hei|kai|ming|mincho|gothic|batang|gulim|dotum|cjk|glyphless|[^ -~]", re.I)


@lru_cache(maxsize=4096)
def look(font: str, flags: int) -> tuple[bool, bool, bool]:
    """Whether a font, with MuPDF's flags for it, is bold, italic and a typewriter face."""
    return (
        bool(flags & _BOLD_FLAG or _BOLD.search(font)),
        bool(flags & _ITALIC_FLAG or _ITALIC.search(font)),
        bool((flags & _MONO_FLAG or _MONO.search(font)) and not _PROSE_OF_FIXED_WIDTH.search(font)),
    )
