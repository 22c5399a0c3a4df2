"""cat approve"""

from typing import Annotated

from typer import Option

from cat import person
from cat.api import Cat
from cat.cli import keys
from cat.cli.options import JsonOption
from cat.cli.terminal import say, say_json
from cat.errors import CatError


def approve(
    yes: Annotated[bool, Option("--yes", help="Approve without asking.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Take back every approval of this workspace.")] = False,
    as_json: JsonOption = False,
) -> None:
    """A cat.toml may be somebody else's. Approvals are kept in ~/.config/cat-ingest, and a change needs a new one."""
    cat, approved = Cat(), []
    if revoke:
        cat.revoke_approvals()
    elif waiting := cat.unapproved():
        if not (yes or person.at_terminal()):
            raise CatError(f"this workspace asks to {', and to '.join(waiting)}; if you agree, add --yes")
        approved = [request for request in waiting if yes or agrees(request)]
        cat.approve(approved)
    if as_json:
        say_json({"approved": approved, "unapproved": cat.unapproved()})
    else:
        say("\n".join(f"This workspace may {request}." for request in approved) or "Nothing new is approved.")


def agrees(request: str) -> bool:
    return keys.choose(f"This workspace asks to {request}.", ["Allow it, from now on"]) == 0
