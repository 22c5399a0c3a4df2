"""Link the records of some files, and leave the result in a library."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from cat.entry.library import Library
from cat.errors import CatError
from cat.files import shown
from cat.link import decisions, proposals
from cat.link.proposals import Proposal
from cat.link.records import graph, identities, mentions, out, pools, tables
from cat.link.records.mentions import Mention
from cat.link.records.records import Records
from cat.link.records.roles import Roles
from cat.link.review import SURE
from rungs.limits import Limits

GATE = 0.8


class Settings(msgspec.Struct, frozen=True):
    id_column: str | None = None
    fields: Path | None = None
    out: Path | None = None
    gate: float = GATE
    limits: Limits = Limits()


class TableReport(msgspec.Struct, frozen=True):
    name: str
    file: str
    records: int
    kind: str | None
    """None for records that only hold text, and are not matched."""
    roles: Roles
    roles_proposed: bool


class Report(msgspec.Struct, frozen=True):
    tables: list[TableReport]
    gate: float
    pairs_compared: int
    groups: int
    """Of two records or more: accepted by a person, or proposed at or above the gate."""
    records_in_groups: int
    mentions: int
    mentions_linked: int
    sure: int
    proposals: list[Proposal]
    """All that wait for a person, the likeliest first."""
    notes: list[str]


def link_records(library: Library, paths: Sequence[Path], settings: Settings) -> Report:
    _check(paths, settings)
    notes: list[str] = []
    decided = decisions.read(library)
    records = Records(tables.read(paths, settings.limits, notes), settings.fields, settings.id_column, notes)
    gathered = pools.gather(records)
    found = identities.find(records, gathered, decided, settings.gate, [])
    mentioned = mentions.find(records, gathered, found.groups, {}, notes)
    queue = [*found.proposals, *_doubts(mentioned, records, decided, settings.gate)]
    queue.sort(key=lambda proposal: (-proposal.confidence, proposal.left.key, proposal.right.key))

    _store(library, records, gathered, mentioned, queue, settings.gate)
    if settings.out:
        out.write(settings.out, records, found.groups)
    if len(records) > graph.WHOLE_UP_TO:
        notes.append(f"Of more than {graph.WHOLE_UP_TO:,} records, the graph holds only those that are in a link.")

    kinds = {sheet.name: pool.kind for pool in gathered for sheet in pool.sheets}
    sizes = np.bincount(found.groups)
    waiting = [proposal for proposal in queue if decided.is_open(proposal)]
    return Report(
        [
            TableReport(one.name, one.file, len(one), kinds.get(one.name), one.roles, one.proposed)
            for one in records.sheets
        ],
        settings.gate,
        found.compared,
        int((sizes > 1).sum()),
        int(sizes[sizes > 1].sum()),
        len(mentioned),
        sum(_is_linked(mention, records, decided, settings.gate) for mention in mentioned),
        sum(proposal.confidence >= SURE for proposal in waiting),
        waiting,
        notes,
    )


def _check(paths: Sequence[Path], settings: Settings) -> None:
    if not 0.5 <= settings.gate <= 1:
        raise CatError(f"--gate {settings.gate}: give a probability from 0.5 to 1")
    if settings.out and settings.out.exists():
        inputs = (path for path in (*paths, settings.fields) if path and path.exists())
        if not settings.out.is_file() or any(map(settings.out.samefile, inputs)):
            raise CatError(f"{shown(settings.out)}: it is a folder, a device or an input; give --out a file of its own")


def _is_linked(mention: Mention, records: Records, decided: decisions.Decisions, gate: float) -> bool:
    return ("SAME_THING_AS", mention.key) in decided.targets or any(
        candidate.confidence >= gate
        and not decided.verdict("SAME_THING_AS", mention.key, records.key(candidate.record))
        for candidate in mention.candidates[:1]
    )


def _doubts(found: list[Mention], records: Records, decided: decisions.Decisions, gate: float) -> Iterator[Proposal]:
    """Each fair candidate of each mention that the run did not link by itself."""
    for mention in found:
        if ("SAME_THING_AS", mention.key) in decided.targets or not _is_linked(mention, records, decided, gate):
            fair = (one for one in mention.candidates if one.confidence >= identities.LEAST_DOUBT)
            yield from (mentions.proposal(mention, candidate, records) for candidate in fair)


def _store(
    library: Library,
    records: Records,
    gathered: list[pools.Pool],
    mentioned: list[Mention],
    queue: list[Proposal],
    gate: float,
) -> None:
    names = {sheet.name for sheet in records.sheets}
    with library.lock():
        # Read again: someone may have been deciding while the records were matched.
        decided = decisions.read(library)
        linked = {record for key, _ in decided.joined() if (record := records.number(key)) is not None}
        linked.update(mention.record for mention in mentioned)
        linked.update(candidate.record for mention in mentioned for candidate in mention.candidates[:1])
        nodes = [*graph.record_nodes(records, gathered, linked)]
        nodes += (graph.mention_node(mention, records, gate) for mention in mentioned)
        graph.write(library, nodes, names, decided)
        others = [
            proposal
            for proposal in proposals.read(library, "records")
            if names.isdisjoint((graph.table_of(proposal.left.key), graph.table_of(proposal.right.key)))
        ]
        proposals.write(library, "records", others + queue)
