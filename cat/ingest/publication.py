"""Register a publication that has no bytes, such as a website or a package."""

from pathlib import Path

from cat.entry import identity, slugs
from cat.entry.entry import NewEntry
from cat.entry.referenced import load_checked, write_published
from cat.entry.sources import Sources
from cat.errors import CatError
from cat.files import shown
from cat.ingest.outcome import Outcome
from cat.ingest.prepare import prepare
from cat.ingest.promote import Pending, Promoter
from cat.ingest.settings import Settings
from cat.workspace import Workspace


def register(workspace: Workspace, record: Path, settings: Settings) -> Outcome:
    path = workspace.here / record
    given = load_checked(path, "publication")
    slug = settings.doc_id or slugs.slug_of_words(given["identity"].get("title", ""))
    library, staging = workspace.library(settings.library), workspace.staging(settings.staging)
    current = library.find(slug)
    with staging.work_folder() as folder:
        entry = NewEntry(folder / slug)
        write_published(entry, given, path.name)
        findings, _ = prepare(entry, library, [], ())
        if unmet := [finding.detail for finding in findings if finding.state == "unmet"]:
            raise CatError(f"{shown(path)}: {unmet[0].partition('; ')[0]}; correct the record")
        if current and current.description == entry.description:
            return Outcome(shown(path), "unchanged", slug, current.path)
        if current and not settings.replace:
            raise CatError(f"{shown(current.path)} holds something else; add --replace, or --doc-id SLUG to keep both")
        held = {slugs.folded(slug): current} if current else {}
        replaces = current.source.get("sha256", "") if current else None
        promoter = Promoter(workspace, library, staging, Sources(library), held)
        return promoter.promote(
            Pending(entry, path, identity.implied(entry), replaces, (), "a publication, recorded", findings)
        )
