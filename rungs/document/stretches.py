"""Read a long text a stretch at a time. All its blocks at once would take fifteen times its size."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec.structs import replace

from rungs.document.blocks import AnyBlock, Code, ListItem, Origin, Table
from rungs.document.reader import read_markdown

STRETCH = 500_000
"""Characters. Almost every section is shorter, and is read whole."""

_OFFSET = attrgetter("offset")


def read_stretches(text: str, origins: Sequence[Origin], size: int = STRETCH) -> Iterator[list[AnyBlock]]:
    """The blocks of `read_markdown`, except that one longer than `size` comes as several."""
    placed = [origin for origin in origins if origin.offset >= 0]
    start, opening = 0, ""
    while start < len(text):
        end, shift = _cut(text, start + size, size), start - len(opening)
        piece = opening + text[start:end]
        blocks = read_markdown(piece, _moved(placed, text, start, end, shift))
        resume, opening = end, ""
        if end < len(text) and blocks:
            # The last block may go on, so it is read again with the next stretch, if that leaves anything.
            last = max((index for index, block in enumerate(blocks) if _stands_alone(block)), default=0)
            line = piece.rfind("\n", 0, (blocks[last].span or (0, 0))[0]) + 1
            if last and line + shift > start:
                blocks, resume = blocks[:last], line + shift
            else:
                opening = _opening(blocks[-1], piece[line:])
        for block in blocks:
            block.span = block.span and (max(block.span[0] + shift, start), block.span[1] + shift)
        yield blocks
        start = resume


def _cut(text: str, earliest: int, within: int) -> int:
    ends = (text.find(separator, earliest, earliest + within) + 1 for separator in "\n ")
    return next(filter(None, ends), min(earliest + within, len(text)))


def _stands_alone(block: AnyBlock) -> bool:
    return not isinstance(block, ListItem) or bool(block.marker and not block.depth)


def _opening(block: AnyBlock, source: str) -> str:
    """The fence or header that makes the rest of a block read as its start did."""
    is_fenced = isinstance(block, Code) and source.startswith(("```", "~~~"))
    lines = 2 if isinstance(block, Table) else int(is_fenced)
    is_open = not source.endswith(("\n\n", "\n```\n", "\n~~~\n"))
    return "".join(f"{line}\n" for line in source.split("\n", lines)[:lines]) if is_open else ""


def _moved(placed: list[Origin], text: str, start: int, end: int, shift: int) -> list[Origin]:
    """Those of the stretch. The one that it starts within is moved up in `placed` too, so lines are counted once."""
    first = bisect_right(placed, start, key=_OFFSET) - 1
    if first >= 0:
        origin = placed[first]
        counts_on = origin.line is not None and origin.box is None
        line = (origin.line or 0) + text.count("\n", origin.offset, start) if counts_on else origin.line
        placed[first] = replace(origin, offset=start, line=line)
    own = placed[max(first, 0) : bisect_left(placed, end, key=_OFFSET)]
    return [replace(origin, offset=origin.offset - shift) for origin in own]
