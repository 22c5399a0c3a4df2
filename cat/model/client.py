"""Chat, pictures and embeddings. Answers are cached by request, and a run keeps to its budget."""

import base64
import contextlib
import re
import tempfile
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from cat.files import sha256
from cat.model.errors import BudgetSpentError, ModelError, UnansweredError
from cat.model.settings import ModelSettings
from cat.model.transport import Transport

Answer = TypeVar("Answer")

EMBEDDED_AT_ONCE = 64
THINKING_TOKENS = 8192


class Picture(Struct):
    mimetype: str
    data: bytes


class Spent(Struct):
    requests: int = 0
    cached: int = 0
    tokens: int = 0


class _Usage(Struct):
    total_tokens: int = 0


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Vector(Struct):
    index: int
    embedding: list[float]


class _Reply(Struct):
    choices: list[_Choice] = []
    data: list[_Vector] = []
    usage: _Usage | None = None


class Client:
    """Threads may share one. `cache` is a folder, made when needed. Close it when done."""

    def __init__(self, settings: ModelSettings, cache: Path, spent: Spent | None = None) -> None:
        """Clients that are given the same `spent` keep to one budget."""
        self.settings, self.spent = settings, spent or Spent()
        self._cache, self._transport, self._lock = cache, Transport(settings), threading.Lock()

    def close(self) -> None:
        self._transport.close()

    def chat(self, instructions: str, text: str, pictures: Sequence[Picture] = (), max_tokens: int = 1024) -> str:
        return self._ask("/chat/completions", self._chat_request(instructions, text, pictures, max_tokens), _text)

    def chat_json(
        self,
        instructions: str,
        text: str,
        shape: type[Answer],
        pictures: Sequence[Picture] = (),
        max_tokens: int = 1024,
    ) -> Answer:
        """The answer as `shape`, a Struct whose schema the endpoint is asked to keep to."""
        _, components = msgspec.json.schema_components([shape])
        schema = components.pop(shape.__name__) | ({"$defs": components} if components else {})
        request = self._chat_request(instructions, text, pictures, max_tokens)
        request["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
        return self._ask("/chat/completions", request, partial(_structured, shape))

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A vector for each text, in order."""
        vectors = []
        for start in range(0, len(texts), EMBEDDED_AT_ONCE):
            batch = list(texts[start : start + EMBEDDED_AT_ONCE])
            request = {"model": self.settings.embedding_name or self.settings.name, "input": batch}
            vectors += self._ask("/embeddings", request, partial(_vectors, len(batch)))
        return vectors

    def _chat_request(self, instructions: str, text: str, pictures: Sequence[Picture], limit: int) -> dict[str, Any]:
        if not self.settings.name:
            raise ModelError("no chat model is named; add --model NAME, or `name` under [model] in cat.toml")
        urls = [f"data:{picture.mimetype};base64,{base64.b64encode(picture.data).decode()}" for picture in pictures]
        parts = [{"type": "text", "text": text}, *({"type": "image_url", "image_url": {"url": url}} for url in urls)]
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": parts if urls else text}]
        return {"model": self.settings.name, "messages": messages, "temperature": 0, "max_tokens": limit}

    def _ask(self, path: str, request: dict[str, Any], read: Callable[[_Reply], Answer]) -> Answer:
        """Only an answer that `read` accepts is cached."""
        kept = self._cache / f"{sha256(msgspec.json.encode([self.settings.endpoint, path, request]))}.json"
        with contextlib.suppress(OSError, msgspec.DecodeError, UnansweredError):
            answer = read(msgspec.json.decode(kept.read_bytes(), type=_Reply))
            with self._lock:
                self.spent.cached += 1
            return answer
        self._charge_request()
        try:
            reply = msgspec.json.decode(self._post(path, request), type=_Reply)
        except (msgspec.DecodeError, UnicodeError):
            raise ModelError(f"{self.settings.endpoint} does not answer as OpenAI's API does; check the URL") from None
        with self._lock:
            self.spent.tokens += reply.usage.total_tokens if reply.usage else 0
        answer = read(reply)
        _keep(kept, msgspec.json.encode(reply))
        return answer

    def _post(self, path: str, request: dict[str, Any]) -> bytes:
        try:
            return self._transport.post(path, msgspec.json.encode(request))
        except UnansweredError as error:
            if "max_tokens" not in request or not re.search("max_completion_tokens|'temperature'", str(error)):
                raise
        # OpenAI's reasoning models name the limit otherwise, count their thinking in it, and take no temperature.
        plain = {key: value for key, value in request.items() if key not in ("max_tokens", "temperature")}
        limit = request["max_tokens"] + THINKING_TOKENS
        return self._transport.post(path, msgspec.json.encode(plain | {"max_completion_tokens": limit}))

    def _charge_request(self) -> None:
        with self._lock:
            for name, used in (("requests", self.spent.requests), ("tokens", self.spent.tokens)):
                if (limit := getattr(self.settings, f"max_{name}")) is not None and used >= limit:
                    raise BudgetSpentError(
                        f"the budget of {limit:,} {name} is spent; run this again to go on, "
                        f"or raise max_{name} under [model] in cat.toml"
                    )
            self.spent.requests += 1


def _text(reply: _Reply) -> str:
    if reply.choices and reply.choices[0].finish_reason in ("length", "content_filter"):
        raise UnansweredError(f"the model's answer was cut short ({reply.choices[0].finish_reason})")
    # A reasoning model may think aloud before it answers.
    if not reply.choices or not (text := (reply.choices[0].message.content or "").rpartition("</think>")[2].strip()):
        raise UnansweredError("the model's answer was empty")
    return text


def _structured(shape: type[Answer], reply: _Reply) -> Answer:
    text = _text(reply).removeprefix("```json").strip("`")
    try:
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise UnansweredError(f"the model's answer is not the JSON that was asked for ({error})") from None


def _vectors(expected: int, reply: _Reply) -> list[list[float]]:
    vectors = sorted(reply.data, key=lambda vector: vector.index)
    if [vector.index for vector in vectors] != list(range(expected)):
        raise UnansweredError(f"the model gave {len(vectors)} vectors for {expected} texts")
    return [vector.embedding for vector in vectors]


def _keep(path: Path, data: bytes) -> None:
    """No lock is held, so each writer has a file of its own. A cache that cannot be written costs only a request."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(data)
        Path(file.name).replace(path)
