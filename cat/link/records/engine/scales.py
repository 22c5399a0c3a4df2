"""The scale of each kind of value, with what is expected of each level before any data is seen."""

from cat.link.records.engine import conditions, terms
from cat.link.records.engine.levels import Level, Scale

INITIAL = Level("the same initial", 0.03, 0.003)
NAME = Scale(
    (
        Level("the same", 0.72, 0.004),
        Level("another spelling", 0.1, 0.001),
        Level("a short form", 0.04, 0.001),
        Level("one part the same", 0.03, 0.001),
        INITIAL,
        Level("alike", 0.03, 0.002),
        Level("a little alike", 0.015, 0.008, differs=True),
        Level("different", 0.035, 0.98, differs=True),
    ),
    conditions.of_names,
    terms.words_and_sounds,
)
MISTYPED = 1, 5
"""The levels at which one name may be a slip for the other, and is no short form of it."""
WORD = Scale(
    (
        Level("the same", 0.78, 0.03),
        Level("one typo apart", 0.08, 0.003),
        Level("alike", 0.03, 0.003),
        Level("a little alike", 0.01, 0.01),
        Level("different", 0.1, 0.954, differs=True),
    ),
    conditions.of_words,
    terms.ends,
)
CHOICE = Scale((Level("the same", 0.95, 0.4), Level("different", 0.05, 0.6, differs=True)), lambda _: [])
PHRASE = Scale(
    (
        Level("the same", 0.5, 0.002),
        Level("nearly the same", 0.14, 0.0003),
        Level("very alike", 0.12, 0.0005),
        Level("alike", 0.07, 0.001),
        Level("partly alike", 0.05, 0.002),
        Level("alike but for a number", 0.015, 0.001, differs=True),
        Level("a little alike", 0.03, 0.01),
        Level("barely alike", 0.02, 0.03, differs=True),
        Level("different", 0.055, 0.953, differs=True),
    ),
    conditions.of_phrases,
    str.split,
)
ALIKE = 3
"""The last level at which two addresses may be one, written another way."""
ADDRESS = Scale(PHRASE.levels, conditions.of_phrases, terms.words)
ONE_WORD = Level("alike but for a word", 0.01, 0.001)
SIBLING = Level("another model, size or part", 0.005, 0.001, differs=True)
# A phrase that names the thing. Two shops' names for a product often share little but its model number.
TITLE = Scale(
    (
        PHRASE.levels[0],
        Level("another spelling", 0.1, 0.0002),
        Level("nearly the same", 0.04, 0.0001),
        Level("the same model number", 0.1, 0.0001),
        Level("the same words, or more", 0.08, 0.0005),
        Level("very alike", 0.06, 0.0005),
        Level("alike", 0.04, 0.001),
        ONE_WORD,
        Level("partly alike", 0.03, 0.002),
        SIBLING,
        *PHRASE.levels[-3:],
    ),
    conditions.of_titles,
    terms.words_and_codes,
)
RESPELT, NEARLY_SAME = 1, 2
UNLIKE = TITLE.levels.index(ONE_WORD)
"""From this level on, two titles are no reason to join their records."""
NUMBER = Scale(
    (
        Level("the same", 0.85, 0.02),
        Level("one typo apart", 0.07, 0.03),
        Level("two typos apart", 0.02, 0.05),
        Level("different", 0.06, 0.9, differs=True),
    ),
    conditions.of_digits,
)
DATE = Scale(
    (
        Level("the same", 0.82, 0.0005),
        Level("one typo apart", 0.08, 0.003),
        Level("two typos apart", 0.03, 0.02),
        Level("the same year", 0.015, 0.02),
        Level("three typos apart", 0.015, 0.08),
        Level("different", 0.04, 0.8765, differs=True),
    ),
    conditions.of_dates,
)
AMOUNT = Scale(
    (
        Level("the same", 0.5, 0.01),
        Level("within a tenth", 0.25, 0.05),
        Level("near", 0.2, 0.2),
        Level("different", 0.05, 0.74, differs=True),
    ),
    conditions.of_amounts,
)
KEY = Scale(
    (
        Level("the same", 0.78, 0.0001),
        Level("one typo apart", 0.06, 0.001),
        Level("two typos apart", 0.02, 0.003),
        Level("different", 0.14, 0.996, differs=True),
    ),
    conditions.of_digits,
    terms.halves,
    key=True,
)
# The numbers of one office are a digit or two apart.
PHONE = Scale(
    (
        Level("the same", 0.78, 0.0001),
        Level("one typo apart", 0.04, 0.01),
        Level("two typos apart", 0.01, 0.02, differs=True),
        Level("different", 0.17, 0.97, differs=True),
    ),
    conditions.of_digits,
    terms.halves,
    key=True,
)
EMAIL = Scale(
    (
        Level("the same", 0.72, 0.0001),
        Level("a typo apart", 0.06, 0.0001),
        Level("the same mailbox at another domain", 0.04, 0.0005),
        Level("the same domain", 0.06, 0.02, differs=True),
        Level("alike", 0.02, 0.0005),
        Level("different", 0.1, 0.979, differs=True),
    ),
    conditions.of_emails,
    terms.mailbox_and_domain,
    key=True,
)
