"""What a requirement is given, and what it answers."""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

from msgspec import Struct

from cat.entry import schemas
from cat.entry.entry import Entry, Json
from cat.errors import DamagedFileError

State = Literal["met", "unmet", "not-derivable"]
Verdict = tuple[State, str]


class Finding(Struct):
    name: str
    state: State
    detail: str


class Subject:
    """An entry under check. What several requirements need is read once."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry

    @property
    def again(self) -> str:
        """The way out of most faults."""
        return f"restore it from git, or ingest {self.entry.source.get('file', 'the source')} again with --replace"

    def valid(self, name: str, schema: str) -> Json | None:
        """A file's content, or None if it is not there. An invalid file makes the requirement unmet."""
        if not self.entry.has(name):
            return None
        content: Json = self.entry.description if name == self.entry.marker else self.entry.json(name)
        if problem := schemas.problem(schema, content):
            raise DamagedFileError(f"{name} is invalid at {problem}; correct it or restore it from git")
        return content

    @cached_property
    def nodes(self) -> dict[str, Json]:
        """Every section, sheet and block node, by its name without .jsonld."""
        return {
            f"{folder}/{name.removesuffix('.jsonld')}": self.entry.json(f"{folder}/{name}", Json) or {}
            for folder in ("sections", "sheets", "blocks")
            for name in self.entry.names(folder)
            if name.endswith(".jsonld")
        }

    @cached_property
    def blocks(self) -> dict[str, Json]:
        return {name: node for name, node in self.nodes.items() if name.startswith("blocks/")}


Requirement = Callable[[Subject], Verdict | None]


def met(detail: str) -> Verdict:
    return "met", detail


def nothing_to_check(why: str) -> Verdict:
    return "met", f"nothing to check: {why}"


def unmet(detail: str) -> Verdict:
    return "unmet", detail


def not_derivable(detail: str) -> Verdict:
    return "not-derivable", detail
