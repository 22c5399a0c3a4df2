"""What the opening pages print that looks like a title, most likely first."""

import re
from collections import Counter
from itertools import pairwise

from msgspec import Struct

from rungs.document.marking import plain
from rungs.pdf.measures import AS_LARGE, SHORT_WORD
from rungs.pdf.page import Line, Page
from rungs.pdf.title.wording import PART_OF_ANY_DOCUMENT, words

OPENING = 4
"""A cover may be a picture, and be followed by a blank page and a half title."""
STANDS_OUT = 1.12
"""Times the size of the body. Smaller type is a title only if it is bold or in capitals, near the top."""
SAME_SIZE = 0.08
SUBTITLE = 0.6
"""Times the size of the title, at most. Larger type is more of the title itself."""
RIVAL = 0.5
"""The share of the best score that another candidate needs."""
MOST_WORDS, FEW_WORDS = 35, 3
TOP_SHARE = 1 / 3
"""Of the page's height. A title in the body's size stands within this."""
COVER_LINES = 30
FULL_PAGE = 1200
"""Characters. A first page with so many is no cover, so the pages after it hold no title."""
LETTER_SHARE = 0.4
"""Of a title's characters. With fewer letters it is a date, a code or a number."""
MOST_LEAD_IN_LINES = 3
"""A longer block that ends in a colon is a sentence which introduces a list."""
POSTER_SIZE = 3
"""Times the size of the body. A lone word so large is more of the title, not a subtitle."""

_MASTHEAD = re.compile(
    r"\b(?:journal|proceedings|transactions|zeitschrift|revista|revue|university|universität|université|press)\b"
    r"|\b(?:vol\.|volume \d|issn|isbn|department of|ministry of|district court)"
    r"|^(?:by|prepared|edited|annexe?|appendix)\b",
    re.I,
)
_NOT_A_TITLE = re.compile(
    r"arxiv:|https?://|www\.|@|\ufffd|\.{4}|©|^•|^(?:\w ){4}|^\d+(?:\.\d+)*\.? \D|^(?:dear|to whom)\b", re.I
)
_UNFINISHED = re.compile(r"(?:[:–—&,-]|\b(?:of|on|in|for|to|and|the|an?|with|de|des|du|et|und|der|für|von))$", re.I)
_BYLINE = re.compile(
    r"^by\b|\b[A-Z]\. [A-Z][a-z]|^[A-Z][a-z]+ [B-HJ-Z] [A-Z][a-z]+(?:,|$)"
    r"|^(?:[A-Z]\w+ [A-Z]\w+,? (?:and )?){2,}[A-Z]\w+ [A-Z]\w+$"
)
_DATE = re.compile(r"(?:\w+ \d\d?,|\d\d?\.? \w+) \d{4}")
_CONTINUES = re.compile(r"(?:of|on|in|for|to|and|with)\b", re.I)
_SUBJECT = re.compile(r"(?:subject|re|betreff|objet|asunto)\s*:\s*(.*)", re.I)
_FOOTNOTE_MARK = re.compile(r"[*∗†‡⋆]+$|(?<=[a-z]{3})[¹²³]$")
_CITATION = re.compile(r"(?:citation|cite (?:this|as))\b[^“\"]{0,150}[“\"]([^”\"]{10,250})[”\"]", re.I)
_REGISTRANT = re.compile(r"\(?exact name of (?:the )?registrant", re.I)
_FORM = re.compile(r"form\s+(\w{1,2}-\w{1,2}(?:/A)?)$", re.I)
_PERIOD = re.compile(r"(?:year|period) ended:?\s+(\w+ \d+\s?, \d{4})", re.I)


class Printed(Struct):
    text: str
    page: int
    size: float
    basis: str
    score: float = 0
    is_clear: bool = True
    """Clear enough to contradict the file's own properties."""


