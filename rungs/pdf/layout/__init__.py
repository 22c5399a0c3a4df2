"""Where lines stand: furniture leaves the page, and the rest is put in reading order."""
