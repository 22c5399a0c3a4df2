"""Walk titles or licences with a person: each choice with its evidence, and one key for each entry."""

import contextlib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial

from cat.api.reviewer import COMMON_LICENCES, UNKNOWN, Document, Field, Question, Reviewer, Suggestion
from cat.cli import keys
from cat.cli.keys import SKIP
from cat.cli.terminal import progress_bar, tell
from cat.cli.viewing import draw
from cat.cli.walk import Walk
from cat.cli.wrapping import labelled, wrapped
from cat.entry.narrative import REASONS
from cat.errors import CatError

NONE_FOUND, NONE_FOUND_IN_ALL, OTHER = "567"
OFFERED = 4
"""Suggestions that have a key of their own. Any more are under OTHER."""
LICENCE_BASES = (
    "The document itself states it.",
    "The publisher's page for the document states it.",
    "The licence file of its repository states it.",
    "The rights holder told us so.",
)
PLACES_SEARCHED = ("the document itself", "the document and its publisher's page")
SEARCHED_BY_CAT = "the document's text, searched by cat for the names of common licences"
WITHHELD = "recorded and withheld (`cat library:withhold` releases)"
NOT_THIS_TITLE = ("it is not the document's title", REASONS[0], "it is cut short or runs on")
NOT_THIS_LICENCE = ("it is the licence of something else", REASONS[0], "the document states another")

_Waiting = tuple[Document, ...]


def review_field(reviewer: Reviewer, field: Field, documents: Sequence[Document]) -> Counter[str]:
    return _EditorialWalk(reviewer, field, tuple(documents)).run(last_chance=len(documents) > 1)


class _EditorialWalk(Walk[_Waiting]):
    def __init__(self, reviewer: Reviewer, field: Field, documents: _Waiting) -> None:
        super().__init__(documents)
        self._reviewer, self._field, self._total = reviewer, field, len(documents)
        by_folder = {one.entry.folder: one for one in documents}
        self._question = cache(lambda folder: reviewer.question(field, by_folder[folder]))

    def ask_next(self) -> bool:
        if not self.state:
            return False
        try:
            asked = self._question(self.state[0].entry.folder)
        except CatError as error:
            tell(str(error))
            self.state = self.state[1:]
            return True
        numbered = {str(number): one for number, one in enumerate(asked.suggestions[:OFFERED], 1)}
        offered = self._keys(asked)
        self._show(asked, numbered, len(keys.rows(offered)))
        key = keys.pick(offered, also="".join(numbered))
        if key in numbered:
            self._answer([asked], numbered[key])
        elif key == NONE_FOUND:
            meant = "; those that it names are not its own" if asked.suggestions else ""
            self._answer([asked], Suggestion(UNKNOWN, SEARCHED_BY_CAT + meant))
        elif key == NONE_FOUND_IN_ALL:
            self._answer(self._naming_none(), Suggestion(UNKNOWN, f"{SEARCHED_BY_CAT}; accepted in bulk, unread"))
        elif key == OTHER:
            self._other(asked)
        elif key == SKIP:
            self.answered(self.state[1:], lambda: {"skipped": 1})
        else:
            self.undo_or_stop(key)
        return True

    def _keys(self, asked: Question) -> dict[str, str]:
        offered = {}
        if self._field == "licence":
            offered[NONE_FOUND] = "Unknown: none of these is its own" if asked.suggestions else "Unknown"
            if self.state[1:] and not asked.suggestions:
                offered[NONE_FOUND_IN_ALL] = "Unknown, for every entry that names none"
        return offered | {OTHER: f"Another {self._field}"} | self.common_keys()

    def _show(self, asked: Question, numbered: dict[str, Suggestion], key_lines: int) -> None:
        lines = [] if numbered or self._field == "title" else ["  Its text names no licence that cat knows."]
        for key, one in numbered.items():
            lines += labelled(f"{key} ", self._label(one), 2)
            lines += wrapped(one.basis, "    | ", 3)
        place = f"[{self._total - len(self.state) + 1}/{self._total}] " if self._total > 1 else ""
        tell("\n" + labelled(place, f"{asked.entry.slug}: {asked.state}", 1)[0])
        if self._field == "licence":
            tell("\n".join(wrapped(asked.entry.title, "  ", 1)))
        elif page := self._reviewer.page(self.state[0], next((one.page for one in asked.suggestions if one.page), 1)):
            with contextlib.suppress(CatError):
                draw(self._reviewer, [page], 1 + len(lines) + key_lines)
        tell("\n".join(lines))

    def _label(self, one: Suggestion) -> str:
        withholds = self._field == "licence" and self._reviewer.would_withhold(one)
        drafted = f"  (drafted by {one.drafted_by})" if one.drafted_by else ""
        return one.value + drafted + ("  (this withholds the entry)" if withholds else "")

    def _naming_none(self) -> list[Question]:
        found = []
        with progress_bar("Searching") as progress:
            for done, document in enumerate(self.state):
                progress(done, len(self.state))
                with contextlib.suppress(CatError):
                    found.append(self._question(document.entry.folder))
        return [asked for asked in found if not asked.suggestions]

    def _answer(self, questions: list[Question], chosen: Suggestion) -> None:
        def save() -> dict[str, int]:
            outcome = UNKNOWN if self._field == "licence" and chosen.value == UNKNOWN else "recorded"
            return Counter(WITHHELD if self._reviewer.answer(asked, chosen) else outcome for asked in questions)

        done = {asked.entry.folder for asked in questions}
        self.answered(tuple(one for one in self.state if one.entry.folder not in done), save)

    def _other(self, asked: Question) -> None:
        actions: dict[str, Callable[[], None]] = {}
        if asked.draft:
            actions["Reject the draft, and leave it to an agent again"] = partial(self._reject, asked)
        actions |= {self._label(one): partial(self._answer, [asked], one) for one in asked.suggestions[OFFERED:]}
        if self._field == "title":
            actions["Type the title"] = partial(self._typed_title, asked)
        else:
            actions["Choose among common licences"] = partial(self._common_licence, asked)
            actions["Unknown: say where you looked"] = partial(self._looked, asked)
        if (choice := keys.choose("Instead:", list(actions), stop="Back")) is not None:
            list(actions.values())[choice]()

    def _typed_title(self, asked: Question) -> None:
        if text := keys.typed("Title:"):
            self._answer([asked], Suggestion(text, "typed"))

    def _common_licence(self, asked: Question) -> None:
        if text := keys.choose_text("Which?", COMMON_LICENCES, stop="Back"):
            try:
                licence = self._reviewer.spdx_id(text)
            except CatError as error:
                tell(str(error))
                return
            if basis := keys.choose_text("Its basis:", LICENCE_BASES, stop="Back"):
                self._answer([asked], Suggestion(licence, basis))

    def _looked(self, asked: Question) -> None:
        if where := keys.choose_text("Where did you look?", PLACES_SEARCHED, stop="Back"):
            self._answer([asked], Suggestion(UNKNOWN, where))

    def _reject(self, asked: Question) -> None:
        def save(reason: str) -> dict[str, int]:
            self._reviewer.reject_draft(asked, reason)
            return {"rejected": 1}

        reasons = NOT_THIS_TITLE if self._field == "title" else NOT_THIS_LICENCE
        if reason := keys.choose_text("Why?", reasons, stop="Back"):
            self.answered(self.state[1:], partial(save, reason))
