"""The options that turn on search by meaning."""

import os
from typing import Annotated

from typer import Option

from cat.errors import CatError

VARIABLE = "CAT_SEARCH_MODEL"

ByMeaningOption = Annotated[bool, Option("--by-meaning", help=f"Rank by meaning too, with the model in {VARIABLE}.")]
ModelOption = Annotated[
    str | None, Option("--model", metavar="NAME|DIR", help="The same, with this cross-encoder from a hub or folder.")
]


def chosen_model(by_meaning: bool, model: str | None) -> str | None:
    """Nothing is downloaded unless the user has named it."""
    if by_meaning and not (model := model or os.environ.get(VARIABLE)):
        raise CatError(f"name a model with --model or {VARIABLE}, such as cross-encoder/ms-marco-MiniLM-L6-v2")
    return model
