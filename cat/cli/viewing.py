"""What a key alone cannot do at a terminal: show a picture, and take a person's own words."""

import subprocess
import sys
from pathlib import Path

from cat.cli.terminal import tell
from cat.files import shown

OPENER_SECONDS = 1
"""An opener that has no display fails at once. One that is still running is showing the picture."""


def open_picture(path: Path) -> None:
    opener, nowhere = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
    try:
        child = subprocess.Popen([opener, path], stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
        opened = child.wait(OPENER_SECONDS) == 0
    except FileNotFoundError:
        opened = False
    except subprocess.TimeoutExpired:
        opened = True
    tell(f"Opened {shown(path)}" if opened else f"{opener} could not show it here; the picture is {shown(path)}")


def typed(prompt: str) -> str:
    tell(prompt)
    return sys.stdin.readline().strip()
