"""What the model is told about a candidate by itself: its look, wording, setting and number, and its kind's habits.

Values are bounded, so that no one of them can outweigh all the others. The model was trained with these bounds and
thresholds: after changing one, train it again.
"""

import math
import re
from collections import Counter

from rungs.pdf.headings.candidates import HEADING_TAGS, Candidate, grouped, spaced_kind
from rungs.pdf.headings.numbering import HAN_START
from rungs.pdf.headings.typography import Typography
from rungs.pdf.headings.vocabulary import ASIDE, CONTINUED, STOCK_TITLES
from rungs.pdf.measures import SAME_ROW_EM, SMALL_PRINT
from rungs.pdf.page import Line, Page

Row = dict[str, float]
FAR = 4.0
"""Lines of space, given to a candidate with nothing above or below it in its column."""
MOST_DRAWINGS = 100
LINK_BLUE = 0x0000FF
FEWEST_TAGGED = 3
"""Lines tagged as headings that show the document's tags to be in use."""
PROSE_WIDTH_EM = 16
"""A line of a paragraph is wider; a label or a cell is not."""
CENTRED_EM = 1.5
"""The space on either side of a centred line differs by less."""
CENTRED_MARGIN = 0.2
"""Of the page's width. A line that starts further left is in the middle only because it is full."""
RULE_ABOVE_EM = 0.4
"""An underline may cross the descenders, this far above the foot of the line's box."""
RULE_BELOW_EM = 0.8
"""A rule further below belongs to what follows."""
NUMBER_WIDTH_EM = 4
"""An underline may start this far in, after the heading's number."""
SAME_PRINT = 1.02
"""Times a heading's size. Text under it that is no larger is in the same small print."""
COLUMN_JUMP_EM = 3
"""A line that stands this much higher than the one before it is in the next column."""
SIZE_SLACK = 0.05
"""The share by which a neighbouring line may differ in size and still look the same."""
_SYMBOLS = re.compile(r"[=<>{}\[\]@|\\_;+∈≤≥→∑$%]|https?:|www\.")
_LONG_WORDS = re.compile(r"\b[^\W\d_][a-zà-ÿ]{4,}")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def own_features(
    candidates: list[Candidate], pages: list[Page], typography: Typography, contents_page: int
) -> list[Row]:
    repeats = Counter(each.wanted.whole for each in candidates)
    runs = {
        candidates[run[0]].run: [candidates[index] for index in run]
        for run in grouped(candidates, lambda each: each.run)
    }
    # In a tagged document, a line that is not tagged as a heading is a little less likely to be one.
    untagged = -0.3 if sum(each.first.tag in HEADING_TAGS for each in candidates) >= FEWEST_TAGGED else 0
    rows = [
        {
            **_look(each, typography),
            **_wording(each),
            **_setting(each, pages[each.place.page - 1], typography),
            **_numbering(each, runs[each.run]),
            "repeats": math.log(repeats[each.wanted.whole]),
            "first_page": each.place.page == 1 and len(pages) > 2,
            "before_contents": each.place.page < contents_page and each.wanted.title not in STOCK_TITLES,
            "tag": 1 if each.first.tag in HEADING_TAGS else untagged,
            "running_head": each.in_running_head,
        }
        for each in candidates
    ]
    for members in grouped(candidates, spaced_kind):
        habits = _habits([candidates[index] for index in members], [rows[index] for index in members], len(pages))
        for index in members:
            rows[index] |= habits
    return rows


def clamp(value: float, least: float, most: float) -> float:
    return least if value < least else most if value > most else value


def _look(candidate: Candidate, typography: Typography) -> Row:
    style, body = candidate.style, typography.body
    return {
        "size": min(math.log(style.size / body.size), 0.55),
        "bold": style.bold - body.bold,
        "italic": style.italic,
        "other_font": style.font != body.font,
        "other_color": style.color != body.color,
        "capitals": candidate.capitals,
        "mono": candidate.last.mono,
        "style_share": typography.share(style),
    }


def _wording(candidate: Candidate) -> Row:
    text, title, run_in = candidate.text, candidate.title, bool(candidate.place.run_in)
    words = _LONG_WORDS.findall(title)
    return {
        "run_in": run_in,
        "length": clamp(len(title) * (2 if title[0] > HAN_START else 1) - 40, 0, 200) / 100,
        "lines": candidate.place.length,
        "small_initial": title[0].islower(),
        "full_stop": title[-1] in ".。" and not run_in,
        "open_end": 2 if title[-1] in ",;-，；" else title[-1] in ":：" and not run_in,
        "letters": len(_NOT_LETTERS.sub("", title)) / len(title),
        "symbols": min(len(_SYMBOLS.findall(title)), 3),
        "commas": min(title.count(","), 4),
        "title_case": len(words) > 1 and all(map(str.istitle, words)),
        "stock_title": candidate.wanted.title in STOCK_TITLES,
        "aside": bool(ASIDE.match(text) or (text[-1] in ")）" and CONTINUED.search(text))),
    }


