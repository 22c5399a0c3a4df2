"""Read one file and build its entry in a private folder. Runs in a worker."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from cat.entry.entry import Json, NewEntry
from cat.entry.library import CACHES, Library
from cat.entry.record import FORMAT, RECORD, Record
from cat.entry.referenced import write_referenced
from cat.entry.write import write_entry
from cat.files import refuse_links
from cat.gate.finding import Finding
from cat.ingest import probe
from cat.ingest.plan import Order
from cat.ingest.prepare import prepare
from cat.ingest.summary import summarise
from cat.workers.worker import heartbeat
from rungs import routing
from rungs.limits import Limits
from rungs.reading import Reading
from rungs.refusal import RefusalError
from rungs.request import Request


class Built(msgspec.Struct):
    findings: list[Finding]
    notes: list[str]
    summary: str


def build(order: Order, library: Library, folder: Path, waive: tuple[str, ...], limits: Limits, cores: int) -> Built:
    """Leave the entry, gated, in `folder`/<slug>."""
    # A cluster runs a lost worker's task again, over what it left.
    shutil.rmtree(folder, ignore_errors=True)
    scratch = folder / ".scratch"
    scratch.mkdir(parents=True)
    cache = library.path / CACHES / "ocr" / order.slug
    refuse_links(cache)
    request = Request(order.source.path, scratch, order.options, limits, cores, cache, heartbeat)
    entry = NewEntry(folder / order.slug)
    _write(entry, order, request)
    if probe.stamp(order.source) != order.probe.stamp:
        raise RefusalError("it changed while it was being read; ingest it again")
    shutil.rmtree(scratch)
    heartbeat()
    findings, notes = prepare(entry, library, [], waive)
    return Built(findings, notes, summarise(entry))


def _write(entry: NewEntry, order: Order, request: Request) -> None:
    record = Record(FORMAT, order.recipe, archive=order.source.membership)
    source = source_block(order.source.name, order.probe)
    if order.identity:
        from rungs.referenced import outline

        write_referenced(entry, order.identity, source, msgspec.to_builtins(outline(request, order.probe.route)))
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


def source_block(name: str, probed: probe.Probe) -> Json:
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
