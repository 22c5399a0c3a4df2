"""Rows and columns between tall delimiters: matrices, binomials and cases."""

from bisect import bisect_right
from collections.abc import Sequence

from rungs import latex
from rungs.pdf.math.atoms import BAR, BUILT, CLOSING, OPENING, OPERATOR, RELATION, SCRIPT, Atom, combined, extent
from rungs.pdf.math.drawn import Drawn
from rungs.pdf.math.pool import Pool
from rungs.pdf.math.scripts import size_of
from rungs.pdf.math.tolerances import DRAWN_TOGETHER, NEAR_EM, THIN_EM
from rungs.pdf.math.writing import written
from rungs.reading import Box

ROW_STEP = 0.7
"""Ems between the axes of two rows, at the least. A script is shifted by less."""
COLUMN_GAP = 0.62
"""Ems of white that run down between two columns. LaTeX leaves one em, and a relation has 0.28 on each side."""
SMALL_MATRIX = 8.5
"""Points. A matrix in no larger type is set within a line, with narrower columns."""
SMALL_COLUMN_GAP = 0.36
"""Ems between those columns."""
ROW_RULE = 0.6
"""Of a matrix's width. A longer rule parts its rows; a shorter one is a fraction's."""
BINOMIAL_STEP = 1.3
"""Ems. The halves of a binomial stand further apart than the rows of a vector, at 1.2."""
CASE_GAP = 3.5
"""Ems between a case and its condition, at the most."""
CONDITION_GAP = 1.3
"""The same before a bracket on the brace's own axis, which is more often the equation's number."""
_ENVIRONMENTS = {
    "()": "pmatrix",
    "[]": "bmatrix",
    "{}": "Bmatrix",
    "||": "vmatrix",
    "‖‖": "Vmatrix",
    "{": "cases",
    "}": "rcases",
}

Fence = tuple[Atom | None, Atom | None]


def fences_among(delimiters: Sequence[Atom]) -> list[Fence]:
    """Tall delimiters of one height, paired from left to right. A brace may stand alone."""
    fences: list[Fence] = []
    opened: list[Atom] = []
    for atom in sorted(delimiters, key=lambda atom: atom.x0):
        slack = NEAR_EM * atom.size
        twins = [
            other for other in opened if abs(other.top - atom.top) < slack and abs(other.bottom - atom.bottom) < slack
        ]
        twin = twins[-1] if twins else None
        if (
            twin
            and atom.kind != OPENING
            and (atom.kind == BAR) == (twin.kind == BAR)
            and (twin.text == "{") == (atom.text == "}")
        ):
            opened.remove(twin)
            fences.append((twin, atom))
        elif atom.kind != CLOSING:
            opened.append(atom)
        elif atom.text == "}":
            fences.append((None, atom))
    return fences + [(atom, None) for atom in opened if atom.text in "{["]


def grid_in(fence: Fence, pool: Pool, drawn: Drawn) -> Atom | None:
    """Takes the rules that part its rows and columns out of `drawn`."""
    left, right = fence
    ends = [end for end in fence if end]
    if any(end.is_used for end in ends):
        return None
    lead = ends[0]
    if left and right:
        inside = [
            atom
            for atom in pool.within(left.middle, lead.top, right.middle, lead.bottom)
            if atom not in ends and left.middle < atom.middle < right.middle
        ]
    else:
        inside = _beside_brace(lead, 1 if left else -1, pool)
    rows = rows_of(inside) if inside else []
    if len(rows) < 2 or not _are_stacked(rows, lead):
        return None
    placed = cells_of(rows)
    cells = [[written(cell) for cell in row] for row in placed]
    x0, x1 = extent(ends + inside)
    own = [
        rule
        for rule in drawn.rules + drawn.uprights
        if x0 < rule[0]
        and rule[2] < x1
        and lead.top < (rule[1] + rule[3]) / 2 < lead.bottom
        and (rule[3] - rule[1] > rule[2] - rule[0] or rule[2] - rule[0] > ROW_RULE * (x1 - x0))
    ]
    signs, size = "".join([end.text for end in ends]), size_of(inside)
    is_loose = rows[1][0].axis - rows[0][0].axis > BINOMIAL_STEP * size or size < SCRIPT * lead.size
    if signs == "()" and len(cells) == 2 and len(cells[0]) == 1 and is_loose:
        text = f"\\binom{{{cells[0][0]}}}{{{cells[1][0]}}}"
    elif signs in _ENVIRONMENTS and not own:
        text = environment(_ENVIRONMENTS[signs], cells)
    else:
        opening, closing = (latex.symbol(end.text) if end else "." for end in fence)
        text = f"\\left{opening} {_ruled(placed, cells, own) if own else environment('matrix', cells)} \\right{closing}"
        drawn.rules, drawn.uprights = (
            [rule for rule in kind if rule not in own] for kind in (drawn.rules, drawn.uprights)
        )
    grid = combined(text, BUILT, ends + inside, lead)
    grid.size = lead.size if lead.glyph.is_math else size
    return grid


