"""Notice different things that look like one: relatives, who agree in most fields, and namesakes.

An address, a postcode and a phone number would outvote any name. What gives relatives away is that among close pairs
the name differs far more often than mistakes could explain, or differs together with another field, which mistakes do
only by chance. The models and sizes of one product line are relatives too, and their names say so.
"""

from collections.abc import Sequence
from functools import cache

import msgspec
import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Flags, Floats, Ints, distinct, pack
from cat.link.records.engine.comparing import Comparisons, differences
from cat.link.records.engine.fields import GENERATION, MISSING, Field
from cat.link.records.engine.levels import SAME, Scale
from cat.link.records.values import names
from cat.link.records.values.variants import YEAR

# Twice what mistakes explain, so that most such pairs are relatives. One part of a person's name is replaced (by a
# marriage, a second given name) more often than a whole name is.
PART_OF_NAME_DIFFERS = 0.4
NAME_DIFFERS = 0.16
TIMES_CHANCE = 4
ENOUGH = 50  # Close pairs. With fewer to learn from, a first name that differs is taken at its word.
TELLING_BITS = 3  # More than a shared state or year gives.
MOST_TWINS = 0.1  # Pairs for each record. One person in thirty is a twin, and each may be entered several times.
MISTAKES = 10  # Pairs. So many show that a column is often entered wrongly.
RECURRING = 3  # Years. A title of so many is a column's or a series', and no one work's.
GENERATION_YEARS = 16  # Few become parents sooner.
ONE_TYPO = 1  # The level of a date or a word.
SHORT_NAME = 30  # Characters. In a shorter name, one word is most of what tells it from another.
FEW = 2  # Pairs. So few show no pattern.


DOUBTS = (
    "they differ in something of which a thing has only one",
    "another given name may be a twin's or a relative's",
    "the names are not both whole and alike",
    "a date, a number or an address differs",
    "little but the name agrees",
    "other things have this name too",
)
"""Why a pair is never accepted in bulk, however much it shares."""


class Marks(msgspec.Struct, frozen=True):
    """For each pair, from the gravest."""

    related: Flags
    """In the row of the name that shows it: they are relatives, and nothing that they share counts."""
    conflicting: Flags
    """Only a person may join them, or their groups."""
    doubtful: Flags
    """They are no reason to join their groups, though other pairs may be."""
    doubts: Ints
    """A place in DOUBTS, or MISSING."""


