"""Chat, pictures and embeddings. Answers are cached by request, and a run keeps to its budget."""

import base64
import contextlib
import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, structs

from cat.files import sha256
from cat.model import context, dialect
from cat.model.errors import BudgetSpentError, ModelError, TooLongError, UnansweredError
from cat.model.reply import Reply
from cat.model.settings import ModelSettings
from cat.model.transport import Transport
from rungs.atomic import replacing

Answer = TypeVar("Answer")

EMBEDDED_AT_ONCE = 64
CHAT = "/chat/completions"
CACHE_VERSION = 2
"""Answers kept by version 1 have no count of prompt tokens, so they may be answers to half a text."""
SHORTEST_PART = 500
"""Characters. A model that cannot take this much cannot do the work."""
FAILURES_IN_A_ROW = 10
"""Halving a batch down to its one bad question takes six. More than that, and the endpoint is at fault."""
ANSWER_IN_JSON = "\n\nAnswer with one JSON object and nothing else. It must fit this JSON Schema: "
MORE_CONTEXT = "give the server a longer context, as with OLLAMA_CONTEXT_LENGTH or llama-server's -c"


class ImagePart(Struct):
    mimetype: str
    data: bytes


class Spent(Struct):
    requests: int = 0
    cached: int = 0
    tokens: int = 0


