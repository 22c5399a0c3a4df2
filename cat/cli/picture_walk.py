"""Walk the undescribed pictures with a person: a sheet in the terminal, and one key for each decision."""

from collections import Counter
from typing import NamedTuple

from cat.api.reviewer import BY_CAPTION, DECORATIVE, LOGO, OTHER_VERDICTS, PictureRef, Reviewer, Sheet, Verdict, alone
from cat.cli import keys
from cat.cli.keys import SKIP
from cat.cli.terminal import tell
from cat.cli.viewing import draw, open_picture
from cat.cli.walk import Walk
from cat.cli.wrapping import labelled, wrapped
from cat.errors import CatError
from cat.wording import count

LIKELIEST, AS_DECORATIVE, AS_LOGO, OTHER, CLOSER, ALL, SKIP_DOCUMENT = "1234567"
FOLLOWING = 24
"""Of the rest of a document, how many are drawn beside the picture in question."""


class _State(NamedTuple):
    waiting: list[PictureRef]
    split: tuple[PictureRef, ...] = ()
    """What is left of a sheet that is being taken one at a time."""
    last: tuple[PictureRef, Verdict] | None = None


def review_pictures(reviewer: Reviewer, pictures: list[PictureRef]) -> Counter[str]:
    return _PictureWalk(reviewer, pictures).run()


