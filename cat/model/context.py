"""Whether a prompt fitted the model's context.

Ollama cuts a prompt that does not, and answers 200. The only sign is `usage.prompt_tokens`, which counts what was
kept: the whole context in older releases, and half of it plus a few tokens in newer ones.
"""

import re

REFUSED_AS_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|prompt is too long", re.I)
"""The words of OpenAI, vLLM, llama.cpp and Anthropic."""
SAFE_CHARACTERS_PER_TOKEN = 3
"""Prose has about four, which leaves room for the instructions."""
SMALLEST_CONTEXT = 128
"""A lower count is a gateway's placeholder, or leaves out a cached prefix."""
ROUND_CONTEXTS = (1000, 1024)
KEPT_TOKENS = range(-1, 5)
"""How far the count of a cut prompt lies from the round number."""
MARGIN = 0.8
"""For tokenizers that join a few more pieces than `_PIECE` does."""

# Tokenizers first split text into such pieces, and no token spans two. Scripts without spaces get two signs a piece.
_PIECE = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{1,2}|[^\w\s]?[^\W\d_]{1,12}|\d{1,3}|[^\w\s]{1,64}")


def was_cut(prompt: str, counted: int) -> bool:
    """The count is too low for the text, or is a context's size. A false alarm only sends the text in parts."""
    if counted < SMALLEST_CONTEXT:
        return False
    if counted < MARGIN * len(_PIECE.findall(prompt)):
        return True
    return any((counted - kept) % size == 0 for size in ROUND_CONTEXTS for kept in KEPT_TOKENS)
