"""What TeX's bitmap fonts do not say: their size, where it is in printer dots, and whether they are typewriter."""

from collections import defaultdict

from rungs.pdf.measures import LEVEL
from rungs.pdf.text.fonts import MONO_FLAG
from rungs.pdf.text.lines import Raw
from rungs.pdf.text.tex_codes import is_nameless

TINY = 3.0
"""Points. No text is meant to be read at a smaller size."""
MISSTATED = 4
"""Letters so many times taller than their stated size show that size to mean nothing."""
FEWEST_LETTERS = 8
"""Different small ones, which cannot all be of one width by chance."""
SAME_WIDTH = 0.02
"""The share by which the letters of a typewriter font may seem to differ."""


def measure_bitmap_fonts(blocks: list[Raw]) -> bool:
    """Correct their spans in place. Says whether one had its size wrong, and was given its tallest word's height."""
    text_blocks = [block["lines"] for block in blocks if "lines" in block]
    leading = {(spans[0]["font"], spans[0]["size"]) for lines in text_blocks if lines and (spans := lines[0]["spans"])}
    if not any(size < TINY or is_nameless(font) for font, size in leading):
        return False
    by_font: dict[tuple[str, float], list[Raw]] = defaultdict(list)
    for span in [span for lines in text_blocks for line in lines if line["dir"][0] > LEVEL for span in line["spans"]]:
        by_font[span["font"], span["size"]].append(span)
    resized = False
    for (font, size), spans in by_font.items():
        if size < TINY and (height := max([span["bbox"][3] - span["bbox"][1] for span in spans])) > MISSTATED * size:
            resized = True
            for span in spans:
                span["size"] = height
        if is_nameless(font) and _has_one_width(spans):
            for span in spans:
                span["flags"] |= MONO_FLAG
    return resized


def _has_one_width(spans: list[Raw]) -> bool:
    words = [
        span for span in spans if span["text"].isascii() and span["text"].isprintable() and " " not in span["text"]
    ]
    if len({letter for span in words for letter in span["text"] if letter.islower()}) < FEWEST_LETTERS:
        return False
    widths = [(span["bbox"][2] - span["bbox"][0]) / len(span["text"]) for span in words if span["text"]]
    return len(widths) > 2 and bool(max(widths) < (1 + SAME_WIDTH) * min(widths))