def _ruled(placed: list[list[list[Atom]]], cells: list[list[str]], rules: Sequence[Box]) -> str:
    middles = [max([atom.middle for cell in column for atom in cell]) for column in zip(*placed, strict=True)]
    axes = [max([atom.axis for cell in row for atom in cell]) for row in placed]
    down = {bisect_right(middles, x0) for x0, y0, x1, y1 in rules if y1 - y0 > x1 - x0}
    for index in {bisect_right(axes, y0) for x0, y0, x1, y1 in rules if y1 - y0 <= x1 - x0} - {len(axes)}:
        cells[index][0] = f"\\hline {cells[index][0]}"
    columns = "".join(["|c" if index in down else "c" for index in range(len(middles))])
    return environment("array", cells, f"{{{columns}}}")


def environment(name: str, cells: Sequence[Sequence[str]], columns: str = "") -> str:
    rows = [" & ".join(row).strip(" ").rstrip(" &") for row in cells]
    # After \\, a bracket would be read as a length.
    body = r" \\ ".join(["{}" + row if row.startswith("[") else row for row in rows])
    return f"\\begin{{{name}}}{columns} {body} \\end{{{name}}}"


def _beside_brace(brace: Atom, side: int, pool: Pool) -> list[Atom]:
    """As far as the first gap too wide for a column's, or the first atom drawn elsewhere in the page's order."""
    x0, x1 = (brace.x1, float("inf")) if side > 0 else (float("-inf"), brace.x0)
    band = [atom for atom in pool.within(x0, brace.top - 1, x1, brace.bottom + 1) if x0 < atom.middle < x1]
    orders = sorted([brace, *band], key=lambda atom: atom.first)
    start = end = orders.index(brace)
    while start and orders[start].first - orders[start - 1].last < DRAWN_TOGETHER:
        start -= 1
    while end + 1 < len(orders) and orders[end + 1].first - orders[end].last < DRAWN_TOGETHER:
        end += 1
    taken: list[Atom] = []
    edge = brace.x1 if side > 0 else -brace.x0
    for atom in sorted(orders[start : end + 1], key=lambda atom: side * atom.middle):
        near, far = (atom.x0, atom.x1) if side > 0 else (-atom.x1, -atom.x0)
        if (
            near - edge
            > (CASE_GAP if abs(atom.axis - brace.axis) > NEAR_EM * atom.size or atom.text != "(" else CONDITION_GAP)
            * atom.size
        ):
            break
        if atom is not brace:
            taken.append(atom)
            edge = max(edge, far)
    # A full stop after the whole stands on the brace's own axis.
    if side > 0 and taken and taken[-1].text in ".,;" and abs(taken[-1].axis - brace.axis) < THIN_EM * taken[-1].size:
        taken.pop()
    return taken


def rows_of(atoms: Sequence[Atom]) -> list[list[Atom]]:
    """From top to bottom, each from left to right."""
    size = size_of(atoms)
    rows: list[list[Atom]] = []
    for atom in sorted([atom for atom in atoms if atom.size > SCRIPT * size], key=lambda atom: atom.axis):
        if rows and atom.axis - rows[-1][0].axis < ROW_STEP * size:
            rows[-1].append(atom)
        else:
            rows.append([atom])
    for atom in sorted([atom for atom in atoms if atom.size <= SCRIPT * size], key=lambda atom: atom.x0):

        def distance(row: list[Atom], atom: Atom = atom) -> float:
            follows = any(atom.first - other.last == 1 and atom.x0 > other.x0 for other in row)
            return abs(row[0].axis - atom.axis) - follows * 0.6 * size

        min(rows, key=distance).append(atom)
    return [sorted(row, key=lambda atom: atom.x0) for row in rows]


def _are_stacked(rows: list[list[Atom]], fence: Atom) -> bool:
    margin = NEAR_EM * rows[0][0].size
    return (
        min(atom.axis for atom in rows[0]) < fence.axis - margin
        and max(atom.axis for atom in rows[-1]) > fence.axis + margin
    )


def cells_of(rows: Sequence[Sequence[Atom]]) -> list[list[list[Atom]]]:
    atoms = sorted([atom for row in rows for atom in row], key=lambda atom: atom.x0)
    size, edges, last = size_of(atoms), [], atoms[0]
    for atom in atoms[1:]:
        is_spaced = RELATION in (atom.kind, last.kind) or last.kind == OPERATOR
        if atom.x0 - last.x1 > (COLUMN_GAP if size > SMALL_MATRIX or is_spaced else SMALL_COLUMN_GAP) * size:
            edges.append(atom.x0)
        if atom.x1 > last.x1:
            last = atom
    cells: list[list[list[Atom]]] = [[[] for _ in range(len(edges) + 1)] for _ in rows]
    for row, own in zip(rows, cells, strict=True):
        for atom in row:
            own[bisect_right(edges, atom.x0)].append(atom)
    return cells
