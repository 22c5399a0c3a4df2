"""What became of each file."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from cat.errors import CatError
from cat.gate.finding import Finding
from cat.workers.worker import failure_of

Status = Literal["promoted", "staged", "planned", "refreshed", "unchanged", "skipped", "refused", "gone", "pruned"]
Change = Literal["added", "changed", "moved", "gone"]
Progress = Callable[[int, int], None]
"""Told how many files are done, and of how many."""


class Outcome(Struct, omit_defaults=True):
    file: str
    status: Status
    slug: str | None = None
    entry: Path | None = None
    """In the library; in staging for an entry that is staged, or whose promotion was refused."""
    rung: str | None = None
    reason: str | None = None
    """Why it was skipped or refused, and the next step."""
    summary: str | None = None
    unmet: list[Finding] = []
    """Requirements that hold up promotion."""
    waived: list[str] = []
    notes: list[str] = []
    """What could not be read, and what became of earlier work on the entry."""
    undetermined: bool = False
    """Refused because its type could not be determined."""
    change: Change | None = None
    """How the file differs from what the library had."""
    was: str | None = None
    """Where it was before it moved."""


def attempt(label: str, step: Callable[[], Outcome]) -> Outcome:
    """A step that fails refuses its own file, and the run goes on."""
    try:
        return step()
    except (CatError, OSError) as error:
        return Outcome(label, "refused", reason=failure_of(error).reason)
