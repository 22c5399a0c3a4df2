"""Every entry's scan: from the cache where the entry is unchanged, and else read afresh."""

import contextlib
import os
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

import msgspec

from cat.entry import links
from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.sources import source_file
from cat.errors import CatError, DamagedFileError
from cat.files import write_atomically
from cat.link.documents import clauses, codes
from cat.link.documents.citing import fields
from cat.link.documents.marks import ID, Body, Line, Mark, Place, Scan, Spelling, Work
from cat.link.documents.scanning import own_number
from cat.link.documents.vocabulary import squeezed
from rungs.limits import Limits

CACHE = "link-scans"
SHARDS = 64
"""Files in the cache. One for each entry would be slow to open, and one for all slow to write again."""
DELIMITED = (".csv", ".tsv")
"""These hold rows even if they were ingested as text."""
VERSION = 6
"""Raise it when a change to scanning or linking would give another result for the same entry."""


class Scans(msgspec.Struct):
    scans: list[Scan] = []
    read: int = 0
    """How many entries were not in the cache."""
    problems: list[str] = []


def load(library: Library, entries: list[Entry], limits: Limits) -> Scans:
    """Hold the lock. An entry that cannot be read keeps what the graph has of it."""
    folder = library.cache(CACHE)
    folder.mkdir(exist_ok=True)
    shards: defaultdict[str, list[Scan]] = defaultdict(list)
    cached = cache(lambda shard: _cached(folder / shard))
    result, fresh, changed = Scans(), [], set()
    for entry in entries:
        stamp, shard = f"{VERSION}:{entry.stamp()}", str(zlib.crc32(os.fsencode(entry.slug)) % SHARDS)
        if not (scan := cached(shard).get(entry.slug)) or scan.stamp != stamp:
            scan = Scan(entry.slug, entry.slug, entry.slug, stamp)
            fresh.append((entry, scan))
            changed.add(shard)
        shards[shard].append(scan)
        result.scans.append(scan)
    failed = dict(_read(library, fresh, limits))
    for shard, held in shards.items():
        if shard in changed or len(held) != len(cached(shard)):
            sound = {scan.slug: scan for scan in held if scan.slug not in failed}
            write_atomically(folder / shard, msgspec.msgpack.encode(sound), durable=False)
    for gone in {path.name for path in folder.iterdir()} - shards.keys():
        (folder / gone).unlink()
    if failed:
        _recover(library, {scan.slug: scan for _, scan in fresh if scan.slug in failed})
    own_number.adopt_series(result.scans)
    result.read, result.problems = len(fresh), [failed[slug] for slug in sorted(failed)]
    return result


def _cached(shard: Path) -> dict[str, Scan]:
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.msgpack.decode(shard.read_bytes(), type=dict[str, Scan])
    return {}


def _read(library: Library, fresh: list[tuple[Entry, Scan]], limits: Limits) -> Iterator[tuple[str, str]]:
    """Fill in each scan, and yield the slug and problem of those that fail."""
    if not fresh:
        return
    from cat.link.documents.scanning import prose

    with contextlib.ExitStack() as stack:
        sheets = []
        for entry, scan in fresh:
            try:
                scan.file, scan.title = entry.source.get("file", entry.slug), entry.title
                scan.edition = links.edition_of(entry)
                scan.tabular = entry.kind == "tabular" or scan.file.lower().endswith(DELIMITED)
                if scan.tabular:
                    sheets.append((scan, stack.enter_context(source_file(library, entry))))
                elif entry.kind == "referenced":
                    _scan_record(entry, scan)
                else:
                    prose.scan(entry, scan)
            except CatError as error:
                yield entry.slug, str(error)
        if sheets:
            yield from _read_sheets(sheets, limits)


def _read_sheets(sources: list[tuple[Scan, Path]], limits: Limits) -> Iterator[tuple[str, str]]:
    from cat.link.documents.scanning import sheets
    from cat.workers.pool import Pool, available_cores
    from cat.workers.worker import Failure

    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Pool(available_cores(), limits, Path(folder))) as pool,
    ):
        for position, body in pool.run([partial(sheets.scan, source, limits) for _, source in sources]):
            scan = sources[position][0]
            if isinstance(body, Failure):
                yield scan.slug, f"{scan.file}: {body.reason}"
            else:
                scan.fill(body)


def _scan_record(entry: Entry, scan: Scan) -> None:
    """A referenced entry has no text, but its record may give the number, address or title by which others cite it."""
    identity = entry.description.get("identity", {})
    number, address, publisher = (str(identity.get(key) or "") for key in ("document_number", "url", "publisher"))
    if spellings := codes.whole(number):
        scan.fill(Body([Line("", Place(), [Mark(spellings[:1], "document", "own", scan.title)])]))
    doi, arxiv = fields.identifiers(f"{address} {number} doi:{number}")
    scan.work = Work(doi, arxiv, (squeezed(scan.title),), " ".join(map(squeezed, publisher.split())))


def _recover(library: Library, scans: dict[str, Scan]) -> None:
    try:
        nodes = [node for node in links.read(library) if not isinstance(node, links.LinkRun) and node.entry in scans]
    except DamagedFileError:
        return
    bodies: defaultdict[str, Body] = defaultdict(Body)
    for node in sorted(nodes, key=lambda node: (node.section or "", node.line or 0)):
        if node.kind in links.CITING or node.edition not in ("", scans[node.entry].edition):
            continue
        if isinstance(node, links.DocEntry):
            spelling = Spelling(node.identifier, unquote(node.id).partition("/")[2], codes.family(node.identifier))
            mark = Mark(
                [spelling], node.kind, "own" if node.kind == "document" else "row", node.context, node.context, label=ID
            )
        else:
            cited = (mark for _, _, mark in clauses.cited(node.line_text) if mark.text == node.span)
            mark = next(cited, Mark([codes.spelling(node.span)]))
        place = Place(node.section, node.page, node.line, node.box)
        bodies[node.entry].lines.append(Line(node.line_text, place, [mark]))
    for slug, scan in scans.items():
        scan.stamp += ":unread"
        scan.fill(bodies[slug])
