"""A folder and its library under any sequence of edits, moves, reviews, clones, syncs and kills.

SEQUENCES=200 tries many more sequences than the few seeded ones that run by default.
"""

import os
import shutil
import signal
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from cat.entry import narrative
from cat.review import decisions, editorial
from cat.workspace import Workspace
from tests.ingest.folders import Folder, document, sentence
from tests.ingest.test_crashes import interference
from tests.workspace import snapshot

PATHS = st.sampled_from(["a.md", "b.md", "report.md", "2023/report.md", "2024/report.md", "2024/a.md"])
ANY = st.integers(0, 11)
PARTS = 6


class Following(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = Path(tempfile.mkdtemp())
        self.folder, self.numbers = Folder(self.scratch / "workspace"), count()
        self.files = {}
        """The seeds of each file's sentences."""
        self.withheld = set()
        """The seeds of the sentences that only withheld entries had."""
        self.authored = set()

    def teardown(self):
        shutil.rmtree(self.scratch)

    def put(self, path, seeds):
        self.files[path] = seeds
        self.folder.write(path, document(f"Paper{seeds[0]}", *seeds))

    def file(self, pick):
        return sorted(self.files)[pick % len(self.files)]

    def slug(self, pick):
        slugs = sorted(self.folder.statuses())
        return slugs[pick % len(slugs)] if slugs else None

    @initialize()
    def begin(self):
        self.create("a.md"), self.create("report.md")
        self.sync(True, False)
        self.withhold(1), self.review(0), self.retitle(1)

    @rule(path=PATHS)
    def create(self, path):
        self.put(path, [next(self.numbers) for _ in range(PARTS)])

    @precondition(lambda self: self.files)
    @rule(pick=ANY, cut=st.booleans())
    def edit(self, pick, cut):
        seeds = self.files[path := self.file(pick)]
        if not cut:
            self.put(path, [*seeds, next(self.numbers)])
        elif len(seeds) > PARTS:
            self.put(path, seeds[:-1])

    @precondition(lambda self: self.files)
    @rule(pick=ANY, to=PATHS)
    def move(self, pick, to):
        self.folder.move(path := self.file(pick), to)
        self.files[to] = self.files.pop(path)

    @precondition(lambda self: self.files)
    @rule(pick=ANY, to=PATHS)
    def copy(self, pick, to):
        self.put(to, self.files[self.file(pick)])

    @precondition(lambda self: len(self.files) > 1)
    @rule(pick=ANY)
    def delete(self, pick):
        (self.folder.docs / (path := self.file(pick))).unlink()
        del self.files[path]

    @rule(pick=ANY)
    def withhold(self, pick):
        if slug := self.slug(pick):
            self.folder.withhold(slug)
            text, public = self.folder.text(slug), self.folder.published()
            assert all(one.withheld for other, one in self.folder.statuses().items() if self.folder.text(other) == text)
            known = range(next(self.numbers))
            # A relative that had gone its own way before is another document, and so is whatever comes of it.
            if not any(sentence(seed) in text and sentence(seed) in public for seed in known):
                self.withheld |= {seed for seed in known if sentence(seed) in text}

    @rule(pick=ANY)
    def review(self, pick):
        if (slug := self.slug(pick)) and (tasks := self.folder.cat.next_summaries(99, slug, send_withheld=True)):
            task, text = tasks[pick % len(tasks)], f"Summary number {next(self.numbers)}."
            drafts = [{"block": task.block, "source_hash": task.source_hash, "text": text}]
            self.folder.cat.record_summaries(
                {"drafted_by": {"kind": "agent", "id": "a", "model": "m"}, "drafts": drafts}
            )
            waiting = [one for one in self.folder.cat.waiting(slug, True) if one.narrative["text"] == text]
            person = narrative.person("reviewer")
            decisions.decide(waiting, [one.key() for one in waiting], lambda one: narrative.confirm(one, person))
            self.authored.add(text)

    @rule(pick=ANY)
    def retitle(self, pick):
        if slug := self.slug(pick):
            editorial.correct_title(*self.folder.entry(slug), title := f"Title number {next(self.numbers)}.", "Chosen.")
            self.authored.add(title)

    @rule()
    def clone(self):
        self.folder = self.folder.clone(f"clone-{next(self.numbers)}")

    @rule(step=st.integers(0, 150), prune=st.booleans())
    def kill(self, step, prune):
        if child := os.fork():
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGKILL)
            Workspace(self.folder.root).staging().tidy()
            return
        try:
            sys.addaudithook(interference(step, False, os.open(os.devnull, os.O_WRONLY)))
            self.folder.sync(prune=prune)
            os._exit(0)
        finally:
            os._exit(1)

    @rule(replace=st.booleans(), prune=st.booleans())
    def sync(self, replace, prune):
        changes = self.folder.sync(replace=replace, prune=prune)
        current = {slug: status for slug, status in self.folder.statuses().items() if status.source == "current"}
        assert {status.file for status in current.values()} <= {f"docs/{path}" for path in self.files}
        assert max(Counter(status.file for status in current.values()).values(), default=1) == 1
        if replace:
            assert "refused" not in {status for _, status in changes.values()}
            texts = list(map(self.folder.text, current))
            assert all(any(self.is_text_of(path, text) for text in texts) for path in self.files)
            assert {change for change, _ in self.folder.sync(dry_run=True).values()} <= {"gone"}

    def is_text_of(self, path, text):
        return text.count("## Part") == len(self.files[path]) and all(sentence(one) in text for one in self.files[path])

    @invariant()
    def nothing_withheld_is_published(self):
        published = self.folder.published() if self.withheld else ""
        assert [seed for seed in self.withheld if sentence(seed) in published] == []

    @invariant()
    def nothing_stale_is_shown_as_current(self):
        for slug, status in self.folder.statuses().items():
            if status.source == "current" and (path := status.file.removeprefix("docs/")) in self.files:
                assert self.is_text_of(path, self.folder.text(slug))

    @invariant()
    def no_authored_work_is_lost(self):
        kept = b"".join(data for name, data in snapshot(self.folder.library).items() if ".transit" not in name)
        assert [text for text in self.authored if text.encode() not in kept] == []


def test_the_library_stays_true_whatever_happens_to_its_folder(folder):
    runs = int(os.environ.get("SEQUENCES", 10))
    chosen = settings(
        max_examples=runs, stateful_step_count=25, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    run_state_machine_as_test(Following, settings=chosen)
