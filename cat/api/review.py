"""The drafting queues, and the drafts that wait for a person."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from cat.api.area import Area
from cat.errors import as_cat_errors

if TYPE_CHECKING:
    from cat.entry.entry import Entry, Json
    from cat.review import datasets, images, queue, summaries


class Review(Area):
    @as_cat_errors()
    def waiting(self) -> list[queue.Waiting]:
        """The drafts that wait for a person. Only the command, at a terminal, can decide them."""
        from cat.review import queue

        return queue.waiting(self._workspace.entries((), self._library), self.notes.append)

    @as_cat_errors()
    def next_summaries(self, n: int = 5, entry: str | None = None, send_withheld: bool = False) -> list[summaries.Task]:
        from cat.review import summaries

        return list(islice((task for one in self._sendable(entry, send_withheld) for task in summaries.tasks(one)), n))

    @as_cat_errors()
    def record_summaries(self, content: Json) -> None:
        from cat.review import drafts, summaries

        summaries.record(self._workspace.libraries(self._library), drafts.checked(content))

    @as_cat_errors()
    def next_datasets(self, n: int = 5, entry: str | None = None, send_withheld: bool = False) -> list[datasets.Task]:
        from cat.review import datasets

        return list(islice((task for one in self._sendable(entry, send_withheld) for task in datasets.tasks(one)), n))

    @as_cat_errors()
    def record_datasets(self, content: Json) -> None:
        from cat.review import datasets, drafts

        datasets.record(self._workspace.libraries(self._library), drafts.checked(content))

    @as_cat_errors()
    def next_images(self, n: int = 5, entry: str | None = None, send_withheld: bool = False) -> list[images.Task]:
        from cat.review import images
        from cat.review.documents import documents, sendable
        from cat.review.views import Views

        workspace = self._workspace
        with Views(workspace.limits) as views:
            found = documents(workspace, workspace.staging(self._staging), self._library, entry)
            found = sendable(found, send_withheld, self.notes.append)
            return list(islice((task for one in found for task in images.tasks(one, views, self.notes.append)), n))

    @as_cat_errors()
    def record_images(self, content: Json) -> None:
        from cat.review import drafts, verdicts

        workspace = self._workspace
        verdicts.record(workspace, workspace.staging(self._staging), self._library, drafts.checked(content))

    def _sendable(self, slug: str | None, send_withheld: bool) -> list[Entry]:
        from cat.review.documents import Document, entries_of, sendable

        found = [Document(home, entry) for home, entry in entries_of(self._workspace, self._library, slug)]
        return [one.entry for one in sendable(found, send_withheld, self.notes.append)]
