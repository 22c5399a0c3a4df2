"""Promote what an earlier run staged, without reading any source."""

from functools import partial

from cat.entry import identity
from cat.entry.slugs import folded
from cat.entry.sources import Sources
from cat.entry.staging import Staged, Staging
from cat.errors import CatError
from cat.files import shown
from cat.ingest.outcome import Outcome, Progress, attempt
from cat.ingest.promote import Promoter
from cat.ingest.settings import Settings, standing
from cat.workspace import Workspace


def promote_staged(
    workspace: Workspace, settings: Settings, progress: Progress = lambda done, total: None
) -> list[Outcome]:
    """Each entry goes to the library that it was staged for."""
    staging = workspace.staging(settings.staging)
    if not settings.dry_run:
        staging.tidy()
    only = workspace.library(settings.library).path if settings.library else None
    waiting = [s for s in staging.entries() if only in (None, s.library) and settings.doc_id in (None, s.entry.slug)]
    if not waiting:
        where = shown(staging.path) + (f" for {settings.library}" if only else "")
        raise CatError(f"nothing is staged in {where}; stage a file with `cat ingest FILE`")
    waive = (*settings.waive, *standing(workspace).waive)
    total, outcomes = len(waiting), list[Outcome]()
    if not only:
        waiting, outcomes = _admitted(workspace, staging, waiting)
    if settings.dry_run:
        return outcomes + [Outcome(shown(s.source), "planned", s.entry.slug, s.library / s.entry.slug) for s in waiting]
    with staging.work_folder() as folder:
        for library in map(workspace.library, sorted({staged.library for staged in waiting})):
            held = {folded(entry.slug): entry for entry in library.entries()}
            promoter = Promoter(workspace, library, staging, Sources(library), held)
            own = [staged for staged in waiting if staged.library == library.path]
            promoter.sources.meet_staged([(str(staged.source), identity.of(staged.entry).path) for staged in own])
            for staged in own:
                step = partial(promoter.promote_staged, staged.entry.slug, folder, waive)
                outcomes.append(attempt(shown(staged.source), step))
                progress(len(outcomes), total)
            if any(outcome.status == "promoted" for outcome in outcomes) and library.path.is_dir():
                promoter.finish([])
                promoter.sources.save(files=False)
    return outcomes


def _admitted(workspace: Workspace, staging: Staging, waiting: list[Staged]) -> tuple[list[Staged], list[Outcome]]:
    """Those that may go where their ticket says, and a refusal for each of the others."""
    admitted, refused = [], []
    for staged in waiting:
        try:
            staging.check_admitted(staged, workspace.root)
            admitted.append(staged)
        except CatError as error:
            refused.append(Outcome(shown(staged.source), "refused", staged.entry.slug, reason=str(error)))
    return admitted, refused
