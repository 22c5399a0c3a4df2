"""How every rung writes paragraphs, lists, code and tables, so that a document's text stays text."""

import re
from collections.abc import Sequence

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_BLOCK_START = re.compile(r"^(?=#{1,6}(?:\s|$)|[>|]|```|~~~|(?:[-=_*] *){3,}$|=+$|--$)", re.M)
_BACKTICKS = re.compile(r"`{3,}")


def clean(text: str) -> str:
    """Without control characters, other than tab and line feed, which no reader of the text can see."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    return clean(" ".join(text.split()))


def paragraph(text: str) -> str:
    """Escape only what would turn a line into a heading, quote, table, fence or rule, so that grep finds the rest."""
    return _BLOCK_START.sub("\\\\", clean(text).strip())


def list_item(text: str, depth: int = 0, marker: str = "-") -> str:
    indent = "    " * depth
    return f"{indent}{marker} " + paragraph(text).replace("\n", "\n" + indent + " " * (len(marker) + 1))


def fence(code: str) -> str:
    """A fence that nothing in `code` can close."""
    return "`" * (max(map(len, _BACKTICKS.findall(code)), default=2) + 1)


def code_block(code: str, language: str = "") -> str:
    marks = fence(code)
    return f"{marks}{language}\n{code}\n{marks}"


def table_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join([one_line(cell).replace("|", "\\|") for cell in cells]) + " |"


def table(rows: Sequence[Sequence[str]]) -> str:
    """A pipe table whose header is the first row."""
    width = max(map(len, rows))
    lines = [table_row([*row, *[""] * (width - len(row))]) for row in rows]
    lines.insert(1, "|" + " --- |" * width)
    return "\n".join(lines)
