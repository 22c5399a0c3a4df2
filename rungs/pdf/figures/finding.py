"""Figures: each one box that holds its pictures, drawing and lettering, with its own caption if it has one."""

from collections import Counter
from math import inf
from typing import Literal

from rungs.document.blocks import Box
from rungs.document.boxes import area, gap, holds_middle, hull
from rungs.pdf.figures.axes import FEWEST_TICKS, axes
from rungs.pdf.figures.graphics import Cluster, clusters_of
from rungs.pdf.figures.lettering import LARGE, in_reading_order, take_lettering
from rungs.pdf.figures.page_text import LONG_LINE_EM, PrintedCaption, printed_captions, prose_lines
from rungs.pdf.lines.rows import MARKER_LENGTH, join_rows
from rungs.pdf.measures import FEWEST_REPEATS, SMALL_PRINT
from rungs.pdf.page import Line, Page, PageFigure
from rungs.pdf.picture import Picture
from rungs.pdf.source.strips import WHOLE_PAGE
from rungs.pdf.tables.bars import bar_charts

Side = Literal["below", "above", "beside"]
"""Where a caption stands."""
Matching = dict[PrintedCaption, list[Cluster]]

CAPTION_REACH = 90.0
"""Points between a caption and its figure, or between a figure's parts: room for ticks, axis titles and a legend."""
TITLE_REACH_EM = 1.5
"""From a figure to a title that has no number."""
SMALLEST_SIDE = 24.0
"""Points. Anything smaller is an icon, a bullet or a rule."""
SMALLEST_DRAWING = 4000.0
"""Square points, about an inch square. A smaller drawing without a caption is a logo or an ornament."""
FEWEST_CURVES = 8
"""In a drawing without a caption. A box with rounded corners around text has four."""
CURVES_TO_A_NAME = 30
"""A map has so many for each place that it names in large type. The ornament behind a headline has fewer."""
FEWEST_RECTANGLES = 5
"""In a captioned drawing with no curves. A listing or a quotation in a frame has four sides."""
LOGO_SHARE = 0.15
"""Of the rules around a picture. A screenshot with labels drawn on it fills more of them."""
MANY_LABELS = 20
"""Short lines on a drawing. A poster or a cover has fewer."""
FEWEST_TEXT_LINES = 3
"""Lines of prose or code that make a drawing their frame."""


def find_figures(pages: list[Page], body_size: float) -> None:
    """Moves each figure's lettering and caption out of its page's lines."""
    places = Counter([_place(picture.box) for page in pages for picture in page.placed])
    digests = Counter([digest for page in pages for digest in {picture.digest for picture in page.placed}])
    for page in pages:
        pictures = [
            picture
            for picture in page.placed
            if not _is_scan(picture, page)
            and min(digests[picture.digest], places[_place(picture.box)]) < FEWEST_REPEATS
        ]
        captions = printed_captions(page) if pictures or page.curves or page.drawings or page.placed else []
        charts = _charts(page)
        if pictures or charts or len(page.curves) >= FEWEST_CURVES or any(caption.of_figure for caption in captions):
            page.figures = _figures(page, pictures, charts, captions, body_size)
    drawn = Counter([(_place(figure.box), figure.paths) for page in pages for figure in page.figures])
    for page in pages:
        page.figures = [
            figure
            for figure in page.figures
            if figure.caption or figure.pictures or drawn[_place(figure.box), figure.paths] < FEWEST_REPEATS
        ]
        if taken := {id(line) for figure in page.figures for line in figure.lettering + figure.caption}:
            drawn_at = {id(line): index for index, line in enumerate(page.lines)}
            page.lines = [line for line in page.lines if id(line) not in taken]
            for figure in page.figures:
                figure.caption = join_rows(figure.caption)
                figure.lettering = in_reading_order(sorted(figure.lettering, key=lambda line: drawn_at[id(line)]))
        for figure in page.figures:
            _doubt_labels(figure, page)
        page.figures.sort(key=lambda figure: (round(figure.box[1] / CAPTION_REACH), figure.box[0]))


