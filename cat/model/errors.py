"""How asking a model can fail."""

from cat.errors import CatError


class ModelError(CatError):
    """The endpoint cannot be used, so further requests would fail too."""


class BudgetSpentError(ModelError):
    """Answers so far are cached, so the next run goes on from here."""


class UnansweredError(CatError):
    """This one request was refused, or its answer is of no use. Others may still succeed."""


class TooLongError(UnansweredError):
    """The prompt does not fit the model's context. Its parts may."""
