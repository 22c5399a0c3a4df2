"""Pictures, drawn figures and their captions."""

from rungs.pdf.figures.drawn import render_page

__all__ = ["render_page"]