def find(fields: Sequence[Field], pairs: Comparisons, bits: Floats, close: Flags, closest: Flags, size: int) -> Marks:
    """`close` pairs look like one thing. The `closest` stand out from all others that their records are in."""
    levels, differs, name = pairs.levels, differences(fields, pairs.levels), fields[0]

    def having(*chosen: Scale) -> list[bool]:
        return [any(field.scale is scale for scale in chosen) for field in fields]

    others = np.array([field.scale.key or not field.identifies for field in fields])
    related = _relatives(fields, levels, differs, close)
    doubtful = _namesakes(fields, differs, bits, close | (levels[0] == SAME) & (name.scale is scales.TITLE))
    unequal, conflicting = _exclusive(fields, pairs, differs, close)
    unlike, elsewhere = np.zeros_like(close), (levels[having(scales.DATE)] > ONE_TYPO).any(axis=0)
    recurring = np.zeros_like(close)
    coded = _share_any(levels, [field.scale.key and field.exclusive for field in fields])
    if name.scale is scales.TITLE:
        sibling = levels[0] == name.scale.levels.index(scales.SIBLING)
        unequal |= sibling
        # The firms of a group share a web site.
        conflicting |= sibling & ~coded
        # An album, a maker or an author says where a thing belongs, and not which one it is.
        unnamed = (levels[0] >= scales.UNLIKE) | (levels[0] == MISSING)
        own_key = _share_any(levels, list(map(_is_own_key, fields)))
        # A hotel's restaurants have one phone number.
        phoned = _share_any(levels, having(scales.PHONE)) & (levels[0] < len(name.scale.levels) - 1)
        doubtful |= unnamed & ~(closest | own_key | phoned)
        short = name.vocabulary.lengths[pairs.ours[0]] + name.vocabulary.lengths[pairs.theirs[0]] < 2 * SHORT_NAME
        doubtful |= (levels[0] == scales.UNLIKE) & short & ~(closest | coded)
        unlike = (levels[0] > scales.RESPELT) | (unnamed & ~own_key)
        other_year, years = _years(fields, pairs)
        doubtful |= other_year & ((levels[0] > scales.NEARLY_SAME) | (years >= RECURRING)) & ~own_key
        recurring = (years > 1) & ~own_key
        elsewhere |= (levels[having(scales.ADDRESS)] > scales.ALIKE).any(axis=0)
        elsewhere |= (levels[having(scales.NUMBER)] > SAME).any(axis=0)
    elif name.scale is scales.NAME:
        parts, personal = levels[having(scales.NAME)], list(map(_is_personal, fields))
        unlike = ((parts == MISSING) | (parts >= name.scale.levels.index(scales.INITIAL))).any(axis=0)
        shorter = np.minimum(*(name.vocabulary.lengths[side[0]] for side in (pairs.ours, pairs.theirs)))
        partial, middle = (levels[0] == MISSING) | (shorter == 1), [one.vocabulary.lengths.mean() < 2 for one in fields]
        unlike |= partial | (len(parts) < 2) | (couple := _may_be_two_people(fields, pairs))
        keyed = _share_any(levels, list(map(_is_own_key, fields)))
        older = _a_generation_apart(fields, pairs) & ~keyed
        doubtful |= older & ((older & close).sum() < MISTAKES)
        if (differs[0] & close).sum() < MISTAKES:
            # Names are entered with care, so no slip explains another name, or half of one with another date.
            doubtful |= (differs[having(scales.NAME)].sum(axis=0) > 1) | (unlike & elsewhere & ~keyed)
        conflicting |= _twins(fields, levels, close & ~related.any(axis=0), size)
        # An address and a phone number are a household's.
        unnamed = (parts == MISSING).all(axis=0) | _one_is_junior(fields, pairs) | couple
        # So may a mailbox be.
        if not any(having(scales.DATE)) or close.sum() < ENOUGH:
            doubtful |= couple & ~coded & ~_share_any(levels, having(scales.DATE))
        if 2 * (levels[personal] != MISSING).any(axis=0)[close].sum() <= close.sum():
            # Without birthdays or the like, nothing can show whether another given name is a relative's.
            unnamed |= (differs[0] | (partial & differs[middle].any(axis=0))) & (name.label == "given name")
        doubtful |= unnamed & (bits[personal] <= TELLING_BITS).all(axis=0)
        # Many people have one name.
        doubtful |= (levels[others] == MISSING).all(axis=0)
        if (related[0] & close).any():
            doubtful |= (levels[0] == MISSING) & differs[personal].any(axis=0)
    else:
        unlike |= (not name.identifies) & ~_share_any(levels, list(map(_is_own_key, fields)))
        if any(having(scales.ADDRESS, scales.PHONE)):
            # Where no column is known to be the name, any word that differs may tell the members of a household apart.
            worded = np.flatnonzero(having(scales.WORD, scales.PHRASE)[: 1 if name.identifies else None])
            doubtful |= (levels[worded] > ONE_TYPO).any(axis=0) & ~coded
    alone = differs[others].any(axis=0) | (name.scale is scales.NAME)
    alone &= np.maximum(bits[others], 0).sum(axis=0) < TELLING_BITS
    doubts = unequal, differs[0] & (name.label == "given name"), unlike, elsewhere, alone, recurring
    return Marks(related, conflicting, doubtful, np.select(doubts, range(len(DOUBTS)), MISSING))


