"""Show pictures to a person: in the terminal, or in the desktop's viewer."""

import io
import logging
import shutil
import subprocess
import sys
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
FEWEST_ROWS = 8
"""A smaller picture cannot be made out, so on a short screen the heading scrolls off instead."""
CELL_PIXELS = (10, 20)
"""The size drawn for each character. The terminal's own may differ; the picture is scaled to fit."""


def draw(
    reviewer: "Reviewer",
    files: Sequence[Path],
    other_lines: int,
    following: Sequence[Path] = (),
    numbered: bool = False,
) -> None:
    """In as much of the screen as `other_lines` leave. textual_image picks Sixel, Kitty or characters."""
    columns, lines = shutil.get_terminal_size()
    rows = max(lines - other_lines - 1, FEWEST_ROWS)
    png = reviewer.views.sheet(
        list(files), list(following), (columns * CELL_PIXELS[0], rows * CELL_PIXELS[1]), numbered
    )
    if not sys.stderr.encoding.lower().startswith("utf"):
        raise CatError("this terminal is not set to UTF-8, so the picture cannot be drawn in it")
    # textual_image logs a traceback whenever a terminal ignores one of its queries.
    logging.getLogger("textual_image").setLevel(logging.ERROR)
    from rich.console import Console
    from textual_image import renderable

    console = Console(stderr=True, width=columns - 1, height=rows)
    coloured = console.color_system and not console.no_color
    kind = renderable.Image if coloured else renderable.UnicodeImage
    # It looks only at stdout, so with that redirected it drops colour although stderr is a terminal.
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
