"""How a document sets its running text."""

from collections import Counter, defaultdict
from itertools import pairwise

from msgspec import Struct

from rungs.pdf.measures import TIGHTEST_PITCH_EM
from rungs.pdf.page import Page

SAMPLE = 40
"""Pages, spread over the document. More do not change what is commonest."""
WRAPPED_EM = 11
"""A narrower line seldom ends because it is full."""
USUAL_PITCH = 1.3
"""Ems from baseline to baseline, for a size in which no sentence is seen to wrap."""
SIZE_ROUNDING = 0.5
"""Points. Lines of one paragraph differ in size by less."""
WIDEST_PITCH_EM = 3.2
"""Court papers and drafts are spaced up to about three ems from baseline to baseline."""
FEW_LINES = 3
"""So few wrapped lines in a typewriter face say nothing of the document."""
TYPEWRITTEN_RATIO = 4
"""A typewritten document has this many wrapped lines in that face for each in another. A manual has fewer."""


class Typography(Struct):
    pitches: dict[int, float]
    """By size in whole points, the distance between the baselines of a paragraph."""
    typewritten: bool
    """Whether its prose is in a typewriter face, which then does not mark code."""


def typography(pages: list[Page]) -> Typography:
    steps: dict[int, Counter[float]] = defaultdict(Counter)
    sentences = {True: 0, False: 0}
    for page in _sample(pages):
        for above, line in pairwise(page.lines):
            if (
                above.x1 - above.x0 > WRAPPED_EM * above.size
                and above.text[-1] not in ".:;。"
                and abs(above.size - line.size) < SIZE_ROUNDING
            ):
                if TIGHTEST_PITCH_EM * line.size < (step := line.y1 - above.y1) < WIDEST_PITCH_EM * line.size:
                    steps[round(line.size)][round(2 * step) / 2] += 1
                sentences[line.mono] += 1
    pitches = {size: _usual(counts) for size, counts in steps.items()}
    return Typography(pitches, sentences[True] > max(FEW_LINES, TYPEWRITTEN_RATIO * sentences[False]))


def _usual(steps: Counter[float]) -> float:
    """The least that is common, as the step from one list item to the next may be commoner."""
    most = max(steps.values())
    return min(step for step, count in steps.items() if count > most / 2)


def body_size(pages: list[Page]) -> float:
    characters: dict[float, int] = defaultdict(int)
    for page in _sample(pages):
        for line in page.lines:
            characters[line.size] += len(line.text)
    return max(characters, key=characters.__getitem__, default=10.0)


def _sample(pages: list[Page]) -> list[Page]:
    return pages[:: len(pages) // SAMPLE + 1]
