"""images.json, and the files that it lists."""

import re
from collections import Counter
from collections.abc import Collection

from cat.entry import narrative
from cat.entry.entry import Entry, Json, NewEntry
from cat.entry.record import Record
from rungs.facts import Paged
from rungs.reading import Image, Placement, Reading

IMAGES = "images.json"
DESCRIBABLE = ("figure", "logo", "decorative")
AUTHOR = {"kind": "human", "id": "the document's author"}
"""Whose draft an alt text is. It comes from the source, so reading the source again brings it back."""


def write_images(entry: NewEntry, reading: Reading, record: Record) -> dict[str, str]:
    """And note in `record` what identifies each picture. Returns the files that a library keeps, by digest."""
    threshold = record.recipe.options.get("role_threshold")
    sidecar: Json = {"$schema": "folio-document-images/v1", "doc_id": entry.slug}
    if reading.images_undetermined:
        entry.write_json(IMAGES, sidecar | {"images": None, "undetermined_reason": reading.images_undetermined})
        return {}
    # A verdict may overrule the threshold until promotion, which is when `drop_furniture` is called.
    stored_roles = (*DESCRIBABLE, "undetermined", "furniture")
    on_page: Counter[int] = Counter()
    listed = []
    files: dict[str, str] = {}
    for image in reading.images:
        page = image.placements[0].page
        on_page[page] += 1
        image_id = f"img-p{page:03}-{on_page[page]}"
        file = f"images/{image_id}.{re.sub('[^a-z0-9]', '', image.extension.lower())[:8] or 'bin'}"
        listed.append({"id": image_id, "file": file} | _role(image, reading, threshold))
        if image.stored and listed[-1]["role"] in stored_roles:
            entry.adopt(file, image.stored)
            files |= {image.digest: file} if listed[-1]["role"] != "furniture" else {}
        record.images[image_id] = image.digest
        record.linked += [image_id] if image.linked else []
    if isinstance(reading.facts, Paged):
        _tie_parts({image.digest: row for image, row in zip(reading.images, listed, strict=True)}, reading.facts)
    entry.write_json(IMAGES, sidecar | {"images": listed})
    return files


def _tie_parts(rows: dict[str, Json], facts: Paged) -> None:
    """The strips and tiles of one figure share the description of the largest, which is shown as the whole figure."""
    leads = {figure.pictures[0] for figure in facts.figures if figure.pictures}
    for figure in facts.figures:
        for digest in figure.pictures[1:]:
            if digest not in leads and rows[digest]["role"] == rows[figure.pictures[0]]["role"] == "figure":
                rows[digest].setdefault("same_as", rows[figure.pictures[0]]["id"])


def is_thresholded(entry: Entry) -> bool:
    return bool((record := entry.record) and "role_threshold" in record.recipe.options)


def drop_furniture(entry: Entry) -> None:
    """A library lists furniture and holds no file of it."""
    if is_thresholded(entry):
        for image in (entry.json(IMAGES, Json) or {}).get("images") or []:
            if image["role"] == "furniture":
                entry.remove(image["file"])


def page_of(image: Json) -> int:
    """Where a listed image is first placed. Its id says so even while its role, and so its basis, is undetermined."""
    named = re.match(r"img-p(\d+)", image["id"])
    return int(image.get("basis", {}).get("page") or (named[1] if named else 1))


def is_described(image: Json) -> bool:
    """Whether some language has a description that nobody has rejected."""
    return any(one["state"] != "rejected" for one in narrative.written(image.get("narrative")))


def wants_description(image: Json) -> bool:
    return image.get("role", "figure") in (*DESCRIBABLE, "undetermined")


def undescribed(images: Collection[Json]) -> list[str]:
    """The ids of those that want a description and have none, of their own or of the picture that they repeat."""
    described = {image["id"] for image in images if is_described(image)}
    wanting = [image for image in images if wants_description(image)]
    # The one that it is the same as is listed in its place.
    covered = described | {image["id"] for image in images if "same_as" not in image}
    return [image["id"] for image in wanting if image["id"] not in described and image.get("same_as") not in covered]


def _role(image: Image, reading: Reading, threshold: float | None) -> Json:
    first = image.placements[0]
    measured = first.coverage is not None and image.role != "undetermined"
    draft = image.alt or ("Marked as decorative by the author." if image.decorative else None)
    if image.decorative or (draft and not measured):
        saw = "The author marked it as decorative." if image.decorative else "The author gave it alt text."
        basis: Json = {"method": "inspection", "by": AUTHOR, "at": "undated", "saw": saw, "page": first.page}
        keys: Json = {"role": "decorative" if image.decorative else "figure", "basis": basis}
    elif measured and not draft and image.role == "figure" and _is_below(image, threshold):
        basis = {"method": "threshold", **_geometry(first), "value": threshold, "suppliedBy": "caller"}
        keys = {"role": "furniture", "basis": basis}
    elif measured:
        keys = {"role": image.role, "basis": _method(reading) | _geometry(first)}
    else:
        return {"role": "undetermined"}
    if keys["role"] in DESCRIBABLE:
        written = {"text": draft, "state": "draft", "lang": reading.language or "und", "drafted_by": AUTHOR}
        keys["narrative"] = [written] if draft else {"text": None, "state": "not-authored"}
    if measured and len(image.placements) > 1:
        keys["placements"] = [_geometry(place) for place in image.placements if place.coverage is not None]
    return keys


def _is_below(image: Image, threshold: float | None) -> bool:
    return threshold is not None and all((place.coverage or 0) < threshold for place in image.placements)


def _method(reading: Reading) -> Json:
    facts = reading.facts
    if isinstance(facts, Paged) and facts.web_capture:
        return {"method": "capture", "producer": facts.docinfo["Producer"], "creator": facts.docinfo["Creator"]}
    return {"method": "geometry"}


def _geometry(place: Placement) -> Json:
    return {"coverage": round(place.coverage or 0, 6), "imagesOnPage": place.images_on_page, "page": place.page}
