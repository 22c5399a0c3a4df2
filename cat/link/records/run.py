"""Link the records of some files, and leave the result in a library."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from cat.entry import record_links
from cat.entry.library import Library
from cat.errors import CatError
from cat.files import shown
from cat.link import decisions, proposals
from cat.link.proposals import Proposal
from cat.link.records import graph, identities, outputs, pools
from cat.link.records.assistant import Assistant
from cat.link.records.reading import inputs, renamed, tables
from cat.link.records.reading.records import Records
from cat.link.records.reading.roles import Roles
from cat.link.records.text import mentions
from cat.link.records.text.mentions import Mention
from cat.link.review import SURE
from rungs.limits import Limits

if TYPE_CHECKING:
    from cat.model.client import Client

GATE = 0.8


class Settings(msgspec.Struct, frozen=True):
    id_columns: Sequence[str] = ()
    fields: Path | None = None
    out: Path | None = None
    rows: Path | None = None
    merged: Path | None = None
    gate: float = GATE
    limits: Limits = Limits()
    send_withheld: bool = False


class TableReport(msgspec.Struct, frozen=True):
    name: str
    file: str
    records: int
    kind: str | None
    """None for records that only hold text or refer to others, and are not matched."""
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


def link_records(library: Library, paths: Sequence[Path], settings: Settings, model: "Client | None" = None) -> Report:
    """Give a `model` only if it may read the records' values."""
    _check(paths, settings)
    notes: list[str] = []
    decided, gate = decisions.read(library), settings.gate
    keys = (key for _, *both in decided.standing for key in both)
    records = Records(tables.read(paths, settings.limits, notes), settings.fields, settings.id_columns, notes, keys)
    renamed.restore_names(records, decided, notes)
    origins = inputs.origins(library, records.sheets)
    decided = decisions.unsealed(library, decided, map(records.key, range(len(records))))
    if model and not settings.send_withheld and (withheld := record_links.withheld_tables(library, origins)):
        raise CatError(f"`{min(withheld)}` is withheld, so nothing was sent; add --send-withheld, or ask no model")
    gathered = pools.gather(records)
    assistant = Assistant(model, notes) if model else None

    found = identities.find(records, gathered, decided, gate, notes)
    if assistant:
        _judge_identities(assistant, found, records, gathered, decided, gate)
    seen_by_model = assistant.names_in(records) if assistant else {}
    mentioned = mentions.find(records, gathered, found.groups.tolist(), seen_by_model, notes)
    decided = decisions.unsealed(library, decided, (mention.key for mention in mentioned))
    if assistant:
        _judge_mentions(assistant, mentioned, records, decided, gate)
    queue = [*found.proposals, *_doubts(mentioned, records, decided, gate)]
    queue.sort(key=lambda proposal: (-proposal.confidence, proposal.left.key, proposal.right.key))

    _store(library, origins, records, gathered, mentioned, queue, gate)
    if settings.out or settings.rows or settings.merged:
        made = outputs.Outputs(records, found, decided)
        targets = _targets(mentioned, records, decided, gate) if settings.rows else {}
        files = (
            (settings.out, made.groups()),
            (settings.rows, made.rows(targets)),
            (settings.merged, made.merged(gathered)),
        )
        for path, rows in files:
            if path:
                outputs.write(path, rows)
    if len(records) > graph.WHOLE_UP_TO:
        notes.append(f"Of more than {graph.WHOLE_UP_TO:,} records, the graph holds only those that are in a link.")

    sizes, waiting = np.bincount(found.groups), list(filter(decided.is_open, queue))
    return Report(
        tables=_table_reports(records, gathered),
        gate=gate,
        pairs_compared=found.compared,
        groups=int((sizes > 1).sum()),
        records_in_groups=int(sizes[sizes > 1].sum()),
        mentions=len(mentioned),
        mentions_linked=sum(_is_linked(mention, records, decided, gate) for mention in mentioned),
        sure=sum(proposal.confidence >= SURE for proposal in waiting),
        proposals=waiting,
        notes=notes,
    )


def _table_reports(records: Records, gathered: list[pools.Pool]) -> list[TableReport]:
    kinds = pools.kinds_by_sheet(gathered)
    return [
        TableReport(sheet.name, sheet.file, len(sheet), kinds.get(sheet.name), sheet.roles, sheet.proposed)
        for sheet in records.sheets
    ]


