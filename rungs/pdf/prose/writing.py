"""Blocks as Markdown, with the place in the text at which each line starts."""

from itertools import pairwise

from rungs import markdown
from rungs.pdf.layout.choices import answer_signs, offers_choices
from rungs.pdf.page import Line
from rungs.pdf.prose.addresses import has_address
from rungs.pdf.prose.block import Block
from rungs.pdf.prose.footnotes import label_of
from rungs.pdf.prose.hyphens import Spelling
from rungs.pdf.prose.wrapping import wrapped
from rungs.reading import Origin

_MAY_START_MARKUP = "#>|`~-=_*"
_MAX_INDENT = 60


def write(blocks: list[Block], spelling: Spelling) -> tuple[str, list[Origin]]:
    pieces: list[str] = []
    origins: list[Origin] = []
    offset, margins = 0, list[float]()
    _keep_minus_signs(blocks)
    signs = answer_signs(blocks) + "*"
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        texts = _texts(block, _depth(block, margins), signs, spelling)
        if following:
            texts[-1] += "\n" if block.kind == following.kind == "item" else "\n\n"
        for origin, text in zip(block.origins, texts, strict=True):
            origin.offset = offset
            offset += len(text)
        pieces += texts
        origins += block.origins
    return "".join(pieces), origins


def _keep_minus_signs(blocks: list[Block]) -> None:
    """A dash before a number is a bullet only if it has fellows."""
    dashed = [block for block in blocks if block.kind == "item" and block.marker[0] in "-–"]
    if len(dashed) == 1 and dashed[0].lines[0].text[len(dashed[0].marker) :][:1].isdecimal():
        dashed[0].kind, dashed[0].marker = "prose", ""


def _depth(block: Block, margins: list[float]) -> int:
    """How deep a list item is nested. `margins` holds where the markers of the items around it stand."""
    line = block.lines[0]
    if block.kind != "item" or (margins and line.x0 > margins[-1] + 6 * line.size):
        margins.clear()
    if block.kind != "item":
        return 0
    while margins and line.x0 < margins[-1] + 0.8 * line.size:
        margins.pop()
    margins.append(line.x0)
    return len(margins) - 1


def _texts(block: Block, depth: int, signs: str, spelling: Spelling) -> list[str]:
    """One for each line, ending in whatever parts it from the next."""
    if block.kind == "code":
        return _listing(block.lines)
    texts = [line.text for line in block.lines]
    if block.kind in ("table", "aside"):
        return [*[text + "\n" for text in texts[:-1]], texts[-1]]
    lead = _lead(block, depth, signs)
    texts[0] = texts[0][len(block.marker) :] or " "
    for index in (0, *block.breaks):
        if texts[index][0] in _MAY_START_MARKUP:
            texts[index] = markdown.paragraph(texts[index])
    texts = [" ".join(text.split()) or text if "  " in text else text for text in texts]
    cites, begun = has_address("".join(texts)), ""
    for index in range(1, len(texts)):
        above = texts[index - 1]
        if index in block.breaks:
            texts[index - 1] = above.replace("\xad", "-") + "\n" + "    " * (depth + 1) * bool(lead)
            begun = ""
        elif cites:
            # An address can fill whole lines, so each is judged with the start of its first word.
            joined = wrapped(begun + above, texts[index], spelling)
            texts[index - 1], begun = joined[len(begun) :], joined[joined.rfind(" ") + 1 :]
        elif "a" <= above[-1] <= "z" or above[-1] == ",":
            texts[index - 1] = above + " "
        else:
            texts[index - 1] = wrapped(above, texts[index], spelling)
    texts[0] = lead + texts[0]
    texts[-1] = texts[-1].rstrip().replace("\xad", "-")
    return texts


def _lead(block: Block, depth: int, signs: str) -> str:
    """Markdown's bullet takes the place of the printed one, unless that is among the `signs` that have a meaning."""
    if block.kind == "note":
        return f"[^{label_of(block.marker)}]: "
    if block.kind != "item":
        return ""
    marker, indent = block.marker.strip(), "    " * depth
    if len(marker) == 1 and marker not in signs and not offers_choices(block.lines[0].text):
        return f"{indent}- "
    return f"{indent}{marker} " if marker[0].isdigit() or marker == "*" else f"{indent}- {marker} "


def _listing(lines: list[Line]) -> list[str]:
    """Code keeps its indentation and its blank lines."""
    left = min([line.x0 for line in lines])
    widest = max(lines, key=lambda line: len(line.text))
    column = max((widest.x1 - widest.x0) / len(widest.text), 1.0)
    texts = [" " * min(round((line.x0 - left) / column), _MAX_INDENT) + line.text + "\n" for line in lines]
    steps = [below.y1 - above.y1 for above, below in pairwise(lines)]
    pitch = min([step for step in steps if step > widest.size * 0.8], default=0.0)
    for index, step in enumerate(steps):
        if step > 1.7 * pitch > 0:
            texts[index] += "\n"
    fence = markdown.fence("".join(texts))
    texts[0] = f"{fence}\n{texts[0]}"
    texts[-1] += fence
    return texts
