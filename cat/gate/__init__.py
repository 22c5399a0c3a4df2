"""The gate. Every requirement is met, unmet or not derivable: a check that cannot run never reads as a pass."""

from cat.entry.entry import Entry, Kind
from cat.errors import DamagedFileError
from cat.gate import authored, content, graph, records
from cat.gate.finding import Finding, Requirement, Subject, unmet

WAIVABLE = ("image-descriptions", "text-coverage")

_PAGED: tuple[Kind, ...] = ("paged", "undetermined")
_WITH_BLOCKS: tuple[Kind, ...] = ("paged", "tabular", "recording", "undetermined")

REQUIREMENTS: dict[str, tuple[Requirement, tuple[Kind, ...] | None]] = {
    "contents": (content.permitted_children, None),
    "structure": (content.structure, _PAGED),
    "structure-note": (content.structure_note, _PAGED),
    "sections": (content.sections, _PAGED),
    "blocks": (graph.blocks, _PAGED),
    "narrative-review": (authored.narrative_review, None),
    "block-summaries": (authored.block_summaries, _PAGED),
    "tabular-records": (records.tabular, None),
    "archive-contents": (records.archive, None),
    "audio-transcripts": (records.transcripts, None),
    "referenced-record": (records.referenced, ("referenced",)),
    "narrative-provenance": (graph.block_provenance, _WITH_BLOCKS),
    "technical-metadata": (records.technical_metadata, None),
    "manifest": (graph.manifest, None),
    "provenance": (graph.provenance, None),
    "image-descriptions": (authored.image_descriptions, _PAGED),
    "text-coverage": (content.text_coverage, _PAGED),
    "errata": (records.errata, None),
    "footnotes": (records.footnotes, None),
}
"""Each requirement's check, and the kinds of entry that it applies to (None for all)."""


def check(entry: Entry, only: tuple[str, ...] | None = None) -> list[Finding]:
    subject = Subject(entry)
    findings = []
    for name in only or REQUIREMENTS:
        requirement, kinds = REQUIREMENTS[name]
        if kinds is None or entry.kind in kinds:
            try:
                verdict = requirement(subject)
            except DamagedFileError as error:
                verdict = unmet(str(error))
            if verdict:
                findings.append(Finding(name, *verdict))
    return findings


def passes(findings: list[Finding], strict: bool = False) -> bool:
    """Undescribed images are work in hand: they hold up a promotion, but do not fail a library."""
    if strict:
        return all(finding.state == "met" for finding in findings)
    return not any(finding.state == "unmet" and finding.name != "image-descriptions" for finding in findings)
