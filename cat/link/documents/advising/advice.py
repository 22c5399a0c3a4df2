"""What a model said. It holds, without asking again, until the entry changes or a model is asked anew."""

import contextlib
from urllib.parse import unquote

import msgspec
from msgspec import Struct, structs

from cat.entry import links
from cat.entry.library import Library
from cat.errors import DamagedFileError
from cat.files import write_atomically
from cat.link import store
from cat.link.documents.codes import spelling
from cat.link.documents.marks import Line, Mark, Place, Scan, Spot
from cat.link.documents.resolving.link import UNLIKELY, Link
from cat.link.documents.resolving.linking import Linking, Resolved

CACHE = "link-advice.msgpack"


class Judgement(Struct, array_like=True):
    definition: str
    """The name of the one chosen."""
    confidence: float
    """0 where it is only the nearest in meaning, and no model has judged it."""


class Said(Struct):
    """Of one entry, as it was at `stamp`."""

    stamp: str
    lines: list[Line] = []
    judgements: dict[str, Judgement] = {}
    """By `question`."""


Advice = dict[str, Said]


def question(spot: Spot) -> str:
    return f"{spot.mark.key}\n{spot.line.text}"


def load(library: Library, scans: list[Scan]) -> Advice:
    cached: Advice = {}
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        cached = msgspec.msgpack.decode(library.cache(CACHE).read_bytes(), type=Advice)
    with contextlib.suppress(OSError, DamagedFileError):
        if b'"basis":"model"' in library.graph_path(links.GRAPH).read_bytes():
            return _in_graph(links.read(library), {scan.slug: scan for scan in scans}) | current(cached, scans)
    return current(cached, scans)


def _in_graph(nodes: list[links.Node], scans: dict[str, Scan]) -> Advice:
    """A clone has no cache, and knows a model's word by the links that it made."""
    advice: Advice = {}
    quoted = {
        node.id: node
        for node in nodes
        if not isinstance(node, links.LinkRun) and node.entry in scans and node.edition == scans[node.entry].edition
    }

    def noted(node: links.DocEntry | links.DocMention, mark: Mark) -> Spot:
        scan, line = (
            scans[node.entry],
            Line(node.line_text, Place(node.section, node.page, node.line, node.box), [mark]),
        )
        said = advice.setdefault(node.entry, Said(scan.stamp))
        said.lines += [line] if node.kind == "code" and line not in said.lines else []
        return Spot(scan, line, mark)

    for node in (one for one in quoted.values() if isinstance(one, links.DocMention) and one.basis == "model"):
        if isinstance(target := quoted.get(node.target or ""), links.DocEntry):
            about = target.context
            noted(target, Mark([spelling(target.identifier)], "code", "model", about, about, proposed=True))
            spot = noted(node, Mark([spelling(node.span)], proposed=True))
            name = unquote(target.id).removeprefix(store.iri("definition", ""))
            advice[node.entry].judgements[question(spot)] = Judgement(name, node.confidence or 0)
    return advice


def save(library: Library, advice: Advice) -> None:
    """Hold the lock."""
    write_atomically(library.cache(CACHE), msgspec.msgpack.encode(advice), durable=False)


def current(advice: Advice, scans: list[Scan]) -> Advice:
    return {scan.slug: said for scan in scans if (said := advice.get(scan.slug)) and said.stamp == scan.stamp}


def with_proposed(scans: list[Scan], advice: Advice) -> list[Scan]:
    return [_merged(scan, advice[scan.slug].lines) if scan.slug in advice else scan for scan in scans]


def _merged(scan: Scan, proposed: list[Line]) -> Scan:
    """A proposal takes the place of the rules' mark for the same span, unless they found it defined."""
    offered = {(line.place, mark.key) for line in proposed for mark in line.marks}
    defined = {(line.place, mark.key) for line in scan.body.lines for mark in line.marks if mark.form}
    lines = [
        Line(line.text, line.place, [mark for mark in line.marks if mark.form or (line.place, mark.key) not in offered])
        for line in scan.body.lines
    ]
    lines += [line for line in proposed if (line.place, line.marks[0].key) not in defined]
    merged = structs.replace(scan)
    merged.fill(structs.replace(scan.body, lines=lines))
    merged.claims[:0] = [scan.title_code] if scan.title_code and scan.title_code in scan.claims else []
    return merged


def apply(found: Resolved, said: Said | None, linking: Linking) -> None:
    """A model's choice replaces the rules' candidates. If it chose none, they still go to a person."""
    ruled = {link.mention: link for link in found.links}
    chosen = {}
    for spot in [*ruled, *found.open]:
        judged = said and said.judgements.get(question(spot))
        if judged and (definition := linking.definition(judged.definition)):
            chosen[spot] = _chosen(spot, definition, judged.confidence, ruled.get(spot))
    found.links = [link for link in found.links if link.mention not in chosen] + list(chosen.values())
    for link in found.links:
        if link.mention in chosen or link.mention.mark.proposed or link.definition.mark.proposed:
            link.basis = "model"


def _chosen(spot: Spot, definition: Spot, confidence: float, ruled: Link | None) -> Link:
    """It keeps the name of the rules' link, so that a person's decision on that still holds."""
    spelling, named = (ruled.spelling, ruled.named) if ruled else (spot.mark.spellings[0], "")
    if confidence:
        return Link(spot, spelling, definition, confidence, "a model chose it", named=named)
    return Link(spot, spelling, definition, UNLIKELY, "it is the nearest in meaning", guess=True, named=named)
