"""Scans, image files, and PDFs whose text cannot be taken from a text layer."""

import io

import numpy as np
import pymupdf
from PIL import Image

WIDTH, HEIGHT = 360, 240
PROSE = [
    "The harbour master counted the boats each morning",
    "and wrote their names in a ledger beside the window.",
    "Several crews returned before the weather changed,",
    "while others waited behind the northern breakwater.",
]


def write(page, lines, top=70, left=30, size=11, font="tiro", **options):
    for row, line in enumerate(lines):
        page.insert_text((left, top + 1.3 * size * row), line, fontsize=size, fontname=font, **options)


def typeset(lines=PROSE, **options):
    """A born-digital document of one small page."""
    document = pymupdf.open()
    write(document.new_page(width=WIDTH, height=HEIGHT), lines, **options)
    return document


def photographed(document, number=0, dpi=200):
    pixmap = document[number].get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
    return Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)


def printed(lines=PROSE):
    return photographed(typeset(lines))


def photograph(width=600, height=400, seed=1):
    """Blotches at several scales, like foliage."""
    random = np.random.default_rng(seed)
    layers = [Image.fromarray(random.integers(0, 256, (side, side, 3), np.uint8)) for side in (6, 24, 90)]
    mixed = np.mean([np.asarray(layer.resize((width, height))) for layer in layers], axis=0)
    return Image.fromarray(np.clip(2.5 * mixed - 190, 0, 255).astype(np.uint8))


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def add_scan(document, image, dpi=200):
    page = document.new_page(width=72 * image.width / dpi, height=72 * image.height / dpi)
    page.insert_image(page.rect, stream=encoded(image))
    return page


def scanned(*images):
    document = pymupdf.open()
    for image in images:
        add_scan(document, image)
    return document


def outlined(lines=PROSE):
    """The letters are paths."""
    drawing = pymupdf.open(stream=typeset(lines)[0].get_svg_image(text_as_path=True).encode(), filetype="svg")
    return pymupdf.open(stream=drawing.convert_to_pdf())


def without_unicode_map(lines=PROSE):
    """An Identity-H font with neither /ToUnicode nor a cmap table."""
    document = pymupdf.open()
    page = document.new_page(width=WIDTH, height=HEIGHT)
    page.insert_font("embedded", fontbuffer=pymupdf.Font("tiro").buffer)
    write(page, lines, font="embedded")
    document.xref_set_key(page.get_fonts()[0][0], "ToUnicode", "null")
    return document


def with_shifted_unicode_map(lines=PROSE):
    """Each glyph claims to be the character 29 before it, as when glyph numbers are passed off as Unicode."""
    document = typeset(lines)
    mapping = document.get_new_xref()
    document.update_object(mapping, "<<>>")
    ranges = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <3e> <7e> <0021> endbfrange"
    document.update_stream(mapping, b"begincmap " + ranges + b" endcmap")
    document.xref_set_key(document[0].get_fonts()[0][0], "ToUnicode", f"{mapping} 0 R")
    return document


def saved(document, folder, name="document.pdf"):
    document.save(folder / name)
    return folder / name
