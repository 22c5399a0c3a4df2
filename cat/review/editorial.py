"""An editor's records: a title's correction, a licence, and whether an entry's text is withheld."""

from collections.abc import Callable

from cat.entry import holding, narrative, schemas, set_aside
from cat.entry.authored import LICENCE, embedded_records
from cat.entry.editing import EditedEntry, editing
from cat.entry.entry import MANIFEST, Entry, Json
from cat.entry.library import Library
from cat.entry.nodes import write_nodes
from cat.entry.set_aside import SUPERSEDED, file_item
from cat.entry.title import CORRECTION
from cat.errors import CatError
from cat.files import dump_json
from cat.review import spdx
from rungs.document.characters import one_line


def correct_title(library: Library, entry: Entry, title: str, basis: str) -> None:
    if not (title := one_line(title)):
        raise CatError("the title is empty; give one")
    _record(library, entry, CORRECTION, {"title": title, "basis": basis, "corrected_on": _today()})


def state_licence(
    library: Library, entry: Entry, licence_id: str, basis: str, tell: Callable[[str], None] = lambda note: None
) -> str:
    """Return its SPDX spelling."""
    licence = {"status": "stated", "id": spdx.checked(licence_id), "basis": basis.strip()}
    if schemas.problem("licence", licence):
        raise CatError("a licence is stated only with its basis; give both --id and --basis")
    _record(library, entry, LICENCE, licence)
    if holding.withhold_if_reserved(library, entry):
        tell(f"{entry.slug} reserves all rights, so it is withheld until `cat library:withhold --release`.")
    return licence["id"]


def note_licence_unknown(library: Library, entry: Entry, where: str) -> None:
    if not where.strip():
        raise CatError("an unknown licence is recorded with where you looked; say where")
    search = {"where": where.strip(), "result": "no licence was found", "on": _today()}
    earlier = (entry.json(LICENCE, Json) or {}).get("searched", [])
    searched = [*(one for one in earlier if one != search), search]
    _record(library, entry, LICENCE, {"status": "unknown", "searched": searched})


def _record(library: Library, original: Entry, name: str, record: Json) -> None:
    """What it replaces is set aside."""
    with editing(library) as changes:
        entry = EditedEntry(original, changes)
        embedded = embedded_records(entry)
        for other, content in embedded.items():
            # Rewriting the manifest would lose what only it holds.
            if other != name and not entry.has(other):
                entry.write_json(other, content)
        before = [entry.read(name), dump_json(embedded[name]) if name in embedded else None]
        entry.write_json(name, record)
        set_aside.keep(entry, [file_item(name, old, SUPERSEDED) for old in before if old and old != entry.read(name)])
        # Another tool's correction, inside structure.json, would outrank the new one.
        if name == CORRECTION and (entry.structure.get("metadata") or {}).pop("title_correction", None):
            entry.write_json("structure.json", entry.structure)
        if name == LICENCE and entry.record is None and entry.manifest:
            _add_to_foreign_manifest(entry, record)
        else:
            library.furnish()
            write_nodes(entry, library)


def _add_to_foreign_manifest(entry: Entry, licence: Json) -> None:
    """Minting another tool's nodes afresh would change its title and ids along with the licence."""
    manifest = {key: value for key, value in entry.manifest.items() if key != "license"}
    manifest.get("meta", {}).pop("licence", None)
    stated = {"license": licence["id"]} if licence["status"] == "stated" else {}
    entry.write_json(MANIFEST, manifest | stated | {"licenceRecord": licence})


def _today() -> str:
    return narrative.now().partition("T")[0]
