"""Join each paragraph or listing that a column's end, a page's end or a figure has cut in two."""

import re
from itertools import islice

from rungs.document.marking import MATH, SUP
from rungs.pdf.measures import DOUBLE_PITCH_EM
from rungs.pdf.page import Line
from rungs.pdf.prose.group import Group, Inset, Part
from rungs.pdf.prose.joints import ends_sentence, is_contents_line
from rungs.pdf.tables.wording import LINKING_WORDS, caption_kind

MAX_INTERRUPTION = 40
"""Blocks of captions, tables, footnotes and figure lettering across which a sentence is still followed."""
SIZE_SLACK = 0.06
"""The share by which the two halves of a paragraph may differ in size. A footnote or a caption differs by more."""
FULL_LINE = 0.7
"""Of the width of the line that would follow it. A shorter line that stands alone is a label, and did not wrap."""
FULL_MEASURE_EM = 35
"""A line this long was ended by the margin. Titles and entries, which also lack a full stop, are shorter."""
NEXT_LINE_EM = 1.5
"""From baseline to baseline. A line this close below is the next of its paragraph."""
_NOTE = re.compile(rf"[{SUP}*†‡※]|(?:Notes?|Sources?|Quelle|Fuente|Источник|注)\s*[:：.]")


def rejoin(parts: list[Part]) -> list[Part]:
    joined: list[Part] = []
    for group in parts:
        if joined and isinstance(group, Group) and (start := _start_of(group, joined)):
            start.breaks |= {len(start.lines) + index for index in group.breaks}
            start.lines += group.lines
            start.origins += group.origins
            start.open_ended = group.open_ended
        else:
            joined.append(group)
    return joined


def _start_of(rest: Group, earlier: list[Part]) -> Group | None:
    first = rest.lines[0]
    if rest.kind == "code":
        before = earlier[-1]
        return before if isinstance(before, Group) and before.kind == "code" and _pages_between(before, rest) else None
    if rest.kind != "prose":
        return None
    is_float = False  # A listing with a caption under it floats; any other is part of its sentence.
    for passed, group in enumerate(islice(reversed(earlier), MAX_INTERRUPTION)):
        if isinstance(group, Inset):
            continue
        if group.kind == "formula" or (group.kind == "code" and not is_float):
            return None
        last = group.lines[-1]
        is_text = group.kind in ("prose", "item") and abs(last.size - first.size) < SIZE_SLACK * first.size
        if is_text and not _stands_apart(group):
            if (group.open_ended or _is_cut_short(group, rest)) and _runs_on(group, rest, passed):
                return None if _stands_apart(rest) else group
            may_be_lettering = first.text[0].islower() and group.kind == "prose" and len(group.lines) == 1
            if not may_be_lettering or ends_sentence(last):
                return None
        is_float = is_float or bool(caption_kind(group.lines[0].text))
    return None


def _is_cut_short(group: Group, rest: Group) -> bool:
    """A ragged column may end in a short line, before a long word. Then the wording alone shows that it goes on."""
    last, first = group.lines[-1], rest.lines[0]
    is_elsewhere = first.y1 < last.y1 and first.font == last.font and not first.mono
    is_wrapped = len(group.lines) > 2 and not group.breaks and len(rest.lines) > 1
    return (
        is_elsewhere and is_wrapped and last.text[-1].islower() and first.text[:2].isalpha() and first.text[0].islower()
    )


def _stands_apart(group: Group) -> bool:
    """A caption, or a note under a table or figure."""
    return group.kind == "caption" or bool(caption_kind(text := group.lines[0].text) or _NOTE.match(text))


def _pages_between(group: Group, rest: Group) -> int:
    return (rest.origins[0].page or 0) - (group.origins[-1].page or 0)


def _is_same_sentence(last: Line, rest: Group, passed: int) -> bool:
    """A capital may go on too: after "of" or "the", or close under a full line whose sentence it ends."""
    first = rest.lines[0]
    initial = first.text.lstrip("(“")[:1]
    if initial.islower():
        return True
    if (
        passed
        or first.font != last.font
        or first.gapped
        or last.gapped
        or not (initial.isupper() or initial.isdecimal())
    ):
        return False
    is_full = last.x1 - last.x0 > FULL_MEASURE_EM * last.size and last.x1 > first.x1 - first.size
    is_close = first.y1 - last.y1 < NEXT_LINE_EM * first.size and abs(first.x0 - last.x0) < first.size
    if last.text.endswith((" and", " or")):  # So do the items of a list.
        return False
    is_ended_below = is_full and is_close and last.text[-1].isalpha() and ends_sentence(rest.lines[-1])
    return is_ended_below or last.text.endswith(LINKING_WORDS)


def _runs_on(group: Group, rest: Group, passed: int) -> bool:
    """`passed` is how many other blocks lie between the two."""
    last, first, pages = group.lines[-1], rest.lines[0], _pages_between(group, rest)
    if pages > 2 or ends_sentence(last) or is_contents_line(last):
        return False
    if len(group.lines) == 1 and last.x1 - last.x0 < FULL_LINE * (first.x1 - first.x0):
        return False
    if not pages and first.y1 > last.y1:
        # Further down the same column, only a sidebar, a tall formula or a wide leading can have parted them.
        step = (first.y1 - last.y1) / first.size
        beside_sidebar = passed > 0 and step < NEXT_LINE_EM and abs(first.x0 - last.x0) < first.size
        return beside_sidebar or (step < DOUBLE_PITCH_EM and _is_same_sentence(last, rest, passed))
    if first.text[0].islower() or (first.text[0] == MATH and len(group.lines) > 1 and last.text[-1].islower()):
        return True
    if first.bold or pages > 1:
        return False  # The titles of two charts, say.
    indented = len(rest.lines) > 1 and first.x0 > rest.lines[1].x0 + first.size / 2
    is_prose = len(group.lines) > 1 and not group.breaks and last.text[-1] != ";"
    return is_prose and last.font == first.font and not indented and (len(rest.lines) > 1 or first.text[-1] in ".。")
