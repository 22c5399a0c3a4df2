"""Outlook keeps a formatted body as compressed RTF ([MS-OXRTFCP]), and an HTML one wrapped in that ([MS-OXRTFEX])."""

from rungs.legacy.compound import number
from rungs.legacy.rtf_scanner import CLOSE, OPEN, TEXT, Scanner

_WINDOW = 4096
# What the format puts in the window before the first byte.
_PRIMER = (
    rb"{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript \fdecor MS Sans Serif"
    rb"SymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0"
    + b"\r\n"
    + rb"\par \pard\plain\f0\fs20\b\i\u\tab\tx"
)
_SPACES = {"par": "\n", "line": "\n", "tab": "\t"}


def decompressed(data: bytes) -> bytes:
    if data[8:12] != b"LZFu":
        return data[16:] if data[8:12] == b"MELA" else b""
    out, at = bytearray(_WINDOW) + _PRIMER, 16
    start = len(out)
    while at < len(data):
        flags, at = data[at], at + 1
        for bit in range(8):
            if not flags >> bit & 1:
                out += data[at : at + 1]
                at += 1
                continue
            place, size = divmod(int.from_bytes(data[at : at + 2]), 16)
            at, size = at + 2, size + 2
            if not (back := (len(out) - place) % _WINDOW):
                return bytes(out[start:])
            # A copy may overlap its own output.
            out += out[-back : size - back] if back > size else (out[-back:] * size)[:size]
    return bytes(out[start : start + number(data, 4)])


def wraps_html(rtf: bytes) -> bool:
    return b"\\fromhtml" in rtf[:200]


def wrapped_html(rtf: bytes) -> str:
    """The tags are in groups of their own. What was added to make RTF of it lies between \\htmlrtf and \\htmlrtf0."""
    scanner, pieces, hidden, optional = Scanner(rtf), [], [False], False
    for word, value, text in scanner:
        if word == "htmltag":
            pieces += [text or _SPACES.get(inner, "") for inner, _, text in scanner.group()]
        elif optional or word in ("colortbl", "stylesheet", "pntext"):
            scanner.skip_group()
        elif word == "htmlrtf":
            hidden[-1] = value != 0
        elif word == OPEN:
            hidden.append(hidden[-1])
        elif word != CLOSE and not hidden[-1]:
            is_text = word == TEXT
            pieces.append(text.replace("<", "&lt;") if is_text else _SPACES.get(word, ""))
        del hidden[scanner.depth + 1 :]
        optional = word == "*"
    return "".join(pieces).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
