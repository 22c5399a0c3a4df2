"""Equation editors draw a radical with lines. Give it back as the sign and the bar that TeX would have set."""

from msgspec.structs import replace

from rungs.pdf.math.atoms import DIGIT, LETTER, RADICAL, WORD, Atom, extent
from rungs.pdf.math.drawn import Drawn
from rungs.pdf.math.pool import Pool
from rungs.pdf.math.tolerances import TOUCH_EM
from rungs.reading import Box

LOWEST, HIGHEST = 5.0, 60.0
"""Points, for a radical in a script and one over a tall fraction."""
NARROWEST, WIDEST = 0.35, 1.1
"""Ems from the left of a radical to what it holds."""
TOUCH = 1.2
"""Points between two strokes that meet."""
HOOK = 0.6
"""Ems by which a radical's hook may reach to the left of its long stroke."""
LEAST_HOOK = 0.25
"""Ems by which it has more room on its left than on its right. A frame has the same on both."""
HEADROOM = 0.6
"""Ems between a radical's bar and what it holds, at the most."""


def add_drawn_radicals(drawn: Drawn, pool: Pool) -> None:
    """Each sign goes to the pool, and its bar to the rules if it was part of the same path."""
    curves, rules = drawn.curves, drawn.rules
    used: set[Box] = set()
    for curve in [curve for curve in curves if LOWEST < curve[3] - curve[1] < HIGHEST]:
        x0, top, x1, bottom = curve
        if curve in used:
            continue
        is_narrow = x1 - x0 < bottom - top
        bar = (
            next((rule for rule in rules if abs(rule[0] - x1) + abs(rule[1] - top) < 2 * TOUCH), None)
            if is_narrow
            else None
        )
        inside = pool.within(x1 if bar else x0, top, bar[2] if bar else x1, bottom)
        if not any(atom.kind in (LETTER, DIGIT) or (atom.kind == WORD and atom.glyph.face.italic) for atom in inside):
            continue
        lead = min(inside, key=lambda atom: atom.x0)
        size = max(atom.size for atom in inside)
        hook = [
            other
            for other in curves
            if x0 - HOOK * size < other[0]
            and other[2] < lead.x0 + TOUCH
            and top - TOUCH < other[1]
            and other[3] < bottom + TOUCH
        ]
        left = min([x0, *[other[0] for other in hook]])
        if not NARROWEST < (lead.x0 - left) / size < WIDEST or min(atom.top for atom in inside) - top > HEADROOM * size:
            continue
        if not bar:
            if not -TOUCH_EM * size < x1 - extent(inside)[1] < lead.x0 - left - LEAST_HOOK * size:
                continue
            rules.append(bar := (lead.x0 - 0.05 * size, top, x1, top + 0.5))
        glyph = replace(lead.glyph, text="√", kind=RADICAL)
        axis = (top + bottom) / 2
        pool.add(
            Atom("√", RADICAL, left, bar[0], top, bottom, axis, size, lead.first, lead.first, glyph, [], True), False
        )
        used.update([curve, *hook])
    drawn.curves = [curve for curve in curves if curve not in used]
