"""One POST to the endpoint, with its deadline and its retries. The only code that sees the key."""

import os
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

import httpx
import msgspec

from cat.model.errors import ModelError, UnansweredError
from cat.model.settings import KEY_VARIABLE, ModelSettings

WORTH_RETRYING = (408, 429, 500, 502, 503, 504, 529)
ABOUT_THIS_REQUEST = (400, 413, 415, 422, 500)
"""llama.cpp answers 500 when a text-only model is sent a picture."""
NEVER_WORKS = "not supported"
"""Its words then, which no retry will change."""
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 120
"""An endpoint that asks for more is out of quota, and the user should hear so now."""
LARGEST_ANSWER_BYTES = 64 << 20
QUOTED_CHARACTERS = 300


class _Error(msgspec.Struct):
    message: str
    code: str | int | None = None


class _Refusal(msgspec.Struct):
    error: _Error


class Transport:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError(f"{KEY_VARIABLE} holds characters that no key has; set it again")
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        # What is meant for this machine must not leave it by way of a proxy.
        local = urlsplit(settings.endpoint).hostname in ("localhost", "127.0.0.1", "::1")
        self._http = httpx.Client(headers=headers, timeout=settings.timeout_seconds, trust_env=not local)

    def close(self) -> None:
        self._http.close()

    def post(self, path: str, body: bytes) -> bytes:
        attempt = 0
        while True:
            status, asked = None, None
            try:
                response, answer = self._attempt(path, body)
            except httpx.TimeoutException:
                cause = f"gave no answer in {self._settings.timeout_seconds:g} s"
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = f"could not be reached ({self._quoted(str(error))})"
            else:
                if response.is_success:
                    return answer
                status, asked = response.status_code, _retry_after(response.headers.get("Retry-After", ""))
                cause = f"answered {status} ({self._quoted(_message(answer))})"
            if asked and asked > LONGEST_WAIT_SECONDS:
                raise ModelError(f"{self._settings.endpoint} {cause} and asks for {asked:.0f} s; run this again then")
            lasting = status not in (None, *WORTH_RETRYING) or NEVER_WORKS in cause
            if lasting or attempt == self._settings.retries:
                raise self._failure(status, cause)
            time.sleep(min(FIRST_WAIT_SECONDS * 2**attempt, LONGEST_WAIT_SECONDS) if asked is None else asked)
            attempt += 1

    def _attempt(self, path: str, body: bytes) -> tuple[httpx.Response, bytes]:
        # httpx times each read, so an answer that trickles in would never time out.
        deadline = time.monotonic() + self._settings.timeout_seconds
        answer = bytearray()
        with self._http.stream("POST", self._settings.endpoint + path, content=body) as response:
            for chunk in response.iter_bytes():
                answer += chunk
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("the deadline passed")
                if len(answer) > LARGEST_ANSWER_BYTES:
                    raise ModelError(f"{self._settings.endpoint} sends an answer without end; check the address")
        return response, bytes(answer)

    def _failure(self, status: int | None, cause: str) -> ModelError | UnansweredError:
        said = f"{self._settings.endpoint} {cause}"
        if status in ABOUT_THIS_REQUEST:
            return UnansweredError(said)
        if status in (401, 403):
            return ModelError(f"{said}; put a key that it accepts in {KEY_VARIABLE}")
        return ModelError(f"{said}; check the server, the model's name and [model] in cat.toml, then run this again")

    def _quoted(self, text: str) -> str:
        """Some servers repeat a refused key in their error."""
        return " ".join((text.replace(self._key, "[key]") if self._key else text).split())[:QUOTED_CHARACTERS]


def _message(body: bytes) -> str:
    """The sentence in an error of OpenAI's shape, with its code if that is a name. Any other body is given whole."""
    try:
        error = msgspec.json.decode(body, type=_Refusal).error
    except (msgspec.DecodeError, UnicodeError):
        return body.decode(errors="replace")
    return f"{error.code}: {error.message}" if isinstance(error.code, str) else error.message


def _retry_after(value: str) -> float | None:
    """The header holds either seconds or an HTTP date."""
    if value.strip().replace(".", "", 1).isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return None
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
