"""Documents without fixed pages, split at their authors' own headings."""