def _years(fields: Sequence[Field], pairs: Comparisons) -> tuple[Flags, Ints]:
    """Whether each pair is of two years, and in how many years either's title occurs."""
    titles = fields[0].codes[0]
    for field in (field for field in fields if field.scale is scales.NUMBER):
        years = np.append(field.vocabulary.derived(_as_year), MISSING)[field.codes[0]]
        if 2 * (years != MISSING).sum() > (field.codes[0] != MISSING).sum() and field.label != "postcode":
            known = (years != MISSING) & (titles != MISSING)
            counts = np.bincount(distinct(pack(titles[known], years[known])) >> 32, minlength=len(fields[0].vocabulary))
            counts, ours, theirs = np.append(counts, 0)[titles], years[pairs.left], years[pairs.right]
            other = (ours != theirs) & (ours != MISSING) & (theirs != MISSING)
            return other, np.maximum(counts[pairs.left], counts[pairs.right])
    return np.zeros(len(pairs), dtype=bool), np.zeros_like(pairs.left)


def _as_year(number: str) -> str:
    return number if YEAR.fullmatch(number) else ""


def _may_be_two_people(fields: Sequence[Field], pairs: Comparisons) -> Flags:
    """Of like given names: those that are formed as a man's and a woman's, or that each occur in several families."""
    given, found = fields[0], np.zeros(len(pairs), dtype=bool)
    alike = (pairs.levels[0] > SAME) & (pairs.levels[0] < len(given.scale.levels) - 1) & (given.label == "given name")
    both = np.stack([pairs.ours[0, alike], pairs.theirs[0, alike]])
    found[alike] = list(map(cache(names.may_be_two_people), *given.vocabulary.values[both]))
    if len(fields) > 1 and fields[1].scale is scales.NAME:
        named = distinct(pack(given.codes[0] - MISSING, fields[1].codes[0] - MISSING)) >> 32
        families = np.bincount(named, minlength=len(given.vocabulary) + 1)[both - MISSING]
        spelt = given.vocabulary.derived(names.spelling)[both]
        established = (families.min(axis=0) > 1 + families.max(axis=0) / TIMES_CHANCE) & (spelt[0] != spelt[1])
        found[alike] |= established & np.isin(pairs.levels[0, alike], scales.MISTYPED)
    return found


def _a_generation_apart(fields: Sequence[Field], pairs: Comparisons) -> Flags:
    """Two dates that no slip explains, as far apart as a father's birthday and his son's."""
    found = np.zeros(len(pairs), dtype=bool)
    for row in (row for row, field in enumerate(fields) if field.scale is scales.DATE):
        dates = fields[row].vocabulary.values
        years = np.array([int(date[:4]) if YEAR.match(date) else np.nan for date in dates])
        gaps = np.abs(years[pairs.ours[row]] - years[pairs.theirs[row]])
        found |= (pairs.levels[row] > ONE_TYPO + 1) & (gaps >= GENERATION_YEARS)
    return found


def _one_is_junior(fields: Sequence[Field], pairs: Comparisons) -> Flags:
    """A father seldom writes `Sr.`, so his son's `Jr.` may be all that tells them apart."""
    marked = [field.codes[0] != MISSING for field in fields if field.label == GENERATION]
    one: Flags = np.logical_or.reduce([has[pairs.left] != has[pairs.right] for has in marked])
    return one


def _exclusive(fields: Sequence[Field], pairs: Comparisons, differs: Flags, close: Flags) -> tuple[Flags, Flags]:
    """The pairs that differ in what a thing has one of, and those of them that the file gives no excuse for."""
    unequal, conflicting, people = np.zeros_like(close), np.zeros_like(close), fields[0].scale is scales.NAME
    levels = pairs.levels
    for row in (row for row, field in enumerate(fields) if field.exclusive):
        # The codes of things are handed out in order, so one digit makes another.
        apart = differs[row] if people else levels[row] > SAME
        unequal |= apart
        if fields[row].scale.key and not people:
            # Where it is common, letters added to a code are one shop's way of writing it.
            added = apart.copy()
            both = (fields[row].vocabulary.values[side[row, apart]] for side in (pairs.ours, pairs.theirs))
            added[apart] = list(map(_adds_letters, *both))
            apart = apart & ~(added & ((added & close).sum() >= MISTAKES))
        seen, agreeing = (apart & close).sum(), ((levels[row] == SAME) & close).sum()
        often_mistaken = people and fields[row].label != GENERATION and MISTAKES <= seen < agreeing / TIMES_CHANCE
        own_numbering = fields[row].scale.key and seen >= ENOUGH and not agreeing
        if not (often_mistaken or own_numbering):
            conflicting |= apart
    return unequal, conflicting


