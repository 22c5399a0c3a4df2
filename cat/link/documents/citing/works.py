"""Which entry a reference names, and which works the library cites and lacks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from cat.link.documents.citing import fields
from cat.link.documents.marks import WORK, Line, Mark, Place, Reference, Scan, Spelling, Spot
from cat.link.documents.questions import Questions
from cat.link.documents.report import Missing
from cat.link.documents.resolving.link import CERTAIN, DOUBTFUL, EVEN, SURE
from cat.link.documents.vocabulary import squeezed

OPENING = 8
"""Titles are looked up by this many letters, since where one ends in a reference is often unclear."""
DISTINCT = 25
"""Letters. A shorter title, such as "Machine Learning", says little without its authors."""
MOST_MISSING = 100

Match = tuple[Scan, float, str]


class Works:
    def __init__(self, scans: list[Scan], questions: Questions) -> None:
        self._scans = scans
        self._named = questions.watch("work", lambda name: self._index.get(name, []))

    @cached_property
    def _index(self) -> dict[str, list[Scan]]:
        index = defaultdict(list)
        for scan in self._scans:
            for name in {scan.work.doi, scan.work.arxiv, *(title[:OPENING] for title in scan.work.titles)} - {""}:
                index[name].append(scan)
        return index

    def matches(self, reference: Reference) -> list[Match]:
        for name, kind in (reference.doi, "DOI"), (reference.arxiv, "arXiv id"):
            if name and (scans := self._named(name)):
                return [(scan, CERTAIN, f"the same {kind}") for scan in scans]
        opening = squeezed(reference.title)[:OPENING]
        found = [match for scan in (self._named(opening) if opening else ()) for match in _by_title(reference, scan)]
        best = [match for match in found if match[1] == SURE] or found
        return best if len(best) < 2 else [(scan, EVEN, "several entries have this title") for scan, _, _ in best]


def definition(scan: Scan) -> Spot:
    """The entry as a whole."""
    work = scan.work
    name = work.doi or (work.arxiv and f"arXiv:{work.arxiv}") or scan.title
    return Spot(scan, Line(scan.title, Place(), []), Mark([Spelling(name, WORK)], "work"))


def _by_title(reference: Reference, scan: Scan) -> Iterator[Match]:
    work, cited = scan.work, squeezed(reference.title)
    rest = reference.text[reference.text.find(reference.title) :]
    endings = {cited, *(squeezed(rest[: stop.start()]) for stop in re.finditer(r"[.?!”\"]|$", rest[:400]))}
    # What ends at a comma may be the title, if the title was taken to run on into the journal's name.
    endings |= {
        squeezed(rest[: stop.start()]) for stop in re.finditer(r", (?=[A-Z]|in |vol)(?!Part|[IV]+\b)", reference.title)
    }
    whole = max(
        (title for title in work.titles if title in endings and len(title) >= min(len(cited), OPENING)),
        key=len,
        default="",
    )
    by_author = squeezed(fields.surname(reference.authors)) in work.byline.split()
    if (reference.doi and work.doi) or (reference.arxiv and work.arxiv):
        if whole and by_author:
            yield scan, DOUBTFUL, "the same title and first author, but another DOI or arXiv id"
    elif whole and by_author:
        yield scan, SURE, "the same title and first author"
    elif len(whole) >= DISTINCT:
        yield scan, DOUBTFUL, "the same title, but the entry does not name its first author"
    elif by_author and any(
        min(len(one), len(cited)) >= DISTINCT and (one.startswith(cited) or cited.startswith(one))
        for one in work.titles
    ):
        yield scan, DOUBTFUL, "the same first author, and one title begins with the other"


def most_cited(lacking: Iterable[Missing]) -> list[Missing]:
    """References are one work if they share a DOI, an arXiv id, or a title and first author."""
    known: dict[str, Missing] = {}
    for one in lacking:
        names = [name for name in (one.doi, one.arxiv, one.title and squeezed(f"{one.author} {one.title}")) if name]
        if not (same := next((known[name] for name in names if name in known), None)):
            same = Missing(one.title, one.author, one.year, one.doi, one.arxiv, [])
        if not same.title:
            same.title, same.author, same.year = one.title, one.author, one.year
        same.doi, same.arxiv = same.doi or one.doi, same.arxiv or one.arxiv
        same.cited_by += [slug for slug in one.cited_by if slug not in same.cited_by[-1:]]
        known |= dict.fromkeys(names, same)
    works = {id(work): work for work in known.values()}.values()
    return sorted(works, key=lambda work: (-len(work.cited_by), not work.title, work.author, work.title))[:MOST_MISSING]
