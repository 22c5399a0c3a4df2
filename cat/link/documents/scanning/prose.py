"""Scan an entry that holds text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath
from urllib.parse import unquote

from msgspec import Struct

from cat.entry import title
from cat.entry.entry import Entry
from cat.link.documents import clauses, codes
from cat.link.documents.citing import fields, references
from cat.link.documents.citing.pointers import Pointer, Pointers
from cat.link.documents.marks import UNCLEAR, Body, Line, Mark, Reference, Scan, Spelling, Work
from cat.link.documents.scanning import business, columns, definitions, own_number, passages
from cat.link.documents.scanning.passages import Passage
from cat.link.documents.vocabulary import squeezed
from rungs import doi

CONTEXT = 300
"""The most characters kept of a definition's text."""
BYLINE = 1500
"""The authors are named within this many characters of the start."""

_ADDRESS = re.compile(r"://[^\s()<>]*$")
_A_WORD = re.compile(r"[^\W\d_]{4}")
_BEFORE_CLAUSE = re.compile(r"[,:]?\s*\(?")
_AFTER_CLAUSE = re.compile(
    r"(?:[\s,–-]|\b(?:and|or|to|through)\b|(?:[A-Z][a-z]+\s)?[A-Z\d][\d.]*+|\([^()]*\))*+(?:of|in)\s+(?:the\s+)?"
    r"(?:[\"“(]?[A-Z\d][^\s,;]*\s+|(?:specification|paper|survey)\s+)*"
)
"""The rest of a series of clauses, `of`, and perhaps the work's name."""


class _Span(Struct, gc=False):
    start: int
    end: int
    mark: Mark


def scan(entry: Entry, into: Scan) -> None:
    found = passages.read(entry)
    listed = references.listed(found)
    spans, head, body = list(_spans(found)), own_number.head_lines(found), Body()
    _add_contexts(found, spans)
    into.first_heading = next((one.text[:CONTEXT].strip("[ ") for one in found if one.kind == "heading"), "")
    _add_citations(found, listed, spans, body.references)
    into.work = _work(entry, found, into.first_heading, body.references)
    for work in references.unlisted(found):
        reference = references.described(work, None)
        if (reference.doi or "none") != into.work.doi and (reference.arxiv or "none") != into.work.arxiv:
            body.references.setdefault(reference.line.marks[0].key, reference)
    for passage, within in zip(found, spans, strict=True):
        starts = passage.line_starts() if within else []
        for span in sorted(within, key=lambda span: span.start):
            text, place = passage.quote(starts, span.start, span.end), passage.place(span.start)
            if not body.lines or (body.lines[-1].text, body.lines[-1].place) != (text, place):
                body.lines.append(Line(text, place, []))
            _add_once(body.lines[-1].marks, span.mark)
    targets = (mark.target for passage in found for mark in passage.marks("link") if "://" not in mark.target)
    body.linked_files = sorted({PurePosixPath(unquote(target.partition("#")[0])).stem for target in targets} - {""})

    into.parties = business.parties(head)
    is_mail = into.file.lower().endswith((".eml", ".msg"))
    kind = "" if is_mail else business.kind_of(head, "" if into.title == into.slug else into.title)
    if kind not in ("", "contract", "statement of work"):
        own_number.without_definitions(body.lines)
    quoted = {mark.key for line in head for _, _, mark in business.labelled(line.text) if mark.label != kind}
    own = own_number.of_business(head, kind, into.title) or own_number.find(entry, found, quoted)
    body.lines[:0] = [own] if own else []
    into.title_code = None if own else own_number.opening_title(into.title)
    into.fill(body)


def _add_citations(
    found: list[Passage], listed: list[references.Listed], spans: list[list[_Span]], into: dict[str, Reference]
) -> None:
    works, last = [], None
    for work in listed:
        last = references.described(work, last)
        works.append((work, into.setdefault(last.line.marks[0].key, last)))
    cited = [sorted((one for one in within if one.mark.kind == "clause"), key=lambda one: one.end) for within in spans]
    for pointer in Pointers(works).find(found) if works else ():
        passage, key = found[pointer.position], pointer.reference.line.marks[0].key
        nearby = cited[pointer.position]
        first = bisect_right(nearby, pointer.start - 2 * clauses.NEARBY, key=lambda span: span.end)
        for span in nearby[first : bisect_right(nearby, pointer.end + clauses.NEARBY, key=lambda span: span.end)]:
            if not span.mark.work and _is_cited_from(span, pointer, passage.text):
                span.mark.work = key
        spelling = Spelling(passage.shown(pointer.start, pointer.end), f"to-{key}")
        mark = Mark([spelling], "citation", label="" if pointer.plain else UNCLEAR, work=key)
        spans[pointer.position].append(_Span(pointer.start, pointer.end, mark))


