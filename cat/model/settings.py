"""Which model to ask, from flags or from the [model] table of cat.toml."""

from urllib.parse import urlsplit

from msgspec import Struct, structs

from cat import approval
from cat.errors import CatError
from cat.workspace import Workspace

KEY_VARIABLE = "CAT_MODEL_KEY"
"""The only place that a key is read from, so that a cloned cat.toml cannot ask for some other secret."""


class ModelSettings(Struct, frozen=True, forbid_unknown_fields=True):
    endpoint: str = ""
    """The URL that /chat/completions and /embeddings hang from."""
    name: str = ""
    embedding_name: str = ""
    timeout_seconds: float = 300
    """For one attempt. A model on a laptop CPU can take minutes over a long section."""
    retries: int = 4
    max_requests: int = 200
    """For one run. Cached answers are free, and a retry is not a new request."""
    max_tokens: int | None = None
    """For one run, as the endpoint counts them."""
    max_input_characters: int = 60_000
    """The most text that one request should carry."""


def configured(workspace: Workspace, **flags: str | float | None) -> ModelSettings | None:
    """cat.toml's settings with `flags` laid over them; None if neither names an endpoint.

    Call it only in a run that asks for a model. An endpoint that only cat.toml names needs the user's approval.
    """
    given = {name: value for name, value in flags.items() if value is not None}
    settings = structs.replace(workspace.settings("model", ModelSettings) or ModelSettings(), **given)
    if not settings.endpoint:
        return None
    if not (settings.name or settings.embedding_name):
        raise CatError("an endpoint is named but no model; add --model NAME, or `name` under [model] in cat.toml")
    if min(settings.timeout_seconds, settings.max_input_characters) <= 0 or settings.retries < 0:
        raise CatError("cat.toml: timeout_seconds and max_input_characters must be above 0, and retries 0 or more")
    endpoint = _base_url(settings.endpoint)
    if "endpoint" not in given:
        approval.require(workspace.root, approval.endpoint_request(endpoint))
    return structs.replace(settings, endpoint=endpoint)


def declared_endpoint(workspace: Workspace) -> str | None:
    settings = workspace.settings("model", ModelSettings)
    return _base_url(settings.endpoint) if settings and settings.endpoint else None


def _base_url(endpoint: str) -> str:
    """Errors never repeat the endpoint, since what is wrong with it may be that it holds a key."""
    try:
        url = urlsplit(endpoint.strip())
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise CatError("the endpoint is not an http or https URL; write it like http://127.0.0.1:8080/v1")
    if "@" in url.netloc or url.query or url.fragment:
        raise CatError(f"the endpoint holds a password or a query; remove that, and put any key in {KEY_VARIABLE}")
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return f"{url.scheme}://{url.netloc}{path or '/v1'}"