def _doubt_labels(figure: PageFigure, page: Page) -> None:
    """Words too dense to be taken for lettering stay in the text, where a map's names come in no order."""
    if figure.paths >= CURVES_TO_A_NAME and not figure.lettering:
        labels = [line for line in page.lines if len(line.text) < MARKER_LENGTH and holds_middle(figure.box, line.box)]
        if len(labels) >= MANY_LABELS:
            page.doubt("order", "The labels of a map or drawing are read as text here, in no sure order.", figure.box)


def _charts(page: Page) -> list[Box]:
    """Their numbers, which are still among the page's lines, are quicker to count than their paths are to sort."""
    if len(page.drawings) + len(page.curves) < FEWEST_TICKS:
        return []
    numbers = sum([line.text[-1] in "0123456789%" and len(line.text) < MARKER_LENGTH for line in page.lines])
    return bar_charts(page) + axes(page.lines) if numbers >= FEWEST_TICKS else []


def _place(box: Box) -> tuple[int, ...]:
    return tuple([round(edge / SMALLEST_SIDE) for edge in box])


def _is_scan(picture: Picture, page: Page) -> bool:
    return picture.is_scan or (area(picture.box) >= WHOLE_PAGE * page.width * page.height and bool(page.lines))


def _figures(
    page: Page, pictures: list[Picture], charts: list[Box], captions: list[PrintedCaption], body_size: float
) -> list[PageFigure]:
    in_captions = {id(line) for caption in captions for line in caption.lines}
    lines = [line for line in page.lines if id(line) not in in_captions]
    prose = prose_lines(lines, body_size)
    if any(caption.of_figure for caption in captions):
        # A diagram's labels may have been read as formulas.
        prose = [line for line in prose if not line.formula or line.x1 - line.x0 > LONG_LINE_EM * line.size]
    in_prose = set(map(id, prose))
    loose = [line for line in lines if id(line) not in in_prose]
    # Sentences in small print may be a figure's own notes.
    body = [line for line in prose if line.size > SMALL_PRINT * body_size]
    small_print = [line for line in prose if line.size <= SMALL_PRINT * body_size]
    found = clusters_of(page, pictures, body, [caption.box for caption in captions], charts)
    clusters = [cluster for cluster in found if not _frames_code(cluster, lines)]
    barriers = [line.box for line in body] + [table.box for table in page.tables] + [one.box for one in captions]
    own = [caption for caption in captions if caption.of_figure]
    figures = []
    for caption, parts in _match(own, clusters, barriers).items():
        clusters = [cluster for cluster in clusters if cluster not in parts]
        figures.append(_figure(parts, caption.lines))
        own.remove(caption)
    if any(_is_scan(picture, page) for picture in page.placed) or page.ocr_reason:
        figures += filter(None, [_space_above(caption, barriers) for caption in own])
    headlines = [line for line in loose if line.size >= LARGE * body_size]
    figures += _uncaptioned(clusters, figures, prose, headlines, lines)
    loose = _take_titles(figures, loose)
    take_lettering(figures, loose, small_print, body_size)
    return figures


def _figure(parts: list[Cluster], caption: list[Line]) -> PageFigure:
    pictures = [picture for part in parts for picture in part.pictures]
    paths = sum([part.curves + part.rectangles for part in parts])
    left, top, right, bottom = box = hull([part.box for part in parts])
    if caption and holds_middle(box, caption[0].box):  # One frame holds both.
        if caption[0].y0 > (top + bottom) / 2:
            bottom = caption[0].y0
        elif caption[-1].y1 < (top + bottom) / 2:
            top = caption[-1].y1
    return PageFigure((left, top, right, bottom), pictures, paths, caption)


