"""cat mcp"""

from pathlib import Path
from typing import Annotated

import typer

from cat.api.agent import AgentCat
from cat.cli.options import LibraryOption, StagingOption
from cat.errors import CatError
from cat.workspace import STAGING


def mcp(
    workspace: Annotated[
        Path, typer.Option("--workspace", metavar="DIR", help="The workspace, for a host that starts us elsewhere.")
    ] = Path(),
    send_withheld: Annotated[bool, typer.Option("--send-withheld", help="Give withheld entries' text too.")] = False,
    library: LibraryOption = None,
    staging: StagingOption = STAGING,
) -> None:
    """An agent can search, read, check quotations, look at pages and record drafts. It cannot confirm or delete."""
    if not workspace.expanduser().is_dir():
        raise CatError(f"{workspace}: there is no such folder; name the one that holds the library")
    from cat.mcp.server import server

    root = workspace.expanduser().resolve()
    server(lambda: AgentCat(root, library, staging, send_withheld)).run()