class Client:
    """Threads may share one. `cache` is a folder, made when needed. Close it when done."""

    def __init__(self, settings: ModelSettings, cache: Path, spent: Spent | None = None) -> None:
        """Clients that are given the same `spent` keep to one budget."""
        self.settings, self.spent = settings, spent or Spent()
        self._cache, self._transport, self._lock = cache, Transport(settings), threading.Lock()
        self._adjustments: frozenset[str] = frozenset()
        self._failures = 0

    def close(self) -> None:
        self._transport.close()

    def chat(self, instructions: str, text: str, pictures: Sequence[ImagePart] = (), max_tokens: int = 1024) -> str:
        return self._chat(self._chat_request(instructions, text, pictures, max_tokens), Reply.text)

    def chat_json(
        self,
        instructions: str,
        text: str,
        shape: type[Answer],
        pictures: Sequence[ImagePart] = (),
        max_tokens: int = 1024,
    ) -> Answer:
        """The answer as `shape`, a Struct whose schema the endpoint is asked to keep to."""
        schema = dialect.strict_schema(shape)
        # Some endpoints ignore `response_format`, and others enforce it without showing it to the model.
        instructions += ANSWER_IN_JSON + msgspec.json.encode(schema).decode()
        request = self._chat_request(instructions, text, pictures, max_tokens)
        wanted = {"name": "answer", "strict": True, "schema": schema}
        request["response_format"] = {"type": "json_schema", "json_schema": wanted}
        return self._chat(request, partial(Reply.structured, shape=shape))

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """A vector for each text, in order."""
        vectors = []
        for start in range(0, len(texts), EMBEDDED_AT_ONCE):
            batch = list(texts[start : start + EMBEDDED_AT_ONCE])
            request = {"model": self.settings.embedding_name or self.settings.name, "input": batch}
            vectors += self._ask("/embeddings", request, partial(Reply.vectors, expected=len(batch)))
        return vectors

    def _chat_request(self, instructions: str, text: str, pictures: Sequence[ImagePart], limit: int) -> dict[str, Any]:
        if not self.settings.name:
            raise ModelError("no chat model is named; add --model NAME, or `name` under [model] in cat.toml")
        urls = [f"data:{picture.mimetype};base64,{base64.b64encode(picture.data).decode()}" for picture in pictures]
        parts = [{"type": "text", "text": text}, *({"type": "image_url", "image_url": {"url": url}} for url in urls)]
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": parts if urls else text}]
        return {"model": self.settings.name, "messages": messages, "temperature": 0, "max_tokens": limit}

    def _chat(self, request: dict[str, Any], read: Callable[[Reply], Answer]) -> Answer:
        system, user = (message["content"] for message in request["messages"])
        if not isinstance(user, str):  # What a picture costs in tokens is not known.
            return self._ask(CHAT, request, read)

        def read_if_whole(reply: Reply) -> Answer:
            seen = reply.usage.prompt_tokens if reply.usage else None
            if seen and context.was_cut(f"{system} {user}", seen):
                self._send_less(min(len(user) // 2, seen * context.SAFE_CHARACTERS_PER_TOKEN))
                raise TooLongError(f"the model saw only {seen:,} tokens of the text; {MORE_CONTEXT}")
            if reply.filled_the_context(request["max_tokens"]):
                self._send_less(len(user) // 2)
                raise TooLongError(f"the text left the model no room to finish its answer; {MORE_CONTEXT}")
            return read(reply)

        return self._ask(CHAT, request, read_if_whole)

    def _send_less(self, characters: int) -> None:
        """Callers size their requests by the settings, so the rest of the run fits at the first try."""
        with self._lock:
            characters = min(max(characters, SHORTEST_PART), self.settings.max_input_characters)
            self.settings = structs.replace(self.settings, max_input_characters=characters)

    def _ask(self, path: str, request: dict[str, Any], read: Callable[[Reply], Answer]) -> Answer:
        """Only an answer that `read` accepts is cached."""
        key = [CACHE_VERSION, self.settings.endpoint, path, request]
        kept = self._cache / f"{sha256(msgspec.json.encode(key))}.json"
        with contextlib.suppress(OSError, msgspec.DecodeError, UnansweredError):
            answer = read(msgspec.json.decode(kept.read_bytes(), type=Reply))
            with self._lock:
                self.spent.cached += 1
            return answer
        self._charge_request()
        try:
            reply = self._post_chat(request) if path == CHAT else self._post(path, request)
            answer = read(reply)
        except UnansweredError as error:
            self._count_failure(error)
            raise
        self._failures = 0
        _keep(kept, msgspec.json.encode(reply))
        return answer

    def _post_chat(self, request: dict[str, Any]) -> Reply:
        """Each retry follows an adjustment that is made only once, so this ends."""
        while True:
            adjustments = self._adjustments
            try:
                reply = self._post(CHAT, dialect.adjusted(request, adjustments))
            except UnansweredError as error:
                if context.REFUSED_AS_TOO_LONG.search(str(error)):
                    if isinstance(text := request["messages"][-1]["content"], str):
                        self._send_less(len(text) // 2)
                    raise TooLongError(f"{error}; {MORE_CONTEXT}") from None
                if not (needed := dialect.asked_for(str(error)) - adjustments):
                    raise
            else:
                if not reply.ran_out_while_thinking or dialect.THINKS in adjustments:
                    return reply
                needed = frozenset([dialect.THINKS])
            with self._lock:
                self._adjustments |= needed

    def _post(self, path: str, request: dict[str, Any]) -> Reply:
        try:
            reply = msgspec.json.decode(self._transport.post(path, msgspec.json.encode(request)), type=Reply)
        except (msgspec.DecodeError, UnicodeError):
            raise ModelError(f"{self.settings.endpoint} does not answer as OpenAI's API does; check the URL") from None
        with self._lock:
            self.spent.tokens += reply.usage.total_tokens if reply.usage else 0
        return reply

    def _count_failure(self, error: UnansweredError) -> None:
        with self._lock:
            self._failures += 1
            if self._failures >= FAILURES_IN_A_ROW:
                raise ModelError(
                    f"{self._failures} requests in a row failed, so no more were sent; try another model. "
                    f"The last: {error}"
                ) from None

    def _charge_request(self) -> None:
        with self._lock:
            for name, used in (("requests", self.spent.requests), ("tokens", self.spent.tokens)):
                if (limit := getattr(self.settings, f"max_{name}")) is not None and used >= limit:
                    raise BudgetSpentError(
                        f"the budget of {limit:,} {name} is spent; run this again to go on, "
                        f"or raise max_{name} under [model] in cat.toml"
                    )
            self.spent.requests += 1


def _keep(path: Path, data: bytes) -> None:
    """No lock is held, so each writer has a file of its own. A cache that cannot be written costs only a request."""
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)
