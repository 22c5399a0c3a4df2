"""Link one library's documents, and write the graph and the review queue."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from urllib.parse import quote

import msgspec
from msgspec import Raw, structs

from cat.entry import links
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.link import decisions, proposals, store
from cat.link.documents import graph, outcomes, report
from cat.link.documents.advising import advice
from cat.link.documents.advising.advice import Advice
from cat.link.documents.citing import fields, works
from cat.link.documents.defining.catalogue import Role
from cat.link.documents.marks import WORK, Scan, Spot
from cat.link.documents.outcomes import Outcome
from cat.link.documents.report import Missing, Report, Undefined
from cat.link.documents.resolving.linking import Linking
from cat.link.documents.scanning import scans
from cat.link.documents.settings import Settings


def link_libraries(libraries: list[Library], settings: Settings) -> Iterator[Report]:
    """Each within itself, and all within one budget."""
    for library in libraries:
        yield (done := link_documents(library, settings))
        if model := settings.model:
            tokens = model.max_tokens and max(0, model.max_tokens - done.model_tokens)
            model = structs.replace(model, max_requests=model.max_requests - done.model_requests, max_tokens=tokens)
            settings = structs.replace(settings, model=model)


def link_documents(library: Library, settings: Settings) -> Report:
    if not 0 <= settings.gate <= 1:
        raise CatError(f"the gate is {settings.gate}, and a confidence lies between 0 and 1; give one such as 0.8")
    result, said = Report(settings.gate, [library.name]), Advice()
    if settings.model:
        from cat.link.documents.advising.consulting import consult

        with library.lock():
            found = scans.load(library, library.entries(), settings.limits)
        result.entries_read = found.read
        said = consult(library, found.scans, settings.model, settings, result)
    with library.lock():
        _link(library, settings, said, result)
    return result


def refresh(library: Library) -> None:
    """Write the graph again with the decisions made since, and the last run's gate and roles."""
    with library.lock():
        settings = Settings()
        for node in links.read(library):
            if isinstance(node, links.LinkRun):
                roles: dict[str, Role] = dict.fromkeys(node.defines, "defines")
                settings = Settings(node.gate, roles | dict.fromkeys(node.refers, "refers"))
        _link(library, settings, {}, Report(settings.gate))


def _names(scanned: Iterable[Scan]) -> Iterator[str]:
    """What decisions may know their identifiers by."""
    for scan in scanned:
        for mark in (mark for line in scan.body.lines for mark in line.marks):
            yield from (f"{scan.slug}/{spelling.key}" for spelling in mark.spellings)


def _link(library: Library, settings: Settings, said: Advice, result: Report) -> None:
    """Hold the lock. Each file is replaced whole, and any that a crash leaves behind is made again by the next run."""
    holds, decided, entries = Withheld(library), decisions.read(library), library.entries()
    found = scans.load(library, entries, settings.limits)
    earlier, said = advice.load(library, found.scans), advice.current(said, found.scans)
    # A model that gave out has taken nothing back.
    said = {
        slug: one
        for slug, one in (said | earlier if result.problems else earlier | said).items()
        if one.lines or one.judgements
    }
    by_slug = {scan.slug: scan for scan in advice.with_proposed(found.scans, said)}
    decided = decisions.unsealed(library, decided, _names(by_slug.values()), locked=True)
    withheld = {entry.slug for entry in entries if holds.covers(entry)}
    run = _Run(
        Linking(list(by_slug.values()), settings.roles),
        settings.gate,
        decided,
        said,
        withheld,
        graph.Nodes(library, withheld, {slug for slug in withheld if by_slug[slug].tabular}),
    )

    ours = [one for one in decided.standing.values() if one.relation not in decisions.IDENTIFYING]
    inputs = scans.VERSION, settings.gate, settings.roles, ours, said, sorted(withheld), library.instance
    last = outcomes.load(library, sha256(msgspec.json.encode(inputs, order="sorted")).digest())
    done = run.update(last, by_slug)

    # An id begins with its entry's slug, so this is the order of the ids.
    ordered = [done[slug] for slug in sorted(done, key=lambda slug: f"{quote(slug)}/")]
    nodes: list[object] = [Raw(one.definitions) for one in ordered if one.definitions]
    nodes += [Raw(one.mentions) for one in ordered if one.mentions]
    store.write(library, links.GRAPH, [*nodes, _run_node(settings)] if nodes else [])
    queue = [proposal for one in done.values() for proposal in one.proposals]
    proposals.write(library, "documents", queue)
    advice.save(library, said)
    outcomes.save(library, last, run.linking.questions)

    result.entries, result.definitions = len(done), sum(one.defined for one in done.values())
    result.entries_read = max(result.entries_read, found.read)
    result.families = {family: size for family, size in sorted(run.linking.catalogue.families.items()) if family}
    result.waiting = sum(map(decided.is_open, queue))
    result.links = [link for one in done.values() for link in one.links]
    result.undefined = [span for one in done.values() for span in one.undefined]
    result.missing = works.most_cited(work for one in done.values() for work in one.lacking)
    result.problems += found.problems