def _setting(candidate: Candidate, page: Page, typography: Typography) -> Row:
    """Features of its place on the page. Also sets `space_above` and `centred`, which help to tell its level."""
    place, first, last = candidate.place, candidate.first, candidate.last
    body, size = typography.body.size, candidate.style.size
    stop = place.lines.stop
    before, after = page.lines[max(0, place.line - 3) : place.line], page.lines[stop : stop + 4]
    above, below = before[-1] if before else None, after[0] if after else None
    candidate.space_above, space_below = _space(above, first, typography), _space(last, below, typography)
    candidate.centred, indent = _alignment(first, before + after, page, body)
    underlined, ruled = _rules(last, page)
    return {
        "space_above": clamp(candidate.space_above, -0.3, 1.3),
        "space_below": clamp(space_below, -0.3, 0.6),
        "more_above": clamp(candidate.space_above - space_below, -1, 1),
        "indent": clamp(indent, -2, 8),
        "centred": candidate.centred,
        "size_over_next": clamp(size / (below.size or size) - 1, -0.3, 0.3) if below else 0,
        "size_over_previous": clamp(size / (above.size or size) - 1, -0.3, 0.3) if above else 0.3,
        "like_next": _is_like(candidate, below),
        "like_previous": _is_like(candidate, above),
        "after_sentence": above is None or above.text[-1] in ".。!?)”",
        "prose_follows": sum([_is_body_text(line, body) for line in after]),
        "small_follows": below is not None and below.text[0].islower() and not below.mono,
        "beside": sum([abs(line.y1 - last.y1) < SAME_ROW_EM * body for line in (above, below) if line]),
        "curves": min(math.log10(1 + len(page.curves)), 3),
        "underlined": underlined,
        "ruled": ruled,
        "small_print": _small_print(candidate, after, body),
    }


def _is_body_text(line: Line, body: float) -> bool:
    return line.x1 - line.x0 > PROSE_WIDTH_EM * line.size and line.size > SMALL_PRINT * body and not line.mono


def _alignment(line: Line, around: list[Line], page: Page, body: float) -> tuple[bool, float]:
    """Whether the line is centred, and if not, how far it is set in from the lines around it."""
    left = min([each.x0 for each in around], default=line.x0)
    right = max([each.x1 for each in around], default=line.x1)
    in_column = line.x0 - left > body and abs(line.x0 - left - (right - line.x1)) < CENTRED_EM * body
    on_page = abs(line.x0 + line.x1 - page.width) < body and line.x0 > CENTRED_MARGIN * page.width
    return (True, 0) if in_column or on_page else (False, (line.x0 - left) / body)


def _rules(line: Line, page: Page) -> tuple[bool, bool]:
    """Whether the line is underlined, and whether a longer rule or band sets it off."""
    if not page.drawings:
        return False, False
    near = [
        box
        for box in page.drawings[:MOST_DRAWINGS]
        if -RULE_ABOVE_EM * line.size < box[3] - line.y1 < RULE_BELOW_EM * line.size
        and box[0] < line.x1
        and box[2] > line.x1 - line.size
    ]
    underlined = any(
        box[3] - box[1] < 2 and box[2] < line.x1 + line.size and box[0] < line.x0 + NUMBER_WIDTH_EM * line.size
        for box in near
    )
    return underlined and line.color != LINK_BLUE, bool(near) and not underlined


def _small_print(candidate: Candidate, following: list[Line], body: float) -> float:
    """Where the text itself is in small print, a heading is not to be faulted for being smaller than the body."""
    size = candidate.style.size
    if size >= body or len(following) < 2 or any(line.size > SAME_PRINT * size for line in following):
        return 0
    return math.log(body / size) if candidate.style.bold > following[1].bold else 0


def _space(upper: Line | None, lower: Line | None, typography: Typography) -> float:
    """The space between two lines beyond a paragraph's own, in lines of body text."""
    if upper is None or lower is None or lower.y1 < upper.y0 - COLUMN_JUMP_EM * typography.body.size:
        return FAR
    beyond = lower.y1 - upper.y1 - 0.95 * lower.size - 0.25 * upper.size
    return min(beyond / typography.body.size - (typography.leading - 1.2), FAR)


def _is_like(candidate: Candidate, line: Line | None) -> bool:
    style = candidate.style
    return (
        line is not None
        and line.font == style.font
        and line.bold == style.bold
        and abs(line.size - style.size) < SIZE_SLACK * style.size
    )


def _numbering(candidate: Candidate, run: list[Candidate]) -> Row:
    number = candidate.number
    return {
        "depth": min(len(number.path), 2) if number else 0,
        "division": bool(number and number.division),
        "run_length": math.log(min(len(run), 8)),
        # The items of a list follow within a line or two; chapters do not.
        "run_spacing": math.log(1 + min((run[-1].offset - run[0].offset) / max(len(run) - 1, 1), 40)),
        "has_parent": candidate.has_parent,
        "has_child": candidate.has_child,
        "in_outline": candidate.has_parent and candidate.in_run,
    }


def _habits(members: list[Candidate], rows: list[Row], page_count: int) -> Row:
    count = len(members)
    return {
        "kind_count": math.log(min(count, 8)),
        "kind_crowded": math.log(max(count / page_count / 2, 1)),
        "kind_pages": len({each.place.page for each in members}) / count if count > 1 else 0.5,
        "kind_in_runs": sum([each.in_run for each in members]) / count,
        "kind_prose": sum([row["prose_follows"] for row in rows]) / count,
        "kind_space": sorted([row["space_above"] for row in rows])[count // 4],
        "kind_stops": sum([row["full_stop"] + row["open_end"] for row in rows]) / count,
        "kind_distinct": len({each.wanted.whole for each in members}) / count,
    }
