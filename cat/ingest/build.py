"""Read one file and build its entry in a private folder. Runs in a worker."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from cat.entry.entry import Json, NewEntry
from cat.entry.identity import Identity
from cat.entry.library import CACHES, OCR, Library
from cat.entry.record import FORMAT, RECORD, Recipe, Record
from cat.entry.referenced import write_referenced
from cat.entry.write import write_entry
from cat.files import refuse_links
from cat.gate.finding import Finding
from cat.ingest import probe
from cat.ingest.collect import Source
from cat.ingest.prepare import prepare
from cat.ingest.probe import Probe
from cat.ingest.summary import summarise
from cat.workers.worker import heartbeat
from rungs import routing
from rungs.limits import Limits
from rungs.reading import Reading
from rungs.refusal import RefusalError
from rungs.request import Options, Request


class Order(msgspec.Struct):
    """A file to read, and the entry that it is to become."""

    source: Source
    probe: Probe
    slug: str
    identity: Identity
    recipe: Recipe
    replaces: str | None
    """The source digest of the entry that the user agreed to replace."""
    waive: tuple[str, ...]
    reference: Json | None
    upstream: Json | None


class Built(msgspec.Struct):
    findings: list[Finding]
    notes: list[str]
    summary: str


def build(order: Order, library: Library, folder: Path, limits: Limits, cores: int) -> Built:
    """Leave the entry, gated, in `folder`/<slug>."""
    # A cluster runs a lost worker's task again, over what it left.
    shutil.rmtree(folder, ignore_errors=True)
    scratch = folder / ".scratch"
    scratch.mkdir(parents=True)
    cache = library.path / CACHES / OCR / order.slug
    refuse_links(cache)
    options = msgspec.convert(order.recipe.options, Options)
    request = Request(order.source.path, scratch, options, limits, cores, cache, heartbeat)
    if options.text and order.probe.rung != "text":
        order.probe = msgspec.structs.replace(order.probe, route=routing.route(request))
    entry = NewEntry(folder / order.slug)
    _write(entry, order, request)
    if probe.stamp(order.source) != order.probe.stamp:
        raise RefusalError("it changed while it was being read; ingest it again")
    shutil.rmtree(scratch)
    heartbeat()
    findings, notes = prepare(entry, library, [], order.waive)
    return Built(findings, notes, summarise(entry))


def _write(entry: NewEntry, order: Order, request: Request) -> None:
    record = Record(FORMAT, order.recipe, archive=order.source.membership)
    source = source_block(order.source.name, order.probe)
    if order.reference:
        from rungs.referenced import outline

        write_referenced(entry, order.reference, source, msgspec.to_builtins(outline(request, order.probe.route)))
        entry.write_json(RECORD, record)
        return
    reading = _read(order, request)
    reading.title = order.recipe.options.get("title", reading.title)
    if order.upstream:
        source |= {"upstream": order.upstream, "mtime": source["mtime"] or _utc(order.upstream["committed"])}
    heartbeat()
    write_entry(entry, reading, source, record)


def _read(order: Order, request: Request) -> Reading:
    if bundle := order.source.bundle:
        from rungs.text import read_files

        return read_files(request, bundle.base, bundle.files, bundle.images)
    assert order.probe.route, "only a referenced source may have no rung"
    return routing.read(request, order.probe.route)


def source_block(name: str, probed: Probe) -> Json:
    return {
        "file": name,
        "sha256": probed.sha256,
        "bytes": probed.bytes,
        "mtime": probed.mtime,
        "mimetype_sniffed": probed.route.mimetype if probed.route else None,
        "mimetype_source": probed.route.mimetype_source if probed.route else "unrecognised",
    }


def _utc(committed: str) -> str | None:
    """None unless the text names a moment; a bare date or a time with no zone does not."""
    try:
        moment = datetime.fromisoformat(committed)
    except ValueError:
        return None
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if moment.tzinfo else None
