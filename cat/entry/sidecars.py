"""The files of an entry that hold narratives, and the records in them that do."""

from typing import Literal

from cat.entry import schemas, summaries_file
from cat.entry.entry import Entry, Json
from cat.entry.images import IMAGES
from cat.errors import DamagedFileError
from cat.files import dump_json, shown

Kind = Literal["summary", "image", "figure", "dataset"]

SUMMARIES = summaries_file.SUMMARIES
DRAWN = "vector-figures.json"
DATASETS = ("tabular.jsonld", "tabular.csvw.json")
KINDS: dict[str, Kind] = {SUMMARIES: "summary", IMAGES: "image", DRAWN: "figure", **dict.fromkeys(DATASETS, "dataset")}
_LISTS = {SUMMARIES: ("summaries", "block"), IMAGES: ("images", "id"), DRAWN: ("figures", "id")}


def load(entry: Entry, name: str) -> Json | None:
    """One of KINDS' files, checked; None if it is not there."""
    content: Json | None = summaries_file.load(entry) if name == SUMMARIES else entry.json(name, Json)
    if content is None:
        return None
    if name not in DATASETS:
        problem = schemas.problem(name.removesuffix(".json"), content)
    else:
        problem = schemas.problem("narrative", content["narrative"]) if "narrative" in content else None
    if problem:
        raise DamagedFileError(f"{shown(entry.path)}/{name} is invalid at {problem}; correct it or restore it from git")
    if name == SUMMARIES:
        content["summaries"] = summaries_file.one_for_each_block(content["summaries"])
    return content


def save(entry: Entry, name: str, content: Json) -> None:
    entry.write(
        name, summaries_file.dump(content, entry.read(name) or b"") if name == SUMMARIES else dump_json(content)
    )


def holders(name: str, content: Json | None) -> dict[str, Json]:
    """The file's records that can have a `narrative` key, by id. Changing one changes `content`."""
    if content is None:
        return {}
    if name in DATASETS:
        return {"dataset": content}
    rows, key = _LISTS[name]
    return {row[key]: row for row in content[rows] or []}