def printed_titles(pages: list[Page]) -> list[Printed]:
    body = _body_size(pages[: 3 * OPENING])
    for page in pages[:OPENING]:
        lines = sorted((line for line in page.lines if line.upright), key=lambda line: (round(line.y1), line.x0))
        if found := _filing(lines, page) or _subject(lines, page) or _displayed(lines, page, body):
            return found
        if found := _cited(lines, page) or _centred(lines, page):
            return found
        if sum(len(line.text) for line in lines) > FULL_PAGE:
            break
    return []


def _body_size(pages: list[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    return sizes.most_common(1)[0][0] if sizes else 0


def _filing(lines: list[Line], page: Page) -> list[Printed]:
    """The covers of all filings with the SEC are alike but for the company, the form and the period."""
    texts = [plain(line.text) for line in lines[:COVER_LINES]]
    form = next((match for text in texts if (match := _FORM.match(text))), None)
    if not form or "exchange commission" not in " ".join(texts).lower():
        return []
    after = [line for line in lines[texts.index(form.string) + 1 : COVER_LINES] if any(map(str.isalpha, line.text))]
    labelled = (name for name, label in pairwise(after) if _REGISTRANT.match(label.text))
    if not (company := next(labelled, None) or max(after, key=lambda line: line.size, default=None)):
        return []
    period = _PERIOD.search(" ".join(texts))
    text = f"{plain(company.text)}, Form {form[1].upper()}" + (f", {period[1]}" if period else "")
    return [Printed(text, page.number, company.size, "the company, form and period on its cover")]


def _subject(lines: list[Line], page: Page) -> list[Printed]:
    """Of a letter or memorandum."""
    for index, line in enumerate(lines):
        if line.y0 < page.height / 2 and (match := _SUBJECT.match(line.text)):
            rest = _blocks(lines[index + (not match[1]) :][:3])
            text = _text(rest[0]) if rest else ""
            if len(words(text := _SUBJECT.sub(r"\1", text, 1) if match[1] else text)) > 1:
                return [Printed(text, page.number, line.size, "its subject line")]
    return []


def _cited(lines: list[Line], page: Page) -> list[Printed]:
    """Where the title itself is a picture."""
    match = _CITATION.search(" ".join(plain(line.text) for line in lines))
    return (
        [Printed(match[1].strip(" ,."), page.number, 0, "the citation that it recommends", 0, False)] if match else []
    )


def _centred(lines: list[Line], page: Page) -> list[Printed]:
    """As in a typescript, which has only one size of type."""
    left, right = min((line.x0 for line in lines), default=0), max((line.x1 for line in lines), default=0)
    inset = [line for line in lines if line.y0 < page.height / 2 and line.x0 - left > 2 * line.size]
    blocks = _blocks([line for line in inset if abs((line.x0 - left) - (right - line.x1)) < 2 * line.size])
    titles = [block for block in blocks if _score(block, page) and len(words(_text(block))) > 1]
    return [
        Printed(_text(block), page.number, block[0].size, "the first centred line", 0, False) for block in titles[:1]
    ]


def _displayed(lines: list[Line], page: Page, body: float) -> list[Printed]:
    blocks = _blocks([line for line in lines if _stands_out(line, page, body)])
    found = []
    for index, block in enumerate(blocks):
        if score := _score(block, page):
            text = _with_neighbours(blocks, index, body)
            is_clear = block[0].size >= STANDS_OUT * body or (page.number == 1 and block[0].bold)
            found.append(Printed(text, page.number, block[0].size, "the most prominent type", score, is_clear))
    found.sort(key=lambda title: -title.score)
    return [title for title in found if title.score >= RIVAL * found[0].score]


def _stands_out(line: Line, page: Page, body: float) -> bool:
    if line.size >= STANDS_OUT * body:
        return True
    return (
        line.size >= AS_LARGE * body
        and line.y0 < TOP_SHARE * page.height
        and (line.bold or (line.text.isupper() and " " in line.text))
    )


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """Lines of one size that follow each other closely."""
    blocks: list[list[Line]] = []
    for line in lines:
        for block in reversed(blocks[-4:]):
            last = block[-1]
            if abs(line.size - last.size) <= SAME_SIZE * last.size and line.bold == last.bold and _is_next(last, line):
                block.append(line)
                break
        else:
            blocks.append([line])
    return blocks


def _is_next(last: Line, line: Line, reach: float = 0.9) -> bool:
    size = max(last.size, line.size)
    return line.y0 - last.y1 < reach * size and line.x0 < last.x1 + size and line.x1 > last.x0 - size


def _score(block: list[Line], page: Page) -> float:
    text = _text(block)
    count, letters = len(text.split()), sum(map(str.isalpha, text))
    if letters < max(SHORT_WORD, LETTER_SHARE * len(text)) or count > MOST_WORDS:
        return 0
    if (
        _NOT_A_TITLE.search(text)
        or PART_OF_ANY_DOCUMENT.fullmatch(text)
        or (text.endswith(":") and len(block) > MOST_LEAD_IN_LINES)
    ):
        return 0
    score = block[0].size * (1 - 0.25 * block[0].y0 / page.height) * (1.05 if block[0].bold else 1)
    # A word or two in the largest type is as often a logo or a name.
    score *= min(1.0, 0.6 + 0.1 * len(words(text)))
    return score * (0.5 if _MASTHEAD.search(text) else 1)


def _with_neighbours(blocks: list[list[Line]], index: int, body: float) -> str:
    """A cover may set one title in several sizes, and a short title says little without its subtitle."""
    block = blocks[index]
    text, first, last = _text(block), block[0], block[-1]

    def is_part(other: list[Line]) -> bool:
        wording = _text(other)
        is_plain = not (
            _NOT_A_TITLE.search(wording) or PART_OF_ANY_DOCUMENT.fullmatch(wording) or _BYLINE.search(wording)
        )
        is_signed = len(other) > 1 and _DATE.fullmatch(other[-1].text)  # LaTeX sets authors and date in one size.
        return (
            is_plain and not is_signed and other[0].size > STANDS_OUT * body and len(wording.split()) < MOST_WORDS / 2
        )

    for before in reversed(blocks[:index]):
        if not (is_part(before) and _is_next(before[-1], first)):
            break
        is_one_phrase = bool(_UNFINISHED.search(_text(before)) or _CONTINUES.match(text))
        if not is_one_phrase and len(words(text)) >= FEW_WORDS:
            break
        is_series = not is_one_phrase and before[0].size < SUBTITLE * first.size
        text, first = f"{_text(before)}{':' if is_series else ''} {text}", before[0]
    for after in blocks[index + 1 :]:
        if not (is_part(after) and _is_next(last, after[0], 1.5)):
            break
        is_one_phrase = bool(_UNFINISHED.search(text) or _CONTINUES.match(_text(after)))
        is_one_phrase = is_one_phrase or (len(words(_text(after))) == 1 and after[0].size > POSTER_SIZE * body)
        if not is_one_phrase and len(words(text)) > FEW_WORDS:
            break
        is_subtitle = not is_one_phrase and after[0].size < SUBTITLE * last.size
        text, last = f"{text}{':' if is_subtitle and text[-1].isalnum() else ''} {_text(after)}", after[-1]
    return text


def _text(block: list[Line]) -> str:
    text = ""
    for line in block:
        more = _FOOTNOTE_MARK.sub("", plain(line.text)).strip()
        if re.search(r"[^\W\d]-$", text) and more[:1].isalpha():
            # In a title with capital initials, a capital after the hyphen begins a word of a compound.
            text = (text[:-1] if more[:2].isupper() == text[-3:].isupper() and not more[:2].istitle() else text) + more
        else:
            text += more if not text or min(text[-1], more[:1]) >= "\u3000" else f" {more}"
    return " ".join(text.split())
