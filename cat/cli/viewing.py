"""What a key alone cannot do at a terminal: show a picture, and take a person's own words."""

import subprocess
import sys
from pathlib import Path

from cat.cli.terminal import tell
from cat.files import shown


def open_picture(path: Path) -> None:
    opener, nowhere = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
    try:
        subprocess.Popen([opener, path], stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
    except FileNotFoundError:
        tell(f"There is no {opener} here; the picture is {shown(path)}")
    else:
        tell(f"Opened {shown(path)}")


def typed(prompt: str) -> str:
    tell(prompt)
    return sys.stdin.readline().strip()
