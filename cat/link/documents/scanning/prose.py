"""Scan an entry that holds text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from cat.entry.entry import Entry
from cat.link.documents import clauses, codes
from cat.link.documents.marks import Line, Mark, Scan, Spelling
from cat.link.documents.scanning import columns, forms, own_number, passages
from cat.link.documents.scanning.passages import Passage

CONTEXT = 300
CITATION = 500
"""The most characters kept of a definition's text, and of a bibliography's entry."""
LABEL_INDENT = 8
"""Room for a bullet and emphasis before a work's label."""

_LABEL = re.compile(r"\[([^\W_][\w.+-]{0,40})\](?![(:])")
_ADDRESS = re.compile(r"(?:://|\]\()[^\s()<>]*$")


class _Span(Struct, gc=False):
    start: int
    end: int
    mark: Mark


def scan(entry: Entry, into: Scan) -> None:
    found = passages.read(entry)
    spans = list(_spans(found))
    _add_contexts(found, spans)
    into.bibliography = dict(_bibliography(found))
    into.first_heading = next((one.text[:CONTEXT].strip("#=*`[ ") for one in found if one.kind == "heading"), "")
    into.lines = [own] if (own := own_number.find(entry, found)) else []
    into.title_code = None if own else own_number.opening_title(entry.title)
    for passage, within in zip(found, spans, strict=True):
        within += _citations(passage, into.bibliography)
        starts = passage.line_starts() if within else []
        for span in sorted(within, key=lambda span: span.start):
            text, place = passage.quote(starts, span.start, span.end), passage.place(span.start)
            if not into.lines or (into.lines[-1].text, into.lines[-1].place) != (text, place):
                into.lines.append(Line(text, place, []))
            _add_once(into.lines[-1].marks, span.mark)


def _add_once(marks: list[Mark], new: Mark) -> None:
    """A line that repeats an identifier, in an anchor or an address say, has one mark for it."""
    same = next((at for at, mark in enumerate(marks) if (mark.key, mark.of) == (new.key, new.of)), None)
    if same is None:
        marks.append(new)
    elif new.form and not marks[same].form:
        marks[same] = new


def _spans(found: list[Passage]) -> Iterator[list[_Span]]:
    """For each passage."""
    earlier: list[Passage] = []
    for kind, run in groupby(found, lambda passage: passage.kind):
        if kind == "row":
            for table in _tables(list(run)):
                yield from _table_spans(table, earlier)
            continue
        for passage in run:
            yield _prose_spans(passage, earlier)
            # What leads in to a list leads in to each of its items, so only the heading and that are kept.
            if kind != "item":
                earlier = [*[one for one in earlier if one.kind == "heading"][-1:], passage]


def _tables(rows: list[Passage]) -> Iterator[list[Passage]]:
    table = rows[:1]
    for row in rows[1:]:
        if row.body is not table[-1].body or "\n\n" in row.body.text[table[-1].offset : row.offset]:
            yield table
            table = []
        table.append(row)
    yield table


def _table_spans(table: list[Passage], earlier: list[Passage]) -> Iterator[list[_Span]]:
    rows = [columns.cells(passage.text) for passage in table]
    for passage, row, defined in zip(table, rows, columns.defined(rows), strict=True):
        spans = _prose_spans(passage, earlier)
        if not any(span.mark.form for span in spans) and not passage.body.citing:
            for column, mark in defined.items():
                mark.form = "contents" if passage.in_contents else mark.form
                start = max(0, passage.text.find(row[column]))
                spans = [_Span(start, start + len(row[column]), mark), *(s for s in spans if s.mark.key != mark.key)]
        yield spans


