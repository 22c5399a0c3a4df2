"""cat doctor"""

import typer

from cat.cli.options import JsonOption
from cat.cli.terminal import say, say_json
from cat.doctor import examine
from cat.workspace import Workspace


def doctor(as_json: JsonOption = False) -> None:
    """Exits 1 if something that every use needs is missing."""
    checks = examine(Workspace())
    if as_json:
        say_json(checks)
    else:
        for check in checks:
            state = "ok" if check.present else "MISSING" if check.required else "missing"
            say(f"{state:8} {check.name:10} {check.detail}")
    raise typer.Exit(0 if all(check.present or not check.required for check in checks) else 1)
