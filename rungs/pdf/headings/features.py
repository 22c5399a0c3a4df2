"""What the model is told about each candidate: first by itself, then among its like."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from statistics import fmean, median

from rungs.pdf.headings.candidates import HEADING_TAGS, Candidate
from rungs.pdf.headings.typography import Typography
from rungs.pdf.headings.vocabulary import ASIDE, CONTINUED, STOCK_TITLES
from rungs.pdf.page import Line, Page

Row = list[float]
FAR = 8.0
"""Lines of space, given to a candidate with nothing above or below it in its column."""
_SYMBOLS = re.compile(r"[=<>{}\[\]@|\\_;+∈≤≥→∑$%]|https?:|www\.")
_NOT_LETTERS = re.compile(r"[\W\d_]+")

# Each name has the direction in which it may move the odds: fixing it keeps the model from learning accidents.
OWN_FEATURES = {
    "size": 1, "bold": 1, "italic": 0, "other_font": 1, "other_color": 1, "capitals": 1, "mono": -1, "style_share": -1,
    "run_in": -1, "characters": 0, "lines": -1, "small_initial": -1, "full_stop": -1, "open_end": -1, "letters": 1,
    "symbols": -1, "commas": -1, "stock_title": 1, "aside": -1, "repeats": -1,
    "space_above": 1, "space_below": 0, "more_above": 1, "height_on_page": 0, "indent": -1, "centred": 1,
    "size_over_next": 1, "size_over_previous": 1, "like_next": -1, "like_previous": -1, "after_sentence": 1,
    "prose_follows": 1, "small_follows": -1, "beside": -1, "curves": -1, "first_page": -1, "before_contents": -1,
    "depth": 1, "division": 1, "run_length": 1, "run_spacing": 1, "has_parent": 1, "has_child": 1,
    "tag": 1, "running_head": 1, "ocr": 0,
    "kind_count": 0, "kind_pages": 1, "kind_in_runs": 1, "kind_prose": 1, "kind_space": 1,
    "kind_stops": -1, "kind_distinct": 1,
}  # fmt: skip
CONTEXT_FEATURES = {
    "odds": 1, "kind_odds": 1, "style_odds": 1, "run_odds": 1, "kind_sure": 1, "larger_than_sure": 1,
    "sure_before": 1, "sure_numbered": 0, "listed": 1, "kind_listed": 1, "passed_over": -1,
    "lines_to_next": 1, "lines_from_previous": 1,
}  # fmt: skip


def kind(candidate: Candidate) -> Hashable:
    """Candidates of one kind are nearly always all headings, or none."""
    number = candidate.number
    series = (number.division, number.form, len(number.path)) if number else None
    return candidate.style, candidate.capitals, bool(candidate.place.run_in), series


def own_features(
    candidates: list[Candidate], pages: list[Page], typography: Typography, contents_page: int
) -> list[Row]:
    repeats = Counter(each.wanted.whole for each in candidates)
    runs = grouped(candidates, lambda each: each.run)
    tagged = sum(each.first.tag in HEADING_TAGS for each in candidates) >= 3
    rows = []
    for each in candidates:
        page = pages[each.place.page - 1]
        rows.append(
            [
                *_look(each, typography),
                *_wording(each),
                repeats[each.wanted.whole],
                *_setting(each, page, typography),
                page.number == 1,
                page.number < contents_page,
                *_numbering(
                    each, [candidates[i] for i in (runs[each.run][0], runs[each.run][-1])], len(runs[each.run])
                ),
                (1 if each.first.tag in HEADING_TAGS else -1) if tagged else 0,
                each.in_running_head,
                typography.from_ocr,
            ]
        )
    _add_kind_features(candidates, rows, len(pages))
    return rows


def _look(candidate: Candidate, typography: Typography) -> Row:
    style, body = candidate.style, typography.body
    return [
        style.size / body.size,
        style.bold - body.bold,
        style.italic,
        style.font != body.font,
        style.color != body.color,
        candidate.capitals,
        candidate.last.mono,
        typography.share(style),
    ]


def _wording(candidate: Candidate) -> Row:
    text = candidate.text
    title = text[candidate.number.end :] or text if candidate.number else text
    return [
        bool(candidate.place.run_in),
        len(title) * (2 if title[0] > "\u2e7f" else 1),
        candidate.place.length,
        title[0].islower(),
        title[-1] in ".。",
        2 if title[-1] in ",;-，；" else title[-1] in ":：",
        len(_NOT_LETTERS.sub("", title)) / len(title),
        len(_SYMBOLS.findall(title)),
        title.count(","),
        candidate.wanted.title in STOCK_TITLES,
        bool(ASIDE.match(text) or (text[-1] in ")）" and CONTINUED.search(text))),
    ]


def _setting(candidate: Candidate, page: Page, typography: Typography) -> Row:
    place, first, last = candidate.place, candidate.first, candidate.last
    body = typography.body.size
    stop = place.line + place.length + bool(place.run_in)
    above = page.lines[place.line - 1] if place.line else None
    following = page.lines[stop : stop + 4]
    below = following[0] if following else None
    space_above, space_below = _space(above, first, typography), _space(last, below, typography)
    around = following + page.lines[max(0, place.line - 3) : place.line] or [first]
    left, right = min(line.x0 for line in around), max(line.x1 for line in around)
    centred = first.x0 - left > body and abs(first.x0 - left - (right - first.x1)) < 1.5 * body
    centred = centred or (abs(first.x0 + first.x1 - page.width) < body and first.x0 > 0.2 * page.width)
    candidate.centred, candidate.space_above = centred, min(space_above, 4.0)
    return [
        space_above,
        space_below,
        space_above - space_below,
        first.y0 / page.height,
        0 if centred else (first.x0 - left) / body,
        centred,
        candidate.style.size / max(below.size, 1) if below else 1,
        candidate.style.size / max(above.size, 1) if above else 1.5,
        _is_like(candidate, below),
        _is_like(candidate, above),
        above is None or above.text[-1] in ".。!?)”",
        sum(line.x1 - line.x0 > 16 * line.size and line.size > 0.85 * body and not line.mono for line in following),
        bool(below and below.text[0].islower()),
        sum(line is not None and abs(line.y1 - last.y1) < 0.5 * body for line in (above, below)),
        min(len(page.curves), 200),
    ]


def _space(upper: Line | None, lower: Line | None, typography: Typography) -> float:
    """The space between two lines beyond a paragraph's own, in lines of body text."""
    if upper is None or lower is None or lower.y1 < upper.y0 - 3 * typography.body.size:
        return FAR
    beyond = lower.y1 - upper.y1 - 0.95 * lower.size - 0.25 * upper.size
    return min(beyond / typography.body.size - (typography.leading - 1.2), FAR)


