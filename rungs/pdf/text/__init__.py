"""From drawn glyphs to lines of the characters that a person would type."""