def _match(captions: list[PrintedCaption], clusters: list[Cluster], barriers: list[Box]) -> Matching:
    """A page has its captions all below or all above. The side that leaves fewest without a figure is taken."""
    if not captions:
        return {}
    below, above = (_matched(captions, clusters, barriers, side) for side in ("below", "above"))
    best = above if _worth(above) > _worth(below) else below
    for side in ("below", "above", "beside"):
        free = [cluster for cluster in clusters if not any(cluster in parts for parts in best.values())]
        best |= _matched([caption for caption in captions if caption not in best], free, barriers, side)
    return best


def _worth(matching: Matching) -> tuple[int, float]:
    return len(matching), sum([area(part.box) for parts in matching.values() for part in parts])


def _matched(captions: list[PrintedCaption], clusters: list[Cluster], barriers: list[Box], side: Side) -> Matching:
    claimed: Matching = {}
    for cluster in clusters if captions else ():
        facing = [caption for caption in captions if _faces(caption.box, cluster.box, side)]
        for caption in sorted(facing, key=lambda caption: _distance(caption.box, cluster.box))[:1]:
            between = hull([caption.box, cluster.box])
            crossed = [box for box in barriers if holds_middle(between, box) and box is not caption.box]
            if all(holds_middle(cluster.box, box) for box in crossed):
                claimed.setdefault(caption, []).append(cluster)
    chains = {caption: _chained(caption.box, parts, side) for caption, parts in claimed.items()}
    return {caption: parts for caption, parts in chains.items() if _is_substantial(parts)}


def _faces(caption: Box, box: Box, side: Side) -> bool:
    middle = (box[1] + box[3]) / 2
    if side == "beside":
        return gap(caption, box) < CAPTION_REACH and box[1] - CAPTION_REACH < caption[1] < box[3] + CAPTION_REACH
    return middle < caption[1] if side == "below" else middle > caption[3]


def _distance(caption: Box, box: Box) -> float:
    """One in the same column is nearer than any in another."""
    across, down = max(caption[0] - box[2], box[0] - caption[2], 0), max(caption[1] - box[3], box[1] - caption[3], 0)
    return down + 10 * across + abs(caption[0] + caption[2] - box[0] - box[2]) / 10


def _chained(caption: Box, parts: list[Cluster], side: Side) -> list[Cluster]:
    """The parts that are near the caption, or near another such part."""
    reached: list[Cluster] = []
    # A caption may be set flush left, and its figure centred.
    region = caption if side == "beside" else (-inf, caption[1], inf, caption[3])
    while near := [part for part in parts if part not in reached and gap(region, part.box) < CAPTION_REACH]:
        reached += near
        region = hull([region, *[part.box for part in near]])
    return reached


def _is_substantial(parts: list[Cluster]) -> bool:
    if not any(part.pictures or part.curves for part in parts):
        return sum([part.rectangles for part in parts]) >= FEWEST_RECTANGLES and _is_large(hull([p.box for p in parts]))
    return _is_large(hull([part.box for part in parts]))


def _is_large(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) >= SMALLEST_SIDE


def _frames_code(cluster: Cluster, lines: list[Line]) -> bool:
    if cluster.pictures or cluster.curves >= FEWEST_CURVES:
        return False
    return sum([line.mono and holds_middle(cluster.box, line.box) for line in lines]) >= FEWEST_TEXT_LINES


def _uncaptioned(
    clusters: list[Cluster], captioned: list[PageFigure], prose: list[Line], headlines: list[Line], lines: list[Line]
) -> list[PageFigure]:
    """Each large picture, and each drawing with the smaller ones around it."""
    free = [cluster for cluster in clusters if not any(holds_middle(one.box, cluster.box) for one in captioned)]
    text = [line.box for line in prose + headlines]
    figures = []
    while free:
        parts = [_without_frame(free.pop(0), lines)]
        if not _is_picture(parts[0]) and (parts[0].curves or parts[0].is_chart):
            while (part := _next_part(hull([part.box for part in parts]), free, text)) is not None:
                parts.append(part)
                free.remove(part)
        figure = _figure(parts, [])
        if _is_picture(parts[0]) or (
            _is_drawing(figure.box, parts, prose, headlines) and not _is_in_text(figure.box, parts, lines)
        ):
            figures.append(figure)
    return figures


