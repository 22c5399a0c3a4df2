"""Link one library's documents, and write the graph and the review queue."""

from collections.abc import Iterator
from operator import attrgetter

from msgspec import structs

from cat.entry import links
from cat.entry.library import Library
from cat.entry.withheld import Withheld
from cat.errors import CatError
from cat.link import decisions, proposals, store
from cat.link.documents import graph, report
from cat.link.documents.advising import advice
from cat.link.documents.advising.advice import Advice
from cat.link.documents.defining.catalogue import Role
from cat.link.documents.report import Report, Undefined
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
    result, said = Report(settings.gate), Advice()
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
    """Write the graph again with the decisions made since, and the last run's gate, roles and advice."""
    with library.lock():
        settings = Settings()
        for node in links.read(library):
            if isinstance(node, links.LinkRun):
                roles: dict[str, Role] = dict.fromkeys(node.defines, "defines")
                settings = Settings(node.gate, roles | dict.fromkeys(node.refers, "refers"))
        _link(library, settings, advice.load(library), Report(settings.gate))


def _link(library: Library, settings: Settings, said: Advice, result: Report) -> None:
    """Hold the lock. Each file is replaced whole, and any that a crash leaves behind is made again by the next run."""
    withheld, decided, entries = Withheld(library), decisions.read(library), library.entries()
    found = scans.load(library, entries, settings.limits)
    said = advice.current(said, found.scans)
    linking = Linking(advice.with_proposed(found.scans, said), settings.roles)
    advice.apply(linking, said)
    queue = list(graph.proposals(linking.settle(settings.gate, decided)))

    unquoted = {entry.slug for entry in entries if withheld.covers(entry)}
    nodes: list[links.Node] = [*graph.nodes(library, linking.catalogue.defined.values(), linking.links, unquoted)]
    nodes = links.storable(nodes, entries, withheld)
    nodes += [_run_node(settings)] if nodes else []
    store.write(library, links.GRAPH, sorted(nodes, key=attrgetter("id")))
    proposals.write(library, "documents", queue)
    advice.save(library, said)

    result.entries, result.definitions = len(found.scans), len(linking.catalogue.defined)
    result.entries_read = max(result.entries_read, found.read)
    result.families = {family: size for family, size in sorted(linking.catalogue.families.items()) if family}
    result.waiting = sum(map(decided.is_open, queue))
    result.links = [report.reported(link) for link in linking.links if link.state != "rejected"]
    linked = {link.mention for link in linking.links if link.state == "linked"}
    result.undefined = [Undefined(spot.mark.text, report.end(spot)) for spot in linking.undefined if spot not in linked]
    result.problems += found.problems


def _run_node(settings: Settings) -> links.LinkRun:
    def having(role: Role) -> list[str]:
        return sorted(slug for slug, given in settings.roles.items() if given == role)

    name = store.iri("run", links.GRAPH)
    return links.LinkRun(id=name, gate=settings.gate, defines=having("defines"), refers=having("refers"))
