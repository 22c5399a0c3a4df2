"""One run of ingest: collect, probe, match, plan, read, then stage or promote. One bad file never stops the others."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from cat import gate
from cat.entry import holding
from cat.entry.authored import source_of
from cat.entry.entry import Entry
from cat.entry.library import CACHES
from cat.entry.sources import Sources
from cat.entry.withheld import Withheld
from cat.errors import CatError, DamagedFileError
from cat.files import shown
from cat.ingest import editions, expand
from cat.ingest.build import Built, Order
from cat.ingest.carry.summaries import stranded
from cat.ingest.collect import Collected, Source, collect
from cat.ingest.following import Follower
from cat.ingest.known import Known, KnownEntries
from cat.ingest.matching import Match, Matcher
from cat.ingest.outcome import Outcome, Progress, attempt
from cat.ingest.plan import Planner
from cat.ingest.promote import Pending, Promoter
from cat.ingest.readers import Readers
from cat.ingest.settings import Settings, Standing, standing
from cat.ingest.summary import summarise
from cat.ingest.withholding import Inheritance, why_withheld
from cat.wording import count
from cat.workers.worker import Failure
from cat.workspace import LIBRARY, Workspace
from rungs import READER_VERSION, cycles
from rungs.members import EXPANDABLE

Job = tuple[Match, Order]
Receiver = Callable[[Match, Order, Entry, Built], None]


def ingest(
    workspace: Workspace, paths: Sequence[Path | str], settings: Settings, progress: Progress = lambda done, total: None
) -> list[Outcome]:
    chosen = standing(workspace)
    library, staging = workspace.library(settings.library), workspace.staging(settings.staging)
    if library.path.is_relative_to(staging.path) or staging.path.is_relative_to(library.path):
        raise CatError("the library and the staging folder must be apart; choose another --library or --staging")
    ours = {workspace.file, staging.path, library.path, workspace.root / LIBRARY, *workspace.library_paths()}
    with cycles.uncollected(), contextlib.ExitStack() as stack:
        collected = collect(workspace, paths, settings, ours, chosen.ignore)
        if not (collected.sources or collected.passed_over):
            kept = ", so nothing was pruned" if settings.prune else ""
            raise CatError(f"{', '.join(map(str, paths))}: there are no files to ingest{kept}")
        if not settings.dry_run:
            staging.tidy()
            library.tidy()
        batch = _Batch(workspace, settings, chosen, collected, progress, stack)
        stack.callback(batch.remember)
        named = len(collected.sources) + len(collected.passed_over)
        batch.run(collected.sources, alone=named == 1 and not (workspace.here / paths[0]).is_dir())
        batch.finish(follow=not (settings.doc_id or any(source.bundle for source in collected.sources)))
    return sorted(batch.outcomes, key=lambda outcome: outcome.file)


class _Batch:
    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        chosen: Standing,
        collected: Collected,
        progress: Progress,
        stack: contextlib.ExitStack,
    ) -> None:
        self.workspace, self.settings, self.standing, self._progress = workspace, settings, chosen, progress
        self.library, self.staging = workspace.library(settings.library), workspace.staging(settings.staging)
        self.sources = Sources(self.library)
        self.entries = KnownEntries(self.library, self.sources, collected.homes)
        self.matcher = Matcher(self.entries, self.sources, settings)
        self.planner = Planner(workspace, self.library, self.sources, self.entries, settings, chosen)
        self.follower = Follower(self.library, self.sources, self.entries, self.matcher, collected.folders, settings)
        self.inheritance = Inheritance(self.library, self.entries, self.matcher, self.follower)
        held = {slug: known.entry for slug, known in self.entries.by_slug.items()}
        self.promoter = Promoter(workspace, self.library, self.staging, self.sources, held, self.planner.pruned)
        self.readers = Readers(workspace, self.library, self.staging, self.sources, settings, stack)
        self.outcomes = list(collected.passed_over)
        self._total = 0
        self._unread: set[str] = set()
        """The places of files that have no entry with their present bytes, promoted or staged."""
        self._settle([known.entry for known in self.entries.opened if known.facts.reserved])

    def run(self, sources: list[Source], alone: bool, nesting: int = 0) -> None:
        self._total = len(self.outcomes) + len(sources)
        probed = self.readers.probe(sources, self.standing.text, self._report_failure)
        matches = self.matcher.match(probed, alone)
        self.planner.namer.meet(matches)
        own = [match for match in matches if match.relation not in ("new", "copy")]
        for match in own:
            if match.relation != "edition":
                self.follower.note(match)
        self.follower.note_moved_folders([match for match in own if match.relation == "moved"])
        # A moved entry lets go of its path before another document takes that.
        self.follower.write()
        self._read(own, self._receive_edition)
        self._add([match for match in matches if match.relation in ("new", "copy")])
        self._expand(matches, nesting + 1)

    def _read(self, matches: list[Match], receive: Receiver) -> None:
        jobs: list[Job] = []
        for match in matches:
            if isinstance(decision := self.planner.decide(match), Outcome):
                if decision.status == "unchanged" and not self.settings.dry_run:
                    decision.notes = self.promoter.hold_back(str(decision.slug), match.source.place, match.probe.sha256)
                self._report(decision, match)
            elif self.settings.dry_run:
                folder = match.known.entry.path if match.known else self.library.path / decision.slug
                self._report(Outcome(match.source.label, "planned", decision.slug, folder, match.probe.rung), match)
            elif not self._reuse_staged(match, decision):
                jobs.append((match, decision))
        for position, entry, built in self.readers.build([order for _, order in jobs]):
            match, order = jobs[position]
            if isinstance(built, Failure):
                self._report_failure(order.source, built, match)
            else:
                receive(match, order, entry, built)

    def _receive_edition(self, match: Match, order: Order, entry: Entry, built: Built) -> None:
        known = match.known
        assert known
        old = Entry(known.entry.folder)
        if match.relation == "edition":
            is_copy = match.probe.sha256 in self.entries.by_digest
            if not match.stated and editions.is_another_document(old, entry, is_copy):
                self.matcher.part(match)
                return self._discard(order, entry)
        elif self._is_only_newer_reader(known, order) and (lost := stranded(old, entry)) and known.is_sound(True):
            known.facts.kept_from = READER_VERSION
            self._discard(order, entry)
            return self._report(_kept(match, old, lost), match)
        return self._deliver(match, order, entry, built)

    def _is_only_newer_reader(self, known: Known, order: Order) -> bool:
        recipe = known.facts.recipe
        is_newer = recipe and recipe.reader != READER_VERSION and recipe.options == order.recipe.options
        return bool(is_newer) and not self.planner.is_forced

    def _add(self, matches: list[Match]) -> None:
        """New documents, unless their text shows them to be old ones that were both moved and edited."""
        missing = editions.Missing(self.follower.may_have_moved(matches) if matches else [])
        found: list[tuple[float, Known, Match, Order, Entry, Built]] = []

        def receive(match: Match, order: Order, entry: Entry, built: Built) -> None:
            may_be_old = missing.entries and not self.settings.doc_id
            if may_be_old and (likeliest := missing.likeliest(entry, match.source.place)):
                found.append((*likeliest, match, order, entry, built))
            else:
                self._deliver(match, order, entry, built)

        self._read(matches, receive)
        moved = []
        for _, known, match, order, entry, built in sorted(found, key=lambda one: (-one[0], one[2].source.place)):
            if known in self.matcher.matched:
                self._deliver(match, order, entry, built)
            else:
                self._discard(order, entry)
                self.matcher.take(match, "edition", known)
                match.stated = False
                moved.append(match)
        self._read(moved, self._deliver)

    def _discard(self, order: Order, entry: Entry) -> None:
        self.planner.withdraw(order)
        self.readers.discard(entry)

    def _reuse_staged(self, match: Match, order: Order) -> bool:
        """What was staged from these bytes in this way is not read again."""
        staged = self.staging.find(order.slug)
        wanted = (self.library.path, order.source.place, order.replaces)
        if not staged or (staged.library, str(staged.source), staged.replaces) != wanted:
            return False
        if not _was_read_as(staged.entry, order) or (
            self.settings.replace and not gate.passes(gate.check(staged.entry))
        ):
            return False
        if self.settings.promote:
            step = partial(self.promoter.promote_staged, order.slug, self.readers.folder, order.waive)
            self._report(attempt(order.source.label, step), match)
        else:
            unmet = [finding for finding in gate.check(staged.entry, gate.WAIVABLE) if finding.state == "unmet"]
            outcome = Outcome(order.source.label, "staged", order.slug, staged.entry.path, unmet=unmet)
            outcome.summary = summarise(staged.entry)
            self._report(outcome, match)
        return True

    def _deliver(self, match: Match, order: Order, entry: Entry, built: Built) -> None:
        def step() -> Outcome:
            notes = self.inheritance.apply(match, order, entry) if order.replaces != order.probe.sha256 else []
            place, waive = Path(order.source.place), order.waive
            pending = Pending(entry, place, order.identity, order.replaces, waive, built.summary, built.findings)
            pending.notes = built.notes
            outcome = (self.promoter.promote if self.settings.promote else self.promoter.stage)(pending)
            outcome.notes += notes
            return outcome

        outcome = attempt(order.source.label, step)
        outcome.rung = order.probe.rung
        self.readers.discard(entry)
        self._report(outcome, match)

    def _expand(self, matches: list[Match], nesting: int) -> None:
        """A container whose members are in the library stays expanded."""
        containers = []
        for match in matches:
            place, facts = match.source.place, match.known.facts if match.known else None
            if match.probe.rung not in EXPANDABLE:
                self.matcher.looked_into.update([] if place in self._unread else [place])
            elif place in self._unread or match.relation == "copy":
                continue
            elif self.settings.expand:
                containers.append(match)
            elif self.standing.expand or (facts and not self.entries.containers.isdisjoint(facts.identity.editions)):
                if not (facts and match.relation == "same" and facts.expanded == expand.stamp(match.probe)):
                    containers.append(match)
            elif not facts:
                self.matcher.looked_into.add(place)
        members, opened = self.readers.expand(containers, nesting, self._report_failure)
        self.matcher.looked_into.update(match.source.place for match in opened)
        done = len(self.outcomes)
        if members:
            self.run(members, alone=False, nesting=nesting)
        is_settled = all(outcome.status in ("promoted", "unchanged", "skipped") for outcome in self.outcomes[done:])
        for match in opened if is_settled else ():
            if known := match.known and self.entries.latest(match.known.entry.slug):
                known.facts.expanded = expand.stamp(match.probe)

    def _report(self, outcome: Outcome, match: Match | None = None) -> None:
        if match and (outcome.status != "unchanged" or match.relation != "same"):
            self._follow(outcome, match)
        self.outcomes.append(outcome)
        self._progress(len(self.outcomes), self._total)

    def _follow(self, outcome: Outcome, match: Match) -> None:
        known, place = match.known, match.source.place
        if outcome.status in ("refused", "skipped"):
            self._unread.add(place)
        elif match.relation == "new":
            outcome.change = "added"
        if match.relation in ("edition", "moved") and known:
            outcome.change = "changed" if match.relation == "edition" else "moved"
            outcome.was = shown(known.place) if known.place not in (None, place) and known.place else None
        if outcome.status == "promoted":
            self.entries.note_promoted(Entry(str(outcome.entry)), place)
            if self.settings.doc_id and not match.source.bundle:
                self.follower.note_superseded(match)
        elif match.relation == "edition":
            self.follower.note(match)
        elif outcome.status == "skipped" and outcome.slug:
            self.follower.note_copy(outcome.slug, match)

    def _report_failure(self, source: Source, failure: Failure, match: Match | None = None) -> None:
        self._report(Outcome(source.label, "refused", reason=failure.reason, undetermined=failure.undetermined), match)

    def finish(self, follow: bool) -> None:
        """`follow` says that the run looked for the sources of entries that it was not told to make."""
        stale = {match.source.place for match in self.matcher.matched.values() if match.relation == "edition"}
        if follow:
            if ends := self.follower.finish(stale & self._unread):
                replaced = {outcome.file for outcome in ends if outcome.change == "moved"}
                self.outcomes = [outcome for outcome in self.outcomes if outcome.file not in replaced] + ends
        else:
            self.follower.write()
        if not self.settings.dry_run:
            self.promoter.finish([known.entry for known in self.entries.opened + self.follower.rewritten])
            self._withhold_copies()

    def _withhold_copies(self) -> None:
        """Those that no new text has shown: tables, and what a merge brought together."""
        by_slug = {outcome.slug: outcome for outcome in self.outcomes if outcome.status != "skipped"}
        opened = (Entry(known.entry.folder) for known in self.entries.opened)
        promoted = (Entry(str(one.entry)) for one in by_slug.values() if one.status == "promoted")
        changed = chain((one for one in opened if one.marker), (one for one in promoted if one.kind == "tabular"))
        for slug, original in holding.withhold_copies(self.library, changed).items():
            if slug in by_slug:
                by_slug[slug].notes += [why_withheld(slug, original)]

    def _settle(self, entries: list[Entry]) -> None:
        """What is withheld only by its path gets a hold, before anything moves."""
        if not self.settings.dry_run and (entries or Withheld(self.library).content["paths"]):
            with self.library.lock():
                holding.settle(self.library, entries)

    def remember(self) -> None:
        """Only a library that was used gets a cache and a line in cat.toml."""
        used = any(outcome.status in ("promoted", "unchanged") for outcome in self.outcomes)
        if self.settings.dry_run:
            return
        if used or self.entries.all or (self.library.path / CACHES).is_dir():
            self.sources.save(files=self.readers.has_probed)
            self.entries.save()
        if used:
            self.workspace.declare(self.library)


def _was_read_as(entry: Entry, order: Order) -> bool:
    """Whether reading the file again would give this very entry. OCR that failed may work this time."""
    try:
        record = entry.record
    except DamagedFileError:
        return False
    if not record or record.recipe != order.recipe or source_of(entry).get("sha256") != order.probe.sha256:
        return False
    return not any(item.coverage == "unmet" for item in record.unread)


def _kept(match: Match, entry: Entry, lost: int) -> Outcome:
    note = (
        f"kept as an earlier release read it, since {count(lost, 'summary', 'summaries')} would fit no section now; "
        f"to read it anew all the same, ingest it alone with --replace --doc-id {entry.slug}"
    )
    return Outcome(match.source.label, "unchanged", entry.slug, entry.path, notes=[note])
