"""Find the records that describe the same thing, and the mentions of those things in text."""
