"""Whether some text is a delimited table, and how it is punctuated. Prose, code and markup are not tables."""

import io
import re
from collections import Counter
from itertools import islice

from rungs.tabular.header import kind_of
from rungs.tabular.records import Dialect, records

SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[ ,;\t]*(?:\r\n?|\n)', re.I)
"""Excel's own way to state the separator, on a line before the table."""

_RECORDS_EXAMINED = 300
_MARKDOWN = re.compile(r"```|~~~|\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)+\|?$")
_NOT_A_FIRST_ROW = re.compile(
    r"""[{}] | </ | /> | <[!?] | :\s*" | "\s*: | [;(\[]$ | \s=\s | ^\#!
      | ^(?:import|from|def|return|use|select|insert)\s.*,\s
      | \d:\d\d,\d{3}\]?\s""",  # The last is a log's time, whose comma marks milliseconds.
    re.X,
)
_BACKSLASHED_QUOTE = re.compile(r'\\"[^,;\t|\r\n"]')
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.!?,:;]$")
_LONGEST_NAME_WORDS = 4


def sniff_dialect(sample: str) -> Dialect | None:
    if stated := SEPARATOR_LINE.match(sample):
        return Dialect(stated[1])
    escape = "\\" if _BACKSLASHED_QUOTE.search(sample) and not re.search(r'\w""|""\w', sample) else None
    dialects = [Dialect(delimiter, escape) for delimiter in "\t;|," if delimiter in sample]
    fits = {dialect: fit for dialect in dialects if (fit := _fit(sample, dialect))}
    return max(fits, key=fits.__getitem__, default=None)


def _fit(sample: str, dialect: Dialect) -> tuple[float, float] | None:
    """How well the dialect explains the sample, or None if what it yields is not a table."""
    found = islice(records(io.StringIO(sample, newline=""), dialect, []), _RECORDS_EXAMINED)
    rows = [row for row in found if "".join(row).strip()]
    lines = [dialect.delimiter.join(row).strip() for row in rows]
    if any(_MARKDOWN.match(line) for line in lines):
        return None
    rows = [row for row in rows if len(row) > 1 or not row[0].startswith("#")]
    split = [row for row in rows if _filled(row) > 1]
    if not split:
        return None
    width, agreeing = Counter(map(len, split)).most_common(1)[0]
    start = next(index for index, row in enumerate(rows) if _filled(row) > 1 and len(row) * 2 > width)
    spaced = _is_spaced(sample, dialect.delimiter)
    if not _is_table(rows[start:], start, dialect.delimiter, spaced):
        return None
    # Commas also mark decimals and part names, so they win a tie only by giving far more columns.
    return agreeing / len(rows), width / 2 if dialect.delimiter == "," else width


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_spaced(sample: str, delimiter: str) -> bool:
    """Whether a space follows most separators outside quotes, as it does in sentences."""
    bare = re.sub(r'"[^"]*"', "x", sample)
    in_line = bare.count(delimiter) - len(re.findall(re.escape(delimiter) + r"[\r\n]", bare))
    return delimiter != "\t" and bare.count(delimiter + " ") > 0.7 * in_line


def _is_table(rows: list[list[str]], lines_above: int, delimiter: str, spaced: bool) -> bool:
    first = rows[0]
    if lines_above > 3 * len(rows) + 2 or _is_code(first, delimiter):
        return False
    named = all(len(cell.split()) <= _LONGEST_NAME_WORDS and not _SENTENCE_END.search(cell) for cell in first)
    if len(rows) == 1:
        return named and not spaced
    regular = max(Counter(len(row) for row in rows if len(row) > 1).values()) / len(rows)
    if spaced:
        return regular >= 0.75 and not _reads_as_sentences(rows, named)
    if regular >= 0.75:
        return True
    # Ragged rows, or footnotes beneath a short table: the header has to vouch for it.
    split = sum(len(row) > 1 for row in rows) / len(rows)
    opens_evenly = len(first) > 2 and all(len(row) == len(first) for row in rows[:3])
    code = sum(_is_code(row, delimiter) for row in rows) / len(rows)
    return code < 0.2 and ((named and split >= 0.6) or (opens_evenly and not lines_above) or split >= 0.9)


def _is_code(row: list[str], delimiter: str) -> bool:
    """Whether the row has a program's punctuation, or the separator has cut through brackets."""
    line = delimiter.join(row).strip().rstrip(delimiter)
    cut = any(cell.count("(") > cell.count(")") or cell.count("[") > cell.count("]") for cell in row[:-1])
    return bool(_NOT_A_FIRST_ROW.search(line)) or (cut and line.count("(") == line.count(")"))


def _reads_as_sentences(rows: list[list[str]], named: bool) -> bool:
    """Lines of prose can hold the same number of commas by chance."""
    ended = sum(bool(_SENTENCE_END.search(row[-1].strip())) or not row[-1] for row in rows)
    has_values = sum(any(kind_of(cell.strip()) != "label" for cell in row) for row in rows[1:]) * 2 >= len(rows)
    bulleted = any(re.match(r"[-*+•]\s|\d+[.)]\s", row[0]) for row in rows[:2])
    terse = all(len(cell.split()) <= 2 for cell in rows[0]) and len(rows) * len(rows[0]) >= 6
    return bulleted or not ((has_values and named) or (terse and ended * 2 < len(rows)))
