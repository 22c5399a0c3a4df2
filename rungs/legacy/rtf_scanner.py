"""RTF as a stream of groups, control words and decoded text."""

import re
from collections.abc import Iterator

from rungs.legacy.compound import WESTERN, codec

OPEN, CLOSE, TEXT, BINARY = "{", "}", "#text", "#binary"
Token = tuple[str, int | None, str]
"""A control word and its number, or one of the four above and its content."""

_LAYOUT = (
    "a[bfi]|afs|alang|lang(?:fe)?(?:np)?|(?:rtl|ltr)(?:ch|par|row)|fcs|(?:ins|char|para|tbl)rsid|kerning|expnd(?:tw)?"
    "|s[abl]|slmult|[lr]in?|fi|tx|hyphpar|(?:no)?widctlpar|asp[a-z]+|faauto|adjustright|wrapdefault"
    "|(?:cl|tr)?brdr[a-z]+|(?:cl|tr)pad[a-z]+|clvertal[a-z]|cl(?:fts|w)Width|cltxlrtb"
)
"""Most of a file's control words, none of which changes the text. A row of them is passed over in one step."""
_TOKEN = re.compile(
    rf"(?:\\(?:{_LAYOUT})(?![a-zA-Z])(?:-?\d+)? ?)++"
    r"|\\([a-zA-Z]+)(-?\d{1,10})?\d* ?|((?:[^\\{}]+|\\'[0-9a-fA-F]{2}|\\[\\{}])+)|\\(.)|([{}])",
    re.S,
)
_ESCAPE = re.compile(r"\\'(..)|\\(.)|[\r\n\0]+", re.S)
_STRUCTURE = re.compile(r"[{}]|\\(?:bin(\d{1,10}) ?|[\\{}])")
_CHARACTERS = {
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "~": "\xa0",
    "_": "-",
    "zwj": "\u200d",
    "zwnj": "\u200c",
}
_DOCUMENT_CODE_PAGES = {"mac": 10000, "pc": 437, "pca": 850}
_CHARSETS = {
    77: 10000,
    78: 932,
    79: 949,
    80: 936,
    81: 950,
    85: 10006,
    88: 10029,
    89: 10007,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
_ANSI, _SYMBOL = 0, 2
_DOUBLE_BYTE = ("cp932", "gb18030", "cp949", "cp950")
_CHANNEL = re.compile(r"\\(?:red|green|blue)(\d{1,3})")
_NO_FONT = -1
"""The document's properties are in its own code page."""
_SYMBOL_AREA = {code: 0xF000 + code for code in range(0x21, 0x100)}
"""Where Office keeps the characters of symbol fonts."""
_SYMBOL_FONT = re.compile("symbol|w[ie][nb]g?dings|dingbats|sorts|marlett|mt extra", re.I)
# Word 97 named a font's other alphabets like this, and did not always give their character set.
_ALPHABETS = {" CE": 1250, " Cyr": 1251, " Greek": 1253, " Tur": 1254, " Baltic": 1257}


class Scanner:
    def __init__(self, data: bytes) -> None:
        self.depth = 0
        self.colours: dict[int, str] = {}
        """Six hexadecimal digits, by their number. The automatic colour is not among them."""
        self._source, self._at = data.decode("latin-1"), 0
        self._encoding = WESTERN
        self._names: dict[int, str] = {}
        self._encodings: dict[int, str | None] = {}
        """By font. None for a symbol font."""
        self._default_font = self._font = 0
        self._fallback_length, self._to_skip = 1, 0
        self._is_double_byte = False
        """Such text is in an East Asian font that is only associated with the current one."""
        self._outer: list[tuple[int, int, bool]] = []

    @property
    def font(self) -> str:
        return self._names.get(self._font, "")

    def has_more_paragraphs(self) -> bool:
        return self._source.find("\\par", self._at) >= 0

    def __iter__(self) -> Iterator[Token]:
        """Any number of loops may draw on one scanner, each going on where the last stopped."""
        while found := _TOKEN.match(self._source, self._at):
            self._at = found.end()
            word, digits, text, symbol, brace = found.groups()
            if text:
                if text := self._decoded(text):
                    yield TEXT, None, text
            elif brace:
                self._nest(brace)
                yield brace, None, ""
            elif token := self._control(word or symbol or "layout", int(digits) if digits else None):
                yield token

    def group(self) -> Iterator[Token]:
        """What remains of the open group, without its closing brace."""
        depth = self.depth
        for token in self:
            if self.depth < depth:
                return
            yield token

    def text_of_group(self) -> str:
        return "".join(text for word, _, text in self.group() if word == TEXT)

    def skip_group(self) -> None:
        depth = 1
        while depth and (found := _STRUCTURE.search(self._source, self._at)):
            self._at = found.end() + int(found[1] or 0)
            depth += (found[0] == OPEN) - (found[0] == CLOSE)
        if depth:
            self._at = len(self._source)
        else:
            self._nest(CLOSE)

    def _nest(self, brace: str) -> None:
        self._to_skip = 0
        if brace == OPEN:
            self._outer.append((self._font, self._fallback_length, self._is_double_byte))
        elif self._outer:
            self._font, self._fallback_length, self._is_double_byte = self._outer.pop()
        self.depth = len(self._outer)

    def _control(self, word: str, value: int | None) -> Token | None:
        number = value or 0
        if word == "bin":
            start, self._at = self._at, self._at + max(number, 0)
            return BINARY, None, self._source[start : self._at]
        if word == "u":
            self._to_skip = self._fallback_length
            return TEXT, None, chr(number if 0xFFFF < number <= 0x10FFFF else number & 0xFFFF)
        if word in _CHARACTERS:
            skipped, self._to_skip = self._to_skip, max(self._to_skip - 1, 0)
            return None if skipped else (TEXT, None, _CHARACTERS[word])
        self._to_skip = 0
        if word == "f":
            self._font = number
        elif word == "plain":
            self._font, self._is_double_byte = self._default_font, False
        elif word == "uc":
            self._fallback_length = max(number, 0)
        elif word == "deff":
            self._default_font = self._font = number
        elif word == "ansicpg" or word in _DOCUMENT_CODE_PAGES:
            self._encoding = codec(_DOCUMENT_CODE_PAGES.get(word, number)) or self._encoding
        elif word in ("loch", "hich", "dbch"):
            self._is_double_byte = word == "dbch"
        elif word == "info":
            self._font = _NO_FONT
        elif word in ("fonttbl", "colortbl"):
            (self._read_fonts if word == "fonttbl" else self._read_colours)()
            return CLOSE, None, ""
        return ("par" if word in "\r\n" else word), value, ""

    def _decoded(self, raw: str) -> str:
        text = raw if raw.isprintable() and "\\" not in raw else _ESCAPE.sub(_unescaped, raw)
        if self._to_skip:
            text, self._to_skip = text[self._to_skip :], max(self._to_skip - len(text), 0)
        encoding = self._encodings.get(self._font, self._encoding)
        if self._is_double_byte and encoding == WESTERN and self._encoding in _DOUBLE_BYTE:
            encoding = self._encoding
        if encoding is None:
            return text.translate(_SYMBOL_AREA)
        return text if text.isascii() else text.encode("latin-1").decode(encoding, "replace")

    def _read_colours(self) -> None:
        """Reads to the end of the table's group, in which a semicolon ends each colour."""
        start = self._at
        self.skip_group()
        for number, entry in enumerate(self._source[start : self._at].split(";")):
            if len(channels := _CHANNEL.findall(entry)) == len("rgb"):
                self.colours[number] = "".join([f"{int(channel):02x}" for channel in channels])

    def _read_fonts(self) -> None:
        """Reads to the end of the table's group."""
        charsets: dict[int, int] = {}
        pages: dict[int, int] = {}
        self._names, self._encodings, font = {}, {}, 0
        for word, value, text in self.group():
            if word == "*":
                self.skip_group()
            elif word == "f":
                font = value or 0
            elif word in ("fcharset", "cpg"):
                (pages if word == "cpg" else charsets)[font] = value or 0
            elif word == TEXT:
                self._names[font] = self._names.get(font, "") + text
        self._names = {font: name.partition(";")[0].strip() for font, name in self._names.items()}
        for font, name in self._names.items():
            by_name = next((page for ending, page in _ALPHABETS.items() if name.endswith(ending)), 0)
            if encoding := codec(pages.get(font) or _CHARSETS.get(charsets.get(font, _ANSI), by_name) or -1):
                self._encodings[font] = encoding
            elif charsets.get(font, _SYMBOL) == _SYMBOL and _SYMBOL_FONT.search(name) and "Segoe" not in name:
                self._encodings[font] = None
        # A writer that marks the fonts of the document's code page means "ANSI" as Western. Others mean the default.
        if self._encoding in self._encodings.values():
            self._encodings |= {f: WESTERN for f, s in charsets.items() if s == _ANSI and f not in self._encodings}


def _unescaped(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[2] or ""
