"""For each kind of value, which pairs meet each middle level of its scale, in the order that scales.py lists them."""

from functools import partial

import numpy as np

from cat.link.records.engine.arrays import Flags
from cat.link.records.engine.levels import Values
from cat.link.records.values import names, normal, variants


def _nicknamed(name: str) -> str:
    return name if name in names.nicknames() else ""


def _several_words(text: str) -> str:
    return text if " " in text else ""


def _share_a_word(one: str, other: str) -> bool:
    return any(len(word) > 2 and word not in names.PARTICLES for word in set(one.split()) & set(other.split()))


def of_names(values: Values) -> list[Flags]:
    edits, likeness, begins = values.edits(2), values.jaro_winkler(), values.one_begins_other()
    nickname = values.test(names.shortens, np.logical_and(*values.have(_nicknamed)))
    two_names = values.test(names.are_counterparts, begins & (values.shorter > 2))
    alike = [
        values.share(names.spelling) | ((edits == 1) & (values.shorter > 2)),
        nickname | (begins & (values.shorter > 1)),
        values.test(_share_a_word, np.logical_or(*values.have(_several_words))),
        begins,
        (likeness >= 0.88) | ((edits == 2) & (values.shorter > 4)),
    ]
    return [*(level & ~two_names for level in alike), likeness >= 0.78]


def of_words(values: Values) -> list[Flags]:
    edits, likeness = values.edits(2), values.jaro_winkler()
    return [
        (edits == 1) & (values.shorter > 1),
        (likeness >= 0.88) | ((edits == 2) & (values.shorter > 4)),
        likeness >= 0.78,
    ]


def of_phrases(values: Values) -> list[Flags]:
    cosine, contained = values.overlap()
    typo = _mistyped(values)
    numbered = np.logical_and(*values.have(variants.numbers)) & ~values.share(variants.numbers)
    conflict = values.test(variants.numbers_conflict, numbered & (typo | (cosine >= 0.45)))
    alike = typo | (cosine >= 0.9), (cosine >= 0.75) | ((contained >= 0.9) & (cosine >= 0.5)), cosine >= 0.6
    return [*(~conflict & level for level in (*alike, cosine >= 0.45)), conflict, cosine >= 0.3, cosine >= 0.15]


def of_titles(values: Values) -> list[Flags]:
    cosine, contained = values.overlap()
    typo = _mistyped(values) | values.share(variants.core)
    sibling = values.test(variants.are_siblings, typo | (cosine >= 0.3))
    coded = np.logical_or(*values.have(variants.model_codes))
    share_a_code = partial(variants.share_a_code, common=values.vocabulary.common_words)
    same_model = values.test(share_a_code, coded & ~sibling & (cosine >= 0.15))
    one_word = values.test(variants.differ_in_a_word, ~sibling & ~typo & (cosine >= 0.45) & (cosine < 0.98))
    plain = ~sibling & ~one_word
    respelt = values.test(variants.have_the_same_words, plain & ~typo & (cosine >= 0.45))
    return [
        plain & (typo | (respelt & (cosine >= 0.9))),
        plain & (cosine >= 0.9),
        same_model,
        respelt | (plain & (contained >= 0.9) & (cosine >= 0.45)),
        plain & (cosine >= 0.72),
        plain & (cosine >= 0.6),
        one_word,
        plain & (cosine >= 0.45),
        sibling,
        cosine >= 0.3,
        cosine >= 0.15,
    ]


def _mistyped(values: Values) -> Flags:
    mistyped: Flags = values.edits(2) <= np.minimum(values.shorter // 4, 2)
    return mistyped


def of_digits(values: Values) -> list[Flags]:
    edits = values.edits(2)
    return [edits == 1, (edits == 2) & (values.shorter > 3)]


def _either_order(date: str) -> str:
    return date[:4] + "".join(sorted((date[4:6], date[6:])))


def _year(date: str) -> str:
    return date[:4]


def of_dates(values: Values) -> list[Flags]:
    edits = values.edits(3)
    return [(edits == 1) | values.share(_either_order), edits == 2, values.share(_year), edits == 3]


def of_amounts(values: Values) -> list[Flags]:
    left, right = (values.vocabulary.values[side].astype(float) for side in (values.left, values.right))
    ratio = np.minimum(left, right) / np.maximum(left, right)
    return [ratio >= 0.9, ratio >= 0.6]


def _mailbox_numbers(address: str) -> str:
    return variants.numbers(normal.mailbox(address))


def of_emails(values: Values) -> list[Flags]:
    """Colleagues share a domain, and namesakes choose the same plain mailbox wherever they work."""
    edits, same_domain, same_mailbox = values.edits(5), values.share(normal.domain), values.share(normal.mailbox)
    return [
        edits <= np.where(same_domain | same_mailbox, 1, 2),
        same_mailbox & values.have(_mailbox_numbers)[0],
        same_domain,
        ~same_mailbox & (edits <= np.minimum(values.shorter // 5, 5)),
    ]
