"""Mentions in text fields, each with the records that it may name and how likely each is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import msgspec

from cat.link.proposals import Proposal, Reason, Side
from cat.link.records.identities import MOST_SURE, side
from cat.link.records.pools import Pool
from cat.link.records.reading.records import Records, Sheet
from cat.link.records.text import keys, spans
from cat.link.records.text.gazetteer import EACH_SOURCE, NEIGHBOUR, NOBODY, STRONG_KEY, Fit, Gazetteer
from cat.link.records.values import names

MOST_MENTIONS = 100  # Of one value.
MOST_NAME_WORDS = 5  # Of a person's name.

Span = tuple[int, int, str, list[Fit]]
"""Start, end, kind and candidates."""


class Referent(msgspec.Struct, frozen=True, gc=False):
    record: int
    confidence: float
    reasons: list[Reason]


class Mention(msgspec.Struct):
    key: str
    record: int
    field: str
    span: str
    offset: int
    kind: str
    window: str
    candidates: list[Referent]
    """The likeliest first, one for each group of records."""


def find(
    records: Records,
    pools: Sequence[Pool],
    groups: list[int],
    extra: dict[tuple[int, str], list[str]],
    notes: list[str],
) -> list[Mention]:
    """`extra` holds names that a model saw, by record and column."""
    texts = [(sheet, column) for sheet in records.sheets for column in sheet.having("text")]
    if not texts and not any(sheet.parties for sheet in records.sheets):
        return []
    gazetteer, found, cut = Gazetteer(records, pools), list[Mention](), 0
    for sheet, column in texts:
        for record, text in enumerate(sheet.columns[column], sheet.first):
            seen = _mentions(record, column, text, extra.get((record, column), []), gazetteer, groups)
            found += islice(seen, MOST_MENTIONS)
            cut += next(seen, None) is not None
    found += (mention for sheet in records.sheets for mention in _parties(sheet, gazetteer, groups))
    occurrences = Counter[tuple[str, str, str]]()
    for mention in found:
        name = records.key(mention.record), mention.field, mention.span
        mention.key = keys.mention_key(*name, occurrences[name])
        occurrences[name] += 1
    if cut:
        notes.append(f"{cut:,} texts have more than {MOST_MENTIONS} mentions; the rest of each was not linked.")
    return found


def _parties(sheet: Sheet, gazetteer: Gazetteer, groups: list[int]) -> Iterator[Mention]:
    """Each cell of an order or an invoice that names a record is one mention, by a key or by a name."""
    for column, kind in sheet.parties.items():
        for row, text in enumerate(map(str.strip, sheet.columns.get(column) or sheet.names)):
            if kind == "name":
                near = {record for targets in sheet.references.values() for record in targets[row]}
                fits = _any_name(text, gazetteer, near)
            else:
                fits = [Fit(record, f"the same {kind}", STRONG_KEY) for record in sheet.references[column][row]]
            # A cell of several ids means them all; the holders of one key are rivals.
            for meant in [[fit] for fit in fits] if kind == "code" and re.search("[;,|]", text) else [fits]:
                if meant:
                    yield Mention("", sheet.first + row, column, text, 0, kind, text, _weigh(meant, groups))


def _mentions(
    record: int, column: str, text: str, extra: list[str], gazetteer: Gazetteer, groups: list[int]
) -> Iterator[Mention]:
    near = gazetteer.near(record)
    for opening, close in spans.sentences(text):
        found = list(_keys(text, opening, close, gazetteer, near))
        sentence = [word for word in spans.words(text, opening, close) if not _overlaps(word.start, word.end, found)]
        found += _names(sentence, gazetteer, near)
        for name in extra:
            if (start := text.find(name, opening, close)) >= 0 and not _overlaps(start, start + len(name), found):
                found.append((start, start + len(name), "name", _any_name(name, gazetteer, near)))
        for start, end, kind, fits in sorted(found, key=lambda span: span[0]):
            # A description that repeats its own record's name refers to nothing else.
            own = groups[record]
            if not any(fit.bits >= fits[0].bits and groups[fit.record] == own for fit in fits):
                window = text[max(opening, start - spans.WINDOW_CHARACTERS) : min(close, end + spans.WINDOW_CHARACTERS)]
                yield Mention("", record, column, text[start:end], start, kind, window, _weigh(fits, groups))


def _overlaps(start: int, end: int, found: list[Span]) -> bool:
    return any(start < its_end and its_start < end for its_start, its_end, _, _ in found)


def _keys(text: str, start: int, end: int, gazetteer: Gazetteer, near: set[int]) -> Iterator[Span]:
    """Only an email address is a mention when no record holds it: the other shapes fit too much else."""
    for key in spans.KEY.finditer(text, start, end):
        kind = str(key.lastgroup)
        if (fits := gazetteer.by_key(kind, key[0], near)) or kind == "email":
            yield key.start(), key.end(), kind, fits


def _names(sentence: list[spans.Word], gazetteer: Gazetteer, near: set[int]) -> Iterator[Span]:
    place = 0
    while place < len(sentence):
        readings = [_thing(sentence, place, gazetteer, near), _person(sentence, place, gazetteer, near)]
        end = max(end for end, _, _ in readings)
        longest = [(kind, fits) for its_end, kind, fits in readings if its_end == end]
        if end > place:
            fits = sorted((fit for _, fits in longest for fit in fits), key=lambda fit: -fit.total)
            kind = next((kind for kind, its in longest if its[:1] == fits[:1]), "person")
            yield sentence[place].start, sentence[end - 1].end, kind, fits
        place = max(end, place + 1)


def _thing(sentence: list[spans.Word], first: int, gazetteer: Gazetteer, near: set[int]) -> tuple[int, str, list[Fit]]:
    opening = keys.thing_words(sentence[first].form)
    if opening and gazetteer.starts_a_name(opening[0]):
        run = spans.name_run(sentence, first)
        for end in range(min(len(sentence), first + spans.MOST_WORDS), first, -1):
            last = sentence[end - 1]
            if last.form == "and" or (last.form in names.LEGAL_FORMS and not last.capital):
                continue
            words = keys.thing_words(" ".join(word.form for word in sentence[first:end]))
            # Part of a name must be all of a run of capitals: `Harbour Street` is not Harbour Freight.
            if fits := gazetteer.things(words, sentence[first].capital and end == run, near):
                return end, "thing", fits
    return first, "thing", []


def _person(sentence: list[spans.Word], first: int, gazetteer: Gazetteer, near: set[int]) -> tuple[int, str, list[Fit]]:
    if not gazetteer.has_people or sentence[first].form in names.TITLES:
        return first, "person", []
    run = min(spans.name_run(sentence, first), first + MOST_NAME_WORDS)
    if run == first:
        return _uncapitalised(sentence, first, gazetteer, near)
    for end in range(run, first, -1):
        words = " ".join(word.form for word in sentence[first:end]).split()
        # One word of a longer run is someone else's name: John Okafor is not Femi Okafor.
        before = sentence[first - 1] if first > 1 and sentence[first].follows else None
        within = end < run or bool(before and before.capital and before.form not in names.TITLES)
        if words and not (end - first == 1 and within) and (fits := gazetteer.people(words, near)):
            return end, "person", fits
    stranger = run - first > 1 and (sentence[first].form in names.nicknames() or sentence[first].is_initial)
    return run if stranger else first, "person", []


def _uncapitalised(
    sentence: list[spans.Word], first: int, gazetteer: Gazetteer, near: set[int]
) -> tuple[int, str, list[Fit]]:
    """In small letters, only a whole name is taken for one."""
    words = " ".join(word.form for word in sentence[first : first + 2]).split()
    if len(words) > 1 and gazetteer.holders(f"name:{' '.join(sorted(map(names.spelling, words)))}"):
        return min(first + 2, len(sentence)), "person", gazetteer.people(words, near)
    return first, "person", []


def _any_name(name: str, gazetteer: Gazetteer, near: set[int]) -> list[Fit]:
    words = " ".join(word.form for word in spans.words(name, 0, len(name))).split()
    thing = keys.thing_words(name)
    return (gazetteer.things(thing, True, near) or gazetteer.people(words, near)) if thing else []


def _weigh(fits: list[Fit], groups: list[int]) -> list[Referent]:
    """Share the probability among the groups that fit, and someone who has no record."""
    best: dict[int, Fit] = {}
    for fit in fits:
        best.setdefault(groups[fit.record], fit)
    total = 2**NOBODY + sum(2**fit.total for fit in best.values())
    kept = [fit for near in (True, False) for fit in [one for one in best.values() if one.near == near][:EACH_SOURCE]]
    candidates = []
    for fit in sorted(kept, key=lambda fit: -fit.total):
        reasons = [Reason("mention", fit.finding, fit.bits)]
        reasons += [Reason("neighbour", "within two references of this record", NEIGHBOUR)] if fit.near else []
        reasons += [Reason("rivals", f"{len(best) - 1} more could be meant")] if len(best) > 1 else []
        sole_holder = fit.bits == STRONG_KEY and len(best) == 1
        confidence = 1.0 if sole_holder else min(round(2**fit.total / total, 4), MOST_SURE)
        candidates.append(Referent(fit.record, confidence, reasons))
    return candidates


def proposal(mention: Mention, candidate: Referent, records: Records) -> Proposal:
    where = Side(mention.key, mention.span, {"mention": mention.span, "sentence": mention.window})
    return Proposal("SAME_THING_AS", where, side(records, candidate.record), candidate.confidence, candidate.reasons)
