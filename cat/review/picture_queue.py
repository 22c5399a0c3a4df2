"""The undescribed pictures as a person takes them: a sheet at a time, and one verdict for each sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Literal

from msgspec import Struct

from cat.entry import narrative
from cat.entry.entry import UNTITLED, Json
from cat.entry.library import Library
from cat.errors import CatError
from cat.review import lookalikes
from cat.review.documents import PictureRef
from cat.review.drafts import Draft, Drafts
from cat.review.lookalikes import Appearance
from cat.review.views import Views
from cat.wording import count

CAPTIONED_ON_A_SHEET = 6
"""Each is to be checked against its caption, so it must be large enough to read."""
ON_A_SHEET = 80
"""Look-alikes that are shown. Any more are decided with them, and recorded as unseen."""

Scope = Literal["alone", "captions", "look-alikes", "undrawn", "rest-of-sheet", "rest-of-document", "all-captions"]

_HOW: dict[Scope, str] = {
    "captions": "accepted with its caption, as one of {many}",
    "look-alikes": "decided as one of {many} that look alike",
    "undrawn": "decided as one of {many} that could not be drawn",
    "rest-of-sheet": "given the verdict on an earlier picture, with the rest of its look-alikes ({many})",
    "rest-of-document": "given the verdict on an earlier picture, with the rest of the document ({many})",
    "all-captions": "accepted with its caption, with every captioned figure that waited ({many})",
}


class Verdict(Struct, frozen=True):
    role: Literal["figure", "logo", "decorative", "page-scan"]
    words: str
    placed: bool = False
    """The words name only a kind of figure, so its page and section are added."""

    def text(self, picture: PictureRef) -> str:
        if self == BY_CAPTION:
            return picture.caption or ""
        if not self.placed:
            return self.words
        page, entry = picture.page, picture.document.entry
        there = [one for one in entry.sections if (one.page_start or page + 1) <= page <= (one.page_end or 0)]
        # On a page where sections meet, which of them holds the picture is not known here.
        under = f", under “{there[0].heading}”" if len(there) == 1 and there[0].id not in UNTITLED else ""
        return f"{self.words} on {'slide' if entry.is_deck else 'page'} {page}{under}." if there else f"{self.words}."


BY_CAPTION = Verdict("figure", "The figure that its caption describes")
DECORATIVE = Verdict("decorative", "Decoration that carries no information.")
LOGO = Verdict("logo", "A logo.")
OTHER_VERDICTS = (
    *(Verdict("figure", kind, placed=True) for kind in ("A diagram", "A chart", "A photograph", "A screenshot")),
    *(Verdict("figure", kind, placed=True) for kind in ("An illustration", "An icon", "A picture of text or a table")),
    Verdict("page-scan", "A scanned page."),
)


class Sheet(Struct):
    pictures: list[PictureRef]
    scope: Scope
    title: str
    was_drawn: bool = True

    @property
    def shown(self) -> list[PictureRef]:
        """A picture that several documents hold is shown once."""
        distinct = {one.identity: one for one in reversed(self.pictures)}
        return [one for one in self.pictures if distinct[one.identity] is one][:ON_A_SHEET]


class Sheets:
    """Looks at one document at a time, so that the first sheet of a large library comes at once."""

    def __init__(self, views: Views) -> None:
        self._views = views
        self._unshowable: set[PictureRef] = set()
        self._looks: dict[PictureRef, Appearance] = {}
        self._groups: dict[PictureRef, str | PictureRef] = {}

    def first(self, waiting: list[PictureRef]) -> Sheet:
        """Of a document, its captioned figures come first, then its look-alikes from the largest group down."""
        own = [one for one in waiting if one.document is waiting[0].document]
        if captioned := [one for one in own if one.caption]:
            as_the_first = (one for one in captioned if self._is_visible(one) == self._is_visible(captioned[0]))
            return _sheet(list(islice(as_the_first, CAPTIONED_ON_A_SHEET)), "captions", "captioned figures")
        if visible := self.visible(own):
            return self._largest_group(visible, waiting)
        return _sheet(own, "undrawn", "pictures that cannot be drawn")

    def visible(self, pictures: list[PictureRef]) -> list[PictureRef]:
        return list(filter(self._is_visible, pictures))

    def _is_visible(self, picture: PictureRef) -> bool:
        if picture not in self._looks and picture not in self._unshowable:
            try:
                self._looks[picture] = self._views.appearance(picture)
            except CatError:
                self._unshowable.add(picture)
        return picture in self._looks

    def _largest_group(self, own: list[PictureRef], waiting: list[PictureRef]) -> Sheet:
        if any(one not in self._groups for one in own):
            found = lookalikes.groups([(self._looks[one], one.share_of_page) for one in own])
            self._groups |= {
                one: own[key] if isinstance(key, int) else key for one, key in zip(own, found, strict=True)
            }
        ((group, _),) = Counter(self._groups[one] for one in own).most_common(1)
        alike = [one for one in own if self._groups[one] == group]
        same = {one.identity for one in alike}
        elsewhere = [
            one for one in waiting if one.document is not own[0].document and not one.caption and one.identity in same
        ]
        if len(alike + elsewhere) == 1:
            return alone(alike[0])
        title = f"{len(alike):,} {group if isinstance(group, str) else 'look-alikes'}" if alike[1:] else alike[0].id
        if others := len({id(one.document) for one in elsewhere}):
            title += f", and {count(len(elsewhere), 'copy', 'copies')} in {count(others, 'other document')}"
        return Sheet(alike + elsewhere, "look-alikes", title)


def _sheet(pictures: list[PictureRef], scope: Scope, what: str) -> Sheet:
    return Sheet(pictures, scope, f"{len(pictures):,} {what}") if pictures[1:] else alone(pictures[0])


def alone(picture: PictureRef) -> Sheet:
    return Sheet([picture], "alone", f"{picture.id}, {picture.place}")


def as_drafts(sheet: Sheet, verdict: Verdict, by: Json, wanted: Iterable[PictureRef]) -> dict[Library, Drafts]:
    """Of the sheet's pictures, those `wanted`. Each verdict says how much the person saw."""
    seen = {one.identity for one in sheet.shown if sheet.was_drawn and sheet.scope in ("captions", "look-alikes")}
    batches: dict[Library, list[PictureRef]] = defaultdict(list)
    for picture in wanted:
        batches[picture.document.library].append(picture)

    def draft(picture: PictureRef) -> Draft:
        saw = text = verdict.text(picture)
        if sheet.scope != "alone":
            how = _HOW[sheet.scope].format(many=count(len(sheet.pictures), "picture"))
            saw = f"{'Seen only on a contact sheet' if picture.identity in seen else 'Not looked at'}: {how}."
        elif not sheet.was_drawn:
            saw = f"Decided although it could not be drawn in the terminal: {text}"
        slug = picture.document.entry.slug
        return Draft(entry=slug, image=picture.id, source_hash=picture.identity, role=verdict.role, saw=saw, text=text)

    by = by if sheet.scope == "alone" else narrative.in_bulk_by(by, sheet.scope)
    return {library: Drafts(by, list(map(draft, batch))) for library, batch in batches.items()}
