"""Read one entry for the spans that may be identifiers. Nothing here looks at another entry's text."""
