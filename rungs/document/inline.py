"""A block's text as inline Markdown. Only what would be read as markup is escaped, so that grep finds a sentence."""

import re
from collections.abc import Iterator, Sequence

from rungs.document.blocks import Mark

Edit = tuple[int, int, str]
"""Where in the text, how many characters go, and what comes in their place."""

_MAY_BE_MARKUP = re.compile(r"[\\`*_~$<&\]\n]")
_ALWAYS_MARKUP = re.compile(
    r"\\(?=[!-/:-@\[-`{-~\n]|\Z)|<(?=[A-Za-z/!?]|[^\s<>]+@)|&(?=#?\w+;)|(?<=\])\(|\[(?=\^[^\]\s]+\])"
)
_IN_PAIRS = {
    "`": re.compile("`"),
    "*": re.compile(r"(?<=[^\s*])\*+|\*+(?=[^\s*])"),
    "_": re.compile(r"(?<!\w)_+(?=[^\s_])|(?<=[^\s_])_+(?!\w)"),
    "~": re.compile(r"(?<=\S)~|~(?=\S)"),
}
"""Signs that are markup only where a second one closes them."""
_AUTOLINK = re.compile(r"<https?://[^\s<>`$]+>")
_READS_AS_MATH = re.compile(r"\$\$|\$(?!\s)[^$]*(?<!\s)\$")
_LINE_START = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:[ \t]|$)))?"
    r"(?=(?<=\d)[.)]|#{1,6}(?:\s|$)|[>|]|[-+*](?:[ \t]|$)|```|~~~|[-=_*:][-=_*:| \t]*$|\[[^\]]*\]:)",
    re.M,
)
_MAY_START_BLOCK = frozenset("0123456789#>|-+*`~=_:[")
_LINE_END = re.compile(r"[ \t]*\n\s*")
_UNSAFE_IN_ADDRESS = re.compile(r'[\s<>()\\|"$`]|&(?=#?\w+;)')
_NOT_IN_LABEL = re.compile(r"[\s\[\]\\^|$`<]")
_TAGS = {"sup": "sup", "sub": "sub", "struck": "s"}


def inline_edits(text: str, marks: Sequence[Mark], line_start: str | None) -> list[Edit]:
    """In order. `line_start` begins each later line; it is None in a cell or heading, where no block can start."""
    escapes: set[int] = set()
    if line_start is not None and (text[:1] in _MAY_START_BLOCK or "\n" in text):
        escapes.update([found.end() for found in _LINE_START.finditer(text)])
    if not marks and not _MAY_BE_MARKUP.search(text):
        return [(at, 0, "\\") for at in escapes]
    literal = [range(mark.start, mark.end) for mark in marks if mark.kind in ("math", "code")]
    # An address in angle brackets reads the same as a link, inside which a backslash would show.
    literal += [range(*found.span()) for found in _AUTOLINK.finditer(text)] if "<" in text and not marks else []
    escapes.update(_markup(text, marks))
    escapes.difference_update(*literal)
    breaks = _LINE_END.finditer(text) if "\n" in text else ()
    edits = [*_mark_edits(text, marks)]
    edits += [(found.start(), len(found[0]), " " if line_start is None else "\n" + line_start) for found in breaks]
    edits += [(at, 0, "\\") for at in escapes]
    return sorted(edits, key=lambda edit: edit[0])


def applied(text: str, edits: list[Edit], offsets: Sequence[int] = ()) -> tuple[str, list[int]]:
    """The edited text, and where each of `offsets`, which are in order, falls in it."""
    pieces: list[str] = []
    moved: list[int] = []
    done = growth = 0
    for at, length, insert in edits:
        while len(moved) < len(offsets) and offsets[len(moved)] <= at:
            moved.append(offsets[len(moved)] + growth)
        pieces += text[done:at], insert
        done = max(done, at + length)
        growth += len(insert) - length
    return "".join(pieces) + text[done:], moved + [offset + growth for offset in offsets[len(moved) :]]


def address(target: str) -> str:
    return _UNSAFE_IN_ADDRESS.sub(lambda found: "".join([f"%{byte:02X}" for byte in found[0].encode()]), target)


def note_label(label: str) -> str:
    return _NOT_IN_LABEL.sub("-", label)


def _markup(text: str, marks: Sequence[Mark]) -> Iterator[int]:
    """Where a character of the text would be read as markup."""
    yield from (found.start() for found in _ALWAYS_MARKUP.finditer(text))
    kinds = {mark.kind for mark in marks}
    for sign, pattern in _IN_PAIRS.items():
        if sign in text:
            # A tag beside a sign changes what it can open or close.
            runs = list(re.finditer(re.escape(sign), text) if marks else pattern.finditer(text))
            if len(runs) > 1 or (sign == "`" and "code" in kinds):
                yield from (at for run in runs for at in range(*run.span()))
    if "$" in text and ("math" in kinds or (marks and text.count("$") > 1) or _READS_AS_MATH.search(text)):
        yield from (found.start() for found in re.finditer(r"\$", text))
    for mark in marks:
        if text[mark.start - 1 : mark.start] in ("\\", "!", "]"):
            yield mark.start - 1
        if text[mark.end - 1 : mark.end] == "\\":
            yield mark.end - 1
        if mark.kind == "note" and text[mark.end : mark.end + 1] in ("(", "[", ":"):
            yield mark.end
        if mark.kind in ("link", "image"):
            yield from (mark.start + found.start() for found in re.finditer(r"[\[\]]", text[mark.start : mark.end]))


def _mark_edits(text: str, marks: Sequence[Mark]) -> Iterator[Edit]:
    closes: list[Edit] = []
    last_formula = -1
    for mark in marks:
        while closes and closes[-1][0] <= mark.start:
            yield closes.pop()
        before, after = _delimiters(mark, text[mark.start : mark.end])
        if mark.kind == "math":
            # Two formulas side by side would read as $$.
            before, last_formula = " " * (last_formula == mark.start) + before, mark.end
        yield mark.start, 0, before
        closes.append((mark.end, 0, after))
    yield from reversed(closes)


def _delimiters(mark: Mark, text: str) -> tuple[str, str]:
    """Bold and italics are not written: their signs would stand between the words that people search for."""
    if tag := _TAGS.get(mark.kind):
        return f"<{tag}>", f"</{tag}>"
    match mark.kind:
        case "math":
            return "$", "{}$" if text.endswith("\\") else "$"
        case "note":
            return f"[^{note_label(mark.target)}]", ""
        case "link" | "image":
            return "![" if mark.kind == "image" else "[", f"]({address(mark.target)})"
        case "code":
            ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
            return (ticks, ticks) if len(ticks) == 1 else (ticks + " ", " " + ticks)
    return "", ""
