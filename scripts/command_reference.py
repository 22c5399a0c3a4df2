"""Print docs/commands.md from the commands' own help."""

import typer

from cat.cli.main import command
from cat.commands import COMMANDS

WIDTH = 110


def reference() -> str:
    parts = [
        "# Commands\n\nGenerated from each command's `--help` by `make docs`. "
        "Paths are relative to the working directory; [ingest.md](ingest.md) describes `cat.toml`."
    ]
    for name in COMMANDS:
        parsed = command(name)
        context = typer.Context(parsed, info_name=f"cat {name}", terminal_width=WIDTH, max_content_width=WIDTH)
        parts.append(f"## {name}\n\n```text\n{parsed.get_help(context)}\n```")
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(reference())
