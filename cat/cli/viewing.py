"""What a person is shown while deciding: wrapped text, and pictures in the terminal or a viewer."""

import io
import logging
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cat.cli.terminal import tell
from cat.errors import CatError
from cat.files import shown

if TYPE_CHECKING:
    from cat.api.reviewer import PictureRef, Reviewer

OPENER_SECONDS = 1
"""An opener that has no display fails at once. One that is still running is showing the picture."""
WIDEST = 100
FEWEST_ROWS = 8
"""Under this a picture says nothing, so the heading may scroll off instead."""
CELL = (10, 20)
"""Pixels that are drawn for each character. The terminal's own may differ; the picture is scaled to fit."""


def wrapped(text: str, indent: str, lines: int | None = None) -> list[str]:
    """Every line is indented, so that nothing in a draft or a document can pass for a number or a key."""
    width = max(min(shutil.get_terminal_size().columns, WIDEST) - len(indent) - 1, 20)
    parts = (textwrap.wrap(one, width, max_lines=lines, placeholder="…") for one in text.splitlines())
    return [indent + line for part in parts for line in part]


def labelled(label: str, text: str, lines: int | None = None) -> list[str]:
    """`text` after a short label, and under it."""
    first, *rest = wrapped(" ".join(text.split()), " " * len(label), lines) or [""]
    return [label + first[len(label) :], *rest]


def draw(
    reviewer: "Reviewer",
    files: Sequence[Path],
    other_lines: int,
    following: Sequence[Path] = (),
    numbered: bool = False,
) -> None:
    """In as much of the screen as `other_lines` leave. The library asks the terminal how it can show pictures."""
    columns, lines = shutil.get_terminal_size()
    rows = max(lines - other_lines - 1, FEWEST_ROWS)
    png = reviewer.views.sheet(list(files), list(following), (columns * CELL[0], rows * CELL[1]), numbered)
    if not sys.stderr.encoding.lower().startswith("utf"):
        raise CatError("this terminal is not set to UTF-8, so the picture cannot be drawn in it")
    # It warns, with a traceback, of every question that a terminal leaves unanswered.
    logging.getLogger("textual_image").setLevel(logging.ERROR)
    from rich.console import Console
    from textual_image import renderable

    console = Console(stderr=True, width=columns - 1, height=rows)
    coloured = console.color_system and not console.no_color
    kind = renderable.Image if coloured else renderable.UnicodeImage
    # With stdout redirected it asks nothing, and takes there to be no terminal.
    kind = renderable.HalfcellImage if coloured and kind is renderable.UnicodeImage else kind
    try:
        console.print(kind(io.BytesIO(png), "auto", "auto"))
    except ZeroDivisionError:
        raise CatError("this terminal does not give its size, so the picture cannot be drawn in it") from None


def open_picture(reviewer: "Reviewer", picture: "PictureRef") -> None:
    try:
        path = reviewer.views.file(picture)
    except CatError as error:
        tell(str(error))
        return
    opener, nowhere = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
    try:
        child = subprocess.Popen([opener, path], stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
        opened = child.wait(OPENER_SECONDS) == 0
    except FileNotFoundError:
        opened = False
    except subprocess.TimeoutExpired:
        opened = True
    tell(f"Opened {shown(path)}" if opened else f"{opener} could not show it here; the picture is {shown(path)}")
