"""A page's pictures and paths, gathered into the clusters that touch."""

from collections.abc import Sequence
from itertools import permutations

from msgspec import Struct

from rungs.document.blocks import Box
from rungs.document.boxes import area, gap, hull
from rungs.pdf.page import Line, Page
from rungs.pdf.picture import Picture

TOUCHING = 6.0
"""Points. The parts of one drawing come this close; a gutter between columns is wider."""
BACKGROUND_SHARE = 0.7
"""Of the page. A path that covers more is its ground or its frame."""
PANEL_LINES = 3
"""A shape or picture with this many lines of prose on it is their background."""
THIN = 2.5
"""Points. A path no thicker is a rule."""
PADDING = 10.0
"""Points by which a table's rules may stand outside its text."""
LONG_RULE_SHARE = 0.6
"""Of the page's width or height. Such a rule divides the page, and would tie together all that touches it."""
MOST_CLUSTERS = 200
"""With more, as on a map or a page of outlined text, the page's graphics are taken as one."""


class Cluster(Struct, eq=False):
    box: Box
    pictures: list[Picture] = []
    rectangles: int = 0
    curves: int = 0
    is_chart: bool = False

    def take(self, other: "Cluster") -> None:
        self.box = hull([self.box, other.box])
        self.pictures += other.pictures
        self.rectangles += other.rectangles
        self.curves += other.curves
        self.is_chart |= other.is_chart


def clusters_of(
    page: Page, pictures: list[Picture], prose: list[Line], captions: list[Box], charts: Sequence[Box] = ()
) -> list[Cluster]:
    taken = [table.box for table in page.tables] + [line.box for line in page.lines if line.formula]
    taken = [(x0 - PADDING, y0 - PADDING, x1 + PADDING, y1 + PADDING) for x0, y0, x1, y1 in taken]
    drawings, curves = (_not_bridging(paths, captions) for paths in (page.drawings, page.curves))
    found = [Cluster(box, rectangles=count) for box, count in _runs(_ink(drawings, page, prose, taken))]
    found += [Cluster(box, curves=count) for box, count in _runs(_ink(curves, page, prose, taken))]
    # Some programs draw rules as pictures.
    ink = set(_ink([picture.box for picture in pictures if _is_thin(picture.box)], page, prose, taken))
    pictures = [one for one in pictures if (one.box in ink if _is_thin(one.box) else not _is_panel(one.box, prose))]
    found += [Cluster(picture.box, [picture]) for picture in pictures]
    return _merged(found + [Cluster(box, is_chart=True) for box in charts])


def _not_bridging(paths: list[Box], captions: list[Box]) -> list[Box]:
    """Without the grounds and frames that would make one figure of two whose captions stand side by side."""
    for one, other in permutations(captions, 2):
        if one[2] < other[0] and one[1] < other[3] and other[1] < one[3]:
            paths = [box for box in paths if box[0] > one[2] or box[2] < other[0] or not _is_near(box, one)]
    return paths


def _is_near(box: Box, caption: Box) -> bool:
    return box[1] - PADDING < caption[3] and caption[1] < box[3] + 2 * PADDING


def _ink(paths: list[Box], page: Page, prose: list[Line], taken: list[Box]) -> list[Box]:
    """Without grounds, panels, dividers, and what belongs to tables and formulas."""
    for x0, y0, x1, y1 in taken:
        paths = [box for box in paths if not (y0 <= box[1] and box[3] <= y1 and x0 <= box[0] and box[2] <= x1)]
    # No smaller path can be any of them, which spares a chart's thousands of dots the tests.
    small = PANEL_LINES * prose[0].size if prose else LONG_RULE_SHARE * min(page.width, page.height)
    return [box for box in paths if (box[2] - box[0] < small > box[3] - box[1]) or not _is_layout(box, page, prose)]


def _is_layout(box: Box, page: Page, prose: list[Line]) -> bool:
    width, height = box[2] - box[0], box[3] - box[1]
    if _is_thin(box):
        return width > LONG_RULE_SHARE * page.width or height > LONG_RULE_SHARE * page.height
    return area(box) > BACKGROUND_SHARE * page.width * page.height or _is_panel(box, prose)


def _is_thin(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= THIN


def _is_panel(box: Box, prose: list[Line]) -> bool:
    on_it = [
        line for line in prose if box[1] < line.y1 < box[3] and box[0] - THIN < line.x0 and line.x1 < box[2] + THIN
    ]
    return len(on_it) >= PANEL_LINES or bool(on_it and box[3] - box[1] < PANEL_LINES * on_it[0].size)


def _runs(paths: list[Box]) -> list[tuple[Box, int]]:
    """Paths drawn one after another mostly touch. Each such run's box and length."""
    if not paths:
        return []
    runs = []
    (left, top, right, bottom), count = paths[0], 0
    for x0, y0, x1, y1 in paths:
        if x0 > right + TOUCHING or x1 < left - TOUCHING or y0 > bottom + TOUCHING or y1 < top - TOUCHING:
            runs.append(((left, top, right, bottom), count))
            left, top, right, bottom, count = x0, y0, x1, y1, 1
        else:
            count += 1
            if x0 < left or y0 < top or x1 > right or y1 > bottom:
                left, top, right, bottom = min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
    return [*runs, ((left, top, right, bottom), count)]


def _merged(parts: list[Cluster]) -> list[Cluster]:
    clusters: list[Cluster] = []
    # Largest first, since a frame or a pair of axes holds most of the rest.
    for part in sorted(parts, key=lambda part: -area(part.box)):
        while near := list(clusters) if len(clusters) > MOST_CLUSTERS else _touching(part, clusters):
            if len(near) == 1 and hull([near[0].box, part.box]) == near[0].box:
                near[0].take(part)
                break
            for other in near:
                clusters.remove(other)
                part.take(other)
        else:
            clusters.append(part)
    return clusters


def _touching(part: Cluster, clusters: list[Cluster]) -> list[Cluster]:
    top, bottom = part.box[1], part.box[3]
    level = [other for other in clusters if other.box[1] - bottom <= TOUCHING >= top - other.box[3]]
    return [other for other in level if _touch(other, part)]


def _touch(one: Cluster, other: Cluster) -> bool:
    """Photographs side by side are each a figure; only the strips and tiles of one have no space between them."""
    only_pictures = not (one.curves or one.rectangles or other.curves or other.rectangles)
    return gap(one.box, other.box) <= (1.0 if only_pictures else TOUCHING)