def _judge_identities(
    assistant: Assistant,
    found: identities.Identities,
    records: Records,
    gathered: list[pools.Pool],
    decided: decisions.Decisions,
    gate: float,
) -> None:
    doubtful = {(one.left.key, one.right.key): one for one in found.proposals if one.confidence < gate}
    for pool in gathered:
        for proposal in assistant.close_in_meaning(records, pool, found.groups):
            doubtful.setdefault((proposal.left.key, proposal.right.key), proposal)
    ranked = sorted(filter(decided.is_open, doubtful.values()), key=lambda proposal: -proposal.confidence)
    judged = sorted(assistant.judge(ranked), key=lambda proposal: -proposal.confidence)
    found.proposals = [one for one in found.proposals if one.confidence >= gate or not decided.is_open(one)] + judged
    identities.join(found, (proposal for proposal in judged if proposal.confidence >= gate), records, decided)


def _judge_mentions(
    assistant: Assistant, mentioned: list[Mention], records: Records, decided: decisions.Decisions, gate: float
) -> None:
    unlinked = [mention for mention in mentioned if not _is_linked(mention, records, decided, gate)]
    asked = [mentions.proposal(mention, one, records) for mention in unlinked for one in mention.candidates]
    answers = iter(assistant.judge(asked))
    for mention in unlinked:
        judged = list(zip(mention.candidates, answers, strict=False))
        # The model sees one candidate at a time, and may say yes to two namesakes.
        total = max(1.0, sum(answer.confidence for _, answer in judged))
        mention.candidates = sorted(
            (
                mentions.Referent(one.record, round(answer.confidence / total, 4), answer.reasons)
                for one, answer in judged
            ),
            key=lambda candidate: -candidate.confidence,
        )


def _check(paths: Sequence[Path], settings: Settings) -> None:
    if not 0.5 <= settings.gate <= 1:
        raise CatError(f"--gate {settings.gate}: give a probability from 0.5 to 1")
    taken = [path for path in (*paths, settings.fields) if path]
    for option, path in {"--out": settings.out, "--rows": settings.rows, "--merged": settings.merged}.items():
        if not path:
            continue
        same = (
            path.samefile(one) if path.exists() and one.exists() else path.resolve() == one.resolve() for one in taken
        )
        if any(same) or (path.exists() and not path.is_file()):
            raise CatError(
                f"{shown(path)}: it is a folder, a device, an input or another output; give {option} a file of its own"
            )
        taken.append(path)


def _targets(
    mentioned: list[Mention], records: Records, decided: decisions.Decisions, gate: float
) -> dict[int, list[int]]:
    """The records that each one names in a column of references. Mentions in its prose are left to the graph."""
    targets: dict[int, list[int]] = {}
    for sheet in records.sheets:
        for column in (column for column in sheet.references if column not in sheet.parties):
            for record, named in enumerate(sheet.references[column], sheet.first):
                targets.setdefault(record, []).extend(named)
    for mention in mentioned:
        if mention.field in records.place(mention.record)[0].parties and _is_linked(mention, records, decided, gate):
            accepted = decided.targets.get(("SAME_THING_AS", mention.key))
            if (target := records.number(accepted) if accepted else mention.candidates[0].record) is not None:
                targets.setdefault(mention.record, []).append(target)
    return targets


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
    origins: dict[str, record_links.Origin],
    records: Records,
    gathered: list[pools.Pool],
    mentioned: list[Mention],
    queue: list[Proposal],
    gate: float,
) -> None:
    names = set(origins)
    with library.lock():
        # Read again: someone may have been deciding while the records were matched.
        decided = decisions.read(library)
        linked = {record for key, _ in decided.joined() if (record := records.number(key)) is not None}
        linked.update(mention.record for mention in mentioned)
        linked.update(candidate.record for mention in mentioned for candidate in mention.candidates[:1])
        nodes = [*graph.record_nodes(records, gathered, linked)]
        nodes += (graph.mention_node(mention, records, gate) for mention in mentioned)
        record_links.note_origins(library, origins)
        graph.write(library, nodes, names, decided)
        others = [
            proposal
            for proposal in proposals.read(library, "records")
            if names.isdisjoint(map(record_links.table_of, (proposal.left.key, proposal.right.key)))
        ]
        proposals.write(library, "records", others + queue)
