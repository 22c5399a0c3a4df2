"""The drafting queues, and the drafts that wait for a person."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from cat.api.area import Area
from cat.errors import as_cat_errors

if TYPE_CHECKING:
    from cat.entry.entry import Json
    from cat.review import datasets, images, queue, summaries


class Review(Area):
    @as_cat_errors()
    def waiting(self) -> list[queue.Waiting]:
        """The drafts that wait for a person. Only the command, at a terminal, can decide them."""
        from cat.review import queue

        return queue.waiting(self._workspace.entries((), self._library), self.notes.append)

    @as_cat_errors()
    def next_summaries(self, n: int = 5) -> list[summaries.Task]:
        from cat.review import summaries

        entries = self._workspace.entries((), self._library)
        return list(islice((task for _, entry in entries for task in summaries.tasks(entry)), n))

    @as_cat_errors()
    def record_summaries(self, content: Json) -> None:
        from cat.review import drafts, summaries

        summaries.record(self._workspace.libraries(self._library), drafts.checked(content))

    @as_cat_errors()
    def next_datasets(self, n: int = 5) -> list[datasets.Task]:
        from cat.review import datasets

        entries = self._workspace.entries((), self._library)
        return list(islice((task for _, entry in entries for task in datasets.tasks(entry)), n))

    @as_cat_errors()
    def record_datasets(self, content: Json) -> None:
        from cat.review import datasets, drafts

        datasets.record(self._workspace.libraries(self._library), drafts.checked(content))

    @as_cat_errors()
    def next_images(self, n: int = 5) -> list[images.Task]:
        from cat.entry.staging import Staging
        from cat.review import images
        from cat.review.documents import documents
        from cat.review.views import Views

        workspace = self._workspace
        with Views(workspace.limits) as views:
            found = documents(workspace, Staging(self._root / self._staging), self._library, None)
            return list(islice((task for one in found for task in images.tasks(one, views, self.notes.append)), n))

    @as_cat_errors()
    def record_images(self, content: Json) -> None:
        from cat.entry.staging import Staging
        from cat.review import drafts, verdicts

        verdicts.record(self._workspace, Staging(self._root / self._staging), self._library, drafts.checked(content))
