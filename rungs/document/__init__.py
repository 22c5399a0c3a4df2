"""The document model: typed blocks, the one writer of Markdown, and the one reader of it."""
