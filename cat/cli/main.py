"""Run one command. Only its own module is imported."""

import os
import signal
import sys
from importlib import import_module
from typing import Any, NoReturn

from cat.commands import COMMANDS
from cat.launch import require_posix

INTERRUPTED = 130
UNFORESEEN = "stopped by an unforeseen error"
WHERE_TO_LOOK = "`cat check:l1-complete` names a damaged entry, and CAT_DEBUG=1 shows the traceback"


def main() -> NoReturn:
    require_posix()
    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("--help", "-h"):
        print(overview())
        sys.exit(0)
    if name == "--version":
        from cat import __version__

        print(f"cat-ingest {__version__}")
        sys.exit(0)
    if name not in COMMANDS:
        from difflib import get_close_matches

        hint = "".join(f" Did you mean `{match}`?" for match in get_close_matches(name, COMMANDS, 1))
        sys.exit(f"cat: {name!r} is not a command.{hint} `cat --help` lists them.")
    # Being told to stop cleans up just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(_run(name, arguments))


def overview() -> str:
    width = max(map(len, COMMANDS))
    rows = "\n".join(f"  {name:{width}}  {summary}" for name, (_, summary) in COMMANDS.items())
    return (
        "Usage: cat COMMAND [OPTIONS]\n\n"
        "Turn a folder of documents into a library to grep, cite, review and keep in git.\n\n"
        f"Commands:\n{rows}\n\n"
        "`cat COMMAND --help` gives a command's options. Any other call goes to the system's cat;\n"
        "`cat-ingest` is the same tool and never hands over."
    )


def command(name: str) -> Any:
    from inspect import cleandoc

    import typer

    where, summary = COMMANDS[name]
    module, function = where.split(":")
    run = getattr(import_module(f"cat.cli.{module}"), function)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    details = cleandoc(run.__doc__ or "")
    app.command(name, help=f"{summary}\n\n{details}", context_settings=getattr(run, "context_settings", None))(run)
    return typer.main.get_command(app)


def _run(name: str, arguments: list[str]) -> int:
    import typer

    from cat.cli.terminal import tell
    from cat.errors import CatError, as_cat_errors

    # For a check, 1 means that something is unmet; a check that could not run must not look like that.
    failed = 2 if name.startswith("check:") else 1
    try:
        with as_cat_errors():
            code = command(name).main(arguments, prog_name=f"cat {name}", standalone_mode=False)
            sys.stdout.flush()
    except typer.TyperException as error:
        said = error.format_message()
        tell(f"cat {name}: {said}{'' if said.endswith(('.', '?', ')')) else '.'} See `cat {name} --help`.")
    except CatError as error:
        tell(f"cat {name}: {error}")
        return max(error.exit_code, failed)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("CAT_DEBUG"):
            raise
        tell(f"cat {name}: {UNFORESEEN} ({type(error).__name__}: {error}); {WHERE_TO_LOOK}")
    else:
        return code if isinstance(code, int) else 0
    return failed
