"""Whether some text is a delimited table, and how it is punctuated. Prose, code and markup are not tables."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile, islice

from rungs.lexicon import BULLETS
from rungs.tabular.header import LONGEST_NOTES, kind_of
from rungs.tabular.records import Dialect, records

SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[ ,;\t]*(?:\r\n?|\n)', re.I)
"""Excel's own way to state the separator, on a line before the table."""

_RECORDS_EXAMINED = 300
_MARKDOWN = re.compile(r"```|~~~|\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?$")
_CODE = re.compile(
    r"""[{}] | </ | /> | <[!?] | /\* | :\s*" | "\s*: | [;(\[]$ | \s=\s | :: | \w\(\) | ``
      | ^[\w\[\]]+= | ^\#(?:!|(?:define|if|ifn?def|include)\b) | ^(?:import|from|def|return)\s.*,\s
      | \d:\d\d,\d{3}\]?\s""",  # The last is a log's time, whose comma marks milliseconds.
    re.X,
)
_BACKSLASHED_QUOTE = re.compile(r'\\"[^,;\t|\r\n"]')
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.!?,:;]$")
_LONGEST_NAME_WORDS = 6


def sniff_dialect(sample: str) -> Dialect | None:
    if stated := SEPARATOR_LINE.match(sample):
        return Dialect(stated[1])
    escape = "\\" if _BACKSLASHED_QUOTE.search(sample) and not re.search(r'\w""|""\w', sample) else None
    dialects = [Dialect(delimiter, escape) for delimiter in "\t;|," if delimiter in sample]
    fits = {dialect: fit for dialect in dialects if (fit := _fit(sample, dialect))}
    return max(fits, key=fits.__getitem__, default=None)


def _fit(sample: str, dialect: Dialect) -> tuple[float, float] | None:
    """How well the dialect explains the sample, or None if what it yields is not a table."""
    delimiter = dialect.delimiter
    found = islice(records(io.StringIO(sample, newline=""), dialect, []), _RECORDS_EXAMINED)
    rows = [row for row in found if "".join(row).strip()]
    widths = Counter(len(row) for row in rows if _filled(row) > 1)
    if not widths or any(_MARKDOWN.match(delimiter.join(row).strip()) for row in rows):
        return None
    width, agreeing = widths.most_common(1)[0]
    rows = list(dropwhile(lambda row: len(row) != width and row[0].startswith("#"), rows))
    start = next(index for index, row in enumerate(rows) if _filled(row) > 1 and len(row) * 2 > width)
    if not _is_table(rows[:start], rows[start:], width, delimiter):
        return None
    if is_spaced(sample, delimiter) and _reads_as_sentences(rows[start:], width):
        return None
    # Commas also mark decimals and part names, so they win a tie only by giving far more columns.
    return agreeing / len(rows), width / 2 if delimiter == "," else width


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def is_spaced(sample: str, delimiter: str) -> bool:
    """Whether a space follows most separators outside quotes, as it does in sentences."""
    bare = re.sub(r'"[^"]*"', "x", sample)
    in_line = bare.count(delimiter) - len(re.findall(re.escape(delimiter) + r"[\r\n]", bare))
    return delimiter != "\t" and bare.count(delimiter + " ") > 0.7 * in_line


def _is_table(above: list[list[str]], rows: list[list[str]], width: int, delimiter: str) -> bool:
    """Even rows speak for themselves. With notes above or uneven rows below, a header has to vouch for them."""
    notes = [row for row in above if len(row) != width]
    even = _share(len(row) == width for row in rows)
    code = _share(_is_code(row, delimiter) for row in [*notes, *rows])
    indented = delimiter == "\t" and _share(not row[0] for row in rows[1:]) > 0.2 and even < 0.9
    opens_as_code = _is_code(rows[0], delimiter) and (even < 1 or code > 1 / len(rows) or len(rows) == 1)
    if indented or opens_as_code or len(notes) > 2 * len(rows) + 2:
        return False
    if len(rows) > 1 and even >= 0.95 and not notes:
        return True
    headed = any(_is_header(row) for row in rows[: LONGEST_NOTES if even >= 0.5 and width > 2 else 1])
    if len(rows) == 1:
        return headed and (width > 2 or not notes)
    if even >= 0.75:
        return headed and (code < 0.2 or even == 1)
    opens_evenly = width > 2 and _share(len(row) == width for row in rows[:3]) == 1
    mostly_split = _share(len(row) > 1 for row in rows) >= 0.7 and _is_header(rows[0])
    return headed and code < 0.1 and len(notes) < len(rows) and (mostly_split or opens_evenly)


def _share(tests: Iterable[bool]) -> float:
    results = list(tests)
    return sum(results) / (len(results) or 1)


def _is_header(row: list[str]) -> bool:
    names = [name for name in map(str.strip, row) if name]
    plain = _share(len(name.split()) <= _LONGEST_NAME_WORDS and not _SENTENCE_END.search(name) for name in names)
    return len(names) >= max(2, len(row) * 0.6) and plain >= 0.75


def _is_code(row: list[str], delimiter: str) -> bool:
    """Whether the row has a program's punctuation, or the separator has cut through brackets."""
    line = delimiter.join(row).strip().rstrip(delimiter)
    cut = any(cell.count("(") > cell.count(")") or cell.count("[") > cell.count("]") for cell in row[:-1])
    return bool(_CODE.search(line)) or (cut and line.count("(") == line.count(")"))


def _reads_as_sentences(rows: list[list[str]], width: int) -> bool:
    """Lines of prose can hold the same number of commas by chance."""
    bulleted = any(re.match(rf"[-*+{BULLETS}]\s|\d+[.)]\s", row[0]) for row in rows[:2])
    if bulleted or _share(len(row) == width for row in rows) < 0.75 or not _is_header(rows[0]):
        return True
    has_values = _share(any(kind_of(cell.strip()) != "label" for cell in row) for row in rows[1:]) >= 0.5
    ended = _share(bool(_SENTENCE_END.search(row[-1].strip())) or not row[-1] for row in rows) >= 0.5
    terse = all(len(cell.split()) <= 2 for cell in rows[0]) and len(rows) * width >= 6
    return not has_values and (ended or not terse)
