"""What an endpoint sends back, and the answer in it."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from cat.model.errors import UnansweredError

Answer = TypeVar("Answer")


class Usage(Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int = 0


class Message(Struct):
    content: str | None = None
    reasoning: str | None = None
    """Ollama's and vLLM's name for the model's thinking."""
    reasoning_content: str | None = None
    """llama.cpp's."""


class Choice(Struct):
    message: Message
    finish_reason: str | None = None


class Vector(Struct):
    index: int
    embedding: list[float]


class Reply(Struct):
    choices: list[Choice] = []
    data: list[Vector] = []
    usage: Usage | None = None

    @property
    def ran_out_while_thinking(self) -> bool:
        if not self.choices or self.choices[0].finish_reason != "length":
            return False
        message = self.choices[0].message
        content = (message.content or "").strip()
        return bool(message.reasoning or message.reasoning_content or not content or "think>" in content)

    def filled_the_context(self, limit: int) -> bool:
        """The answer was stopped short of the `limit` that we set, so the prompt had left it no room."""
        written = self.usage and self.usage.completion_tokens
        return bool(self.choices and self.choices[0].finish_reason == "length" and written and written < limit)

    def text(self) -> str:
        if self.ran_out_while_thinking:
            raise UnansweredError("the model spent all its tokens on thinking; turn that off at the server")
        if self.choices and self.choices[0].finish_reason in ("length", "content_filter"):
            raise UnansweredError(f"the model's answer was cut short ({self.choices[0].finish_reason})")
        content = self.choices[0].message.content if self.choices else None
        # A reasoning model may think aloud before it answers.
        if not (text := (content or "").rpartition("</think>")[2].partition("<think>")[0].strip()):
            raise UnansweredError("the model's answer was empty")
        return text

    def structured(self, shape: type[Answer]) -> Answer:
        """A model that is not held to the schema puts a code fence or a polite sentence around its JSON."""
        text = self.text()
        try:
            return msgspec.json.decode(text[text.find("{") : text.rfind("}") + 1] or text, type=shape)
        except msgspec.DecodeError as error:
            raise UnansweredError(f"the model's answer is not the JSON that was asked for ({error})") from None

    def vectors(self, expected: int) -> list[list[float]]:
        vectors = sorted(self.data, key=lambda vector: vector.index)
        if [vector.index for vector in vectors] != list(range(expected)):
            raise UnansweredError(f"the model gave {len(vectors)} vectors for {expected} texts")
        return [vector.embedding for vector in vectors]
