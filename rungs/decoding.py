"""The one place where bytes of unstated encoding become text."""

import codecs
import re

_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def is_binary(head: bytes) -> bool:
    return not head.startswith(_BOMS) and bool(re.search(rb"[\x00-\x06]", head))
