"""What a deck's file can say about its accessibility, check by check. Nothing supports weighing them into a score."""

from typing import Any, get_args

from rungs.document.characters import one_line
from rungs.office.ledger import Ledger
from rungs.office.pictures import Verdict, alt_verdict
from rungs.slides.slide import DeckContent, SlideContent

Check = dict[str, Any]


def checks(deck: DeckContent, ledger: Ledger) -> dict[str, Check]:
    numbered = list(enumerate(deck.slides, 1))
    untitled = [number for number, slide in numbered if not slide.title]
    return {
        "slide-titles": {
            "criterion": "WCAG 2.4.6 Headings and Labels",
            "pass": len(numbered) - len(untitled),
            "fail": len(untitled),
            "failing_slides": untitled,
        },
        "alt-text": _alt_text(numbered, ledger),
        "language": _language(deck),
        "document-title": {
            "criterion": "WCAG 2.4.2 Page Titled",
            "title": deck.docinfo.get("Title"),
            "pass": deck.title() is not None,
        },
        "speaker-notes": {
            "criterion": "Informative: notes can carry what a slide only shows",
            "slides_with_notes": [number for number, slide in numbered if slide.notes],
        },
        "hidden-slides": {"slides": [number for number, slide in numbered if slide.hidden]},
        "reading-order": _undetermined("the file stores an order of shapes, but not whether that order makes sense")
        | {"loose_text_shapes": sum(shape.loose for slide in deck.slides for shape in slide.shapes)},
        "images-of-text": _undetermined("only looking at a picture tells whether it shows text"),
        "contrast": _undetermined("it depends on the slide as drawn, with its theme, fills and pictures"),
    }


def _undetermined(why: str) -> Check:
    return {"state": "undetermined", "why": why}


def _alt_text(numbered: list[tuple[int, SlideContent]], ledger: Ledger) -> Check:
    judged = [
        {"slide": number, "media": picture.name, "verdict": alt_verdict(picture), "alt": one_line(picture.alt)}
        for number, slide in numbered
        for picture in (ledger.media(figure) for figure, _ in slide.figures())
    ]
    return {
        "criterion": "WCAG 1.1.1 Non-text Content",
        "pictures": len(judged),
        **{verdict: sum(entry["verdict"] == verdict for entry in judged) for verdict in get_args(Verdict)},
        "failing": [entry for entry in judged if entry["verdict"] not in ("ok", "decorative")],
    }


def _language(deck: DeckContent) -> Check:
    languages = sorted(deck.run_languages or filter(None, [deck.default_language]))
    return {
        "criterion": "WCAG 3.1.1 Language of Page",
        "languages": languages,
        "scope": "per-run" if deck.run_languages else "default-style" if languages else "none",
        "pass": bool(languages),
    }
