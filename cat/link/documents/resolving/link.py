"""A mention joined to a definition, with how sure we are and why."""

from typing import Literal

from msgspec import Struct

from cat.link.documents.marks import Spelling, Spot

CERTAIN = 0.99
SURE = 0.95
LIKELY = 0.85
DOUBTFUL = 0.6
EVEN = 0.5
UNLIKELY = 0.4
"""Grades of evidence, set by hand on either side of the default gate. They are not measured probabilities."""

MOST_CANDIDATES = 3
"""Where more documents than this are equally likely, the identifier is a commonplace and nobody is asked."""


class Link(Struct, gc=False):
    mention: Spot
    spelling: Spelling
    definition: Spot
    confidence: float
    reason: str
    guess: bool = False
    """The span is not the identifier, so no gate is low enough: a person or a model must agree."""
    named: str = ""
    """The slug of the document that the mention says it is of."""
    basis: Literal["rules", "model", "person"] = "rules"
    state: Literal["linked", "review", "rejected"] = "review"

    @property
    def relation(self) -> Literal["REFERS_TO", "SAME_ITEM_AS"]:
        return "SAME_ITEM_AS" if self.mention.mark.kind == "item" else "REFERS_TO"

    @property
    def name(self) -> str:
        """What decisions know the mention by. It stands for all like it in the document, wherever they move."""
        return f"{self.mention.slug}/{self.spelling.key}" + (f" of {self.named}" if self.named else "")