def _without_frame(cluster: Cluster, lines: list[Line]) -> Cluster:
    """A logo in a ruled form or cover sheet does not make the text around it lettering."""
    if len(cluster.pictures) != 1 or cluster.curves or area(cluster.pictures[0].box) > LOGO_SHARE * area(cluster.box):
        return cluster
    is_form = sum([holds_middle(cluster.box, line.box) for line in lines]) >= FEWEST_TEXT_LINES
    return Cluster(cluster.pictures[0].box, cluster.pictures) if is_form and not cluster.is_chart else cluster


def _take_titles(figures: list[PageFigure], loose: list[Line]) -> list[Line]:
    """Figures side by side each take the one line over or under them, which would read as a row. Returns the rest."""
    bare = [figure for figure in figures if not figure.caption]
    for figure in bare:
        left, top, right, bottom = figure.box
        if any(other is not figure and other.box[1] < (top + bottom) / 2 < other.box[3] for other in bare):
            own = [line for line in loose if left - line.size < line.x0 and line.x1 < right + line.size]
            near = [line for line in own if 0 <= gap(figure.box, line.box) < TITLE_REACH_EM * line.size]
            if len(near) == 1:
                figure.caption = near
                loose = [line for line in loose if line is not near[0]]
    return loose


def _next_part(box: Box, free: list[Cluster], text: list[Box]) -> Cluster | None:
    for cluster in free:
        if gap(box, cluster.box) < SMALLEST_SIDE and not _is_picture(cluster):
            both = hull([box, cluster.box])
            if not any(holds_middle(both, line) for line in text):
                return cluster
    return None


def _is_picture(cluster: Cluster) -> bool:
    is_tiled = len(cluster.pictures) > FEWEST_CURVES and _is_large(cluster.box)
    return is_tiled or any(_is_large(picture.box) for picture in cluster.pictures)


def _is_chart(cluster: Cluster) -> bool:
    return cluster.is_chart and cluster.curves + cluster.rectangles >= FEWEST_TICKS


def _is_drawing(box: Box, parts: list[Cluster], prose: list[Line], headlines: list[Line]) -> bool:
    curves = sum([part.curves for part in parts])
    return (
        (curves >= FEWEST_CURVES or any(map(_is_chart, parts)))
        and _is_large(box)
        and area(box) >= SMALLEST_DRAWING
        and sum([holds_middle(box, line.box) for line in prose]) < FEWEST_TEXT_LINES
        and sum([holds_middle(box, line.box) for line in headlines]) <= curves // CURVES_TO_A_NAME
    )


def _is_in_text(box: Box, parts: list[Cluster], lines: list[Line]) -> bool:
    """Drawn bullets and brackets are no taller than their lines, which run on out of the box around them."""
    if any(part.box[3] - part.box[1] >= SMALLEST_SIDE for part in parts):
        return False
    level = [line for line in lines if box[1] < (line.y0 + line.y1) / 2 < box[3]]
    return sum([line.x0 < box[2] < line.x1 - SMALLEST_SIDE for line in level]) >= FEWEST_TEXT_LINES


def _space_above(caption: PrintedCaption, barriers: list[Box]) -> PageFigure | None:
    """A scan has no paths, so its figure is the space between the caption and the text above it."""
    left, bottom, right, _ = caption.box
    in_column = [box for box in barriers if box[0] < right and left < box[2]]
    top = max([box[3] for box in in_column if box[3] <= bottom], default=0.0)
    left, _, right, _ = hull([box for box in in_column if box[2] - box[0] < 2 * (right - left) + CAPTION_REACH])
    return PageFigure((left, top, right, bottom), [], 0, caption.lines) if bottom - top > 2 * SMALLEST_SIDE else None
