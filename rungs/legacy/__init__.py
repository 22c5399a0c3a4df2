"""Word and PowerPoint 97-2003, and RTF.

Each is translated into the XML of its successor, so that one reader decides on headings, numbering, symbol fonts and
tables for old and new files alike.
"""