def _adds_letters(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.startswith(short) and long[len(short) :].isalpha()


def _relatives(fields: Sequence[Field], levels: Ints, differs: Flags, close: Flags) -> Flags:
    """Mark, in the row of the name that shows it, each pair that differs as the relatives among the `close` do."""
    close_differs, close_compared = differs[:, close], levels[:, close] != MISSING
    related = np.zeros_like(differs)
    for name, field in enumerate(fields):
        if not field.identifies or field.scale.key:
            continue
        plausible = PART_OF_NAME_DIFFERS if field.scale is scales.NAME else NAME_DIFFERS
        if close_differs[name].sum() > plausible * close_compared[name].sum() + FEW:
            related[name] = differs[name]
            continue
        if close.sum() < ENOUGH and name == 0:
            related[name] |= differs[name] & ~_personal_agreement(fields, levels, differs)
        for other in range(len(fields)):
            both = close_compared[name] & close_compared[other]
            if other != name and _differ_together(close_differs[name, both], close_differs[other, both]):
                related[name] |= differs[name] & differs[other]
    return related


def _namesakes(fields: Sequence[Field], differs: Flags, bits: Floats, close: Flags) -> Flags:
    """Pairs for a person to judge, however much they share.

    Namesakes share nothing telling but a name, and differ in a key or, in a small file, in anything. A small file
    also cannot show whether a name that differs is a mistake, or a twin's.
    """
    small = close.sum() < ENOUGH
    others = np.array([field.scale.key or not field.identifies for field in fields])
    against = others if small else np.array([field.scale.key for field in fields])
    found: Flags = differs[against].any(axis=0) & (bits[others] < TELLING_BITS).all(axis=0)
    return found | differs[0] if small and not others[0] else found


def _twins(fields: Sequence[Field], levels: Ints, close: Flags, size: int) -> Flags:
    """Pairs whose given names differ and family names do not, where that looks more like births than mistakes.

    Mistakes replace a family name about as often as a given one, and may touch any share of the records.
    """
    if len(fields) < 2 or fields[1].scale is not scales.NAME:
        return np.zeros_like(close)
    given, family = differences(fields[:2], levels[:2])
    given, family = given & ~family, family & ~given
    likely = TIMES_CHANCE * (family & close).sum() + FEW < (given & close).sum() <= MOST_TWINS * size + FEW
    found: Flags = given & likely & ~_share_any(levels, [_is_own_key(field) for field in fields])
    return found


def _is_own_key(field: Field) -> bool:
    """A household has one phone number."""
    return field.scale.key and field.scale is not scales.PHONE


def _is_personal(field: Field) -> bool:
    return field.scale is scales.DATE or _is_own_key(field)


def _share_any(levels: Ints, chosen: list[bool]) -> Flags:
    same: Flags = np.logical_or.reduce(levels[chosen] == SAME)
    return same


def _personal_agreement(fields: Sequence[Field], levels: Ints, differs: Flags) -> Flags:
    """Whether a pair shares a date, or a key other than a phone number, and differs in none.

    One alone is not enough against another: twins share a birthday, and couples a mailbox.
    """
    personal = [_is_personal(field) for field in fields]
    agree: Flags = _share_any(levels, personal) & ~differs[personal].any(axis=0)
    return agree


def _differ_together(name: Flags, other: Flags) -> bool:
    usual = (other[~name].sum() + 1) / ((~name).sum() + 10)  # One in ten until the pairs say otherwise.
    return bool(other[name].sum() > TIMES_CHANCE * usual * name.sum() + FEW)
