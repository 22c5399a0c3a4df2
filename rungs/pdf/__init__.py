"""The PDF rungs: lines, tables, furniture, columns, headings, then sections."""