class _Run(msgspec.Struct):
    linking: Linking
    gate: float
    decided: decisions.Decisions
    said: Advice
    withheld: set[str]
    nodes: graph.Nodes

    def update(self, last: outcomes.Outcomes, by_slug: dict[str, Scan]) -> dict[str, Outcome]:
        """Link again each entry whose outcome no longer stands."""
        standing = last.standing({slug: scan.stamp for slug, scan in by_slug.items()}, self.linking.questions)
        before = {name for one in last.by_entry.values() for name in one.reached}
        last.by_entry = {slug: standing.get(slug) or self._outcome(scan) for slug, scan in by_slug.items()}
        reached = {name for one in last.by_entry.values() for name in one.reached}
        touched = {name.partition("/")[0] for name in reached ^ before}
        for slug in by_slug.keys() - (standing.keys() - touched):
            scan = by_slug[slug]
            defined = [*self.linking.catalogue.defined(slug).values()]
            defined += [Spot(scan, one.line, one.line.marks[0]) for one in scan.body.references.values()]
            defined += [works.definition(scan)] if f"{slug}/{WORK}" in reached else []
            last.by_entry[slug].definitions = self.nodes.definitions(defined, reached)
        return last.by_entry

    def _outcome(self, scan: Scan) -> Outcome:
        linking, withheld = self.linking, self.withheld
        linking.questions.asked = set()
        found = linking.resolve(scan)
        if scan.slug in self.said or any(link.definition.mark.proposed for link in found.links):
            advice.apply(found, self.said.get(scan.slug), linking)
        queue = list(graph.proposals(linking.settle(found, self.gate, self.decided), withheld))
        kept = [link for link in found.links if link.state != "rejected"]
        linked = {link.mention for link in kept if link.state == "linked"}
        held = {link.mention.mark.key for link in kept if link.mention.mark.kind == "reference"}
        shown = scan.slug not in withheld
        undefined = [
            Undefined(one.mark.text, report.end(one, ())) for one in found.undefined if shown and one not in linked
        ]
        lacking = [
            Missing(one.title, fields.surname(one.authors), "".join(one.years[:1])[:4], one.doi, one.arxiv, [scan.slug])
            for key, one in scan.body.references.items()
            if shown and key not in held and (one.doi or one.arxiv or (one.title and one.authors))
        ]
        defined = len(linking.catalogue.defined(scan.slug))
        reached = {one.name for link in kept if (one := link.definition).scan.tabular or one.mark.key == WORK}
        reported = [report.reported(link, withheld) for link in kept]
        mentions, asked = self.nodes.mentions(kept), list(linking.questions.asked)
        return Outcome(scan.stamp, asked, defined, sorted(reached), mentions, reported, queue, undefined, lacking)


def _run_node(settings: Settings) -> links.LinkRun:
    def having(role: Role) -> list[str]:
        return sorted(slug for slug, given in settings.roles.items() if given == role)

    name = store.iri("run", links.GRAPH)
    return links.LinkRun(id=name, gate=settings.gate, defines=having("defines"), refers=having("refers"))
