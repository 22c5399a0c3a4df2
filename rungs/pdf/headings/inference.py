"""Infer a document's headings from all its evidence at once."""

from collections import Counter
from itertools import accumulate

from msgspec import Struct

from rungs.facts import PageLabel
from rungs.pdf.headings.candidates import HEADING_TAGS, Candidate, describe
from rungs.pdf.headings.contents import Contents
from rungs.pdf.headings.features import Row, own_features
from rungs.pdf.headings.levels import assign_levels
from rungs.pdf.headings.listed import Listed, locate_entries
from rungs.pdf.headings.locating import Locator, Place, Wanted
from rungs.pdf.headings.model import Model
from rungs.pdf.headings.numbering import HAN_START, read_number, split_title
from rungs.pdf.headings.runs import link_runs
from rungs.pdf.headings.scanning import find_candidates
from rungs.pdf.headings.typography import Style, Typography
from rungs.pdf.headings.vetoes import without_misleading
from rungs.pdf.headings.vocabulary import STOCK_TITLES
from rungs.pdf.measures import HEADING_SIZE
from rungs.pdf.page import Page
from rungs.pdf.tree import Heading

LEAST_CONFIDENCE = 0.5
WORTH_EXPLAINING = 0.05
"""Nobody wonders why a line with a lower chance is no heading."""


class Survey(Struct):
    """A document's candidates, in reading order, with what is known of each."""

    candidates: list[Candidate]
    rows: list[Row]
    listed: list[Listed]
    typography: Typography
    locator: Locator


def survey(locator: Locator, contents: Contents, labels: list[PageLabel]) -> Survey:
    pages = locator.pages
    typography = Typography(pages)
    candidates = [
        candidate
        for page in pages
        for candidate in find_candidates(page, typography)
        if candidate.place.line not in contents.regions.get(page.number, ())
    ]
    listed = locate_entries(contents, [(each.wanted, each.place) for each in candidates], locator, labels)
    candidates = _with_listed(candidates, listed, pages, typography)
    starts = [0, *accumulate(len(page.lines) for page in pages)]
    running_heads = _running_heads(pages)
    for each in candidates:
        each.offset = starts[each.place.page - 1] + each.place.line
        each.in_running_head = 0 <= running_heads.get(each.wanted.title, -1) - each.place.page <= 2
    link_runs(candidates)
    contents_page = listed[0].entry.page if listed and 2 * listed[0].entry.page < len(pages) else 0
    return Survey(candidates, own_features(candidates, pages, typography, contents_page), listed, typography, locator)


def choose_headings(found: Survey, model: Model) -> list[Heading]:
    for candidate, chance in zip(found.candidates, model.chances(found.candidates, found.rows), strict=True):
        candidate.confidence = chance
        if WORTH_EXPLAINING <= chance < LEAST_CONFIDENCE:
            reason = f"its type, spacing and wording give it a chance of {chance:.2f}, under {LEAST_CONFIDENCE}"
            found.locator.pages[candidate.place.page - 1].decline(
                "heading", reason, candidate.first.box, candidate.text
            )
    likely = [each for each in found.candidates if each.confidence >= LEAST_CONFIDENCE]
    chosen = without_misleading(_without_title(_without_repeats(likely)), found.locator.pages)
    link_runs(chosen)
    levels = assign_levels(chosen, model.nesting)
    return [_heading(each, level, found) for each, level in zip(chosen, levels, strict=True)]


def _with_listed(
    candidates: list[Candidate], listed: list[Listed], pages: list[Page], typography: Typography
) -> list[Candidate]:
    """Mark the candidates that are listed. Where the contents page finds a heading on other lines, it knows better."""
    by_line = {(each.place.page, line): each for each in candidates for line in each.place.lines}
    paged = 2 * sum(bool(item.entry.label) for item in listed) > len(listed)
    for item in listed:
        if not (place := item.place) or (paged and not item.entry.label and _is_byline(place, pages, typography)):
            continue
        candidate = by_line.get((place.page, place.line))
        if not candidate or (candidate.place.lines != place.lines and not _is_labelled(candidate, place)):
            rivals = [rival for line in place.lines if (rival := by_line.get((place.page, line)))]
            if any(rival.is_listed for rival in rivals):
                continue
            if not (candidate := describe(pages[place.page - 1], place, typography)):
                continue
            for rival in rivals:
                for line in rival.place.lines:
                    by_line.pop((place.page, line), None)
            by_line.update(((place.page, line), candidate) for line in place.lines)
        candidate.listed_indent = item.entry.indent
    return [each for (_, line), each in sorted(by_line.items(), key=lambda item: item[0]) if line == each.place.line]


def _is_byline(place: Place, pages: list[Page], typography: Typography) -> bool:
    """A contents line with no page number is a part's title or an author's name. Only the first is set to stand out."""
    line = pages[place.page - 1].lines[place.line]
    return not line.bold and line.size < HEADING_SIZE * typography.body.size and not read_number(line.text)


def _is_labelled(candidate: Candidate, place: Place) -> bool:
    """Whether the candidate is the listed title with its number above it."""
    return candidate.number is not None and candidate.place.lines.stop == place.lines.stop


def _running_heads(pages: list[Page]) -> dict[str, int]:
    """The first page on which each title is a running head."""
    first: dict[str, int] = {}
    for page in pages:
        for line in page.furniture:
            first.setdefault(line.text.strip("0123456789 "), page.number)
    return {Wanted.of(text).title: page for text, page in reversed(first.items())}


def _without_repeats(headings: list[Candidate]) -> list[Candidate]:
    """A heading printed again at the top of its section's next pages starts nothing new."""
    latest: dict[Style, Candidate] = {}
    kept: list[Candidate] = []
    for each in headings:
        before = latest.get(each.style)
        latest[each.style] = each
        repeats = before and before.wanted == each.wanted and 0 < each.place.page - before.place.page <= 2
        is_open = not kept or kept[-1].style.size <= each.style.size
        if not (repeats and is_open and each.place.line == 0 and not each.is_listed):
            kept.append(each)
    return kept


def _without_title(headings: list[Candidate]) -> list[Candidate]:
    """The document's own title, in the largest type and met once, is not a chapter that all the others belong to."""
    styles = Counter(each.style for each in headings)
    for index, each in enumerate(headings):
        is_chapter = each.number or each.is_listed or each.wanted.title in STOCK_TITLES or styles[each.style] > 1
        if is_chapter or each.place.page > 1 or index == len(headings) - 1:
            sizes = [each.style.size for each in headings[index:]]
            return [each for each in headings[:index] if each.style.size <= max(sizes)] + headings[index:]
    return headings


def _heading(candidate: Candidate, level: int, found: Survey) -> Heading:
    place = candidate.place
    number = candidate.number
    apart = number is not None and number.end > len(candidate.first.text) and candidate.text[0] < HAN_START
    evidence = {
        "contents": candidate.is_listed,
        "style": candidate.style != found.typography.body or candidate.capitals,
        "number": candidate.has_parent or candidate.has_child or candidate.in_run,
        "tag": candidate.first.tag in HEADING_TAGS,
        "running-head": candidate.in_running_head,
        "stock-name": candidate.wanted.title in STOCK_TITLES,
    }
    return Heading(
        level,
        *split_title(found.locator.printed(place), candidate.in_run or candidate.has_child, apart),
        place.page,
        place.line,
        place.length,
        place.run_in,
        min(round(candidate.confidence, 2), 0.99),
        [name for name, holds in evidence.items() if holds] or ["spacing"],
    )
