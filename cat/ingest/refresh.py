"""Fill in an older entry's technical metadata from its source, and change nothing else."""

import json
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cat.entry import identity, title
from cat.entry.authored import source_of
from cat.entry.entry import Entry, Json
from cat.entry.library import Library
from cat.entry.nodes import write_nodes
from cat.entry.section_file import front_matter
from cat.entry.sources import Sources
from cat.files import shown
from cat.ingest.build import source_block
from cat.ingest.collect import Source, collect
from cat.ingest.outcome import Outcome
from cat.ingest.probe import Probe, probe
from cat.ingest.settings import Settings
from cat.workers.pool import supervised
from cat.workers.worker import Failure
from cat.workspace import Workspace
from rungs.document.characters import BAR
from rungs.limits import Limits


def refresh_meta(workspace: Workspace, paths: Sequence[Path | str], settings: Settings) -> list[Outcome]:
    entries = workspace.entries(library=settings.library)
    collected = collect(workspace, paths, settings, {library.path for library, _ in entries})
    outcomes, sources = collected.passed_over, collected.sources
    by_digest = {source_of(entry).get("sha256"): (library, entry) for library, entry in reversed(entries)}
    by_slug = {entry.slug: (library, entry) for library, entry in reversed(entries)}
    tasks = [partial(_inspect, source, settings.text, workspace.limits) for source in sources]
    for source, result in zip(sources, supervised(tasks, workspace.limits, settings.jobs), strict=True):
        if isinstance(result, Failure):
            outcomes.append(Outcome(source.label, "refused", reason=result.reason))
        else:
            held = None if settings.doc_id else by_digest.get(result[0].sha256)
            outcomes.append(_refresh(source, *result, held or by_slug.get(settings.doc_id or result[0].slug), settings))
    return sorted(outcomes, key=lambda outcome: outcome.file)


def _inspect(source: Source, text: bool, limits: Limits) -> tuple[Probe, dict[str, str] | None]:
    found = probe(source, "never" if not text else "otherwise" if source.found else "always", limits)
    if found.rung != "pdf":
        return found, None
    from rungs.pdf.source.metadata import identify

    return found, identify(source.path)[0]


def _refresh(
    source: Source,
    found: Probe,
    docinfo: dict[str, str] | None,
    held: tuple[Library, Entry] | None,
    settings: Settings,
) -> Outcome:
    if not held or not held[1].marker:
        return Outcome(
            source.label, "refused", reason="no entry was read from it; name one with --doc-id, or ingest it"
        )
    library, entry = held
    if not found.sha256.startswith(_recorded_digest(entry)):
        reason = (
            f"its digest differs from the one in {shown(entry.path)}; ingest it with --replace if it is a new edition"
        )
        return Outcome(source.label, "refused", entry.slug, reason=reason)
    block = source_block(source.name, found)
    if settings.dry_run:
        return Outcome(
            source.label, "planned" if _filled(entry, block, docinfo) else "unchanged", entry.slug, entry.path
        )
    with library.lock():
        entry = Entry(entry.path)
        if changed := _filled(entry, block, docinfo):
            _write(entry, library, changed)
        sources, document = Sources(library), identity.of(entry)
        if not document.path:
            document.path = sources.spell(source.place)
            identity.write(entry, document)
    sources.save(files=False)
    return Outcome(source.label, "refreshed" if changed else "unchanged", entry.slug, entry.path)


def _recorded_digest(entry: Entry) -> str:
    """An entry with no source block still has the start of the digest in each section's front matter."""
    first = entry.sections and entry.read_text(entry.sections[0].path)
    return str(entry.source.get("sha256") or front_matter(first or "").get("source_sha256", ""))


def _filled(entry: Entry, block: Json, docinfo: dict[str, str] | None) -> Json | None:
    """The entry's description with what it lacks; None if it lacks nothing."""
    described = entry.description | {"source": entry.source | {k: v for k, v in block.items() if k not in entry.source}}
    if docinfo is not None and entry.kind == "paged":
        metadata = described.get("metadata") or {}
        # Only a reading of the pages knows which words are blacked out.
        barred = {key: value for key, value in (metadata.get("docinfo") or {}).items() if BAR in str(value)}
        described["metadata"] = {"title": None} | metadata | {"docinfo": docinfo | barred}
    return None if described == entry.description else described


def _write(entry: Entry, library: Library, described: Json) -> None:
    """Keep the file's own indent and escapes, so that the diff shows only what was added."""
    name = str(entry.marker)
    stored = entry.read_text(name) or ""
    indent = len(found[1]) if (found := re.search(r"\n( +)", stored)) else 2
    entry.write(name, f"{json.dumps(described, indent=indent, ensure_ascii=stored.isascii())}\n".encode())
    if title.resolve(entry, library).text != entry.title:
        write_nodes(entry, library)
