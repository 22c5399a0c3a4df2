"""cat library:reference"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cat.api import Cat
from cat.cli import outcomes
from cat.cli.options import JsonOption


def reference(
    record: Annotated[Path, Argument(metavar="RECORD.json", help="The publication's identity and source.")],
    library: Annotated[Path | None, Option(metavar="LIB", help="The library to add it to.  [default: library]")] = None,
    doc_id: Annotated[str | None, Option(metavar="SLUG", help="The entry's slug, in place of its title.")] = None,
    replace: Annotated[bool, Option("--replace", help="Replace the entry under that slug.")] = False,
    as_json: JsonOption = False,
) -> None:
    outcome = Cat(library=library).reference(record, doc_id, replace)
    outcomes.show([outcome], [], as_json)
    raise Exit(outcomes.exit_code([outcome]))
