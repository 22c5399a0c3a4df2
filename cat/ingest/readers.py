"""The steps of ingest that open a file, each run in a worker. None is started until a file has to be opened."""

import contextlib
import math
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cat.entry.entry import Entry
from cat.entry.library import Library
from cat.entry.sources import Seen, Sources
from cat.entry.staging import Staging
from cat.ingest import build, expand, probe
from cat.ingest.build import Built, Order
from cat.ingest.collect import Source
from cat.ingest.matching import Match
from cat.ingest.probe import Probe, TextUse
from cat.ingest.settings import Settings
from cat.workers.pool import Pool, available_cores
from cat.workers.worker import Failure
from cat.workspace import Workspace
from rungs.refusal import RefusalError

if TYPE_CHECKING:
    from cat.workers.cluster import Cluster

Failed = Callable[[Source, Failure], None]

_decode_probe = msgspec.msgpack.Decoder(tuple[str, Probe]).decode


class Readers:
    def __init__(
        self,
        workspace: Workspace,
        library: Library,
        staging: Staging,
        sources: Sources,
        settings: Settings,
        stack: contextlib.ExitStack,
    ) -> None:
        self._library, self._staging, self._sources = library, staging, sources
        self._settings, self._limits, self._stack = settings, workspace.limits, stack
        self._numbers = count()
        self.has_probed = False

    @cached_property
    def folder(self) -> Path:
        """The run's private folder."""
        if self._settings.dry_run and not self._settings.scheduler:
            return Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        return self._stack.enter_context(self._staging.work_folder())

    @cached_property
    def _workers(self) -> "Pool | Cluster":
        if self._settings.scheduler:
            from cat.workers.cluster import Cluster

            workers: Pool | Cluster = Cluster(self._settings.scheduler, self._limits, self.folder)
        else:
            workers = Pool(self._settings.jobs or available_cores(), self._limits, self.folder)
        self._stack.callback(workers.close)
        return workers

    def _new_folder(self) -> Path:
        return self.folder / str(next(self._numbers))

    def probe(self, sources: list[Source], standing_text: bool, failed: Failed) -> list[tuple[Source, Probe]]:
        """Files that have not changed since they were last probed are not opened at all."""
        given = self._settings.text
        uses: list[TextUse] = [
            "always" if given and not source.found else "otherwise" if given or standing_text else "never"
            for source in sources
        ]
        probes = list(map(self._probed_before, sources, uses))
        unknown = [position for position, found in enumerate(probes) if found is None]
        tasks = [partial(probe.probe, sources[position], uses[position], self._limits) for position in unknown]
        for done, result in self._workers.run(tasks) if tasks else ():
            source = sources[position := unknown[done]]
            if isinstance(result, Failure):
                failed(source, result)
                continue
            probes[position] = result
            if not (source.bundle or source.membership):
                stored = msgspec.msgpack.encode((probe.cache_key(uses[position]), result))
                self._sources.files[os.fsencode(source.file)] = Seen(result.stamp, result.sha256, stored)
                self.has_probed = True
        return [(source, found) for source, found in zip(sources, probes, strict=True) if found]

    def _probed_before(self, source: Source, text: TextUse) -> Probe | None:
        try:
            seen = None if source.bundle else self._sources.files.get(os.fsencode(source.file))
            if seen and seen.stamp == probe.stamp(source):
                key, found = _decode_probe(seen.probe)
                return found if key == probe.cache_key(text) else None
        except (OSError, msgspec.DecodeError):
            pass
        return None

    def build(self, orders: list[Order]) -> Iterator[tuple[int, Entry, Built | Failure]]:
        """Each order's position, its entry in a private folder, and the gate's findings, as they finish."""
        if not orders:
            return
        # The largest go first, so that no core is left with a long file at the end.
        positions = sorted(range(len(orders)), key=lambda position: -orders[position].probe.bytes)
        folders = [self._new_folder() for _ in orders]
        shares = _core_shares([orders[position].probe.bytes for position in positions], self._workers.jobs)
        tasks = [
            partial(build.build, orders[position], self._library, folders[position], self._limits, cores)
            for position, cores in zip(positions, shares, strict=True)
        ]
        for done, built in self._workers.run(tasks):
            position = positions[done]
            entry = Entry(folders[position] / orders[position].slug)
            if isinstance(built, Failure):
                self.discard(entry)
            yield position, entry, built

    def discard(self, entry: Entry) -> None:
        shutil.rmtree(os.path.dirname(entry.folder), ignore_errors=True)

    def expand(self, containers: list[Match], nesting: int, failed: Failed) -> tuple[list[Source], list[Match]]:
        """Their members, and those of them that could be opened."""
        try:
            self._limits.check("archive_nesting", nesting)
        except RefusalError as error:
            for match in containers:
                failed(match.source, Failure(f"it is listed but not expanded: {error}"))
            return [], []
        tasks = [
            partial(expand.members, one.source, one.probe.sha256, one.lineage, self._new_folder(), self._limits)
            for one in containers
        ]
        members, opened = list[Source](), []
        for position, result in self._workers.run(tasks) if tasks else ():
            if isinstance(result, Failure):
                failed(containers[position].source, result)
            else:
                members += result
                opened.append(containers[position])
        return sorted(members, key=lambda member: member.place.split("/")), opened


def _core_shares(sizes: list[int], jobs: int) -> Iterator[int]:
    """How many cores each file may use: its share of the work that is left when it starts."""
    left = sum(sizes)
    for size in sizes:
        yield min(jobs, math.ceil(jobs * size / left))
        left -= size
