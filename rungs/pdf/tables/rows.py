"""Which bands of text are one row, where no rule says so."""

from itertools import pairwise
from operator import or_

from msgspec import Struct

from rungs.pdf.page import Line
from rungs.pdf.tables.draft import Row
from rungs.pdf.tables.wording import is_figure, starts_with_bullet

_LINKING_WORDS = (" and", " or", " of", " the", " for", " to", " in", " with", " by")
_DANGLING = ("-", ",", "/", "&", *_LINKING_WORDS)


class Tier(Struct, gc=False):
    """One band of text, sorted into columns."""

    middle: float
    size: float
    cells: Row


def merged(tiers: list[Tier]) -> Row:
    row: Row = {}
    for tier in tiers:
        for column, pieces in tier.cells.items():
            row.setdefault(column, []).extend(pieces)
    return row


def holds_records(tiers: list[Tier], least: int) -> bool:
    """Whether `least` of the bands between two rules each have a label of their own and a figure beside it."""
    records = 0
    for tier in tiers:
        first, *others = [tier.cells[column][0].text for column in sorted(tier.cells)]
        figures = sum(1 for text in others if is_figure(text) and text[0] != "(")
        is_labelled = 0 in tier.cells or (len(others) > 1 and not is_figure(first))
        if is_labelled and figures and 2 * figures >= len(others) and not (records and first[0] == "("):
            records += 1
    return records >= least


def are_separate(rows: list[Row]) -> bool:
    """Whether rows cut from between two rules each stand alone: all labelled, and none in mid-sentence."""
    if sum(len(row) > 1 for row in rows) < 3 or not all(0 in row for row in rows):
        return False
    return not any(
        column in above and (_runs_on(above[column], cell[0]) or starts_with_bullet(cell[0].text))
        for above, below in pairwise(rows)
        for column, cell in below.items()
    )


def spaced_rows(tiers: list[Tier]) -> list[Row] | None:
    """The rows between two rules, if blank lines across every column part them and each starts with its label."""
    groups = [[tiers[0]]]
    for above, tier in pairwise(tiers):
        if tier.middle - above.middle > 1.8 * tier.size:
            groups.append([])
        groups[-1].append(tier)
    labelled = all(0 in group[0].cells and not group[0].cells[0][0].text[0].islower() for group in groups)
    return list(map(merged, groups)) if labelled and sum(len(group[0].cells) > 1 for group in groups) > 1 else None


def split_rows(tiers: list[Tier], rights: list[float]) -> list[Row]:
    """`rights` says how far the text of each column may run before it has to wrap."""
    if len(tiers) == 1:
        return [tiers[0].cells]
    steps = [below.middle - above.middle for above, below in pairwise(tiers)]
    full_steps = sorted([step for step, tier in zip(steps, tiers, strict=False) if step > 0.9 * tier.size])
    tight = full_steps[0] + 0.15 * tiers[0].size if full_steps else 0
    spaced = sum(step > tight for step in full_steps) > len(full_steps) / 5
    rows = [merged(tiers[:1])]
    for index, (tier, step) in enumerate(zip(tiers[1:], steps, strict=True), 1):
        following = tiers[index + 1] if index + 1 < len(tiers) else None
        if step < 0.9 * tier.size:
            same_row = not _has_second_figure(rows[-1], tier)
        else:
            near = step <= min(tight, 1.7 * tier.size)
            same_row = near and _continues(rows[-1], tier, following, rights, spaced)
        if not same_row:
            rows.append({})
        for column, pieces in tier.cells.items():
            rows[-1].setdefault(column, []).extend(pieces)
    return rows


def _has_second_figure(row: Row, tier: Tier) -> bool:
    return any(
        column in row and is_figure(pieces[0].text) and is_figure(row[column][-1].text)
        for column, pieces in tier.cells.items()
    )


def _continues(row: Row, tier: Tier, following: Tier | None, rights: list[float], spaced: bool) -> bool:
    """`spaced` tables set their rows further apart than the lines within a cell."""
    if _has_second_figure(row, tier):
        return False
    shared = [column for column in tier.cells if column in row]
    if not shared:
        return 0 in row or spaced
    runs_on = [_runs_on(row[column], tier.cells[column][0]) for column in shared]
    filled = [_is_filled(row[column][-1], tier.cells[column][0], rights[column]) for column in shared]
    if 0 not in tier.cells:
        return len(tier.cells) == 1 or spaced or any(runs_on) or (all(filled) and len(tier.cells) < len(row) - 1)
    if 0 not in row or row[0][-1].bold != tier.cells[0][0].bold or row[0][-1].text.endswith(":"):
        return False
    label, next_label = tier.cells[0][0], following.cells[0][0] if following and 0 in following.cells else None
    if len(row) == 1:
        return runs_on[0] or (filled[0] and _finishes_label(row[0][-1], label, next_label, spaced))
    if len(tier.cells) >= len(row):
        wrapped = spaced and any(runs_on) and all(map(or_, runs_on, filled))
        return all(runs_on) or wrapped or row[0][-1].text.endswith(_LINKING_WORDS)
    starts_next_row = next_label is not None and _runs_on([label], next_label)
    hangs = len(tier.cells) == 1 and label.x0 > row[0][-1].x0 + 1
    return runs_on[0] or (all(filled) and (spaced or hangs) and not starts_next_row)


def _finishes_label(above: Line, label: Line, next_label: Line | None, spaced: bool) -> bool:
    """A label's second line hangs in, and the next row comes back out; the rows under a group's label stay in."""
    hangs = label.x0 > above.x0 + 1
    stays_in = hangs and next_label is not None and next_label.x0 > label.x0 - 1
    return (spaced or hangs) and not stays_in and " " in above.text


def _runs_on(cell: list[Line], piece: Line) -> bool:
    """Whether the wording carries on from the cell's last line."""
    first, last = piece.text[0], cell[-1].text
    if last.endswith(_DANGLING) and len(last) > 2:
        return True
    return (first.islower() or first == "(") and (not cell[0].text[0].islower() or last.count(" ") > 2)


def _is_filled(above: Line, piece: Line, right: float) -> bool:
    """Whether the piece's first word would not have fitted on the line above."""
    first_word = piece.text.partition(" ")[0]
    return above.x1 + (piece.x1 - piece.x0) * (len(first_word) + 1) / len(piece.text) > right
