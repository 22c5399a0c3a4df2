"""How one line follows another: wrapped, after a line break, or as the start of a new block."""

import re
from typing import Literal

from rungs.document.marking import CLOSE, NOTE, SUP
from rungs.lexicon import BULLETS
from rungs.pdf.layout.choices import TICKS
from rungs.pdf.lines.characters import is_unspaced
from rungs.pdf.measures import PROSE_CHARACTERS
from rungs.pdf.page import Line
from rungs.pdf.prose.group import Group

Joint = Literal["wrap", "break", "new"]

WRAPPED_WIDTH = 13.0
"""Ems. Narrower lines are more often an address or a label than a paragraph."""
RAGGED_SHARE = 0.2
"""Of a line's width. Text that is not justified may leave this much free, though the next word would have fitted."""
LONGEST_LINKING_WORD = 4
"""Letters. An author does not end a line with so short a word on purpose."""
INDENT_EM = 0.7
"""A paragraph's indent is an em or more. A hanging quotation mark shifts a line by less."""
LEADER_DOTS = 4
"""An ellipsis has three."""
LINE_NUMBER_DIGITS = 4
"""A longer number at the start of a line is data."""

_AREA_CODE = r"\(\d{3}\) \d"
_COUNTER = r"\(?(?:\d{1,3}|[a-zа-я]|[ivx]{2,4})[.)]|\([A-Z]\)|\[\d{1,3}\]"
_MARKER = re.compile(
    rf"[{BULLETS}{TICKS}] *(?=\S)|(?:[-–—―*o\ue000-\uf8ff\ufffd]|−(?= +[^\W\d]{{2}})|(?!{_AREA_CODE})(?:{_COUNTER})) +"
    r"|（[\d一二三四五六七八九十]+）(?=.)"
)
_SENTENCE_END = re.compile(
    rf"[.!?:。！？：؟](?: \])?[\"'”’»)\]]*(?:{SUP}[\d,–]+{CLOSE}|(?:{NOTE}[^{CLOSE}]*{CLOSE})+)?$"
)
_LEADER = re.compile(r"(?:\. ?){4}\s*\S{1,6}$")


def marker_of(line: Line) -> str:
    """The bullet or number with which it would start a list item. Word's second-level bullet is an o in Courier."""
    found = _MARKER.match(line.text)
    if not found or (found[0][0] == "o" and not (line.spans and line.spans[0].text.strip() == "o")):
        return ""
    return found[0]


def ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text[-12:]))


def is_contents_line(line: Line) -> bool:
    tail = line.text[-20:]
    return tail.count(".") >= LEADER_DOTS and bool(_LEADER.search(tail))


def joint(group: Group, line: Line, room: float, indent: float) -> Joint:
    """`room` is what the group's last line leaves free, and `indent` how much further in `line` starts."""
    above, em = group.lines[-1], line.size
    # Most joints are in the middle of a sentence, and are settled here.
    if room < em and -2 < indent < 2 and (above.text[-1] + line.text[:3]).isalpha() and line.text[0].islower():
        return "wrap"
    ended = ends_sentence(above)
    short = (room > em and room > _first_word_width(line) + em) or line.gapped or _is_closed_row(above)
    leaves_item = bool(group.marker) and indent < em / 2 and line.x0 < group.lines[0].x0 + em / 2
    # The second of a pair of dashes, where the sentence goes on.
    if (
        not (short or group.marker)
        and line.text[0] in "–—"
        and line.text[2:3].islower()
        and _has_open_dash(above, line)
    ):
        return "wrap"
    if _starts_item(line, short or ended or leaves_item or above.text[-1] == ";"):
        return "new"
    if is_contents_line(above) or (above.text[0].isdecimal() and _count_on(above, line)):
        return "break"
    if not ended and line.text[0].islower() and (not short or room < RAGGED_SHARE * (above.x1 - above.x0)):
        return "wrap"
    if not (ended or group.breaks or above.gapped or line.gapped) and abs(indent) < em / 2 and _stops_midway(group):
        return "wrap"
    if above.bold != line.bold and not (above.spans or line.spans):
        return "new"
    if short:
        centred = abs(above.x0 + above.x1 - line.x0 - line.x1) < em and abs(indent) > em / 2
        return "new" if leaves_item or (ended and not centred) else "break"
    if len(group.lines) > 1 and abs(indent) > INDENT_EM * em and (ended or (indent < 0 and _hangs(group))):
        return "new"
    is_wide = above.x1 - above.x0 > WRAPPED_WIDTH * em or (
        len(group.lines) > 1 and above.text[0].islower() and not (group.breaks or ended)
    )
    return "wrap" if is_wide or above.text[-1] in "-\xad" or line.text[0].islower() else "break"


def _is_closed_row(line: Line) -> bool:
    """A label and its value end with their line. A number that hangs far out before a sentence does not end it."""
    return line.gapped and not (
        line.text[0].isdecimal() and len(line.text) > 2 * PROSE_CHARACTERS and not line.text[-1].isdecimal()
    )


def _starts_item(line: Line, after_a_stop: bool) -> bool:
    """A bullet always does. A number, dash or raised mark may be only what a sentence wrapped to."""
    marker = marker_of(line)
    return (after_a_stop and bool(marker or line.text[0] == SUP)) or (bool(marker) and marker[0] in BULLETS + TICKS)


def _has_open_dash(above: Line, line: Line) -> bool:
    return above.text.count(f" {line.text[0]} ") == 1 and above.text[-1] not in ":;,."


def _stops_midway(group: Group) -> bool:
    """Whether wrapped text ends in a word such as "than" or "the", as it does in the narrow space beside a figure."""
    word = group.lines[-1].text.rpartition(" ")[2]
    return len(group.lines) > 1 and word.isalpha() and word.islower() and len(word) <= LONGEST_LINKING_WORD


def _hangs(group: Group) -> bool:
    """Whether all but its first line are indented, as in a list of references."""
    first, last = group.lines[0], group.lines[-1]
    is_new_paragraph = len(group.lines) == 2 and ends_sentence(first) and not group.marker
    return last.x0 > first.x0 + first.size / 2 and not is_new_paragraph


def _count_on(above: Line, line: Line) -> bool:
    """Whether they are numbered lines, as in a listing."""
    first, second = above.text.partition(" ")[0], line.text.partition(" ")[0]
    return first.isdecimal() and len(first) <= LINE_NUMBER_DIGITS and second == str(int(first) + 1)


def _first_word_width(line: Line) -> float:
    """Erring on the wide side, as a word's letters may be wider than the line's average."""
    if is_unspaced(line.text[0]):
        return 2 * line.size
    word = line.text.partition(" ")[0]
    return (line.x1 - line.x0) * (1.2 * len(word) + 2) / len(line.text)
