"""From ordered lines to sections of Markdown: paragraphs, lists, listings and notes."""
