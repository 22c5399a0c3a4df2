"""Measure what a run left in a library against a gold file."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from pathlib import Path

import msgspec

from cat.entry.library import Library
from cat.entry.record_links import GRAPH, NAMES
from cat.errors import CatError
from cat.files import shown
from cat.link import decisions, proposals, store
from cat.link.decisions import Decision, Decisions
from cat.link.proposals import Proposal
from cat.link.records.grading import gold as gold_files
from cat.link.records.grading.gold import Gold
from cat.link.store import Node

Z_95 = 1.959964


class Share(msgspec.Struct, frozen=True):
    value: float | None
    """None where there was nothing to measure."""
    of: int
    wilson_95: tuple[float, float] | None = None

    def describe(self) -> str:
        interval = " (95%: {:.3f} to {:.3f})".format(*self.wilson_95) if self.wilson_95 else ""
        return (
            "not determined: nothing to measure" if self.value is None else f"{self.value:.3f} of {self.of:,}{interval}"
        )


Grades = dict[str, Share | int]


def grade_links(library: Library, gold_path: Path, gate: float) -> Grades:
    # A fresh clone has the graph but not the queue, and would seem to have proposed nothing.
    if not (library.path.is_dir() and proposals.file(library, "records").exists()):
        raise CatError(f"{library.name}: no run has left its proposals here; run `cat link:records` first")
    nodes, queue = store.read(library, GRAPH), proposals.read(library, "records")
    records = {node["@id"]: node["key"] for node in nodes if node.get("@type") == "Record"}
    identities = [proposal for proposal in queue if proposal.relation == "SAME_AS"]
    keys = {*records.values(), *(side.key for proposal in identities for side in (proposal.left, proposal.right))}
    gold = gold_files.read(gold_path, keys)
    mentions = {node["key"]: node for node in nodes if node.get("@type") == "Mention"}
    if mentions.keys().isdisjoint(gold.mentions) and keys.isdisjoint(gold.records):
        raise CatError(f"{shown(gold_path)}: it names nothing that is in {library.name}; check its ids and fields")

    decided = decisions.read(library)
    grades = _mention_grades(mentions, records, gold, filter(decided.is_open, queue)) if gold.mentions else {}
    for proposal in identities:
        if proposal.confidence >= gate and decided.is_open(proposal):
            decided.add(Decision("SAME_AS", proposal.left.key, proposal.right.key, "accepted", "", ""))
    truth = gold.records or _record_truth(mentions, records, gold)
    grades["identity_precision"], grades["identity_recall"] = _pairwise(
        [(decided.root(key), truth[key]) for key in truth]
    )
    return grades | (_proposed_grades(mentions, nodes, gold, decided) if gold.mentions else {})


def _truth(mentions: dict[str, Node], gold: Gold) -> dict[str, str]:
    return ({key: key for key in mentions} if gold.complete else {}) | gold.mentions


def _record_truth(mentions: dict[str, Node], records: dict[str, str], gold: Gold) -> dict[str, str]:
    """A record is the thing that its own name is, or failing that one of its keys."""
    truth = _truth(mentions, gold)
    own = [node for key, node in mentions.items() if node["role"] == "self" and key in truth]
    own.sort(key=lambda node: (node["key"] in gold.mentions, node["kind"] in NAMES))
    return {records[node["MENTIONED_IN"]]: truth[node["key"]] for node in own}


def _mention_grades(
    mentions: dict[str, Node], records: dict[str, str], gold: Gold, waiting: Iterable[Proposal]
) -> Grades:
    truth, of_record = _truth(mentions, gold), _record_truth(mentions, records, gold)
    links = [
        (truth.get(key), of_record.get(node["linked_to"])) for key, node in mentions.items() if "linked_to" in node
    ]
    judged = [ours == theirs for ours, theirs in links if ours and theirs]
    # A mention that the run missed is a thing of its own.
    labels = [(mentions[key]["REFERS_TO"] if key in mentions else key, group) for key, group in truth.items()]
    asked = {proposal.left.key for proposal in waiting if proposal.relation == "SAME_THING_AS"}
    in_text = sum(node["role"] == "refers" for node in mentions.values())
    grades: Grades = {"link_precision": _share(sum(judged), len(judged), interval=True)}
    grades["links_unjudged"] = len(links) - len(judged)
    grades["mentions_not_found"] = len(gold.mentions.keys() - mentions.keys())
    grades["pairwise_precision"], grades["pairwise_recall"] = _pairwise(labels)
    grades["purity"], grades["completeness"] = _b_cubed(labels)
    return grades | {"review_share": _share(len(asked), in_text)}


def _proposed_grades(mentions: dict[str, Node], nodes: list[Node], gold: Gold, decided: Decisions) -> Grades:
    """The things as they would be if every identity at the gate were accepted."""
    roots = {node["@id"]: decided.root(node["anchor_key"]) for node in nodes if "anchor_key" in node}
    truth = _truth(mentions, gold).items()
    precision, recall = _pairwise(
        [(roots[mentions[key]["REFERS_TO"]] if key in mentions else key, group) for key, group in truth]
    )
    return {"pairwise_precision_if_accepted": precision, "pairwise_recall_if_accepted": recall}


def _pairwise(labels: list[tuple[str, str]]) -> tuple[Share, Share]:
    def pairs(groups: Iterable[Hashable]) -> int:
        return sum(math.comb(size, 2) for size in Counter(groups).values())

    right = pairs(labels)
    return _share(right, pairs(found for found, _ in labels)), _share(right, pairs(true for _, true in labels))


def _b_cubed(labels: list[tuple[str, str]]) -> tuple[Share, Share]:
    """For each mention, how much of its thing is its true group, and how much of its true group is in its thing."""
    both, things, groups = Counter(labels), Counter(one for one, _ in labels), Counter(one for _, one in labels)
    purity = sum(count**2 / things[thing] for (thing, _), count in both.items())
    completeness = sum(count**2 / groups[group] for (_, group), count in both.items())
    return _share(purity, len(labels)), _share(completeness, len(labels))


def _share(part: float, whole: int, interval: bool = False) -> Share:
    if not whole:
        return Share(None, 0)
    value, spread = part / whole, Z_95**2 / whole
    middle = (value + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * value * (1 - value) + spread**2 / 4) / (1 + spread)
    return Share(round(value, 4), whole, (round(middle - margin, 4), round(middle + margin, 4)) if interval else None)
