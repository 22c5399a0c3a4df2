"""Whether a person is there to decide, and who."""

import sys

from cat.errors import CatError


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def reviewer() -> str:
    """Who is deciding. An agent's subprocess has no terminal, so it cannot pass for a person by accident."""
    import getpass
    import subprocess

    if not at_terminal():
        raise CatError("only a person decides this, and there is no terminal here; run the command in one")
    try:
        name = subprocess.run(["git", "config", "user.name"], capture_output=True, text=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        name = ""
    return name.strip() or getpass.getuser()