def _prose_spans(passage: Passage, earlier: list[Passage]) -> list[_Span]:
    text, starts = passage.text, passage.line_starts()
    lines = list(map(range, starts, [*starts[1:], len(text)]))
    spans = list(_clause_definitions(passage, earlier, lines))
    defined = {span.start for span in spans}
    spans += [_Span(*cited) for cited in clauses.cited(text) if cited[0] not in defined]
    taken = {at for span in spans for at in range(span.start, span.end)}
    for start, end, spellings in codes.find(text):
        # `A.1` may be a clause or a code, and only the rest of the collection can say.
        if end - 1 in taken and not (start in defined and text[start].isalpha()):
            continue
        if _is_faint(spellings[0]) and _ADDRESS.search(text, max(0, start - forms.LOOK_BEHIND), start):
            continue
        mark = Mark(spellings, of=clauses.named_after(text, end))
        form, about = forms.of(passage, earlier, lines[bisect_right(starts, start) - 1], start, end)
        if form and _can_be_defined(spellings[0].text, form):
            mark.form, mark.about, mark.kind = form, about, "item" if form == "item" else "code"
        spans.append(_Span(start, end, mark))
    return spans


def _is_faint(spelling: Spelling) -> bool:
    """In a web address, `v1` and `p114` are chance."""
    return len(spelling.family) < 3


def _can_be_defined(text: str, form: str) -> bool:
    """Outside a field it must begin with letters, and outside a heading it must not look like ordinary words."""
    if form in ("field", "item"):
        return True
    if not text[0].isalpha() or re.fullmatch(r"[^\W\d_]*[a-z] (?:19|20)\d\d|[a-z-]+ .*", text):
        return False
    return form == "heading" or text[0].isupper() or "~" in text


def _clause_definitions(passage: Passage, earlier: list[Passage], lines: list[range]) -> Iterator[_Span]:
    alone = passage.kind == "item" and len(lines) == 1 and _is_plain_heading(passage)
    for line in lines:
        start = 0 if alone else forms.opening(passage, line.start)
        if passage.kind == "heading":
            start = len(passage.text) - len(passage.text.lstrip("#=*_ "))
        heading = alone or passage.kind == "heading"
        if not (found := clauses.leading(passage.text, start, heading)):
            continue
        end, spelling = found
        form, about = forms.of(passage, earlier, line, start, end)
        if heading:
            form, about = "heading", passage.text[end:].lstrip(".:*_ ")
        if form:
            yield _Span(start, end, Mark([spelling], "clause", form, about))


def _is_plain_heading(item: Passage) -> bool:
    """`3.  Title` between blank lines, in a file that has no other way to write a heading."""
    text, end = item.body.text, item.offset + len(item.text)
    apart = text[max(0, item.offset - 2) : item.offset] in ("", "\n\n") and text.startswith("\n\n", end)
    return apart and (item.body.section.file or "").endswith(".txt") and not item.text.endswith((".", ",", ":"))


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
        following = "" if passage.kind == "heading" else f"{passage.text[: min(stop, CONTEXT)]} {following[:CONTEXT]}"


def _bibliography(found: list[Passage]) -> Iterator[tuple[str, str]]:
    """A paragraph may hold several works, and one work's label may stand in a paragraph of its own."""
    for passage, following in zip(found, [*found[1:], None], strict=False):
        if "[" in passage.text and passage.kind in ("paragraph", "item"):
            starts = (_LABEL.match(passage.text, forms.opening(passage, at) - 1) for at in passage.line_starts())
            labels = [label for label in starts if label and (passage.body.citing or label.start() < LABEL_INDENT)]
            for label, stop in zip(labels, [*(one.start() for one in labels[1:]), None], strict=False):
                work = passage.text[label.end() : stop].strip() or (following.text if following else "")
                if work[:1].isupper() or work[:1] in ('"', "“"):
                    yield label[1], " ".join(work[:CITATION].split())


def _citations(passage: Passage, bibliography: dict[str, str]) -> Iterator[_Span]:
    """A label that is itself a code has been found as one."""
    for found in _LABEL.finditer(passage.text) if bibliography else ():
        listed = found.start() < LABEL_INDENT and passage.body.citing
        if found[1] in bibliography and not listed and not (codes.whole(found[1]) and re.search(r"\d", found[1])):
            yield _Span(*found.span(), Mark([Spelling(found[0], found[0].casefold())], "document"))
