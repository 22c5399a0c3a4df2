"""The script `cat`. It hides the system's `cat` on PATH, so it hands over any call that is not meant for us.

Only modules that Python has already loaded are used before handing over; pathlib alone would double the cost.
"""

import os
import sys

from cat.commands import COMMANDS

NEAR_MISS = 0.8
"""How alike a word and a command must be for the word to be taken as a slip: `injest` scores 0.83."""


def require_posix() -> None:
    """File locks, process groups and memory limits are how we keep our promises, and Windows has none like them."""
    if sys.platform.startswith("win"):
        sys.exit(
            "cat: this tool needs Linux or macOS. On Windows, run `wsl --install`, "
            "install it inside WSL, and find your drives there under /mnt."
        )


def main() -> None:
    require_posix()
    first = sys.argv[1] if len(sys.argv) > 1 else "-"
    if (first in COMMANDS or first == "--help") and not os.path.isfile(first):
        from cat.cli.main import main as run

        run()
    # A script or a pipe must get exactly what the system's `cat` gives. `cat injest a.pdf` at a terminal must not
    # pour the PDF onto it.
    if os.isatty(1) and os.isatty(2) and (meant := _near_miss(first)):
        sys.exit(f"cat: {first!r} is neither a file nor a command. Did you mean `cat {meant}`?")
    _hand_over()


def _near_miss(word: str) -> str | None:
    if word.startswith("-") or "/" in word or "." in word or os.path.lexists(word):
        return None
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), COMMANDS, 1, NEAR_MISS)), None)


def _hand_over() -> None:
    import _signal  # type: ignore[import-not-found]  # `signal` itself imports enum

    # Python ignores these at start-up, and an ignored signal stays ignored across exec.
    _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
    for folder in [*os.environ.get("PATH", "").split(os.pathsep), *os.defpath.split(os.pathsep)]:
        program = os.path.join(folder, "cat")
        if os.path.isfile(program) and os.access(program, os.X_OK) and not _is_ours(program):
            os.execv(program, ["cat", *sys.argv[1:]])
    sys.exit("cat: found no other `cat` on PATH to hand this call to; `cat --help` lists our commands")


def _is_ours(program: str) -> bool:
    """This script, or another installed copy of it, which would hand the call straight back."""
    try:
        with open(program, "rb") as file:
            head = file.read(4096)
    except PermissionError:
        return False
    # A pyenv shim for our script would run it again too.
    return head.startswith(b"#!") and (b"cat.launch" in head or b"PYENV_ROOT" in head)
