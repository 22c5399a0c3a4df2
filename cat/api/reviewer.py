"""A person's decisions. This is no part of `Cat`, and like the commands it refuses to start without a terminal."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from cat import person
from cat.api.area import Pathname
from cat.api.review import Review
from cat.approval import NotApprovedError
from cat.entry import narrative
from cat.entry.entry import Json
from cat.entry.withheld import Withheld, reserves_all_rights
from cat.errors import CatError, DamagedFileError, as_cat_errors
from cat.review import decisions, editorial, editorial_queue, numbers, picture_queue, spdx, verdicts
from cat.review.documents import Document, PictureRef, documents
from cat.review.editorial_queue import UNKNOWN, Field, Question
from cat.review.picture_queue import BY_CAPTION, DECORATIVE, LOGO, OTHER_VERDICTS, Sheet, Sheets, Verdict, alone
from cat.review.queue import Waiting
from cat.review.suggestions import Suggestion
from cat.review.views import Views
from cat.workspace import STAGING

__all__ = [
    "BY_CAPTION",
    "COMMON_LICENCES",
    "DECORATIVE",
    "LOGO",
    "OTHER_VERDICTS",
    "UNKNOWN",
    "Document",
    "Field",
    "PictureRef",
    "Question",
    "Reviewer",
    "Sheet",
    "Sheets",
    "Suggestion",
    "Verdict",
    "Waiting",
    "alone",
]

COMMON_LICENCES = spdx.COMMON


class Reviewer(Review):
    """The name on a decision is the user's own, and no caller can give another."""

    def __init__(
        self,
        root: Pathname = ".",
        library: Pathname | None = None,
        staging: Pathname = STAGING,
        tell: Callable[[str], None] = lambda message: None,
    ) -> None:
        """`tell` is given what the person should hear at once."""
        super().__init__(root, library, staging)
        self._by, self._tell = narrative.person(person.reviewer()), tell
        self.views = Views(self._workspace.limits)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.views.close()

    @as_cat_errors()
    def numbered(self, chosen: list[int]) -> list[Waiting]:
        """The drafts that were last shown under these numbers."""
        return numbers.meant(self._workspace, numbers.libraries(self._workspace, self._library), chosen)

    @as_cat_errors()
    def decide(
        self, drafts: list[Waiting], keys: list[str], reason: str | None = None, in_bulk: str | None = None
    ) -> list[Json]:
        """Reject them all, or without a reason confirm them. `keys` are the drafts' as they were when shown."""
        by = narrative.in_bulk_by(self._by, in_bulk) if in_bulk else self._by
        decision = partial(narrative.reject, by=by, reason=reason) if reason else partial(narrative.confirm, by=by)
        return decisions.decide(drafts, keys, decision)

    @as_cat_errors()
    def undo(self, drafts: list[Waiting], decided: list[Json]) -> None:
        decisions.undo(drafts, decided)

    @as_cat_errors()
    def undescribed(self, *entries: str) -> list[PictureRef]:
        """Of the entries with these slugs, in whichever libraries."""
        found, wanted = [], set(entries)
        for document in (one for one in self._documents() if one.entry.slug in wanted):
            try:
                found += sorted(document.undescribed(), key=lambda one: one.page)
            except DamagedFileError as error:
                self._tell(str(error))
        return found

    def sheets(self) -> Sheets:
        return Sheets(self.views)

    @as_cat_errors()
    def mark(self, sheet: Sheet, verdict: Verdict) -> int:
        """Return how many were marked. One that somebody else has described meanwhile keeps that description."""
        workspace, staging = self._workspace, self._workspace.staging(self._staging)
        places = dict.fromkeys((one.document.library.path, one.document.entry.slug) for one in sheet.pictures)
        now = (
            one for place in places for found in documents(workspace, staging, *place) for one in found.undescribed()
        )
        still = {(one.document.library, one.name, one.identity) for one in now}
        wanted = [one for one in sheet.pictures if (one.document.library, one.name, one.identity) in still]
        for library, given in picture_queue.as_drafts(sheet, verdict, self._by, wanted).items():
            verdicts.record(workspace, staging, library.path, given)
        if changed := len(sheet.pictures) - len(wanted):
            self._tell(f"{changed} of those pictures had been described or replaced meanwhile, and were left alone.")
        return len(wanted)

    @as_cat_errors()
    def model(self) -> str | None:
        """The one that cat.toml names, if it is approved."""
        from cat.model.settings import configured

        with contextlib.suppress(NotApprovedError):
            if settings := configured(self._workspace):
                return f"{settings.name} at {settings.endpoint}"
        return None

    @as_cat_errors()
    def documents(self, entry: str | None = None) -> list[Document]:
        """Those in a library."""
        return [Document(*pair) for pair in self._entries(entry)]

    @as_cat_errors()
    def wanting(self, field: Field) -> list[Document]:
        found = []
        for document in self.documents():
            try:
                found += [document] if editorial_queue.problem(field, document.library, document.entry) else []
            except DamagedFileError as error:
                self._tell(str(error))
        return found

    @as_cat_errors()
    def question(self, field: Field, document: Document) -> Question:
        return editorial_queue.question(field, document.library, document.entry)

    def page(self, document: Document, number: int) -> Path | None:
        """As evidence, where the source has pages and is at hand."""
        with contextlib.suppress(CatError, OSError):
            return self.views.page_file(document, number)
        return None

    @as_cat_errors()
    def answer(self, asked: Question, chosen: Suggestion) -> bool:
        """Return whether that withholds the entry. The `basis` of an unknown licence is where it was looked for."""
        editorial_queue.check_unchanged(asked)
        withheld: list[str] = []
        basis = f"Drafted by {chosen.drafted_by}: {chosen.basis}" if chosen.drafted_by else chosen.basis
        if asked.field == "title":
            editorial.correct_title(asked.library, asked.entry, chosen.value, f"Chosen by {self._by['id']}: {basis}.")
        elif chosen.value == UNKNOWN:
            editorial.note_licence_unknown(asked.library, asked.entry, basis)
        else:
            editorial.state_licence(asked.library, asked.entry, chosen.value, basis, withheld.append)
        if asked.draft:
            agreed = chosen.value == asked.draft.value
            editorial_queue.decide_draft(asked, self._by, None if agreed else f"another {asked.field} was chosen")
        return bool(withheld)

    @as_cat_errors()
    def reject_draft(self, asked: Question, reason: str) -> None:
        editorial_queue.decide_draft(asked, self._by, reason)

    @as_cat_errors()
    def why_withheld(self, document: Document) -> Sequence[str]:
        return [item["reason"] for item in Withheld(document.library).items(document.entry)]

    @staticmethod
    def spdx_id(text: str) -> str:
        return spdx.checked(text)

    @staticmethod
    def would_withhold(licence: Suggestion) -> bool:
        return reserves_all_rights({"id": licence.value, "basis": licence.basis})
