"""One run of ingest: collect, probe, plan, build, then stage or promote. One bad file never stops the others."""

import contextlib
import math
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from cat import gate
from cat.entry.entry import Entry
from cat.entry.library import CACHES
from cat.entry.sources import Sources
from cat.entry.staging import Staging
from cat.errors import CatError
from cat.ingest import expand, probe, stage
from cat.ingest.collect import Source, collect
from cat.ingest.outcome import Outcome, Progress, attempt
from cat.ingest.plan import Order, Planner
from cat.ingest.probe import Probe
from cat.ingest.promote import Candidate, Promoter
from cat.ingest.settings import Settings
from cat.ingest.summary import summarise
from cat.workers.pool import Pool, available_cores
from cat.workers.worker import Failure
from cat.workspace import Workspace
from rungs.refusal import RefusalError

if TYPE_CHECKING:
    from cat.workers.cluster import Cluster


def ingest(
    workspace: Workspace, paths: Sequence[Path | str], settings: Settings, progress: Progress = lambda done, total: None
) -> list[Outcome]:
    with contextlib.ExitStack() as stack:
        batch = _Batch(workspace, settings, progress, stack)
        libraries = [batch.library, workspace.library(), *workspace.libraries()]
        ours = {workspace.file, batch.staging.path, *(library.path for library in libraries)}
        collected = collect(workspace.root, paths, settings, ours)
        if not collected:
            raise CatError(f"{', '.join(map(str, paths))}: there are no files to ingest")
        batch.outcomes += [item for item in collected if isinstance(item, Outcome)]
        stack.callback(batch.remember)
        alone = len(collected) == 1 and not (workspace.root / paths[0]).is_dir()
        batch.run([item for item in collected if isinstance(item, Source)], alone=alone)
    return sorted(batch.outcomes, key=lambda outcome: outcome.file)


