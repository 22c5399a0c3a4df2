"""Fill the queue from a model, a few drafts at a time. Each is recorded as it comes, so a stop loses none."""

import contextlib
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct, field

from cat.entry.library import Library
from cat.entry.staging import Staging
from cat.errors import CatError
from cat.files import sha256
from cat.model.client import Client, Spent
from cat.model.errors import ModelError
from cat.model.settings import ModelSettings
from cat.review import datasets, images, prompts, summaries, verdicts
from cat.review.documents import Document, sendable
from cat.review.drafts import Draft, Drafts
from cat.review.views import Views
from cat.workspace import Workspace

Kind = Literal["images", "datasets", "summaries"]

KINDS: tuple[Kind, ...] = ("images", "datasets", "summaries")
"""Images first, since a promotion may be waiting on them."""
FAILURES_IN_A_ROW = 3
"""After this many the model is taken not to manage that kind, as one without sight cannot manage images."""


class Report(Struct):
    drafted: list[str] = []
    failed: list[str] = []
    notes: list[str] = []
    stopped: str | None = None
    spent: Spent = field(default_factory=Spent)


class _Job(Struct):
    name: str
    library: Library
    ask: Callable[[Client], Draft]
    record: Callable[[Drafts], None]


class Drafter(contextlib.ExitStack):
    def __init__(self, workspace: Workspace, staging: Staging, model: ModelSettings, lang: str | None = None) -> None:
        super().__init__()
        if lang and not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", lang):
            raise CatError(f"--lang {lang!r} is not a language tag; write it like en or pt-BR")
        self._workspace, self._staging, self._model, self._lang = workspace, staging, model, lang
        self._views = self.enter_context(Views(workspace.limits))
        self._clients: dict[Library, Client] = {}
        self.report = Report()

    def run(
        self,
        documents: list[Document],
        wanted: int,
        kinds: tuple[Kind, ...] = KINDS,
        send_withheld: bool = False,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Report:
        documents = sendable(documents, send_withheld, self.report.notes.append)
        try:
            for kind in kinds:
                self._draft(kind, documents, wanted, progress)
        except ModelError as error:
            self.report.stopped = str(error)
        return self.report

    def _draft(self, kind: Kind, documents: list[Document], wanted: int, progress: Callable[[int, int], None]) -> None:
        jobs, failures = self._untried_first(kind, documents), 0
        while len(self.report.drafted) < wanted and (job := next(jobs, None)):
            progress(len(self.report.drafted), wanted)
            failures = 0 if self._attempt(job) else failures + 1
            if failures == FAILURES_IN_A_ROW:
                hint = "; if the model cannot see, add --kind summaries" if kind == "images" else ""
                self.report.notes.append(f"{failures} {kind} failed in a row, so no more were tried{hint}")
                return

    def _attempt(self, job: _Job) -> bool:
        by = {"kind": "agent", "id": "cat narratives:draft", "model": self._model.name}
        try:
            job.record(Drafts(by, [job.ask(self._client(job.library))], lang=self._lang))
        except ModelError:
            raise
        except CatError as error:
            self.report.failed.append(f"{job.name}: {error}")
            self._failure_mark(job).parent.mkdir(exist_ok=True)
            self._failure_mark(job).touch()
            return False
        self.report.drafted.append(job.name)
        return True

    def _client(self, library: Library) -> Client:
        if library not in self._clients:
            client = Client(self._model, library.cache("model"), self.report.spent)
            self._clients[library] = self.enter_context(contextlib.closing(client))
        return self._clients[library]

    def _failure_mark(self, job: _Job) -> Path:
        return job.library.cache("unanswered") / sha256(f"{self._model.name} {job.name}".encode())

    def _untried_first(self, kind: Kind, documents: list[Document]) -> Iterator[_Job]:
        """What this model failed at before goes last, or it would stand at the head of every run."""
        failed_before = []
        for document in documents:
            for job in self._jobs(kind, document):
                if self._failure_mark(job).exists():
                    failed_before.append(job)
                else:
                    yield job
        yield from failed_before

    def _jobs(self, kind: Kind, document: Document) -> Iterator[_Job]:
        library, language = document.library, prompts.language_rule(self._lang)
        if kind == "images":
            record = partial(verdicts.record, self._workspace, self._staging, library.path)
            for seen in images.tasks(document, self._views, self.report.notes.append):
                ask = partial(prompts.picture, self._views, task=seen, language=language)
                yield _Job(f"{seen.entry} {seen.image}", library, ask, record)
        elif kind == "datasets" and document.promoted:
            for data in datasets.tasks(document.promoted):
                ask = partial(prompts.dataset, task=data, language=language)
                yield _Job(data.entry, library, ask, partial(datasets.record, [library]))
        elif kind == "summaries" and document.promoted:
            for text in summaries.tasks(document.promoted):
                ask = partial(prompts.summary, task=text, language=language)
                yield _Job(f"{text.entry} {text.source}", library, ask, partial(summaries.record, [library]))
