"""Old TeX papers use bitmap fonts measured in printer dots, to which MuPDF gives sizes such as 0.12 points."""

from collections import defaultdict

from rungs.pdf.measures import LEVEL
from rungs.pdf.text.lines import Raw

TINY = 3.0
"""Points. No text is meant to be read at a smaller size."""
MISSTATED = 4
"""Letters so many times taller than their stated size show that size to mean nothing."""


def resize_bitmap_fonts(blocks: list[Raw]) -> bool:
    """Give each such font, in place, the height of its tallest word. Says whether there was one."""
    text_blocks = [block["lines"] for block in blocks if "lines" in block]
    if not any(spans[0]["size"] < TINY for lines in text_blocks if lines and (spans := lines[0]["spans"])):
        return False
    by_font: dict[tuple[str, float], list[Raw]] = defaultdict(list)
    for span in [span for lines in text_blocks for line in lines if line["dir"][0] > LEVEL for span in line["spans"]]:
        if span["size"] < TINY:
            by_font[span["font"], span["size"]].append(span)
    resized = False
    for (_, size), spans in by_font.items():
        if (height := max([span["bbox"][3] - span["bbox"][1] for span in spans])) > MISSTATED * size:
            resized = True
            for span in spans:
                span["size"] = height
    return resized
