"""Order the first few dozen hits again by what they mean, with a cross-encoder that the user names."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cat.errors import CatError
from cat.files import locked

CANDIDATES = 24
PASSAGE_CHARACTERS = 700
MOST_TOKENS = 200
"""These three keep a search within a second on one core."""
MODEL_WEIGHT = 0.04
"""A logit runs from about -10 to 10, and the words' score from 0 to 1. The model alone does worse than words alone."""
INSTALL = "searching by meaning needs an extra; run: pip install 'cat-ingest[meaning]'"


def order(model: str, question: str, passages: Sequence[str], scores: Sequence[float]) -> list[tuple[int, float]]:
    """Each passage's place and new score, best first. `scores` are those that its words gave it."""
    try:
        encoder = _load(model)
    except ImportError:
        raise CatError(INSTALL) from None
    top = max(scores, default=1)
    blended = [
        score / top + MODEL_WEIGHT * encoder.logit(question, text) for text, score in zip(passages, scores, strict=True)
    ]
    return sorted(enumerate(blended), key=lambda pair: -pair[1])


class _CrossEncoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.no_padding()

    def logit(self, question: str, passage: str) -> float:
        pair = self._tokenizer.encode(question, passage)
        inputs = {"word": pair.ids, "position": list(range(len(pair.ids))), "token_type": pair.type_ids}
        return float(self._session.run(None, inputs)[0][0, 0])


@cache
def _load(model: str) -> _CrossEncoder:
    """A model is converted once, and kept in the user's cache. Only then is a hub asked for it."""
    weights = Path(model, "model.safetensors").resolve()
    identity = f"{weights} {weights.stat().st_mtime_ns}" if weights.exists() else model
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "cat", "models")
    folder = home / hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]
    if not folder.is_dir():
        from tempfile import TemporaryDirectory

        from cat.browse.search.meaning.bert import convert

        home.mkdir(parents=True, exist_ok=True)
        with locked(home), TemporaryDirectory(dir=home) as scratch:
            if not folder.is_dir():
                convert(model, made := Path(scratch, "model"))
                made.rename(folder)
    return _CrossEncoder(folder)
