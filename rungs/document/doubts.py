"""Which text a doubt touches."""

from collections import defaultdict
from collections.abc import Iterable

from rungs.document.blocks import AnyBlock, Doubt, Origin

GRAZE = 2.0
"""Points. The boxes of neighbouring lines overlap by about this much, so less is no touch."""


def flagged(flag: str, text: str = "") -> str:
    """The short mark on content that would read as something that it is not: [formula not read: x 2]."""
    return f"[{flag}: {text}]" if text else f"[{flag}]"


def touches(doubt: Doubt, origin: Origin) -> bool:
    if doubt.page is not None and origin.page is not None and doubt.page != origin.page:
        return False
    if doubt.box is None or origin.box is None:
        return True
    (x0, y0, x1, y1), (left, top, right, bottom) = doubt.box, origin.box
    return x0 <= right and left <= x1 and min(y1, bottom) - max(y0, top) >= min(GRAZE, y1 - y0)


def doubts_on(block: AnyBlock, start: int = 0, end: int | None = None) -> list[Doubt]:
    """Those of a block's doubts that touch the lines on which `block.text[start:end]` is printed."""
    if not (block.doubts and block.origins):
        return block.doubts
    ends = [*[origin.offset for origin in block.origins[1:]], len(block.text) + 1]
    lines = [
        origin
        for origin, stop in zip(block.origins, ends, strict=True)
        if stop > start and (end is None or origin.offset < max(end, start + 1))
    ]
    return [doubt for doubt in block.doubts if any(touches(doubt, origin) for origin in lines)]


def attach(doubts: Iterable[Doubt], blocks: Iterable[AnyBlock]) -> None:
    """Give each block the doubts that lie on it."""
    by_page: dict[int | None, list[Doubt]] = defaultdict(list)
    for doubt in doubts:
        if doubt.page is not None:
            by_page[doubt.page].append(doubt)
    for block in blocks if by_page else ():
        lying = [doubt for at in block.origins for doubt in by_page.get(at.page, ()) if touches(doubt, at)]
        if lying:
            block.doubts = list(dict.fromkeys(block.doubts + lying))
