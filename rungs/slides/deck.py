"""A deck's Reading: a section for each slide, with its text, speaker notes and pictures."""

from typing import Literal

from rungs.document.blocks import (
    AnyBlock,
    Heading,
    Origin,
)
from rungs.document.characters import one_line
from rungs.facts import Deck
from rungs.office.blocks import Blocks, arranged, body, endmatter
from rungs.office.ledger import Ledger
from rungs.reading import Box, Reading, Section, Slide
from rungs.refusal import RefusalError
from rungs.slides.accessibility import checks
from rungs.slides.order import reading_order
from rungs.slides.slide import DeckContent, SlideContent

_DIVISION = (
    'One section for each slide, titled by its title placeholder or else "Slide N". Shapes are read down each column. '
    "Text on a master or layout stands once, on the first slide that shows it."
)


def reading(kind: Literal["pptx", "odp"], deck: DeckContent, ledger: Ledger) -> Reading:
    if not deck.slides:
        raise RefusalError("it has no slides; if it is a template, ingest a deck made from it")
    numbered = list(enumerate(deck.slides, 1))
    placed = [
        (picture, number, _coverage(box, deck.size)) for number, slide in numbered for picture, box in slide.figures()
    ]
    for slide in deck.slides:
        slide.shapes = reading_order(slide.shapes)
    _show_template_text(deck)
    return Reading(
        Deck(kind, checks(deck, ledger), deck.docinfo),
        [_section(number, slide) for number, slide in numbered],
        title=deck.title(),
        language=next(iter(deck.run_languages)) if len(deck.run_languages) == 1 else deck.default_language,
        note=ledger.note(_DIVISION),
        images=ledger.images(placed),
        unread=ledger.unread,
        doubts=ledger.doubts,
    )


def docinfo(metadata: dict[str, str], **keys: str) -> dict[str, str]:
    """The stated ones of a format's properties, under the names that a PDF gives them."""
    return {field: stated for field, key in keys.items() if (stated := one_line(metadata.get(key, "")))}


def _show_template_text(deck: DeckContent) -> None:
    """Once each, and not the palettes and instructions that designers park beside the slide."""
    shown = set()
    for slide in deck.slides:
        for shape in slide.template_shapes:
            if (text := repr(body(shape.blocks))) not in shown and _coverage(shape.box, deck.size) != 0:
                shown.add(text)
                slide.shapes.append(shape)


def _blocks(slide: SlideContent) -> Blocks:
    return [block for shape in slide.shapes for block in shape.blocks]


def _section(number: int, slide: SlideContent) -> Section:
    pieces = [(body(shape.blocks), shape.box) for shape in slide.shapes]
    pieces.append((endmatter(_blocks(slide)), None))
    if notes := arranged(slide.notes):
        pieces.append(([Heading("Speaker notes"), *notes], None))
    blocks: list[AnyBlock] = []
    for own, box in pieces:
        for block in own:
            block.origins = [Origin(0, number, box=box)]
        blocks += own
    return Section(
        slide.title or f"Slide {number}",
        blocks,
        Slide(number, bool(slide.title), slide.hidden),
        unit="slide",
        number=str(number),
        title_origins=[Origin(0, number, box=slide.title_box)] if slide.title else [],
    )


def _coverage(box: Box | None, size: tuple[float, float]) -> float | None:
    width, height = size
    if box is None or width <= 0 or height <= 0:
        return None
    across, down = min(box[2], width) - max(box[0], 0), min(box[3], height) - max(box[1], 0)
    return round(max(across, 0) * max(down, 0) / (width * height), 4)
