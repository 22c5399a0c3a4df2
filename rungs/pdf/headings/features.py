"""What the model is told about each candidate: first by itself, then among its like."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from itertools import pairwise
from operator import or_
from statistics import fmean, median

from rungs.pdf.headings.candidates import HEADING_TAGS, Candidate
from rungs.pdf.headings.typography import Typography
from rungs.pdf.headings.vocabulary import ASIDE, CONTINUED, STOCK_TITLES
from rungs.pdf.page import Line, Page

Row = list[float]
FAR = 8.0
"""Lines of space, given to a candidate with nothing above or below it in its column."""
SURE = 0.6
MOST_DRAWINGS = 100
LINK_BLUE = 0x0000FF
SET_OFF = 0.3
"""Lines of space above."""
_SYMBOLS = re.compile(r"[=<>{}\[\]@|\\_;+∈≤≥→∑$%]|https?:|www\.")
_LONG_WORDS = re.compile(r"\b[^\W\d_][a-zà-ÿ]{4,}")
_NOT_LETTERS = re.compile(r"[\W\d_]+")

# Each feature's starting weight in log-odds, set by judgement, for the forests to correct. It carries the cases that
# training seldom shows, and its sign is the only direction in which the feature may move the odds.
OWN_FEATURES = {
    "size": 5, "bold": 1.2, "italic": 0.3, "other_font": 0.4, "other_color": 0.3, "capitals": 0.6, "mono": -1,
    "style_share": -1,
    "run_in": -1, "length": -1.5, "lines": -0.2, "small_initial": -1.2, "full_stop": -1.2, "open_end": -1, "letters": 2,
    "symbols": -0.5, "commas": -0.2, "title_case": 0.4, "stock_title": 1.5, "aside": -3, "repeats": -0.25,
    "space_above": 1.2, "space_below": 0.3, "more_above": 0.5, "indent": -0.1, "centred": 0.1,
    "size_over_next": 1.5, "size_over_previous": 0.5, "like_next": -0.8, "like_previous": -0.5, "after_sentence": 0.3,
    "prose_follows": 0.2, "small_follows": -0.8, "beside": -1, "curves": -0.2, "underlined": 1.2, "ruled": 0.3, "small_print": 4, "first_page": -0.7,
    "before_contents": -1.5,
    "depth": 0.2, "division": 1, "run_length": 0.2, "run_spacing": 0.2, "has_parent": 0.8, "has_child": 1,
    "in_outline": 1.5,
    "tag": 2, "running_head": 1, "ocr": 0,
    "kind_count": 0.1, "kind_crowded": -0.3, "kind_pages": 0.5, "kind_in_runs": 0.3, "kind_prose": 0.3,
    "kind_space": 0.8, "kind_stops": -0.8, "kind_distinct": 0.5,
}  # fmt: skip
CONTEXT_FEATURES = {
    "kind_odds": 1, "style_odds": 0.5, "run_odds": 1, "like_sure": 0.7, "larger_than_sure": 0.3, "sure_before": 0.5,
    "unnumbered": -0.5, "listed": 3.5, "kind_listed": 1, "passed_over": -1, "echo": -4, "stacked": -1.5, "lone": -0.7, "lines_to_next": 0.02,
    "lines_from_previous": 0.02,
}  # fmt: skip


def kind(candidate: Candidate) -> Hashable:
    """Candidates of one kind are nearly always all headings, or none."""
    number = candidate.number
    series = (number.word or number.division, number.form, len(number.path)) if number else None
    return candidate.style, candidate.capitals, bool(candidate.place.run_in), series


def _spaced_kind(candidate: Candidate) -> Hashable:
    return kind(candidate), candidate.number is not None or candidate.space_above > SET_OFF


def _look_of(candidate: Candidate) -> Hashable:
    return candidate.style, candidate.capitals, bool(candidate.place.run_in), candidate.space_above > SET_OFF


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
                math.log(repeats[each.wanted.whole]),
                *_setting(each, page, typography),
                page.number == 1,
                page.number < contents_page and each.wanted.title not in STOCK_TITLES,
                *_numbering(
                    each, [candidates[i] for i in (runs[each.run][0], runs[each.run][-1])], len(runs[each.run])
                ),
                (1 if each.first.tag in HEADING_TAGS else -0.5) if tagged else 0,
                each.in_running_head,
                typography.from_ocr,
            ]
        )
    _add_kind_features(candidates, rows, len(pages))
    return rows


def _look(candidate: Candidate, typography: Typography) -> Row:
    style, body = candidate.style, typography.body
    return [
        min(math.log(style.size / body.size), 0.55),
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
        max(len(title) * (2 if title[0] > "\u2e7f" else 1) - 40, 0) / 100,
        candidate.place.length,
        title[0].islower(),
        title[-1] in ".。" and not candidate.place.run_in,
        2 if title[-1] in ",;-，；" else title[-1] in ":：" and not candidate.place.run_in,
        len(_NOT_LETTERS.sub("", title)) / len(title),
        min(len(_SYMBOLS.findall(title)), 3),
        min(title.count(","), 4),
        len(words := _LONG_WORDS.findall(title)) > 1 and all(map(str.istitle, words)),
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
        _clamp(space_above, -0.3, 1.3),
        _clamp(space_below, -0.3, 0.6),
        _clamp(space_above - space_below, -1, 1),
        0 if centred else _clamp((first.x0 - left) / body, -2, 8),
        centred,
        _clamp(candidate.style.size / max(below.size, 1) - 1, -0.3, 0.3) if below else 0,
        _clamp(candidate.style.size / max(above.size, 1) - 1, -0.3, 0.3) if above else 0.3,
        _is_like(candidate, below),
        _is_like(candidate, above),
        above is None or above.text[-1] in ".。!?)”",
        sum(line.x1 - line.x0 > 16 * line.size and line.size > 0.85 * body and not line.mono for line in following),
        bool(below and below.text[0].islower()),
        sum(line is not None and abs(line.y1 - last.y1) < 0.5 * body for line in (above, below)),
        math.log10(1 + len(page.curves)),
        *_rules(last, page),
        _small_print(candidate, following, body),
    ]


def _rules(line: Line, page: Page) -> Row:
    """Whether the line is underlined, and whether a longer rule or band sets it off."""
    near = [
        box
        for box in page.drawings[:MOST_DRAWINGS]
        if -0.4 * line.size < box[3] - line.y1 < 0.8 * line.size and box[0] < line.x1 and box[2] > line.x1 - line.size
    ]
    underlined = any(
        box[3] - box[1] < 2 and box[2] < line.x1 + line.size and box[0] < line.x0 + 4 * line.size for box in near
    )
    return [underlined and line.color != LINK_BLUE, bool(near) and not underlined]


def _small_print(candidate: Candidate, following: list[Line], body: float) -> float:
    """Where the text itself is in small print, a heading is not to be faulted for being smaller than the body."""
    size = candidate.style.size
    if size >= body or len(following) < 2 or any(line.size > 1.02 * size for line in following):
        return 0
    return math.log(body / size) if candidate.style.bold > following[1].bold else 0


def _space(upper: Line | None, lower: Line | None, typography: Typography) -> float:
    """The space between two lines beyond a paragraph's own, in lines of body text."""
    if upper is None or lower is None or lower.y1 < upper.y0 - 3 * typography.body.size:
        return FAR
    beyond = lower.y1 - upper.y1 - 0.95 * lower.size - 0.25 * upper.size
    return min(beyond / typography.body.size - (typography.leading - 1.2), FAR)


