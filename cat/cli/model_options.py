"""The options of every command that can ask a model."""

from typing import Annotated

from typer import Option

EndpointOption = Annotated[
    str | None, Option("--endpoint", metavar="URL", help="An OpenAI-compatible endpoint. Text is sent to it.")
]
ModelOption = Annotated[str | None, Option("--model", metavar="NAME", help="The model, as the endpoint names it.")]
BudgetOption = Annotated[
    int | None, Option("--max-requests", min=0, metavar="N", help="Stop after this many uncached requests.")
]
SendWithheldOption = Annotated[bool, Option("--send-withheld", help="Send the text of withheld entries too.")]
