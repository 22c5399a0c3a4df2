"""A deck's accessibility findings, read without keeping anything."""

from pathlib import Path
from tempfile import TemporaryDirectory

from rungs import routing
from rungs.facts import Deck
from rungs.limits import Limits
from rungs.refusal import RefusalError
from rungs.request import Options, Request


def audit(path: Path, limits: Limits) -> tuple[Deck, list[str]]:
    """The deck's facts, and where it could not be read."""
    with TemporaryDirectory() as scratch:
        request = Request(path, Path(scratch), Options(image_files=False), limits)
        route = routing.route(request)
        reading = routing.read(request, route) if route.rung in ("pptx", "ppt", "odp") else None
    if reading is None or not isinstance(reading.facts, Deck):
        raise RefusalError("it is not a deck; give a PPTX, PPT or ODP file")
    return reading.facts, [f"{unread.where}: {unread.why}" for unread in reading.unread]
