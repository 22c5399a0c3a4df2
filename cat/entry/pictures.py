"""An entry's placed images and drawn figures, taken together: what identifies each, and what was said of it."""

from functools import cached_property

from cat.entry import narrative, shapes, sidecars
from cat.entry.entry import Entry, Json
from cat.entry.figures import ListedFigure, drawing_id, listed_figures
from cat.entry.images import AUTHOR, DESCRIBABLE, IMAGES, is_described, page_of, undescribed
from cat.entry.sidecars import DRAWN
from cat.errors import DamagedFileError
from cat.files import sha256
from rungs.document.boxes import holds_middle


class Pictures:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self._files = {name: sidecars.load(entry, name) for name in (IMAGES, DRAWN)}
        self.placed = sidecars.holders(IMAGES, self._files[IMAGES])
        self.described_drawings = sidecars.holders(DRAWN, self._files[DRAWN])

    @cached_property
    def drawings(self) -> dict[str, Json]:
        """The pages of vector-labels.json, by the id that their figure has."""
        pages = self.entry.shaped("vector-labels.json", shapes.VectorLabels).get("pages") or []
        return {drawing_id(page["page"]): page for page in pages}

    @cached_property
    def _listed(self) -> list[ListedFigure] | None:
        return listed_figures(self.entry)

    @cached_property
    def figures(self) -> dict[str, ListedFigure]:
        """By id. A picture that is shown several times has its first place."""
        return {figure.id: figure for figure in reversed(self._listed or [])}

    def lettering(self, picture_id: str) -> list[str]:
        """The words in a figure, or on the page of a drawing whose box is not known."""
        figure = self.figures.get(picture_id)
        page = self.drawings.get(drawing_id(figure.page) if figure else picture_id, {})
        labels = page.get("labels", [])
        return [label["text"] for label in labels if not figure or holds_middle(figure.box, label["bbox"])]

    def undescribed(self) -> list[str]:
        """Those that wait for a description. A whole page is not asked for where its figures are known."""
        linked = record.linked if (record := self.entry.record) else []
        return [
            key
            for key in undescribed(self.rows.values())
            if key not in linked
            and (key in self.placed or key in self.figures or self._listed is None)
            and (key in self.placed or not is_described(self.rows.get(drawing_id(self.page(key)), {})))
        ]

    @cached_property
    def rows(self) -> dict[str, Json]:
        """Every picture's record by id, with a blank one for each drawn figure that nobody has looked at."""
        blank = {key: {"id": key, "page": page["page"]} for key, page in self.drawings.items()}
        drawn = [figure for figure in self._listed or [] if figure.id not in self.placed]
        blank |= {figure.id: {"id": figure.id, "page": figure.page} for figure in drawn}
        return self.placed | blank | self.described_drawings

    @cached_property
    def _digests(self) -> dict[str, str]:
        try:
            return record.images if (record := self.entry.record) else {}
        except DamagedFileError:
            return {}

    @cached_property
    def source_digest(self) -> str | None:
        try:
            return self.entry.source.get("sha256")
        except DamagedFileError:
            return None

    def identity(self, picture_id: str) -> str:
        """With no digest on record, as in another tool's entry, a picture is known by its place in those bytes."""
        return self._digests.get(picture_id) or sha256(f"{self.source_digest} {picture_id}".encode())

    @cached_property
    def ids(self) -> dict[str, str]:
        """By identity."""
        return {self.identity(key): key for key in reversed(self.rows)}

    def page(self, picture_id: str) -> int:
        row = self.rows[picture_id]
        return int(row.get("page") or page_of(row))

    def inspect(self, picture_id: str, role: str, by: Json, at: str, saw: str) -> None:
        basis = {"method": "inspection", "by": by, "at": at, "saw": saw, "page": self.page(picture_id)}
        row = self.rows[picture_id]
        row |= {"role": role, "basis": basis}
        self.describe(picture_id, narrative.written(row.get("narrative")))

    def describe(self, picture_id: str, narratives: list[Json]) -> None:
        """Some roles take no description."""
        row = self.rows[picture_id]
        if row.get("role", "figure") in DESCRIBABLE:
            row["narrative"] = narrative.slot_of(narratives)
        else:
            row.pop("narrative", None)

    def lay(self, picture_id: str, verdict: Json) -> None:
        """A verdict becomes a basis and a draft. Words that are there already keep their decision."""
        by, at, text = verdict["inspected_by"], verdict["inspected_at"], (verdict.get("draft") or "").strip()
        self.inspect(picture_id, verdict["role"], by, at, verdict["saw"])
        held = narrative.written(self.rows[picture_id].get("narrative"))
        if text and all(one["text"].strip() != text for one in held):
            self.describe(picture_id, narrative.put(held, narrative.draft(text, by, at, verdict.get("lang"))))

    def save(self) -> None:
        if self.placed:
            self.entry.write_json(IMAGES, self._files[IMAGES])
        drawn = [
            row for key, row in self.rows.items() if key not in self.placed and row.keys() & {"basis", "narrative"}
        ]
        if drawn:
            head = self._files[DRAWN] or {"$schema": "folio-vector-figures/v1", "doc_id": self.entry.slug}
            self.entry.write_json(DRAWN, head | {"figures": drawn})


def is_alt_text(one: Json) -> bool:
    return bool(one.get("drafted_by") == AUTHOR)


def own_narratives(row: Json) -> list[Json]:
    """All but an alt text that nobody has decided on, which reading the source brings back."""
    return [one for one in narrative.written(row.get("narrative")) if one["state"] != "draft" or not is_alt_text(one)]


def inspection(row: Json) -> Json | None:
    """The role, and who saw what, if somebody other than the document's author looked."""
    basis = row.get("basis") or {}
    if basis.get("method") != "inspection" or basis.get("by") == AUTHOR:
        return None
    return {"role": row.get("role", "figure")} | {key: basis.get(key) for key in ("by", "at", "saw")}
