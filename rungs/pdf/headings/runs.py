"""Numbers that follow one another (2.1, 2.2, 2.3), and the gaps in them."""

from msgspec.structs import replace

from rungs.pdf.headings.candidates import Candidate
from rungs.pdf.headings.numbering import Number

Series = tuple[str, str, tuple[int, ...], float, bool]


def link_runs(candidates: list[Candidate]) -> None:
    """Give each numbered candidate its run, and say whether its parent's and first child's numbers are there."""
    open_runs: dict[Series, Candidate] = {}
    latest: dict[tuple[str, tuple[int, ...]], list[Candidate]] = {}
    for index, candidate in enumerate(candidates):
        candidate.run = index
        if not (number := candidate.number):
            continue
        if number.as_letter and _is_letter(candidate, number, open_runs):
            form = number.form.replace("I", "A").replace("i", "a")
            number = candidate.number = replace(number, form=form, path=(number.as_letter, *number.path[1:]))
        before = _predecessor(candidate, number, open_runs)
        if before:
            candidate.run = before.run
            candidate.in_run = before.in_run = True
        open_runs[_series(candidate, number, number.path)] = candidate
        if parents := latest.get((number.form[0], number.path[:-1])):
            candidate.has_parent = True
            if not before:
                # Of the lines numbered 2 that came lately, the heading of 2.1 is the one in the largest type.
                max(reversed(parents[-6:]), key=lambda each: (each.style.size, each.style.bold)).has_child = True
                del parents[:-1]
        latest.setdefault((number.form[0], number.path), []).append(candidate)


def _series(candidate: Candidate, number: Number, path: tuple[int, ...], form: str = "") -> Series:
    # A number such as 3.2 is rarely anything but a heading's, so its run may change style.
    size, bold = (0.0, False) if len(path) > 1 else (candidate.style.size, candidate.style.bold)
    return number.word or number.division, form or number.form, path, size, bold


def _predecessor(candidate: Candidate, number: Number, open_runs: dict[Series, Candidate]) -> Candidate | None:
    """The candidate numbered one less, or two, so that one missed heading does not break a run."""
    # Item 1A follows Item 1.
    for step in (1, 2, 0) if number.division == "article" else (1, 2):
        path = (*number.path[:-1], number.path[-1] - step)
        if before := open_runs.pop(_series(candidate, number, path), None):
            return before
    return None


def _is_letter(candidate: Candidate, number: Number, open_runs: dict[Series, Candidate]) -> bool:
    form = number.form.replace("I", "A").replace("i", "a")
    return _series(candidate, number, (number.as_letter - 1, *number.path[1:]), form) in open_runs
