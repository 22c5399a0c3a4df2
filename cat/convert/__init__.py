"""Files to Markdown or blocks, with no workspace and no library."""