class _PictureWalk(Walk[_State]):
    def __init__(self, reviewer: Reviewer, pictures: list[PictureRef]) -> None:
        super().__init__(_State(pictures))
        self._reviewer, self._sheets, self._total = reviewer, reviewer.sheets(), len(pictures)

    def ask_next(self) -> bool:
        waiting, split, _ = self.state
        if not waiting:
            return False
        sheet = alone(split[0]) if split else self._sheets.first(waiting)
        likeliest, many = self._likeliest(sheet), self._many(sheet)
        offered = self._keys(sheet, likeliest, many)
        self._show(sheet, many, len(keys.rows(offered)))
        while (key := keys.pick(offered)) == CLOSER and len(sheet.shown) == 1:
            open_picture(self._reviewer, sheet.pictures[0])
        own = [one for one in waiting if one.document is sheet.pictures[0].document]
        if key in (LIKELIEST, AS_DECORATIVE, AS_LOGO, OTHER):
            verdict = {LIKELIEST: likeliest, AS_DECORATIVE: DECORATIVE, AS_LOGO: LOGO}.get(key) or _other(sheet)
            if verdict:
                self._mark(sheet, verdict)
        elif key == ALL and many:
            self._mark(*many)
        elif key == CLOSER:
            self.answered(self.state._replace(split=tuple(sheet.pictures)))
        elif key in (SKIP, SKIP_DOCUMENT):
            skipped = own if key == SKIP_DOCUMENT else sheet.pictures
            self.answered(self._without(skipped), lambda: {"skipped": len(skipped)})
        else:
            self.undo_or_stop(key)
        return True

    def _likeliest(self, sheet: Sheet) -> Verdict | None:
        if sheet.pictures[0].caption:
            return BY_CAPTION
        return self.state.last[1] if self.state.last else None

    def _many(self, sheet: Sheet) -> tuple[Sheet, Verdict] | None:
        """The most that one key can decide from here. A figure's caption is never overruled unseen."""
        first, (waiting, split, last) = sheet.pictures[0], self.state
        if first.caption:
            wide = Sheet([one for one in waiting if one.caption], "all-captions", "captioned figures"), BY_CAPTION
        elif last and last[0].document is first.document:
            own = self._sheets.visible([one for one in waiting if one.document is first.document and not one.caption])
            rest = Sheet(list(split), "rest-of-sheet", "like it") if split[1:] else None
            wide = rest or Sheet(own, "rest-of-document", "left in this document"), last[1]
        else:
            return None
        return wide if set(wide[0].pictures) - set(sheet.pictures) else None

    def _keys(self, sheet: Sheet, likeliest: Verdict | None, many: tuple[Sheet, Verdict] | None) -> dict[str, str]:
        several = len(sheet.shown) > 1
        offered = {}
        if likeliest is BY_CAPTION:
            offered[LIKELIEST] = "Accept these with their captions" if several else "Accept it with its caption"
        elif likeliest:
            offered[LIKELIEST] = f"As the last: {_short(likeliest)}"
        offered |= {AS_DECORATIVE: "Decorative", AS_LOGO: "Logo", OTHER: "A figure, or something else"}
        offered[CLOSER] = "One at a time" if several else "Open it"
        if many:
            action = "Accept, unseen," if many[1] is BY_CAPTION else "As the last, for"
            offered[ALL] = f"{action} all {len(many[0].pictures):,} {many[0].title}"
        return offered | {SKIP_DOCUMENT: "Skip this document"} | self.common_keys()

    def _show(self, sheet: Sheet, many: tuple[Sheet, Verdict] | None, key_lines: int) -> None:
        shown, views = sheet.shown, self._reviewer.views
        documents = count(len({id(one.document) for one in self.state.waiting}), "document")
        done = self._total - len(self.state.waiting)
        tell(f"\n[{done:,}/{self._total:,} done, {documents} left] {shown[0].document.entry.slug}: {sheet.title}")
        if len(shown) == 1:
            whose = "" if shown[0].caption else "A caption on its page: "
            lines = [line for caption in shown[0].captions for line in wrapped(whose + caption, "  | ", 3)]
        elif sheet.scope == "captions":
            lines = [labelled(f"  | #{n} ", one.caption or "", 1)[0] for n, one in enumerate(shown, 1)]
        else:
            lines = []
        rest = [one for one in many[0].pictures if one not in shown] if many and many[1] is not BY_CAPTION else []
        if rest:
            some = f"{FOLLOWING} of " if rest[FOLLOWING:] else ""
            lines.append(f"  On the right: {some}the {count(len(rest), 'picture')} that key {ALL} would also decide.")
        try:
            files = [views.file(one) for one in shown]
            following = [views.file(one) for one in self._sheets.visible(rest[:FOLLOWING])]
            draw(self._reviewer, files, 1 + len(lines) + key_lines, following, numbered=sheet.scope == "captions")
        except CatError as error:
            sheet.was_drawn = False
            tell("\n".join(wrapped(f"Not shown: {error}", "  ")))
        for line in lines:
            tell(line)

    def _mark(self, sheet: Sheet, verdict: Verdict) -> None:
        state = self._without(sheet.pictures)
        # Another picture's caption, or words typed for it, would not be true of the next.
        reusable = verdict in (DECORATIVE, LOGO, *OTHER_VERDICTS)
        outcome = "decided singly" if sheet.scope == "alone" else "decided in bulk"
        self.answered(
            state._replace(last=(sheet.pictures[0], verdict) if reusable else state.last),
            lambda: {outcome: self._reviewer.mark(sheet, verdict)},
        )

    def _without(self, pictures: list[PictureRef]) -> _State:
        gone, (waiting, split, last) = set(pictures), self.state
        return _State([one for one in waiting if one not in gone], tuple(one for one in split if one not in gone), last)


def _other(sheet: Sheet) -> Verdict | None:
    first = sheet.pictures[0]
    # Where a figure's box is not known, nor is which of the page's captions is its own.
    captions = first.captions if sheet.scope == "alone" and not first.caption else []
    verdicts = [*(Verdict("figure", caption) for caption in captions), *OTHER_VERDICTS]
    choice = keys.choose("It is:", [*map(_short, verdicts), "Type a description"], stop="Back")
    if choice == len(verdicts):
        return Verdict("figure", text) if (text := keys.typed("What does it show?")) else None
    return None if choice is None else verdicts[choice]


def _short(verdict: Verdict) -> str:
    return "Decorative" if verdict is DECORATIVE else verdict.words.removesuffix(".")