def _is_like(candidate: Candidate, line: Line | None) -> bool:
    style = candidate.style
    return line is not None and line.font == style.font and abs(line.size - style.size) < 0.05 * style.size


def _numbering(candidate: Candidate, run_ends: list[Candidate], run_length: int) -> Row:
    number = candidate.number
    if not number:
        return [0, 0, 0, 0, 0, 0]
    spacing = (run_ends[1].offset - run_ends[0].offset) / max(run_length - 1, 1)
    return [
        min(len(number.path), 2),
        bool(number.division),
        run_length,
        spacing,
        candidate.has_parent,
        candidate.has_child,
    ]


def _add_kind_features(candidates: list[Candidate], rows: list[Row], page_count: int) -> None:
    column = {name: index for index, name in enumerate(OWN_FEATURES)}
    for members in grouped(candidates, kind).values():
        count = len(members)
        columns = list(zip(*(rows[index] for index in members), strict=True))
        shared = [
            count / page_count,
            len({candidates[index].place.page for index in members}) / count if count > 1 else 0.5,
            sum(length > 1 for length in columns[column["run_length"]]) / count,
            sum(columns[column["prose_follows"]]) / count,
            sorted(columns[column["space_above"]])[count // 4],
            (sum(columns[column["full_stop"]]) + sum(columns[column["open_end"]])) / count,
            len({candidates[index].wanted.whole for index in members}) / count,
        ]
        for index in members:
            rows[index] += shared


def context_features(candidates: list[Candidate], odds: list[float]) -> list[Row]:
    """Given a first opinion on every candidate, what that says of each one's kind, run and neighbours."""
    chances = [probability(each) for each in odds]
    kinds, styles, runs = (
        _shared(grouped(candidates, key), chances) for key in (kind, lambda each: each.style, lambda each: each.run)
    )
    sure = [each for each, chance in zip(candidates, chances, strict=True) if chance > 0.6]
    sizes = sorted(each.style.size for each in sure)
    usual_size = sizes[len(sizes) // 2] if sure else math.inf
    numbered = fmean([each.number is not None for each in sure] or [0])
    kinds_listed = _shared(grouped(candidates, kind), [each.listed_indent is not None for each in candidates])
    listed_size = median([each.style.size for each in candidates if each.listed_indent is not None] or [math.inf])
    likely = [each.offset for each, chance in zip(candidates, chances, strict=True) if chance > 0.3]
    rows: list[Row] = []
    for index, each in enumerate(candidates):
        before, after = bisect_left(likely, each.offset), bisect_right(likely, each.offset)
        rows.append(
            [
                odds[index],
                kinds[index][0],
                styles[index][0],
                runs[index][0] if each.number else chances[index],
                kinds[index][1] - chances[index],
                each.style.size / usual_size,
                bool(sure) and each.offset >= sure[0].offset,
                0 if each.number else numbered,
                each.listed_indent is not None,
                kinds_listed[index][0],
                each.listed_indent is None and max(kinds_listed[index][0], 0.5 * (each.style.size > listed_size)),
                min(likely[after] - each.offset - each.place.length, 20) if after < len(likely) else 20,
                min(each.offset - likely[before - 1], 20) if before else 20,
            ]
        )
    return rows


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def grouped(candidates: list[Candidate], key: Callable[[Candidate], Hashable]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for index, candidate in enumerate(candidates):
        groups[key(candidate)].append(index)
    return groups


def _shared(groups: dict[Hashable, list[int]], chances: list[float]) -> dict[int, tuple[float, float]]:
    """For each candidate, the mean and the sum of the chances in its group."""
    shared = {}
    for members in groups.values():
        total = sum(chances[index] for index in members)
        shared.update(dict.fromkeys(members, (total / len(members), total)))
    return shared
