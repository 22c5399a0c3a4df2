"""Distances that several steps share. TeX's thin, medium and thick spaces are 0.17, 0.22 and 0.28 ems."""

EXACT_EM = 0.02
"""What TeX sets on one line or in one column differs by less, from rounding alone."""
HAIR_EM = 0.05
"""The error in the edges of a glyph's ink."""
TOUCH_EM = 0.1
"""Signs that miss or overlap each other by less have no space between them, as kerning moves them this far."""
THIN_EM = 0.15
"""Just under a thin space: a wider gap was put there on purpose."""
NEAR_EM = 0.2
"""Over a thin space and under a medium one. What is closer is attached, and edges that miss by less are aligned."""
SPACE_EM = 0.3
"""A word space, or the space beside a relation. What fits or is centred misses by less."""
SCRIPT_GAP_EM = 0.4
"""A script starts within this of its base, even after an italic letter that leans over."""
SAME_AXIS_EM = 0.14
"""Axes that are closer are one line's. The least that a script is shifted by is about 0.2 ems."""
SCRIPT_LEVEL_EM = 0.45
"""A script's axis is mostly within this of its line's."""
OTHER_ROW_EM = 0.6
"""Axes or edges that are further apart belong to different rows."""
WORD_GAP_EM = 0.11
"""The letters of a word are closer than this."""
FLOATING_SLACK = 1.5
"""How much further than a letter a tall sign may miss its line's axis, as fonts place them differently."""

SAME_PLACE = 0.1
"""Points. Coordinates that differ by less were written as one."""
DRAWN_TOGETHER = 4
"""In the order of drawing, the parts of one structure are fewer places apart than this."""
SAME_BASELINE = 0.2
"""Points. MuPDF's lines and our glyphs have their baselines from the same numbers, rounded differently."""