def _is_cited_from(clause: _Span, pointer: Pointer, text: str) -> bool:
    """As in `[1, Section 2]`, `Berg (2020), Section 2` and `Sections 2 and 3 of the survey [1]`."""
    if pointer.start < clause.start:
        follows = pointer.end <= clause.start and _BEFORE_CLAUSE.fullmatch(text, pointer.end, clause.start)
        return clause.start < pointer.end or bool(follows and not clause.mark.of)
    return bool(clause.mark.of and _AFTER_CLAUSE.fullmatch(text, clause.end, pointer.start))


def _work(entry: Entry, found: list[Passage], first_heading: str, cited: dict[str, Reference]) -> Work:
    metadata, head = entry.structure.get("metadata") or {}, found[: own_number.HEAD_PASSAGES]
    if "pages" in entry.source:
        name, stamp = metadata.get("doi"), f"arXiv:{(metadata.get('arxiv') or {}).get('id')}"
    else:
        stamp = next((one.text for one in head if one.text.startswith("arXiv:") and not one.citing), "")
        name = doi.own([passage.text for passage in head if not passage.citing])
    name, arxiv = fields.identifiers(f"doi:{name} {stamp}")
    proposed = title.proposal(entry)
    titles = [proposed.text if proposed else "", entry.title if entry.title != entry.slug else first_heading]
    titles = sorted(set(map(squeezed, titles)) - {""})
    # Other tools, and the first release, take any DOI on page 1 for the document's own.
    if any(one.doi == name and squeezed(one.title) not in titles for one in cited.values()):
        name = ""
    opening = " ".join(passage.text[:BYLINE] for passage in found[: own_number.HEAD_LINES] if not passage.citing)
    names = re.split(r"(?i)\b(?:abstract|introduction)\b(?=.{80})", opening[:BYLINE], maxsplit=1)[0]
    words = re.findall(r"[^\W\d_][^\s\d,;.]*", f"{title.stated(entry, 'Author') or ''} {names}")
    return Work(name, arxiv, tuple(titles), " ".join(sorted({squeezed(word) for word in words if word[0].isupper()})))


def _add_once(marks: list[Mark], new: Mark) -> None:
    """A line that repeats an identifier, in an anchor or an address say, has one mark for it."""
    same = next(
        (at for at, mark in enumerate(marks) if (mark.key, mark.of, mark.work) == (new.key, new.of, new.work)), None
    )
    if same is None:
        marks.append(new)
    elif new.form and not marks[same].form:
        marks[same] = new


def _spans(found: list[Passage]) -> Iterator[list[_Span]]:
    """For each passage."""
    earlier: list[Passage] = []
    for kind, run in groupby(found, lambda passage: passage.kind):
        if kind == "row":
            for _, table in groupby(run, lambda row: row.within):
                yield from _table_spans(list(table), earlier)
            continue
        for passage in run:
            yield _prose_spans(passage, earlier)
            # What leads in to a list leads in to each of its items, so only the heading and that are kept.
            if kind != "item":
                earlier = [*[one for one in earlier if one.kind == "heading"][-1:], passage]


def _table_spans(table: list[Passage], earlier: list[Passage]) -> Iterator[list[_Span]]:
    rows = [[cell.strip() for cell in passage.text.split("\t")] for passage in table]
    for passage, row, defined in zip(table, rows, columns.defined(rows), strict=True):
        spans = _prose_spans(passage, earlier)
        if not any(span.mark.form for span in spans) and not passage.citing:
            for column, mark in defined.items():
                mark.form = "contents" if passage.in_contents else mark.form
                start = max(0, passage.text.find(row[column]))
                spans = [_Span(start, start + len(row[column]), mark), *(s for s in spans if s.mark.key != mark.key)]
        for header, cell in zip(rows[0], row, strict=False) if row is not rows[0] else ():
            if (number := business.under_header(header, cell)) and not any(
                one.mark.form for one in spans if one.mark.key == number.key
            ):
                start = passage.text.find(cell)
                spans = [_Span(start, start + len(cell), number), *(s for s in spans if s.mark.key != number.key)]
        yield spans


