"""Questions for a person at a terminal. Every answer is one key."""

import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Sequence

from cat.cli.terminal import tell

SKIP, UNDO, STOP = "890"
"""The same in every walk."""
PAGE = 8
"""Choices shown at once, which leaves 9 for the next page and 0 for going back."""
REPEAT_SECONDS = 0.15
"""A held key repeats sooner than this: every 0.03 to 0.04 s on Linux and Windows, and about 0.09 s on macOS."""

_last_answer = ""


def ask(prompt: str, keys: str) -> str:
    """Wait for one of `keys`, without Enter. Keys pressed before the question was shown are discarded, and
    so is a key that is still held down from the last question."""
    global _last_answer
    descriptor = sys.stdin.fileno()
    before = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSAFLUSH)
        tell(prompt)
        while True:
            # An arrow or function key arrives as several bytes at once, some of them digits.
            pressed = os.read(descriptor, 64).decode(errors="ignore").lower()
            if pressed in ("", "\x04"):
                raise KeyboardInterrupt
            if pressed[0] == _last_answer and _is_held(descriptor, pressed):
                tell(f"{_last_answer} was held down, so it counted once.")
            elif pressed[0] in keys:
                _last_answer = pressed[0]
                return _last_answer
    finally:
        termios.tcsetattr(descriptor, termios.TCSADRAIN, before)


def _is_held(descriptor: int, pressed: str) -> bool:
    """Whether the key is repeating. If so, wait until it is let go."""
    held = len(pressed) > 1
    while select.select([descriptor], [], [], REPEAT_SECONDS)[0] and os.read(descriptor, 64):
        held = True
    return held


def rows(offered: dict[str, str]) -> list[str]:
    """Keys and what they do, side by side, so that the screen is left to what is being decided."""
    width, lines = shutil.get_terminal_size().columns, [""]
    for item in (f"{key} {action}" for key, action in offered.items()):
        if lines[-1] and len(f"{lines[-1]}   {item}") >= width:
            lines.append("")
        lines[-1] += f"   {item}" if lines[-1] else item
    return lines


def pick(offered: dict[str, str], also: str = "") -> str:
    """`also` are keys that the screen has explained already."""
    return ask("\n".join(rows(offered)), "".join(offered) + also)


def choose(question: str, choices: Sequence[str], stop: str = "Stop") -> int | None:
    """The index of the choice made, or None if the person chose to stop."""
    paged = len(choices) > PAGE + 1
    start = 0
    while True:
        page = choices[start : start + PAGE] if paged else choices
        offered = {str(number): choice for number, choice in enumerate(page, 1)}
        offered |= ({"9": "More"} if paged else {}) | {"0": stop}
        key = ask("\n".join([question, *(f"  {key}  {choice}" for key, choice in offered.items())]), "".join(offered))
        if not (paged and key == "9"):
            return start + int(key) - 1 if key != "0" else None
        start = start + PAGE if start + PAGE < len(choices) else 0


def choose_text(question: str, choices: Sequence[str], stop: str = "Stop") -> str | None:
    choice = choose(question, [*choices, "Type another"], stop)
    return None if choice is None else choices[choice] if choice < len(choices) else typed(question)


def typed(prompt: str) -> str:
    tell(prompt)
    return sys.stdin.readline().strip()
