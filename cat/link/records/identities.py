"""Which records are the same thing: run the engine on each pool, and put what it finds as proposals."""

import math
from collections.abc import Iterable, Iterator, Sequence

import msgspec
import numpy as np

from cat.link.decisions import IDENTIFYING, Decisions
from cat.link.proposals import HELD_BACK, ODDS, Proposal, Reason, Side
from cat.link.records import pools
from cat.link.records.engine.arrays import Flags, Floats, Ints, pack
from cat.link.records.engine.conflicts import DOUBTS
from cat.link.records.engine.fields import MISSING, Field
from cat.link.records.engine.grouping import UNSURE_BITS, Links
from cat.link.records.engine.matching import Given, Matching, match
from cat.link.records.reading.records import Records

LEAST_DOUBT = 0.1
"""A pair less likely than this is not worth a person's time."""
MOST_SURE = 0.9999
"""Only a person's word makes a link certain."""


class Identities(msgspec.Struct):
    groups: Ints
    """For each record, the first record of its group: what people accepted, and what reaches the gate."""
    proposals: list[Proposal]
    compared: int = 0
    links: list[Proposal] = []
    """Those that made the groups."""


def find(
    records: Records, gathered: Sequence[pools.Pool], decided: Decisions, gate: float, notes: list[str]
) -> Identities:
    accepted, apart = _constraints(records, decided)
    found = Identities(accepted.copy(), [])
    for pool in gathered:
        members, fields = pool.records(), pools.fields(pool, records, notes)
        if len(members) < 2 or not fields:
            continue
        _, firsts, joined = np.unique(accepted[members], return_index=True, return_inverse=True)
        given = Given(firsts[joined], _within(members, apart), pool.tables(), pool.row)
        matching = match(fields, given, _bits(gate))
        found.groups[members] = found.groups[members[matching.grouping.groups]]
        found.compared += matching.candidates
        made, refused = matching.grouping.made, matching.grouping.refused
        doubtful = refused.bits >= _bits(LEAST_DOUBT)
        found.links += _proposals(made, matching, fields, members, records)
        found.proposals += _proposals(
            Links(refused.pairs[doubtful], refused.bits[doubtful]), matching, fields, members, records
        )
    found.proposals += found.links
    return found


def join(found: Identities, chosen: Iterable[Proposal], records: Records, decided: Decisions) -> None:
    """Join the groups of each proposal in turn, unless that would bring together what a person keeps apart."""
    _, apart = _constraints(records, decided)
    for proposal in chosen:
        kept, gone = sorted(found.groups[records.number(end.key)] for end in (proposal.left, proposal.right))
        joined = np.where(found.groups == gone, kept, found.groups)
        if not (joined[apart[:, 0]] == joined[apart[:, 1]]).any():
            found.groups = joined
            found.links.append(proposal)


def _bits(probability: float) -> float:
    return math.log2(probability / (1 - probability)) if probability <= MOST_SURE else math.inf


def _constraints(records: Records, decided: Decisions) -> tuple[Ints, Ints]:
    """The groups that people have made, and the pairs of them that they keep apart.

    A decision binds through records that are not in this run, and through mentions.
    """
    groups, firsts = np.arange(len(records)), dict[str, int]()
    keys = {key for relation, *both in decided.standing if relation in IDENTIFYING for key in both}
    for record, key in sorted((record, key) for key in keys if (record := records.number(key)) is not None):
        groups[record] = firsts.setdefault(decided.root(key), record)
    rejected = (decision for decision in decided.standing.values() if decision.verdict == "rejected")
    roots = ((decided.root(decision.left), decided.root(decision.right)) for decision in rejected)
    apart = [(firsts[one], firsts[other]) for one, other in roots if one in firsts and other in firsts]
    return groups, np.array(apart, dtype=int).reshape(-1, 2)


def _within(members: Ints, pairs: Ints) -> Ints:
    """The pairs that lie in a pool, packed, by their places in it."""
    places = np.sort(np.searchsorted(members, pairs[np.isin(pairs, members).all(axis=1)]))
    return pack(places[:, 0], places[:, 1])


def _proposals(
    links: Links, matching: Matching, fields: Sequence[Field], members: Ints, records: Records
) -> Iterator[Proposal]:
    pairs, bits = matching.pairs[links.pairs], matching.bits[:, links.pairs].astype(float).round(1)
    by_field = [
        _reasons(field, levels, its_bits, related, pairs.crossed)
        for field, levels, its_bits, related in zip(
            fields, pairs.levels, bits, matching.related[:, links.pairs], strict=True
        )
    ]
    rest = (links.bits - bits.sum(axis=0)).round(1).tolist()
    doubts = matching.doubts[links.pairs]
    total = np.where(doubts != MISSING, np.minimum(links.bits, UNSURE_BITS), links.bits)
    held_back = [
        Reason(HELD_BACK, DOUBTS[doubt], round(lost, 1)) if doubt != MISSING else None
        for doubt, lost in zip(doubts.tolist(), (total - links.bits).tolist(), strict=True)
    ]
    # Rounded down, so that nothing below the gate reads as if it had reached it.
    confidences = np.minimum(np.floor(10_000 / (1 + np.exp2(-total))) / 10_000, MOST_SURE).tolist()
    ends = members[pairs.left].tolist(), members[pairs.right].tolist()
    for left, right, confidence, before, *reasons in zip(*ends, confidences, rest, *by_field, held_back, strict=True):
        odds = Reason(ODDS, "from the number of records and their groups", before)
        yield Proposal("SAME_AS", side(records, left), side(records, right), confidence, [*filter(None, reasons), odds])


def _reasons(field: Field, levels: Ints, bits: Floats, related: Flags, crossed: Flags) -> list[Reason | None]:
    findings = [level.label for level in field.scale.levels]
    swappable = field.label in ("given name", "family name")

    def reason(level: int, worth: float, kin: bool, swapped: bool) -> Reason | None:
        if level == MISSING:
            return None
        remark = ", as between relatives" if kin else ", the other way round" if swapped and swappable else ""
        return Reason(field.label, findings[level] + remark, worth)

    return list(map(reason, levels.tolist(), bits.tolist(), related.tolist(), crossed.tolist()))


def side(records: Records, record: int) -> Side:
    return Side(records.key(record), records.title(record), records.values(record))
