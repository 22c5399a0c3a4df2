"""Join each group's lines into a block, noting where in its text each line starts."""

from itertools import pairwise

from rungs.document.blocks import AnyBlock, Caption, Code, Footnote, Formula, ListItem, Paragraph
from rungs.document.marking import plain, unmarked
from rungs.pdf.layout.choices import answer_signs, offers_choices
from rungs.pdf.lines.addresses import has_address
from rungs.pdf.lines.hyphens import Spelling
from rungs.pdf.lines.rows import DROP_CAP
from rungs.pdf.lines.wrapping import wrapped
from rungs.pdf.page import Line
from rungs.pdf.prose.group import Group, Inset, Part

ONE_LETTER_WORDS = "AIOEYÀÈÉВИКОСУЯ"
DEEPEST_INDENT = 60
"""Characters. Anything further in is a comment in the margin, not nested code."""
NEW_LIST_EM = 6
"""An item this much further in than the one before is in another column."""
NESTING_EM = 0.8
"""A nested item is indented by at least this; less is the ragged edge of 9. above 10."""
BLANK_LINE_PITCH = 1.7
"""Times a listing's usual step from line to line, above which a line was left blank."""
LEAST_CODE_PITCH_EM = 0.8
"""A smaller step lies between pieces of one line of code, not between two lines."""


def build_blocks(parts: list[Part], spelling: Spelling) -> list[AnyBlock]:
    items = [part for part in parts if isinstance(part, Group) and part.kind == "item"]
    _keep_minus_signs(items)
    signs = answer_signs([item.marker for item in items]) + "*"
    margins: list[float] = []
    blocks = []
    for part in parts:
        if isinstance(part, Inset):
            blocks.append(part.block)
        elif part.kind == "item":
            depth = _depth(part.lines[0], margins)
            blocks.append(ListItem(_joined(part, spelling), depth, _marker(part, signs), origins=part.origins))
        else:
            margins.clear()
            blocks.append(_block(part, spelling))
    return blocks


def _block(group: Group, spelling: Spelling) -> AnyBlock:
    match group.kind:
        case "code":
            return Code(_placed(group, _listing(group.lines)), origins=group.origins)
        case "formula":
            return Formula(unmarked(group.lines[0].text), origins=group.origins)
        case "note":
            return Footnote(_joined(group, spelling), group.label, origins=group.origins)
        case "caption":
            return Caption(_joined(group, spelling), origins=group.origins)
    return Paragraph(_joined(group, spelling), origins=group.origins)


def _placed(group: Group, texts: list[str]) -> str:
    """`texts` has one for each line, ending in whatever parts it from the next."""
    offset = 0
    for origin, text in zip(group.origins, texts, strict=True):
        origin.offset = offset
        offset += len(text)
    return "".join(texts)


def _keep_minus_signs(items: list[Group]) -> None:
    """A lone -5 is a negative number, not a list item."""
    dashed = [item for item in items if item.marker[0] in "-–"]
    if len(dashed) == 1 and dashed[0].lines[0].text[len(dashed[0].marker) :][:1].isdecimal():
        dashed[0].kind, dashed[0].marker = "prose", ""


def _depth(line: Line, margins: list[float]) -> int:
    """How deep a list item is nested. `margins` holds where the markers of the items around it stand."""
    if margins and line.x0 > margins[-1] + NEW_LIST_EM * line.size:
        margins.clear()
    while margins and line.x0 < margins[-1] + NESTING_EM * line.size:
        margins.pop()
    margins.append(line.x0)
    return len(margins) - 1


def _joined(group: Group, spelling: Spelling) -> str:
    texts = [line.text for line in group.lines]
    texts[0] = texts[0][len(group.marker) :] or " "
    if _opens_with_a_word_as_drop_cap(group.lines[0], spelling):
        texts[0] = f"{texts[0][0]} {texts[0][1:]}"
    texts = [" ".join(text.split()) or text if "  " in text else text for text in texts]
    cites, begun = has_address("".join(texts)), ""
    for index in range(1, len(texts)):
        above = texts[index - 1]
        if index in group.breaks:
            texts[index - 1] = above.replace("\xad", "-") + "\n"
            begun = ""
        elif cites:
            # An address can fill whole lines, so each is judged with the start of its first word.
            joined = wrapped(begun + above, texts[index], spelling)
            texts[index - 1], begun = joined[len(begun) :], joined[joined.rfind(" ") + 1 :]
        elif "a" <= above[-1] <= "z" or above[-1] == ",":
            texts[index - 1] = above + " "
        else:
            texts[index - 1] = wrapped(above, texts[index], spelling)
    texts[-1] = texts[-1].rstrip().replace("\xad", "-")
    return _placed(group, texts)


def _opens_with_a_word_as_drop_cap(line: Line, spelling: Spelling) -> bool:
    if len(line.spans) < 2 or line.spans[0].size < DROP_CAP * line.size or len(line.spans[0].text) != 1:
        return False
    return line.text[0] in ONE_LETTER_WORDS and spelling.are_two_words(line.text.partition(" ")[0])


def _marker(item: Group, signs: str) -> str:
    """A printed bullet is just a bullet, unless it is among the `signs` that have a meaning."""
    marker = item.marker.strip()
    return "-" if len(marker) == 1 and marker not in signs and not offers_choices(item.lines[0].text) else marker


def _listing(lines: list[Line]) -> list[str]:
    """Code keeps its indentation and its blank lines."""
    left = min([line.x0 for line in lines])
    widest = max(lines, key=lambda line: len(line.text))
    column = max((widest.x1 - widest.x0) / len(widest.text), 1.0)
    texts = [" " * min(round((line.x0 - left) / column), DEEPEST_INDENT) + plain(line.text) + "\n" for line in lines]
    steps = [below.y1 - above.y1 for above, below in pairwise(lines)]
    pitch = min([step for step in steps if step > widest.size * LEAST_CODE_PITCH_EM], default=0.0)
    for index, step in enumerate(steps):
        if step > BLANK_LINE_PITCH * pitch > 0:
            texts[index] += "\n"
    texts[-1] = texts[-1].rstrip()
    return texts
