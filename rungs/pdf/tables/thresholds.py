"""Every number that table finding compares against. tests/pdf/test_table_thresholds.py has a case on either side."""

# In points.
THICKEST_RULE = 4.0
"""Word's heaviest usual border is 3 pt; anything thicker is a shade."""
SNAP = 3.0
"""Edges this close are one: the strokes of a double border, a dash and the next, a line's box and the wall it meets."""
TOUCH = 0.5
"""Boxes that overlap or miss by less than this only touch, as writers round their coordinates."""
PADDING = 9.0
"""A cell keeps its text and its paragraph's shade up to this far from its walls; Word's default is 5.4."""
WIDEST_STROKE = 20.1
"""MuPDF pads a stroke before scaling, so a 2 pt rule on a page drawn at ten times its size looks this thick."""
SMALLEST_BOX = 5.5
"""A smaller outlined square is a bullet or a point of a plot."""
LARGEST_BOX = 17.0
"""A check box or a tick is no taller than a line of large print."""
SHORTEST_RULE = 50.0
"""Shorter rules underline a word or divide a fraction, and mark out no table."""

# Across the page, in ems.
WORD_SPACE = 0.36
"""An ordinary space is a quarter to a third of an em, so a wider gap that lies on a gutter parts two cells."""
WIDEST_SPACE = 0.62
"""Even a stretched space is narrower, so a wider gap parts two cells wherever it lies."""
THIN_SPACE = 0.2
"""A narrower gap groups the digits of one number."""
TYPED_SPACE = 0.3
"""How much wider a typewriter's space is than that of other fonts."""
ALIGNED = 0.7
"""The lines of one heading are flush or centred within this, though one may end in a space or a note's mark."""
CENTRED = 1.5
"""A heading's middle misses that of its columns' text by up to this, as figures are set flush right."""
INDENT = 2.0
"""The deepest indent, hanging bullet or stretched space. Text further away is in another place."""
PROSE_WIDTH = 11.0
"""Prose that flows beside a chart is at least this wide, and few labels are."""

# Down the page, in ems between the middles of lines.
SAME_LINE = 0.4
"""Less than half a line, so that a cell centred beside two lines is level with neither."""
NEXT_LINE = 0.9
"""Lines any closer overlap, so they are not two rows."""
LEADING_SLACK = 0.15
"""Steps that differ by less are the same step, rounded."""
LINE_STEP = 1.7
"""The lines of one cell are no further apart, even at one and a half spacing."""
HEADING_STEP = 2.5
"""Column headings stand no further above the next line: room for a rule and its padding."""
ROW_STEP = 3.2
"""Rows with nothing drawn between them stand no further apart: one blank line and a little more."""
RULED_ROW_STEP = 5.0
"""Rules and shades hold rows together across a wider gap."""
CAPTION_GAP = 3.5
"""Between a caption and its table there is room for a line that gives the units, or a note."""

BAR_GAP = 6.0
"""Times a bar's thickness. The groups of one chart have a title and a blank row between them, but no more."""

# Sizes of type, as ratios.
HEADING_SIZE = 1.18
"""One step of the usual scale of sizes is 1.2."""
NOTE_SIZE = 0.94
"""Notes are set at least a point smaller than the rows above them."""

# Shares. Where a rule says "most", it means more than half.
NEARLY_ALL = 0.8
"""Allows for the odd empty cell, group label or short line."""
FEW = 0.3
"""Less than this may be chance."""
MARGIN = 0.1
"""Of the page's height. What lies wholly within it is a running head or foot."""
BAR_ERROR = 0.08
"""Of a bar's length, by which it may miss its number, since that is rounded."""
COLUMN_DRIFT = 0.08
"""Of a table's width. Columns that are not drawn follow their text, which differs from page to page."""

# Counts.
SENTENCE = 50
"""Characters. A line this long is prose, unless it keeps to a column."""
PAGE_COLUMN = 6
"""Lines. So many beside other text, and drawn before or after all of it, are a column of the page and no cell."""
HEADER_LINES = 10
"""Headings of five lines, set at two different heights."""
LINES_BETWEEN_ROWS = 5
"""Lines with nothing beside them: a group's label, or the rest of a long cell."""
CAPTION_LINES = 8
"""Papers explain a table in its caption."""
FEWEST_ROWS = 4
"""Three lines may line up by chance, and merged cells come in two or three lengths where bars come in more."""
FEWEST_CHAPTERS = 8
"""A shorter grid whose last column rises is more often data than a table of contents."""
CURVES_TO_A_LINE = 4
"""A cell may hold an icon of a few strokes; more than this for each line of text is a drawing."""
CELLS_TO_A_LINE = 60
"""More than a blank form has under each heading: graph paper or hatching."""
MOST_RULES = 1500
"""A page of small print with every cell boxed apart has under a thousand; maps have more, and take long to search."""
