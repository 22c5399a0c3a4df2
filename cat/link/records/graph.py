"""Records, their mentions and their things, as nodes of the library's graph.

Record and Mention nodes say what a run found. Things, and every relation that a decision can change, are derived from
those nodes and the log alone, so a review brings the graph up to date without the records' files.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from cat.entry.library import Library
from cat.entry.record_links import GRAPH, NAMES, barred_tables, described, removed_tables, table_of, without
from cat.link import decisions, store
from cat.link.decisions import Decision, Decisions
from cat.link.records.pools import Pool, kinds_by_sheet
from cat.link.records.reading.records import Records
from cat.link.records.text import keys
from cat.link.records.text.mentions import Mention
from cat.link.store import Node, iri

WHOLE_UP_TO = 20_000
"""Of more records than this, the graph holds only those in a link. Each costs about a kilobyte of text."""
DERIVED = ("SAME_AS", "SAME_THING_AS", "REFERS_TO", "must_link", "cannot_link")


def _hashed(kind: str, key: str) -> str:
    return iri(kind, hashlib.sha256(key.encode()).hexdigest()[:20])


def record_nodes(records: Records, pools: Sequence[Pool], linked: set[int]) -> Iterator[Node]:
    kinds = kinds_by_sheet(pools)
    whole = len(records) <= WHOLE_UP_TO
    for record in range(len(records)) if whole else linked:
        (sheet, row), key = records.place(record), records.key(record)
        kind = kinds.get(sheet.name)
        yield _record(key, records.title(record)) | ({"kind": kind} if kind else {})
        for own in keys.own_mentions(sheet, row, kind) if kind and whole else ():
            node = _mention(
                keys.mention_key(key, own.field, own.span), key, "self", own.kind, own.field, own.span, own.offset
            )
            yield node | {"block_key": own.block_keys()}


def mention_node(mention: Mention, records: Records, gate: float) -> Node:
    source = records.key(mention.record)
    node = _mention(mention.key, source, "refers", mention.kind, mention.field, mention.span, mention.offset)
    node |= {"block_key": keys.Own(mention.field, mention.span, mention.kind).block_keys(), "window": mention.window}
    if mention.candidates and (best := mention.candidates[0]).confidence >= gate:
        node |= {"linked_to": records.key(best.record), "confidence": best.confidence}
        node["evidence"] = "; ".join(reason.finding for reason in best.reasons)
    return node


def _record(key: str, title: str) -> Node:
    return {"@id": iri("record", key), "@type": "Record", "key": key, "label": title}


def _mention(key: str, source: str, role: str, kind: str, field: str, span: str, offset: int) -> Node:
    return {
        "@id": _hashed("mention", key),
        "@type": "Mention",
        "key": key,
        "MENTIONED_IN": iri("record", source),
        "role": role,
        "kind": kind,
        "field": field,
        "span": span,
        "offset": offset,
        "length": len(span),
    }


def write(library: Library, found: Iterable[Node], tables: set[str], decided: Decisions) -> None:
    """Replace what the graph holds of these tables, and keep what it holds of others. Hold the lock."""
    before = store.read(library, GRAPH)
    kept = [node for node in before if "key" in node and table_of(node["key"]) not in tables]
    _store(library, _derive([*kept, *found], before, decided))


def refresh(library: Library, made: Iterable[Decision]) -> None:
    """Bring the graph up to date with the log. `made` names the records that a large run left out of it."""
    with library.lock():
        before = store.read(library, GRAPH)
        found = {node["key"]: node for node in before if "key" in node}
        gone = removed_tables(library)
        for decision in made:
            if decision.verdict == "accepted":
                ends = list(zip((decision.left, decision.right), decision.titles, strict=True))
                for key, title in ends if decision.relation == "SAME_AS" else ends[1:]:
                    if table_of(key) not in gone:
                        found.setdefault(key, _record(key, title))
        _store(library, _derive(found.values(), before, decisions.read(library)))


def _store(library: Library, nodes: list[Node]) -> None:
    barred = barred_tables(library, nodes)
    store.write(library, GRAPH, without(nodes, barred) if barred else nodes)


def _derive(found: Iterable[Node], before: list[Node], decided: Decisions) -> list[Node]:
    nodes = {node["key"]: {term: value for term, value in node.items() if term not in DERIVED} for node in found}
    mentions = sorted((node for node in nodes.values() if node["@type"] == "Mention"), key=lambda node: node["key"])
    sources = {node["@id"]: key for key, node in nodes.items() if node["@type"] == "Record"}
    names = {sources[node["MENTIONED_IN"]]: node["@id"] for node in reversed(mentions) if _is_own_name(node)}
    _add_decisions(nodes, names, decided)

    members: dict[str, list[Node]] = {}
    for key in sorted(sources.values()):
        members.setdefault(decided.root(key), []).append(nodes[key])
    for mention in mentions:
        target = sources[mention["MENTIONED_IN"]] if mention["role"] == "self" else _target(mention, nodes, decided)
        if target and mention["role"] == "refers":
            mention["SAME_THING_AS"] = names.get(target, nodes[target]["@id"])
        # An address that no record holds is still one mailbox, wherever it is written. A name alone may be anyone's.
        alone = mention["block_key"][0] if mention["kind"] == "email" and mention["block_key"] else mention["key"]
        members.setdefault(decided.root(target) if target else alone, []).append(mention)

    things = {
        root: described(_hashed("thing", group[0]["key"]), group) for root, group in members.items() if _is_thing(group)
    }
    homes = {node["key"]: thing["@id"] for root, thing in things.items() for node in members[root]}
    for mention in mentions:
        mention["REFERS_TO"] = homes[mention["key"]]
    homes |= {key: things[root]["@id"] for key, root in decided.joined() if root in things and key not in homes}
    return sorted([*nodes.values(), *things.values(), *_merged(before, decided, homes)], key=lambda node: node["@id"])


def _is_own_name(mention: Node) -> bool:
    return mention["role"] == "self" and mention["kind"] in NAMES


def _add_decisions(nodes: dict[str, Node], names: dict[str, str], decided: Decisions) -> None:
    for (relation, left, right), decision in sorted(decided.standing.items()):
        if left in nodes and right in nodes:
            accepted = decision.verdict == "accepted"
            term = "cannot_link" if not accepted else "SAME_AS" if relation == "SAME_AS" else "must_link"
            nodes[left].setdefault(term, []).append(nodes[right]["@id"])
            if relation == "SAME_AS":
                nodes[right].setdefault(term, []).append(nodes[left]["@id"])
    by_id = {node["@id"]: node for node in nodes.values()}
    for key, name in names.items():
        others = (by_id[record]["key"] for record in nodes[key].get("SAME_AS", []))
        if same := [names[other] for other in others if other in names]:
            by_id[name]["SAME_THING_AS"] = same


def _target(mention: Node, nodes: dict[str, Node], decided: Decisions) -> str | None:
    """The record that a person said is meant, else the one that the run chose, unless a person has ruled it out."""
    target = decided.targets.get(("SAME_THING_AS", mention["key"])) or mention.get("linked_to")
    ruled_out = target not in nodes or decided.verdict("SAME_THING_AS", mention["key"], str(target)) == "rejected"
    return None if ruled_out else target


def _is_thing(group: list[Node]) -> bool:
    """A note only holds mentions."""
    return len(group) > 1 or "kind" in group[0]


def _merged(before: list[Node], decided: Decisions, homes: dict[str, str]) -> Iterator[Node]:
    """A thing that was, or would have been, keeps one statement: where its anchor is now.

    The anchor is not named, since the log may know it from a table that has been removed or withheld.
    """
    things = {node["@id"] for node in before}
    accepted = {key for relation, *both in decided.standing if relation == "SAME_AS" for key in both}
    for key, home in homes.items():
        if (old := _hashed("thing", key)) != home and (old in things or key in accepted):
            yield {"@id": old, "MERGED_INTO": home}