def _prose_spans(passage: Passage, earlier: list[Passage]) -> list[_Span]:
    text, starts = passage.text, passage.line_starts()
    lines = passage.lines()
    spans = list(_clause_definitions(passage, earlier, lines))
    defined = {span.start for span in spans}
    spans += [_Span(*cited) for cited in clauses.cited(text) if cited[0] not in defined]
    taken = {at for span in spans for at in range(span.start, span.end)}
    labelled = {end: _Span(start, end, mark) for start, end, mark in business.labelled(text)}
    for start, end, spellings in codes.find(text, {mark.end for mark in passage.marks("code", "link")}):
        # `S.1` may be a clause or a code, and only the rest of the collection can say.
        if end - 1 in taken and not (
            start in defined and text[start].isalpha() and not codes.in_annex(text[start:end])
        ):
            continue
        if _is_faint(spellings[0]) and _ADDRESS.search(text, max(0, start - definitions.LOOK_BEHIND), start):
            continue
        mark = Mark(spellings, of=clauses.named_after(text, end))
        form, about = definitions.definition_form(passage, earlier, lines[bisect_right(starts, start) - 1], start, end)
        if (
            form
            and _can_be_defined(spellings[0].text, form)
            and (about or form != "lead" or not codes.is_short(mark.text))
        ):
            mark.form, mark.about, mark.kind = form, about, "item" if form == "item" else "code"
        if (number := labelled.pop(end, None)) and not mark.form:
            own = [one for one in spellings if one.text[:2].isupper() and one not in number.mark.spellings]
            mark.spellings, mark.label = own + number.mark.spellings, number.mark.label
        spans.append(_Span(start, end, mark))
    return spans + list(labelled.values())


def _is_faint(spelling: Spelling) -> bool:
    """In a web address, `v1` and `p114` are chance."""
    return len(spelling.family) < 3


def _can_be_defined(text: str, form: str) -> bool:
    """Outside a field it must begin with letters, and outside a heading it must not look like ordinary words."""
    if form in ("field", "item"):
        return True
    if not text[0].isalpha() or re.fullmatch(r"[^\W\d_]*[a-z] (?:19|20)\d\d|[a-z-]+ .*|P\. \d+", text):
        return False
    return form == "heading" or text[0].isupper() or "~" in text


def _clause_definitions(passage: Passage, earlier: list[Passage], lines: list[range]) -> Iterator[_Span]:
    heading = passage.kind == "heading"
    for line in lines[:1] if heading else lines:
        start = definitions.opening(passage, line.start)
        if found := clauses.leading(passage.text, start, heading):
            end, mark = found
            if heading:
                mark.form, mark.about = "heading", passage.text[end:].lstrip(".: ")
            else:
                mark.form, mark.about = definitions.definition_form(passage, earlier, line, start, end)
            if mark.form:
                yield _Span(start, end, mark)


def _add_contexts(found: list[Passage], spans: list[list[_Span]]) -> None:
    """A definition's context runs to the next definition or heading, on whatever page."""
    following = ""
    for passage, within in zip(reversed(found), reversed(spans), strict=True):
        stop = len(passage.text)
        for span in sorted((span for span in within if span.mark.form), key=lambda span: -span.start):
            own = passage.text[span.end : min(stop, span.end + CONTEXT)].lstrip(".:*_`])-–— ")
            span.mark.context = span.mark.context or " ".join(f"{own} {following}".split())[:CONTEXT]
            if passage.kind != "heading":
                stop, following = span.start, ""
            # The labels of a diagram stand alone, and nothing that follows describes them.
            if passage.kind == "paragraph" and span.mark.form in ("lead", "field") and not (span.start or own):
                span.mark.form = span.mark.form if _A_WORD.search(span.mark.context) else None
        following = "" if passage.kind == "heading" else f"{passage.text[: min(stop, CONTEXT)]} {following[:CONTEXT]}"
