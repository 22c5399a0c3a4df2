"""Measures of type that several steps share. A threshold that only one step needs stands in that step's module."""

# One size of type divided by another.
SMALL_PRINT = 0.85
"""Notes and the lettering of figures are set this small or smaller: 8 pt beside 10."""
SMALLER = 0.9
"""Under this, type is seen to be smaller, as a superscript is."""
AS_LARGE = 0.95
"""From here up, type passes for the same size, since writers round and scale their sizes."""
LARGER = 1.1
"""Over this, type is seen to be larger: more than the step from 10 pt to 11."""
HEADING_SIZE = 1.15
"""Over this, type stands out by its size alone: 12 pt beside 10."""

SAME_SIZE_POINTS = 0.6
"""Sizes that differ by half a point are one size, rounded in two ways."""

# In ems, from one baseline to another.
SAME_ROW_EM = 0.5
"""Half a line. Text that is closer in height stands on one row."""
TIGHTEST_PITCH_EM = 0.9
"""The lines of a paragraph are never closer."""
DOUBLE_PITCH_EM = 2.6
"""The lines of a double-spaced paragraph are closer than this."""

PROSE_CHARACTERS = 30
"""A longer line belongs to the running text; a shorter one may be a label, a cell or a page number."""
SHORT_WORD = 3
"""Letters. So short a string says little: it is as often a number, a sign or a word of some other language."""
FEWEST_REPEATS = 3
"""What stands in one place on this many pages belongs to their design. Two pages may agree by chance."""
LEVEL = 0.98
"""The cosine of a line's angle. Above this, within about 11 degrees, it runs across the page."""
