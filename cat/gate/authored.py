"""Requirements on what people and agents add to an entry."""

import contextlib
import re
from collections import Counter

from cat.entry import datasets, narrative, schemas, sidecars
from cat.entry.entry import Entry, Json
from cat.entry.images import IMAGES, is_described, undescribed, wants_description
from cat.entry.pictures import Pictures
from cat.entry.sidecars import DRAWN, SUMMARIES
from cat.errors import DamagedFileError
from cat.gate.finding import Subject, Verdict, met, not_derivable, nothing_to_check, unmet
from cat.wording import count, some, tally

_FIGURE_LINE = re.compile(r"\n(?:Fig\.?|Figure) ?(\d+(?:[.-]\d+)*)([.:|\s–—-]+[^\W\d])?")


def narrative_review(subject: Subject) -> Verdict:
    entry = subject.entry
    holders = {entry.marker or "": entry.description} | subject.blocks
    states: Counter[str] = Counter()
    for name, holder in holders.items():
        if "narrative" in holder:
            slot = holder["narrative"]
            if problem := schemas.problem("narrative", slot):
                return unmet(f"the narrative in {name} is invalid at {problem}; correct it or restore it from git")
            of_dataset = name == "tabular.jsonld"
            written = narrative.written(slot)
            states.update("stale" if of_dataset and datasets.is_stale(entry, one) else one["state"] for one in written)
            states["not-authored"] += not written
    if not states:
        return nothing_to_check("there are no narratives")
    return met(tally(states) + ("; `cat narratives` lists the drafts" if states["draft"] else ""))


def block_summaries(subject: Subject) -> Verdict:
    prose = {str(node.get("@id")): node for node in subject.blocks.values() if node.get("kind") == "prose"}
    if (sidecar := sidecars.load(subject.entry, SUMMARIES)) is None:
        return nothing_to_check(f"none of the {len(prose)} blocks has a summary yet")
    if sidecar["entry"] != subject.entry.slug:
        return unmet(f"summaries.json is for {sidecar['entry']}, not this entry; correct it or move it out")
    for summary in sidecar["summaries"]:
        if summary["block"] not in prose:
            return unmet(f"summaries.json names {summary['block']}, which is not here; correct or remove that record")
        if f"../{summary['source']}" != prose[summary["block"]].get("text"):
            return unmet(f"the summary of {summary['block']} names a source that is not its block's; correct it")
    return met(f"{len(sidecar['summaries'])} of {len(prose)} blocks have a summary")


def image_descriptions(subject: Subject) -> Verdict:
    if (sidecar := subject.valid(IMAGES, "images")) is None:
        return unmet(f"{IMAGES} is missing; {subject.again}")
    images: list[Json] | None = sidecar["images"]
    if images is None:
        return not_derivable(sidecar["undetermined_reason"])
    if not images:
        if drawn := _unaccounted_figures(subject.entry):
            return not_derivable(
                f"no picture is placed, yet the text names figure {some(drawn)} without a caption; "
                "`cat images:next` offers drawn figures to describe"
            )
        return nothing_to_check(f"the source places no raster images{_drawn_figures(subject.entry)}")
    wanting, lacking = sum(map(wants_description, images)), undescribed(images)
    record = subject.entry.record if lacking else None
    linked = set(record.linked if record else ())
    if waiting := [image_id for image_id in lacking if image_id not in linked]:
        waived = record and "image-descriptions" in record.waived
        return unmet(
            f"{len(waiting)} of {len(images)} images have no description ({some(waiting)}); "
            f"describe them with `cat review` or `cat images:next`{'; waived at promotion' if waived else ''}"
        )
    if lacking:
        return not_derivable(f"{some(lacking)}: only linked to, so the source holds nothing to look at and describe")
    described = f"{len(images)} images, of which the {wanting} that need a description have one"
    return met(described + _drawn_figures(subject.entry))


def _drawn_figures(entry: Entry) -> str:
    """They hold up nothing, but `cat status` counts them. A damaged file is another requirement's to report."""
    with contextlib.suppress(DamagedFileError):
        if waiting := len(Pictures(entry).undescribed()):
            return f"; `cat images:next` offers {count(waiting, 'drawn figure')} to describe, which is optional"
    return ""


def _unaccounted_figures(entry: Entry) -> list[str]:
    """Figure numbers that start a line, with neither a caption nor an inspected drawing."""
    if entry.structure.get("_schema") != "pdf-structure/v1":
        return []
    captioned = {figure.get("number") for figure in entry.structure.get("figures", [])}
    drawn = (entry.json(DRAWN, Json) or {}).get("figures") or []
    inspected = {figure.get("page") for figure in drawn if is_described(figure)}
    named: set[str] = set()
    for section in entry.sections:
        seen = inspected.intersection(range(section.page_start or 0, (section.page_end or 0) + 1))
        for number, caption in _FIGURE_LINE.findall(entry.read_text(section.path) or ""):
            (captioned if caption or seen else named).add(number)
    return sorted(named - captioned)
