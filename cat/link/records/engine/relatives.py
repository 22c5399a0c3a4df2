"""Notice different things that look like one: relatives, who agree in most fields, and namesakes.

An address, a postcode and a phone number would outvote any name. What gives relatives away is that among close pairs
the name differs far more often than mistakes could explain, or differs together with another field, which mistakes do
only by chance. The models and sizes of one product line are relatives too, and their names say so.
"""

from collections.abc import Sequence

import numpy as np

from cat.link.records.engine import scales
from cat.link.records.engine.arrays import Flags, Floats, Ints
from cat.link.records.engine.comparing import differences
from cat.link.records.engine.fields import MISSING, Field
from cat.link.records.engine.levels import SAME

# Twice what mistakes explain, so that most such pairs are relatives. One part of a person's name is replaced (by a
# marriage, a second given name) more often than a whole name is.
PART_OF_NAME_DIFFERS = 0.4
NAME_DIFFERS = 0.16
TIMES_CHANCE = 4
ENOUGH = 50  # Close pairs. With fewer to learn from, a first name that differs is taken at its word.
TELLING_BITS = 3  # More than a shared state or year gives.
MOST_TWINS = 0.1  # Pairs for each record. One person in thirty is a twin, and each may be entered several times.
FEW = 2  # Pairs. So few show no pattern.


def find(fields: Sequence[Field], levels: Ints, close: Flags) -> Flags:
    """Mark, in the row of the name that shows it, each pair that differs as the relatives among the `close` do."""
    differs = differences(fields, levels)
    close_differs, close_compared = differs[:, close], levels[:, close] != MISSING
    related = np.zeros_like(differs)
    for name, field in enumerate(fields):
        if not field.identifies or field.scale.key:
            continue
        if field.scale is scales.TITLE:
            one_code = _share_any(levels, [other.scale is scales.KEY for other in fields])
            related[name] = (levels[name] == field.scale.levels.index(scales.SIBLING)) & ~one_code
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


def doubtful(fields: Sequence[Field], levels: Ints, bits: Floats, close: Flags) -> Flags:
    """Pairs for a person to judge, however much they share.

    Namesakes share nothing telling but a name, and differ in a key or, in a small file, in anything. A small file
    also cannot show whether a name that differs is a mistake, or a twin's.
    """
    differs, small = differences(fields, levels), close.sum() < ENOUGH
    others = np.array([field.scale.key or not field.identifies for field in fields])
    against = others if small else np.array([field.scale.key for field in fields])
    found: Flags = differs[against].any(axis=0) & (bits[others] < TELLING_BITS).all(axis=0)
    return found | differs[0] if small and not others[0] else found


def twins(fields: Sequence[Field], levels: Ints, close: Flags, size: int) -> Flags:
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


def unnamed(fields: Sequence[Field], levels: Ints) -> Flags:
    """Pairs that lack the given name which tells relatives apart, and differ in a date or a key of their own."""
    personal = differences(fields, levels)[[_is_personal(field) for field in fields]]
    found: Flags = (fields[0].scale is scales.NAME) & (levels[0] == MISSING) & personal.any(axis=0)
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
