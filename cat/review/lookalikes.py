"""Which of a document's pictures can be decided together. Likeness only groups them; a person says what they are."""

import math
from collections import Counter
from pathlib import Path

from msgspec import Struct

from cat.workers.images import flattened

GRID = 16
"""Cells each way. Finer, and one icon at two resolutions no longer matches; coarser, and all charts do."""
SAME_PATTERN = 0.9
"""Correlation of two grids. Screenshots of one dialog pass it; two charts on the same axes mostly do not."""
SAME_SHAPE = 1.25
"""By how many times the proportions of look-alikes may differ."""
RULE_SHAPE = 15
"""Times as long as wide. A banner with words in it is rarely over 10."""
FLAT = 4.0
"""Levels out of 255: the spread of a plain fill, with JPEG's noise."""
SMALL_SHARE = 0.005
"""Of the page: under 2 cm square on A4."""
SMALL_PIXELS = 64
"""The long side of an icon, where the source has no pages to measure it by."""
SERIES = 3
"""Pictures of the very same size that make a set, as icons, slides and screenshots do. Two may be chance."""

RULES = "rules and plain fills"
SMALL = "small pictures"


class Appearance(Struct, frozen=True):
    width: int
    height: int
    grid: bytes
    """Grey levels, by row."""

    @classmethod
    def of(cls, path: Path) -> "Appearance":
        """Call it in a worker."""
        from PIL.Image import Resampling

        image = flattened(path)
        return cls(*image.size, image.convert("L").resize((GRID, GRID), Resampling.BOX).tobytes())


def groups(pictures: list[tuple[Appearance, float | None]]) -> list[str | int]:
    """Each comes with the share of its page that it covers, and gets RULES, SMALL or its group's first position."""
    import numpy as np

    found: list[str | int] = []
    firsts: list[int] = []
    patterns, shapes = np.zeros((len(pictures), GRID * GRID)), np.zeros(len(pictures))
    for position, (look, share) in enumerate(pictures):
        levels = np.frombuffer(look.grid, np.uint8).astype(float)
        shape = math.log(look.width / look.height)
        if abs(shape) >= math.log(RULE_SHAPE) or levels.std() <= FLAT:
            found.append(RULES)
        elif max(look.width, look.height) <= SMALL_PIXELS if share is None else share < SMALL_SHARE:
            found.append(SMALL)
        else:
            pattern, known = (levels - levels.mean()) / levels.std() / GRID, len(firsts)
            alike = (patterns[:known] @ pattern >= SAME_PATTERN) & (abs(shapes[:known] - shape) <= math.log(SAME_SHAPE))
            if not alike.any():
                patterns[known], shapes[known] = pattern, shape
                firsts.append(position)
            found.append(firsts[int(alike.argmax()) if alike.any() else known])
    return _with_series(found, [(look.width, look.height) for look, _ in pictures])


def _with_series(found: list[str | int], sizes: list[tuple[int, int]]) -> list[str | int]:
    """Join the groups whose first pictures are of one size."""
    of_size = Counter(sizes[group] for group in found if isinstance(group, int))
    firsts: dict[tuple[int, int], int] = {}
    return [
        firsts.setdefault(sizes[group], group) if isinstance(group, int) and of_size[sizes[group]] >= SERIES else group
        for group in found
    ]