class _Batch:
    def __init__(
        self, workspace: Workspace, settings: Settings, progress: Progress, stack: contextlib.ExitStack
    ) -> None:
        self.workspace, self.settings, self._progress, self._stack = workspace, settings, progress, stack
        self.library = workspace.library(settings.library)
        self.staging = Staging(workspace.root / settings.staging)
        if self.library.path.is_relative_to(self.staging.path) or self.staging.path.is_relative_to(self.library.path):
            raise CatError("the library and the staging folder must be apart; choose another --library or --staging")
        if not settings.dry_run:
            self.staging.tidy()
            self.library.tidy()
        self.limits = workspace.limits
        self.sources = Sources(self.library)
        self.planner = Planner(workspace, self.library, self.staging, self.sources, settings)
        self.promoter = Promoter(
            workspace, self.library, self.staging, self.sources, settings.waive, self.planner.entries
        )
        self.outcomes: list[Outcome] = []
        self._total = 0
        self._folders = count()

    @cached_property
    def _work(self) -> Path:
        if self.settings.dry_run and not self.settings.scheduler:
            return Path(self._stack.enter_context(tempfile.TemporaryDirectory()))
        return self._stack.enter_context(self.staging.work_folder())

    @cached_property
    def _workers(self) -> "Pool | Cluster":
        if self.settings.scheduler:
            from cat.workers.cluster import Cluster

            workers: Pool | Cluster = Cluster(self.settings.scheduler, self.limits, self._work)
        else:
            workers = Pool(self.settings.jobs or available_cores(), self.limits, self._work)
        self._stack.callback(workers.close)
        return workers

    def _new_folder(self) -> Path:
        return self._work / str(next(self._folders))

    def run(self, sources: list[Source], alone: bool, nesting: int = 0) -> None:
        self._total = len(self.outcomes) + len(sources)
        probed = self._probe(sources)
        orders = []
        for source, found in probed:
            decision = self.planner.decide(source, found, alone)
            if isinstance(decision, Outcome):
                if decision.status == "unchanged" and not self.settings.dry_run:
                    decision.notes += self.promoter.hold_back(str(decision.slug), source.origin, found.sha256)
                self._report(decision)
            elif self.settings.dry_run:
                self._report(
                    Outcome(source.label, "planned", decision.slug, self.library.path / decision.slug, found.rung)
                )
            elif not self._reuse_staged(decision):
                orders.append(decision)
        if self.planner.has_twins and not self.settings.dry_run:
            self.sources.save()
        self._build(orders)
        if self.settings.expand and (members := self._expand(probed, nesting + 1)):
            self.run(members, alone=False, nesting=nesting + 1)

    def remember(self) -> None:
        """Only a library that was used gets a cache and a line in cat.toml."""
        used = any(outcome.status in ("promoted", "unchanged") for outcome in self.outcomes)
        if not self.settings.dry_run and (used or self.planner.found_a_source or (self.library.path / CACHES).is_dir()):
            self.sources.save()
            if used:
                self.workspace.declare(self.library)

    def _report(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self._progress(len(self.outcomes), self._total)

    def _report_failure(self, source: Source, failure: Failure) -> None:
        # A member of no known type is still in its archive's listing, so nothing is lost by passing over it.
        if source.membership and failure.undetermined:
            self._report(Outcome(source.label, "skipped", reason=failure.reason))
        else:
            self._report(Outcome(source.label, "refused", reason=failure.reason, undetermined=failure.undetermined))

    def _probe(self, sources: list[Source]) -> list[tuple[Source, Probe]]:
        """Files that have not changed since they were last probed are not opened at all."""
        text, referenced = self.settings.text, bool(self.settings.reference)
        probes = [self._probed_before(source) for source in sources]
        unknown = [position for position, found in enumerate(probes) if found is None]
        tasks = [partial(probe.probe, sources[position], text, referenced, self.limits) for position in unknown]
        for done, result in self._workers.run(tasks) if tasks else ():
            source = sources[unknown[done]]
            if isinstance(result, Failure):
                self._report_failure(source, result)
                continue
            probes[unknown[done]] = result
            if result.route and not (source.bundle or source.membership):
                key = probe.cache_key(source, result.stamp, text)
                self.sources.note_probe(source.path, key, msgspec.json.encode(result))
        return [(source, found) for source, found in zip(sources, probes, strict=True) if found]

    def _probed_before(self, source: Source) -> Probe | None:
        with contextlib.suppress(OSError, msgspec.DecodeError):
            key = probe.cache_key(source, probe.stamp(source), self.settings.text)
            if not source.bundle and (stored := self.sources.probe(source.path, key)):
                return msgspec.json.decode(stored, type=Probe)
        return None

    def _reuse_staged(self, order: Order) -> bool:
        """What was staged from these bytes in this way is not read again."""
        staged = self.staging.find(order.slug)
        wanted = (self.library.path, order.source.origin, order.replaces)
        if not staged or (staged.library, staged.source, staged.replaces) != wanted:
            return False
        if not self.planner.is_current(staged.entry, order):
            return False
        if self.settings.promote:
            self._report(attempt(order.source.label, partial(self.promoter.promote_staged, order.slug, self._work)))
        else:
            unmet = [finding for finding in gate.check(staged.entry, gate.WAIVABLE) if finding.state == "unmet"]
            summary = summarise(staged.entry)
            self._report(
                Outcome(order.source.label, "staged", order.slug, staged.entry.path, summary=summary, unmet=unmet)
            )
        return True

    def _build(self, orders: list[Order]) -> None:
        if not orders:
            return
        # The largest go first, so that no core is left with a long file at the end.
        orders = sorted(orders, key=lambda order: -order.probe.bytes)
        folders = [self._new_folder() for _ in orders]
        shares = _core_shares([order.probe.bytes for order in orders], self._workers.jobs)
        tasks = [
            partial(stage.build, order, self.library, folder, self.settings.waive, self.limits, cores)
            for order, folder, cores in zip(orders, folders, shares, strict=True)
        ]
        for position, built in self._workers.run(tasks):
            order, folder = orders[position], folders[position]
            if isinstance(built, Failure):
                self._report_failure(order.source, built)
            else:
                self._report(self._deliver(order, Entry(folder / order.slug), built))
            shutil.rmtree(folder, ignore_errors=True)

    def _deliver(self, order: Order, entry: Entry, built: stage.Built) -> Outcome:
        candidate = Candidate(
            entry, order.source.origin, order.probe.sha256, order.replaces, built.summary, built.findings, built.notes
        )
        step = self.promoter.promote if self.settings.promote else self.promoter.stage
        outcome = attempt(order.source.label, partial(step, candidate))
        outcome.rung = order.probe.rung
        if order.dropped and outcome.status != "refused":
            outcome.notes.append(f"it is now read without the options it had before: {', '.join(order.dropped)}")
        return outcome

    def _expand(self, probed: list[tuple[Source, Probe]], nesting: int) -> list[Source]:
        failed = {outcome.file for outcome in self.outcomes if outcome.status in ("refused", "skipped")}
        archives = [(s, p) for s, p in probed if p.rung == "archive" and s.label not in failed]
        try:
            self.limits.check("archive_nesting", nesting)
        except RefusalError as error:
            for archive, _ in archives:
                self._report_failure(archive, Failure(f"it is listed but not expanded: {error}"))
            return []
        tasks = [partial(expand.members, s, p.sha256, self._new_folder(), self.limits) for s, p in archives]
        members: list[Source] = []
        for position, result in self._workers.run(tasks) if tasks else ():
            if isinstance(result, Failure):
                self._report_failure(archives[position][0], result)
            else:
                members += result
        return sorted(members, key=lambda member: member.origin)


def _core_shares(sizes: list[int], jobs: int) -> Iterator[int]:
    """How many cores each file may use: its share of the work that is left when it starts."""
    left = sum(sizes)
    for size in sizes:
        yield min(jobs, math.ceil(jobs * size / left))
        left -= size