def _clamp(value: float, least: float, most: float) -> float:
    return least if value < least else most if value > most else value


def _is_like(candidate: Candidate, line: Line | None) -> bool:
    style = candidate.style
    return line is not None and line.font == style.font and abs(line.size - style.size) < 0.05 * style.size


def _numbering(candidate: Candidate, run_ends: list[Candidate], run_length: int) -> Row:
    number = candidate.number
    if not number:
        return [0] * 7
    spacing = (run_ends[1].offset - run_ends[0].offset) / max(run_length - 1, 1)
    return [
        min(len(number.path), 2),
        bool(number.division),
        math.log(min(run_length, 8)),
        math.log(1 + min(spacing, 40)),
        candidate.has_parent,
        candidate.has_child,
        candidate.has_parent and candidate.in_run,
    ]


def _add_kind_features(candidates: list[Candidate], rows: list[Row], page_count: int) -> None:
    column = {name: index for index, name in enumerate(OWN_FEATURES)}
    for members in grouped(candidates, _spaced_kind).values():
        count = len(members)
        columns = list(zip(*(rows[index] for index in members), strict=True))
        shared = [
            math.log(min(count, 8)),
            math.log(max(count / page_count / 2, 1)),
            len({candidates[index].place.page for index in members}) / count if count > 1 else 0.5,
            sum(length > 0 for length in columns[column["run_length"]]) / count,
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
        _shared(grouped(candidates, key), chances) for key in (_spaced_kind, _look_of, lambda each: each.run)
    )
    sure = [each for each, chance in zip(candidates, chances, strict=True) if chance > SURE]
    sure_looks = Counter(map(_look_of, sure))
    sizes = sorted(each.style.size for each in sure)
    usual_size = sizes[len(sizes) // 2] if sure else math.inf
    numbered = fmean([each.number is not None for each in sure] or [0])
    kinds_listed = _shared(grouped(candidates, kind), [each.listed_indent is not None for each in candidates])
    listed_size = median([each.style.size for each in candidates if each.listed_indent is not None] or [math.inf])
    likely = [each.offset for each, chance in zip(candidates, chances, strict=True) if chance > 0.3]
    strongest = {each.wanted.whole: each for each in sorted(candidates, key=_strength)}
    stacked = _stacked(candidates)
    looks = Counter(each.style for each in candidates)
    rows: list[Row] = []
    for index, each in enumerate(candidates):
        before, after = bisect_left(likely, each.offset), bisect_right(likely, each.offset)
        rows.append(
            [
                kinds[index][0] - chances[index],
                styles[index][0] - chances[index],
                runs[index][0] - chances[index],
                sure_looks[_look_of(each)] - (chances[index] > SURE) >= 2,
                _clamp(each.style.size / usual_size - 1, -0.5, 0.5),
                bool(sure) and each.offset >= sure[0].offset,
                0 if each.number else numbered,
                each.listed_indent is not None,
                kinds_listed[index][0],
                each.listed_indent is None and max(kinds_listed[index][0], 0.5 * (each.style.size > listed_size)),
                each.listed_indent is None and _is_echo(each, stacked[index], strongest[each.wanted.whole]),
                stacked[index] and each.listed_indent is None,
                numbered if looks[each.style] == 1 and not each.number and each.listed_indent is None else 0,
                min(likely[after] - each.offset - each.place.length, 20) if after < len(likely) else 20,
                min(each.offset - likely[before - 1], 20) if before else 20,
            ]
        )
    return rows


def _strength(candidate: Candidate) -> tuple[bool, float, bool]:
    return candidate.listed_indent is not None, candidate.style.size, candidate.style.bold


def _is_echo(candidate: Candidate, stacked: bool, strongest: Candidate) -> bool:
    """Whether this only mentions a heading that is printed elsewhere, as a chapter's own list of contents does."""
    return (stacked or candidate.number is not None) and _strength(strongest) > _strength(candidate)


def _stacked(candidates: list[Candidate]) -> list[bool]:
    """For each, whether the line before or after it is of its kind too, as in a list."""
    joins = [
        lower.offset == upper.offset + upper.place.length and kind(upper) == kind(lower)
        for upper, lower in pairwise(candidates)
    ]
    return list(map(or_, [False, *joins], [*joins, False]))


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
