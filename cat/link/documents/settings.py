"""What a run of link:documents is told."""

from typing import get_args

from msgspec import Struct

from cat.entry.library import Library
from cat.entry.slugs import document_slug
from cat.errors import CatError, NothingToCheckError
from cat.link.documents.defining.catalogue import Role
from cat.model.settings import ModelSettings
from cat.workspace import Workspace
from rungs.limits import Limits

GATE = 0.8


class Declared(Struct, frozen=True, forbid_unknown_fields=True):
    """The [documents] table of cat.toml."""

    gate: float = GATE
    roles: dict[str, Role] = {}


class Settings(Struct, frozen=True):
    gate: float = GATE
    roles: dict[str, Role] = {}
    """By slug."""
    limits: Limits = Limits()
    model: ModelSettings | None = None
    send_withheld: bool = False
    send_records: bool = False


def settings_for(
    workspace: Workspace,
    libraries: list[Library],
    gate: float | None,
    roles: list[str],
    model: ModelSettings | None,
    send_withheld: bool,
    send_records: bool,
) -> Settings:
    """The flags, laid over cat.toml. Each of `roles` is ENTRY=ROLE."""
    if not libraries:
        raise NothingToCheckError("there is no library to link; `cat ingest FILE --promote` starts one")
    declared = workspace.settings("documents", Declared) or Declared()
    try:
        given = {_slug(workspace, libraries, name): role for name, role in declared.roles.items()}
    except CatError as error:
        raise CatError(f"cat.toml: `documents.roles`: {error}") from None
    for text in roles:
        name, _, word = text.rpartition("=")
        role = next((role for role in get_args(Role) if role == word.strip().lower()), None)
        if not name or not role:
            raise CatError(f"--role {text}: write ENTRY=defines, ENTRY=refers or ENTRY=both")
        given[_slug(workspace, libraries, name.strip())] = role
    gate = declared.gate if gate is None else gate
    return Settings(gate, given, workspace.limits, model, send_withheld, send_records)


def _slug(workspace: Workspace, libraries: list[Library], name: str) -> str:
    """An entry may be named by its slug, its folder or its source's file name."""
    for library in [*libraries, *workspace.libraries()]:
        if entry := library.find(name) or library.find(document_slug(name)):
            return entry.slug
    return workspace.entry(name, libraries[0].path if len(libraries) == 1 else None)[1].slug
